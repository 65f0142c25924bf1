//! Terms: the curated glossary, the miner that proposes entries with their evidence and
//! confidence, where terms occur, and the rules for definitions.

pub mod definitions;

mod concept;
mod declarations;
mod entry;
mod files;
mod meaning;
mod miner;
mod occurrences;
mod phrases;
mod qualified;
mod review;
mod term_facts;
mod terms;

pub use concept::{Concept, qualified_name};
pub use declarations::{Site, declaration, declarations, sites, sites_by_use};
pub use entry::{Band, Category, Confidence, Entry, Link, Status, Wording};
pub use files::{Content, Fingerprint, Format, Returned, concept_table, read_abbreviations};
pub use miner::{Abbreviation, Evidence, Miner, MiningOptions};
pub use occurrences::{components_using, terms_in, uses_in_all};
pub use qualified::{Qualified, owners};
pub use review::{Spellings, worded_like};
pub use term_facts::TermFacts;
pub use terms::Glossary;
