//! Proposes terms from the code.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Category, Confidence, Entry, Glossary, Place};
use crate::analysis::{Analysis, MemberKind};
use crate::projection::CodeProvenance;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MiningOptions {
    /// The session's own expansions, in lower case. They beat all other evidence.
    pub abbreviations: BTreeMap<String, String>,
    pub provenance: Option<CodeProvenance>,
}

/// Proposes terms from one analysis. `Send + Sync`.
pub struct Miner {
    analysis: Arc<Analysis>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// "comment", "screen label", "dictionary".
    pub kind: &'static str,
    pub text: String,
    pub place: Option<Place>,
    pub confidence: Confidence,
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

#[derive(Clone, Debug, PartialEq)]
pub struct Abbreviation {
    pub short: String,
    /// `None` for a fragment that nothing explains.
    pub expansion: Option<String>,
    pub terms: Vec<String>,
}

impl Miner {
    pub fn new(analysis: Arc<Analysis>, options: &MiningOptions) -> Self {
        Self { analysis }
    }
    /// The first guess, most useful first.
    pub fn glossary(&self) -> Glossary {
        let mut names = BTreeSet::new();
        for component in &self.analysis.components {
            names.insert(component.declared.name.as_str());
            names.extend(component.declared.members.iter().map(|member| member.name.as_str()));
        }
        names.into_iter().filter(|name| name.len() > 2).map(|name| self.propose(name)).collect()
    }
    pub fn read(&self, identifier: &str) -> Reading {
        let words: Vec<String> = crate::text::words::pieces(identifier).map(str::to_owned).collect();
        let lower = words.join(" ").to_lowercase();
        let business_name = lower.chars().take(1).flat_map(char::to_uppercase).chain(lower.chars().skip(1));
        let confidence = Confidence::estimate(0.5);
        Reading { business_name: business_name.collect(), words, confidence, expansions: Vec::new() }
    }
    /// A proposal for any identifier, plain or qualified, whether or not the code has it.
    pub fn propose(&self, identifier: &str) -> Entry {
        let mut entry = Entry::new(identifier, self.read(identifier).business_name);
        if let Some(site) = super::declarations::sites(&self.analysis, identifier).first() {
            entry.definition = site.doc(&self.analysis).lines().next().unwrap_or_default().to_owned();
            entry.source_files.push(self.analysis.file_of(site.component).path.clone());
            entry.component_ids.push(self.analysis[site.component].id.clone());
            entry.category = match site.member(&self.analysis).map(|member| member.kind) {
                None | Some(MemberKind::Type) => Category::Entity,
                Some(MemberKind::Operation) => Category::Operation,
                Some(MemberKind::Field) => Category::Field,
                Some(MemberKind::Constant | MemberKind::Value) => Category::Constant,
            };
        }
        entry
    }
    pub fn evidence(&self, identifier: &str) -> Vec<Evidence> {
        Vec::new()
    }
    /// How much the term matters to an analyst; stored and displayed data come first. A cheap look-up.
    pub fn impact(&self, identifier: &str) -> f32 {
        1.0
    }
    /// The other terms of `glossary` that name the same concept.
    pub fn same_concept(&self, glossary: &Glossary, identifier: &str) -> Vec<String> {
        Vec::new()
    }
    /// The qualified identifiers (`Order.price`) that a term could be split into.
    pub fn senses(&self, identifier: &str) -> Vec<String> {
        Vec::new()
    }
    /// Most used first.
    pub fn abbreviations(&self, glossary: &Glossary) -> Vec<Abbreviation> {
        Vec::new()
    }
    /// Renames the unreviewed terms that hold one of these abbreviations, and says how many.
    pub fn rename_with(&self, glossary: &mut Glossary, abbreviations: &[String]) -> usize {
        0
    }
}
