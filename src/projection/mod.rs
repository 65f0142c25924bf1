//! Projections say who the reader is. This folder finds, loads and validates them; the templates
//! beside the built-in ones turn their fields into prompt slots.

mod catalogue;
mod definition_options;
mod parse;

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use catalogue::{Listed, SHIPPED, list, locate};
pub use definition_options::{DefinitionOptions, Language};

/// Serialises as templates see it; [`Projection::to_json`] gives the file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Projection {
    pub name: String,
    pub description: String,
    pub clustering_goal: String,
    pub clustering_examples: String,
    /// Which way the first guess cuts. Where a file does not say, it follows from the reader.
    pub grouping: GroupingStyle,
    pub code_provenance: Option<CodeProvenance>,
    pub framework_context: String,
    pub objectives_override: String,
    pub audience: String,
    pub perspective: String,
    pub doc_objectives: Vec<String>,
    /// Objectives that only a prompt with code can meet. Templates find them among `doc_objectives` there.
    pub code_objectives: Vec<String>,
    pub doc_anti_objectives: Vec<String>,
    pub detail_level: DetailLevel,
    pub supplementary_file_patterns: Vec<String>,
    pub supplementary_file_role: String,
    pub max_depth_override: Option<u32>,
    /// A module tree, left as JSON for `grouping` to read.
    #[serde(skip)]
    pub saved_grouping: Option<Value>,
    /// Resolved against the projection's own file, then the source folder.
    #[serde(skip)]
    pub glossary_path: Option<PathBuf>,
    pub output_artifacts: Vec<Artifact>,
    pub definitions: DefinitionOptions,
    /// What the file says, unknown keys included and nulls left out. The fields above are read from it.
    #[serde(skip)]
    pub document: Map<String, Value>,
}

/// Projections are equal when their files say the same, wherever those lie.
impl PartialEq for Projection {
    fn eq(&self, other: &Self) -> bool {
        self.document == other.document
    }
}

impl Eq for Projection {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupingStyle {
    /// Follow folders and build units.
    #[default]
    Structure,
    /// Cut across layers, so that an order's entity, service and screen meet.
    Business,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DetailLevel {
    #[default]
    Standard,
    Detailed,
    Concise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Artifact {
    Documentation,
    DataDictionary,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CodeProvenance {
    pub source_language: String,
    pub transpilation_tool: String,
    /// Pattern (`WS_*`) to meaning.
    pub naming_conventions: IndexMap<String, String>,
    pub runtime_library_packages: Vec<String>,
    pub known_boilerplate_patterns: Vec<String>,
}

impl Projection {
    /// JSON with no nulls, unknown keys included, that `parse` and CodeWiki both read.
    pub fn to_json(&self) -> String {
        crate::base::files::pretty_json(&self.document)
    }
}

/// A pattern of `supplementary_file_patterns`. One with no `/` matches a file name in any folder.
pub fn file_pattern(pattern: &str) -> Result<globset::Glob, globset::Error> {
    let pattern = pattern.trim().replace('\\', "/");
    let anywhere = if pattern.contains('/') { "" } else { "**/" };
    let pattern = format!("{anywhere}{}", pattern.trim_start_matches("./").trim_start_matches('/'));
    globset::GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(true).build()
}
