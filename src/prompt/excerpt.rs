//! A component, or a run of its lines, as one prompt shows it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Analysis, Component, ComponentIndex, Lines, NameId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub component: ComponentIndex,
    /// `None` for the whole component.
    pub lines: Option<Lines>,
    pub tokens: usize,
}

impl Excerpt {
    pub fn whole(analysis: &Analysis, component: ComponentIndex) -> Self {
        Self { component, lines: None, tokens: analysis[component].tokens as usize }
    }

    pub fn spans(self, analysis: &Analysis) -> impl Iterator<Item = Lines> {
        let window = self.lines.unwrap_or(Lines { start: 1, end: u32::MAX });
        let clip =
            move |span: &Lines| Lines { start: span.start.max(window.start), end: span.end.min(window.end) };
        let Component { spans, declared, .. } = &analysis[self.component];
        // A component that shares its lines with another has no spans, and may be in another module.
        let is_short = || analysis.file_of(self.component).slice(declared.lines).len() <= 1_000;
        let shared = Some(&declared.lines).filter(|_| spans.is_empty() && is_short());
        spans.iter().chain(shared).map(clip).filter(|span| span.start <= span.end)
    }

    pub fn in_same_file(analysis: &Analysis) -> impl Fn(&Self, &Self) -> bool {
        |a, b| analysis[a.component].file == analysis[b.component].file
    }

    pub fn shows_line(self, line: u32) -> bool {
        self.lines.is_none_or(|lines| (lines.start..=lines.end).contains(&line))
    }
}

/// An excerpt that can tell which identifiers occur in it.
pub struct Shown {
    pub excerpt: Excerpt,
    /// For a run of lines, the component's identifiers that are on those lines.
    names: Option<FxHashSet<NameId>>,
}

impl Shown {
    pub fn new(analysis: &Analysis, excerpt: Excerpt) -> Self {
        let names = excerpt.lines.map(|_| {
            let file = analysis.file_of(excerpt.component);
            let is_mainframe = analysis.is_mainframe(excerpt.component);
            let words: FxHashSet<&str> =
                excerpt.spans(analysis).flat_map(|span| words(file.slice(span), is_mainframe)).collect();
            let spellings = |word: &str| {
                let bare = word.trim_start_matches(SIGILS);
                [word, bare, &word.to_uppercase(), &bare.to_uppercase()].map(|name| analysis.names.find(name))
            };
            words.into_iter().flat_map(spellings).flatten().collect()
        });
        Self { excerpt, names }
    }

    /// What `table` holds for the names that it mentions, in no order. It goes through the shorter list.
    pub fn among<'t, T>(&self, analysis: &Analysis, table: &'t FxHashMap<NameId, T>) -> Vec<&'t T> {
        let all = &analysis[self.excerpt.component].mentions;
        let mut names: Vec<_> = match &self.names {
            Some(names) if names.len() < table.len() => names.iter().copied().collect(),
            None if all.len() < table.len() => all.iter().map(|mention| mention.name).collect(),
            _ => table.keys().copied().collect(),
        };
        names.retain(|&name| self.mentions(analysis, name));
        names.iter().filter_map(|name| table.get(name)).collect()
    }

    pub fn mentions(&self, analysis: &Analysis, name: NameId) -> bool {
        self.names.as_ref().is_none_or(|names| names.contains(&name))
            && mentions(analysis, self.excerpt.component, name)
    }
}

const SIGILS: [char; 3] = ['$', '#', '@'];

pub fn mentions(analysis: &Analysis, component: ComponentIndex, name: NameId) -> bool {
    analysis[component].mentions.binary_search_by_key(&name, |mention| mention.name).is_ok()
}

/// The runs of `text` that could be identifiers.
pub fn words(text: &str, with_hyphens: bool) -> impl Iterator<Item = &str> {
    let is_inside =
        move |c: char| c.is_alphanumeric() || c == '_' || SIGILS.contains(&c) || (with_hyphens && c == '-');
    text.split(move |c| !is_inside(c)).filter(|word| !word.is_empty())
}
