//! The three panes together: it routes input, carries out effects, and keeps the panes in step.

mod effects;
mod input;
mod update;
mod view;
mod waiting;

use std::time::Instant;

use anyhow::Result;
use ratatui::layout::Rect;

use super::actions::Pane;
use super::changes::Changes;
use super::config::Config;
use super::dialogs::{Dialog, Question};
use super::effect::{Effect, Request};
use super::jobs::{Jobs, Reply};
use super::modules::ModulesPane;
use super::prompt::PromptPane;
use super::sessions;
use super::shared::Shared;
use super::terms::TermsPane;
use super::widgets::{Document, Field};
use crate::engine::{GenerateOptions, Workspace, query};

pub struct Workbench {
    shared: Shared,
    modules: ModulesPane,
    terms: TermsPane,
    prompt: PromptPane,
    pub jobs: Jobs,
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
    /// When the input that the next frame answers was taken.
    woken: Instant,
}

/// Stays on the status line until the next key.
struct Message {
    text: String,
    is_error: bool,
}

impl Workbench {
    pub fn new(workspace: Workspace, config: Config, jobs: Jobs) -> Self {
        let modules = ModulesPane::new(&workspace);
        let output = workspace.query(query::Status).root.join("docs");
        let shared = Shared {
            changes: Changes::new(&workspace),
            drift: workspace.query(query::Unsettled),
            row: modules.current().clone(),
            suggestions: Default::default(),
            term: None,
            term_users: Default::default(),
            focus: Pane::Modules,
            has_dialog: false,
            theme: config.theme,
            keymap: config.keymap,
            wiki: GenerateOptions { output, model: config.model, ..GenerateOptions::default() },
            workspace,
        };
        let mut workbench = Self {
            shared,
            modules,
            terms: TermsPane::default(),
            prompt: PromptPane::default(),
            jobs,
            request: None,
            zoomed: false,
            lacks_recovery: false,
            dialogs: Vec::new(),
            filter: None,
            message: None,
            areas: Vec::new(),
            screen: Rect::ZERO,
            woken: Instant::now(),
        };
        let begun = workbench.begin();
        workbench.report(begun);
        workbench
    }

    /// Shows a workspace that was just opened.
    fn begin(&mut self) -> Result<()> {
        let comparing = self.shared.changes.compare();
        let suggesting = self.suggest_again();
        let greeting = sessions::greet(&self.shared).and(super::models::greet(&self.shared));
        self.run(comparing.and(suggesting).and(Effect::RowChosen).and(greeting))
    }

    /// Keeps the unsaved edits for the next start. Nobody is left to tell if this fails.
    pub fn close(&self) {
        let _ = self.shared.query(query::KeepForRecovery);
    }

    pub fn receive(&mut self, reply: Reply) {
        let result = self.jobs.finish(reply).and_then(|effect| self.run(effect));
        self.report(result);
        self.receive_postponed();
    }

    /// The session may not change under a dialog's feet, nor while a job holds a copy of it.
    fn receive_postponed(&mut self) {
        if self.dialogs.is_empty()
            && !self.jobs.holds_input()
            && let Some(step) = self.jobs.postponed.take()
        {
            let result = self.run(Effect::Later(step));
            self.report(result);
        }
    }

    fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message { text: text.into(), is_error: false });
    }

    /// Shows an error on the status line or, if it does not fit there, in a dialog behind any other.
    fn report(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let text = sentence(&error);
        if text.contains('\n') || text.chars().count() + 2 > self.screen.width.into() {
            let mut page = Document::default();
            page.paragraph(&text, self.shared.theme.error);
            self.dialogs.insert(0, Box::new(Question::new("That did not work", page)));
        } else {
            self.message = Some(Message { text, is_error: true });
        }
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
