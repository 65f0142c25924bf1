//! Whether the identifiers and paths that a page sets in code spans exist at all.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Fault;
use super::words::{Words, name_in, property_of, words};
use crate::facts::paths;
use crate::prompt::Prompts;

/// The other files that may define a name: a bean, a column, a property.
const DESCRIPTORS: [&str; 9] = ["xml", "properties", "yaml", "yml", "toml", "json", "md", "gradle", "html"];
const MAX_DESCRIPTORS: usize = 2_000;
/// A longer ending is a member's name.
const MAX_EXTENSION_BYTES: usize = 10;
/// What a runtime raises, though no code names it.
const RUNTIME_ERRORS: [&str; 14] = [
    "NullPointerException",
    "NullReferenceException",
    "NumberFormatException",
    "ArithmeticException",
    "ClassCastException",
    "IndexOutOfBoundsException",
    "ConcurrentModificationException",
    "KeyError",
    "IndexError",
    "TypeError",
    "ValueError",
    "ZeroDivisionError",
    "S0C4",
    "S0C7",
];

pub struct Vocabulary<'a> {
    prompts: &'a Prompts,
    /// Every file and folder, under its path and each unbroken run of its parts, in lower case.
    paths: FxHashSet<String>,
    extensions: FxHashSet<String>,
    /// All words of the source, its strings, comments and descriptors, the glossary and the tree.
    /// Most names are known to the analysis, so this is read only when one is not.
    words: OnceLock<Words>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(prompts: &'a Prompts) -> Self {
        let mut extensions: FxHashSet<_> =
            files(prompts).map(|path| paths::extension(path).to_lowercase()).collect();
        extensions.remove("");
        Self {
            prompts,
            paths: files(prompts).flat_map(runs_of).collect(),
            extensions,
            words: OnceLock::new(),
        }
    }

    /// Expressions, commands and plain words are not checked.
    pub fn fault(&self, span: &str) -> Option<Fault> {
        let name = name_in(span)?;
        if name == span && !name.contains(|c: char| c.is_uppercase() || matches!(c, '_' | '.' | '/')) {
            return None;
        }
        // `a/B.java::B` names the file `a/B.java`.
        let file = name.split([':', '#']).next()?.trim_end_matches('/');
        let extension =
            Some(paths::extension(file)).filter(|it| (1..=MAX_EXTENSION_BYTES).contains(&it.len()));
        let has_extension = extension.is_some_and(|it| self.extensions.contains(&it.to_lowercase()));
        let has_absent_word = || !words(name).all(|word| self.has(word));
        if (file.contains('/') || has_extension) && !self.paths.contains(&file.to_lowercase()) {
            // `ejb/Trade` may be a directory name, and `order.properties` a member.
            let is_surely_a_file = has_extension && file.contains('/');
            return (is_surely_a_file || has_absent_word()).then(|| Fault::Path(file.to_owned()));
        }
        has_absent_word().then(|| Fault::Identifier(name.to_owned()))
    }

    pub fn has(&self, word: &str) -> bool {
        let names = &self.prompts.analysis().names;
        if names.find(word).or(names.find(&word.to_uppercase())).is_some() || RUNTIME_ERRORS.contains(&word) {
            return true;
        }
        // A waiting thread of the pool takes other work, which may come here too. So the words are
        // read outside the cell's lock.
        let words = self.words.get().unwrap_or_else(|| {
            let words = self.read_words();
            self.words.get_or_init(|| words)
        });
        words.has(word) || words.has("lombok") && property_of(word).is_some_and(|it| words.has(it))
    }

    fn read_words(&self) -> Words {
        let (analysis, session) = (self.prompts.analysis(), self.prompts.session());
        let is_descriptor = |path: &&String| DESCRIPTORS.contains(&paths::extension(path));
        let descriptors: Vec<_> =
            analysis.other_files.iter().filter(is_descriptor).take(MAX_DESCRIPTORS).collect();
        let in_descriptors =
            descriptors.par_iter().filter_map(|path| Some(Words::of(&analysis.read_other(path).ok()?)));
        let in_source = analysis.files.par_iter().map(|file| Words::of(&file.text));
        let mut words = in_source.chain(in_descriptors).reduce(Words::default, Words::merged);
        files(self.prompts).for_each(|path| words.add(path));
        for entry in session.glossary.entries() {
            words.add(&format!("{} {}", entry.identifier, entry.business_name));
        }
        self.prompts.placement().modules.iter().for_each(|module| words.add(&module.path.to_string()));
        for component in &analysis.components {
            component.data_access.iter().for_each(|access| words.add(&access.store));
            component.declared.entry_points.iter().for_each(|entry| words.add(&entry.name));
        }
        words
    }
}

fn files(prompts: &Prompts) -> impl Iterator<Item = &str> {
    let analysis = prompts.analysis();
    let others = analysis.other_files.iter().chain(analysis.skipped.iter().map(|file| &file.path));
    analysis.files.iter().map(|file| &file.path).chain(others).map(String::as_str)
}

fn runs_of(path: &str) -> Vec<String> {
    let path = path.to_lowercase();
    let parts: Vec<&str> = path.split('/').collect();
    let ranges = (0..parts.len()).flat_map(|start| (start..parts.len()).map(move |end| start..=end));
    ranges.map(|range| parts[range].join("/")).collect()
}
