//! Reads one identifier: its words, their meanings, a business name, and how sure that is.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::candidates::Source;
use super::comments::{self, Agreement};
use super::hints::{Hint, HintKind};
use super::kinds;
use super::meaning::{NameContext, Part};
use super::prefixes::is_cobol_style;
use super::survey::Survey;
use super::weights::chance as weight;
use super::word::{Word, is_telling, lower, lower_pieces};
use super::word_roles::{is_container, is_neutral, qualifier};
use crate::base::text::words::{
    acronym, is_business_word, is_filler, is_record_word, is_word, marked_pieces, pieces, singular,
    split_anyway,
};
use crate::facts::{Analysis, MemberKind};
use crate::glossary::declarations::Site;
use crate::glossary::entry::{Category, Confidence};
use crate::glossary::qualified::Qualified;

/// The most declarations of one name that are read.
const MOST_SITES: usize = 5;
/// Hints are matched to names in more than linear time, and a longer name needs none.
const MOST_WORDS_WITH_HINTS: usize = 24;

/// Prefixes come off one at a time, each after a reading of the rest.
const LONGEST_WITH_PREFIX: usize = 200;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub analysis: &'a Analysis,
    pub survey: &'a Survey,
    /// The session's own expansions.
    pub team: &'a BTreeMap<String, String>,
}

/// All that was worked out about one identifier.
pub struct Interpretation<'a, 'i> {
    /// The split of the whole identifier.
    pub words: Vec<&'i str>,
    /// The identifier without its storage and record prefixes.
    pub stem: &'i str,
    pub parts: Vec<Part<'a>>,
    pub business_name: String,
    pub confidence: Confidence,
    pub sites: Vec<Site>,
    pub hints: Vec<Hint>,
    /// The position of the hint that gave the whole name.
    pub named_by: Option<usize>,
    /// How far the first comment agrees with the name.
    pub agreement: Option<Agreement>,
    pub definition: Option<Hint>,
}

impl<'a> Reader<'a> {
    pub fn read<'i>(self, identifier: &'i str) -> Interpretation<'a, 'i> {
        self.read_name(identifier, true)
    }

    /// An owner is read without its own record's name, since two groups may each hold the other's namesake.
    fn read_name<'i>(self, identifier: &'i str, may_name_record: bool) -> Interpretation<'a, 'i> {
        let (term, sites) = self.locate(identifier);
        let name = sites.first().map_or(term.name, |site| site.name(self.analysis));
        let words = self.survey.words.split(identifier);
        let has_hints = words.len() <= MOST_WORDS_WITH_HINTS;
        let mut hints =
            if has_hints { self.survey.sources.gather(self.analysis, name, &sites) } else { Vec::new() };
        if term.owner.is_some() {
            hints.retain(|hint| sites.iter().any(|site| site.component == hint.place.component));
        }
        let stem = self.stem(term.name, &hints, &sites);
        let (mut parts, mut chance) = self.parts(stem, &hints, &sites);
        if let Some(owner) = term.owner {
            self.qualify(&mut parts, &mut chance, self.owner_parts(owner));
        } else if may_name_record && let Some(record) = self.record_to_name(term.name, stem, &parts, &sites) {
            self.qualify(&mut parts, &mut chance, record);
            chance *= weight::RECORD_NAME_ADDED;
        }
        if self.starts_with_chance_word(stem, &parts) {
            chance *= weight::PREFIX_READ_AS_WORD;
        }
        chance *= weight::KEPT * if stem.len() < term.name.len() { weight::PREFIX_DROPPED } else { 1.0 };
        let mut read = Interpretation {
            business_name: sentence(parts.iter().map(|part| part.text.as_ref())),
            confidence: Confidence::estimate(chance),
            words,
            stem,
            parts,
            sites,
            hints,
            named_by: None,
            agreement: None,
            definition: None,
        };
        let chance = self.rename_if_obscure(&mut read, chance).unwrap_or(chance);
        let member = read.sites.first().and_then(|site| site.member(self.analysis));
        read.weigh_comments(chance, member.is_some_and(|member| member.data.is_some()));
        if read.business_name.is_empty() {
            (read.business_name, read.confidence) = (identifier.trim().to_owned(), Confidence::estimate(0.0));
        }
        read
    }

    /// The identifier as a name with its owner, and where that is declared. Without such a
    /// declaration, a dot is just punctuation.
    fn locate<'i>(self, identifier: &'i str) -> (Qualified<'i>, Vec<Site>) {
        let whole = Qualified { name: identifier, owner: None };
        let Some(declared) = self.survey.names().find_term(identifier) else {
            let term = Qualified::parse(identifier);
            return (if is_cobol_style(term.name) { term } else { whole }, Vec::new());
        };
        let term = if declared.name == identifier { whole } else { Qualified::parse(identifier) };
        let is_meant = |site: &Site| term.owner.is_none_or(|owner| site.is_held_by(self.analysis, owner));
        (term, declared.sites.iter().copied().filter(is_meant).take(MOST_SITES).collect())
    }

    /// A record's prefix stays if it reads as a word of the business, as `ACCT` does.
    fn stem<'i>(self, name: &'i str, hints: &[Hint], sites: &[Site]) -> &'i str {
        const PASSED_DATA: [&str; 7] = [
            "communication",
            "communication area",
            "linkage",
            "parameter",
            "parameters",
            "subprogram",
            "work",
        ];
        let is_teams = |text: &str| {
            pieces(text).next().is_some_and(|first| self.team.contains_key(lower(first).as_str()))
        };
        if is_teams(name) || name.len() > LONGEST_WITH_PREFIX {
            return name;
        }
        let stem = self.survey.prefixes.without_storage(name);
        let Some((prefix, rest)) = self.survey.prefixes.of_record(stem).filter(|_| !is_teams(stem)) else {
            return stem;
        };
        let (parts, _) = self.parts(stem, hints, sites);
        let is_meaningful = |part: &Part| {
            let is_guessed = matches!(part.source, Source::Hint(_) | Source::Learned(_))
                && part.text.contains(' ')
                || matches!(part.source, Source::Restored) && part.short.len() <= 4;
            let is_initials = match part.source {
                Source::Learned(learned) => learned.names >= 3 && part.text.contains(' '),
                Source::Explained(_) => true,
                _ => self.survey.subject.phrase_of(&part.short) == Some(&part.text),
            };
            (is_initials || part.short.len() > 2 && !is_guessed)
                && part.chance >= weight::SETTLED
                && !PASSED_DATA.contains(&part.text.as_ref())
        };
        let is_kept = parts.iter().take(self.survey.words.split(prefix).len()).all(is_meaningful);
        if is_kept || rest.eq_ignore_ascii_case("area") { stem } else { self.stem(rest, hints, sites) }
    }

    fn starts_with_chance_word(self, stem: &str, parts: &[Part]) -> bool {
        let is_doubtful = |first: &Part| {
            matches!(first.source, Source::Plain)
                && first.short.len() <= 3
                && !is_record_word(&first.short)
                && !is_business_word(&first.short)
                && qualifier(&first.short).is_none()
        };
        let is_prefix = |first: &Part| match first.short.as_str() {
            "no" => false,
            short => short.len() == 2 && !is_filler(short) || self.survey.prefixes.of_record(stem).is_some(),
        };
        is_cobol_style(stem) && parts.first().is_some_and(|first| is_doubtful(first) && is_prefix(first))
    }

    /// The meanings of the words of `stem`, and the chance that all are right.
    fn parts(self, stem: &str, hints: &[Hint], sites: &[Site]) -> (Vec<Part<'a>>, f32) {
        let own = &self.survey.words;
        let runs = marked_pieces(stem, own).into_iter().map(|run| self.screen_field(run).unwrap_or(run));
        let runs: Vec<_> = runs.map(|run| (run, own.split_run(run))).collect();
        let name: Vec<Word> = runs.iter().flat_map(|(_, words)| words).map(|word| lower(word)).collect();
        let member = sites.first().and_then(|site| site.member(self.analysis));
        let context = NameContext {
            survey: self.survey,
            team: self.team,
            hints,
            name: &name,
            is_operation: sites
                .first()
                .is_some_and(|&site| kinds::category(self.analysis, site) == Category::Operation),
            is_business: is_cobol_style(stem)
                || own.are_of_business()
                || sites.first().is_some_and(|&site| self.analysis.is_mainframe(site.component))
                || name.iter().any(|word| is_business_word(word)),
            is_data: member.is_some_and(|member| member.is_stored)
                && !kinds::is_on_screen(self.analysis, sites[0]),
            has_small_letters: stem.contains(char::is_lowercase),
            is_value: member.is_some_and(|member| member.kind == MemberKind::Value),
        };
        let mut parts = Vec::<Part>::new();
        for part in runs.iter().flat_map(|(run, words)| read_run(&context, run, words)) {
            match parts.last().and_then(|last| context.pair(&last.short, &part.short)) {
                Some(pair) => *parts.last_mut().expect("a pair has a first word") = pair,
                None => parts.push(part),
            }
        }
        parts.dedup_by(|next, last| next.text == last.text && next.text.len() > 2);
        let chance = parts.iter().map(|part| part.chance).product();
        (parts, chance)
    }

    /// The screen field of which `run` is the input or output side: `DOBDD` for `DOBDDI`.
    fn screen_field(self, run: &str) -> Option<&str> {
        let field = run
            .strip_suffix(['I', 'O'])
            .filter(|_| self.survey.names().find(run).is_none() && !is_word(&lower(run)))?;
        self.survey
            .names()
            .find(field)
            .filter(|declared| kinds::is_on_screen(self.analysis, declared.sites[0]))
            .map(|_| field)
    }

    /// An owner's name, without the words that only say that it holds data.
    fn owner_parts(self, owner: &str) -> Vec<Part<'a>> {
        let mut parts = self.read_name(owner, false).parts;
        let is_idle = |last: &mut Part| {
            is_container(&singular(&lower(&last.text))) || last.short.starts_with(char::is_numeric)
        };
        while parts.len() > 1 && parts.pop_if(is_idle).is_some() {}
        parts
    }

    /// The name of what holds a stored field, if the field lost its prefix and is left with a bare
    /// word: `IH-DATE` in `INVOICE-HEADER` is not just any date. A group whose initials end the
    /// prefix comes before the whole record.
    fn record_to_name(self, name: &str, stem: &str, parts: &[Part], sites: &[Site]) -> Option<Vec<Part<'a>>> {
        let Survey { prefixes, words, subject, .. } = self.survey;
        let is_bare = matches!(parts, [only] if !only.is_unexplained() && subject.is_english())
            || parts.iter().all(|part| is_neutral(&singular(&lower(&part.text))));
        let prefix = lower(prefixes.without_storage(name).strip_suffix(stem)?);
        let prefix = prefix.trim_end_matches(|c: char| !c.is_alphabetic());
        if !is_bare || prefix.is_empty() || !sites.first()?.member(self.analysis)?.is_stored {
            return None;
        }
        let fits_prefix = |group: &&str| {
            let group: Vec<Word> =
                words.split(prefixes.without_storage(group)).into_iter().map(lower).collect();
            group.len() > 1 && prefix.ends_with(&initials(&group))
        };
        let groups = sites.iter().flat_map(|site| site.owners(self.analysis)).filter(fits_prefix);
        let records = sites.iter().map(|&site| kinds::record_or_table(self.analysis, site));
        let owners: IndexSet<&str> = groups.chain(records).filter(|it| *it != name).collect();
        owners.into_iter().find_map(|owner| self.clear_owner(owner))
    }

    /// The name of a record or a table, if it is readable and says something of the business.
    pub fn clear_owner(self, owner: &str) -> Option<Vec<Part<'a>>> {
        let parts = self.owner_parts(owner);
        let is_clear = parts.iter().all(|part| part.chance >= weight::SETTLED && !part.is_unexplained());
        let is_phrase = |part: &Part| part.text.contains(' ') && part.expansion().is_some();
        (is_clear && parts.iter().any(|part| is_telling(&singular(&part.text)) || is_phrase(part)))
            .then_some(parts)
    }

    /// Puts the owner's name in front, unless the name already starts with it.
    fn qualify(self, parts: &mut Vec<Part<'a>>, chance: &mut f32, mut owner: Vec<Part<'a>>) {
        let is_same = |(a, b): (&Part, &Part)| a.text == b.text;
        let shared = owner.iter().zip(parts.iter()).take_while(|&pair| is_same(pair)).count();
        *chance *= owner[shared..].iter().map(|part| part.chance).product::<f32>();
        // The owner's hints are not this term's.
        owner
            .iter_mut()
            .filter(|part| matches!(part.source, Source::Hint(_)))
            .for_each(|part| part.source = Source::Plain);
        parts.splice(..shared, owner);
    }

    /// The parts of a label or a description, which as a name has no articles.
    fn phrase(self, text: &str, sites: &[Site]) -> (Vec<Part<'a>>, f32) {
        let words: Vec<Word> = text.split(' ').map(lower).collect();
        let is_article = |at: usize| at + 1 < words.len() && ["a", "an", "the"].contains(&words[at].as_str());
        let kept = text.split(' ').enumerate().filter(|&(at, _)| !is_article(at));
        let kept: Vec<&str> =
            kept.map(|(_, word)| word.trim_end_matches("'s").trim_end_matches("'S")).collect();
        let (mut parts, chance) = self.parts(&kept.join(" "), &[], sites);
        for part in &mut parts {
            if words.iter().any(|word| word.strip_suffix("'s") == Some(&part.short)) {
                part.text.to_mut().push_str("'s");
            }
        }
        (parts, chance)
    }

    /// Names a cryptic field by its label, and a cryptic program by its short description. Returns
    /// the new chance.
    fn rename_if_obscure(self, read: &mut Interpretation, chance: f32) -> Option<f32> {
        const MOST_WORDS: usize = 8;
        let is_coded = read.sites.first().is_some_and(|&site| kinds::has_coded_name(self.analysis, site));
        let is_cramped =
            is_coded || read.sites.first().is_some_and(|&site| kinds::is_on_screen(self.analysis, site));
        let is_teams = |part: &Part| matches!(part.source, Source::Team);
        let is_helped = read.parts.iter().any(is_teams);
        let is_spelled =
            read.parts.iter().all(|part| is_teams(part) || part.short.starts_with(char::is_numeric));
        if is_helped && (is_spelled || !is_cramped) {
            return None;
        }
        // A label still names a screen field of which the team explains only one piece.
        static NO_TEAM: BTreeMap<String, String> = BTreeMap::new();
        let unhelped = || Self { team: &NO_TEAM, ..self }.parts(read.stem, &read.hints, &read.sites).1;
        let chance = if is_helped { unhelped() } else { chance };
        // `PL015` is a code, even where `PL` has a meaning.
        let is_numbered = is_coded && read.stem.contains(|c: char| c.is_ascii_digit());
        let chance = if is_numbered { chance.min(weight::CODE) } else { chance };
        let is_documented = is_coded && read.hints.iter().any(|hint| hint.kind == HintKind::Document);
        let is_obscure = chance
            < match (is_coded, is_cramped) {
                (true, _) => weight::OBSCURE_MEMBER_NAME,
                (_, true) => weight::OBSCURE_SCREEN_FIELD,
                _ => weight::OBSCURE,
            };
        if !is_obscure && !is_documented {
            return None;
        }
        let is_name = |hint: &Hint| {
            let is_apt = hint.kind == HintKind::Label
                || hint.is_description() && !hint.is_partial && (is_coded || hint.words.len() <= 4);
            // The layers of one function share a heading, whose initials are then in each name.
            let is_own = !hint.is_pasted || is_coded && has_initials(read.stem, &hint.words);
            is_apt && is_own && (is_coded || hint.words.len() <= MOST_WORDS)
        };
        for (at, hint) in read.hints.iter().enumerate().filter(|(_, hint)| is_name(hint)) {
            let Some(text) = comments::gist(&hint.text, MOST_WORDS) else { continue };
            let (parts, sureness) = self.phrase(&text, &read.sites);
            let least = if is_coded { weight::CODE_BELOW } else { chance.max(weight::OBSCURE) };
            if sureness > least && !parts.is_empty() && text.len() > 2 {
                read.business_name = sentence(parts.iter().map(|part| part.text.as_ref()));
                read.named_by = Some(at);
                return Some(
                    sureness.sqrt()
                        * if hint.kind == HintKind::Label && parts.len() > 1 {
                            weight::NAMED_BY_LABEL
                        } else {
                            weight::NAMED_BY_DESCRIPTION
                        },
                );
            }
        }
        // Such a name is a code, and its pieces only mislead.
        let is_one_code = chance < weight::CODE_BELOW
            && read.stem.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        (is_obscure && !is_helped && (is_coded || is_one_code && !read.sites.is_empty())).then(|| {
            read.business_name = read.stem.to_owned();
            read.parts.clear();
            weight::CODE
        })
    }
}

/// Whether the first letters of several `words` stand together in `name`.
fn has_initials(name: &str, words: &[Word]) -> bool {
    words.len() > 1 && lower(name).contains(&initials(words))
}

fn initials(words: &[Word]) -> String {
    words.iter().filter_map(|word| word.chars().next()).collect()
}

/// The parts of one piece of a name, which splits into `words`.
fn read_run<'a>(context: &NameContext<'a, '_>, run: &str, words: &[&str]) -> Vec<Part<'a>> {
    let chance = |parts: &[Part]| parts.iter().map(|part| part.chance).product::<f32>();
    let mut parts = read_words(context, run, words);
    if parts.iter().any(|part| matches!(part.source, Source::Team)) {
        return parts;
    }
    if let Some(whole) = (words.len() == 2).then(|| context.prefixed_word(run)).flatten() {
        return vec![whole];
    }
    if chance(&parts) >= weight::OBSCURE_MEMBER_NAME {
        return parts;
    }
    if let Some(whole) =
        context.spelled_out(run).filter(|whole| whole.chance > chance(&parts) && words.len() > 1)
    {
        return vec![whole];
    }
    if matches!(&parts[..], [whole] if whole.is_unexplained())
        && let Some(words) = split_anyway(run)
    {
        parts = read_words(context, run, &words);
        parts[0].chance *= weight::FORCED_SPLIT;
    }
    parts
}

fn read_words<'a>(context: &NameContext<'a, '_>, run: &str, words: &[&str]) -> Vec<Part<'a>> {
    let mut parts: Vec<Part> = words.iter().map(|word| context.meaning(word)).collect();
    if parts.len() > 1 {
        let is_doubtful = |part: &&Part| {
            part.is_unexplained()
                || (part.short.len() == 2 || matches!(part.source, Source::Restored))
                    && part.chance < weight::OBSCURE
        };
        let doubtful: usize = parts.iter().filter(is_doubtful).map(|part| part.short.len()).sum();
        // In a name that marks its words with capitals, a piece that splits badly is one word.
        let is_marked = run.starts_with(char::is_uppercase) && run.ends_with(char::is_lowercase);
        // There, too, a run of capitals is an acronym unless it splits cleanly.
        let is_acronym = context.has_small_letters && !run.contains(char::is_lowercase);
        if doubtful * 2 >= run.len() || is_marked && doubtful > 1 || is_acronym && doubtful > 0 {
            return vec![Part::unexplained(run)];
        }
        // The split itself may be wrong, the more so the shorter its words.
        parts.iter_mut().for_each(|part| {
            part.chance *= if part.short.len() > 2 { weight::SPLIT } else { weight::SPLIT_SHORT }
        });
    }
    parts
}

impl Interpretation<'_, '_> {
    /// Settles the confidence and the definition. Comments lie: one that was pasted, or that has
    /// nothing in common with the name, makes the name less sure.
    fn weigh_comments(&mut self, mut chance: f32, is_data_item: bool) {
        let mut comments = self.hints.iter().filter(|hint| hint.kind == HintKind::Comment).peekable();
        if let Some(&first) = comments.peek() {
            let mut name: Vec<Word> = self.words.iter().map(|word| lower(word)).collect();
            name.extend(lower_pieces(self.stem));
            let written = name.len();
            name.extend(lower_pieces(&self.business_name));
            let agreement = |comment: &Hint| comments::agreement(&comment.words, &name);
            self.agreement = Some(agreement(first));
            chance = match agreement(first) {
                _ if first.is_partial => chance,
                _ if first.is_pasted => chance * weight::PASTED_COMMENT,
                Agreement::NamesAnother => chance * weight::OTHER_NAME_IN_COMMENT,
                Agreement::Avoids => chance * weight::UNRELATED_COMMENT,
                _ if self.named_by.is_some() || self.parts.iter().any(Part::is_unexplained) => chance,
                Agreement::Echoes | Agreement::Agrees => chance + (1.0 - chance) * weight::AGREEING_COMMENT,
            };
            // A description that became the name still defines the identifier.
            let named = if self.named_by.is_some() { &name[..written] } else { &name };
            let defines = |comment: &&Hint| {
                let describes_layout = is_data_item && comments::is_about_layout(&comment.words);
                let is_empty = comments::only_introduces(&comment.words) || describes_layout;
                !(comment.is_pasted || comment.is_partial || is_empty)
                    && comments::agreement(&comment.words, named) != Agreement::Echoes
            };
            self.definition = comments.find(defines).cloned();
        }
        if self.definition.is_none() {
            self.definition = self.hints.iter().find(|hint| hint.kind == HintKind::Document).cloned();
        }
        self.definition.take_if(|said| said.words.iter().cloned().eq(lower_pieces(&self.business_name)));
        self.confidence = Confidence::estimate(chance);
    }
}

/// Words joined in sentence case. An acronym keeps its capitals.
pub fn sentence<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    let mut name = String::new();
    let mut words: Vec<&str> = texts.flat_map(str::split_whitespace).collect();
    words.dedup_by(|next, last| next == last && next.len() > 2 && next.starts_with(char::is_alphabetic));
    for word in words {
        let word = if is_word(word) { word } else { acronym(word).unwrap_or(word) };
        if name.is_empty() {
            let mut letters = word.chars();
            name.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
        } else {
            name.push(' ');
            name.push_str(word);
        }
    }
    name
}
