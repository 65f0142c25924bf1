//! Keeping unsaved edits, and offering those of a workbench that died.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Workspace;
use crate::session::{RecoveryFiles, Session, Summary, UnsavedEdits};

/// Edits that were never saved.
#[derive(Clone, Debug)]
pub struct Recovery {
    /// When the last was made, as RFC 3339 in UTC.
    pub at: String,
    /// What recovering them would change.
    pub summary: Summary,
}

struct Offer {
    file: PathBuf,
    at: String,
    session: Session,
}

impl Workspace {
    /// Keeps the unsaved edits where the next start finds them. May be called on clones, in any order.
    pub(super) fn write_recovery(&self) -> Result<()> {
        let Some(files) = &self.recovery else { return Ok(()) };
        let edits = || UnsavedEdits::between(&self.common_ancestor(), self.session(), !self.is_on_disk());
        files.keep(self.revision, self.has_unsaved_edits().then(edits).as_ref())
    }

    /// The newest edits that a workbench left behind, unless the session has them by now.
    pub(super) fn recovery(&self) -> Option<Recovery> {
        let Offer { at, session, .. } = self.offer()?;
        Some(Recovery { at, summary: Summary::between(self.session(), &session) })
    }

    /// Applies the edits on offer, as one edit.
    pub(super) fn recover(&mut self) -> Result<()> {
        let Offer { file, session: recovered, .. } = self.offer().context("there are no edits to recover")?;
        self.replace("Recover unsaved edits", recovered);
        self.write_recovery()?;
        RecoveryFiles::remove(&file);
        Ok(())
    }

    /// Gives up our own unsaved edits, on quitting; if there are none, gives up those on offer.
    pub(super) fn discard_recovery(&self) {
        let has_own = self.has_unsaved_edits() && self.recovery.as_ref().is_some_and(|files| files.has_own());
        if let Some(offer) = self.offer().filter(|_| !has_own) {
            RecoveryFiles::remove(&offer.file);
        }
        self.forget_own_recovery();
    }

    pub(super) fn forget_own_recovery(&self) {
        if let Some(files) = &self.recovery {
            // One revision on, so that a write still under way cannot bring the file back.
            let _ = files.keep(self.revision + 1, None);
        }
    }

    fn offer(&self) -> Option<Offer> {
        self.recovery.as_ref()?.abandoned().into_iter().find_map(|(file, edits)| {
            let session = edits.applied_to(self.session(), &self.baseline, &self.location.root).ok()?;
            if session == *self.session() && self.is_on_disk() && !self.has_unsaved_edits() {
                RecoveryFiles::remove(&file);
            }
            (session != *self.session()).then_some(Offer { file, at: edits.at, session })
        })
    }
}
