//! Recording edits, and taking them back.

use anyhow::Result;

use super::Workspace;
use crate::session::Session;

impl Workspace {
    /// Makes one undoable edit, named like "Renamed Orders". An error, or no change, records nothing.
    pub(super) fn edit<T>(
        &mut self,
        label: impl Into<String>,
        change: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let mut session = self.session().clone();
        let result = change(&mut session)?;
        self.replace(label, session);
        Ok(result)
    }

    /// Makes `session` the present state, as one edit.
    pub(super) fn replace(&mut self, label: impl Into<String>, mut session: Session) {
        session.drop_moot_clashes();
        if session != *self.session() {
            self.history.record(label.into(), self.session().clone());
            self.show(session);
        }
    }

    /// Takes back our last edit, and nothing that a save has merged in since. Returns its label.
    pub(super) fn undo(&mut self) -> Option<String> {
        let mut history = self.history.clone();
        let (label, session) = history.undo(self.session(), || self.sign_off())?;
        let is_kept = session == *self.session();
        self.history = history;
        self.show(session);
        Some(if is_kept { format!("{label} (it stays, since someone has built on it)") } else { label })
    }

    pub(super) fn redo(&mut self) -> Option<String> {
        let mut history = self.history.clone();
        let (label, session) = history.redo(self.session(), || self.sign_off())?;
        self.history = history;
        self.show(session);
        Some(label)
    }

    pub(super) fn show(&mut self, session: Session) {
        self.miner.follow(&session);
        self.prompts = self.prompts.with_session(session);
        self.revision += 1;
    }
}
