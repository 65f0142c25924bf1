//! Rows of text as spreadsheets save them.

use std::path::Path;

use crate::base::files::{FileError, table};

pub const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub struct Row {
    pub line: usize,
    /// With our guard against formulas taken off.
    pub cells: Vec<String>,
    /// Whether the file ends inside one of its quoted cells.
    pub is_in_quotes: bool,
    /// Whether the file ends in it, with no line end.
    pub is_unended: bool,
}

impl Row {
    /// The cell in this column, trimmed. A short row has empty cells.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn error(&self, path: &Path, cause: impl Into<String>, fix: &str) -> FileError {
        FileError::new(path, cause, fix).at_line(self.line)
    }
}

/// The rows of `text` that hold anything.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut records = reader.into_records().flatten().peekable();
    let rows = std::iter::from_fn(move || {
        let record = records.next()?;
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        // The reader's position is before the empty lines that it passed over.
        let rest = text.get(byte..).unwrap_or_default();
        let empty_lines =
            rest.chars().take_while(|c| matches!(c, '\r' | '\n')).filter(|&c| c == '\n').count();
        let is_last = records.peek().is_none();
        let is_in_quotes = is_last && ends_in_quotes(rest, separator);
        let cells = record.iter().map(|cell| table::from_cell(cell).to_owned()).collect();
        Some(Row {
            line: line + empty_lines,
            cells,
            is_in_quotes,
            is_unended: is_last && !text.ends_with('\n'),
        })
    });
    // A table copied from a chat or a wiki page comes inside a Markdown fence.
    rows.filter(|row| !row.cell(0).starts_with("```") && row.cells.iter().any(|cell| !cell.trim().is_empty()))
}

/// Whether a quoted cell of `row` is never closed. The reader would take all the rest as its text.
fn ends_in_quotes(row: &str, separator: u8) -> bool {
    let (mut is_open, mut may_open) = (false, true);
    for byte in row.bytes() {
        if byte == b'"' && (is_open || may_open) {
            (is_open, may_open) = (!is_open, true);
        } else {
            may_open = byte == separator || byte == b'\n';
        }
    }
    is_open
}

/// A heading in lower case with only its letters and digits, so that `Business Name` and
/// `business_name` agree.
pub fn plain_heading(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
