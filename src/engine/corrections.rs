//! Keeping the analysis in step with the session's corrections to the facts.

use anyhow::{Result, bail};

use super::Workspace;
use super::command::{Outcome, edit};
use crate::base::progress::Progress;
use crate::facts::{Analysis, Correction, Corrections};

pub fn set(workspace: &mut Workspace, corrections: Corrections, progress: &Progress) -> Result<Outcome> {
    let (before, mut corrected) = (workspace.session().settings.clone(), workspace.clone());
    let outcome = edit(&mut corrected, "Corrected the facts", |session| {
        session.settings_mut().corrections = corrections;
        Ok(None)
    })?;
    catch_up(&mut corrected, progress)?;
    require_matched(corrected.analysis(), |it| !before.corrections.contains_key(it))?;
    *workspace = corrected;
    Ok(outcome)
}

/// Reads the code again if an edit, an undo or a merge has changed the corrections.
pub fn catch_up(workspace: &mut Workspace, progress: &Progress) -> Result<()> {
    if !workspace.session().settings.corrections.keys().eq(workspace.analysis().corrected.asked.keys()) {
        *workspace = workspace.rescan(progress)?;
    }
    Ok(())
}

/// A new correction that names nothing is a mistake. A saved one is only warned of, since code comes and goes.
pub fn require_matched(analysis: &Analysis, is_new: impl Fn(&Correction) -> bool) -> Result<()> {
    match analysis.corrected.unmatched.iter().find(|(correction, _)| is_new(correction)) {
        Some((correction, reason)) => bail!("\"{correction}\" cannot be used: {reason}"),
        None => Ok(()),
    }
}
