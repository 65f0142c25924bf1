//! What SQL statements read, write and call.

use compact_str::CompactString;

use crate::facts::{Access, Mode, Place, StoreKind, UseRole};

#[derive(Debug, Default)]
pub struct Sql {
    pub accesses: Vec<Access>,
    /// The routines that are called, each with its line.
    pub calls: Vec<(CompactString, u32)>,
    pub hosts: Vec<HostVariable>,
}

/// A variable of the program that a statement names, with the column that it meets.
#[derive(Clone, Debug, PartialEq)]
pub struct HostVariable {
    pub name: CompactString,
    /// Empty where it is not known, as `column` is.
    pub table: CompactString,
    pub column: CompactString,
    /// What happens to the column: if it is read, its value goes into the variable.
    pub role: UseRole,
    pub line: u32,
}

/// Reads the statements in `text`, which starts on `first_line` of its file.
pub fn read(text: &str, first_line: u32) -> Sql {
    Sql { accesses: tables(text, first_line), ..Sql::default() }
}

fn tables(statement: &str, line: u32) -> Vec<Access> {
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
            let store = word(table).rsplit('.').next().unwrap_or_default();
            let mode = if writes { Mode::WRITE } else { Mode::READ };
            found.extend((!is_path).then(|| Access::new(store, StoreKind::Table, mode, Place::at(line))));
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
            let found = super::tables(statement, 1).into_iter();
            let found: Vec<_> =
                found.map(|it| format!("{} {}", if it.mode.writes { "w" } else { "r" }, it.store)).collect();
            assert_eq!(found.join(", "), expected);
        }
    }
}
