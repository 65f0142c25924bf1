//! Tables as Markdown.

use std::borrow::Cow;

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
    fn markdown_cells_hold_no_markup() {
        let table = markdown(&["A", "B"], [["a|b\n<i>", "CUST_ID _x_"]]);
        assert_eq!(table, "| A | B |\n| --- | --- |\n| a\\|b \\<i\\> | CUST_ID \\_x\\_ |\n");
    }
}
