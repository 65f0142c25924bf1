//! The files that a projection adds to prompts, such as deployment descriptors, and whose they are.

use std::sync::OnceLock;

use globset::GlobSet;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::base::text::mask::{Masker, Syntax};
use crate::base::text::prose::is_licence;
use crate::base::text::tokens;
use crate::facts::{Analysis, ComponentIndex, FileIndex, paths};
use crate::projection::file_pattern;

const MAX_BYTES: usize = 50_000;

/// The files that match, sorted by path. Each is read when it is first needed, and only once.
pub struct Supplements(Vec<Supplement>);

struct Supplement {
    path: String,
    /// Set if it is analysed as source too.
    source: Option<FileIndex>,
    scope: Scope,
    content: OnceLock<Result<Content, String>>,
}

/// The code that a file configures.
enum Scope {
    BuildUnit(String),
    /// Outside any build unit: all code under the nearest folder that has some.
    Folder(String),
    /// Its build unit has no code, as when it only packages the others.
    WholeSystem,
}

struct Content {
    text: String,
    tokens: usize,
    is_cut: bool,
    is_masked: bool,
}

#[derive(Serialize)]
pub struct ShownFile<'a> {
    path: &'a str,
    language: &'a str,
    text: &'a str,
    is_cut: bool,
}

impl Supplements {
    pub fn find(analysis: &Analysis, patterns: &[String]) -> Self {
        let globs = GlobSet::new(patterns.iter().filter_map(|pattern| file_pattern(pattern).ok()));
        let Some(globs) = globs.ok().filter(|globs| !globs.is_empty()) else { return Self(Vec::new()) };
        let sources = (0..).zip(&analysis.files).map(|(index, file)| (&file.path, Some(FileIndex(index))));
        let all = analysis.other_files.iter().map(|path| (path, None)).chain(sources);
        let units: FxHashSet<_> =
            analysis.files.iter().map(|file| analysis.build_unit_of(&file.path)).collect();
        let mut files: Vec<_> = all
            .filter(|(path, _)| globs.is_match(path))
            .map(|(path, source)| Supplement {
                path: path.clone(),
                source,
                scope: scope(analysis, path, &units),
                content: OnceLock::new(),
            })
            .collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self(files)
    }

    /// The files of the module whose own code this is. Source that it shows anyway, or that is out
    /// of scope, is left out.
    pub fn of(
        &self,
        analysis: &Analysis,
        own: &[ComponentIndex],
        out_of_scope: &FxHashSet<ComponentIndex>,
    ) -> Vec<usize> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let folders: FxHashSet<_> = own.iter().map(|&it| paths::folder(&analysis.file_of(it).path)).collect();
        let units: FxHashSet<_> =
            folders.iter().map(|folder| analysis.build_unit_of(&format!("{folder}/_"))).collect();
        let barred: FxHashSet<_> = own.iter().chain(out_of_scope).map(|&it| analysis[it].file).collect();
        self.positions(|file| {
            let is_in_subtree =
                || folders.iter().any(|folder| !folder.is_empty() && is_under(&file.path, folder));
            let is_in_scope = match &file.scope {
                Scope::BuildUnit(unit) => units.contains(unit.as_str()),
                Scope::Folder(top) => folders.iter().any(|folder| is_under(folder, top)),
                Scope::WholeSystem => false,
            };
            (is_in_scope || is_in_subtree()) && file.source.is_none_or(|source| !barred.contains(&source))
        })
    }

    /// The files that belong to no code, which the overview gets.
    pub fn of_no_code(&self) -> Vec<usize> {
        self.positions(|file| matches!(file.scope, Scope::WholeSystem))
    }

    fn positions(&self, is_wanted: impl Fn(&Supplement) -> bool) -> Vec<usize> {
        (0..self.0.len()).filter(|&position| is_wanted(&self.0[position])).collect()
    }

    /// The files at `positions`, shortened evenly if together they pass `budget` tokens.
    pub fn show(&self, analysis: &Analysis, positions: &[usize], budget: usize) -> Vec<ShownFile<'_>> {
        let files = positions.iter().map(|&position| &self.0[position]);
        let files: Vec<_> =
            files.filter_map(|file| Some((&file.path, file.content(analysis).ok()?))).collect();
        let share = tokens::even_share(files.iter().map(|(_, content)| content.tokens), budget);
        files
            .into_iter()
            .map(|(path, Content { text, tokens, is_cut, .. })| ShownFile {
                path,
                language: path
                    .rsplit_once('.')
                    .map(|it| it.1)
                    .filter(|it| it.chars().all(char::is_alphanumeric))
                    .unwrap_or(""),
                text: if *tokens > share { tokens::prefix(text, share) } else { text },
                is_cut: *is_cut || *tokens > share,
            })
            .collect()
    }

    pub fn warnings(&self, analysis: &Analysis) -> Vec<String> {
        let mut warnings = Vec::new();
        for file in &self.0 {
            let mut warn = |what: &str| warnings.push(format!("{}: {what}", file.path));
            match file.content(analysis) {
                Err(reason) => warn(&format!("left out of the prompts: {reason}")),
                Ok(content) => {
                    content.is_masked.then(|| warn("secrets are masked in the prompts"));
                    content.is_cut.then(|| warn("only its first 50 KB enter the prompts"));
                }
            }
        }
        warnings
    }
}

impl Supplement {
    fn content(&self, analysis: &Analysis) -> Result<&Content, &String> {
        let read = || {
            let mut text = match self.source {
                Some(file) => analysis[file].text.clone(),
                None => analysis.read_other(&self.path)?,
            };
            // The text is masked already; masking it again finds the same places.
            let is_masked =
                self.source.is_none() && !Masker::default().mask(Syntax::Data, &mut text).is_empty();
            drop_licence(&mut text);
            let is_cut = text.len() > MAX_BYTES;
            text.truncate(text.floor_char_boundary(MAX_BYTES));
            text.shrink_to_fit();
            Ok(Content { tokens: tokens::count(&text), text, is_cut, is_masked })
        };
        self.content.get_or_init(read).as_ref()
    }
}

/// Removes a licence from an XML comment at the top.
fn drop_licence(text: &mut String) {
    let Some(start) = text.find("<!--").filter(|&start| start < 300) else { return };
    if let Some((comment, rest)) = text[start..].split_once("-->")
        && is_licence(comment)
    {
        text.replace_range(start..text.len() - rest.trim_start().len(), "");
    }
}

fn scope(analysis: &Analysis, path: &str, units_with_code: &FxHashSet<&str>) -> Scope {
    let unit = analysis.build_unit_of(path);
    if !units_with_code.contains(unit) {
        return Scope::WholeSystem;
    }
    if analysis.build_units.iter().any(|known| known == unit) {
        return Scope::BuildUnit(unit.to_owned());
    }
    let has_code = |folder: &str| {
        let start = format!("{folder}/");
        let first = analysis.files.partition_point(|file| file.path < start);
        analysis.files.get(first).is_some_and(|file| file.path.starts_with(&start))
    };
    let mut folder = paths::folder(path);
    while !folder.is_empty() && !has_code(folder) {
        folder = paths::folder(folder);
    }
    Scope::Folder(folder.to_owned())
}

fn is_under(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
