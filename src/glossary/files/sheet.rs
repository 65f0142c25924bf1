//! The glossary as a spreadsheet, which comes back with its edits.

use std::path::Path;
use std::str::FromStr;

use indexmap::IndexSet;
use serde_json::Value;

use super::concept_sheet::{FACTS, SPELLINGS};
use super::{Fingerprint, Returned};
use crate::base::files::FileError;
use crate::base::files::table::{Column, Row, Sheet, Source, Table};
use crate::base::sign_off::SignOff;
use crate::glossary::{Category, Confidence, Entry, Glossary, Link, Status};

/// Named as the keys of `glossary.json` are.
const COLUMNS: [Column; 16] = [
    Column::new("identifier", 32).required().also_headed(&["term", "id"]),
    Column::new("business_name", 34).required().also_headed(&["name", "meaning"]),
    Column::new("definition", 64).also_headed(&["description"]),
    Column::new("category", 12).one_of(&["entity", "operation", "field", "constant"]),
    Column::new("confidence", 13).numeric(),
    Column::new("status", 12).one_of(&["proposed", "accepted", "edited", Returned::REJECTED]),
    Column::new("synonyms", 24).also_headed(&["aliases"]),
    Column::new("semantic_category", 20),
    Column::new("reviewed_by", 18),
    Column::new("reviewed_at", 22),
    Column::new("source_files", 70),
    Column::new("component_ids", 40).hidden(),
    Column::new("fingerprint", 12).hidden(),
    Column::new("concept", 24).hidden(),
    Column::new("qualifier", 12).hidden(),
    Column::new("value_of", 24).hidden(),
];

pub fn table(glossary: &Glossary) -> Table<'_> {
    let keys = glossary.with_rejected().flat_map(|(entry, _)| entry.extra.keys().map(String::as_str));
    let extra: IndexSet<&str> = keys.filter(|key| COLUMNS.iter().all(|column| column.name != *key)).collect();
    let rows = glossary.with_rejected().map(|(entry, is_rejected)| {
        let extra = extra.iter().map(|key| entry.extra.get(*key).map_or(String::new(), extra_cell));
        cells(entry, is_rejected).into_iter().chain(extra).collect()
    });
    Table {
        title: "Glossary",
        columns: COLUMNS.into_iter().chain(extra.iter().map(|key| Column::new(key, 24).numeric())).collect(),
        rows: rows.collect(),
    }
}

fn cells(entry: &Entry, is_rejected: bool) -> [String; COLUMNS.len()] {
    let (by, at) = entry.reviewed.clone().map(|sign_off| (sign_off.by, sign_off.at)).unwrap_or_default();
    let [concept, qualifier, value_of] = entry.link.texts().map(str::to_owned);
    [
        entry.identifier.clone(),
        entry.business_name.clone(),
        entry.definition.clone(),
        entry.category.as_str().to_owned(),
        entry.confidence.value().to_string(),
        Returned::status_word(entry, is_rejected).to_owned(),
        list_cell(entry.synonyms.iter().map(String::as_str)),
        entry.semantic_category.clone(),
        by,
        at,
        list_cell(entry.source_files.iter().map(String::as_str)),
        list_cell(entry.component_ids.iter().map(|id| id.as_str())),
        Fingerprint::of(entry, is_rejected).to_string(),
        concept,
        qualifier,
        value_of,
    ]
}

/// Items between semicolons, or a JSON array if that would not come back the same.
pub fn list_cell<'a>(items: impl Iterator<Item = &'a str>) -> String {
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

pub fn read(path: &Path, source: &Source) -> Result<Vec<Returned>, FileError> {
    let columns = [&COLUMNS[..], &[SPELLINGS, FACTS]].concat();
    let sheet = Sheet::new(path, source, &columns)?;
    let mut seen = rustc_hash::FxHashSet::default();
    let mut terms = Vec::new();
    for (row, date) in sheet.rows.iter().zip(sheet.dates("reviewed_at")) {
        let is_short =
            row.is_unended && sheet.ends_before(row, "fingerprint") && !sheet.ends_before(row, "status");
        if is_short || Fingerprint::is_cut_off(sheet.cell(row, "fingerprint")) {
            return Err(sheet.cut_off(row));
        }
        let term = term(&sheet, row, date).map_err(|cause| sheet.error(row, cause, "Correct that row."))?;
        if !seen.insert(term.entry.identifier.clone()) {
            let cause = format!("the term \"{}\" is repeated", term.entry.identifier);
            return Err(sheet.error(row, cause, "Keep one of its rows."));
        }
        terms.push(term);
    }
    Ok(terms)
}

fn term(sheet: &Sheet, row: &Row, date: String) -> Result<Returned, String> {
    fn parsed<T: FromStr>(cell: &str) -> Result<Option<T>, T::Err> {
        Some(cell).filter(|cell| !cell.is_empty()).map(str::parse).transpose()
    }
    let cell = |name| sheet.cell(row, name);
    if cell("identifier").is_empty() {
        return Err("the row has no identifier".to_owned());
    }
    let (status, is_rejected) = match cell("status").to_lowercase().as_str() {
        "" | "proposed" => (Status::Proposed, false),
        "accepted" | "accept" | "approved" => (Status::Accepted, false),
        "edited" => (Status::Edited, false),
        Returned::REJECTED | "reject" => (Status::Proposed, true),
        other => return Err(format!("the status \"{other}\" is not proposed, accepted, edited or rejected")),
    };
    let sign_off = SignOff { by: cell("reviewed_by").to_owned(), at: date };
    let filled = sheet.other_cells(row).filter(|(_, cell)| !cell.is_empty());
    let entry = Entry {
        definition: cell("definition").to_owned(),
        category: parsed(cell("category"))?.unwrap_or(Category::Field),
        confidence: parsed(cell("confidence"))?.unwrap_or(Confidence::implied_by(status)),
        source_files: list(cell("source_files")),
        component_ids: list(cell("component_ids")).iter().map(|id| id.as_str().into()).collect(),
        status,
        synonyms: list(cell("synonyms")),
        reviewed: (!sign_off.by.is_empty() || !sign_off.at.is_empty()).then_some(sign_off),
        semantic_category: cell("semantic_category").to_owned(),
        link: Link::from_texts(Link::KEYS.map(|key| cell(key).to_owned())),
        extra: filled.map(|(heading, cell)| (heading, extra_value(cell))).collect(),
        ..Entry::new(cell("identifier"), cell("business_name"))
    };
    // These cannot be empty, so a blank there says nothing.
    let is_blanked = |name| ["business_name", "category", "status"].contains(&name) && cell(name).is_empty();
    let names = COLUMNS.iter().map(|column| column.name).chain([SPELLINGS.name]);
    let known = names.filter(|&name| sheet.has(name) && !is_blanked(name));
    Ok(Returned {
        stated: known.map(str::to_owned).chain(sheet.other_cells(row).map(|(heading, _)| heading)).collect(),
        exported: Fingerprint::parse(cell("fingerprint"), &entry.identifier),
        entry,
        is_rejected,
    })
}
