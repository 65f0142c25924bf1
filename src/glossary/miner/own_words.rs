//! The words that one code base uses, in its names and in its comments and labels.

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::comments;
use super::survey::Declared;
use crate::base::text::words::{self, Vocabulary, is_filler, pieces, singular};
use crate::facts::{Analysis, ClueKind};

pub type Word = CompactString;

pub fn lower(text: &str) -> Word {
    Word::from_str_to_lowercase(text)
}

pub fn lower_pieces(text: &str) -> impl Iterator<Item = Word> {
    pieces(text).map(lower)
}

#[derive(Clone, Copy, Default)]
struct Uses {
    in_names: u32,
    /// In small letters between spaces, as a person writes a word.
    in_prose: u32,
}

#[derive(Default)]
pub struct OwnWords {
    uses: FxHashMap<Word, Uses>,
    total: u32,
    /// The part of `total` that is words of finance and insurance.
    of_business: u32,
    /// The ordinary words among them, in the singular and sorted, each with its uses.
    spelled_out: Vec<(Word, u32)>,
    team: FxHashSet<Word>,
}

type Counts = FxHashMap<Word, Uses>;

impl OwnWords {
    pub fn gather<'a>(
        analysis: &Analysis,
        declared: &[Declared],
        team: impl Iterator<Item = &'a String>,
    ) -> Self {
        let count = |mut counts: Counts, declared: &Declared| {
            lower_pieces(&declared.name).for_each(|piece| counts.entry(piece).or_default().in_names += 1);
            count_prose(&mut counts, comments::opening(declared.sites[0].doc(analysis)));
            counts
        };
        let batches = declared.par_iter().with_min_len(4096).fold(Counts::default, count);
        let mut uses = batches.reduce_with(merged).unwrap_or_default();
        let clues = analysis.components.iter().flat_map(|component| &component.declared.clues);
        clues
            .filter(|clue| clue.kind == ClueKind::Label)
            .for_each(|label| count_prose(&mut uses, &label.text));
        let total = uses.values().map(|uses| uses.in_names).sum();
        let of_business = uses
            .iter()
            .filter(|(word, _)| words::is_business_word(word))
            .map(|(_, uses)| uses.in_names)
            .sum();
        Self {
            of_business,
            spelled_out: spelled_out(&uses),
            uses,
            total,
            team: team.map(|short| lower(short)).collect(),
        }
    }

    /// Whether this is the code of a bank, an insurer or the like.
    pub fn are_of_business(&self) -> bool {
        self.of_business > self.total / 7
    }

    /// How often the code spells out the rarest word of `phrase`.
    pub fn uses_of(&self, phrase: &str) -> u32 {
        let uses = |word: &str| {
            let found = self.spelled_out.binary_search_by(|(other, _)| other.as_str().cmp(word));
            found.map_or(0, |at| self.spelled_out[at].1)
        };
        phrase.split(' ').filter(|word| !is_filler(word)).map(uses).min().unwrap_or(0)
    }

    /// The ordinary words in the code that start with the same letter as `short`.
    pub fn like(&self, short: &str) -> &[(Word, u32)] {
        let (words, initial) = (&self.spelled_out, short.bytes().next());
        let start = words.partition_point(|(word, _)| word.bytes().next() < initial);
        &words[start..words.partition_point(|(word, _)| word.bytes().next() <= initial)]
    }

    /// Whether the comments treat `word` as a word, as they do the jargon of a trade.
    pub fn is_jargon(&self, word: &str) -> bool {
        word.len() > 4 && self.uses.get(word).is_some_and(|uses| uses.in_prose >= 3)
    }
}

impl Vocabulary for OwnWords {
    fn is_whole(&self, word: &str) -> bool {
        self.team.contains(word) || self.is_jargon(word)
    }

    fn cost(&self, word: &str) -> Option<f32> {
        /// Keeps the few words of a small code base from seeming very frequent.
        const UNSEEN: f32 = 3000.0;
        const TEAM_COST: f32 = 7.0;
        if self.team.contains(word) {
            return Some(TEAM_COST);
        }
        let uses = self.uses.get(word).filter(|_| word.len() > 2)?;
        Some(((self.total as f32 + UNSEEN) / (uses.in_names + uses.in_prose) as f32).ln().round() + 1.0)
    }
}

fn count_prose(counts: &mut Counts, text: &str) {
    for token in text.split_ascii_whitespace() {
        let word = token.trim_end_matches([',', '.', ':', ';']);
        if word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            let is_plain = word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
            let uses = counts.entry(lower(word)).or_default();
            *if is_plain { &mut uses.in_prose } else { &mut uses.in_names } += 1;
        }
    }
}

fn merged(mut all: Counts, more: Counts) -> Counts {
    for (word, uses) in more {
        let sum = all.entry(word).or_default();
        sum.in_names += uses.in_names;
        sum.in_prose += uses.in_prose;
    }
    all
}

fn spelled_out(uses: &Counts) -> Vec<(Word, u32)> {
    let mut totals = FxHashMap::<Word, u32>::default();
    for (word, uses) in uses.iter().filter(|(word, _)| words::is_spelled_out(word)) {
        *totals.entry(singular(word).into()).or_default() += uses.in_names + uses.in_prose;
    }
    let mut words: Vec<_> = totals.into_iter().collect();
    words.sort_unstable();
    words
}
