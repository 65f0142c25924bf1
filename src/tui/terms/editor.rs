//! The term form, with the definition linted as it is typed.

use anyhow::{Context, Result};
use ratatui::text::{Line, Span};

use super::view::{evidence_lines, facts_line};
use crate::base::text::first_few;
use crate::engine::{Category, Entry, Finding, TermCommand, Wording, query};
use crate::tui::dialogs::{Form, Remarks, Values};
use crate::tui::effect::Effect;
use crate::tui::shared::Shared;
use crate::tui::theme::Theme;

const IDENTIFIER: &str = "Identifier";
const NAME: &str = "Business name";
const DEFINITION: &str = "Definition";
const CATEGORY: &str = "Category";
const SYNONYMS: &str = "Synonyms";
const KIND: &str = "Defined as";

/// The most spellings or other terms that the editor names.
const NAMED: usize = 4;

/// Opens the editor on the chosen term if it is among `identifiers`, or else on the first of them.
pub fn edit(shared: &Shared, mut identifiers: Vec<String>) -> Result<Effect> {
    let mut shown = shared.chosen_term()?.clone();
    if !identifiers.contains(&shown.identifier) {
        shown = identifiers
            .iter()
            .find_map(|id| shared.query(query::TermEntry(id)))
            .map_or(shown, |(entry, _)| entry);
    }
    identifiers.retain(|identifier| *identifier != shown.identifier);
    let module = shared.query(query::ModuleUsing(&shown.identifier, &shared.row.item.module()));
    let preparing = shared.changes.prepare_diff_of(&shared.workspace, module.as_ref());
    Ok(preparing.and(open(shared, Entry::clone(&shown), identifiers)))
}

/// Opens the editor on a term with a definition that a model has offered.
pub fn edit_with_definition(shared: &Shared, identifier: &str, definition: String) -> Result<Effect> {
    let term = shared.query(query::TermEntry(identifier)).filter(|(_, is_rejected)| !is_rejected);
    let (entry, _) = term.context("The term has been rejected.")?;
    Ok(open(shared, Entry { definition, ..Entry::clone(&entry) }, Vec::new()))
}

/// Asks for the wording with which a spelling leaves its concept.
pub fn split_off(shared: &Shared, entry: Entry) -> Effect {
    let (identifier, details) =
        (entry.identifier.clone(), shared.query(query::TermDetails(&entry.identifier)));
    let form = Form::new(format!("Make {identifier} a concept of its own"), move |values| {
        Ok(Effect::apply(TermCommand::Split { identifier: identifier.clone(), wording: wording_in(values) }))
    });
    with_wording_fields(shared, form, entry, evidence_lines(&shared.theme, &details).take(4).collect())
}

pub fn add(shared: &Shared) -> Effect {
    let form = Form::new("Add a term", |values| {
        let identifier = values.get(IDENTIFIER).to_owned();
        Ok(Effect::apply(TermCommand::Add { identifier, wording: wording_in(values) }))
    });
    with_wording_fields(shared, form.line(IDENTIFIER, ""), Entry::new("", ""), Vec::new())
}

pub fn open(shared: &Shared, entry: Entry, others: Vec<String>) -> Effect {
    let title = match others.len() {
        0 => format!("Edit {}", entry.identifier),
        count => format!("Edit {} and {count} more", entry.identifier),
    };
    let (theme, details) = (&shared.theme, shared.query(query::TermDetails(&entry.identifier)));
    let mut facts = vec![facts_line(theme, &entry, &details)];
    if !others.is_empty() {
        facts.push(Line::styled(
            format!("What you change also goes to {}", first_few(&others, NAMED)),
            theme.warning,
        ));
    } else if !details.spellings.is_empty() {
        facts.push(Line::styled(
            format!("This also settles {}", first_few(&details.spellings, NAMED)),
            theme.warning,
        ));
    }
    facts.extend(details.facts.iter().take(3).map(|fact| Line::from(fact.clone())));
    facts.extend(evidence_lines(theme, &details).take(2));
    let edited = Box::new(entry.clone());
    let form = Form::new(title, move |values| {
        let (entry, others) = (edited.clone(), others.clone());
        Ok(Effect::apply(TermCommand::Reword { entry, wording: wording_in(values), others }))
    });
    with_wording_fields(shared, form, entry, facts)
}

/// `facts` stand below the fields while the definition has no finding.
fn with_wording_fields(shared: &Shared, form: Form, entry: Entry, facts: Vec<Line<'static>>) -> Effect {
    let (workspace, theme) = (shared.workspace.clone(), shared.theme);
    let kinds = std::iter::once(String::new()).chain(workspace.query(query::DefinitionKinds));
    let form = form
        .line(NAME, entry.concept_name())
        .lines(DEFINITION, &entry.definition, 4)
        .one_of(CATEGORY, Category::ALL.map(Category::as_str), entry.category.as_str())
        .line(SYNONYMS, &entry.synonyms.join(", "))
        .one_of(KIND, kinds, &entry.semantic_category);
    Effect::open(form.remarks(8, move |values| {
        let typed = wording_in(values);
        let draft = Entry {
            business_name: typed.business_name,
            definition: values.raw(DEFINITION).to_owned(),
            synonyms: typed.synonyms,
            semantic_category: typed.semantic_category,
            ..entry.clone()
        };
        match workspace.query(query::Lint(&draft)) {
            Ok(findings) if findings.is_empty() => Remarks { lines: facts.clone(), faults: None },
            Ok(findings) => remarks_on(&findings, &theme),
            Err(error) => {
                Remarks { lines: vec![Line::styled(format!("{error:#}"), theme.error)], faults: None }
            }
        }
    }))
}

/// The first finding in full, and the others by name.
fn remarks_on(findings: &[Finding], theme: &Theme) -> Remarks {
    let heading = |finding: &Finding| {
        Line::from(vec![
            Span::styled(finding.message.clone(), theme.warning),
            Span::styled(format!(" ({})", finding.rule), theme.muted),
        ])
    };
    let mut lines: Vec<Line> = findings.iter().take(4).map(heading).collect();
    let example =
        Line::from(vec![Span::styled("  Good: ", theme.good), findings[0].good_example.clone().into()]);
    lines.splice(1..1, [Line::styled(format!("  {}", findings[0].reason), theme.muted), example]);
    Remarks {
        lines,
        faults: Some((DEFINITION, findings.iter().flat_map(|finding| finding.spans.clone()).collect())),
    }
}

fn wording_in(values: &Values) -> Wording {
    Wording {
        business_name: values.get(NAME).to_owned(),
        definition: values.get(DEFINITION).to_owned(),
        category: Category::ALL
            .into_iter()
            .find(|category| category.as_str() == values.get(CATEGORY))
            .unwrap_or(Category::Field),
        synonyms: values.list(SYNONYMS, ','),
        semantic_category: values.get(KIND).to_owned(),
    }
}
