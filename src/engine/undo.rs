//! Recording edits, and taking them back.

use super::Workspace;
use crate::session::Session;

impl Workspace {
    /// Makes `session` the present state, as one edit.
    pub(super) fn replace(&mut self, label: impl Into<String>, session: Session) {
        if session != *self.session() {
            self.history.record(label.into(), self.session().clone());
            self.show(session);
        }
    }

    /// Returns the label of the edit.
    pub fn undo(&mut self) -> Option<String> {
        let (label, session) = self.history.undo(self.prompts.session())?;
        self.show(session);
        Some(label)
    }

    pub fn redo(&mut self) -> Option<String> {
        let (label, session) = self.history.redo(self.prompts.session())?;
        self.show(session);
        Some(label)
    }

    pub(super) fn show(&mut self, session: Session) {
        self.prompts = self.prompts.with_session(session);
        self.revision += 1;
    }
}
