//! The words that tell a draft from its siblings.

use std::collections::BTreeMap;

use super::Code;
use super::draft::{Draft, Label};
use super::vocabulary::{Vocabulary, Word};
use crate::base::text::words::{pieces, singular};
use crate::grouping::graph::best;
use crate::grouping::weights;

/// The words that are tried in a name.
const CANDIDATES: usize = 5;

pub struct Topic {
    /// The titles of its units, each with its share of the draft.
    titles: Vec<(Vec<Word>, f32)>,
    /// What its units do, the commonest first, if most of them say so.
    pub actions: Vec<Word>,
    /// The most telling first.
    words: Vec<Word>,
    /// Words that its place in the tree says already. They may stand beside another, not alone.
    known: Vec<Word>,
    /// Whether its titles come mostly from comments, where a word may be there by chance.
    is_prose: bool,
}

/// The words of a name.
#[derive(Clone, Copy)]
pub enum Phrase {
    One(Word),
    /// As they follow each other in titles: "transaction report".
    InARow(Word, Word),
}

/// One phrase, or two subjects: "orders and stock quotes".
pub type Heading = (Phrase, Option<Phrase>);

impl Topic {
    /// A word tells more the more of a draft it covers and the less of the siblings.
    pub fn of_siblings<'a>(
        code: &Code<'a>,
        vocabulary: &mut Vocabulary<'a>,
        drafts: &[Draft],
        parent: &str,
    ) -> Vec<Self> {
        let topic = |draft: &Draft| {
            let titles = titles(code, vocabulary, draft);
            let members = &draft.part.members;
            let is_prose =
                2 * members.iter().filter(|&&member| code.units[member].is_mainframe).count() > members.len();
            Self {
                actions: actions(code, draft, &titles),
                titles,
                words: Vec::new(),
                known: Vec::new(),
                is_prose,
            }
        };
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
                let is_common =
                    drafts.len() > 1 && everywhere[&word] > weights::COMMON_WORD_SHARE * drafts.len() as f32;
                if draft.part.label == Label::Subject(word) {
                    scores.push((word, f32::MAX));
                } else if said.iter().any(|said| said == vocabulary.text(word)) {
                    topic.known.push(word);
                } else if !is_common
                    && topic.bears_out(word)
                    && share >= weights::LEAST_COVERAGE * weights::SECOND_WORD
                {
                    let worth = if vocabulary.is_layer(word) { weights::MINOR_WORD } else { 1.0 };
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
                    *coverage.entry(word).or_default() += weights::MINOR_WORD * share * weight / body[0].1;
                }
            }
        }
        coverage
    }

    fn share(&self, has: impl Fn(&[Word]) -> bool) -> f32 {
        self.titles.iter().filter(|(title, _)| has(title)).map(|(_, share)| share).sum()
    }

    /// Whether a word is more than the chance word of one file or one comment.
    fn bears_out(&self, word: Word) -> bool {
        let count = self.titles.iter().filter(|(title, _)| title.contains(&word)).count();
        let least = if self.is_prose { weights::LEAST_PROSE_SHARE * self.titles.len() as f32 } else { 0.0 };
        (count > 1 && count as f32 >= least) || self.share(|title| title.contains(&word)) >= weights::MOST
    }

    /// The word of its parent's name that most of it is about.
    pub fn inherited(&self) -> Option<Word> {
        let shares = self.known.iter().map(|&word| (word, self.share(|title| title.contains(&word))));
        best(shares).filter(|&(_, share)| share > weights::MOST).map(|(word, _)| word)
    }

    /// Whether one word of its own, and no mere layer, stands in most of its titles.
    pub fn has_own_subject(&self, vocabulary: &Vocabulary) -> bool {
        let is_subject = |word: &Word| {
            !vocabulary.is_layer(*word) && self.share(|title| title.contains(word)) > weights::MOST
        };
        self.words.iter().any(is_subject)
    }

    /// What could name it, the best first. A draft made for one subject is named for that alone.
    pub fn headings(&self, vocabulary: &Vocabulary, is_one_subject: bool) -> Vec<Heading> {
        let Some((&first, others)) = self.words.split_first() else { return Vec::new() };
        let covered = |word: Word| self.share(|title| title.contains(&word));
        if !is_one_subject && covered(first) < weights::LEAST_COVERAGE {
            return Vec::new();
        }
        // "List cards" is an order, not a name; and a subject is more than one of its layers.
        let is_name = |[a, b]: [Word; 2]| {
            [a, b].iter().all(|&word| vocabulary.is_readable(word))
                && !(a == b || vocabulary.is_layer(a) || (is_one_subject && vocabulary.is_layer(b)))
        };
        let usual = |word: Word| {
            let pair = self
                .commonest_pair(word, is_name)
                .filter(|&(_, share)| share >= weights::PHRASE_SHARE * covered(word));
            pair.map_or(Phrase::One(word), |(pair, _)| pair)
        };
        let adds = |other: Word| self.share(|title| title.contains(&other) && !title.contains(&first));
        let unlike = || others.iter().copied().filter(|&other| !vocabulary.are_akin(first, other));
        let second =
            best(unlike().filter(|&other| !vocabulary.is_layer(other)).map(|other| (other, adds(other))));
        let second = second.filter(|&(_, share)| {
            !is_one_subject
                && covered(first) < weights::MOST
                && share > weights::LEAST_COVERAGE.max(weights::SECOND_WORD * covered(first))
        });

        let mut headings = Vec::from_iter(second.map(|(other, _)| (usual(first), Some(usual(other)))));
        headings.extend([(usual(first), None), (Phrase::One(first), None)]);
        headings.extend(self.commonest_pair(first, is_name).map(|(pair, _)| (pair, None)));
        headings.extend(
            unlike()
                .filter(|&other| !vocabulary.is_layer(other))
                .map(|other| (Phrase::One(first), Some(Phrase::One(other)))),
        );
        headings
    }

    /// The word with the neighbour that it most often has in titles, and the share that has them.
    fn commonest_pair(&self, word: Word, is_name: impl Fn([Word; 2]) -> bool) -> Option<(Phrase, f32)> {
        let mut shares = BTreeMap::<[Word; 2], f32>::new();
        for (title, share) in &self.titles {
            let pairs = title.windows(2).map(|two| [two[0], two[1]]);
            for pair in pairs.filter(|&pair| pair.contains(&word) && is_name(pair)) {
                *shares.entry(pair).or_default() += share;
            }
        }
        // Of two that are as common, the one whose other word tells more.
        let is_telling = |pair: &[Word; 2]| pair.iter().all(|word| self.words.contains(word));
        let scores = shares.iter().map(|(pair, share)| {
            (pair, share * if is_telling(pair) { weights::TELLING_PHRASE } else { 1.0 })
        });
        best(scores).map(|(pair, _)| (Phrase::InARow(pair[0], pair[1]), shares[pair]))
    }
}

fn actions(code: &Code, draft: &Draft, titles: &[(Vec<Word>, f32)]) -> Vec<Word> {
    const MOST: usize = 3;
    let mut shares = BTreeMap::<Word, f32>::new();
    for (&member, (_, share)) in draft.part.members.iter().zip(titles) {
        code.wordings[member]
            .action
            .into_iter()
            .for_each(|action| *shares.entry(action).or_default() += share);
    }
    let mut shares: Vec<_> = shares.into_iter().filter(|&(_, share)| share > weights::ACTION_SHARE).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares.truncate(MOST);
    let is_most = shares.iter().map(|(_, share)| share).sum::<f32>() > weights::MOST;
    shares.into_iter().filter(|_| is_most).map(|(action, _)| action).collect()
}

/// Larger code has more say, but not so much that one file names a module of many.
fn titles<'a>(code: &Code<'a>, vocabulary: &mut Vocabulary<'a>, draft: &Draft) -> Vec<(Vec<Word>, f32)> {
    let say = |tokens: usize| (tokens.max(1) as f32).sqrt();
    let mut titles: Vec<_> = if draft.part.label == Label::Stretch {
        let components = draft.components.iter().map(|&component| &code.analysis[component]);
        components.map(|code| (vocabulary.read(&code.declared.name), say(code.tokens as usize))).collect()
    } else {
        let members = draft.part.members.iter();
        let title = |&member: &usize| {
            let unit = &code.units[member];
            let worth =
                if code.analysis.file_of(unit.lead).profile().is_plain { weights::MINOR_WORD } else { 1.0 };
            (code.wordings[member].title.clone(), worth * say(unit.tokens))
        };
        members.map(title).collect()
    };
    let total: f32 = titles.iter().map(|(_, say)| say).sum();
    titles.iter_mut().for_each(|(_, say)| *say /= total);
    titles
}
