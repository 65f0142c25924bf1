//! Rows of cells, as spreadsheets save them.

use std::io::{Cursor, Read};
use std::path::Path;

use calamine::{Data, Reader};

use super::guard::unguarded;
use crate::base::files::{FileError, read_text};

const MAX_WORKBOOK_MEGABYTES: u64 = 32;

/// What a file that may hold a table turned out to be.
pub enum Source {
    Text(String),
    /// The rows of each tab.
    Workbook(Vec<Vec<Row>>),
}

impl Source {
    /// A workbook (`.xlsx`, `.xls`, `.ods`) is known by its first bytes, whatever its name.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        const WORKBOOK_STARTS: [[u8; 4]; 2] = [*b"PK\x03\x04", *b"\xd0\xcf\x11\xe0"];
        let mut start = [0; 4];
        // A pipe can be read only once, so it is taken for text.
        let is_workbook = path.is_file()
            && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && WORKBOOK_STARTS.contains(&start);
        if is_workbook { tabs(path).map(Self::Workbook) } else { read_text(path).map(Self::Text) }
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    /// Its line in a text, or its row in a workbook.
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

    fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }
}

fn tabs(path: &Path) -> Result<Vec<Vec<Row>>, FileError> {
    let failed = |error| FileError::io(path, "read", &error);
    if path.metadata().map_err(failed)?.len() > MAX_WORKBOOK_MEGABYTES << 20 {
        let cause = format!("it is larger than the limit of {MAX_WORKBOOK_MEGABYTES} MB for a workbook");
        return Err(FileError::new(path, cause, "Save the sheet as CSV."));
    }
    let bytes = std::fs::read(path).map_err(failed)?;
    let broken = |error: calamine::Error| {
        let fix = "It may be cut off or have a password. Save it again as .xlsx or CSV.";
        FileError::new(path, format!("it cannot be read as a workbook ({error})"), fix)
    };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(broken)?;
    let mut tabs = Vec::new();
    for name in workbook.sheet_names() {
        let range = workbook.worksheet_range(&name).map_err(broken)?;
        let first_line = range.start().map_or(0, |(row, _)| row as usize) + 1;
        let rows = range.rows().zip(first_line..).map(|(cells, line)| Row {
            line,
            cells: cells.iter().map(cell_text).collect(),
            is_in_quotes: false,
            is_unended: false,
        });
        tabs.push(rows.filter(|row| !row.is_empty()).collect());
    }
    Ok(tabs)
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::String(text) => unguarded(text).replace("\r\n", "\n"),
        Data::DateTime(moment) if moment.is_datetime() => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}

/// The rows of `text` that hold anything.
pub fn split_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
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
        Some(Row {
            line: line + empty_lines,
            cells: record.iter().map(|cell| unguarded(cell).to_owned()).collect(),
            is_in_quotes: is_last && ends_in_quotes(rest, separator),
            is_unended: is_last && !text.ends_with('\n'),
        })
    });
    // A table copied from a chat or a wiki page comes inside a Markdown fence.
    rows.filter(|row| !row.cell(0).starts_with("```") && !row.is_empty())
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
