//! The glossary as files: JSON, CSV and Excel both ways, Markdown and Contextive for reading.

mod abbreviations;
mod concept_sheet;
mod contextive;
mod fingerprint;
mod json;
mod markdown;
mod returned;
mod sheet;

use std::path::Path;

pub use abbreviations::read_abbreviations;
pub use concept_sheet::concept_table;
pub use fingerprint::Fingerprint;
pub use json::Content;
pub use returned::Returned;

use super::Glossary;
use crate::base::files::table::Source;
use crate::base::files::{self, FileError};

/// The formats that are text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Md,
    Csv,
    Contextive,
}

impl Glossary {
    /// Reads JSON, CSV or a workbook.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_source(path, &Source::read(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        Self::from_source(path, &Source::Text(text.trim_start_matches('\u{feff}').to_owned()))
    }

    fn from_source(path: &Path, source: &Source) -> Result<Self, FileError> {
        if let Some(text) = json_in(path, source) {
            return files::parse_json(path, text);
        }
        let mut glossary = Self::default();
        for term in sheet::read(path, source)? {
            let is_rejected = term.is_rejected;
            glossary.append(term.into_entry(), is_rejected);
        }
        Ok(glossary)
    }

    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Json => files::pretty_json(self),
            Format::Md => markdown::write(self),
            Format::Csv => sheet::table(self).to_csv(),
            Format::Contextive => contextive::write(self),
        }
    }

    pub fn to_xlsx(&self) -> anyhow::Result<Vec<u8>> {
        sheet::table(self).to_xlsx()
    }
}

impl Returned {
    /// The terms of a sheet, or those of a JSON glossary that a person decided on.
    pub fn read(path: &Path) -> Result<Vec<Self>, FileError> {
        let source = Source::read(path)?;
        let Some(text) = json_in(path, &source) else { return sheet::read(path, &source) };
        let glossary: Glossary = files::parse_json(path, text)?;
        Ok(glossary
            .with_rejected()
            .filter_map(|(entry, is_rejected)| Self::from_json(entry, is_rejected))
            .collect())
    }
}

fn json_in<'a>(path: &Path, source: &'a Source) -> Option<&'a str> {
    let Source::Text(text) = source else { return None };
    let is_named_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let first_line = text.lines().next().unwrap_or_default();
    let looks_like_table = first_line.to_lowercase().contains("identifier") && !first_line.contains('{');
    (text.trim_start().starts_with('{') || is_named_json && !looks_like_table).then_some(text)
}
