//! The tests that no pattern can express: they need the term, the context or the glossary.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Rule;
use super::index::{Index, Shelf};
use super::phrase::{Phrase, word_spans};
use crate::glossary::Entry;
use crate::text::words::is_word;

const LONGEST_NAME: usize = 6;
/// Fewer words are shared by chance.
const NESTED_WORDS: std::ops::RangeInclusive<usize> = 5..=40;
/// Every glossary closes on itself in the end; only a short circle leaves a reader stuck.
const LONGEST_CIRCLE: usize = 4;
/// These bound the work for one entry, whatever the size of the glossary.
const MAX_VISITS: usize = 40;
const MAX_NAMESAKES: usize = 8;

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
            Check::Circle => Vec::from_iter(self.circle()),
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

    /// The entries under `key`, but for this one.
    fn others(&self, shelf: &'a Shelf, key: &str) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let identifier = &self.entry.identifier;
        let others = shelf.get(key).iter().filter(move |other| other.identifier != *identifier);
        others.take(MAX_NAMESAKES).map(|other| &**other)
    }

    /// Whether `other` goes by this entry's name, or one is a synonym of the other.
    fn is_same_concept(&self, other: &Entry) -> bool {
        let lists = |entry: &Entry, other: &Entry| {
            let name = Phrase::new(&other.business_name);
            let mut names = entry.synonyms.iter().chain([&entry.business_name]);
            names.any(|known| *known == other.identifier || Phrase::new(known).key() == name.key())
        };
        lists(self.entry, other) || lists(other, self.entry)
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
        is_shouted_word
            || [format!("({abbreviation}"), format!("{abbreviation} (")]
                .iter()
                .any(|gloss| self.text.contains(gloss))
            || !self.index.by_name.get(key.key()).is_empty()
            || !self.index.by_synonym.get(key.key()).is_empty()
            || self.index.glossary.get(abbreviation).is_some_and(|entry| !entry.definition.is_empty())
    }

    fn shared_definition(&self) -> Option<Fault> {
        let mut sharing = self.others(&self.index.by_definition, self.definition.key());
        let other = sharing.find(|other| !self.is_same_concept(other))?;
        Some(self.whole(format!("\"{}\" has the same definition", other.business_name)))
    }

    /// Other terms' whole definitions within this one: those of its base terms, or of the rest.
    fn nested_definitions(&self, of_base: bool) -> Vec<Fault> {
        let nested = self.definition.matches(*NESTED_WORDS.end(), |key| {
            let is_part = key.len() < self.definition.key().len();
            self.others(&self.index.by_definition, key).find(|other| is_part && !self.is_same_concept(other))
        });
        let is_base = |other: &Entry| {
            let base = Phrase::new(&other.business_name);
            !self.name.matches(base.len(), |key| (key == base.key()).then_some(())).is_empty()
        };
        nested
            .into_iter()
            .filter(|(words, other)| NESTED_WORDS.contains(&words.len()) && is_base(other) == of_base)
            .map(|(words, other)| {
                self.fault(words, format!("write \"{}\" for these words", other.business_name))
            })
            .collect()
    }

    /// The defined terms that `phrase` names. `None` stands for this entry's own term.
    fn terms_in(&self, phrase: &Phrase) -> Vec<(Range<usize>, Option<&'a Entry>)> {
        phrase.matches(LONGEST_NAME.max(self.name.len()), |key| match key == self.name.key() {
            true => Some(None),
            false => self.others(&self.index.by_name, key).next().map(Some),
        })
    }

    /// The shortest way from this definition back to its term. An opening term is another rule's.
    fn circle(&self) -> Option<Fault> {
        let name = self.entry.business_name.as_str();
        let mut queue = VecDeque::new();
        for (words, term) in self.terms_in(&self.definition) {
            match term {
                Some(other) => queue.push_back((words, vec![other])),
                None if words.start > 0 => return Some(self.fault(words, "it uses its own term".to_owned())),
                None => {}
            }
        }
        let mut visited = FxHashSet::default();
        while let Some((words, path)) = queue.pop_front().filter(|_| visited.len() < MAX_VISITS) {
            let last = path[path.len() - 1];
            if !visited.insert(&last.identifier) {
                continue;
            }
            for (_, term) in self.terms_in(&Phrase::new(&last.definition)) {
                let Some(next) = term else {
                    let names: Vec<&str> = path.iter().map(|entry| entry.business_name.as_str()).collect();
                    return Some(self.fault(words, format!("{name} → {} → {name}", names.join(" → "))));
                };
                if path.len() + 1 < LONGEST_CIRCLE {
                    queue.push_back((words.clone(), [&path[..], &[next]].concat()));
                }
            }
        }
        None
    }

    fn synonyms_used(&self) -> Vec<Fault> {
        // Preferred names are matched too, so that a synonym inside one of them is left alone.
        let used = self.definition.matches(LONGEST_NAME, |key| {
            let preferred = self.others(&self.index.by_synonym, key).next();
            preferred.map(Some).or((!self.index.by_name.get(key).is_empty()).then_some(None))
        });
        used.into_iter()
            .filter_map(|(words, preferred)| {
                let name = &preferred?.business_name;
                let differs = Phrase::new(name).key() != self.definition.run(words.clone());
                differs.then(|| self.fault(words, format!("the preferred term is \"{name}\"")))
            })
            .collect()
    }

    fn differing_synonym(&self) -> Option<Fault> {
        let listed = self.entry.synonyms.iter().flat_map(|synonym| {
            let by_identifier = self.index.glossary.get(synonym).map(|other| &**other);
            self.others(&self.index.by_name, Phrase::new(synonym).key()).chain(by_identifier)
        });
        let other = listed.chain(self.others(&self.index.by_synonym, self.name.key())).find(|other| {
            let definition = Phrase::new(&other.definition);
            other.identifier != self.entry.identifier
                && definition.len() > 0
                && definition.key() != self.definition.key()
        })?;
        Some(self.whole(format!("its synonym \"{}\" is defined otherwise", other.business_name)))
    }
}

fn is_listed(word: &str, words: &[String]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
