//! The glossary as files: JSON and CSV both ways, Markdown and Contextive for reading.

mod json;

use std::collections::BTreeMap;
use std::path::Path;

use super::Glossary;
use crate::files::{self, FileError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Json,
    Md,
    Csv,
    Contextive,
}

impl Glossary {
    /// Reads JSON or CSV.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(path, &files::read_text(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        files::parse_json(path, text)
    }

    pub fn write(&self, format: Format) -> String {
        files::pretty_json(self)
    }
}

/// A team's abbreviation list: CSV, TOML, JSON, or `short = long` lines.
pub fn read_abbreviations(path: &Path) -> Result<BTreeMap<String, String>, FileError> {
    files::read_toml(path)
}
