//! The words that tell a draft from its siblings.

use std::collections::BTreeMap;

use super::Code;
use super::draft::{Draft, Label};
use super::graph::best;
use super::vocabulary::{Vocabulary, Word};
use crate::text::words::{pieces, singular};

/// The words that are tried in a name.
const CANDIDATES: usize = 5;
/// What a word counts for when it is declared inside a unit or names a layer, beside one in a title.
const MINOR: f32 = 0.3;

pub struct Topic {
    /// The titles of its units, each with its share of the draft.
    titles: Vec<(Vec<Word>, f32)>,
    /// The most telling first.
    words: Vec<Word>,
    /// Words that its place in the tree says already. They may stand beside another, not alone.
    known: Vec<Word>,
}

/// The words of a name.
#[derive(Clone, Copy)]
pub enum Phrase {
    One(Word),
    /// As they follow each other in titles: "transaction report".
    InARow(Word, Word),
    /// Two subjects: "orders and quotes".
    Both(Word, Word),
}

impl Topic {
    /// A word tells more the more of a draft it covers and the less of the siblings.
    pub fn of_siblings<'a>(
        code: &Code<'a>,
        vocabulary: &mut Vocabulary<'a>,
        drafts: &[Draft],
        parent: &str,
    ) -> Vec<Self> {
        let topic =
            |draft| Self { titles: titles(code, vocabulary, draft), words: Vec::new(), known: Vec::new() };
        let mut topics: Vec<_> = drafts.iter().map(topic).collect();
        let coverages: Vec<_> =
            topics.iter().zip(drafts).map(|(topic, draft)| topic.coverage(code, draft)).collect();
        let mut everywhere = BTreeMap::<Word, f32>::new();
        for (&word, share) in coverages.iter().flatten() {
            *everywhere.entry(word).or_default() += share;
        }
        for ((topic, coverage), draft) in topics.iter_mut().zip(coverages).zip(drafts) {
            let said = [Some(parent), draft.part.within.as_deref()].into_iter().flatten().flat_map(pieces);
            let said: Vec<_> = said.map(|word| singular(&word.to_lowercase()).into_owned()).collect();
            let mut scores = Vec::new();
            for (word, share) in coverage.into_iter().filter(|&(word, _)| vocabulary.is_readable(word)) {
                // A word that most siblings are full of, such as a library's prefix, names none of them.
                let is_common = drafts.len() > 1 && everywhere[&word] > 0.6 * drafts.len() as f32;
                if draft.part.label == Label::Subject(word) {
                    scores.push((word, f32::MAX));
                } else if said.iter().any(|said| said == vocabulary.text(word)) {
                    topic.known.push(word);
                } else if !is_common {
                    let is_titled = topic.titles.iter().any(|(title, _)| title.contains(&word));
                    let worth = if !is_titled {
                        MINOR * MINOR
                    } else if vocabulary.is_layer(word) {
                        MINOR
                    } else {
                        1.0
                    };
                    scores.push((word, worth * share * share / everywhere[&word]));
                }
            }
            scores.sort_by(|a, b| {
                b.1.total_cmp(&a.1).then_with(|| vocabulary.text(a.0).cmp(vocabulary.text(b.0)))
            });
            topic.words = scores.into_iter().map(|(word, _)| word).take(CANDIDATES).collect();
        }
        topics
    }

    /// The share of the draft that has each word in its title, and a little for one that it declares.
    fn coverage(&self, code: &Code, draft: &Draft) -> BTreeMap<Word, f32> {
        let mut coverage = BTreeMap::<Word, f32>::new();
        for (title, share) in &self.titles {
            for (at, &word) in title.iter().enumerate() {
                *coverage.entry(word).or_default() += if title[..at].contains(&word) { 0.0 } else { *share };
            }
        }
        if draft.part.label != Label::Stretch {
            for (&member, (_, share)) in draft.part.members.iter().zip(&self.titles) {
                let body = &code.wordings[member].body;
                for &(word, weight) in body.iter().take(CANDIDATES) {
                    *coverage.entry(word).or_default() += MINOR * share * weight / body[0].1;
                }
            }
        }
        coverage
    }

    fn share(&self, has: impl Fn(&[Word]) -> bool) -> f32 {
        self.titles.iter().filter(|(title, _)| has(title)).map(|(_, share)| share).sum()
    }

    /// The word of its parent's name that most of it is about.
    pub fn inherited(&self) -> Option<Word> {
        let shares = self.known.iter().map(|&word| (word, self.share(|title| title.contains(&word))));
        best(shares).filter(|&(_, share)| share > 0.5).map(|(word, _)| word)
    }

    /// Phrases that could name it, the best first. A draft made for one subject is named for that alone.
    pub fn phrases(&self, vocabulary: &Vocabulary, is_one_subject: bool) -> Vec<Phrase> {
        let Some((&first, others)) = self.words.split_first() else { return Vec::new() };
        let covered = self.share(|title| title.contains(&first));
        let pairs = others.iter().chain(&self.known).flat_map(|&other| [[first, other], [other, first]]);
        // "List cards" is an order, not a name; and a subject is more than one of its layers.
        let pairs =
            pairs.filter(|&[a, b]| !(vocabulary.is_layer(a) || (is_one_subject && vocabulary.is_layer(b))));
        let pairs = pairs.map(|pair| (pair, self.share(|title| title.windows(2).any(|two| two == pair))));
        let in_a_row = best(pairs)
            .filter(|&(_, share)| share > 0.0)
            .map(|([a, b], share)| (Phrase::InARow(a, b), share));
        let adds = |other: Word| self.share(|title| title.contains(&other) && !title.contains(&first));
        let second = best(others.iter().map(|&other| (other, adds(other))));
        let second = second.filter(|&(_, share)| !is_one_subject && covered < 0.5 && share > 0.4 * covered);

        let mut phrases = Vec::from_iter(second.map(|(other, _)| Phrase::Both(first, other)));
        phrases.extend(in_a_row.filter(|&(_, share)| share >= 0.7 * covered).map(|(phrase, _)| phrase));
        phrases.push(Phrase::One(first));
        phrases.extend(in_a_row.map(|(phrase, _)| phrase));
        phrases.extend(others.iter().map(|&other| Phrase::Both(first, other)));
        phrases
    }
}

/// Larger code has more say, but not so much that one file names a module of many.
fn titles<'a>(code: &Code<'a>, vocabulary: &mut Vocabulary<'a>, draft: &Draft) -> Vec<(Vec<Word>, f32)> {
    let say = |tokens: usize| (tokens.max(1) as f32).sqrt();
    let mut titles: Vec<_> = if draft.part.label == Label::Stretch {
        let components = draft.components.iter().map(|&component| &code.analysis[component]);
        components.map(|code| (vocabulary.read(&code.declared.name), say(code.tokens as usize))).collect()
    } else {
        let members = draft.part.members.iter();
        members.map(|&member| (code.wordings[member].title.clone(), say(code.units[member].tokens))).collect()
    };
    let total: f32 = titles.iter().map(|(_, say)| say).sum();
    titles.iter_mut().for_each(|(_, say)| *say /= total);
    titles
}
