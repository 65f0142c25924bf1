//! The concepts as a list for people, for scripts and for a spreadsheet.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::base::files::{pretty_json, table};
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::glossary::{Concept, TermFacts, concept_table};

/// In a larger code base, statements are not read to say where each concept is set and tested.
const MOST_LINES_READ: u32 = 400_000;
const SPELLINGS_ON_A_LINE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConceptFormat {
    Text,
    Json,
    Md,
    Csv,
    Xlsx,
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    definition: &'a str,
    confidence: f64,
    status: &'static str,
    spellings: Vec<&'a str>,
    category: &'static str,
    values: Vec<&'a str>,
    /// `path:line` of the comment or the sentence that the definition was taken from.
    definition_source: Option<&'a str>,
    facts: &'a [String],
}

/// The most important first.
pub fn bytes(workspace: &Workspace, format: ConceptFormat, only_reviewed: bool) -> Result<Vec<u8>> {
    let mut concepts = workspace.session().glossary.concepts();
    concepts.retain(|concept| concept.main().is_reviewed() || !only_reviewed);
    let miner = workspace.miner();
    let importance = |concept: &Concept| concept.importance(|identifier| miner.impact(identifier));
    concepts.sort_by_cached_key(|concept| std::cmp::Reverse(importance(concept).to_bits()));
    let facts = if format == ConceptFormat::Text { Vec::new() } else { facts_of(workspace, &concepts) };
    let with_facts = || concepts.iter().zip(facts.iter().map(Vec::as_slice));
    let listed = with_facts().map(|(concept, facts)| Listed {
        name: concept.name(),
        definition: &concept.main().definition,
        confidence: concept.main().confidence.value(),
        status: concept.status().as_str(),
        spellings: concept.spellings.iter().map(|entry| entry.identifier.as_str()).collect(),
        category: concept.main().category.as_str(),
        values: concept.values.iter().map(|entry| entry.identifier.as_str()).collect(),
        definition_source: miner.definition_source(concept.main()),
        facts,
    });
    let text = match format {
        ConceptFormat::Xlsx => return concept_table(with_facts()).to_xlsx(),
        ConceptFormat::Csv => concept_table(with_facts()).to_csv(),
        ConceptFormat::Json => pretty_json(&listed.collect::<Vec<_>>()),
        ConceptFormat::Md => {
            let rows = listed.zip(&concepts).map(|(listed, concept)| page_row(&listed, concept));
            let table =
                table::markdown(&["Concept", "Definition", "Spellings", "Confidence", "Review"], rows);
            format!("# Concepts\n\n{}\n\n{table}", totals(&concepts))
        }
        ConceptFormat::Text => {
            concepts.iter().map(lines).chain([totals(&concepts), "\n".to_owned()]).collect()
        }
    };
    Ok(text.into_bytes())
}

fn facts_of(workspace: &Workspace, concepts: &[Concept]) -> Vec<Vec<String>> {
    let (analysis, prompts) = (workspace.analysis(), workspace.prompts());
    let lines: u64 = analysis.files.iter().map(|file| u64::from(file.line_count)).sum();
    let most_lines = if lines <= u64::from(MOST_LINES_READ) { MOST_LINES_READ } else { 0 };
    let in_scope: Vec<bool> = analysis.indices().map(|component| prompts.is_in_scope(component)).collect();
    let facts =
        |concept| TermFacts::of(analysis, concept, |component| in_scope[component.0 as usize], most_lines);
    concepts.par_iter().map(|concept| facts(concept).lines()).collect()
}

fn page_row(listed: &Listed, concept: &Concept) -> [String; 5] {
    let definition = match (listed.definition, listed.definition_source) {
        ("", _) if listed.facts.is_empty() => String::new(),
        ("", _) => format!("None yet. {}.", listed.facts.join(". ")),
        (definition, Some(source)) => format!("{definition} ({source})"),
        (definition, None) => definition.to_owned(),
    };
    let main = concept.main();
    [
        listed.name.to_owned(),
        definition,
        listed.spellings.join(", "),
        main.confidence.to_string(),
        main.review_note(),
    ]
}

fn lines(concept: &Concept) -> String {
    let main = concept.main();
    let state =
        if main.is_reviewed() { main.status.as_str().to_owned() } else { main.confidence.to_string() };
    let named = concept.spellings.iter().take(SPELLINGS_ON_A_LINE).map(|entry| entry.identifier.as_str());
    let mut text = format!("{} ({state})\n    {}", concept.name(), named.collect::<Vec<_>>().join(", "));
    if concept.spellings.len() > SPELLINGS_ON_A_LINE {
        text += &format!(" and {} more", concept.spellings.len() - SPELLINGS_ON_A_LINE);
    }
    text.extend(main.definition.lines().map(|line| format!("\n    {line}")));
    text + "\n"
}

fn totals(concepts: &[Concept]) -> String {
    let reviewed = concepts.iter().filter(|concept| concept.main().is_reviewed()).count();
    let spellings: usize = concepts.iter().map(|concept| concept.spellings.len()).sum();
    format!(
        "{} in {}, {reviewed} reviewed. `codebrief glossary --all` also lists the names that were left out.",
        counted(concepts.len(), "concept"),
        counted(spellings, "spelling")
    )
}
