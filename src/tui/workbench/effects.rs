//! Carrying out effects, and bringing every pane up to date after them.

use anyhow::Result;

use super::{Message, Workbench};
use crate::engine::{Edited, Item, Outcome, Snapshot, Workspace, query};
use crate::tui::actions::{Action, Pane};
use crate::tui::changes::Changes;
use crate::tui::effect::{Effect, Errand, Mode};
use crate::tui::modules::ModulesPane;
use crate::tui::prompt::Show;

impl Workbench {
    pub(super) fn run(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::Nothing => {}
            Effect::Several(effects) => effects.into_iter().try_for_each(|effect| self.run(effect))?,
            Effect::Later(step) => self.run(step(&self.shared)?)?,
            Effect::Do(action) => self.update(action)?,
            Effect::Say(text) => self.say(text),
            Effect::SayAlso(text) => match &mut self.message {
                Some(message) => message.text = format!("{} {text}", message.text),
                None => self.say(text),
            },
            Effect::Open(dialog) => self.dialogs.push(dialog),
            Effect::Start(job) => self.jobs.start(job, self.shared.workspace.clone())?,
            Effect::Request(request) => self.request = Some(request),

            Effect::Apply(command) => {
                let mut workspace = Box::new(self.shared.workspace.clone());
                let outcome = workspace.apply(command)?;
                self.run(Effect::Adopt(workspace, outcome))?;
            }
            // A job builds the miner's indexes, or the panes would build them on this thread. The command
            // may have been a save, so Esc must not abandon it.
            Effect::Adopt(workspace, outcome) if !workspace.query(query::IsWarm) => {
                let warm_up = |_, _: &_| {
                    workspace.query(query::WarmUp);
                    Ok(workspace)
                };
                let adopt = |workspace, _: &_| Ok(Effect::Adopt(workspace, outcome));
                self.run(Effect::job("Reading the names again", Mode::Uninterrupted, warm_up, adopt))?;
            }
            Effect::Adopt(workspace, outcome) => {
                let before = std::mem::replace(&mut self.shared.workspace, *workspace).query(query::Now);
                self.catch_up(before, outcome)?;
            }
            Effect::Switch(workspace) => self.switch(*workspace)?,
            Effect::AbandonJobs => self.jobs.abandon(),

            Effect::Focus(pane) => self.focus_on(pane),
            Effect::RowChosen => {
                self.note_row();
                self.prompt.show(Show::Row, &self.shared);
            }
            Effect::TermChosen => self.follow_term(),
            Effect::GoToRow(item) => self.run(Effect::KeepUpWith(item).and(Effect::Show(Show::Row)))?,
            Effect::KeepUpWith(item) => self.select(&item),
            Effect::ListTerms(selection) => {
                self.terms.select(&self.shared.workspace, selection);
                self.follow_term();
            }
            Effect::ListStaleTerms => {
                let listed = self.terms.list_stale(&self.shared);
                self.run(Effect::Focus(Pane::Glossary).and(listed))?;
            }
            Effect::Show(what) => self.prompt.show(what, &self.shared),

            Effect::Compared => {
                if self.shared.changes.settle() {
                    self.prompt.find_diff(&self.shared);
                }
            }
            Effect::Briefed(occasion, brief) => self.prompt.receive_brief(occasion, brief),
            Effect::Suggested(suggestions) => self.shared.suggestions = suggestions,
            Effect::Pin(pinned) => self.pin(pinned)?,
            Effect::UseTheme(theme) => {
                self.shared.theme = *theme;
                self.prompt.refresh();
            }
            Effect::UseWikiFolder(folder) => self.shared.wiki.output = folder,
            // Said once, so that it does not get in the way.
            Effect::NoRecovery(reason) => {
                if !std::mem::replace(&mut self.lacks_recovery, true) {
                    let text = format!("Save often: no crash recovery. {reason}");
                    self.message = Some(Message { text, is_error: true });
                }
            }
        }
        Ok(())
    }

    pub(super) fn focus_on(&mut self, pane: Pane) {
        if std::mem::replace(&mut self.shared.focus, pane) != pane {
            self.filter = None;
            match pane {
                Pane::Modules if self.prompt.shows_term() => self.prompt.show(Show::Row, &self.shared),
                Pane::Glossary => self.follow_term(),
                _ => {}
            }
        }
    }

    fn select(&mut self, item: &Item) {
        self.modules.select(&self.shared.workspace, item);
        self.note_row();
    }

    /// Tells the other panes which row is chosen, and lists its terms.
    fn note_row(&mut self) {
        self.shared.row = self.modules.current().clone();
        self.terms.follow_row(&self.shared);
        self.note_term();
    }

    fn note_term(&mut self) {
        let shared = &mut self.shared;
        shared.term = self.terms.current().cloned();
        let marked = shared.term.as_ref().filter(|_| shared.focus != Pane::Modules);
        shared.term_users =
            marked.map(|term| shared.query(query::TermUsers(&term.identifier))).unwrap_or_default();
        if self.shared.focus == Pane::Glossary
            && let Effect::Start(job) = self.terms.prepare_next()
        {
            // Only a job that is on show can be refused.
            let _ = self.jobs.start(job, self.shared.workspace.clone());
        }
    }

    fn follow_term(&mut self) {
        self.note_term();
        self.prompt.show(Show::Term, &self.shared);
    }

    /// Shows what a command has changed since `before`.
    fn catch_up(&mut self, before: Snapshot, outcome: Outcome) -> Result<()> {
        let difference = self.shared.query(query::Since(&before));
        self.shared.drift = self.shared.query(query::Unsettled);
        if difference.session || difference.code {
            self.modules.catch_up(&self.shared.workspace, &before, &difference);
            self.terms.catch_up(&self.shared.workspace, &difference);
            self.note_row();
            self.prompt.catch_up(before, &self.shared);
            let keeping = Effect::quietly(
                Errand::Recovery,
                |workspace| workspace.query(query::KeepForRecovery),
                |kept| {
                    kept.map_or_else(|error| Effect::NoRecovery(format!("{error:#}")), |()| Effect::Nothing)
                },
            );
            let comparing = self.shared.changes.compare();
            self.run(keeping.and(comparing))?;
        }
        if difference.tree || difference.code {
            let suggesting = self.suggest_again();
            self.run(suggesting)?;
        }
        self.say(match outcome.is_edit {
            true => format!("{}. {} undoes it.", outcome.summary, self.shared.key(Action::Undo)),
            false => format!("{}.", outcome.summary),
        });
        let diff = match outcome.edited {
            None => return Ok(()),
            Some(Edited::Module(module)) => {
                self.select(&Item::Module(module.clone()));
                Show::DiffOf(module)
            }
            Some(Edited::Destination(module)) => Show::DiffOf(module),
            Some(Edited::Term(identifier)) => {
                self.terms.reveal(&self.shared.workspace, &identifier);
                self.note_term();
                Show::DiffForTerm(identifier)
            }
            Some(Edited::Review(identifier)) => {
                self.terms.step_on();
                self.note_term();
                Show::DiffForTerm(identifier)
            }
        };
        self.run(Effect::Show(diff))
    }

    /// Forgets the suggested moves, and returns the job that finds them for the tree as it is now.
    pub(super) fn suggest_again(&mut self) -> Effect {
        self.shared.suggestions = Default::default();
        let find =
            |workspace: &Workspace| (workspace.query(query::Now), workspace.query(query::SuggestedMoves));
        Effect::quietly(Errand::Suggestions, find, |(then, found)| {
            Effect::later(move |shared| {
                let since = shared.query(query::Since(&then));
                Ok(if since.tree || since.code { Effect::Nothing } else { Effect::Suggested(found) })
            })
        })
    }

    fn pin(&mut self, pinned: Option<(Snapshot, String)>) -> Result<()> {
        let (baseline, name) = pinned.unzip();
        if let Some(name) = &name {
            self.say(format!("Diffs are now against {name}."));
        }
        let baseline = baseline.unwrap_or_else(|| self.shared.query(query::Saved));
        (self.shared.changes.baseline, self.shared.changes.pinned) = (baseline, name);
        let comparing = self.shared.changes.compare();
        self.run(comparing.and(Effect::Show(Show::Diff)))
    }

    fn switch(&mut self, workspace: Workspace) -> Result<()> {
        self.modules = ModulesPane::new(&workspace);
        (self.terms, self.prompt) = Default::default();
        self.shared.changes = Changes::new(&workspace);
        self.shared.drift = workspace.query(query::Unsettled);
        (self.shared.workspace, self.shared.focus) = (workspace, Pane::Modules);
        self.begin()
    }
}
