//! The glossary as a page: one table for each category, in the glossary's order.

use crate::base::files::table;
use crate::base::text::counted;
use crate::glossary::{Category, Entry, Glossary};

const HEADER: [&str; 5] = ["Identifier", "Business name", "Definition", "Confidence", "Review"];

pub fn write(glossary: &Glossary) -> String {
    let reviewed = glossary.entries().filter(|entry| entry.is_reviewed()).count();
    let mut page = format!("# Glossary\n\n{}, {reviewed} reviewed.\n", counted(glossary.len(), "term"));
    for category in Category::ALL {
        let mut entries = glossary.entries().filter(|entry| entry.category == category).peekable();
        if entries.peek().is_some() {
            let table = table::markdown(&HEADER, entries.map(|entry| row(entry)));
            page += &format!("\n## {}\n\n{table}", heading(category));
        }
    }
    page
}

fn heading(category: Category) -> &'static str {
    match category {
        Category::Entity => "Entities",
        Category::Operation => "Operations",
        Category::Field => "Fields",
        Category::Constant => "Constants",
    }
}

fn row(entry: &Entry) -> [String; 5] {
    let name = match entry.synonyms.as_slice() {
        [] => entry.business_name.clone(),
        synonyms => format!("{} (also: {})", entry.business_name, synonyms.join(", ")),
    };
    [
        entry.identifier.clone(),
        name,
        entry.definition.clone(),
        entry.confidence.to_string(),
        entry.review_note(),
    ]
}
