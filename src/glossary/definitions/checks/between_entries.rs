//! The checks that compare an entry with the rest of the glossary.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::{Case, Fault, is_listed};
use crate::glossary::Entry;
use crate::glossary::definitions::index::Shelf;
use crate::glossary::definitions::phrase::Phrase;

const LONGEST_NAME: usize = 6;
/// Fewer words are shared by chance.
const NESTED_WORDS: RangeInclusive<usize> = 5..=40;
/// Every glossary closes on itself in the end; only a short circle leaves a reader stuck.
const LONGEST_CIRCLE: usize = 3;
/// These bound the work for one entry, whatever the size of the glossary.
const MAX_VISITS: usize = 40;
const MAX_NAMESAKES: usize = 8;

/// A way from a definition through the terms that it names, and those that they name.
struct Trail<'a> {
    /// Where it leaves the definition.
    words: Range<usize>,
    entries: Vec<&'a Entry>,
    /// Whether each term was the opening noun. Such a circle is a fault at any length.
    by_openers: bool,
}

impl<'a> Case<'a> {
    /// The entries under `key`, but for this one and the others that are linked to its concept.
    pub(super) fn others(&self, shelf: &'a Shelf, key: &str) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let Entry { identifier, link, .. } = self.entry;
        let is_linked = move |other: &Entry| {
            !link.concept.is_empty()
                && (&other.link.concept, other.link.is_value, link.is_value) == (&link.concept, false, false)
        };
        let others =
            shelf.get(key).iter().filter(move |other| other.identifier != *identifier && !is_linked(other));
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

    pub(super) fn shared_definition(&self) -> Option<Fault> {
        let mut sharing = self.others(&self.index.by_definition, self.definition.key());
        let other = sharing.find(|other| !self.is_same_concept(other))?;
        Some(self.whole(format!("\"{}\" has the same definition", other.business_name)))
    }

    /// Other terms' whole definitions within this one: those of its base terms, or of the rest.
    pub(super) fn nested_definitions(&self, of_base: bool) -> Vec<Fault> {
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

    /// The term in its own definition, or else the shortest way back to it. An opening term is
    /// another rule's, and one that closely follows a word of `labels` is named and not explained.
    pub(super) fn circle(&self, labels: &[String]) -> Option<Fault> {
        let mut trails = VecDeque::new();
        for (words, term) in self.terms_in(&self.definition) {
            let mut before =
                (words.start.saturating_sub(3)..words.start).map(|at| self.definition.run(at..at + 1));
            match term {
                Some(other) => {
                    trails.push_back(Trail { by_openers: words.start == 0, words, entries: vec![other] })
                }
                None if words.start == 0 || before.any(|word| is_listed(word, labels)) => {}
                None => return Some(self.fault(words, "it uses its own term".to_owned())),
            }
        }
        let Trail { words, entries, .. } = self.way_back(trails)?;
        let between: Vec<&str> = entries.iter().map(|entry| entry.business_name.as_str()).collect();
        Some(self.fault(words, format!("{0} → {1} → {0}", self.entry.business_name, between.join(" → "))))
    }

    fn way_back(&self, mut trails: VecDeque<Trail<'a>>) -> Option<Trail<'a>> {
        let mut visited = FxHashSet::default();
        while let Some(trail) = trails.pop_front().filter(|_| visited.len() < MAX_VISITS) {
            let last = trail.entries[trail.entries.len() - 1];
            if !visited.insert(&last.identifier) {
                continue;
            }
            for (words, term) in self.terms_in(&Phrase::new(&last.definition)) {
                let by_openers = trail.by_openers && words.start == 0;
                let length = trail.entries.len() + 1 + usize::from(term.is_some());
                match term {
                    _ if length > LONGEST_CIRCLE && !by_openers => {}
                    None => return Some(trail),
                    Some(next) => {
                        let entries = [&trail.entries[..], &[next]].concat();
                        trails.push_back(Trail { words: trail.words.clone(), entries, by_openers });
                    }
                }
            }
        }
        None
    }

    pub(super) fn synonyms_used(&self) -> Vec<Fault> {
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

    pub(super) fn differing_synonym(&self) -> Option<Fault> {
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
