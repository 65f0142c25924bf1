//! Tolerant scanners for COBOL, JCL, BMS, CSD, SQL and NATURAL, and the links between them.
//!
//! A scanner reads one file into components and the [`Facts`] that they state about other members.
//! Once every file is read, [`link`] turns those facts into dependencies, layouts and data access.
//! No scanner rejects its input: what it does not understand, it steps over.

mod bms;
mod builder;
mod cobol;
mod comments;
mod csd;
pub mod ebcdic;
mod expansion;
mod facts;
mod invariants;
mod jcl;
mod link;
mod logic;
mod natural;
mod operands;
mod recognise;
pub mod records;
mod restated_map;
mod screen;
mod sql;
mod statements;

#[cfg(test)]
mod tests;

use compact_str::CompactString;

use super::token;
use crate::facts::{Declaration, LanguageProfile, Lines};

pub(super) use bms::folded;
pub(super) use builder::member_name;
pub(super) use comments::Comments;
pub use facts::Facts;
pub use invariants::check_scanners;
pub use link::link;
pub(super) use restated_map::restated_map;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cobol,
    Jcl,
    Bms,
    Csd,
    Sql,
    Natural,
}

impl Language {
    pub const ALL: &[Self] = &[Self::Cobol, Self::Jcl, Self::Bms, Self::Csd, Self::Sql, Self::Natural];

    /// In lower case, as `analyze` prints it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cobol => "cobol",
            Self::Jcl => "jcl",
            Self::Bms => "bms",
            Self::Csd => "csd",
            Self::Sql => "sql",
            Self::Natural => "natural",
        }
    }

    pub fn profile(self) -> LanguageProfile {
        LanguageProfile { qualifies_with_of: self == Self::Cobol, ..LanguageProfile::MAINFRAME }
    }

    /// Whether a file of this name is worth reading to see if it is mainframe source.
    pub fn may_be(path: &str) -> bool {
        recognise::may_be(path)
    }

    /// The language of a file for which `may_be` holds, from its extension or its content.
    pub fn recognise(path: &str, text: &str) -> Option<Self> {
        recognise::language(path, text)
    }

    /// Reads one file. Unless it is blank, it has a declaration. `text` is decoded and masked.
    pub fn scan(self, path: &str, text: &str) -> Scanned {
        if text.trim().is_empty() {
            return Scanned::default();
        }
        let file = builder::File::new(path, text);
        match self {
            Self::Cobol => cobol::scan(&file),
            Self::Jcl => jcl::scan(&file),
            Self::Bms => bms::scan(&file),
            Self::Csd => csd::scan(&file),
            Self::Sql => sql::scan(&file),
            Self::Natural => natural::scan(&file),
        }
    }

    /// The text that prompts show: sequence columns, padding and withheld data dropped, with every
    /// line in its place.
    pub fn clean(self, text: &str) -> String {
        match self {
            Self::Cobol => cobol::clean(text),
            Self::Jcl => jcl::clean(text),
            Self::Bms => bms::clean(text),
            Self::Natural => natural::clean(text),
            Self::Csd | Self::Sql => joined(text.lines().map(without_sequence_number)),
        }
    }
}

/// What one file says by itself.
#[derive(Debug, Default)]
pub struct Scanned {
    /// In source order, with distinct names. Each becomes a component.
    pub declarations: Vec<Declaration>,
    /// For each declaration, the identifiers in its code with their counts.
    pub mentions: Vec<Vec<(CompactString, u32)>>,
    /// The licence header, which prompts leave out.
    pub licence: Option<Lines>,
    /// What the user should know, such as data that was withheld.
    pub warnings: Vec<String>,
    pub facts: Facts,
}

/// `line` cut after this many characters.
fn split_at_column(line: &str, column: usize) -> (&str, &str) {
    match line.as_bytes().get(..column) {
        None => (line, ""),
        Some(start) if start.is_ascii() => line.split_at(column),
        Some(_) => line.split_at(line.char_indices().nth(column).map_or(line.len(), |(at, _)| at)),
    }
}

/// `line` without the number that an editor left in columns 73 to 80.
pub(super) fn without_sequence_number(line: &str) -> &str {
    let (code, tail) = split_at_column(line.trim_end(), 72);
    let is_number = tail.len() == 8 && tail.bytes().skip(3).all(|byte| byte.is_ascii_digit());
    if is_number { code } else { line }
}

/// The lines as one text, without their trailing blanks.
pub(super) fn joined(lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    lines.into_iter().fold(String::new(), |text, line| text + line.as_ref().trim_end() + "\n")
}
