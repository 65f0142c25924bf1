//! What a sheet's row held when it was exported, as one short hash for each cell.
//!
//! It lets a merge tell who changed a cell: the sheet's reader, the session since, or both.

use std::fmt;

use serde_json::Value;

use super::Returned;
use crate::glossary::Entry;

#[derive(Clone, Debug)]
pub enum Fingerprint {
    /// `v`, then a hash of the column and one of the value for each cell that is not empty, then `v`.
    /// The letters keep a spreadsheet from taking it for a number, and show that it is whole.
    Cells(String),
    /// `w`, then four digits for each of [`Entry::WORDING`]. Sheets of codebrief 0.1 carry this.
    Wording(String),
}

const COLUMN_DIGITS: usize = 4;
const VALUE_DIGITS: usize = 8;
const CELL_DIGITS: usize = COLUMN_DIGITS + VALUE_DIGITS;
const WORDING_DIGITS: usize = 4;

impl Fingerprint {
    pub(super) fn of(entry: &Entry, is_rejected: bool) -> Self {
        let mut cells = entry.content();
        cells.insert("identifier".to_owned(), entry.identifier.to_lowercase().into());
        cells.extend(Returned::review_cells(entry, is_rejected).map(|(key, text)| (key.to_owned(), text)));
        let texts = cells.iter().map(|(key, value)| (key, Self::words(value)));
        let filled = texts.filter(|(_, text)| !text.is_empty());
        Self::Cells(filled.map(|(key, text)| hash(key, COLUMN_DIGITS) + &hash(&text, VALUE_DIGITS)).collect())
    }

    /// `None` also for the fingerprint of another term, as in a row that was copied to add a new one.
    pub(super) fn parse(cell: &str, identifier: &str) -> Option<Self> {
        let cell = cell.to_ascii_lowercase();
        let is_hex = |digits: &&str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        if let Some(digits) = cell.strip_prefix('w').filter(is_hex) {
            return (digits.len() == Entry::WORDING.len() * WORDING_DIGITS)
                .then(|| Self::Wording(digits.into()));
        }
        let digits = cell.strip_prefix('v')?.strip_suffix('v').filter(is_hex)?;
        let parsed = Self::Cells(digits.to_owned());
        parsed.had("identifier", &identifier.to_lowercase().into())?.then_some(parsed)
    }

    pub(super) fn is_cut_off(cell: &str) -> bool {
        cell.starts_with('w') && cell.len() <= Entry::WORDING.len() * WORDING_DIGITS
            || cell.strip_prefix('v').is_some_and(|rest| !rest.ends_with('v'))
    }

    /// Whether the cell of `key` held `value`. `None` if this fingerprint does not cover that cell.
    pub fn had(&self, key: &str, value: &Value) -> Option<bool> {
        let text = Self::words(value);
        match self {
            Self::Cells(digits) => {
                let column = hash(key, COLUMN_DIGITS);
                let mut cells = digits.as_bytes().chunks(CELL_DIGITS);
                Some(match cells.find_map(|cell| cell.strip_prefix(column.as_bytes())) {
                    Some(held) => held == hash(&text, VALUE_DIGITS).as_bytes(),
                    None => text.is_empty(),
                })
            }
            Self::Wording(digits) => {
                let at = Entry::WORDING.iter().position(|known| *known == key)? * WORDING_DIGITS;
                Some(digits[at..].starts_with(&hash(&text, WORDING_DIGITS)))
            }
        }
    }

    /// A value without its layout, since spreadsheets change line ends and people pad cells.
    pub fn words(value: &Value) -> String {
        let text = match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(Self::words).collect::<Vec<_>>().join(";"),
            other => other.to_string(),
        };
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cells(digits) => write!(f, "v{digits}v"),
            Self::Wording(digits) => write!(f, "w{digits}"),
        }
    }
}

fn hash(text: &str, digits: usize) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..digits].to_owned()
}
