//! Following a fact about a concept to its source line.

use anyhow::{Result, ensure};

use crate::engine::{FactLine, Workspace, query};
use crate::tui::dialogs::{Choice, Picker};
use crate::tui::effect::{Effect, Mode};
use crate::tui::prompt::Show;
use crate::tui::shared::Shared;

/// Offers each line at which the chosen concept is stored, set, tested or shown.
pub fn choose_fact(shared: &Shared) -> Result<Effect> {
    let entry = shared.chosen_term()?.clone();
    let name = entry.concept_name().to_owned();
    let find = move |workspace: Workspace, _: &_| Ok(workspace.query(query::FactLines(&entry.identifier)));
    let choice = |FactLine { fact, place: (path, line), code }| {
        let detail = format!("{code}  {}:{line}", path.rsplit('/').next().unwrap_or(&path));
        Choice::new(fact, detail, Effect::Show(Show::Line(path, line)))
    };
    Ok(Effect::job("Reading the code that uses it", Mode::Exclusive, find, move |lines: Vec<FactLine>, _| {
        ensure!(!lines.is_empty(), "No line is known to store, set, test or show {name}.");
        let picker = Picker::new(format!("{name}: follow a fact to its line"), lines.into_iter().map(choice));
        Ok(Effect::open(picker.searching_details()))
    }))
}
