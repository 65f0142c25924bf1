//! The glossary as a spreadsheet, which comes back with its edits.
//!
//! Each row carries a fingerprint of its wording. A row whose wording no longer matches was changed
//! by a person, and counts as edited.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use indexmap::IndexSet;
use serde_json::Value;

use super::sheet::{self, Row, SEPARATORS, plain_heading};
use crate::base::files::{FileError, table};
use crate::base::sign_off::SignOff;
use crate::glossary::{Category, Confidence, Entry, Glossary, Link, Status};

const COLUMNS: [&str; 16] = [
    "identifier",
    "business_name",
    "definition",
    "category",
    "confidence",
    "status",
    "synonyms",
    "semantic_category",
    "reviewed_by",
    "reviewed_at",
    "source_files",
    "component_ids",
    "fingerprint",
    "concept",
    "qualifier",
    "value_of",
];

/// What people call our columns in sheets of their own.
const OTHER_HEADINGS: [(&str, &str); 6] = [
    ("identifier", "term"),
    ("identifier", "id"),
    ("business_name", "name"),
    ("business_name", "meaning"),
    ("definition", "description"),
    ("synonyms", "aliases"),
];

const REJECTED: &str = "rejected";
/// How many rows of titles and notes may come before the headings.
const TITLE_ROWS: usize = 20;

pub fn write(glossary: &Glossary) -> String {
    let keys = glossary.with_rejected().flat_map(|(entry, _)| entry.extra.keys().map(String::as_str));
    let extra: IndexSet<&str> = keys.filter(|key| !COLUMNS.contains(key)).collect();
    let header: Vec<&str> = COLUMNS.into_iter().chain(extra.iter().copied()).collect();
    let rows = glossary.with_rejected().map(|(entry, is_rejected)| {
        let extra = extra.iter().map(|key| entry.extra.get(*key).map_or(String::new(), extra_cell));
        cells(entry, is_rejected).into_iter().chain(extra)
    });
    table::csv(&header, rows)
}

fn cells(entry: &Entry, is_rejected: bool) -> [String; COLUMNS.len()] {
    let (by, at) = entry.reviewed.clone().map(|sign_off| (sign_off.by, sign_off.at)).unwrap_or_default();
    let [concept, qualifier, value_of] = entry.link.texts().map(as_text);
    [
        as_text(&entry.identifier),
        as_text(&entry.business_name),
        as_text(&entry.definition),
        entry.category.as_str().to_owned(),
        entry.confidence.value().to_string(),
        if is_rejected { REJECTED } else { entry.status.as_str() }.to_owned(),
        list_cell(entry.synonyms.iter().map(String::as_str)),
        entry.semantic_category.clone(),
        by,
        at,
        list_cell(entry.source_files.iter().map(String::as_str)),
        list_cell(entry.component_ids.iter().map(|id| id.as_str())),
        fingerprint(entry),
        concept,
        qualifier,
        value_of,
    ]
}

/// Whether a spreadsheet would turn `text` into a number, a date or a truth value: `007`, `DEC-1`.
fn would_be_converted(text: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let text = text.trim_start_matches('\'').to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_numeric =
        |word: &str| word == "e" || word.len() > 2 && MONTHS.iter().any(|month| month.starts_with(word));
    let is_number = text.contains(|c: char| c.is_ascii_digit()) && words.all(is_numeric);
    text == "true" || text == "false" || is_number && text.starts_with(char::is_alphanumeric)
}

fn as_text(text: &str) -> String {
    if would_be_converted(text) { format!("'{text}") } else { text.to_owned() }
}

fn from_text(cell: &str) -> String {
    cell.strip_prefix('\'').filter(|text| would_be_converted(text)).unwrap_or(cell).to_owned()
}

/// Items between semicolons, or a JSON array if that would not come back the same.
fn list_cell<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let items: Vec<&str> = items.collect();
    let cell = items.join("; ");
    if list(&cell) == items { cell } else { Value::from(items).to_string() }
}

fn list(cell: &str) -> Vec<String> {
    let split = || cell.split([';', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned);
    serde_json::from_str(cell).unwrap_or_else(|_| split().collect())
}

fn extra_cell(value: &Value) -> String {
    value.as_str().filter(|text| extra_value(text) == *value).map_or_else(|| value.to_string(), str::to_owned)
}

fn extra_value(cell: &str) -> Value {
    serde_json::from_str(cell)
        .ok()
        .filter(|value: &Value| value.to_string().eq(cell))
        .unwrap_or_else(|| cell.into())
}

/// One short hash for each column of the wording, so that a sheet may drop some of those columns.
/// White space is left out, since spreadsheets change line ends and people pad cells.
fn fingerprint(entry: &Entry) -> String {
    let hashes = wording(entry).map(|(_, text)| {
        let words: Vec<&str> = text.split_whitespace().collect();
        blake3::hash(words.join(" ").as_bytes()).to_hex()[..HASH_DIGITS].to_owned()
    });
    // The letter keeps a spreadsheet from taking it for a number.
    format!("w{}", hashes.concat())
}

const HASH_DIGITS: usize = 4;

fn wording(entry: &Entry) -> [(&'static str, Cow<'_, str>); 5] {
    [
        ("business_name", entry.business_name.as_str().into()),
        ("definition", entry.definition.as_str().into()),
        ("category", entry.category.as_str().into()),
        ("synonyms", entry.synonyms.join(";").into()),
        ("semantic_category", entry.semantic_category.as_str().into()),
    ]
}

pub fn parse(path: &Path, text: &str) -> Result<Glossary, FileError> {
    let headed = SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = sheet::rows(text, separator);
        let layout = rows.by_ref().take(TITLE_ROWS).find_map(Layout::from_headings)?;
        Some((layout, rows))
    });
    let Some((layout, rows)) = headed else {
        let cause = "it has no row of headings with \"identifier\" and \"business_name\"";
        let fix = "Add them, or start from `codebrief glossary --format csv`.";
        return Err(FileError::new(path, cause, fix).at_line(1));
    };
    if let Some(heading) = layout.repeated_heading() {
        return Err(layout.headings.error(
            path,
            format!("the column \"{heading}\" is repeated"),
            "Remove one.",
        ));
    }
    let mut glossary = Glossary::default();
    for row in rows.filter(|row| row.cells != layout.headings.cells) {
        layout.check_shape(path, &row)?;
        let (entry, is_rejected) =
            layout.entry(&row).map_err(|cause| row.error(path, cause, "Correct that row."))?;
        if glossary.contains(&entry.identifier) {
            let cause = format!("the term \"{}\" is repeated", entry.identifier);
            return Err(row.error(path, cause, "Keep one of its rows."));
        }
        if is_rejected { glossary.put_rejected(entry) } else { glossary.put(entry) }
    }
    Ok(glossary)
}

/// Which column holds what.
struct Layout {
    headings: Row,
    /// For each of the sheet's columns, its name among [`COLUMNS`].
    names: Vec<Option<&'static str>>,
}

impl Layout {
    fn from_headings(headings: Row) -> Option<Self> {
        let plain: Vec<String> = headings.cells.iter().map(|heading| plain_heading(heading)).collect();
        let ours = |heading: &String| COLUMNS.into_iter().find(|name| plain_heading(name) == *heading);
        let mut layout = Self { names: plain.iter().map(ours).collect(), headings };
        for (name, other) in OTHER_HEADINGS {
            if let (None, Some(column)) =
                (layout.column(name), plain.iter().position(|heading| heading == other))
            {
                layout.names[column] = Some(name);
            }
        }
        (layout.column("identifier").is_some() && layout.column("business_name").is_some()).then_some(layout)
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| *known == Some(name))
    }

    fn repeated_heading(&self) -> Option<&str> {
        let mut seen = IndexSet::new();
        let columns = self.names.iter().enumerate();
        let mut headings = columns.map(|(column, name)| name.unwrap_or(self.headings.cell(column)));
        headings.find(|heading| !heading.is_empty() && !seen.insert(*heading))
    }

    fn check_shape(&self, path: &Path, row: &Row) -> Result<(), FileError> {
        let has_stray_cell = (self.names.len()..row.cells.len()).any(|column| !row.cell(column).is_empty());
        let print = self.cell(row, "fingerprint");
        let lacks = |name| self.column(name).is_some_and(|column| column >= row.cells.len());
        let is_short = row.is_unended && (lacks("business_name") || lacks("fingerprint") && !lacks("status"));
        if row.is_in_quotes || is_short || print.starts_with('w') && print.len() <= 5 * HASH_DIGITS {
            let fix = "Restore it from git or a backup, or close the quotation mark.";
            Err(row.error(path, "the file is cut off in this row", fix))
        } else if lacks("business_name") {
            Err(row.error(path, "the row has no cell for the business name", "Add one, or remove the row."))
        } else if has_stray_cell {
            let fix = "Put quotation marks around a cell that holds the separator.";
            Err(row.error(path, "the row has more cells than there are headings", fix))
        } else {
            Ok(())
        }
    }

    fn cell<'a>(&self, row: &'a Row, name: &str) -> &'a str {
        self.column(name).map_or("", |column| row.cell(column))
    }

    fn parsed<T: FromStr>(&self, row: &Row, name: &str) -> Result<Option<T>, T::Err> {
        Some(self.cell(row, name)).filter(|cell| !cell.is_empty()).map(str::parse).transpose()
    }

    /// The row's entry, and whether it is rejected.
    fn entry(&self, row: &Row) -> Result<(Entry, bool), String> {
        let cell = |name| self.cell(row, name);
        if cell("identifier").is_empty() {
            return Err("the row has no identifier".to_owned());
        }
        let is_rejected = cell("status").eq_ignore_ascii_case(REJECTED);
        let status = if is_rejected { None } else { self.parsed(row, "status")? }.unwrap_or(Status::Proposed);
        let sign_off = SignOff { by: cell("reviewed_by").to_owned(), at: cell("reviewed_at").to_owned() };
        let mut entry = Entry {
            definition: from_text(cell("definition")),
            category: self.parsed(row, "category")?.unwrap_or(Category::Field),
            confidence: self.parsed(row, "confidence")?.unwrap_or(Confidence::implied_by(status)),
            source_files: list(cell("source_files")),
            component_ids: list(cell("component_ids")).iter().map(|id| id.as_str().into()).collect(),
            status,
            synonyms: list(cell("synonyms")),
            reviewed: (!sign_off.by.is_empty() || !sign_off.at.is_empty()).then_some(sign_off),
            semantic_category: cell("semantic_category").to_owned(),
            link: Link::from_texts(Link::KEYS.map(|key| from_text(cell(key)))),
            extra: self.extra(row).collect(),
            ..Entry::new(from_text(cell("identifier")), from_text(cell("business_name")))
        };
        if !is_rejected && self.was_reworded(row, &entry) {
            // Whoever signed off the old wording has not seen this one.
            entry.reviewed.take_if(|_| status != Status::Proposed);
            entry.status = Status::Edited;
        }
        if entry.is_reviewed() {
            entry.confidence = Confidence::CERTAIN;
        }
        Ok((entry, is_rejected))
    }

    fn extra(&self, row: &Row) -> impl Iterator<Item = (String, Value)> {
        let columns =
            (0..self.names.len()).filter(|&at| self.names[at].is_none() && !row.cell(at).is_empty());
        columns.map(|at| {
            let key = Some(self.headings.cell(at)).filter(|heading| !heading.is_empty());
            (key.map_or_else(|| format!("column {}", at + 1), str::to_owned), extra_value(row.cell(at)))
        })
    }

    fn was_reworded(&self, row: &Row, entry: &Entry) -> bool {
        let (then, now) = (self.cell(row, "fingerprint").to_ascii_lowercase(), fingerprint(entry));
        let differs = |at: usize| {
            let digits = 1 + at * HASH_DIGITS..1 + (at + 1) * HASH_DIGITS;
            then.get(digits.clone()) != now.get(digits)
        };
        let mut columns = wording(entry).into_iter().enumerate();
        then.len() == now.len() && columns.any(|(at, (name, _))| self.column(name).is_some() && differs(at))
    }
}
