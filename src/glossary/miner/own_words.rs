//! The words that one code base uses, in its names and in its comments and labels.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::comments;
use super::names::Declared;
use super::word::{Word, lower, lower_pieces};
use crate::base::text::words::{self, Vocabulary, is_filler, marked_pieces, singular, split_run};
use crate::facts::{Analysis, ClueKind};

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
    /// The ordinary words among them, in the singular, each with its uses.
    spelled_out: FxHashMap<Word, u32>,
    /// The lengths of the words in each piece of a name. Splitting is slow, and pieces repeat.
    splits: FxHashMap<Word, Vec<usize>>,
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
        let mut own = Self {
            of_business,
            spelled_out: spelled_out(&uses),
            splits: FxHashMap::default(),
            uses,
            total,
            team: team.map(|short| lower(short)).collect(),
        };
        let pieces = own.uses.par_iter().filter(|(piece, uses)| uses.in_names > 0 && piece.is_ascii());
        let lengths = |piece: &str| split_run(piece, &own).into_iter().map(str::len).collect();
        let splits = pieces.map(|(piece, _)| (piece.clone(), lengths(piece))).collect();
        own.splits = splits;
        own
    }

    /// The words in one piece of a name, as they are written there.
    pub fn split_run<'t>(&self, run: &'t str) -> Vec<&'t str> {
        // Only its letter case shows that `URLs` is a plural.
        let is_plain = run.is_ascii() && !(run.ends_with('s') && run.starts_with(char::is_uppercase));
        let Some(lengths) = self.splits.get(&lower(run)).filter(|_| is_plain) else {
            return split_run(run, self);
        };
        let mut rest = run;
        let next = |&length: &usize| {
            let (word, after) = rest.split_at(length);
            rest = after;
            word
        };
        lengths.iter().map(next).collect()
    }

    /// The words of a name, as they are written there.
    pub fn split<'t>(&self, name: &'t str) -> Vec<&'t str> {
        marked_pieces(name, self).into_iter().flat_map(|run| self.split_run(run)).collect()
    }

    /// Whether this is the code of a bank, an insurer or the like.
    pub fn are_of_business(&self) -> bool {
        self.of_business > self.total / 7
    }

    /// How often the code spells out the rarest word of `phrase`.
    pub fn uses_of(&self, phrase: &str) -> u32 {
        let uses = |word: &str| self.spelled_out.get(singular(word).as_ref()).copied().unwrap_or(0);
        phrase.split(' ').filter(|word| !is_filler(word)).map(uses).min().unwrap_or(0)
    }

    /// Whether the comments treat `word` as a word, as they do the jargon of a trade.
    pub fn is_jargon(&self, word: &str) -> bool {
        let vowels = word.matches(['a', 'e', 'i', 'o', 'u', 'y']).count();
        word.len() > 4
            && vowels * 4 > word.len()
            && self.uses.get(word).is_some_and(|uses| uses.in_prose >= 2)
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

fn spelled_out(uses: &Counts) -> FxHashMap<Word, u32> {
    let mut totals = FxHashMap::<Word, u32>::default();
    for (word, uses) in uses.iter().filter(|(word, _)| words::is_spelled_out(word)) {
        *totals.entry(singular(word).into()).or_default() += uses.in_names + uses.in_prose;
    }
    totals
}
