//! The SQL in string literals.

use super::Outline;
use crate::readers::sql::{self, words::opens_statement};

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
            let gap = &outline.tree.text[end..next.bytes().start];
            statement.push_str(if gap.matches('+').count() > 1 { " ? " } else { " " });
            statement.extend(gap.matches('\n'));
            statement.push_str(next.unquoted());
            end = next.bytes().end;
        }
        let statement = statement.replace("\\\"", "\"").replace("\\'", "'");
        let statement =
            ["\\n", "\\r", "\\t"].iter().fold(statement, |text, escape| text.replace(escape, " "));
        let opening = first.text().find(first.unquoted()).map_or("", |start| &first.text()[..start]);
        let sql = sql::read(&statement, first.lines().start + opening.matches('\n').count() as u32);
        // "select one from the list" is a sentence.
        let is_prose = |store: &str| matches!(store, "THE" | "A" | "AN" | "THIS" | "YOUR");
        let part = &mut outline.parts[outline.owners[first.index] as usize];
        part.accesses.extend(sql.accesses.into_iter().filter(|access| !is_prose(&access.store)));
        part.declared.routine_calls.extend(sql.calls);
    }
}

/// Whether the code between two literals joins them into one string.
fn continues(gap: &str) -> bool {
    let gap = gap.trim();
    let is_concatenation = gap.starts_with(['+', '.']) && gap.ends_with(['+', '.']) && !gap.contains(';');
    gap.is_empty() || is_concatenation || gap.ends_with(".append(") && gap.len() < 40
}
