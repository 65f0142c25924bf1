//! Projections say who the reader is. This folder finds, loads and validates them, and compiles
//! them into prompt slots.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Projection {
    pub name: String,
    pub description: String,
    pub clustering_goal: String,
    pub clustering_examples: String,
    /// Which way the first guess cuts. Ours; a CodeWiki projection has the default.
    pub grouping: GroupingStyle,
    pub code_provenance: Option<CodeProvenance>,
    pub max_depth_override: Option<u32>,
    /// A module tree, left as JSON for `grouping` to read.
    pub saved_grouping: Option<serde_json::Value>,
    /// Resolved against the projection's own file, then the source folder.
    pub glossary_path: Option<PathBuf>,
    pub output_artifacts: Vec<Artifact>,
    pub definitions: DefinitionOptions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GroupingStyle {
    /// Follow folders and build units.
    #[default]
    Structure,
    /// Cut across layers, so that an order's entity, service and screen meet.
    Business,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Artifact {
    Documentation,
    DataDictionary,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CodeProvenance {
    pub source_language: String,
    pub transpilation_tool: String,
    /// Pattern (`WS_*`) to meaning.
    pub naming_conventions: IndexMap<String, String>,
    pub runtime_library_packages: Vec<String>,
    pub known_boilerplate_patterns: Vec<String>,
}

mod definition_options;
pub use definition_options::DefinitionOptions;

impl Projection {
    /// Finds a projection by path or by name, for the source folder `root`.
    pub fn find(name_or_path: &str, root: &Path) -> anyhow::Result<Self> {
        todo!()
    }

    /// Every projection that `find` would give by name, and a warning for each broken file.
    pub fn available(root: &Path) -> (Vec<Self>, Vec<String>) {
        todo!()
    }

    /// Whether this is a built-in as shipped. A session names those, and carries a copy of any other.
    pub fn is_built_in(&self) -> bool {
        todo!()
    }

    /// Parses and validates the text of a projection file; the extension of `path` gives the format.
    pub fn parse(path: &Path, text: &str) -> anyhow::Result<Self> {
        todo!()
    }

    /// JSON with no nulls, unknown keys included, that `parse` and CodeWiki both read.
    pub fn to_json(&self) -> String {
        todo!()
    }
}
