//! A sheet that is read by its headings.

use std::path::{Path, PathBuf};

use super::dates::{self, Order};
use super::{Column, Row, Source, split_rows};
use crate::base::files::FileError;

/// The headings are looked for in this many rows, since titles and notes may come first.
const TITLE_ROWS: usize = 20;
/// What a spreadsheet leaves of a cell that it took for a formula.
const FORMULA_ERRORS: [&str; 3] = ["#NAME?", "#REF!", "#VALUE!"];

/// The rows under a row of headings, in any order of columns and any case of headings.
pub struct Sheet {
    path: PathBuf,
    headings: Row,
    /// For each of the file's columns, the name of the [`Column`] that it is.
    names: Vec<Option<String>>,
    pub rows: Vec<Row>,
}

impl Sheet {
    pub const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

    /// The first tab, or the first way to split a text, that has the required columns.
    pub fn new(path: &Path, source: &Source, columns: &[Column]) -> Result<Self, FileError> {
        Self::find(path, source, columns)?.ok_or_else(|| {
            let required = columns.iter().filter(|column| column.is_required);
            let names: Vec<_> = required.map(|column| format!("\"{}\"", column.name)).collect();
            let cause = format!("it has no row of headings with {}", names.join(" and "));
            FileError::new(path, cause, "Add them, or start from a sheet that codebrief wrote.").at_line(1)
        })
    }

    /// As [`Self::new`], with `None` for a file that lacks the headings.
    pub fn find(path: &Path, source: &Source, columns: &[Column]) -> Result<Option<Self>, FileError> {
        let sheet = match source {
            Source::Text(text) => Self::SEPARATORS
                .into_iter()
                .find_map(|separator| Self::headed(path, split_rows(text, separator), columns)),
            Source::Workbook(tabs) => {
                tabs.iter().find_map(|rows| Self::headed(path, rows.iter().cloned(), columns))
            }
        };
        sheet.map(|sheet| sheet.check(columns).map(|()| sheet)).transpose()
    }

    fn headed(path: &Path, mut rows: impl Iterator<Item = Row>, columns: &[Column]) -> Option<Self> {
        let (names, headings) =
            rows.by_ref().take(TITLE_ROWS).find_map(|row| Some((names_in(&row, columns)?, row)))?;
        let rows = rows.filter(|row| row.cells != headings.cells).collect();
        Some(Self { path: path.to_owned(), headings, names, rows })
    }

    fn check(&self, columns: &[Column]) -> Result<(), FileError> {
        let mut seen = std::collections::HashSet::new();
        for (at, name) in self.names.iter().enumerate() {
            let heading = name.as_deref().unwrap_or(self.headings.cell(at));
            if !heading.is_empty() && !seen.insert(heading) {
                let cause = format!("the column \"{heading}\" is repeated");
                return Err(self.error(&self.headings, cause, "Remove one."));
            }
        }
        self.rows.iter().try_for_each(|row| self.check_row(row, columns))
    }

    fn check_row(&self, row: &Row, columns: &[Column]) -> Result<(), FileError> {
        let lacking = columns.iter().find(|column| column.is_required && self.ends_before(row, column.name));
        let failed = columns.iter().find(|column| FORMULA_ERRORS.contains(&self.cell(row, column.name)));
        if row.is_in_quotes || row.is_unended && lacking.is_some() {
            Err(self.cut_off(row))
        } else if let Some(column) = lacking {
            let cause = format!("the row has no cell for \"{}\"", column.name);
            Err(self.error(row, cause, "Add one, or remove the row."))
        } else if (self.names.len()..row.cells.len()).any(|at| !row.cell(at).is_empty()) {
            let fix = "Put quotation marks around a cell that holds the separator.";
            Err(self.error(row, "the row has more cells than there are headings", fix))
        } else if let Some(column) = failed {
            let cause = format!("the spreadsheet took the \"{}\" cell for a formula", column.name);
            Err(self.error(row, cause, "Type the text again, with an apostrophe before it."))
        } else {
            Ok(())
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known.as_deref() == Some(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Trimmed, and empty where the sheet lacks the column.
    pub fn cell<'a>(&self, row: &'a Row, name: &str) -> &'a str {
        self.position(name).map_or("", |at| row.cell(at))
    }

    /// Whether the sheet has this column, and the row stops short of it.
    pub fn ends_before(&self, row: &Row, name: &str) -> bool {
        self.position(name).is_some_and(|at| at >= row.cells.len())
    }

    /// The cells of the columns that were not asked for, with their headings.
    pub fn other_cells<'a>(&self, row: &'a Row) -> impl Iterator<Item = (String, &'a str)> {
        (0..self.names.len()).filter(|&at| self.names[at].is_none()).map(|at| {
            let heading = Some(self.headings.cell(at)).filter(|heading| !heading.is_empty());
            (heading.map_or_else(|| format!("column {}", at + 1), str::to_owned), row.cell(at))
        })
    }

    /// A column's dates, one for each row, as `2026-01-31` or RFC 3339. The column as a whole says
    /// whether the day or the month comes first. A cell that stays unclear is kept as it was typed.
    pub fn dates(&self, name: &str) -> Vec<String> {
        let cells = || self.rows.iter().map(|row| self.cell(row, name));
        let order = Order::of(cells());
        cells().map(|cell| dates::standard(cell, order).unwrap_or_else(|| cell.to_owned())).collect()
    }

    pub fn error(&self, row: &Row, cause: impl Into<String>, fix: &str) -> FileError {
        row.error(&self.path, cause, fix)
    }

    pub fn cut_off(&self, row: &Row) -> FileError {
        let fix = "Restore it from git or a backup, or close the quotation mark.";
        self.error(row, "the file is cut off in this row", fix)
    }
}

/// Which column each cell of `row` is the heading of, if all the required ones are there.
fn names_in(row: &Row, columns: &[Column]) -> Option<Vec<Option<String>>> {
    let headings: Vec<String> = row.cells.iter().map(|cell| plain_heading(cell)).collect();
    let exact = |heading: &String| columns.iter().find(|column| plain_heading(column.name) == *heading);
    let mut names: Vec<_> = headings.iter().map(|heading| Some(exact(heading)?.name.to_owned())).collect();
    for column in columns {
        if names.iter().flatten().any(|name| name == column.name) {
            continue;
        }
        let free = |other: &&str| {
            (0..names.len()).find(|&at| names[at].is_none() && headings[at] == plain_heading(other))
        };
        match column.other_headings.iter().find_map(free) {
            Some(at) => names[at] = Some(column.name.to_owned()),
            None if column.is_required => return None,
            None => {}
        }
    }
    Some(names)
}

/// In lower case with only its letters and digits, so that `Business Name` and `business_name` agree.
fn plain_heading(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::table::Table;

    #[test]
    fn text_comes_back_unchanged_from_both_formats() {
        let cells = [
            "=1+1",
            "-5",
            "@a",
            "'=x",
            "'A'",
            "a,\"b\"\nc",
            "a;=b",
            "007",
            "'007",
            "DEC-1",
            "a\u{1b}_x0041_",
        ];
        let columns = vec![Column::new("Name", 9).required()];
        let table = Table { title: "Names", columns, rows: cells.map(|cell| vec![cell.to_owned()]).into() };
        assert!(table.to_csv().starts_with("\u{feff}Name\r\n'=1+1\r\n'-5\r\n'@a\r\n''=x\r\n'A'\r\n"));
        assert!(table.to_csv().contains("\"a;=b\"\r\n'007\r\n"));
        let folder = crate::fixtures::folder(&[]);
        let path = folder.path().join("names");
        for bytes in [table.to_csv().into_bytes(), table.to_xlsx().unwrap()] {
            std::fs::write(&path, bytes).unwrap();
            let sheet = Sheet::new(&path, &Source::read(&path).unwrap(), &table.columns).unwrap();
            assert_eq!(sheet.rows.iter().map(|row| sheet.cell(row, "Name")).collect::<Vec<_>>(), cells);
        }
    }
}
