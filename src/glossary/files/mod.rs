//! The glossary as files: JSON and CSV both ways, Markdown and Contextive for reading.

mod abbreviations;
mod contextive;
mod csv;
mod json;
mod markdown;
mod sheet;

use std::path::Path;

pub use abbreviations::read_abbreviations;

use super::Glossary;
use crate::base::files::{self, FileError};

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
        let text = text.trim_start_matches('\u{feff}');
        let is_named_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let first_line = text.lines().next().unwrap_or_default();
        let looks_like_table = first_line.to_lowercase().contains("identifier") && !first_line.contains('{');
        if text.trim_start().starts_with('{') || is_named_json && !looks_like_table {
            files::parse_json(path, text)
        } else {
            csv::parse(path, text)
        }
    }

    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Json => files::pretty_json(self),
            Format::Md => markdown::write(self),
            Format::Csv => csv::write(self),
            Format::Contextive => contextive::write(self),
        }
    }
}
