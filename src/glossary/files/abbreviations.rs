//! A team's own list of abbreviations.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::base::files::table::{Column, Row, Sheet, Source, split_rows};
use crate::base::files::{self, FileError};

/// Pairs at the top of the file, or under `abbreviations` as in `session.toml`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "each abbreviation must have one text as its expansion")]
enum Pairs {
    Nested { abbreviations: BTreeMap<String, String> },
    Flat(BTreeMap<String, String>),
}

const SHORT: Column = Column::new("abbreviation", 16).required().also_headed(&[
    "abbreviations",
    "abbrev",
    "abbr",
    "acronym",
    "short form",
    "short",
    "code",
]);
const LONG: Column = Column::new("meaning", 40).required().also_headed(&[
    "expansion",
    "stands for",
    "long form",
    "full form",
    "full name",
    "long",
    "word",
    "term",
    "name",
    "definition",
    "description",
]);

/// A team's abbreviation list: a sheet, TOML, JSON, or `short = long` lines.
pub fn read_abbreviations(path: &Path) -> Result<BTreeMap<String, String>, FileError> {
    let source = Source::read(path)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (Pairs::Nested { abbreviations: pairs } | Pairs::Flat(pairs)) = match (&source, extension.as_str()) {
        (Source::Text(text), "json") => files::parse_json(path, text)?,
        (Source::Text(text), "toml") => files::parse_toml(path, text)?,
        _ => return from_rows(path, source),
    };
    Ok(pairs.iter().map(|(short, long)| (short.trim().to_lowercase(), long.trim().to_owned())).collect())
}

fn from_rows(path: &Path, source: Source) -> Result<BTreeMap<String, String>, FileError> {
    const FIX: &str = "Write one abbreviation a line, as `acct = account` or `acct,account`.";
    let mut pairs = BTreeMap::new();
    for row in two_columns(path, without_comments(source))? {
        let (short, long) = (row.cell(0).to_lowercase(), row.cell(1).trim_matches('"'));
        if short.is_empty() || row.cells.len() < 2 || row.is_in_quotes {
            return Err(row.error(path, "the line is not an abbreviation and its expansion", FIX));
        }
        if pairs.insert(short.clone(), long.to_owned()).is_some_and(|earlier| earlier != long) {
            return Err(row.error(path, format!("\"{short}\" has two expansions"), "Keep one of them."));
        }
    }
    Ok(pairs)
}

/// Empties the lines that start with `#`, but for `#,Abbreviation`, where it heads a column of numbers.
fn without_comments(source: Source) -> Source {
    let Source::Text(text) = source else { return source };
    let is_comment = |line: &str| {
        let rest = line.trim_start().strip_prefix('#');
        rest.is_some_and(|rest| !rest.bytes().next().is_some_and(|next| Sheet::SEPARATORS.contains(&next)))
    };
    Source::Text(text.lines().flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]).collect())
}

/// Each row as its short form and its long form. Headings say which columns those are; with none,
/// there must be no other column.
fn two_columns(path: &Path, source: Source) -> Result<Vec<Row>, FileError> {
    if let Some(sheet) = Sheet::find(path, &source, &[SHORT, LONG])? {
        let pair = |row: &Row| [SHORT, LONG].map(|column| sheet.cell(row, column.name).to_owned()).into();
        return Ok(sheet.rows.iter().map(|row| Row { cells: pair(row), ..row.clone() }).collect());
    }
    let mut rows: Vec<Row> = match source {
        Source::Workbook(tabs) => tabs.into_iter().find(|rows| !rows.is_empty()).unwrap_or_default(),
        Source::Text(text) => {
            let separators = Sheet::SEPARATORS.into_iter().chain(*b"=:").rev();
            let best =
                separators.max_by_key(|&separator| split_rows(&text, separator).filter(is_pair).count());
            split_rows(&text, best.unwrap_or(b',')).collect()
        }
    };
    if let Some(wide) = rows.iter().find(|row| (2..row.cells.len()).any(|at| !row.cell(at).is_empty())) {
        let cause = "it has more than two columns, and no headings that say which to read";
        return Err(wide.error(path, cause, "Head two of them \"Abbreviation\" and \"Meaning\"."));
    }
    let is_numbering = |at| rows.iter().skip(1).all(|row| row.cell(at).parse::<u32>().is_ok());
    if rows.len() > 1 && (0..2).any(is_numbering) {
        let cause = "one of its two columns holds only numbers";
        return Err(rows[0].error(path, cause, "Give it the columns \"Abbreviation\" and \"Meaning\"."));
    }
    // Of two columns, one heading is enough to tell them apart.
    let is_heading = |cell: &str| {
        ["abbreviation", "abbreviations", "short", "short form"].contains(&&*cell.to_lowercase())
    };
    let headed = |row: &Row| (0..2).find(|&at| is_heading(row.cell(at)) && !row.cell(1 - at).is_empty());
    if let Some((at, short)) = rows.iter().enumerate().find_map(|(at, row)| Some((at, headed(row)?))) {
        rows.drain(..=at);
        rows.iter_mut().filter(|row| row.cells.len() > 1).for_each(|row| row.cells.swap(0, short));
    }
    Ok(rows)
}

fn is_pair(row: &Row) -> bool {
    row.cells.len() > 1 && !row.cell(0).contains([' ', '=', ':', ';', '\t'])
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
            ("c.csv", "#,Abbreviation,Owner,Meaning\n1,pol,me,policy\n2,tpl,,\"third party, liability\"\n"),
            ("d.csv", "Bedeutung;Abbreviation\npolicy;POL\nthird party, liability;TPL\n"),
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
