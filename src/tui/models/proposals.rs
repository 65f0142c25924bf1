//! A model's proposals for the tree and the glossary.

use anyhow::{Result, ensure};

use super::Draft;
use crate::engine::Stage;
use crate::grouping::ModulePath;
use crate::tui::actions::{Action, Pane};
use crate::tui::dialogs::{Choice, Picker, Question};
use crate::tui::jobs::Mode;
use crate::tui::widgets::Document;
use crate::tui::workbench::Workbench;

impl Workbench {
    pub fn choose_stage(&mut self) {
        let module = self.modules.current().item.module();
        let goal = "towards the projection's goal";
        let stages = [
            Some(("Regroup the whole tree".to_owned(), goal, Stage::Regroup(ModulePath::root()))),
            (!module.is_root()).then(|| (format!("Regroup {}", module.name()), goal, Stage::Regroup(module))),
            Some(("Name the modules".to_owned(), "those not yet accepted", Stage::NameModules)),
            Some(("Draft the glossary".to_owned(), "the terms not yet reviewed", Stage::Glossary)),
        ];
        let choices = stages.into_iter().flatten().map(|(label, detail, stage)| {
            Choice::new(label, detail, |workbench| workbench.preview_stage(stage))
        });
        self.open(Picker::new("Ask the model to", choices));
    }

    fn preview_stage(&mut self, stage: Stage) -> Result<()> {
        let (mut workspace, baseline) = (self.workspace.clone(), self.changes.baseline.session().clone());
        let draft = move |_: &_| {
            let new = workspace.stage_prompts(&stage);
            ensure!(!new.is_empty(), "All of that has been reviewed, so the model has nothing to do.");
            workspace.edit("", |session| {
                *session = baseline;
                Ok(())
            })?;
            Ok(Draft::Stage { old: workspace.stage_prompts(&stage).into(), new: new.into(), stage, batch: 0 })
        };
        self.jobs.start("Writing the request", Mode::Exclusive, draft, |workbench, draft| {
            workbench.focus_on(Pane::Prompt);
            workbench.show_draft(draft);
            workbench.say(format!(
                "This is what would be sent. {} sends it, and Esc does not.",
                workbench.keymap.label(Action::Send)
            ));
            Ok(())
        })
    }

    pub(super) fn propose(&mut self, stage: Stage) -> Result<()> {
        self.ask_model(
            move |workspace, client, progress| workspace.propose(&stage, client, progress),
            |workbench, proposal| {
                let (label, notes) = (proposal.label.clone(), proposal.notes.clone());
                workbench.change(&label, |workspace| workspace.apply_proposal(proposal))?;
                if !notes.is_empty() {
                    let mut page = Document::default();
                    notes.into_iter().for_each(|note| page.push_with("- ".into(), note));
                    workbench.open(Question::new("Notes on the proposal", page));
                }
                Ok(())
            },
        )?;
        self.show_row();
        Ok(())
    }
}
