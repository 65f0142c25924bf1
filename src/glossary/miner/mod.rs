//! Proposes terms from the code.
//!
//! A [`Survey`] looks over the whole code once: what is declared where, which words it uses and
//! which abbreviations it spells out. A [`Reader`] then reads one name at a time, from the hints
//! beside its declarations, the survey and the dictionaries, in that order.

mod comments;
mod concepts;
mod evidence;
mod hints;
mod learned;
mod meaning;
mod own_words;
mod prefixes;
mod ranking;
mod reader;
mod review;
mod selection;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use evidence::Evidence;
pub use review::Abbreviation;

use super::declarations::Site;
use super::{Category, Confidence, Entry, Glossary};
use crate::facts::Analysis;
use crate::projection::CodeProvenance;
use concepts::Concept;
use reader::{Interpretation, Reader};
use survey::Survey;

/// The most files, and the most components, that an entry lists.
const LISTED_PLACES: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MiningOptions {
    /// The session's own expansions, in lower case. They beat all other evidence.
    pub abbreviations: BTreeMap<String, String>,
    pub provenance: Option<CodeProvenance>,
}

/// Proposes terms from one analysis. It does no work until it is first asked.
pub struct Miner {
    analysis: Arc<Analysis>,
    options: MiningOptions,
    survey: OnceLock<Survey>,
    /// For each of the survey's declared names.
    concepts: OnceLock<Vec<Concept>>,
}

/// How an identifier reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The split, before expansion.
    pub words: Vec<String>,
    pub business_name: String,
    pub confidence: Confidence,
    /// Abbreviation and expansion.
    pub expansions: Vec<(String, String)>,
}

impl Miner {
    pub fn new(analysis: Arc<Analysis>, options: &MiningOptions) -> Self {
        Self { analysis, options: options.clone(), survey: OnceLock::new(), concepts: OnceLock::new() }
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// Surveys the code now, so that threads which then read side by side do not each do it.
    pub fn prepare(&self) {
        self.survey();
    }

    /// The first guess, most useful first.
    pub fn glossary(&self) -> Glossary {
        let reader = self.reader();
        let terms = self.survey().declared.par_iter().filter(|declared| declared.is_term);
        let proposals =
            terms.map(|declared| (declared.impact, self.entry(&declared.name, reader.read(&declared.name))));
        ranking::in_order(proposals.collect()).collect()
    }

    pub fn read(&self, identifier: &str) -> Reading {
        let read = self.reader().read(identifier);
        let expansions =
            read.parts.iter().filter_map(|part| Some((part.short.to_string(), part.expansion()?.to_owned())));
        Reading {
            expansions: expansions.collect(),
            words: read.words.iter().map(|&word| word.to_owned()).collect(),
            business_name: read.business_name,
            confidence: read.confidence,
        }
    }

    /// A proposal for any identifier, plain or qualified, whether or not the code has it.
    pub fn propose(&self, identifier: &str) -> Entry {
        self.entry(identifier, self.reader().read(identifier))
    }

    /// How much the term matters to an analyst; stored and displayed data come first. A cheap look-up.
    pub fn impact(&self, identifier: &str) -> f32 {
        self.survey().find_term(identifier).map_or(ranking::UNDECLARED_IMPACT, |declared| declared.impact)
    }

    /// Taking the survey is parallel work. It must not run inside the cell's own initialiser, where
    /// a worker that stole another caller's job would wait for itself.
    fn survey(&self) -> &Survey {
        self.survey.get().unwrap_or_else(|| {
            let survey = Survey::take(&self.analysis, &self.options);
            self.survey.get_or_init(|| survey)
        })
    }

    fn reader(&self) -> Reader<'_> {
        Reader { analysis: &self.analysis, survey: self.survey(), team: &self.options.abbreviations }
    }

    fn entry(&self, identifier: &str, read: Interpretation) -> Entry {
        let analysis = &*self.analysis;
        let places = || read.sites.iter().take(LISTED_PLACES).map(|site: &Site| site.component);
        Entry {
            definition: read.definition.map(|comment| comment.text).unwrap_or_default(),
            category: read.sites.first().map_or(Category::Field, |&site| selection::category(analysis, site)),
            confidence: read.confidence,
            source_files: sorted(places().map(|place| analysis.file_of(place).path.clone())),
            component_ids: sorted(places().map(|place| analysis[place].id.clone())),
            ..Entry::new(identifier, read.business_name)
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.dedup();
    items.shrink_to_fit();
    items
}
