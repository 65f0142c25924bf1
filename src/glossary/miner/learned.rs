//! The abbreviations that the code spells out somewhere, which then hold everywhere in it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::hints::{HintKind, HintSources};
use super::kinds::category;
use super::names::Declared;
use super::prefixes::Prefixes;
use super::word::{Word, lower_pieces};
use crate::base::text::words::{abbreviates, acronym, is_filler, is_spelled_out, is_word, singular};
use crate::facts::Analysis;
use crate::glossary::declarations::Place;
use crate::glossary::entry::Category;

/// One meaning that the code gives to a short form.
#[derive(Clone, Debug)]
pub struct LearnedMeaning {
    pub long: String,
    /// How many names spell it out so.
    pub names: u32,
    /// The first of them, with what spells it out.
    pub example: String,
    pub place: Place,
}

#[derive(Default)]
pub struct Learned(FxHashMap<Word, Vec<LearnedMeaning>>);

impl Learned {
    pub fn from_code(analysis: &Analysis, sources: &HintSources, prefixes: &Prefixes) -> Self {
        let words = |declared: &Declared| lower_pieces(prefixes.without_storage(&declared.name)).collect();
        let words: Vec<Vec<Word>> = sources.names.all.par_iter().map(words).collect();
        let names = sources.names.all.par_iter().zip(&words).with_max_len(1024);
        let mut meanings: Vec<_> =
            names.flat_map_iter(|(declared, words)| from_hints(analysis, sources, declared, words)).collect();
        meanings.extend(from_siblings(analysis, &sources.names.all, &words));
        let mut learned = Self::default();
        for (short, meaning) in meanings {
            let known = learned.0.entry(short).or_default();
            match known.iter_mut().find(|known| known.long == meaning.long) {
                Some(known) => known.names += 1,
                None => known.push(meaning),
            }
        }
        learned
            .0
            .values_mut()
            .for_each(|meanings| meanings.sort_by_key(|meaning| std::cmp::Reverse(meaning.names)));
        learned
    }

    /// The commonest first.
    pub fn meanings(&self, short: &str) -> &[LearnedMeaning] {
        self.0.get(short).map_or(&[], Vec::as_slice)
    }
}

fn is_short_form(word: &str) -> bool {
    word.len() > 1
        && word.bytes().all(|byte| byte.is_ascii_lowercase())
        && !is_word(word)
        && acronym(word).is_none()
}

fn from_hints(
    analysis: &Analysis,
    sources: &HintSources,
    declared: &Declared,
    words: &[Word],
) -> Vec<(Word, LearnedMeaning)> {
    let mut shorts = words.iter().filter(|word| is_short_form(word)).peekable();
    if shorts.peek().is_none() {
        return Vec::new();
    }
    let hints = sources.gather(analysis, &declared.name, &declared.sites);
    let meaning = |short: &Word| {
        hints.iter().find_map(|hint| {
            let long = hint.long_forms(short, words).find(|form| form.is_close)?.long;
            // Two letters fit the name of some other field too easily.
            if short.len() == 2 && matches!(hint.kind, HintKind::Moved | HintKind::Owner) {
                return None;
            }
            let relation = if hint.kind == HintKind::Moved { "is" } else { "has the" };
            let kind = hint.kind.as_str();
            let example = format!("{} {relation} {kind} \"{}\"", declared.name, hint.text);
            Some((short.clone(), LearnedMeaning { long, names: 1, example, place: hint.place }))
        })
    };
    shorts.filter_map(meaning).collect()
}

/// Two fields of one record are two things, however alike their names. So are a field and a paragraph.
fn may_be_one_thing(analysis: &Analysis, one: &Declared, other: &Declared) -> bool {
    let group = |declared: &Declared| {
        let site = declared.sites[0];
        site.member(analysis).and_then(|member| member.parent).map(|parent| (site.component, parent))
    };
    let is_operation = |declared: &Declared| category(analysis, declared.sites[0]) == Category::Operation;
    (group(one).is_none() || group(one) != group(other)) && is_operation(one) == is_operation(other)
}

/// Pairs of names that differ in one word, as `POL-NUMBER` and `POLICY-NUMBER` do.
fn from_siblings(
    analysis: &Analysis,
    declared: &[Declared],
    words: &[Vec<Word>],
) -> Vec<(Word, LearnedMeaning)> {
    /// More names than this in one frame, as `get…` has, are unrelated.
    const LARGEST_FAMILY: usize = 12;
    let frames = || {
        let names = words.iter().enumerate().filter(|(_, words)| words.len() > 1);
        names.flat_map(|(name, words)| {
            (0..words.len())
                .map(move |at| ((&words[..at], words[at].as_bytes()[0], &words[at + 1..]), name, &words[at]))
        })
    };
    let mut families = FxHashMap::<_, Vec<(usize, &Word)>>::default();
    for (frame, _, _) in frames().filter(|(_, _, word)| is_short_form(word)) {
        families.entry(frame).or_default();
    }
    for (frame, name, word) in frames() {
        families.get_mut(&frame).into_iter().for_each(|family| family.push((name, word)));
    }
    let mut meanings = BTreeMap::new();
    for family in families.values().filter(|family| family.len() <= LARGEST_FAMILY) {
        for &(name, short) in family.iter().filter(|(_, word)| is_short_form(word)) {
            let spells = |long: &Word| abbreviates(short, long) && is_spelled_out(long) && !is_filler(long);
            let is_apt = |&&(sibling, long): &&(usize, &Word)| {
                short.len() > 2
                    && spells(long)
                    && may_be_one_thing(analysis, &declared[name], &declared[sibling])
            };
            if let Some(&(sibling, long)) = family.iter().find(is_apt) {
                let long = if short.ends_with('s') { long.to_string() } else { singular(long).into_owned() };
                let example =
                    format!("{} has the longer sibling {}", declared[name].name, declared[sibling].name);
                let place = declared[sibling].sites[0].place(analysis);
                meanings.insert(
                    (name, short.clone(), sibling),
                    LearnedMeaning { long, names: 1, example, place },
                );
            }
        }
    }
    meanings.into_iter().map(|((_, short, _), meaning)| (short, meaning)).collect()
}
