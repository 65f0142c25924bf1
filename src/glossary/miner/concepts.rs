//! Several names for one concept, and one name for several.

use std::hash::{Hash, Hasher};

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::own_words::lower_pieces;
use super::{Miner, selection};
use crate::glossary::declarations::Site;
use crate::glossary::qualified::Qualified;
use crate::glossary::{Category, Glossary};

/// Equal for names that read the same. An operation is never the same concept as a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Concept(u64);

impl Concept {
    pub fn of(business_name: &str, category: Category) -> Self {
        let mut hasher = FxHasher::default();
        (category == Category::Operation).hash(&mut hasher);
        for word in lower_pieces(business_name).filter(|word| !["the", "of"].contains(&word.as_str())) {
            if word == "identifier" { "id" } else { word.as_str() }.hash(&mut hasher);
        }
        Self(hasher.finish())
    }
}

impl Miner {
    /// The other terms of `glossary` that name the same concept, as `CUST-ID`, `WS-CUST-ID` and
    /// `custId` do. The link is between identifiers, so it outlasts the renaming of one.
    pub fn same_concept(&self, glossary: &Glossary, identifier: &str) -> Vec<String> {
        let (concept, survey) = (self.concept(identifier), self.survey());
        let concepts = self.concepts.get().unwrap_or_else(|| {
            let concepts = survey.declared.par_iter().map(|declared| self.concept(&declared.name)).collect();
            self.concepts.get_or_init(|| concepts)
        });
        let declared = survey.declared.iter().zip(concepts).filter(|(_, other)| **other == concept);
        let added = glossary.unplaced().map(|entry| entry.identifier.as_str());
        let added = added.filter(|name| survey.position(name).is_none() && self.concept(name) == concept);
        let names = declared.map(|(declared, _)| declared.name.as_str()).chain(added);
        names.filter(|name| *name != identifier && glossary.get(name).is_some()).map(str::to_owned).collect()
    }

    /// The qualified identifiers (`Order.price`) that a term could be split into.
    pub fn senses(&self, identifier: &str) -> Vec<String> {
        let declared = self.survey().find(Qualified::parse(identifier).name);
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

    fn concept(&self, identifier: &str) -> Concept {
        let read = self.reader().read(identifier);
        let category =
            read.sites.first().map_or(Category::Field, |&site| selection::category(&self.analysis, site));
        Concept::of(&read.business_name, category)
    }
}
