//! Rows as CSV and as Markdown.

use crate::base::files::table;

pub trait Row {
    const HEADER: &'static [&'static str];
    /// If not 0, Markdown has a section for each value of the first column, and leaves out this many
    /// columns, which only place a row for someone who sorts a spreadsheet.
    const SECTION_COLUMNS: usize = 0;

    fn cells(&self) -> Vec<String>;
}

pub fn csv<R: Row>(rows: &[R]) -> String {
    table::csv(R::HEADER, rows.iter().map(R::cells))
}

/// A page with this title. A column that is empty throughout a table is left out.
pub fn markdown<R: Row>(title: &str, rows: &[R]) -> String {
    let mut page = format!("# {}\n", table::markdown_text(title));
    if rows.is_empty() {
        page += "\nNone found.\n";
    }
    let rows: Vec<_> = rows.iter().map(R::cells).collect();
    for section in rows.chunk_by(|a, b| R::SECTION_COLUMNS == 0 || a[0] == b[0]) {
        if R::SECTION_COLUMNS > 0 {
            page += &format!("\n## {}\n", table::markdown_text(&section[0][0]));
        }
        let is_filled = |&column: &usize| section.iter().any(|row| !row[column].is_empty());
        let columns: Vec<usize> = (R::SECTION_COLUMNS..R::HEADER.len()).filter(is_filled).collect();
        let header: Vec<_> = columns.iter().map(|&column| R::HEADER[column]).collect();
        page += "\n";
        page +=
            &table::markdown(&header, section.iter().map(|row| columns.iter().map(|&column| &row[column])));
    }
    page
}
