//! What the flags ask for, and how it meets a session's settings.

use std::path::PathBuf;

use crate::facts::Corrections;
use crate::session::{DocType, Settings};

/// What the flags ask for. Flags beat the session, and the session beats the projection.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// A source folder or a session folder.
    pub path: PathBuf,
    /// Whether the user gave no path, so that a session folder may name its own source.
    pub path_is_default: bool,
    pub session: Option<String>,
    /// Whether it is an error that `session` was never saved.
    pub session_must_exist: bool,
    pub fresh: bool,
    pub projection: Option<String>,
    pub load_grouping: Option<PathBuf>,
    pub load_glossary: Option<PathBuf>,
    pub merge_glossary: Option<PathBuf>,
    pub merge_grouping: Option<PathBuf>,
    pub load_templates: bool,
    pub place_new: bool,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub focus: Vec<String>,
    pub keep_generated: bool,
    pub mask: Vec<String>,
    pub abbreviations: Option<PathBuf>,
    pub corrections: Corrections,
    pub instructions: Option<String>,
    pub language: Option<String>,
    pub doc_type: Option<DocType>,
    pub max_token_per_module: Option<usize>,
    pub max_token_per_leaf_module: Option<usize>,
    pub max_depth: Option<u32>,
    pub granularity: Option<i8>,
    pub no_tools: bool,
    pub encoding: Option<String>,
    pub no_cache: bool,
}

impl OpenOptions {
    pub(super) fn named_files(&self) -> impl Iterator<Item = &PathBuf> {
        [
            &self.load_grouping,
            &self.load_glossary,
            &self.merge_glossary,
            &self.merge_grouping,
            &self.abbreviations,
        ]
        .into_iter()
        .flatten()
    }

    /// `settings` with the flags laid over them. Masking patterns add up, so that a flag never
    /// uncovers what the session hides.
    pub(super) fn settings_over(&self, settings: &Settings) -> anyhow::Result<Settings> {
        let patterns =
            |flag: &Vec<String>, saved: &Vec<String>| if flag.is_empty() { saved } else { flag }.clone();
        let mut merged = Settings {
            include: patterns(&self.include, &settings.include),
            exclude: patterns(&self.exclude, &settings.exclude),
            focus: patterns(&self.focus, &settings.focus),
            keep_generated: self.keep_generated || settings.keep_generated,
            encoding: self.encoding.clone().or_else(|| settings.encoding.clone()),
            instructions: self.instructions.clone().unwrap_or_else(|| settings.instructions.clone()),
            language: self.language.clone().unwrap_or_else(|| settings.language.clone()),
            doc_type: self.doc_type.or(settings.doc_type),
            max_token_per_module: self.max_token_per_module.unwrap_or(settings.max_token_per_module),
            max_token_per_leaf_module: self
                .max_token_per_leaf_module
                .unwrap_or(settings.max_token_per_leaf_module),
            max_depth: self.max_depth.or(settings.max_depth),
            granularity: self.granularity.unwrap_or(settings.granularity),
            tools: settings.tools && !self.no_tools,
            ..settings.clone()
        };
        merged.mask.extend(self.mask.iter().filter(|pattern| !settings.mask.contains(pattern)).cloned());
        merged.corrections.extend(self.corrections.clone());
        if let Some(path) = &self.abbreviations {
            merged.abbreviations.extend(crate::glossary::read_abbreviations(path)?);
        }
        Ok(merged)
    }
}
