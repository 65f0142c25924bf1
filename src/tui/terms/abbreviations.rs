//! Correcting an abbreviation once, for every term that has it.

use crate::base::text::counted;
use crate::engine::{Abbreviation, TermCommand, Workspace, query};
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::effect::{Effect, Mode};
use crate::tui::prompt::Show;
use crate::tui::shared::Shared;

pub fn list() -> Effect {
    let choice = |abbreviation: Abbreviation| {
        let Abbreviation { short, expansion, terms, .. } = &abbreviation;
        let label = format!("{short} → {}", expansion.as_deref().unwrap_or("?"));
        let example = terms.first().map_or("", String::as_str);
        let detail = format!("{:>10}, such as {example}", counted(terms.len(), "term"));
        Choice::new(label, detail, Effect::later(|shared| Ok(ask_expansion(shared, abbreviation))))
    };
    let list = |workspace: Workspace, _: &_| Ok(workspace.query(query::Abbreviations));
    Effect::job("Listing abbreviations", Mode::Exclusive, list, move |list: Vec<Abbreviation>, _| {
        Ok(Effect::open(Picker::new("Abbreviations: choose one to correct it", list.into_iter().map(choice))))
    })
}

fn ask_expansion(shared: &Shared, abbreviation: Abbreviation) -> Effect {
    let Abbreviation { short, expansion, terms, .. } = abbreviation;
    let examples = format!(
        "Renames the unreviewed among {}: {}. Leave it empty to drop it from names.",
        counted(terms.len(), "term"),
        terms[..terms.len().min(6)].join(", ")
    );
    let form = Form::new(format!("What does {short} stand for?"), move |values| {
        let command = TermCommand::Expand { short: short.clone(), long: values.get("Expansion").to_owned() };
        let diff = terms.first().map_or(Show::Diff, |first| Show::DiffForTerm(first.clone()));
        Ok(Effect::apply_slowly("Renaming terms", command, |_| Ok(Effect::Show(diff))))
    });
    Effect::open(form.line("Expansion", &expansion.unwrap_or_default()).explained(&shared.theme, examples))
}

pub fn ask_import(shared: &Shared) -> Effect {
    let form = Form::new("Import abbreviations", |values| {
        let command = TermCommand::ImportAbbreviations(values.path("File")?);
        Ok(Effect::apply_slowly("Renaming terms", command, |_| Ok(Effect::Nothing)))
    });
    let advice = "A spreadsheet, TOML, JSON, or lines such as acct = account.";
    Effect::open(form.line("File", "").explained(&shared.theme, advice))
}
