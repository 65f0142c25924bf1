//! A page's pointer at source lines, `Order.java:12-30` in a code span, and what it points at.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use pulldown_cmark::Event;
use rustc_hash::{FxHashMap, FxHashSet};

use super::markdown;
use crate::facts::lines::LineIndex;
use crate::facts::{ComponentIndex, FileIndex, Lines, paths};
use crate::prompt::Prompts;
use crate::readers::bare_lines;

/// As a page writes it. Only [`Sources::resolve`] tells `Order.java:12` from `localhost:8080`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    /// A path, or its end.
    pub file: String,
    pub lines: Lines,
}

/// Lines that exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cited<'a> {
    /// Relative to the source folder.
    pub path: &'a str,
    pub lines: Lines,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unresolved {
    /// It only has the form of a citation, as a host with its port has.
    NotAFile,
    NoFile,
    /// The files that it may mean.
    Ambiguous(Vec<String>),
    /// The number of lines that the file has.
    NoLines(u32),
    /// The file is out of scope, or holds no text.
    Withheld,
}

impl Citation {
    /// Also takes what models write for the same: `a.py:L3-L5`, `a.py#L3`, an en dash.
    pub fn parse(span: &str) -> Option<Self> {
        let (file, lines) = span.trim().rsplit_once([':', '#'])?;
        let number = |text: &str| {
            let digits = text.trim().trim_start_matches('L');
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let (first, last) = lines.split_once(['-', '–']).unwrap_or((lines, lines));
        let lines = Lines { start: number(first)?, end: number(last)? };
        let file = file.split("::").next()?.trim_start_matches("./");
        let is_name = file.contains(char::is_alphabetic) && !file.contains([':', '`', '\n']);
        is_name.then(|| Self { file: file.to_owned(), lines })
    }

    /// Those of a page, each with the bytes of its code span.
    pub fn all_in(page: &str) -> Vec<(Range<usize>, Self)> {
        let cited = |(event, range)| match event {
            Event::Code(span) => Some((range, Self::parse(&span)?)),
            _ => None,
        };
        markdown::parser(page).into_offset_iter().filter_map(cited).collect()
    }

    /// `page` with the citations replaced for which `new` gives another.
    pub fn replace_in(page: &str, mut new: impl FnMut(&Self) -> Option<Self>) -> String {
        let mut replaced = page.to_owned();
        for (range, old) in Self::all_in(page).into_iter().rev() {
            if let Some(new) = new(&old).filter(|new| *new != old) {
                replaced.replace_range(range, &format!("`{new}`"));
            }
        }
        replaced
    }
}

/// A page's words: the same wherever the lines that it cites have moved.
pub fn without_lines(page: &str) -> String {
    Citation::replace_in(page, |citation| {
        Some(Citation { file: citation.file.clone(), lines: Lines::default() })
    })
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lines {
            Lines { start, end } if start == end => write!(f, "{}:{start}", self.file),
            Lines { start, end } => write!(f, "{}:{start}-{end}", self.file),
        }
    }
}

/// The files that a page may cite: the source, and the descriptors and documents beside it.
pub struct Sources<'a> {
    prompts: &'a Prompts,
    /// By the file's name in lower case.
    by_name: FxHashMap<String, Vec<&'a str>>,
    /// Source files by their name without its extension, as mainframe people call them.
    by_stem: FxHashMap<&'a str, Vec<&'a str>>,
    extensions: FxHashSet<String>,
}

impl<'a> Sources<'a> {
    pub fn new(prompts: &'a Prompts) -> Self {
        let analysis = prompts.analysis();
        let (by_name, by_stem, extensions) = Default::default();
        let mut sources = Self { prompts, by_name, by_stem, extensions };
        for path in analysis.files.iter().map(|file| &file.path).chain(&analysis.other_files) {
            sources.by_name.entry(paths::name(path).to_lowercase()).or_default().push(path);
            sources.extensions.insert(paths::extension(path).to_lowercase());
        }
        sources.extensions.remove("");
        for file in &analysis.files {
            sources.by_stem.entry(paths::stem(&file.path)).or_default().push(&file.path);
        }
        sources
    }

    pub fn resolve(&self, citation: &Citation) -> Result<Cited<'a>, Unresolved> {
        let path = match self.named(&citation.file)[..] {
            [path] => path,
            [] if self.reads_as_file(&citation.file) => return Err(Unresolved::NoFile),
            [] => return Err(Unresolved::NotAFile),
            ref several => return Err(Unresolved::Ambiguous(several.iter().map(|&it| it.into()).collect())),
        };
        let count = self.line_count(path).ok_or(Unresolved::Withheld)?;
        let lines = citation.lines;
        if lines.start == 0 || lines.start > lines.end || lines.end > count {
            return Err(Unresolved::NoLines(count));
        }
        Ok(Cited { path, lines })
    }

    /// The lines that a page's citations point at, in the page's order.
    pub fn cited_in(&self, page: &str) -> Vec<Cited<'a>> {
        Citation::all_in(page).iter().filter_map(|(_, citation)| self.resolve(citation).ok()).collect()
    }

    /// The files that a path, or the end of one, may mean.
    pub fn named(&self, file: &str) -> Vec<&'a str> {
        let file = file.rsplit(".../").next().unwrap_or(file).trim_start_matches('/');
        let Some(namesakes) = self.by_name.get(&paths::name(file).to_lowercase()) else {
            return self.by_stem.get(file).cloned().unwrap_or_default();
        };
        let ending = format!("/{file}");
        let tests: [&dyn Fn(&str) -> bool; 3] =
            [&|path| path == file, &|path| path.ends_with(&ending), &|path| {
                format!("/{path}").to_lowercase().ends_with(&ending.to_lowercase())
            }];
        let mut found =
            tests.iter().map(|test| namesakes.iter().copied().filter(|path| test(path)).collect());
        found.find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default()
    }

    /// A file's name, or its path where the name is not unique.
    pub fn short_name<'p>(&self, path: &'p str) -> &'p str {
        if self.named(paths::name(path)).len() == 1 { paths::name(path) } else { path }
    }

    pub fn citation(&self, cited: Cited<'_>) -> Citation {
        Citation { file: self.short_name(cited.path).to_owned(), lines: cited.lines }
    }

    /// `page` with the whole path for each name that several files have, but only one of `own`.
    pub fn with_unique_names(&self, page: &str, own: &[&str]) -> String {
        Citation::replace_in(page, |citation| {
            let mut files = self.named(&citation.file);
            let is_ambiguous = files.len() > 1;
            files.retain(|file| own.contains(file));
            (is_ambiguous && files.len() == 1).then(|| Citation { file: files[0].into(), ..*citation })
        })
    }

    /// A file's text with its secrets masked, and with empty lines in place of code out of scope.
    pub fn text(&self, path: &str) -> Option<Cow<'a, str>> {
        let analysis = self.prompts.analysis();
        let Some(file) = self.source_file(path) else {
            return analysis.read_other(path).ok().map(Cow::Owned);
        };
        let withheld = self.withheld(file)?;
        if withheld.is_empty() {
            return Some(analysis[file].text.as_str().into());
        }
        let lines = (1..).zip(analysis[file].text.lines());
        let shown =
            lines.map(|(number, line)| if withheld.iter().any(|it| it.contains(number)) { "" } else { line });
        Some(shown.flat_map(|line| [line, "\n"]).collect())
    }

    pub fn is_in_scope(&self, component: ComponentIndex) -> bool {
        self.prompts.is_in_scope(component)
    }

    /// `None` for a file that is not code.
    pub fn source_file(&self, path: &str) -> Option<FileIndex> {
        let files = &self.prompts.analysis().files;
        files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| FileIndex(index as u32))
    }

    /// The lines of a file's components that are out of scope, or `None` if all of them are.
    fn withheld(&self, file: FileIndex) -> Option<Vec<Lines>> {
        let analysis = self.prompts.analysis();
        let (kept, withheld): (Vec<ComponentIndex>, Vec<_>) =
            analysis.components_in(file).partition(|&component| self.prompts.is_in_scope(component));
        let lines = withheld.iter().flat_map(|&component| analysis[component].spans.iter().copied());
        (withheld.is_empty() || !kept.is_empty()).then(|| lines.collect())
    }

    /// The numbered lines without their comments. A file that is not code keeps them.
    pub fn bare_lines(&self, path: &str) -> Vec<(u32, String)> {
        match self.source_file(path) {
            Some(file) => bare_lines(&self.prompts.analysis()[file]),
            None => (1..).zip(self.text(path).unwrap_or_default().lines().map(str::to_owned)).collect(),
        }
    }

    pub fn line_count(&self, path: &str) -> Option<u32> {
        let analysis = self.prompts.analysis();
        match self.source_file(path) {
            Some(file) => self.withheld(file).map(|_| analysis[file].line_count),
            None => analysis.unmasked_other(path).map(|text| LineIndex::new(text).count()),
        }
    }

    fn reads_as_file(&self, file: &str) -> bool {
        let extension = paths::extension(file).to_lowercase();
        let is_path = file.contains('/') && !extension.is_empty();
        !file.contains(' ') && (is_path || self.extensions.contains(&extension))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_citation_is_read_and_nothing_else() {
        let read = |span| Citation::parse(span).map(|citation| citation.to_string());
        for span in ["a/B.java:3-5", "./a/B.java:L3-L5", "a/B.java#L3-L5", "a/B.java:3–5", "a/B.java::B:3-5"]
        {
            assert_eq!(read(span).as_deref(), Some("a/B.java:3-5"));
        }
        for span in ["B.java", "12:30", "WS-ID(1:2)", "http://host:80", "B.java:", "B.java:3-"] {
            assert_eq!(read(span), None);
        }
    }
}
