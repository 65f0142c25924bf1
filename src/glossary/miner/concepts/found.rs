//! The concepts that are kept, each with its name, definition, spellings and values.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::importance::Ranker;
use super::joining::join;
use super::spelling::Spelling;
use super::standing::{Standing, is_noise, passing_records};
use crate::base::text::words::{acronym, is_business_word, is_record_word};
use crate::facts::{ComponentKind, MemberKind};
use crate::glossary::declarations::Site;
use crate::glossary::entry::{Category, Confidence};
use crate::glossary::miner::kinds::{category, record_or_table};
use crate::glossary::miner::names::DeclaredNames;
use crate::glossary::miner::reader::{Reader, sentence};
use crate::glossary::miner::weights::chance;
use crate::glossary::miner::word::{Word, plain_words};
use crate::glossary::miner::word_roles::{is_generic, is_neutral};
use crate::projection::CodeProvenance;

/// Stored data is always kept. Of the rest, this many concepts are, or so many times the square
/// root of the number of declared names if that is more.
const LEAST_UNSTORED: usize = 100;
const UNSTORED_PER_ROOT: usize = 2;
/// The most entries in a first guess, which keeps a session small enough to commit and review.
const MOST_ENTRIES: usize = 8_000;

#[derive(Default)]
pub struct Concepts {
    /// The most important first.
    pub all: Vec<FoundConcept>,
    /// The concept of each spelling and value, by its position among the declared names.
    homes: FxHashMap<usize, usize>,
}

pub struct FoundConcept {
    pub name: String,
    pub confidence: Confidence,
    pub definition: Option<Definition>,
    pub importance: f32,
    /// The main one first.
    pub spellings: Vec<FoundSpelling>,
    /// Positions among the declared names.
    pub values: Vec<usize>,
    /// False for a single name that no other concept could be taken for.
    pub needs_link: bool,
    is_stored: bool,
}

pub struct FoundSpelling {
    /// Its position among the declared names.
    pub declared: usize,
    pub qualifier: String,
    pub is_cryptic: bool,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub text: String,
    /// `path:line`.
    pub source: String,
}

impl Concepts {
    pub fn find(reader: Reader, provenance: Option<&CodeProvenance>) -> Self {
        let (names, passing) = (reader.survey.names(), passing_records(reader.analysis));
        let read = |position| Spelling::of(reader, position, &passing);
        // Some stretches of names take far longer than others, so they are handed out in short runs.
        let positions = (0..names.all.len()).into_par_iter().with_max_len(1024);
        let mut spellings: Vec<Spelling> = positions.filter_map(read).collect();
        let groups = join(reader, &mut spellings);
        let (ranker, values) = (Ranker::new(reader.analysis, &spellings, provenance), values(reader));
        let concept = |group: &Vec<usize>| {
            let group: Vec<&Spelling> = group.iter().map(|&at| &spellings[at]).collect();
            is_concept(&group, &ranker).then(|| FoundConcept::of(reader, &group, &ranker, &values))
        };
        let mut all: Vec<FoundConcept> = groups.par_iter().filter_map(concept).collect();
        all.sort_by(|a, b| b.importance.total_cmp(&a.importance));
        keep_the_important(&mut all, names.all.len());
        tell_namesakes_apart(&mut all, reader);
        spare_links(&mut all, names);
        let mut homes = FxHashMap::default();
        for (at, concept) in all.iter().enumerate() {
            let spellings = concept.spellings.iter().map(|spelling| spelling.declared);
            homes.extend(spellings.chain(concept.values.iter().copied()).map(|declared| (declared, at)));
        }
        Self { all, homes }
    }

    /// The concept that the declared name at this position spells, or is a value of.
    pub fn of(&self, declared: usize) -> Option<&FoundConcept> {
        Some(&self.all[*self.homes.get(&declared)?])
    }
}

/// A mainframe program has many fields of its own, so one counts only with a word of the business.
fn is_concept(group: &[&Spelling], ranker: &Ranker) -> bool {
    let main = group[0];
    let needs_word = main.is_mainframe && main.category != Category::Operation && main.definition.is_none();
    let is_stored = group.iter().any(|spelling| spelling.standing == Standing::Stored);
    main.standing > Standing::Copy && (is_stored || !needs_word || ranker.has_business_word(main))
}

fn keep_the_important(all: &mut Vec<FoundConcept>, declared_names: usize) {
    let mut unstored = LEAST_UNSTORED.max(UNSTORED_PER_ROOT * declared_names.isqrt());
    let mut entries = MOST_ENTRIES;
    all.retain(|concept| {
        let left = entries.checked_sub(concept.spellings.len() + concept.values.len());
        let Some(left) = left.filter(|_| concept.is_stored || unstored > 0) else { return false };
        entries = left;
        unstored -= usize::from(!concept.is_stored);
        true
    });
}

/// A record, a program and a job may each be named for the same thing as a field is.
fn tell_namesakes_apart(all: &mut [FoundConcept], reader: Reader) {
    let noun = |concept: &FoundConcept| {
        let site = reader.survey.names().all[concept.spellings[0].declared].sites[0];
        match (category(reader.analysis, site), reader.analysis[site.component].declared.kind) {
            (Category::Operation, ComponentKind::Job) => "job",
            (Category::Operation, ComponentKind::Program | ComponentKind::Subprogram) => "program",
            (Category::Entity, _) if reader.analysis.is_mainframe(site.component) => "record",
            _ => "",
        }
    };
    let mut nouns = FxHashMap::<String, Vec<&str>>::default();
    all.iter().for_each(|concept| nouns.entry(concept.name.clone()).or_default().push(noun(concept)));
    for concept in all {
        let own = noun(concept);
        // An entity keeps its plain name beside a program's.
        let is_rival = |other: &&str| *other != own && (own != "record" || other.is_empty());
        if !own.is_empty() && nouns[&concept.name].iter().any(is_rival) {
            concept.name = format!("{} {own}", concept.name);
        }
    }
}

/// Entries with no link go together by their business names.
fn spare_links(all: &mut [FoundConcept], names: &DeclaredNames) {
    let mut keys = FxHashMap::<String, usize>::default();
    for concept in all.iter() {
        let identifier = &names.all[concept.spellings[0].declared].name;
        *keys.entry(concept.name.clone()).or_default() += 1;
        *keys.entry(identifier.to_string()).or_default() += usize::from(*identifier != concept.name);
    }
    for concept in all {
        concept.needs_link = concept.spellings.len() + concept.values.len() > 1 || keys[&concept.name] > 1;
    }
}

/// The 88 levels and enum variants, by the position of the name that holds them.
fn values(reader: Reader) -> FxHashMap<usize, Vec<usize>> {
    let (analysis, names) = (reader.analysis, reader.survey.names());
    let mut values = FxHashMap::<usize, Vec<usize>>::default();
    for (position, declared) in names.all.iter().enumerate() {
        let site = declared.sites[0];
        if let Some(value) = site.member(analysis).filter(|member| member.kind == MemberKind::Value)
            && let Some(holder) = names.position(Site { member: value.parent, ..site }.name(analysis))
            && !is_noise(analysis, names, declared)
        {
            values.entry(holder).or_default().push(position);
        }
    }
    values
}

impl FoundConcept {
    fn of(
        reader: Reader,
        group: &[&Spelling],
        ranker: &Ranker,
        values: &FxHashMap<usize, Vec<usize>>,
    ) -> Self {
        let main = group[0];
        // A word that every spelling has tells none of them apart, and so belongs to the name.
        let is_qualified = main.is_view || group.iter().any(|spelling| spelling.name != main.name);
        let name = if is_qualified { &main.core } else { &main.name }.clone();
        let spelling = |spelling: &&Spelling| FoundSpelling {
            declared: spelling.declared,
            qualifier: if is_qualified { spelling.qualifier.clone() } else { String::new() },
            is_cryptic: spelling.is_cryptic,
        };
        let alike = group.iter().filter(|spelling| spelling.words == main.words && !spelling.is_cryptic);
        let surer = |best: Confidence, other: Confidence| if other > best { other } else { best };
        let surest = alike.map(|spelling| spelling.confidence).fold(main.confidence, surer);
        let definition = definition(reader, group, &name);
        let (name, factor) = match sole_owner(reader, group) {
            Some(owner) => (with_owner(&owner, &name), chance::RECORD_NAME_ADDED * chance::KEPT),
            None => (name, completeness(main)),
        };
        Self {
            confidence: Confidence::estimate(surest.value() as f32 * factor),
            importance: ranker.importance(group, definition.is_some()),
            spellings: group.iter().map(spelling).collect(),
            values: group
                .iter()
                .filter_map(|spelling| values.get(&spelling.declared))
                .flatten()
                .copied()
                .collect(),
            is_stored: group.iter().any(|spelling| spelling.standing == Standing::Stored),
            needs_link: true,
            name,
            definition,
        }
    }
}

/// What a stored field with a bare name belongs to, if only one kind of record has it: the `LENGTH`
/// of a `VESSEL`.
fn sole_owner(reader: Reader, group: &[&Spelling]) -> Option<String> {
    const MOST_RECORDS: usize = 8;
    let (analysis, main) = (reader.analysis, group[0]);
    let is_bare = main.words.len() == 1 || main.words.iter().all(|word| is_neutral(word));
    let is_field = main.is_mainframe && main.category == Category::Field && main.standing == Standing::Stored;
    if !is_bare || !is_field || main.is_cryptic {
        return None;
    }
    let stored = group.iter().filter(|spelling| spelling.standing == Standing::Stored);
    let sites = stored.flat_map(|spelling| &reader.survey.names().all[spelling.declared].sites);
    let sites = sites.filter(|site| site.member(analysis).is_some_and(|member| member.is_stored));
    let sites = sites.filter(|&&site| record_or_table(analysis, site) != site.name(analysis));
    let records: FxHashSet<&str> = sites.map(|&site| record_or_table(analysis, site)).collect();
    if records.len() > MOST_RECORDS {
        return None;
    }
    let owners = records.into_iter().filter_map(|record| reader.clear_owner(record));
    let owners: Vec<String> =
        owners.map(|parts| sentence(parts.iter().map(|part| part.text.as_ref()))).collect();
    let shortest = owners.iter().min_by_key(|owner| (owner.len(), *owner))?;
    let words = plain_words(shortest);
    let is_sole = owners.iter().all(|owner| plain_words(owner).ends_with(&words));
    (is_sole && !words.iter().any(|word| main.words.contains(word))).then(|| shortest.clone())
}

fn with_owner(owner: &str, name: &str) -> String {
    let is_acronym = name.chars().nth(1).is_some_and(char::is_uppercase);
    let mut letters = name.chars();
    let first = letters.next().map(|first| if is_acronym { first } else { first.to_ascii_lowercase() });
    format!("{owner} {}", first.into_iter().chain(letters).collect::<String>())
}

/// Every word of a mainframe field's name may be right and the name still not say what it holds:
/// "Price" and "Start date" lack an owner, and "Purchase last" does not end in a noun for a value.
fn completeness(main: &Spelling) -> f32 {
    let is_noun = |word: &Word| {
        is_generic(word) || is_record_word(word) || is_business_word(word) || acronym(word).is_some()
    };
    if !main.is_mainframe || main.category == Category::Entity || main.is_cryptic {
        1.0
    } else if main.category == Category::Operation {
        chance::PRIVATE_NAME
    } else if matches!(&main.words[..], [only] if is_neutral(only)) {
        chance::ONLY_A_GENERAL_WORD
    } else if main.words.len() > 1 && main.words.last().is_some_and(is_noun) && !main.is_generic() {
        if main.standing == Standing::Local { chance::PRIVATE_NAME } else { 1.0 }
    } else {
        chance::INCOMPLETE_NAME
    }
}

/// The comment on the main spelling or on one that stands as high, or else a sentence of a manual.
/// A comment on a copy, or on "the old balance", is about that copy.
fn definition(reader: Reader, group: &[&Spelling], name: &str) -> Option<Definition> {
    let main = group[0];
    let speaks_for_it = |spelling: &&&Spelling| {
        let is_same = spelling.qualifier.is_empty() && (spelling.words == main.words || spelling.is_cryptic);
        group.len() == 1
            || is_same && spelling.standing >= main.standing && spelling.category == main.category
    };
    let commented = group.iter().filter(speaks_for_it).find_map(|spelling| spelling.definition.as_ref());
    let commented = commented.map(|hint| Definition {
        text: hint.text.clone(),
        source: hint.document.clone().unwrap_or_else(|| hint.place.describe(reader.analysis)),
    });
    commented.or_else(|| {
        let is_thing = main.category != Category::Operation && !main.is_generic();
        let passage = reader.survey.sources.manuals.on_term(name).filter(|_| is_thing)?;
        Some(Definition { text: passage.text.clone(), source: passage.source.clone() })
    })
}
