//! The miner: the glossary's first guess, and what it knows of any one identifier.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::concepts::{Concepts, FoundConcept, is_noise};
use super::evidence::{self, Evidence};
use super::kinds;
use super::reader::Reader;
use super::survey::Survey;
use crate::facts::Analysis;
use crate::glossary::concept::qualified_name;
use crate::glossary::declarations::Site;
use crate::glossary::entry::{Category, Confidence, Entry, Link};
use crate::glossary::qualified::Qualified;
use crate::glossary::terms::Glossary;
use crate::projection::CodeProvenance;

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
    concepts: OnceLock<Concepts>,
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

    /// Does its work now, so that threads which then read side by side do not each do it.
    pub fn prepare(&self) {
        self.concepts();
    }

    pub fn is_prepared(&self) -> bool {
        self.concepts.get().is_some()
    }

    /// The first guess: each concept's spellings and then its values, the most important concept first.
    pub fn glossary(&self) -> Glossary {
        let entries = |concept: &FoundConcept| {
            let declared = concept
                .spellings
                .iter()
                .map(|spelling| spelling.declared)
                .chain(concept.values.iter().copied());
            declared.map(|declared| self.entry_in(concept, declared)).collect::<Vec<_>>()
        };
        self.concepts().all.par_iter().flat_map_iter(entries).collect::<Vec<_>>().into_iter().collect()
    }

    /// An entry for each name that the first guess leaves out, in the order of the code.
    pub fn plumbing(&self) -> Vec<Entry> {
        let (names, concepts) = (self.survey().names(), self.concepts());
        let others = names.all.par_iter().enumerate();
        let others = others.filter(|(at, declared)| {
            concepts.of(*at).is_none() && !is_noise(&self.analysis, names, declared)
        });
        others.map(|(_, declared)| self.entry_alone(&declared.name)).collect()
    }

    /// A cryptic identifier reads as the concept that it spells.
    pub fn read(&self, identifier: &str) -> Reading {
        let read = self.reader().read(identifier);
        let expansions =
            read.parts.iter().filter_map(|part| Some((part.short.to_string(), part.expansion()?.to_owned())));
        let (business_name, confidence) = match self.borrowed_meaning(identifier) {
            Some(entry) => (entry.business_name, entry.confidence),
            None => (read.business_name.clone(), read.confidence),
        };
        Reading {
            expansions: expansions.collect(),
            words: read.words.iter().map(|&word| word.to_owned()).collect(),
            business_name,
            confidence,
        }
    }

    /// A proposal for any identifier, plain or qualified, whether or not the code has it.
    pub fn propose(&self, identifier: &str) -> Entry {
        match self.home(identifier) {
            Some((concept, declared)) => self.entry_in(concept, declared),
            None => self.entry_alone(identifier),
        }
    }

    /// A proposal for an identifier as a concept of its own.
    pub fn entry_alone(&self, identifier: &str) -> Entry {
        let read = self.reader().read(identifier);
        Entry {
            definition: read.definition.map(|comment| comment.text).unwrap_or_default(),
            confidence: read.confidence,
            ..self.placed(identifier, read.business_name, &read.sites)
        }
    }

    /// Where the name and the definition came from.
    pub fn evidence(&self, identifier: &str) -> Vec<Evidence> {
        let mut all = evidence::of_reading(&self.analysis, identifier, &self.reader().read(identifier));
        if let Some(entry) = self.borrowed_meaning(identifier) {
            let text = format!("it exchanges values with {}", entry.link.concept);
            all.insert(0, Evidence::new("same value", text, None, entry.confidence.value() as f32));
        }
        let definition = self.home(identifier).and_then(|(concept, _)| concept.definition.as_ref());
        if let Some(found) =
            definition.filter(|found| !all.iter().any(|known| known.text.starts_with(&found.text)))
        {
            all.insert(
                0,
                Evidence::new("definition", format!("{} ({})", found.text, found.source), None, 0.8),
            );
        }
        all
    }

    /// The `path:line` of the comment or the sentence that an entry has as its definition.
    pub fn definition_source(&self, entry: &Entry) -> Option<&str> {
        let definition = self.home(&entry.identifier)?.0.definition.as_ref()?;
        (definition.text == entry.definition).then_some(&definition.source)
    }

    /// How much the term's concept matters to an analyst. Plumbing has none.
    pub fn impact(&self, identifier: &str) -> f32 {
        self.home(Qualified::parse(identifier).name).map_or(0.0, |(concept, _)| concept.importance)
    }

    /// The qualified identifiers (`Order.price`) that a term could be split into.
    pub fn senses(&self, identifier: &str) -> Vec<String> {
        let declared = self.survey().names().find(Qualified::parse(identifier).name);
        let sites = declared.into_iter().flat_map(|declared| &declared.sites);
        let senses: IndexSet<String> = sites.filter_map(|&site| self.sense(site)).collect();
        if senses.len() < 2 {
            Vec::new()
        } else {
            senses.into_iter().filter(|sense| sense != identifier).collect()
        }
    }

    fn sense(&self, site: Site) -> Option<String> {
        let (name, owners) = (site.name(&self.analysis), site.owners(&self.analysis).collect::<Vec<_>>());
        match (self.analysis.file_of(site.component).profile().qualifies_with_of, owners.as_slice()) {
            (true, [.., record, _] | [record]) => Some(format!("{name} OF {record}")),
            (_, owners) => Some(format!("{}.{name}", owners.first()?)),
        }
    }

    /// Surveying is parallel work. It must not run inside the cell's own initialiser, where a worker
    /// that stole another caller's job would wait for itself.
    fn survey(&self) -> &Survey {
        self.survey.get().unwrap_or_else(|| {
            let MiningOptions { abbreviations, provenance } = &self.options;
            let survey = Survey::take(&self.analysis, abbreviations.keys(), provenance.as_ref());
            self.survey.get_or_init(|| survey)
        })
    }

    fn concepts(&self) -> &Concepts {
        self.concepts.get().unwrap_or_else(|| {
            let concepts = Concepts::find(self.reader(), self.options.provenance.as_ref());
            self.concepts.get_or_init(|| concepts)
        })
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        Reader { analysis: &self.analysis, survey: self.survey(), team: &self.options.abbreviations }
    }

    /// An identifier's concept, and its own position among the declared names.
    fn home(&self, identifier: &str) -> Option<(&FoundConcept, usize)> {
        let declared = self.survey().names().position(identifier)?;
        Some((self.concepts().of(declared)?, declared))
    }

    /// The entry of a cryptic identifier that takes its name from another spelling.
    fn borrowed_meaning(&self, identifier: &str) -> Option<Entry> {
        let (concept, declared) = self.home(identifier)?;
        let mut others = concept.spellings[1..].iter();
        let borrows =
            !concept.spellings[0].is_cryptic && others.any(|it| it.declared == declared && it.is_cryptic);
        borrows.then(|| self.entry_in(concept, declared))
    }

    fn entry_in(&self, concept: &FoundConcept, declared: usize) -> Entry {
        let all = &self.survey().names().all;
        let (name, main) = (&all[declared], concept.spellings[0].declared);
        let link = |qualifier: &str, is_value| Link {
            concept: if concept.needs_link { all[main].name.to_string() } else { String::new() },
            qualifier: qualifier.to_owned(),
            is_value,
        };
        let Some(spelling) = concept.spellings.iter().find(|spelling| spelling.declared == declared) else {
            return Entry { link: link("", true), ..self.entry_alone(&name.name) };
        };
        Entry {
            definition: concept.definition.as_ref().map(|found| found.text.clone()).unwrap_or_default(),
            confidence: concept.confidence,
            link: link(&spelling.qualifier, false),
            ..self.placed(&name.name, qualified_name(&concept.name, &spelling.qualifier), &name.sites)
        }
    }

    fn placed(&self, identifier: &str, business_name: String, sites: &[Site]) -> Entry {
        let analysis = &*self.analysis;
        let places = || sites.iter().take(LISTED_PLACES).map(|site| site.component);
        Entry {
            category: sites.first().map_or(Category::Field, |&site| kinds::category(analysis, site)),
            source_files: sorted(places().map(|place| analysis.file_of(place).path.clone())),
            component_ids: sorted(places().map(|place| analysis[place].id.clone())),
            ..Entry::new(identifier, business_name)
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
