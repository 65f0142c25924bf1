//! The workbench's state, and what keeps its three panes in step.

mod changes;
mod input;
mod update;
mod view;

use anyhow::Result;
use ratatui::layout::Rect;

pub use changes::Changes;

use super::actions::{Action, Pane};
use super::config::Config;
use super::dialogs::{Dialog, Question};
use super::jobs::{Jobs, Reply};
use super::keys::Keymap;
use super::modules::ModulesPane;
use super::prompt::PromptPane;
use super::terms::TermsPane;
use super::theme::Theme;
use super::widgets::{Document, Field};
use crate::base::progress::Progress;
use crate::engine::{OpenOptions, Workspace};
use crate::prompt::Prompts;
use crate::session::{Drift, Session};
use crate::wiki::GenerateOptions;

pub struct Workbench {
    pub workspace: Workspace,
    pub changes: Changes,
    pub drift: Drift,
    pub modules: ModulesPane,
    pub terms: TermsPane,
    pub prompt: PromptPane,
    pub focus: Pane,
    pub theme: Theme,
    pub keymap: Keymap,
    pub jobs: Jobs,
    /// Where the wiki is written, and the model for it and for proposals.
    pub wiki: GenerateOptions,
    pub request: Option<Request>,
    zoomed: bool,
    lacks_recovery: bool,
    /// The top one has the keys; any below wait their turn.
    dialogs: Vec<Box<dyn Dialog>>,
    /// The focused pane's filter, while it is being typed.
    filter: Option<Field>,
    message: Option<Message>,
    /// Where the panes were last drawn, for the mouse.
    areas: Vec<(Pane, Rect)>,
    screen: Rect,
}

/// What only the event loop can do.
pub enum Request {
    Quit,
    Suspend,
    Copy(String),
}

/// Stays on the status line until the next key.
struct Message {
    text: String,
    is_error: bool,
}

impl Workbench {
    /// Opens a workspace and does the slow work that the first frame needs. For another thread.
    pub fn load(options: &OpenOptions, progress: &Progress) -> Result<Workspace> {
        let workspace = Workspace::open(options, progress)?;
        progress.start("Ranking terms", 0);
        warm_up(&workspace);
        Ok(workspace)
    }

    pub fn new(workspace: Workspace, config: Config, jobs: Jobs) -> Self {
        let mut workbench = Self {
            changes: Changes::new(&workspace),
            drift: Drift::default(),
            modules: ModulesPane::default(),
            terms: TermsPane::default(),
            prompt: PromptPane::default(),
            focus: Pane::Modules,
            theme: config.theme,
            keymap: config.keymap,
            jobs,
            wiki: GenerateOptions {
                output: workspace.analysis().root.join("docs"),
                model: config.model,
                ..GenerateOptions::default()
            },
            request: None,
            zoomed: false,
            lacks_recovery: false,
            dialogs: Vec::new(),
            filter: None,
            message: None,
            areas: Vec::new(),
            screen: Rect::ZERO,
            workspace,
        };
        workbench.begin();
        workbench
    }

    /// Shows a workspace that was just opened, from its first leaf module.
    pub fn begin(&mut self) {
        self.changes = Changes::new(&self.workspace);
        self.drift = self.workspace.drift();
        self.modules = ModulesPane::new(&self.workspace);
        self.terms = TermsPane::default();
        self.prompt = PromptPane::default();
        self.focus = Pane::Modules;
        self.compare();
        self.follow_tree();
        self.greet();
        self.prepare_term_prompts();
    }

    /// Reads the rules and the documents before the user reaches a term. Their faults show then.
    pub fn prepare_term_prompts(&mut self) {
        let workspace = self.workspace.clone();
        let prepare = move || {
            let (session, linter) = (workspace.session(), workspace.linter()?);
            if let Some(entry) = session.glossary.entries().find(|entry| !entry.definition.is_empty()) {
                linter.check(entry, &session.glossary);
            }
            session
                .glossary
                .entries()
                .take(1)
                .try_for_each(|entry| workspace.term_prompt(session, &entry.identifier).map(drop))
        };
        self.jobs.quietly(move || Ok(prepare().is_ok()), |_, _| Ok(()));
    }

    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.dialogs.push(Box::new(dialog));
    }

    /// Opens a dialog that the user did not just ask for, behind any that they are typing into.
    pub fn open_later(&mut self, dialog: impl Dialog + 'static) {
        self.dialogs.insert(0, Box::new(dialog));
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message { text: text.into(), is_error: false });
    }

    /// Shows an error on the status line, or in a dialog if it does not fit there.
    fn report(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let text = sentence(&error);
        if text.contains('\n') || text.chars().count() + 2 > self.screen.width.into() {
            let mut page = Document::default();
            page.paragraph(&text, self.theme.error);
            self.open_later(Question::new("That did not work", page));
        } else {
            self.message = Some(Message { text, is_error: true });
        }
    }

    pub fn receive(&mut self, reply: Reply) {
        let result = reply(self);
        self.report(result);
        self.receive_postponed();
    }

    /// Whether the session may change now: not under a dialog's feet, nor while a job holds a snapshot.
    pub fn is_receptive(&self) -> bool {
        self.dialogs.is_empty() && !self.jobs.holds_input()
    }

    fn receive_postponed(&mut self) {
        if self.is_receptive()
            && let Some(reply) = self.jobs.postponed.take()
        {
            self.receive(reply);
        }
    }

    pub fn focus_on(&mut self, pane: Pane) {
        if std::mem::replace(&mut self.focus, pane) != pane {
            self.filter = None;
            match pane {
                Pane::Modules if self.prompt.shows_term() => self.show_row(),
                Pane::Glossary => self.follow_term(),
                _ => {}
            }
        }
    }

    /// Makes one undoable edit, and shows its diff.
    pub fn edit<T>(&mut self, label: String, change: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        self.change(&label, |workspace| workspace.edit(&label, change))
    }

    /// Runs an operation that may edit the session, and brings every pane up to date.
    pub fn change<T>(
        &mut self,
        label: &str,
        operation: impl FnOnce(&mut Workspace) -> Result<T>,
    ) -> Result<T> {
        let before = self.workspace.prompts().clone();
        let value = operation(&mut self.workspace)?;
        if before.session() == self.workspace.session() {
            self.say("Nothing changed.");
        } else {
            self.catch_up(&before);
            self.say(format!("{label}. {} undoes it.", self.keymap.label(Action::Undo)));
        }
        Ok(value)
    }

    /// Carries on from a snapshot that a job has saved or rescanned.
    pub fn adopt(&mut self, workspace: Workspace) {
        let before = std::mem::replace(&mut self.workspace, workspace);
        self.catch_up(before.prompts());
    }

    /// Says once that a crash would cost the edits, and does not get in the way after that.
    fn warn_of_no_recovery(&mut self, written: Result<()>) -> Result<()> {
        if let Err(error) = written
            && !std::mem::replace(&mut self.lacks_recovery, true)
        {
            self.message =
                Some(Message { text: format!("Save often: no crash recovery. {error:#}"), is_error: true });
        }
        Ok(())
    }

    /// Brings every pane up to date with a workspace whose prompts were `before`.
    pub fn catch_up(&mut self, before: &Prompts) {
        self.drift = self.workspace.drift();
        let snapshot = self.workspace.clone();
        self.jobs.quietly(move || Ok(snapshot.write_recovery()), Self::warn_of_no_recovery);
        self.modules.catch_up(&self.workspace, before);
        self.terms.catch_up(&self.workspace, before);
        self.narrow_terms();
        self.compare();
        self.prompt.before_edit = Some(before.clone());
        self.show_diff();
    }
}

/// Has the workspace build the indexes that it would otherwise build on the first key press.
pub fn warm_up(workspace: &Workspace) {
    let (miner, glossary) = (workspace.miner(), &workspace.session().glossary);
    if let Some(entry) = glossary.entries().next() {
        miner.same_concept(glossary, &entry.identifier);
    }
}

/// An error with its causes, as a sentence.
fn sentence(error: &anyhow::Error) -> String {
    let mut text = format!("{error:#}");
    let starts_with_word =
        text.split(' ').next().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    if let Some(first) = text.get_mut(..1).filter(|_| starts_with_word) {
        first.make_ascii_uppercase();
    }
    text
}
