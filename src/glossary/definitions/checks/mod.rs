//! The tests that no pattern can express: they need the term, the context or the glossary.

mod between_entries;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Rule;
use super::index::Index;
use super::phrase::{Phrase, word_spans};
use crate::base::text::words::is_word;
use crate::glossary::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    AnnouncesTerm,
    OpensWithTerm,
    OnlyAName,
    NamesContext,
    OneSentence,
    UnexplainedAbbreviation,
    SharedDefinition,
    RepeatsBase,
    NestedDefinition,
    Circle,
    UsesSynonym,
    SynonymsDiffer,
}

/// Words at fault in a definition. Without a `note`, a finding quotes them.
pub struct Fault {
    pub span: Range<usize>,
    pub note: Option<String>,
}

impl From<Range<usize>> for Fault {
    fn from(span: Range<usize>) -> Self {
        Self { span, note: None }
    }
}

/// An entry under examination. It may be newer than its namesake in the index.
pub struct Case<'a> {
    pub entry: &'a Entry,
    /// The definition, trimmed and on one line.
    pub text: &'a str,
    name: Phrase,
    definition: Phrase,
    index: &'a Index,
    context: &'a [Phrase],
}

impl<'a> Case<'a> {
    pub fn new(entry: &'a Entry, text: &'a str, index: &'a Index, context: &'a [Phrase]) -> Self {
        Self {
            entry,
            text,
            name: Phrase::new(&entry.business_name),
            definition: Phrase::new(text),
            index,
            context,
        }
    }

    pub fn faults(&self, check: Check, rule: &Rule) -> Vec<Fault> {
        if self.definition.len() == 0 {
            return Vec::new();
        }
        match check {
            Check::AnnouncesTerm => Vec::from_iter(self.announcement(&rule.words)),
            Check::OpensWithTerm => Vec::from_iter(self.opening_term().map(Fault::from)),
            Check::OnlyAName => Vec::from_iter(self.only_a_name()),
            Check::NamesContext => self.named_context(),
            Check::OneSentence => Vec::from_iter(self.second_sentence(&rule.words).or(self.excess(rule))),
            Check::UnexplainedAbbreviation => self.unexplained_abbreviations(&rule.words),
            Check::SharedDefinition => Vec::from_iter(self.shared_definition()),
            Check::RepeatsBase => self.nested_definitions(true),
            Check::NestedDefinition => self.nested_definitions(false),
            Check::Circle => Vec::from_iter(self.circle(&rule.words)),
            Check::UsesSynonym => self.synonyms_used(),
            Check::SynonymsDiffer => Vec::from_iter(self.differing_synonym()),
        }
    }

    fn fault(&self, words: Range<usize>, note: String) -> Fault {
        Fault { span: self.definition.span(words), note: Some(note) }
    }

    fn whole(&self, note: String) -> Fault {
        Fault { span: 0..self.text.len(), note: Some(note) }
    }

    fn opening_term(&self) -> Option<Range<usize>> {
        self.definition.starts_with(&self.name).then(|| self.definition.span(0..self.name.len()))
    }

    /// "Premium is …" or "Premium: …".
    fn announcement(&self, copulas: &[String]) -> Option<Fault> {
        let span = self.opening_term()?;
        let next = self.text[span.end..].split_whitespace().next()?;
        ([":", "-", "–", "="].contains(&next) || is_listed(next, copulas)).then(|| span.into())
    }

    fn only_a_name(&self) -> Option<Fault> {
        let key = self.definition.key();
        let mut own =
            [&self.entry.business_name, &self.entry.identifier].into_iter().chain(&self.entry.synonyms);
        let is_name = own.any(|name| Phrase::new(name).key() == key)
            || self.others(&self.index.by_name, key).next().is_some();
        is_name.then(|| (0..self.text.len()).into())
    }

    fn named_context(&self) -> Vec<Fault> {
        let longest = self.context.iter().map(Phrase::len).max().unwrap_or(0);
        let named =
            self.definition.matches(longest, |key| self.context.iter().find(|name| name.key() == key));
        // A context called "Claims" does not forbid the word "claim".
        let spans = named.into_iter().map(|(words, _)| (words.len(), self.definition.span(words)));
        spans
            .filter(|(words, span)| {
                let mut capitals = self.text[span.clone()].match_indices(char::is_uppercase);
                *words > 1 || capitals.any(|(at, _)| span.start + at > 0)
            })
            .map(|(_, span)| span.into())
            .collect()
    }

    fn second_sentence(&self, abbreviations: &[String]) -> Option<Fault> {
        self.text.match_indices(['.', '!', '?']).find_map(|(at, _)| {
            let rest = self.text[at + 1..].strip_prefix(' ')?.trim_start();
            let last = self.text[..at].rsplit([' ', '(']).next()?;
            let is_abbreviation = last.len() < 2 || last.contains('.') || is_listed(last, abbreviations);
            (rest.starts_with(char::is_uppercase) && !is_abbreviation).then(|| Fault {
                span: self.text.len() - rest.len()..self.text.len(),
                note: Some("a second sentence follows".to_owned()),
            })
        })
    }

    fn excess(&self, rule: &Rule) -> Option<Fault> {
        let limit = rule.max_words?;
        let words: Vec<&str> = self.text.split_inclusive(' ').collect();
        let counted: Vec<usize> = (0..words.len()).filter(|&at| !words[at].trim().is_empty()).collect();
        let start = words[..*counted.get(limit)?].iter().map(|word| word.len()).sum();
        let note = format!("{} words, where {limit} is the most", counted.len());
        Some(Fault { span: start..self.text.len(), note: Some(note) })
    }

    fn unexplained_abbreviations(&self, well_known: &[String]) -> Vec<Fault> {
        if !self.text.contains(char::is_lowercase) {
            return Vec::new();
        }
        let is_unexplained = |span: &Range<usize>| {
            let word = self.text[span.clone()].trim_end_matches('s');
            let is_part_of_a_code = self.text[..span.start].ends_with(['-', '_', '/', '.', ':', '\'', '"'])
                || self.text[span.end..].starts_with(['-', '_']);
            (2..=6).contains(&word.len())
                && word.bytes().all(|letter| letter.is_ascii_uppercase())
                && !is_part_of_a_code
                && !is_listed(word, well_known)
                && !self.is_explained(word)
        };
        word_spans(self.text).filter(is_unexplained).map(Fault::from).collect()
    }

    fn is_explained(&self, abbreviation: &str) -> bool {
        let key = Phrase::new(abbreviation);
        let is_shouted_word = abbreviation.len() > 3 && is_word(&abbreviation.to_lowercase());
        let initials = |phrase: &Phrase| {
            phrase.key().split(' ').filter_map(|word| word.chars().next()).collect::<String>()
        };
        let opens_a_name = |(at, _): (usize, &str)| {
            let mut next = self.text[at + abbreviation.len()..].chars();
            next.next() == Some(' ')
                && next.next().is_some_and(char::is_uppercase)
                && next.next().is_some_and(char::is_lowercase)
        };
        is_shouted_word
            || initials(&self.name).contains(&abbreviation.to_lowercase())
            || self.text.match_indices(abbreviation).all(opens_a_name)
            || [format!("({abbreviation}"), format!("{abbreviation} (")]
                .iter()
                .any(|gloss| self.text.contains(gloss))
            || !self.index.by_name.get(key.key()).is_empty()
            || !self.index.by_synonym.get(key.key()).is_empty()
            || self.index.glossary.get(abbreviation).is_some_and(|entry| !entry.definition.is_empty())
    }
}

fn is_listed(word: &str, words: &[String]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
