//! The identifiers and paths that a page sets in code spans, and whether the source has them.

use std::collections::BTreeSet;

use pulldown_cmark::Event;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Finding;
use crate::facts::Analysis;
use crate::prompt::Prompts;
use crate::wiki::markdown;
use crate::wiki::site::SitePage;

/// The other files that may define a name: a bean, a column, a property.
const DESCRIPTORS: [&str; 7] = ["xml", "properties", "yaml", "yml", "toml", "json", "md"];
const MAX_DESCRIPTORS: usize = 2_000;
/// A longer ending is a member's name.
const MAX_EXTENSION_BYTES: usize = 10;

/// A code span that reads as a name. Expressions, commands and plain words are not checked.
#[derive(Debug, PartialEq, Eq)]
pub struct Citation(String);

pub fn in_page(page: &str) -> Vec<Citation> {
    let cited = |event| if let Event::Code(span) = event { Citation::of(&span) } else { None };
    markdown::parser(page).filter_map(cited).collect()
}

impl Citation {
    fn of(span: &str) -> Option<Self> {
        let span = span.trim();
        let called = span.strip_suffix(')').and_then(|call| call.split_once('(')).map(|(name, _)| name);
        let name = called.unwrap_or(span).trim_start_matches("./");
        let is_name = name.chars().all(|c| is_word_char(c) || matches!(c, '.' | '/' | ':' | '#'))
            && name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && name.contains(char::is_alphabetic)
            && !name.contains("://")
            && !name.contains("...");
        let looks_like_code =
            called.is_some() || name.contains(|c: char| c.is_uppercase() || matches!(c, '_' | '.' | '/'));
        (is_name && looks_like_code).then(|| Self(name.to_owned()))
    }

    /// `a/B.java::B` and `a/B.java:12` both cite the file `a/B.java`.
    fn file(&self) -> &str {
        self.0.split([':', '#']).next().unwrap_or_default()
    }

    fn extension(&self) -> Option<&str> {
        let (_, extension) = self.file().rsplit_once('.')?;
        (extension.len() <= MAX_EXTENSION_BYTES && !extension.contains('/')).then_some(extension)
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '$')
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c| !is_word_char(c)).map(|word| word.trim_matches('-'));
    words.filter(|word| word.contains(char::is_alphabetic))
}

/// What exists, as far as these citations need.
pub struct Known {
    /// Every file and folder, under its path and each shorter ending of it.
    paths: FxHashSet<String>,
    extensions: FxHashSet<String>,
    /// Cited words that occur nowhere, in any case.
    absent: BTreeSet<String>,
}

impl Known {
    pub fn new<'a>(
        prompts: &Prompts,
        pages: &[SitePage],
        citations: impl Iterator<Item = &'a Citation>,
    ) -> Self {
        let analysis = prompts.analysis();
        let sources = analysis.files.iter().map(|file| &file.path);
        let others = analysis.other_files.iter().chain(analysis.skipped.iter().map(|file| &file.path));
        let files: Vec<&String> = sources.chain(others).chain(pages.iter().map(|page| &page.file)).collect();
        let extensions =
            files.iter().filter_map(|path| Some(path.rsplit_once('.')?.1.to_lowercase())).collect();

        let is_known =
            |word: &&str| analysis.names.find(word).or(analysis.names.find(&word.to_uppercase())).is_some();
        let cited = citations.flat_map(|citation| words(&citation.0));
        let mut absent: BTreeSet<String> =
            cited.filter(|word| !is_known(word)).map(str::to_lowercase).collect();
        let terms =
            prompts.session().glossary.entries().flat_map(|entry| [&entry.identifier, &entry.business_name]);
        let titles = pages.iter().map(|page| &page.title);
        for word in files.iter().copied().chain(titles).chain(terms).flat_map(|text| words(text)) {
            absent.remove(&word.to_lowercase());
        }
        let absent = &absent - &found_in_text(analysis, &absent);
        Self { paths: files.iter().flat_map(|path| runs_of(path)).collect(), extensions, absent }
    }

    pub fn fault(&self, citation: &Citation) -> Option<Finding> {
        let file = citation.file().trim_end_matches('/');
        let has_extension = citation.extension().is_some_and(|e| self.extensions.contains(&e.to_lowercase()));
        let has_absent_word = words(&citation.0).any(|word| self.absent.contains(&word.to_lowercase()));
        let is_path = file.contains('/') || has_extension;
        if is_path && !self.paths.contains(&file.to_lowercase()) {
            // `ejb/Trade` may be a directory name, and `order.properties` a member.
            let is_surely_a_file = citation.extension().is_some() && file.contains('/');
            return (is_surely_a_file || has_absent_word).then(|| Finding::Path(file.to_owned()));
        }
        has_absent_word.then(|| Finding::Identifier(citation.0.clone()))
    }
}

/// Each unbroken run of a path's parts, in lower case.
fn runs_of(path: &str) -> Vec<String> {
    let path = path.to_lowercase();
    let parts: Vec<&str> = path.split('/').collect();
    let ranges = (0..parts.len()).flat_map(|start| (start..parts.len()).map(move |end| start..=end));
    ranges.map(|range| parts[range].join("/")).collect()
}

/// One pass over the source finds the words that stand in strings, comments and descriptors.
fn found_in_text(analysis: &Analysis, wanted: &BTreeSet<String>) -> BTreeSet<String> {
    if wanted.is_empty() {
        return BTreeSet::new();
    }
    let search = |text: &str| -> BTreeSet<String> {
        let text = text.to_lowercase();
        let spellings = words(&text).flat_map(|word| [word].into_iter().chain(word.split(['-', '$'])));
        spellings.filter_map(|word| wanted.get(word).cloned()).collect()
    };
    let is_descriptor =
        |path: &&String| path.rsplit('.').next().is_some_and(|end| DESCRIPTORS.contains(&end));
    let descriptors: Vec<_> =
        analysis.other_files.iter().filter(is_descriptor).take(MAX_DESCRIPTORS).collect();
    let in_descriptors =
        descriptors.par_iter().filter_map(|path| Some(search(&analysis.read_other(path).ok()?)));
    analysis.files.par_iter().map(|file| search(&file.text)).chain(in_descriptors).flatten_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spans_that_read_as_names_are_checked() {
        let page =
            "`Order.total(a, b)` `WS-ID` `src/a.py` `plain` `a + b` `--flag` `/app` `1.5` `*.xml` `run()`";
        let names: Vec<String> = in_page(page).into_iter().map(|citation| citation.0).collect();
        assert_eq!(names, ["Order.total", "WS-ID", "src/a.py", "run"]);
    }
}
