//! The tables that SQL in string literals reads and writes.

use super::Outline;
use crate::readers::sql;

pub fn collect(outline: &mut Outline<'_>) {
    let mut strings = outline.tree.root().descendants().filter(|node| node.is_string()).peekable();
    while let Some(first) = strings.next() {
        if !opens_statement(first.unquoted()) || outline.marks[first.index] == super::Mark::Preamble {
            continue;
        }
        let (mut statement, mut end) = (first.unquoted().to_owned(), first.bytes().end);
        while let Some(next) =
            strings.next_if(|next| outline.tree.text.get(end..next.bytes().start).is_some_and(continues))
        {
            let is_spliced = outline.tree.text[end..next.bytes().start].matches('+').count() > 1;
            statement.push_str(if is_spliced { " ? " } else { " " });
            statement.push_str(next.unquoted());
            end = next.bytes().end;
        }
        let accesses = sql::read(&statement, first.lines().start).accesses;
        outline.parts[outline.owners[first.index] as usize].accesses.extend(accesses);
    }
}

fn opens_statement(text: &str) -> bool {
    let text = text.trim_start().as_bytes();
    ["select", "insert", "update", "delete", "merge"].iter().any(|verb| {
        let rest =
            text.split_at_checked(verb.len()).filter(|(word, _)| word.eq_ignore_ascii_case(verb.as_bytes()));
        // Sentences start with one capital, and SQL with all or none.
        rest.is_some_and(|(word, rest)| {
            rest.first().is_some_and(u8::is_ascii_whitespace)
                && word[0].is_ascii_uppercase() == word[1].is_ascii_uppercase()
        })
    })
}

/// Whether the code between two literals joins them into one string.
fn continues(gap: &str) -> bool {
    let gap = gap.trim();
    let is_concatenation = gap.starts_with(['+', '.']) && gap.ends_with(['+', '.']) && !gap.contains(';');
    gap.is_empty() || is_concatenation || gap.ends_with(".append(") && gap.len() < 40
}
