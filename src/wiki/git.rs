//! What the wiki asks of git.

use std::path::Path;

use anyhow::{Context, Result};

use crate::base::git;
use crate::base::sign_off::timestamp;

const BRANCH_PREFIX: &str = "docs/codebrief-";

pub fn commit_id(folder: &Path) -> Option<String> {
    git::text(folder, &["rev-parse", "--verify", "HEAD"]).ok()
}

/// Switches the repository around `folder` to a new branch, and gives its name. A branch of ours
/// that is checked out already is kept, so that a resumed run stays on it. Nothing is committed.
pub fn create_branch(folder: &Path) -> Result<String> {
    let current =
        git::text(folder, &["branch", "--show-current"]).context("--create-branch needs a git repository")?;
    if current.starts_with(BRANCH_PREFIX) {
        return Ok(current);
    }
    let branch = format!("{BRANCH_PREFIX}{}", timestamp().replace(['-', ':', 'Z'], "").replace('T', "-"));
    git::text(folder, &["checkout", "-b", &branch]).context("cannot create the branch")?;
    Ok(branch)
}
