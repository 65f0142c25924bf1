//! Saving, with a preview and a question for each conflict, and quitting.

use std::path::Path;

use anyhow::{Context, Result};
use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use super::{shown_path, typed_path};
use crate::base::text::counted;
use crate::engine::{SavePlan, Workspace};
use crate::session::{Conflict, Side, Summary};
use crate::tui::dialogs::{Form, Question};
use crate::tui::jobs::Mode;
use crate::tui::widgets::Document;
use crate::tui::workbench::{Request, Workbench};

/// What to do once the session is saved.
pub type Then = Box<dyn FnOnce(&mut Workbench) -> Result<()> + Send>;

impl Workbench {
    pub fn ask_save(&mut self, then: Option<Then>) -> Result<()> {
        let workspace = self.workspace.clone();
        let plan = move |progress: &_| {
            let saved = workspace.saved_prompts();
            let prompts = crate::prompt::compare(&saved, workspace.prompts(), progress).unwrap_or_default();
            Ok((workspace.plan_save()?, prompts.changes.len()))
        };
        self.jobs.start("Checking what to save", Mode::Exclusive, plan, |workbench, (plan, prompts)| {
            let question = Question::new("Save the session", workbench.preview(&plan, prompts)).answer(
                KeyCode::Enter,
                "save",
                |workbench| workbench.resolve(plan.conflicts, Vec::new(), then),
            );
            workbench.open(
                question
                    .answer(KeyCode::Char('a'), "save as", |workbench| {
                        workbench.ask_save_as();
                        Ok(())
                    })
                    .answer(KeyCode::Char('m'), "modules alone", |workbench| {
                        workbench.ask_save_grouping();
                        Ok(())
                    })
                    .answer(KeyCode::Char('g'), "glossary alone", |workbench| {
                        workbench.ask_save_glossary();
                        Ok(())
                    }),
            );
            Ok(())
        })
    }

    fn preview(&self, plan: &SavePlan, prompts: usize) -> Document {
        let theme = &self.theme;
        let mut page = self.summarised(&plan.summary);
        if prompts > 0 {
            page.push(format!("{} affected", counted(prompts, "prompt")));
        }
        if page.rows.is_empty() {
            page.push("No edits.");
        }
        if plan.disk_changed {
            let rest = match plan.conflicts.len() {
                0 => "Those changes will be merged with yours.".to_owned(),
                count => {
                    format!("It will be merged, and you will be asked about {}.", counted(count, "conflict"))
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

    pub(super) fn summarised(&self, summary: &Summary) -> Document {
        let mut page = Document::default();
        summary.lines().into_iter().for_each(|line| page.push(line));
        page
    }

    /// Asks about the next conflict, or saves once each has its answer.
    fn resolve(&mut self, conflicts: Vec<Conflict>, sides: Vec<Side>, then: Option<Then>) -> Result<()> {
        let Some(conflict) = conflicts.get(sides.len()) else {
            return self.write_session(move |workspace| workspace.save_resolving(&sides), then);
        };
        let mut page = Document::default();
        page.section(conflict.subject.clone(), self.theme.heading);
        for (label, text) in [("Mine     ", &conflict.ours), ("On disk  ", &conflict.theirs)] {
            page.push("");
            page.push_with(Span::styled(label, self.theme.muted), Line::from(text.clone()));
        }
        let title = format!("Conflict {} of {}", sides.len() + 1, conflicts.len());
        let left = conflicts.len() - sides.len();
        let state = std::rc::Rc::new(std::cell::Cell::new(Some((conflicts, sides, then))));
        let choose = |side, count| {
            let state = state.clone();
            move |workbench: &mut Self| {
                let (conflicts, mut sides, then) =
                    state.take().context("That question was answered already.")?;
                sides.extend(std::iter::repeat_n(side, count));
                workbench.resolve(conflicts, sides, then)
            }
        };
        let mut question = Question::new(title, page)
            .answer(KeyCode::Char('m'), "keep mine", choose(Side::Ours, 1))
            .answer(KeyCode::Char('d'), "take the disk's", choose(Side::Theirs, 1));
        if left > 1 {
            question = question.answer(KeyCode::Char('M'), "all mine", choose(Side::Ours, left)).answer(
                KeyCode::Char('D'),
                "all disk",
                choose(Side::Theirs, left),
            );
        }
        self.open(question);
        Ok(())
    }

    /// Saves a snapshot and carries on from it. After an error the edits are still on screen.
    fn write_session(
        &mut self,
        save: impl FnOnce(&mut Workspace) -> Result<()> + Send + 'static,
        then: Option<Then>,
    ) -> Result<()> {
        let mut workspace = self.workspace.clone();
        let write = move |_: &_| {
            save(&mut workspace).map(|()| workspace).context("Not saved, but your edits are still here")
        };
        self.jobs.start("Saving", Mode::Writing, write, |workbench, saved| {
            workbench.adopt(saved);
            if workbench.changes.pinned.is_none() {
                workbench.unpin();
            }
            workbench.say(format!("Saved to {}", shown_path(workbench.workspace.folder())));
            then.map_or(Ok(()), |then| then(workbench))
        })
    }

    pub fn ask_save_as(&mut self) {
        let form = Form::new("Save as another session", |workbench, values| {
            let name = typed_path(values.get("Name"))?.to_string_lossy().into_owned();
            workbench.write_session(move |workspace| workspace.save_as(&name), None)
        });
        self.open(
            form.line("Name", "")
                .explained(&self.theme, "A name, which goes under .codebrief/, or the path of a folder."),
        );
    }

    pub fn ask_save_grouping(&mut self) {
        self.ask_file(
            "Save the grouping alone",
            "module_tree.json",
            "--load-grouping reads it.",
            Workspace::save_grouping,
        );
    }

    pub fn ask_save_glossary(&mut self) {
        let remark = "End it in .json, .xlsx, .csv, .md or .yml (for Contextive).";
        self.ask_file("Save the glossary alone", "glossary.json", remark, Workspace::save_glossary);
    }

    fn ask_file(
        &mut self,
        title: &str,
        default: &str,
        remark: &str,
        write: fn(&Workspace, &Path) -> Result<()>,
    ) {
        let form = Form::new(title, move |workbench, values| {
            let path = typed_path(values.get("File"))?;
            let (exists, shown) = (path.is_file(), shown_path(&path));
            let save = move |workbench: &mut Self| {
                write(&workbench.workspace, &path)?;
                workbench.say(format!("Saved to {}", shown_path(&path)));
                Ok(())
            };
            if !exists {
                return save(workbench);
            }
            let mut page = Document::default();
            page.push(format!("{shown} exists."));
            workbench.open(Question::new("Replace the file?", page).answer(KeyCode::Enter, "replace", save));
            Ok(())
        });
        self.open(form.line("File", default).explained(&self.theme, remark));
    }

    pub fn ask_quit(&mut self) -> Result<()> {
        self.leave_session("Quit", |workbench| {
            workbench.request = Some(Request::Quit);
            Ok(())
        })
    }

    /// Does `leave`, first asking what should become of unsaved edits or a running job.
    pub(super) fn leave_session(
        &mut self,
        title: &str,
        leave: impl FnOnce(&mut Self) -> Result<()> + Clone + Send + 'static,
    ) -> Result<()> {
        let has_edits = self.workspace.has_unsaved_edits();
        if !has_edits && self.jobs.running().is_none() {
            return leave(self);
        }
        let mut page = self.summarised(&Summary::between(self.workspace.saved(), self.workspace.session()));
        if self.jobs.running().is_some() {
            page.section("A model job is still running, and will be stopped.", self.theme.warning);
        }
        let stop_and_leave = |workbench: &mut Self| {
            workbench.jobs.abandon();
            leave(workbench)
        };
        if !has_edits {
            self.open(Question::new(format!("{title}?"), page).answer(
                KeyCode::Enter,
                "go on",
                stop_and_leave,
            ));
            return Ok(());
        }
        let then: Then = Box::new(stop_and_leave.clone());
        let question = Question::new(format!("{title} with unsaved edits?"), page)
            .answer(KeyCode::Char('s'), "save first", |workbench| workbench.ask_save(Some(then)))
            .answer(KeyCode::Char('d'), "discard them", |workbench| {
                workbench.workspace.discard_recovery();
                stop_and_leave(workbench)
            });
        self.open(question);
        Ok(())
    }
}
