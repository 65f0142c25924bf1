//! What one word of a name means, where that comes from, and how likely it is to be right.

use std::borrow::Cow;

use compact_str::format_compact;

use super::comments::are_related;
use super::hints::{Hint, HintKind};
use super::learned::Lesson;
use super::own_words::{Word, lower};
use super::reader::Reader;
use crate::base::text::words::{
    Dictionary, Expansion, Sureness, abbreviates, acronym, common_words_like, expansions, is_built_word,
    is_filler, is_spelled_out, is_usual_short_form, is_word, look_up, plainly_abbreviates, plural, singular,
    verb_of,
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

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// An ordinary word or a number.
    Plain,
    Acronym,
    Team,
    /// The hint at this position.
    Hint(usize),
    Lesson(&'a Lesson),
    Dictionary(Dictionary),
    /// A frequent word that it may be short for.
    Guess,
    Unexplained,
}

impl Part<'_> {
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
        Meaning::new(text, Source::Unexplained, if short.len() == 1 { LETTER } else { UNEXPLAINED }).of(short)
    }

    pub fn expansion(&self) -> Option<&str> {
        (!matches!(self.source, Source::Plain | Source::Acronym | Source::Unexplained)).then_some(&self.text)
    }

    pub fn is_unexplained(&self) -> bool {
        matches!(self.source, Source::Unexplained)
    }
}

const WORD: f32 = 0.99;
const CONFIRMED: f32 = 0.985;
const ACRONYM: f32 = 0.96;
const LETTER: f32 = 0.62;
const UNEXPLAINED: f32 = 0.35;

/// The name that a word stands in.
pub struct Setting<'a, 'n> {
    pub reader: Reader<'a>,
    pub hints: &'n [Hint],
    /// All the name's words, in lower case.
    pub name: &'n [Word],
    /// Whether the name is of the kind that the finance, insurance and mainframe lists are for.
    pub is_business: bool,
    /// Whether it names a value, so that a closing `NO` is an answer and not a number.
    pub is_value: bool,
    pub is_operation: bool,
    pub has_small_letters: bool,
}

impl<'a> Setting<'a, '_> {
    /// The meaning of one word, as the name writes it.
    pub fn meaning(&self, written: &str) -> Part<'a> {
        let short = lower(written);
        self.explain(&short).map_or_else(|| Part::unexplained(written), |meaning| meaning.of(short))
    }

    /// The meaning of two words in a row, if a list has them together, as it has `int-rate` and `MD5`.
    pub fn pair(&self, first: &str, second: &str) -> Option<Part<'a>> {
        if self.reader.team.contains_key(first) || self.reader.team.contains_key(second) {
            return None;
        }
        if first.starts_with(|c: char| c.is_ascii_digit()) && ["st", "nd", "rd", "th"].contains(&second) {
            let ordinal = format_compact!("{first}{second}");
            return Some(Meaning::new(ordinal.to_string(), Source::Plain, WORD).of(ordinal));
        }
        let is_numbered = second.starts_with(|c: char| c.is_ascii_digit());
        let short = format_compact!("{first}{}{second}", if is_numbered { "" } else { "-" });
        let meaning = self.by_team(&short).or_else(|| match acronym(&short) {
            Some(spelling) => Some(Meaning::new(spelling, Source::Acronym, ACRONYM)),
            None => self.by_dictionary(&short),
        })?;
        Some(meaning.of(short))
    }

    /// The meaning of a run of letters that a hint spells out as a whole, however it splits.
    pub fn spelled_out(&self, written: &str) -> Option<Part<'a>> {
        let short = lower(written);
        let meaning = self.by_hints(&short, None).or_else(|| misspelling(&short))?;
        Some(meaning.of(short))
    }

    fn explain(&self, short: &str) -> Option<Meaning<'a>> {
        if let Some(meaning) = self.by_team(short) {
            return Some(meaning);
        }
        if short.starts_with(char::is_numeric) || short == "a" && self.has_small_letters {
            return Some(Meaning::new(short.to_owned(), Source::Plain, 0.96));
        }
        if short.len() == 1 {
            return None;
        }
        let spelling = acronym(short);
        let listed =
            self.by_dictionary(short).or_else(|| self.inflected(short).filter(|_| spelling.is_none()));
        if is_word(short) && listed.is_none() {
            return Some(self.word(short));
        }
        if let Some(spelling) = spelling.filter(|_| listed.as_ref().is_none_or(|listed| listed.chance < 0.7))
        {
            return Some(Meaning::new(
                spelling,
                Source::Acronym,
                if short.len() > 2 || short == "id" { ACRONYM } else { 0.85 },
            ));
        }
        let from_code =
            self.by_hints(short, listed.as_ref()).or_else(|| self.by_lessons(short, listed.as_ref()));
        from_code.or(listed).or_else(|| built_word(short)).or_else(|| self.unlisted(short))
    }

    fn by_team(&self, short: &str) -> Option<Meaning<'a>> {
        self.reader.team.get(short).map(|long| Meaning::new(long.as_str(), Source::Team, WORD))
    }

    /// An ordinary word stands for itself, unless a hint close by shows a listed longer one.
    fn word(&self, short: &str) -> Meaning<'a> {
        let senses = expansions(short);
        let is_listed = |long: &str| senses.iter().any(|sense| sense.long == long);
        let hints = self.hints.iter().enumerate().filter(|_| !senses.is_empty());
        for (at, hint) in hints.filter(|(_, hint)| !hint.words.iter().any(|word| word == short)) {
            if let Some(found) =
                hint.spellings(short, self.name).find(|found| found.is_close && is_listed(&found.long))
            {
                return Meaning::new(found.long, Source::Hint(at), 0.9);
            }
        }
        // A rare short word, such as `mod`, is more often an abbreviation of something.
        let chance =
            match (short.len(), look_up(short).map_or(u8::MAX, |known| known.rarity), senses.is_empty()) {
                (..=3, 13.., _) => 0.7,
                (_, _, true) => WORD,
                (..=3, 8.., false) => 0.8,
                (_, _, false) => 0.93,
            };
        Meaning::new(short.to_owned(), Source::Plain, chance)
    }

    fn by_hints(&self, short: &str, listed: Option<&Meaning>) -> Option<Meaning<'a>> {
        let mut best: Option<Meaning> = None;
        for (at, hint) in self.hints.iter().enumerate() {
            for found in hint.spellings(short, self.name) {
                let mut senses = expansions(short).iter().map(|sense| sense.long);
                let exact = senses.clone().find(|long| *long == found.long);
                let (long, chance): (Cow<str>, f32) = match exact
                    .or_else(|| senses.find(|long| are_related(long, &found.long)))
                {
                    Some(long) if found.is_close || listed.is_some_and(|listed| listed.text == long) => {
                        (long.into(), CONFIRMED)
                    }
                    Some(long) if listed.is_none_or(|listed| !listed.is_sure()) => (long.into(), 0.85),
                    Some(long) if listed.is_some_and(|listed| self.uses_of(&listed.text) == 0) => {
                        (long.into(), 0.8)
                    }
                    _ if found.is_close && Self::may_overrule(hint, short, &found.long, listed) => {
                        (found.long.into(), if listed.is_some() || short.len() == 2 { 0.85 } else { 0.93 })
                    }
                    _ if listed.is_none() && short.len() > 2 && !found.long.contains(' ') => {
                        (found.long.into(), 0.72)
                    }
                    _ => continue,
                };
                if best.as_ref().is_none_or(|best| best.chance < chance) {
                    best = Some(Meaning::new(long, Source::Hint(at), chance));
                }
            }
        }
        best
    }

    /// Letters can fit a hint by chance, so a sure meaning gives way only to a plain fit.
    fn may_overrule(hint: &Hint, short: &str, long: &str, listed: Option<&Meaning>) -> bool {
        let is_direct = !matches!(hint.kind, HintKind::Owner | HintKind::Moved);
        match listed {
            None => true,
            Some(listed) if !listed.is_sure() => is_direct || plainly_abbreviates(short, long),
            Some(_) => {
                is_direct
                    && !long.contains(' ')
                    && (hint.kind != HintKind::Comment || plainly_abbreviates(short, long))
            }
        }
    }

    fn by_lessons(&self, short: &str, listed: Option<&Meaning>) -> Option<Meaning<'a>> {
        let lessons = self.reader.survey.learned.lessons(short);
        let is_listed = |lesson: &&Lesson| expansions(short).iter().any(|sense| sense.long == lesson.long);
        let lesson = lessons.iter().find(is_listed).or(lessons.first())?;
        let share = lesson.names as f32 / lessons.iter().map(|lesson| lesson.names).sum::<u32>() as f32;
        let is_repeated = lesson.names > 1;
        let chance = match listed {
            Some(listed) if listed.text == lesson.long => listed.chance.max(0.6 + 0.38 * share),
            Some(listed)
                if listed.is_sure()
                    && (lesson.names < 3 || share < 0.7 || self.uses_of(&listed.text) > 0) =>
            {
                return None;
            }
            _ if is_listed(&lesson) => 0.55 + 0.35 * share,
            Some(_) if !is_repeated => return None,
            _ if (short.len() == 2 || lesson.long.contains(' ')) && !is_repeated => return None,
            _ => (if is_repeated { 0.9 } else { 0.8 }) * (0.4 + 0.6 * share),
        };
        Some(Meaning::new(lesson.long.as_str(), Source::Lesson(lesson), chance))
    }

    fn by_dictionary(&self, short: &str) -> Option<Meaning<'a>> {
        if short == "no" {
            return self
                .is_number()
                .then(|| Meaning::new("number", Source::Dictionary(Dictionary::General), 0.95));
        }
        let senses = expansions(short);
        // A name that is nothing but a word such as `it` does not mean that word.
        if let Some(sense) = senses
            .first()
            .filter(|_| is_filler(short) && self.name.iter().all(|word| word == short || word.len() == 1))
        {
            return Some(Meaning::new(sense.long, Source::Dictionary(sense.dictionary), 0.75));
        }
        let is_ordinary = !senses.is_empty() && is_word(short);
        let weighed = || senses.iter().map(|sense| (sense, self.weight(sense, is_ordinary)));
        let (sense, weight) = weighed().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        if let Some(local) = self.local_sense(short, sense.long) {
            return Some(Meaning::new(local.long, Source::Dictionary(local.dictionary), 0.75));
        }
        let rival = weighed()
            .filter(|(other, _)| other.long != sense.long)
            .map(|(_, weight)| weight)
            .fold(0.0, f32::max);
        let chance = weight.min(0.97) - if rival > weight - 0.25 { 0.15 } else { 0.0 };
        (weight >= 0.45).then(|| {
            Meaning::new(self.in_form(short, sense.long), Source::Dictionary(sense.dictionary), chance)
        })
    }

    /// `long` as a verb or a noun, whichever its place in the name calls for.
    fn in_form(&self, short: &str, long: &'static str) -> Cow<'static, str> {
        let is_verb = self.is_operation && matches!(self.name, [first, _, ..] if first == short);
        let verb = if is_verb { verb_of(long).filter(|verb| abbreviates(short, verb)) } else { None };
        verb.map_or_else(|| self.as_noun(short, long).into(), Cow::Owned)
    }

    /// At the end of a business's name a verb stands for its noun: `INT-CALC` is a calculation.
    fn as_noun(&self, short: &str, long: &'static str) -> &'static str {
        let is_last = matches!(self.name, [_, .., last] if last == short);
        let mut senses =
            expansions(short).iter().map(|sense| sense.long).filter(|_| self.is_business && is_last);
        senses
            .find(|noun| noun.ends_with("ion") && noun.starts_with(long.trim_end_matches('e')))
            .unwrap_or(long)
    }

    /// `CUST-NO` and `noOfItems` count something; `NO-DATA` does not.
    fn is_number(&self) -> bool {
        match self.name.iter().position(|word| word == "no").map(|at| self.name.split_at(at)) {
            Some((_, [_, next, ..])) if next == "of" => true,
            Some(([.., before], [_, after @ ..])) => {
                let is_answer = ["yes", "or", "is", "flag", "flg", "sw"].contains(&before.as_str());
                !self.is_value && !is_answer && after.iter().all(|word| word.len() <= 3 && word != "op")
            }
            _ => false,
        }
    }

    fn weight(&self, sense: &Expansion, is_ordinary_word: bool) -> f32 {
        let prior = match sense.sureness {
            Sureness::Sure => 0.96,
            Sureness::Usual => 0.78,
            Sureness::Even => 0.55,
            Sureness::Possible => 0.3,
        };
        let fit = match (sense.dictionary, self.is_business) {
            (Dictionary::General, _) => 0.0,
            (_, true) => 0.08,
            (_, false) if is_ordinary_word => -0.6,
            (Dictionary::Mainframe, false) => -0.45,
            (_, false) if sense.sureness == Sureness::Sure => -0.1,
            (_, false) => -0.25,
        };
        let uses = if is_ordinary_word { 0 } else { self.uses_of(sense.long) };
        prior + fit + 0.04 * (uses + 1).ilog2().min(5) as f32
    }

    fn uses_of(&self, phrase: &str) -> u32 {
        self.reader.survey.words.uses_of(phrase)
    }

    /// A sense from the business's own lists that this code often spells out, where it never
    /// spells out the usual one: `INT` among loans is interest.
    fn local_sense(&self, short: &str, usual: &str) -> Option<&'static Expansion> {
        let is_local =
            |sense: &&Expansion| sense.dictionary != Dictionary::General && self.uses_of(sense.long) > 2;
        let is_open = self.is_business && !is_word(short) && self.uses_of(usual) == 0;
        expansions(short)
            .iter()
            .filter(|_| is_open)
            .filter(is_local)
            .max_by_key(|sense| self.uses_of(sense.long))
    }

    /// The meaning of a run that is one word with a prefix, as `SUBPGM` is, though it splits in two.
    pub fn prefixed_word(&self, written: &str) -> Option<Part<'a>> {
        let short = lower(written);
        let expanded = self.inflected(&short).filter(|meaning| is_word(&meaning.text));
        expanded.or_else(|| built_word(&short)).map(|meaning| meaning.of(short))
    }

    /// A listed short form with an ending or a prefix: `cols`, `realloc`.
    fn inflected(&self, short: &str) -> Option<Meaning<'a>> {
        let prefixed = |prefix: &&str| {
            let stem =
                short.strip_prefix(prefix).filter(|stem| stem.len() > 2 + usize::from(is_word(short)))?;
            let Meaning { text, source, chance } = self.by_dictionary(stem)?;
            let long = format!("{prefix}{text}");
            (is_word(&long) || !is_word(short)).then(|| Meaning::new(long, source, chance - 0.12))
        };
        self.plural(short).or_else(|| ["de", "pre", "re", "sub", "un"].iter().find_map(prefixed))
    }

    fn plural(&self, short: &str) -> Option<Meaning<'a>> {
        let stem = short.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with('s'))?;
        // `props` is the plural of a short form, but `plus` and `news` are words in their own right.
        if is_word(short) && (stem.len() < 3 || !is_usual_short_form(stem)) {
            return None;
        }
        if let Some(spelling) = acronym(stem) {
            return Some(Meaning::new(format!("{spelling}s"), Source::Acronym, ACRONYM - 0.03));
        }
        let Meaning { text: long, source, chance } =
            self.by_team(stem).or_else(|| self.by_dictionary(stem))?;
        Some(Meaning::new(plural(&long), source, chance - if stem.len() == 2 { 0.25 } else { 0.02 }))
    }

    /// The last resorts: the code's own jargon, then a word of the code or of the language that fits.
    fn unlisted(&self, short: &str) -> Option<Meaning<'a>> {
        let own = &self.reader.survey.words;
        if own.is_jargon(short) {
            return Some(Meaning::new(short.to_owned(), Source::Plain, 0.85));
        }
        let fits = |long: &str| short.len() > 2 && plainly_abbreviates(short, long);
        let in_code = own.like(short).iter().filter(|(long, _)| fits(long)).max_by_key(|(_, uses)| uses);
        if let Some((long, _)) = in_code {
            return Some(Meaning::new(long.as_str(), Source::Guess, 0.62));
        }
        let common = common_words_like(short)
            .iter()
            .filter(|(long, _)| fits(long) && is_spelled_out(long) && singular(long) == *long);
        let (long, _) = common.min_by_key(|(long, rarity)| (rarity, long.len()))?;
        Some(Meaning::new(*long, Source::Guess, 0.45))
    }
}

/// A [`Part`] that has yet to be given its short form.
struct Meaning<'a> {
    text: Cow<'a, str>,
    source: Source<'a>,
    chance: f32,
}

impl<'a> Meaning<'a> {
    fn new(text: impl Into<Cow<'a, str>>, source: Source<'a>, chance: f32) -> Self {
        Self { text: text.into(), source, chance }
    }

    fn of(self, short: Word) -> Part<'a> {
        Part { short, text: self.text, source: self.source, chance: self.chance }
    }

    fn is_sure(&self) -> bool {
        self.chance >= 0.9
    }
}

fn built_word<'a>(short: &str) -> Option<Meaning<'a>> {
    is_built_word(short).then(|| Meaning::new(short.to_owned(), Source::Plain, 0.82))
}

/// The word that `short` is, but for one letter that was left out.
fn misspelling<'a>(short: &str) -> Option<Meaning<'a>> {
    if !(7..16).contains(&short.len()) || !short.is_ascii() {
        return None;
    }
    let longer = |at: usize| {
        ('a'..='z').map(move |letter| format_compact!("{}{letter}{}", &short[..at], &short[at..]))
    };
    let is_common = |word: &Word| look_up(word).is_some_and(|known| known.is_word && known.rarity <= 13);
    let word = (1..short.len()).flat_map(longer).find(is_common)?;
    Some(Meaning::new(word.into_string(), Source::Guess, 0.75))
}
