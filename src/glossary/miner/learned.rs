//! The abbreviations that the code spells out somewhere, which then hold everywhere in it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::hints::{self, HintKind};
use super::own_words::{Word, lower_pieces};
use super::survey::{Declared, Survey};
use crate::base::text::words::{abbreviates, acronym, is_filler, is_spelled_out, is_word, singular};
use crate::facts::Analysis;
use crate::glossary::Place;

/// One meaning that the code gives to a short form.
#[derive(Clone, Debug)]
pub struct Lesson {
    pub long: String,
    /// How many names spell it out so.
    pub names: u32,
    /// The first of them, with what spells it out.
    pub example: String,
    pub place: Place,
}

#[derive(Default)]
pub struct Learned(FxHashMap<Word, Vec<Lesson>>);

impl Learned {
    pub fn from_code(analysis: &Analysis, survey: &Survey) -> Self {
        let words: Vec<Vec<Word>> =
            survey.declared.par_iter().map(|declared| name_words(survey, declared)).collect();
        let names = survey.declared.par_iter().zip(&words);
        let mut lessons: Vec<_> =
            names.flat_map_iter(|(declared, words)| from_hints(analysis, survey, declared, words)).collect();
        lessons.extend(from_siblings(analysis, &survey.declared, &words));
        let mut learned = Self::default();
        for (short, lesson) in lessons {
            let known = learned.0.entry(short).or_default();
            match known.iter_mut().find(|known| known.long == lesson.long) {
                Some(known) => known.names += 1,
                None => known.push(lesson),
            }
        }
        learned
            .0
            .values_mut()
            .for_each(|lessons| lessons.sort_by_key(|lesson| std::cmp::Reverse(lesson.names)));
        learned
    }

    /// The commonest first.
    pub fn lessons(&self, short: &str) -> &[Lesson] {
        self.0.get(short).map_or(&[], Vec::as_slice)
    }
}

fn name_words(survey: &Survey, declared: &Declared) -> Vec<Word> {
    lower_pieces(survey.prefixes.without_storage(&declared.name)).collect()
}

fn is_short_form(word: &str) -> bool {
    word.len() > 1
        && word.bytes().all(|byte| byte.is_ascii_lowercase())
        && !is_word(word)
        && acronym(word).is_none()
}

fn from_hints(
    analysis: &Analysis,
    survey: &Survey,
    declared: &Declared,
    words: &[Word],
) -> Vec<(Word, Lesson)> {
    let mut shorts = words.iter().filter(|word| is_short_form(word)).peekable();
    if shorts.peek().is_none() {
        return Vec::new();
    }
    let hints = hints::gather(analysis, survey, &declared.name, &declared.sites);
    let lesson = |short: &Word| {
        hints.iter().find_map(|hint| {
            let long = hint.spellings(short, words).find(|spelling| spelling.is_close)?.long;
            let relation = if hint.kind == HintKind::Moved { "is" } else { "has the" };
            let kind = hint.kind.as_str();
            let example = format!("{} {relation} {kind} \"{}\"", declared.name, hint.text);
            Some((short.clone(), Lesson { long, names: 1, example, place: hint.place }))
        })
    };
    shorts.filter_map(lesson).collect()
}

/// Pairs of names that differ in one word, as `POL-NUMBER` and `POLICY-NUMBER` do.
fn from_siblings(analysis: &Analysis, declared: &[Declared], words: &[Vec<Word>]) -> Vec<(Word, Lesson)> {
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
    let mut lessons = BTreeMap::new();
    for family in families.values().filter(|family| family.len() <= LARGEST_FAMILY) {
        for &(name, short) in family.iter().filter(|(_, word)| is_short_form(word)) {
            let spells = |long: &Word| abbreviates(short, long) && is_spelled_out(long) && !is_filler(long);
            if let Some(&(sibling, long)) = family.iter().find(|(_, long)| spells(long)) {
                let long = if short.ends_with('s') { long.to_string() } else { singular(long).into_owned() };
                let example =
                    format!("{} has the longer sibling {}", declared[name].name, declared[sibling].name);
                let place = declared[sibling].sites[0].place(analysis);
                lessons.insert((name, short.clone(), sibling), Lesson { long, names: 1, example, place });
            }
        }
    }
    lessons.into_iter().map(|((_, short, _), lesson)| (short, lesson)).collect()
}
