//! The meanings that a short form may have in any code, and the choice among them.

use std::borrow::Cow;

use super::learned::LearnedMeaning;
use super::manuals::Passage;
use super::weights::{chance, meaning as weight, odds};
use super::word::are_related;
use crate::base::text::words::{
    Dictionary, Restored, acronym, expansions, is_built_word, is_record_word, is_usual_short_form, is_word,
    look_up, plural,
};

/// Where a meaning comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// An ordinary word or a number.
    Plain,
    Acronym,
    Team,
    /// The hint at this position.
    Hint(usize),
    Learned(&'a LearnedMeaning),
    Explained(&'a Passage),
    /// The initials of a phrase that the system keeps using.
    Initials,
    /// What the system mostly writes beside the same neighbour.
    Companion,
    Dictionary(Dictionary),
    /// A word with its dropped letters put back, or its spelling put right.
    Restored,
    Unexplained,
}

#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    pub text: Cow<'a, str>,
    pub source: Source<'a>,
    pub score: f32,
    /// Whether this code gives a reason for it, beyond the lists.
    pub is_borne_out: bool,
}

impl<'a> Candidate<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, source: Source<'a>, score: f32) -> Self {
        Self { text: text.into(), source, score, is_borne_out: false }
    }

    pub fn is_expansion(&self) -> bool {
        !matches!(self.source, Source::Plain | Source::Acronym | Source::Unexplained)
    }

    pub fn confirm(&mut self, gain: f32) {
        self.score += gain;
        self.is_borne_out = true;
    }
}

/// What the choice of candidates depends on, besides the short form.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// Whether the name is of the kind that the finance, insurance and mainframe lists are for.
    pub is_business: bool,
    /// Whether the comments use the short form as a word.
    pub is_jargon: bool,
    pub is_english: bool,
}

/// The candidates for `short`, which has two letters or more. The first is `short` as it stands.
pub fn candidates(
    short: &str,
    restored: &[Restored],
    circumstances: Circumstances,
) -> Vec<Candidate<'static>> {
    let mut all = vec![as_it_stands(short, circumstances)];
    all.extend(listed(short, circumstances.is_business));
    let best_listed = all[1..].iter().map(|candidate| candidate.score).reduce(f32::max);
    let worth = weight::RESTORED + weight::RESTORED_PER_LETTER * short.len() as f32;
    let cheapest = restored.first().map_or(0.0, |first| first.cost);
    let best = (worth - cheapest).min(weight::RESTORED_AT_MOST);
    let best = best_listed
        .map_or(best, |listed| best.min(listed.max(weight::LISTED[1])) + weight::RESTORED_THOUGH_LISTED)
        + if circumstances.is_english { 0.0 } else { weight::RESTORED_IN_OTHER_LANGUAGE };
    for Restored { word, cost } in restored.iter().filter(|_| !circumstances.is_jargon) {
        if all.iter().all(|known| known.text != *word) {
            all.push(Candidate::new(*word, Source::Restored, best - (cost - cheapest)));
        }
    }
    all
}

/// Whether `short` may have lost letters. A word is left alone, unless it is both short and rare.
pub fn may_be_shortened(short: &str) -> bool {
    if is_word(short) { short.len() <= 3 && is_rare(short) } else { !is_built_word(short) }
}

fn is_rare(word: &str) -> bool {
    look_up(word).is_none_or(|known| known.rarity >= 13) && !is_record_word(word)
}

fn as_it_stands(short: &str, circumstances: Circumstances) -> Candidate<'static> {
    let plain = |score| Candidate::new(short.to_owned(), Source::Plain, score);
    let is_listed = !expansions(short).is_empty();
    let is_common = || look_up(short).is_some_and(|known| known.rarity <= 10) || is_record_word(short);
    let is_built_on_short = || {
        let stems = [
            short.strip_suffix('s').filter(|stem| stem.len() > 2),
            short.strip_prefix("re").filter(|stem| stem.len() > 4),
        ];
        stems.into_iter().flatten().any(is_usual_short_form)
    };
    match acronym(short) {
        Some(spelling @ "ID") => Candidate::new(spelling, Source::Acronym, weight::WORD),
        Some(spelling) if !is_word(short) || is_rare(short) || circumstances.is_business && !is_common() => {
            let score = if short.len() > 2 { weight::ACRONYM } else { weight::TWO_LETTER_ACRONYM };
            Candidate::new(spelling, Source::Acronym, score)
        }
        _ if is_word(short) => plain(if is_usual_short_form(short) || is_built_on_short() {
            weight::USUALLY_SHORT_WORD
        } else if short.len() <= 3 && is_rare(short) {
            weight::RARE_SHORT_WORD
        } else if !is_listed {
            weight::WORD
        } else if is_common() || short.len() > 4 {
            weight::LISTED_WORD
        } else {
            weight::RARE_LISTED_WORD
        }),
        _ if is_listed => Candidate::new(short.to_owned(), Source::Unexplained, 0.0),
        _ if circumstances.is_jargon || is_built_word(short) => plain(weight::JARGON),
        _ => match short.strip_suffix('s').filter(|stem| stem.len() > 2 || *stem == "id").and_then(acronym) {
            Some(spelling) => Candidate::new(format!("{spelling}s"), Source::Acronym, weight::ACRONYM),
            None => {
                let is_known = short.len() > 3 && look_up(short).is_some();
                let score = if is_known { weight::KNOWN_FRAGMENT } else { 0.0 };
                Candidate::new(short.to_owned(), Source::Unexplained, score)
            }
        },
    }
}

/// What the lists give for `short`, or else for it without an ending or a prefix: `cols`, `realloc`.
pub fn listed(short: &str, is_business: bool) -> Vec<Candidate<'static>> {
    let direct = senses(short, is_business);
    if !direct.is_empty() || acronym(short).is_some() {
        return direct;
    }
    let changed = |stem: &str, extra: f32, change: &dyn Fn(&str) -> String| -> Vec<Candidate<'static>> {
        let senses = senses(stem, is_business).into_iter();
        senses.map(|sense| Candidate::new(change(&sense.text), sense.source, sense.score + extra)).collect()
    };
    // `props` is the plural of a short form, but `plus` and `news` are words in their own right.
    let is_stem = |stem: &&str| {
        stem.len() > 1
            && !stem.ends_with('s')
            && (!is_word(short) || stem.len() > 2 && is_usual_short_form(stem))
    };
    let mut all = short.strip_suffix('s').filter(is_stem).map_or_else(Vec::new, |stem| {
        changed(stem, if stem.len() == 2 { weight::PLURAL_OF_TWO_LETTERS } else { weight::PLURAL }, &plural)
    });
    for prefix in ["de", "pre", "re", "sub", "un"] {
        if let Some(stem) =
            short.strip_prefix(prefix).filter(|stem| stem.len() > 2 && !is_word(stem) || stem.len() > 3)
        {
            let mut prefixed = changed(stem, weight::PREFIXED, &|long| format!("{prefix}{long}"));
            // "Sub" goes before any noun, but "un" does not.
            prefixed.retain(|candidate| {
                look_up(&candidate.text).is_some() || prefix != "un" && is_built_word(&candidate.text)
            });
            all.extend(prefixed);
        }
    }
    all
}

fn senses(short: &str, is_business: bool) -> Vec<Candidate<'static>> {
    let mut all = Vec::<Candidate>::new();
    for sense in expansions(short) {
        let fit = match sense.dictionary {
            Dictionary::General => 0.0,
            _ if is_business => weight::BUSINESS_LIST_IN_BUSINESS,
            Dictionary::Mainframe => weight::MAINFRAME_LIST_ELSEWHERE,
            _ if is_word(short) => weight::MAINFRAME_LIST_ELSEWHERE,
            _ => weight::BUSINESS_LIST_ELSEWHERE,
        };
        let length = if short.len() == 2 { weight::TWO_LETTERS } else { 0.0 };
        let score = weight::LISTED[sense.sureness as usize] + fit + length;
        let candidate = Candidate::new(sense.long, Source::Dictionary(sense.dictionary), score);
        match all.iter_mut().find(|known| known.text == sense.long) {
            Some(known) if known.score < score => *known = candidate,
            Some(_) => {}
            None => all.push(candidate),
        }
    }
    all
}

/// The best of the candidates for `short`, and the chance that it is right. The earlier wins a tie.
pub fn choose<'a>(short: &str, mut all: Vec<Candidate<'a>>) -> (Candidate<'a>, f32) {
    let best = (0..all.len()).rev().max_by(|&a, &b| all[a].score.total_cmp(&all[b].score)).unwrap_or(0);
    let total = |is_counted: &dyn Fn(&Candidate) -> bool| -> f32 {
        all.iter().filter(|candidate| is_counted(candidate)).map(|candidate| odds(candidate.score)).sum()
    };
    let unforeseen = if short.len() <= 3 { chance::UNFORESEEN_FOR_FEW_LETTERS } else { chance::UNFORESEEN };
    let everything = total(&|_| true) + unforeseen;
    let is_alike = |other: &Candidate| {
        other.is_expansion() == all[best].is_expansion() && are_related(&other.text, &all[best].text)
    };
    let share = total(&is_alike) / everything;
    let best = all.swap_remove(best);
    let most = match best.source {
        Source::Unexplained => return (best, chance::UNEXPLAINED),
        Source::Plain | Source::Acronym | Source::Team => chance::WORD,
        _ if best.is_borne_out => chance::BORNE_OUT,
        Source::Restored => chance::RESTORED_ALONE,
        _ => chance::LIST_ALONE,
    };
    (best, share.min(most))
}
