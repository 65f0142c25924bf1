//! What a pane, a flow or a dialog asks the workbench to do.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::actions::{Action, Pane};
use super::dialogs::Dialog;
use super::prompt::{Occasion, Show};
use super::shared::Shared;
use super::terms::Selection;
use super::theme::Theme;
use crate::base::progress::Progress;
use crate::engine::{Brief, Command, Item, Outcome, Snapshot, Suggestions, Workspace, query};

#[must_use]
pub enum Effect {
    Nothing,
    /// In order, up to the first that fails.
    Several(Vec<Effect>),
    /// Decides on the next effect once those before it are done.
    Later(Step),
    Do(Action),
    Say(String),
    /// Adds a sentence to the message on show.
    SayAlso(String),
    Open(Box<dyn Dialog>),
    Start(Job),
    Request(Request),

    /// Has the engine apply a command, and shows what it changed.
    Apply(Command),
    /// Carries on from a copy of the workspace to which a job has applied a command.
    Adopt(Box<Workspace>, Outcome),
    /// Leaves this session for another.
    Switch(Box<Workspace>),
    AbandonJobs,

    Focus(Pane),
    /// The modules pane has moved to another row, which the other panes follow.
    RowChosen,
    /// The glossary pane has moved to another term, which the other panes follow.
    TermChosen,
    GoToRow(Item),
    /// Moves the modules pane along with the prompt pane, which stays as it is.
    KeepUpWith(Item),
    ListTerms(Selection),
    ListStaleTerms,
    Show(Show),

    /// The comparison with the baseline has finished.
    Compared,
    /// A job has made a brief.
    Briefed(Occasion, Brief),
    /// A job has found where components would fit better.
    Suggested(Arc<Suggestions>),
    /// Diffs against this state, under this name, or with `None` against the last save.
    Pin(Option<(Snapshot, String)>),
    UseTheme(Box<Theme>),
    UseWikiFolder(PathBuf),
    /// Keeping the unsaved edits failed, for this reason.
    NoRecovery(String),
}

pub type Step = Box<dyn FnOnce(&Shared) -> Result<Effect> + Send>;

/// What only the event loop can do.
pub enum Request {
    Quit,
    Suspend,
    Copy(String),
}

/// Work for another thread, on a copy of the workspace.
pub struct Job {
    pub kind: Kind,
    pub work: Work,
}

pub enum Kind {
    /// With its title on the status line.
    Shown(String, Mode),
    /// It makes what a pane shows, so it starts at once.
    ForPane,
    /// Nobody waits for it.
    Quiet(Errand),
}

/// One quiet job runs for each errand at a time, and a newer one replaces one that has not started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Brief,
    Comparison,
    Definitions,
    Followers,
    LikelyDiff,
    NextConcept,
    Recovery,
    Suggestions,
}

type Work = Box<dyn FnOnce(Workspace, &Progress) -> Result<Step> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Its result may replace the workspace, so input waits for it. Esc abandons it.
    Exclusive,
    /// Like `Exclusive`, but it always runs to its end, as one that writes files must.
    Uninterrupted,
    /// The user works on meanwhile. Esc asks it to stop, and its result is still delivered.
    Alongside,
}

impl Effect {
    pub fn and(self, next: Self) -> Self {
        Self::Several(vec![self, next])
    }

    pub fn later(step: impl FnOnce(&Shared) -> Result<Self> + Send + 'static) -> Self {
        Self::Later(Box::new(step))
    }

    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(text.into())
    }

    pub fn open(dialog: impl Dialog + 'static) -> Self {
        Self::Open(Box::new(dialog))
    }

    pub fn apply(command: impl Into<Command>) -> Self {
        Self::Apply(command.into())
    }

    /// Applies a slow command on another thread, and goes on with `then`.
    pub fn apply_slowly(
        title: &str,
        command: impl Into<Command>,
        then: impl FnOnce(&Shared) -> Result<Self> + Send + 'static,
    ) -> Self {
        let command = command.into();
        let work = |mut workspace: Workspace, progress: &_| {
            let outcome = workspace.apply_with_progress(command, progress)?;
            workspace.query(query::WarmUp);
            Ok((workspace, outcome))
        };
        Self::job(title, Mode::Exclusive, work, move |(workspace, outcome), _| {
            Ok(Self::Adopt(Box::new(workspace), outcome).and(Self::later(then)))
        })
    }

    /// Runs `work` with its progress on the status line.
    pub fn job<T: Send + 'static>(
        title: &str,
        mode: Mode,
        work: impl FnOnce(Workspace, &Progress) -> Result<T> + Send + 'static,
        done: impl FnOnce(T, &Shared) -> Result<Self> + Send + 'static,
    ) -> Self {
        Self::Start(Job::new(Kind::Shown(title.to_owned(), mode), work, done))
    }

    /// Runs `work` with nothing on screen.
    pub fn quietly<T: Send + 'static>(
        errand: Errand,
        work: impl FnOnce(&Workspace) -> T + Send + 'static,
        done: impl FnOnce(T) -> Self + Send + 'static,
    ) -> Self {
        let kind = Kind::Quiet(errand);
        Self::Start(Job::new(kind, |workspace, _| Ok(work(&workspace)), |value, _| Ok(done(value))))
    }
}

impl Job {
    /// `done` runs on the screen's thread, with what `work` gave.
    pub fn new<T: Send + 'static>(
        kind: Kind,
        work: impl FnOnce(Workspace, &Progress) -> Result<T> + Send + 'static,
        done: impl FnOnce(T, &Shared) -> Result<Effect> + Send + 'static,
    ) -> Self {
        let work: Work = Box::new(|workspace, progress| {
            let value = work(workspace, progress)?;
            Ok(Box::new(|shared: &Shared| done(value, shared)) as Step)
        });
        Self { kind, work }
    }
}
