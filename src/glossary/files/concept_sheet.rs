//! The concepts as a spreadsheet, one a row. It is read back as a sheet of their main spellings.

use std::sync::Arc;

use super::{Fingerprint, Returned};
use crate::base::files::table::{Column, Table};
use crate::glossary::concept::{Concept, qualified_name};
use crate::glossary::{Entry, Glossary};

/// These only inform the reader, and mark the sheet as one of concepts.
pub const SPELLINGS: Column = Column::new("spellings", 50);
pub const FACTS: Column = Column::new("in_the_code", 60);

const COLUMNS: [Column; 11] = [
    Column::new("name", 36),
    Column::new("definition", 64),
    Column::new("status", 12).one_of(&["proposed", "accepted", "edited", Returned::REJECTED]),
    Column::new("confidence", 13).numeric(),
    Column::new("synonyms", 24),
    SPELLINGS,
    FACTS,
    Column::new("reviewed_by", 18),
    Column::new("reviewed_at", 22),
    Column::new("identifier", 32),
    Column::new("fingerprint", 12).hidden(),
];

/// Each concept comes with the lines that say what the code does with it.
pub fn concept_table<'a>(concepts: impl Iterator<Item = (&'a Concept, &'a [String])>) -> Table<'static> {
    let row = |(concept, facts): (&Concept, &[String])| {
        let main = concept.main();
        let (by, at) = main.reviewed.clone().map(|sign_off| (sign_off.by, sign_off.at)).unwrap_or_default();
        let spellings: Vec<&str> = concept.spellings.iter().map(|entry| entry.identifier.as_str()).collect();
        vec![
            concept.name().to_owned(),
            main.definition.clone(),
            main.status.as_str().to_owned(),
            main.confidence.value().to_string(),
            super::sheet::list_cell(main.synonyms.iter().map(String::as_str)),
            spellings.join("; "),
            facts.join(". "),
            by,
            at,
            main.identifier.clone(),
            Fingerprint::of(main, false).to_string(),
        ]
    };
    Table { title: "Concepts", columns: COLUMNS.to_vec(), rows: concepts.map(row).collect() }
}

impl Returned {
    pub fn is_concept(&self) -> bool {
        self.states(SPELLINGS.name)
    }

    /// A concept's row as that of the spelling that stands for it, whose name may have a qualifier.
    pub fn for_spelling_in(mut self, glossary: &Glossary) -> Self {
        let spelling = glossary.get(&self.entry.identifier).map(Arc::as_ref);
        if let Some(Entry { link, .. }) =
            spelling.filter(|_| self.is_concept() && !self.entry.business_name.is_empty())
        {
            self.entry.business_name = qualified_name(&self.entry.business_name, &link.qualifier);
        }
        self
    }
}
