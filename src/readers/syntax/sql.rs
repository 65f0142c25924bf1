//! The tables that SQL in string literals reads and writes.

use super::Outline;
use crate::facts::DataAccess;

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
        outline.parts[outline.owners[first.index] as usize].data_access.extend(tables(&statement));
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

fn tables(statement: &str) -> Vec<DataAccess> {
    let spaced = statement
        .to_ascii_uppercase()
        .replace("\\N", " ")
        .replace("\\\"", "")
        .replace(['`', '"', '[', ']'], "");
    let spaced = spaced.replace(',', " , ").replace('(', " ( ").replace([')', ';'], " ) ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let word = |at: usize| words.get(at).copied().unwrap_or_default();
    let mut found = Vec::new();
    for at in 0..words.len() {
        let previous = at.checked_sub(1).map_or("", word);
        let writes = match (previous, word(at)) {
            ("DELETE", "FROM") | ("INSERT" | "MERGE" | "IGNORE", "INTO") => true,
            ("", "UPDATE") if word(2) == "SET" || word(3) == "SET" => true,
            // As in `EXTRACT(YEAR FROM opened)`.
            (_, "FROM") if at >= 3 && matches!(word(at - 3), "EXTRACT" | "TRIM" | "SUBSTRING") => continue,
            (_, "FROM" | "JOIN") if words[0] != "DELETE" || word(1) == "FROM" || word(2) == "FROM" => false,
            _ => continue,
        };
        let mut next = Some(at + 1);
        while let Some(table) = next.filter(|&table| is_table(word(table))) {
            let is_path = word(at) == "JOIN" && word(table).find('.').is_some_and(|dot| dot <= 2);
            let store = word(table).rsplit('.').next().unwrap_or_default().into();
            found.extend((!is_path).then_some(DataAccess { store, is_table: true, reads: !writes, writes }));
            let comma = (table + 1..table + 3).find(|&after| word(after) == ",");
            next = comma.filter(|_| word(at) == "FROM" && word(table + 1) != ")").map(|comma| comma + 1);
        }
    }
    found
}

fn is_table(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic())
        && word.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
        && !word.ends_with('.')
        && !matches!(
            word,
            "THE" | "A" | "AN" | "THIS" | "YOUR" | "SELECT" | "WHERE" | "FETCH" | "DUAL" | "LATERAL"
        )
}

#[cfg(test)]
mod tests {
    #[test]
    fn statements_name_their_tables() {
        let cases = [
            ("select * from app.orders o, quote q join holding on x = y", "r ORDERS, r QUOTE, r HOLDING"),
            ("INSERT INTO audit(id) SELECT id FROM orders", "w AUDIT, r ORDERS"),
            ("update account set balance = ?", "w ACCOUNT"),
            ("delete from holding where id in (select id from sold)", "w HOLDING, r SOLD"),
            ("update failed for this account", ""),
            ("select one from the list", ""),
        ];
        for (statement, expected) in cases {
            let found = super::tables(statement).into_iter();
            let found: Vec<_> =
                found.map(|it| format!("{} {}", if it.writes { "w" } else { "r" }, it.store)).collect();
            assert_eq!(found.join(", "), expected);
        }
    }
}
