//! A team's own list of abbreviations.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::sheet::{self, Row, SEPARATORS, plain_heading};
use crate::base::files::{self, FileError};

/// Pairs at the top of the file, or under `abbreviations` as in `session.toml`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "each abbreviation must have one text as its expansion")]
enum Pairs {
    Nested { abbreviations: BTreeMap<String, String> },
    Flat(BTreeMap<String, String>),
}

/// A team's abbreviation list: CSV, TOML, JSON, or `short = long` lines.
pub fn read_abbreviations(path: &Path) -> Result<BTreeMap<String, String>, FileError> {
    let text = files::read_text(path)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (Pairs::Nested { abbreviations: pairs } | Pairs::Flat(pairs)) = match extension.as_str() {
        "json" => files::parse_json(path, &text)?,
        "toml" => files::parse_toml(path, &text)?,
        _ => return from_rows(path, &text),
    };
    Ok(pairs.iter().map(|(short, long)| (short.trim().to_lowercase(), long.trim().to_owned())).collect())
}

fn from_rows(path: &Path, text: &str) -> Result<BTreeMap<String, String>, FileError> {
    const FIX: &str = "Write one abbreviation a line, as `acct = account` or `acct,account`.";
    let rows = |separator| sheet::rows(text, separator).filter(|row| !row.cell(0).starts_with('#'));
    let separators = SEPARATORS.into_iter().chain([b'=', b':']).rev();
    let separator = separators.max_by_key(|&separator| rows(separator).filter(is_pair).count());
    let mut rows: Vec<Row> = rows(separator.unwrap_or(b',')).collect();
    let headings = rows.iter().position(|row| row.cells.len() > 1 && short_column(row).is_some());
    let short_at = headings.and_then(|at| short_column(&rows[at])).unwrap_or(0);
    let mut pairs = BTreeMap::new();
    for row in rows.split_off(headings.map_or(0, |at| at + 1)) {
        let short = row.cell(short_at).to_lowercase();
        let long = row.cell(usize::from(short_at == 0)).trim_matches('"');
        if short.is_empty() || row.cells.len() < 2 || row.is_in_quotes {
            return Err(row.error(path, "the line is not an abbreviation and its expansion", FIX));
        }
        if pairs.insert(short.clone(), long.to_owned()).is_some_and(|earlier| earlier != long) {
            return Err(row.error(path, format!("\"{short}\" has two expansions"), "Keep one of them."));
        }
    }
    Ok(pairs)
}

fn is_pair(row: &Row) -> bool {
    row.cells.len() > 1 && !row.cell(0).contains([' ', '=', ':', ';', '\t'])
}

/// Where the short forms are, if this is a row of headings.
fn short_column(row: &Row) -> Option<usize> {
    const HEADINGS: [&str; 4] = ["abbreviation", "abbreviations", "short", "shortform"];
    row.cells.iter().position(|cell| HEADINGS.contains(&plain_heading(cell).as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str) -> Result<BTreeMap<String, String>, FileError> {
        read_abbreviations(&crate::fixtures::folder(&[(name, text)]).path().join(name))
    }

    #[test]
    fn every_format_gives_the_same_list() {
        let expected = [("pol", "policy"), ("tpl", "third party, liability")];
        let expected = BTreeMap::from(expected.map(|(short, long)| (short.to_owned(), long.to_owned())));
        for (name, text) in [
            ("a.txt", "# Ours\nPOL = policy\n\ntpl = third party, liability\n"),
            ("a.csv", "Our list;\nMeaning;Abbreviation\npolicy;POL\nthird party, liability;TPL\n"),
            ("b.csv", "pol,policy\ntpl,\"third party, liability\"\n"),
            ("a.toml", "[abbreviations]\nPOL = 'policy'\ntpl = 'third party, liability'\n"),
            ("a.json", r#"{"POL": "policy", "tpl": "third party, liability"}"#),
        ] {
            assert_eq!(read(name, text).as_ref(), Ok(&expected), "{name}");
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        assert_eq!(read("a.txt", "a = b\n\nc d\n").unwrap_err().line, Some(3));
        assert_eq!(read("a.txt", "a = b\nA = c\n").unwrap_err().cause, "\"a\" has two expansions");
    }
}
