//! What one word of a name means in this code, and how likely that is to be right.
//!
//! The lists and the language give the first candidates. The hints beside the name and the rest of
//! the code add others, and raise the scores of those that they bear out.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::format_compact;

use super::candidates::{Candidate, Circumstances, Source, candidates, choose, listed, may_be_shortened};
use super::hints::{Hint, HintKind, LongForm};
use super::subject::Side;
use super::survey::Survey;
use super::weights::{chance, log2, meaning as weight};
use super::word::{Word, are_related, is_only_technical, is_telling, lower};
use super::word_roles::is_generic;
use crate::base::text::words::{
    Dictionary, abbreviates, acronym, expansions, is_built_word, is_filler, is_word, plainly_abbreviates,
    plural, verb_of,
};

/// One word of a name, or a few that were read together.
#[derive(Clone, Debug)]
pub struct Part<'a> {
    /// As the name has it, in lower case.
    pub short: Word,
    /// As the business name shows it.
    pub text: Cow<'a, str>,
    pub source: Source<'a>,
    /// The chance that `text` is right.
    pub chance: f32,
}

impl<'a> Part<'a> {
    fn new(short: &str, text: impl Into<Cow<'a, str>>, source: Source<'a>, chance: f32) -> Self {
        Self { short: short.into(), text: text.into(), source, chance }
    }

    /// A fragment that nothing explains is shown in capitals, unless it could be a foreign word.
    pub fn unexplained(written: &str) -> Self {
        let short = lower(written);
        let is_wordlike =
            !short.is_ascii() || short.len() > 3 && short.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let text = if is_wordlike && written.contains(char::is_lowercase) {
            short.to_string()
        } else {
            written.to_uppercase()
        };
        let chance = if short.len() == 1 { chance::LETTER } else { chance::UNEXPLAINED };
        Self::new(&short, text, Source::Unexplained, chance)
    }

    pub fn expansion(&self) -> Option<&str> {
        (!matches!(self.source, Source::Plain | Source::Acronym | Source::Unexplained)).then_some(&self.text)
    }

    pub fn is_unexplained(&self) -> bool {
        matches!(self.source, Source::Unexplained)
    }
}

/// The name that a word stands in, with all that is known around it.
pub struct NameContext<'a, 'n> {
    pub survey: &'a Survey,
    /// The session's own expansions.
    pub team: &'a BTreeMap<String, String>,
    pub hints: &'n [Hint],
    /// All the name's words, in lower case.
    pub name: &'n [Word],
    /// Whether the name is of the kind that the finance, insurance and mainframe lists are for.
    pub is_business: bool,
    /// Whether it names a column or a stored field.
    pub is_data: bool,
    /// Whether it names a value, so that a closing `NO` is an answer and not a number.
    pub is_value: bool,
    pub is_operation: bool,
    pub has_small_letters: bool,
}

impl<'a> NameContext<'a, '_> {
    /// The meaning of one word, as the name writes it.
    pub fn meaning(&self, written: &str) -> Part<'a> {
        let short = lower(written);
        let part = self.without_choice(&short).or_else(|| self.chosen(&short));
        part.filter(|part| !part.is_unexplained()).unwrap_or_else(|| Part::unexplained(written))
    }

    /// The meaning of two words in a row, if a list has them together, as it has `int-rate` and `MD5`.
    pub fn pair(&self, first: &str, second: &str) -> Option<Part<'a>> {
        if self.team.contains_key(first) || self.team.contains_key(second) {
            return None;
        }
        let is_numbered = second.starts_with(|c: char| c.is_ascii_digit());
        if first.starts_with(|c: char| c.is_ascii_digit()) && ["st", "nd", "rd", "th"].contains(&second) {
            let ordinal = format!("{first}{second}");
            return Some(Part::new(&ordinal, ordinal.clone(), Source::Plain, chance::WORD));
        }
        let short = format_compact!("{first}{}{second}", if is_numbered { "" } else { "-" });
        let as_acronym = || Some(Part::new(&short, acronym(&short)?, Source::Acronym, chance::NUMBER));
        let as_listed = || {
            let sense = expansions(&short).first()?;
            let is_used = self.survey.words.uses_of(sense.long) > 0;
            let chance = if is_used { chance::BORNE_OUT } else { chance::LIST_ALONE };
            Some(Part::new(&short, sense.long, Source::Dictionary(sense.dictionary), chance))
        };
        self.by_team(&short).or_else(as_acronym).or_else(as_listed)
    }

    /// The meaning of a run of letters that a hint spells out as a whole, however it splits.
    pub fn spelled_out(&self, written: &str) -> Option<Part<'a>> {
        self.chosen(&lower(written))
            .filter(|part| matches!(part.source, Source::Hint(_) | Source::Explained(_)))
    }

    /// The meaning of a run that is one word with a prefix, as `SUBPGM` is, though it splits in two.
    pub fn prefixed_word(&self, written: &str) -> Option<Part<'a>> {
        let short = lower(written);
        let is_one_word = is_built_word(&short)
            || listed(&short, self.is_business).iter().any(|sense| is_word(&sense.text));
        is_one_word.then(|| self.chosen(&short)).flatten().filter(|part| !part.is_unexplained())
    }

    fn by_team(&self, short: &str) -> Option<Part<'a>> {
        self.team.get(short).map(|long| Part::new(short, long.as_str(), Source::Team, chance::WORD))
    }

    /// The meanings that need no weighing.
    fn without_choice(&self, short: &str) -> Option<Part<'a>> {
        let general = Source::Dictionary(Dictionary::General);
        let plain = |chance| Some(Part::new(short, short.to_owned(), Source::Plain, chance));
        let team_stem =
            short.strip_suffix('s').filter(|_| !is_word(short)).and_then(|stem| self.team.get(stem));
        if let Some(part) = self.by_team(short) {
            Some(part)
        } else if let Some(long) = team_stem {
            Some(Part::new(short, plural(long), Source::Team, chance::NUMBER))
        } else if short.starts_with(char::is_numeric) || short == "a" && self.has_small_letters {
            plain(chance::NUMBER)
        } else if ["non", "pre", "re", "sub"].contains(&short) && self.word_after(short).is_some() {
            plain(chance::LIST_ALONE)
        } else if short == "q"
            && self.word_after(short).is_some_and(|next| ["1", "2", "3", "4"].contains(&next))
        {
            Some(Part::new(short, "quarter", general, chance::RESTORED_ALONE))
        } else if short == "no" {
            if self.is_number() {
                Some(Part::new(short, "number", general, chance::NUMBER))
            } else {
                plain(chance::NUMBER)
            }
        } else if is_filler(short) && self.name.iter().all(|word| word == short || word.len() == 1) {
            // A name that is nothing but a word such as `it` does not mean that word.
            expansions(short)
                .first()
                .map(|sense| Part::new(short, sense.long, general, chance::RESTORED_ALONE))
        } else if is_word(short)
            && !may_be_shortened(short)
            && short.len() > 1
            && listed(short, true).is_empty()
            && acronym(short).is_none()
        {
            plain(chance::WORD)
        } else {
            None
        }
    }

    fn word_after(&self, short: &str) -> Option<&str> {
        self.name.iter().skip_while(|word| *word != short).nth(1).map(Word::as_str)
    }

    fn chosen(&self, short: &str) -> Option<Part<'a>> {
        if short.len() < 2 {
            return self.letter(short);
        }
        let Survey { words, subject, .. } = self.survey;
        let circumstances = Circumstances {
            is_business: self.is_business,
            is_jargon: words.is_jargon(short),
            is_english: subject.is_english(),
        };
        let mut all: Vec<Candidate<'a>> = candidates(short, &subject.restored(short), circumstances);
        // The code may show which listed meaning a word or an acronym has, but gives it no new one.
        let is_open = !is_word(short) && acronym(short).is_none();
        self.weigh_hints(short, is_open, &mut all);
        self.weigh_other_names(short, is_open, &mut all);
        self.weigh_subject(short, &mut all);
        let (best, chance) = choose(short, all);
        Some(Part::new(short, self.in_form(short, best.text), best.source, chance))
    }

    /// In a business's names, a lone letter in front of a word tells its kind: `SINVOICE`.
    fn letter(&self, short: &str) -> Option<Part<'a>> {
        let next = self
            .word_after(short)
            .filter(|next| self.is_business && is_telling(next) && !is_generic(next))?;
        let word = self.survey.subject.companion(short, next, Side::After).filter(|word| is_telling(word))?;
        Some(Part::new(short, word, Source::Companion, chance::LETTER_BY_COMPANION))
    }

    fn neighbours(&self, short: &str) -> impl Iterator<Item = (&Word, Side)> {
        let at = self.name.iter().position(|word| word == short);
        let before = at.and_then(|at| self.name[..at].last()).map(|word| (word, Side::Before));
        before.into_iter().chain(at.and_then(|at| self.name.get(at + 1)).map(|word| (word, Side::After)))
    }

    fn weigh_hints(&self, short: &str, is_open: bool, all: &mut Vec<Candidate<'a>>) {
        let hints = self.hints.iter().enumerate();
        let hints = hints.filter(|(_, hint)| is_open || !hint.words.iter().any(|word| word == short));
        let mut found: Vec<_> = hints
            .flat_map(|(at, hint)| hint.long_forms(short, self.name).map(move |form| (at, hint, form)))
            .filter(|(_, _, form)| form.is_close || is_open)
            .map(|(at, hint, form)| (hint_score(hint, short, &form), at, form))
            .collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (rank, (score, at, form)) in found.iter().enumerate() {
            if found[..rank].iter().any(|(_, _, earlier)| are_related(&earlier.long, &form.long)) {
                continue;
            }
            let gain =
                if form.is_close { weight::CONFIRMED_BY_CLOSE_HINT } else { weight::CONFIRMED_BY_LOOSE_HINT };
            let may_be_new = is_open && (form.is_close || short.len() > 2 && !form.long.contains(' '));
            offer(all, Candidate::new(form.long.clone(), Source::Hint(*at), *score), gain, may_be_new);
        }
    }

    fn weigh_other_names(&self, short: &str, is_open: bool, all: &mut Vec<Candidate<'a>>) {
        let survey = self.survey;
        let meanings = survey.learned.meanings(short);
        let names: u32 = meanings.iter().map(|meaning| meaning.names).sum();
        for meaning in meanings.iter().take(3) {
            let share = meaning.names as f32 / names as f32;
            let is_chance = meaning.names == 1 && (short.len() == 2 || meaning.long.contains(' '));
            let score = weight::LEARNED
                + weight::LEARNED_PER_DOUBLING * log2(meaning.names as f32).min(3.0)
                + weight::LEARNED_DISPUTED * (1.0 - share)
                + if is_chance { weight::LEARNED_BY_CHANCE } else { 0.0 };
            let candidate = Candidate::new(meaning.long.as_str(), Source::Learned(meaning), score);
            // A word of the trade is not another word with a letter missing.
            let is_own_word = survey.words.is_jargon(short) && meaning.long.len() <= short.len() + 1;
            offer(all, candidate, weight::CONFIRMED_ELSEWHERE * share, is_open && !is_own_word);
        }
        for (neighbour, side) in self.neighbours(short).filter(|_| is_open && !survey.words.is_jargon(short))
        {
            let companion = survey.subject.companion(short, neighbour, side);
            if let Some(word) = companion.filter(|word| !self.name.iter().any(|named| named == word)) {
                let candidate = Candidate::new(word, Source::Companion, weight::COMPANION);
                offer(all, candidate, weight::CONFIRMED_BY_COMPANION, true);
            }
        }
        if let Some(passage) = survey.sources.manuals.long_form(short).filter(|_| is_open) {
            let candidate =
                Candidate::new(passage.text.as_str(), Source::Explained(passage), weight::EXPLAINED);
            offer(all, candidate, weight::CONFIRMED_BY_CLOSE_HINT, true);
        }
        if let Some(phrase) = survey.subject.phrase_of(short).filter(|_| is_open) {
            let candidate = Candidate::new(phrase, Source::Initials, weight::INITIALS);
            offer(all, candidate, weight::CONFIRMED_BY_LOOSE_HINT, expansions(short).is_empty());
        }
    }

    fn weigh_subject(&self, short: &str, all: &mut [Candidate<'a>]) {
        let Survey { words, subject, .. } = self.survey;
        let uses = |candidate: &Candidate| {
            words.uses_of(&candidate.text) + subject.shortened_uses(&candidate.text, short)
        };
        let is_local_sense = |candidate: &Candidate| {
            let mut senses = expansions(short).iter().filter(|sense| sense.dictionary != Dictionary::General);
            senses.any(|sense| sense.long == candidate.text) && uses(candidate) > 2
        };
        let has_local_sense = self.is_business && !is_word(short) && all.iter().any(is_local_sense);
        for candidate in all.iter_mut().filter(|candidate| candidate.is_expansion()) {
            match uses(candidate) {
                0 if has_local_sense && !candidate.is_borne_out => candidate.score += weight::NEVER_USED,
                0 => {}
                // The words of the programs do not say what their data is.
                _ if self.is_data
                    && is_only_technical(&candidate.text)
                    && matches!(candidate.source, Source::Restored) => {}
                // That the code has a longer word is no reason to doubt an ordinary one.
                _ if is_word(short) => candidate.is_borne_out = true,
                uses => candidate
                    .confirm(weight::USED_PER_DOUBLING * log2(1.0 + uses as f32).min(weight::MOST_DOUBLINGS)),
            }
            let is_beside = |(neighbour, side): (&Word, Side)| {
                subject.has_beside(&candidate.text, short, neighbour, side)
            };
            if self.neighbours(short).any(is_beside) {
                candidate.confirm(weight::SAME_NEIGHBOUR);
            }
        }
    }

    /// `long` as a verb or a noun, whichever its place in the name calls for. At the end of a
    /// business's name a verb stands for its noun: `INT-CALC` is a calculation.
    fn in_form(&self, short: &str, long: Cow<'a, str>) -> Cow<'a, str> {
        if self.is_operation && long != short && matches!(self.name, [first, _, ..] if first == short) {
            return verb_of(&long).filter(|verb| abbreviates(short, verb)).map_or(long, Cow::Owned);
        }
        let is_noun =
            self.is_business && long != short && matches!(self.name, [_, .., last] if last == short);
        let mut nouns = expansions(short).iter().map(|sense| sense.long).filter(|_| is_noun);
        let noun = nouns.find(|noun| noun.ends_with("ion") && noun.starts_with(long.trim_end_matches('e')));
        noun.map_or(long, Cow::Borrowed)
    }

    /// `CUST-NO` and `noOfItems` count something; `NO-DATA` does not.
    fn is_number(&self) -> bool {
        match self.name.iter().position(|word| word == "no").map(|at| self.name.split_at(at)) {
            Some((_, [_, next, ..])) if next == "of" => true,
            Some(([.., before], [_, after @ ..])) => {
                let is_answer = ["yes", "or", "is", "flag", "flg", "sw"].contains(&before.as_str());
                !self.is_value && !is_answer && after.iter().all(|word| word.len() <= 4 && word != "op")
            }
            _ => false,
        }
    }
}

/// Letters can fit a hint by chance, so only a plain fit outweighs a sure meaning from a list.
fn hint_score(hint: &Hint, short: &str, form: &LongForm) -> f32 {
    let is_own = !matches!(hint.kind, HintKind::Owner | HintKind::Moved);
    let is_terse = is_own && hint.kind != HintKind::Comment && !form.long.contains(' ');
    match (form.is_close, is_own, is_terse || plainly_abbreviates(short, &form.long)) {
        (false, ..) => weight::LOOSE_HINT,
        (true, true, true) => weight::OWN_HINT_PLAIN_FIT,
        (true, true, false) => weight::OWN_HINT,
        (true, false, true) if short.len() > 2 => weight::NEIGHBOUR_HINT_PLAIN_FIT,
        (true, false, _) => weight::NEIGHBOUR_HINT,
    }
}

/// Adds a meaning that the code gives. One that is a candidate already gains instead.
fn offer<'a>(all: &mut Vec<Candidate<'a>>, offered: Candidate<'a>, gain: f32, may_be_new: bool) {
    let position = |is_same: fn(&str, &str) -> bool| {
        all.iter().position(|known| known.is_expansion() && is_same(&known.text, &offered.text))
    };
    let Some(at) = position(|a, b| a == b).or_else(|| position(are_related)) else {
        // Nearly any phrase has the letters of `REC`, so a phrase does not compete with a sure meaning.
        let is_sure = |known: &Candidate| {
            matches!(known.source, Source::Dictionary(_)) && known.score >= weight::LISTED[3]
        };
        let is_by_chance = offered.text.contains(' ') && !matches!(offered.source, Source::Explained(_));
        let may_be_new = may_be_new && !(is_by_chance && all.iter().any(is_sure));
        all.extend(may_be_new.then_some(Candidate { is_borne_out: true, ..offered }));
        return;
    };
    let known = &mut all[at];
    if matches!(known.source, Source::Restored) {
        known.score = known.score.max(offered.score);
        known.confirm(0.0);
    } else {
        known.confirm(gain.max(offered.score - known.score));
    }
    let is_weaker = matches!((offered.source, known.source), (Source::Companion, Source::Learned(_)));
    if !is_weaker && !matches!(known.source, Source::Hint(_)) {
        known.source = offered.source;
    }
}
