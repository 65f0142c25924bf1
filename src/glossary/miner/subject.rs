//! What a system is about: the words that its names stand for, and which of them go together.
//!
//! It comes from a first reading of every name with no context. A short form is never evidence for
//! its own meaning; only other spellings of a word are.

use std::borrow::Cow;
use std::hash::BuildHasher;

use compact_str::format_compact;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::candidates::{Circumstances, candidates, choose, may_be_shortened};
use super::comments;
use super::hints::HintSources;
use super::own_words::OwnWords;
use super::weights::chance;
use super::word::{Word, is_telling, lower, lower_pieces};
use super::word_roles::is_neutral;
use crate::base::text::words::{
    Restored, abbreviates, expansions, is_spelled_out, is_word, restorations, singular,
};
use crate::facts::Analysis;

/// With a smaller share of English words and listed short forms, the names are in another language.
const LEAST_ENGLISH: f32 = 0.45;
const LEAST_WORDS_TO_TELL: u32 = 300;
/// A phrase lends its initials once it occurs this often, and more often than all its rivals together.
const LEAST_PHRASE_USES: u32 = 5;
/// How often a word must stand beside a neighbour to explain one letter, two, or more.
const LEAST_COMPANION_USES: [u32; 3] = [5, 3, 2];

#[derive(Default)]
pub struct Subject {
    spellings: FxHashMap<Word, FirstReading>,
    /// How many names have each word in a short form.
    shortened: FxHashMap<Word, u32>,
    /// For a word on one side of a neighbour: its only spelling there, or `None` for several.
    neighbours: FxHashMap<u64, Option<Word>>,
    phrases: FxHashMap<[u8; 2], String>,
    /// For a neighbour on one side, the words that are written in full next to it, with how often.
    companions: FxHashMap<(Word, Side), Vec<(Word, u32)>>,
    is_foreign: bool,
}

struct FirstReading {
    restored: Vec<Restored>,
    /// In the singular. `None` if it is in doubt.
    word: Option<Word>,
    names: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

impl Subject {
    pub fn of(analysis: &Analysis, sources: &HintSources, own: &OwnWords) -> Self {
        let split = |name: &str| own.split(name).into_iter().map(lower).collect();
        let names: Vec<Vec<Word>> =
            sources.names.all.par_iter().map(|declared| split(&declared.name)).collect();
        let mut counts = FxHashMap::<&Word, u32>::default();
        for word in
            names.iter().flatten().filter(|word| word.len() > 1 && word.starts_with(char::is_alphabetic))
        {
            *counts.entry(word).or_default() += 1;
        }
        let english = counts.iter().filter(|(word, _)| is_word(word) || !expansions(word).is_empty());
        let (english, all) = (english.map(|(_, count)| count).sum::<u32>(), counts.values().sum::<u32>());
        let is_foreign = all > LEAST_WORDS_TO_TELL && (english as f32) < LEAST_ENGLISH * all as f32;
        let read = |(short, names): (&Word, u32)| {
            let restored = restore(short);
            let circumstances =
                Circumstances { is_business: true, is_jargon: own.is_jargon(short), is_english: !is_foreign };
            let (best, sureness) = choose(short, candidates(short, &restored, circumstances));
            let word = (sureness > chance::SETTLED).then(|| lower(&singular(&best.text)));
            (short.clone(), FirstReading { restored, word, names })
        };
        let spellings = counts.into_par_iter().map(read).collect();
        let mut subject = Self { spellings, is_foreign, ..Self::default() };
        subject.count_words(&names);
        let phrases = count_phrases(analysis, sources, &names);
        subject.phrases = by_initials(&phrases);
        subject.note_companions(phrases);
        subject
    }

    pub fn is_english(&self) -> bool {
        !self.is_foreign
    }

    pub fn restored(&self, short: &str) -> Cow<'_, [Restored]> {
        self.spellings
            .get(short)
            .map_or_else(|| restore(short).into(), |read| read.restored.as_slice().into())
    }

    /// How many names have `word` in a short form other than `short` and its plural.
    pub fn shortened_uses(&self, word: &str, short: &str) -> u32 {
        let word = singular(word);
        let (stem, plural) = (short.strip_suffix('s').unwrap_or(short), format_compact!("{short}s"));
        let own = [short, if stem == short { &plural } else { stem }]
            .into_iter()
            .filter_map(|own| self.spellings.get(own));
        let own: u32 =
            own.filter(|read| read.word.as_deref() == Some(word.as_ref())).map(|read| read.names).sum();
        self.shortened.get(word.as_ref()).map_or(0, |all| all.saturating_sub(own))
    }

    /// Whether some name has `word`, spelled otherwise than `short`, with this neighbour on this side.
    pub fn has_beside(&self, word: &str, short: &str, neighbour: &str, side: Side) -> bool {
        let neighbour = self.spellings.get(neighbour).and_then(|read| read.word.as_ref());
        let found =
            neighbour.and_then(|neighbour| self.neighbours.get(&pair(&singular(word), neighbour, side)));
        found.is_some_and(|spelling| spelling.as_deref() != Some(short))
    }

    /// The phrase of two words that the system mostly means by these two initials.
    pub fn phrase_of(&self, short: &str) -> Option<&str> {
        self.phrases.get(&<[u8; 2]>::try_from(short.as_bytes()).ok()?).map(String::as_str)
    }

    /// The word that `short` may stand for and that the system mostly writes with this neighbour.
    pub fn companion(&self, short: &str, neighbour: &str, side: Side) -> Option<&str> {
        let neighbour = self.spellings.get(neighbour)?.word.clone()?;
        let fits = |word: &Word| abbreviates(short, word) && word.strip_suffix('s') != Some(short);
        let fitting =
            || self.companions.get(&(neighbour.clone(), side)).into_iter().flatten().filter(|it| fits(&it.0));
        let all: u32 = fitting().map(|(_, uses)| uses).sum();
        let least = LEAST_COMPANION_USES[short.len().clamp(1, 3) - 1];
        fitting().find(|(_, uses)| *uses >= least && uses * 2 > all).map(|(word, _)| word.as_str())
    }

    fn note_companions(&mut self, phrases: Phrases) {
        for ([first, second], uses) in phrases.into_iter().filter(|(_, uses)| *uses > 1) {
            let before = (singular(&first).into(), Side::Before);
            self.companions.entry(before).or_default().push((second.clone(), uses));
            self.companions.entry((second, Side::After)).or_default().push((first, uses));
        }
    }

    fn count_words(&mut self, names: &[Vec<Word>]) {
        for (short, read) in &self.spellings {
            if let Some(word) = read.word.as_ref().filter(|word| singular(short) != word.as_str()) {
                *self.shortened.entry(word.clone()).or_default() += read.names;
            }
        }
        for [first, second] in names.iter().flat_map(|name| name.windows(2)).map(|two| [&two[0], &two[1]]) {
            let word = |short: &Word| self.spellings.get(short)?.word.as_ref();
            let Some((before, after)) = word(first).zip(word(second)) else { continue };
            for (key, short) in
                [(pair(before, after, Side::After), first), (pair(after, before, Side::Before), second)]
            {
                let spelling = self.neighbours.entry(key).or_insert_with(|| Some(short.clone()));
                spelling.take_if(|known| known != short);
            }
        }
    }
}

fn restore(short: &str) -> Vec<Restored> {
    if may_be_shortened(short) { restorations(short) } else { Vec::new() }
}

/// Words count by their starts, so that "expiry date" bears out "expiration date".
fn pair(word: &str, neighbour: &str, side: Side) -> u64 {
    fn start(word: &str) -> &[u8] {
        &word.as_bytes()[..word.len().min(5)]
    }
    FxBuildHasher.hash_one((start(word), start(neighbour), side))
}

/// How often names, comments and manuals have each two words in a row. The second is in the singular.
type Phrases = FxHashMap<[Word; 2], u32>;

fn count_phrases(analysis: &Analysis, sources: &HintSources, names: &[Vec<Word>]) -> Phrases {
    let docs =
        sources.names.all.par_iter().map(|declared| comments::opening(declared.sites[0].doc(analysis)));
    let prose = docs.chain(sources.manuals.prose.par_iter().map(String::as_str));
    let in_prose = prose.flat_map_iter(|text| phrases_in(&lower_pieces(text).collect::<Vec<_>>()));
    let found: Vec<[Word; 2]> =
        in_prose.chain(names.par_iter().flat_map_iter(|name| phrases_in(name))).collect();
    let mut counts = Phrases::default();
    found.into_iter().for_each(|phrase| *counts.entry(phrase).or_default() += 1);
    counts
}

fn phrases_in(words: &[Word]) -> Vec<[Word; 2]> {
    let is_plain = |word: &Word| word.len() > 3 && is_spelled_out(word);
    let is_phrase = |two: &&[Word]| {
        two.iter().all(is_plain)
            && (two.iter().any(|word| is_telling(&singular(word))) || two.iter().all(|word| is_neutral(word)))
    };
    words.windows(2).filter(is_phrase).map(|two| [two[0].clone(), singular(&two[1]).into()]).collect()
}

fn by_initials(phrases: &Phrases) -> FxHashMap<[u8; 2], String> {
    let initials = |phrase: &[Word; 2]| phrase.each_ref().map(|word| word.as_bytes()[0]);
    let mut totals = FxHashMap::<[u8; 2], u32>::default();
    phrases.iter().for_each(|(phrase, uses)| *totals.entry(initials(phrase)).or_default() += uses);
    let usual = phrases
        .iter()
        .filter(|&(phrase, &uses)| uses >= LEAST_PHRASE_USES && uses * 2 > totals[&initials(phrase)]);
    usual.map(|(phrase, _)| (initials(phrase), phrase.join(" "))).collect()
}
