//! Tables as CSV and Markdown, in which every cell stays text.

use std::borrow::Cow;

/// What makes a spreadsheet take a cell for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// CSV as Excel expects it: a BOM, CRLF, and an apostrophe before what it would run as a formula.
pub fn csv<Row>(header: &[&str], rows: impl IntoIterator<Item = Row>) -> String
where
    Row: IntoIterator<Item: AsRef<str>>,
{
    let mut text = String::from('\u{feff}');
    push_csv_row(&mut text, header);
    for row in rows {
        push_csv_row(&mut text, row);
    }
    text
}

fn push_csv_row(text: &mut String, row: impl IntoIterator<Item: AsRef<str>>) {
    let cells: Vec<String> = row.into_iter().map(|cell| csv_cell(cell.as_ref())).collect();
    text.push_str(&cells.join(","));
    text.push_str("\r\n");
}

/// Semicolons and tabs are quoted too, since Excel splits at them in some regions.
fn csv_cell(text: &str) -> String {
    let guard = if needs_guard(text) { "'" } else { "" };
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// Text that already looks guarded is guarded again, so that [`from_cell`] gives it back whole.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(FORMULA_STARTS)
}

/// The text that [`csv`] was given for this cell.
pub fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

pub fn markdown<Row>(header: &[&str], rows: impl IntoIterator<Item = Row>) -> String
where
    Row: IntoIterator<Item: AsRef<str>>,
{
    let mut text = markdown_row(header) + &markdown_row(header.iter().map(|_| "---"));
    text.extend(rows.into_iter().map(markdown_row));
    text
}

fn markdown_row(row: impl IntoIterator<Item: AsRef<str>>) -> String {
    let cells: Vec<String> = row.into_iter().map(|cell| markdown_text(cell.as_ref()).into_owned()).collect();
    format!("| {} |\n", cells.join(" | "))
}

/// `text` on one line, with nothing that Markdown would take for markup, HTML or the end of a cell.
pub fn markdown_text(text: &str) -> Cow<'_, str> {
    const MARKUP: [char; 12] = ['\\', '|', '`', '*', '_', '[', ']', '<', '>', '&', '~', '$'];
    if !text.contains(MARKUP) && !text.contains(char::is_control) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for (at, c) in text.char_indices() {
        let is_inside_word = c == '_'
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric);
        if MARKUP.contains(&c) && !is_inside_word {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text_and_come_back_unchanged() {
        let cells = ["=1+1", "-5", " @a", "'=x", "'A'", "a,\"b\"\nc", "a;=b"];
        let text = csv(&["Name"], cells.map(|cell| [cell]));
        assert!(text.starts_with("\u{feff}Name\r\n'=1+1\r\n'-5\r\n' @a\r\n''=x\r\n'A'\r\n"), "{text}");
        let rows = ::csv::Reader::from_reader(text.as_bytes()).into_records();
        let read: Vec<String> = rows.map(|row| from_cell(&row.unwrap()[0]).to_owned()).collect();
        assert_eq!(read, cells);
    }

    #[test]
    fn markdown_cells_hold_no_markup() {
        let table = markdown(&["A", "B"], [["a|b\n<i>", "CUST_ID _x_"]]);
        assert_eq!(table, "| A | B |\n| --- | --- |\n| a\\|b \\<i\\> | CUST_ID \\_x\\_ |\n");
    }
}
