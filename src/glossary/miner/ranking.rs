//! How much each name matters to an analyst.
//!
//! That is the product of what it is (stored and shown data before scratch fields), how much its
//! words are the business's own, and how widely it is used.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::concepts::Concept;
use super::own_words::{Word, lower_pieces};
use super::selection::{self, is_telling, likely_word};
use super::survey::{Declared, Survey};
use crate::base::text::words::{is_business_word, is_filler, is_word, look_up};
use crate::facts::{Analysis, ClueKind, ComponentKind, MemberKind};
use crate::glossary::declarations::Site;
use crate::glossary::{Category, Entry};
use crate::projection::CodeProvenance;

/// For a term that a person added, and that nothing declares.
pub const UNDECLARED_IMPACT: f32 = 1.0;

pub struct Ranker<'a> {
    analysis: &'a Analysis,
    survey: &'a Survey,
    provenance: Option<&'a CodeProvenance>,
    /// For each piece of a name, how much it is the business's own, from 0 to about 1.
    salience: FxHashMap<Word, f32>,
}

impl<'a> Ranker<'a> {
    pub fn new(analysis: &'a Analysis, survey: &'a Survey, provenance: Option<&'a CodeProvenance>) -> Self {
        let mut ranker = Self { analysis, survey, provenance, salience: FxHashMap::default() };
        let mut by_piece = FxHashMap::<Word, u32>::default();
        for declared in &survey.declared {
            let weight = ranker.weight_of_words(declared.sites[0]);
            ranker.pieces(declared).for_each(|piece| *by_piece.entry(piece).or_default() += weight);
        }
        let pieces: Vec<_> =
            by_piece.into_par_iter().map(|(piece, weight)| (likely_word(&piece), piece, weight)).collect();
        let mut by_word = FxHashMap::<&str, u32>::default();
        for (word, _, weight) in pieces.iter().filter(|(word, ..)| is_telling(word)) {
            *by_word.entry(word).or_default() += weight;
        }
        let most = by_word.values().copied().max().unwrap_or(1);
        let salience = |word: &str| by_word.get(word).map_or(0.0, |&weight| salience(word, weight, most));
        ranker.salience = pieces.iter().map(|(word, piece, _)| (piece.clone(), salience(word))).collect();
        ranker
    }

    pub fn impact(&self, declared: &Declared) -> f32 {
        let site = declared.sites[0];
        let users =
            self.analysis.names.find(&declared.name).map_or(0, |id| self.analysis.names.users(id).len());
        let users =
            if site.member.is_none() { self.analysis[site.component].used_by.len() + 1 } else { users };
        // A name that many declare for themselves, such as `name`, is not thereby one wide concept.
        let spread = 1.0 + 0.3 * log2(1.0 + users as f32 / (declared.sites.len() as f32).sqrt()).min(8.0);
        let described = if site.doc(self.analysis).is_empty() { 1.0 } else { 1.1 };
        let relevance = if self.is_runtime(declared) || self.analysis[site.component].declared.is_test {
            0.05
        } else {
            1.0
        };
        // The types that everything uses matter even where their names are technical.
        let least = if site.member.is_none() { 0.025 * spread * spread } else { 0.05 };
        self.kind(declared) * (least + self.wording(declared)) * spread * described * relevance
    }

    fn pieces(&self, declared: &'a Declared) -> impl Iterator<Item = Word> + use<'a> {
        lower_pieces(self.survey.prefixes.without_storage(&declared.name))
    }

    /// How much a declaration says about which words are the business's.
    fn weight_of_words(&self, site: Site) -> u32 {
        let component = &self.analysis[site.component];
        match site.member(self.analysis) {
            _ if component.declared.is_test => 0,
            Some(member) if member.is_stored => 6,
            Some(_) => 1,
            None if self.holds_data(site) => 30,
            None => 1 + component.used_by.len().min(8) as u32,
        }
    }

    fn holds_data(&self, site: Site) -> bool {
        self.analysis[site.component].declared.members.iter().any(|member| member.is_stored)
    }

    fn kind(&self, declared: &Declared) -> f32 {
        let site = declared.sites[0];
        let component = &self.analysis[site.component].declared;
        let mut clues = self.survey.clues(&declared.name).iter();
        let is_shown =
            clues.any(|&(at, clue)| self.analysis[at].declared.clues[clue as usize].kind == ClueKind::Label);
        let Some(member) = site.member(self.analysis) else {
            return match selection::category(self.analysis, site) {
                _ if selection::has_coded_name(self.analysis, site) => 1.5,
                Category::Entity if self.holds_data(site) => 6.0,
                Category::Entity => 2.6,
                _ => 1.3,
            };
        };
        let is_scratch = self.survey.prefixes.without_storage(&member.name).len() < member.name.len()
            && member.data.is_some();
        let kind = match member.kind {
            MemberKind::Type if member.is_stored && selection::is_record(self.analysis, site, member) => 6.0,
            MemberKind::Field if member.is_stored && component.kind == ComponentKind::Map => 2.2,
            MemberKind::Field if member.is_stored => 4.0,
            MemberKind::Field if is_shown => 2.5,
            MemberKind::Type if member.is_stored => 2.0,
            MemberKind::Type => 1.3,
            MemberKind::Field | MemberKind::Operation | MemberKind::Value => 1.2,
            MemberKind::Constant => 0.8,
        };
        kind * if is_scratch || member.name.starts_with('_') { 0.5 } else { 1.0 }
    }

    /// The name's best word counts most, and words of no meaning to the business dilute it.
    fn wording(&self, declared: &Declared) -> f32 {
        let (mut best, mut sum, mut count) = (0.0_f32, 0.0, 0.0_f32);
        for piece in self.pieces(declared).filter(|piece| !is_filler(piece)) {
            let salience = self.salience.get(&piece).copied().unwrap_or_default();
            (best, sum, count) = (best.max(salience), sum + salience, count + 1.0);
        }
        (0.5 * best + 0.5 * sum / count.max(1.0)) / (1.0 + 0.12 * (count - 3.0).max(0.0))
    }

    /// Whether the projection says that it comes from a runtime library, or is boilerplate.
    fn is_runtime(&self, declared: &Declared) -> bool {
        let Some(provenance) = self.provenance else { return false };
        let site = declared.sites[0];
        let path = &self.analysis.file_of(site.component).path;
        let is_in = |package: &String| {
            let folder = package.trim_end_matches(['*', '.']).replace('.', "/");
            !folder.is_empty() && path.contains(&folder)
        };
        let is_named = |pattern: &String| {
            let name = pattern.split('(').next().unwrap_or_default().rsplit('.').next().unwrap_or_default();
            match name.split_once('*') {
                Some((start, end)) => {
                    name != "*" && declared.name.starts_with(start) && declared.name.ends_with(end)
                }
                None => declared.name == name,
            }
        };
        provenance.runtime_library_packages.iter().any(is_in)
            || provenance.known_boilerplate_patterns.iter().any(is_named)
    }
}

/// A word matters if this code uses it much, and other code does not.
fn salience(word: &str, weight: u32, most: u32) -> f32 {
    let rarity = look_up(word).map_or(10, |known| known.rarity);
    let specificity = match rarity {
        _ if is_business_word(word) => 1.0,
        _ if !is_word(word) && !word.contains(' ') => 0.5,
        ..=7 => 0.55,
        8 => 0.75,
        _ => 0.9,
    };
    specificity * log2(2.0 + weight as f32) / log2(2.0 + most as f32)
}

/// Close to the logarithm and, unlike the system's, the same to the last bit on every machine.
fn log2(value: f32) -> f32 {
    let whole = (value as u32).max(1).ilog2();
    whole as f32 + value / (1_u32 << whole) as f32 - 1.0
}

/// Sorts entries by their impact. Each concept comes once before any comes again, so that the
/// copies of one field, with or without a word in front, do not fill the top.
pub fn in_order(mut entries: Vec<(f32, Entry)>) -> impl Iterator<Item = Entry> {
    const REPEATED: f32 = 0.4;
    let sort = |entries: &mut Vec<(f32, Entry)>| {
        entries.par_sort_unstable_by(|a, b| {
            b.0.total_cmp(&a.0).then_with(|| a.1.identifier.cmp(&b.1.identifier))
        });
    };
    sort(&mut entries);
    let concepts = |(_, entry): &(f32, Entry)| {
        let shorter =
            entry.business_name.split_once(' ').map(|(_, rest)| rest).filter(|rest| rest.contains(' '));
        (
            Concept::of(&entry.business_name, entry.category),
            shorter.map(|name| Concept::of(name, entry.category)),
        )
    };
    let concepts: Vec<_> = entries.par_iter().map(concepts).collect();
    let mut seen = FxHashSet::default();
    for ((impact, _), (concept, shorter)) in entries.iter_mut().zip(concepts) {
        if !seen.insert(concept) || shorter.is_some_and(|shorter| seen.contains(&shorter)) {
            *impact *= REPEATED;
        }
    }
    sort(&mut entries);
    entries.into_iter().map(|(_, entry)| entry)
}
