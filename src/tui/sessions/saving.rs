//! Saving, with a preview and a question for each clash, and quitting.

use std::path::Path;

use anyhow::{Context, Result};
use crossterm::event::KeyCode;

use super::clashes::{Reach, question};
use crate::base::text::counted;
use crate::engine::{Command, GlossaryPart, SavePlan, ShownClash, Side, Summary, Workspace, query};
use crate::tui::actions::Action;
use crate::tui::dialogs::{Form, Question};
use crate::tui::effect::{Effect, Mode, Request};
use crate::tui::paths::shown_path;
use crate::tui::shared::Shared;
use crate::tui::theme::Theme;
use crate::tui::widgets::Document;

/// Where the user goes from this session.
#[derive(Clone)]
pub enum Leaving {
    Quit,
    For(Box<Workspace>),
}

impl Leaving {
    fn go(self) -> Effect {
        Effect::AbandonJobs.and(match self {
            Self::Quit => Effect::Request(Request::Quit),
            Self::For(workspace) => Effect::Switch(workspace),
        })
    }
}

/// `then` follows once the session is saved.
pub fn ask_save(then: Option<Leaving>) -> Effect {
    let plan = |workspace: Workspace, progress: &_| {
        let comparison = workspace.query(query::Compare(&workspace.query(query::Saved), progress));
        Ok((workspace.query(query::PlanSave)?, comparison.unwrap_or_default().changes.len()))
    };
    Effect::job("Checking what to save", Mode::Exclusive, plan, |(plan, prompts), shared| {
        let question = Question::new("Save the session", preview(&shared.theme, &plan, prompts))
            .answer(KeyCode::Enter, "save", resolve(plan.clashes, Vec::new(), then))
            .answer(KeyCode::Char('a'), "save as", Effect::Do(Action::SaveAs))
            .answer(KeyCode::Char('m'), "modules alone", Effect::Do(Action::SaveGrouping))
            .answer(KeyCode::Char('g'), "glossary alone", Effect::Do(Action::SaveGlossary));
        Ok(Effect::open(question))
    })
}

fn preview(theme: &Theme, plan: &SavePlan, prompts: usize) -> Document {
    let mut page = summarised(&plan.summary);
    if prompts > 0 {
        page.push(format!("{} affected", counted(prompts, "prompt")));
    }
    if page.rows.is_empty() {
        page.push("No edits.");
    }
    if plan.disk_changed {
        let rest = match plan.clashes.len() {
            0 => "Those changes will be merged with yours.".to_owned(),
            count => {
                format!("It will be merged, and you will be asked about {}.", counted(count, "clash"))
            }
        };
        page.section(format!("The session has changed on disk. {rest}"), theme.warning);
    }
    for warning in &plan.warnings {
        page.section(format!("Note: {warning}."), theme.warning);
    }
    page.section(
        if plan.paths.is_empty() { "The files are up to date." } else { "Will be written" },
        theme.heading,
    );
    plan.paths.iter().for_each(|path| page.push(format!("  {}", shown_path(path))));
    page
}

pub fn summarised(summary: &Summary) -> Document {
    let mut page = Document::default();
    summary.lines().into_iter().for_each(|line| page.push(line));
    page
}

/// Asks about the next clash, or saves once each has its answer.
fn resolve(clashes: Vec<ShownClash>, sides: Vec<Side>, then: Option<Leaving>) -> Effect {
    Effect::later(move |shared| {
        let left = clashes.len() - sides.len();
        if left == 0 {
            return Ok(save(Command::Save(sides), then));
        }
        let question = question(&shared.theme, &clashes, sides.len(), |side, reach| {
            let count = if matches!(reach, Reach::All) { left } else { 1 };
            resolve(clashes.clone(), [sides.clone(), vec![side; count]].concat(), then.clone())
        });
        Ok(Effect::open(question.answer(KeyCode::Char('l'), "later", save(Command::Save(sides), then))))
    })
}

/// Saves a copy of the workspace and carries on from it. After an error the edits are still on screen.
fn save(command: Command, then: Option<Leaving>) -> Effect {
    let write = |mut workspace: Workspace, _: &_| {
        let outcome = workspace.apply(command).context("Not saved, but your edits are still here")?;
        Ok((workspace, outcome))
    };
    Effect::job("Saving", Mode::Uninterrupted, write, |(saved, outcome), shared| {
        let open = match saved.query(query::Clashes).len() {
            0 => String::new(),
            count => format!(", with {} to settle", counted(count, "clash")),
        };
        let said = Effect::Say(format!("Saved to {}{open}", shown_path(&saved.query(query::Status).folder)));
        let rebased = if shared.changes.pinned.is_none() { Effect::Pin(None) } else { Effect::Nothing };
        let next = then.map_or(Effect::Nothing, Leaving::go);
        Ok(Effect::Several(vec![Effect::Adopt(Box::new(saved), outcome), rebased, said, next]))
    })
}

pub fn ask_save_as(shared: &Shared) -> Effect {
    let form = Form::new("Save as another session", |values| {
        Ok(save(Command::SaveAs(values.path("Name")?.to_string_lossy().into_owned()), None))
    });
    let advice = "A name, which goes under .codebrief/, or the path of a folder.";
    Effect::open(form.line("Name", "").explained(&shared.theme, advice))
}

pub fn ask_save_grouping(shared: &Shared) -> Effect {
    let form = file_form("Save the grouping alone", |shared, file| shared.query(query::WriteGrouping(file)));
    Effect::open(form.line("File", "module_tree.json").explained(
        &shared.theme,
        "--load-grouping reads JSON. End it in .xlsx or .csv for the sign-off sheet.",
    ))
}

pub fn ask_save_glossary(shared: &Shared) -> Effect {
    let form = file_form("Save the glossary alone", |shared, file| {
        shared.query(query::WriteGlossary(file, GlossaryPart::AsItIs))
    });
    let advice = "End it in .json, .xlsx, .csv, .md or .yml (for Contextive).";
    Effect::open(form.line("File", "glossary.json").explained(&shared.theme, advice))
}

/// A form that writes its field "File", and asks before it replaces one.
fn file_form(title: &str, write: fn(&Shared, &Path) -> Result<()>) -> Form {
    Form::new(title, move |values| {
        let path = values.path("File")?;
        let (exists, shown) = (path.is_file(), shown_path(&path));
        let mut page = Document::default();
        page.push(format!("{shown} exists."));
        let save = Effect::later(move |shared| {
            write(shared, &path).map(|()| Effect::Say(format!("Saved to {shown}")))
        });
        Ok(match exists {
            true => {
                Effect::open(Question::new("Replace the file?", page).answer(KeyCode::Enter, "replace", save))
            }
            false => save,
        })
    })
}

/// Leaves the session, first asking what should become of unsaved edits or a running job.
pub fn leave(shared: &Shared, leaving: Leaving, has_job: bool) -> Effect {
    let has_edits = shared.query(query::Status).has_unsaved_edits;
    if !has_edits && !has_job {
        return leaving.go();
    }
    let title = if matches!(leaving, Leaving::Quit) { "Quit" } else { "Leave this session" };
    let mut page = summarised(&shared.query(query::SummarySince(&shared.query(query::Saved))));
    if has_job {
        page.section("A model job is still running, and will be stopped.", shared.theme.warning);
    }
    Effect::open(match has_edits {
        true => Question::new(format!("{title} with unsaved edits?"), page)
            .answer(KeyCode::Char('s'), "save first", ask_save(Some(leaving.clone())))
            .answer(
                KeyCode::Char('d'),
                "discard them",
                Effect::Apply(Command::DiscardRecovery).and(leaving.go()),
            ),
        false => Question::new(format!("{title}?"), page).answer(KeyCode::Enter, "go on", leaving.go()),
    })
}
