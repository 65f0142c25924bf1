//! Marks the glossary's terms in a page, so that the viewer can explain them on hover.

use std::ops::Range;

use minijinja::HtmlEscape;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::glossary::{Band, Entry, Glossary};

const MAX_PHRASE_WORDS: usize = 5;

pub struct Terms<'a> {
    glossary: &'a Glossary,
    /// The business names that have a definition, in lower case.
    phrases: FxHashMap<String, &'a Entry>,
}

/// Marks one page: every identifier, and the first use of each business name.
pub struct Marker<'a> {
    terms: &'a Terms<'a>,
    explained: FxHashSet<&'a str>,
}

impl<'a> Terms<'a> {
    pub fn new(glossary: &'a Glossary) -> Self {
        let mut phrases = FxHashMap::default();
        // A single word, such as "Name", means too many things to explain unless a person chose it.
        let is_telling = |entry: &Entry| entry.is_reviewed() || entry.business_name.contains(' ');
        for entry in glossary.entries().filter(|entry| !entry.definition.is_empty() && is_telling(entry)) {
            phrases.entry(entry.business_name.to_lowercase()).or_insert(&**entry);
        }
        Self { glossary, phrases }
    }

    pub fn marker(&'a self) -> Marker<'a> {
        Marker { terms: self, explained: FxHashSet::default() }
    }

    fn identifier(&self, word: &str) -> Option<&'a Entry> {
        self.glossary
            .get(word)
            .map(|entry| &**entry)
            .filter(|entry| entry.is_reviewed() || !entry.only_restates())
    }
}

impl<'a> Marker<'a> {
    /// The HTML of a code span.
    pub fn code(&self, code: &str) -> String {
        match self.terms.identifier(code) {
            Some(entry) => marked(code, entry),
            None => mark_all(code, |words| Some((1, self.terms.identifier(&code[words[0].clone()])?))),
        }
    }

    /// The HTML of running text, where an ordinary word is not taken for an identifier.
    pub fn prose(&mut self, text: &str) -> String {
        mark_all(text, |words| {
            let word = &text[words[0].clone()];
            let looks_like_code = word.chars().skip(1).any(|c| c.is_uppercase() || c == '_');
            let identifier = self.terms.identifier(word).filter(|_| looks_like_code);
            identifier.map(|entry| (1, entry)).or_else(|| self.new_phrase(text, words))
        })
    }

    fn new_phrase(&mut self, text: &str, words: &[Range<usize>]) -> Option<(usize, &'a Entry)> {
        let longest = (1..=words.len().min(MAX_PHRASE_WORDS)).rev().find_map(|count| {
            let phrase = text[words[0].start..words[count - 1].end].to_lowercase();
            Some((count, *self.terms.phrases.get(&phrase)?))
        });
        longest.filter(|(_, entry)| self.explained.insert(&entry.identifier))
    }
}

/// `term_at` is given the words from each position on, and says how many of them make a term.
fn mark_all<'a>(
    text: &str,
    mut term_at: impl FnMut(&[Range<usize>]) -> Option<(usize, &'a Entry)>,
) -> String {
    let words = word_ranges(text);
    let (mut html, mut done, mut next) = (String::new(), 0, 0);
    while next < words.len() {
        let Some((count, entry)) = term_at(&words[next..]) else {
            next += 1;
            continue;
        };
        let term = words[next].start..words[next + count - 1].end;
        html += &format!("{}{}", HtmlEscape(&text[done..term.start]), marked(&text[term.clone()], entry));
        (done, next) = (term.end, next + count);
    }
    html + &HtmlEscape(&text[done..]).to_string()
}

fn word_ranges(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, c) in
        text.char_indices().filter(|(_, c)| c.is_alphanumeric() || matches!(c, '_' | '-' | '#' | '$'))
    {
        match words.last_mut().filter(|word| word.end == at) {
            Some(word) => word.end += c.len_utf8(),
            None => words.push(at..at + c.len_utf8()),
        }
    }
    words
}

fn marked(text: &str, entry: &Entry) -> String {
    let standing = match entry.confidence.band() {
        _ if entry.is_reviewed() => "reviewed",
        Band::Green => "not reviewed",
        Band::Yellow | Band::Red => "not reviewed, unsure",
    };
    format!(
        "<span class=\"term\" tabindex=\"0\" data-name=\"{}\" data-definition=\"{}\" data-about=\"{} · {standing}\">{}</span>",
        HtmlEscape(&entry.business_name),
        HtmlEscape(&entry.definition),
        HtmlEscape(&entry.identifier),
        HtmlEscape(text),
    )
}
