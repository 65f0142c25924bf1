//! Tolerant scanners for COBOL, JCL, BMS, CSD, SQL and NATURAL, and the links between them.

use serde::{Deserialize, Serialize};

use super::{Analysis, Declaration, FileIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    Cobol,
}

impl Language {
    pub const ALL: &[Self] = &[Self::Cobol];

    /// In lower case, as `analyze` prints it.
    pub fn name(self) -> &'static str {
        "cobol"
    }

    /// Whether a file of this name is worth reading to see if it is mainframe source.
    pub fn may_be(path: &str) -> bool {
        false
    }

    /// The language of a file for which `may_be` holds, from its extension or its content.
    pub fn recognise(path: &str, text: &str) -> Option<Self> {
        None
    }

    /// Reads one file. `text` is decoded and masked.
    pub fn scan(self, path: &str, text: &str) -> Scanned {
        todo!()
    }

    /// The text that prompts show: sequence columns, padding and withheld data dropped, with every
    /// line in its place.
    pub fn clean(self, text: &str) -> String {
        todo!()
    }
}

/// What one file says by itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scanned {
    /// In source order, with distinct names. Each becomes a component.
    pub declarations: Vec<Declaration>,
    /// For each declaration, the identifiers in its code with their counts.
    pub mentions: Vec<Vec<(compact_str::CompactString, u32)>>,
    /// The licence header, which prompts leave out.
    pub licence: Option<super::Lines>,
    /// What the user should know, such as data that was withheld.
    pub warnings: Vec<String>,
    pub facts: Facts,
}

/// What a file refers to, kept until all files are read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {}

/// Layout and values of a data item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataItem {
    /// The literals of an 88 level or a `VALUE` clause.
    pub values: Vec<String>,
}

/// Adds dependencies, data access, entry points, layouts and unresolved names to `analysis`. Its
/// components and names exist by now; the caller sorts and merges dependencies afterwards.
pub fn link(analysis: &mut Analysis, files: Vec<(FileIndex, Facts)>) {}
