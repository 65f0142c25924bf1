//! A model's proposals for the tree and the glossary.

use anyhow::{Result, ensure};

use super::ask_model;
use crate::engine::{Command, ModulePath, Stage, Workspace, query};
use crate::tui::actions::{Action, Pane};
use crate::tui::dialogs::{Choice, Picker, Question};
use crate::tui::effect::{Effect, Mode};
use crate::tui::prompt::{Draft, Show};
use crate::tui::shared::Shared;
use crate::tui::widgets::Document;

pub fn choose_stage(shared: &Shared) -> Effect {
    let module = shared.row.item.module();
    let goal = "towards the projection's goal";
    let stages = [
        Some(("Regroup the whole tree".to_owned(), goal, Stage::Regroup(ModulePath::root()))),
        (!module.is_root()).then(|| (format!("Regroup {}", module.name()), goal, Stage::Regroup(module))),
        Some(("Name the modules".to_owned(), "those not yet accepted", Stage::NameModules)),
        Some(("Draft the glossary".to_owned(), "the terms not yet reviewed", Stage::Glossary)),
    ];
    let choices = stages.into_iter().flatten();
    let choices = choices.map(|(label, detail, stage)| Choice::new(label, detail, preview(shared, stage)));
    Effect::open(Picker::new("Ask the model to", choices))
}

fn preview(shared: &Shared, stage: Stage) -> Effect {
    let baseline = shared.changes.baseline.clone();
    let draft = move |workspace: Workspace, _: &_| {
        let new = workspace.query(query::StagePromptsIn(&workspace.query(query::Now), &stage));
        ensure!(!new.is_empty(), "All of that has been reviewed, so the model has nothing to do.");
        let old = workspace.query(query::StagePromptsIn(&baseline, &stage));
        Ok(Draft::Stage { stage, old: old.into(), new: new.into(), batch: 0 })
    };
    Effect::job("Writing the request", Mode::Exclusive, draft, |draft, shared| {
        let advice =
            format!("This is what would be sent. {} sends it, and Esc does not.", shared.key(Action::Send));
        Ok(Effect::Focus(Pane::Prompt).and(Effect::Show(Show::Draft(draft))).and(Effect::Say(advice)))
    })
}

pub fn propose(shared: &Shared, stage: Stage) -> Result<Effect> {
    let asking = ask_model(
        shared,
        move |workspace, client, progress| workspace.query(query::Propose(&stage, client, progress)),
        |proposal, _| {
            let mut page = Document::default();
            proposal.notes.iter().for_each(|note| page.push_with("- ".into(), note.clone()));
            let notes = match page.rows.is_empty() {
                true => Effect::Nothing,
                false => Effect::open(Question::new("Notes on the proposal", page)),
            };
            Ok(Effect::Apply(Command::TakeProposal(proposal)).and(notes))
        },
    );
    Ok(asking?.and(Effect::Show(Show::Row)))
}
