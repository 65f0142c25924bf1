//! The glossary as the viewer shows it: one row for each concept, with all its spellings.

use crate::base::files::table;
use crate::base::text::counted;
use crate::glossary::{Category, Concept, Glossary};

const HEADER: [&str; 6] = ["Concept", "Definition", "Spellings", "Values", "Confidence", "Review"];

/// The headings of `glossary.md`, so that a link to one of them works in the viewer too.
const SECTIONS: [(Category, &str); 4] = [
    (Category::Entity, "Entities"),
    (Category::Operation, "Operations"),
    (Category::Field, "Fields"),
    (Category::Constant, "Constants"),
];

pub fn markdown(glossary: &Glossary) -> String {
    let concepts = glossary.concepts();
    let reviewed = concepts.iter().filter(|concept| concept.main().is_reviewed()).count();
    let mut page = format!("# Glossary\n\n{}, {reviewed} reviewed.\n", counted(concepts.len(), "concept"));
    for (category, heading) in SECTIONS {
        let rows: Vec<_> = concepts.iter().filter(|it| it.main().category == category).map(row).collect();
        if !rows.is_empty() {
            page += &format!("\n## {heading}\n\n{}", table::markdown(&HEADER, rows));
        }
    }
    page
}

fn row(concept: &Concept) -> [String; 6] {
    let main = concept.main();
    let definition = match main.synonyms.as_slice() {
        [] => main.definition.clone(),
        synonyms => format!("{} (also: {})", main.definition, synonyms.join(", ")),
    };
    let spellings: Vec<_> = concept.spellings.iter().map(|entry| entry.identifier.as_str()).collect();
    let values: Vec<_> = concept
        .values
        .iter()
        .map(|entry| format!("{} ({})", entry.identifier, entry.business_name))
        .collect();
    [
        concept.name().to_owned(),
        definition,
        spellings.join(", "),
        values.join(", "),
        main.confidence.to_string(),
        main.review_note(),
    ]
}
