//! Terms: the curated glossary, the miner that proposes entries with their evidence and
//! confidence, where terms occur, and the rules for definitions.

pub mod definitions;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::analysis::{Analysis, ComponentId, ComponentIndex};
use crate::files::FileError;
use crate::projection::CodeProvenance;
use crate::sign_off::SignOff;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub identifier: String,
    pub business_name: String,
    pub definition: String,
    pub category: Category,
    pub confidence: Confidence,
    pub source_files: Vec<String>,
    pub component_ids: Vec<ComponentId>,
    pub status: Status,
    pub synonyms: Vec<String>,
    pub reviewed: Option<SignOff>,
    /// The ontological or semantic category that its definition follows. May be empty.
    pub semantic_category: String,
    /// Keys that we do not know, kept for the next save.
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl Entry {
    pub fn is_reviewed(&self) -> bool {
        self.status != Status::Proposed
    }

    /// Whether the business name says no more than the identifier, and there is no definition.
    pub fn only_restates(&self) -> bool {
        todo!()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    Entity,
    Operation,
    Field,
    Constant,
}

impl Category {
    pub const ALL: [Self; 4] = [Self::Entity, Self::Operation, Self::Field, Self::Constant];

    pub fn as_str(self) -> &'static str {
        todo!()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Proposed,
    Accepted,
    Edited,
}

/// The chance, from 0 to 1, that a reviewer keeps the business name.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Confidence(f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Band {
    Red,
    Yellow,
    Green,
}

impl Confidence {
    /// `None` outside 0 to 1.
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=1.0).contains(&value).then_some(Self(value))
    }

    pub fn value(self) -> f64 {
        self.0
    }

    pub fn band(self) -> Band {
        todo!()
    }
}

/// Entries in their file order, which for a mined glossary is by usefulness. Cloning is cheap, and
/// so are an edit, `==` and `differences` between a glossary and its edited clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glossary {}

/// What a person types into the term form.
#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    pub business_name: String,
    pub definition: String,
    pub category: Category,
    pub synonyms: Vec<String>,
    pub semantic_category: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Json,
    Md,
    Csv,
    Contextive,
}

impl Glossary {
    pub fn len(&self) -> usize {
        todo!()
    }
    pub fn get(&self, identifier: &str) -> Option<&Arc<Entry>> {
        todo!()
    }
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        std::iter::empty()
    }
    pub fn rejected(&self) -> impl Iterator<Item = &Arc<Entry>> {
        std::iter::empty()
    }
    pub fn is_rejected(&self, identifier: &str) -> bool {
        todo!()
    }
    /// Adds an entry at the end, or replaces one in its place. Takes it out of `rejected`.
    pub fn put(&mut self, entry: Entry) {
        todo!()
    }
    /// Forgets a term, rejected or not.
    pub fn remove(&mut self, identifier: &str) {
        todo!()
    }
    /// Also brings back a rejected term.
    pub fn accept(&mut self, identifier: &str, sign_off: &SignOff) {
        todo!()
    }
    pub fn reword(&mut self, identifier: &str, wording: Wording, sign_off: &SignOff) {
        todo!()
    }
    pub fn reject(&mut self, identifier: &str, sign_off: &SignOff) {
        todo!()
    }
    /// The identifiers that were added, removed, changed, rejected or brought back.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        todo!()
    }
    /// Reads JSON or CSV.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        todo!()
    }
    pub fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        todo!()
    }
    pub fn write(&self, format: Format) -> String {
        todo!()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MiningOptions {
    /// The session's own expansions, in lower case. They beat all other evidence.
    pub abbreviations: BTreeMap<String, String>,
    pub provenance: Option<CodeProvenance>,
}

/// Proposes terms from one analysis. `Send + Sync`.
pub struct Miner {}

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// "comment", "screen label", "dictionary".
    pub kind: &'static str,
    pub text: String,
    pub place: Option<Place>,
    pub confidence: Confidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub component: ComponentIndex,
    pub line: u32,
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
        Self {}
    }
    /// The first guess, most useful first.
    pub fn glossary(&self) -> Glossary {
        Glossary::default()
    }
    pub fn read(&self, identifier: &str) -> Reading {
        let words: Vec<String> = crate::text::words::pieces(identifier).map(str::to_owned).collect();
        Reading { business_name: words.join(" "), words, confidence: Confidence(0.5), expansions: Vec::new() }
    }
    /// A proposal for any identifier, plain or qualified, whether or not the code has it.
    pub fn propose(&self, identifier: &str) -> Entry {
        todo!()
    }
    pub fn evidence(&self, identifier: &str) -> Vec<Evidence> {
        todo!()
    }
    /// How much the term matters to an analyst; stored and displayed data come first. A cheap look-up.
    pub fn impact(&self, identifier: &str) -> f32 {
        todo!()
    }
    /// The other terms of `glossary` that name the same concept.
    pub fn same_concept(&self, glossary: &Glossary, identifier: &str) -> Vec<String> {
        todo!()
    }
    /// The qualified identifiers (`Order.price`) that a term could be split into.
    pub fn senses(&self, identifier: &str) -> Vec<String> {
        todo!()
    }
    /// Most used first.
    pub fn abbreviations(&self, glossary: &Glossary) -> Vec<Abbreviation> {
        todo!()
    }
    /// Renames the unreviewed terms that hold one of these abbreviations, and says how many.
    pub fn rename_with(&self, glossary: &mut Glossary, abbreviations: &[String]) -> usize {
        todo!()
    }
}

/// A team's abbreviation list: CSV, TOML, JSON, or `short = long` lines.
pub fn read_abbreviations(path: &Path) -> Result<BTreeMap<String, String>, FileError> {
    todo!()
}

#[derive(Clone, Debug)]
pub struct TermUse {
    pub entry: Arc<Entry>,
    pub uses: u32,
}

/// The terms that occur in these components, each in the sense that this code uses, most useful
/// first. The order depends on these components and entries alone.
pub fn terms_in(analysis: &Analysis, glossary: &Glossary, components: &[ComponentIndex]) -> Vec<TermUse> {
    todo!()
}

/// The components in which a term (plain, qualified or a phrase) occurs, sorted.
pub fn components_using(analysis: &Analysis, identifier: &str) -> Vec<ComponentIndex> {
    todo!()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TermDeclaration {
    pub place: Place,
    pub type_name: String,
    /// The declaring line or signature, with white space folded.
    pub text: String,
}

/// Where a term is declared, the most telling place first.
pub fn declarations(analysis: &Analysis, identifier: &str) -> Vec<TermDeclaration> {
    todo!()
}
