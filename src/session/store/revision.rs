//! A session as git remembers it.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::{SETTINGS, Texts, is_session_file};
use crate::base::text::decode::decode;

/// The files that `folder` held at a git revision.
pub fn read_revision(folder: &Path, revision: &str) -> Result<Texts> {
    ensure!(folder.is_dir(), "this session was never saved, so git has no revision of it");
    ensure!(!revision.is_empty() && !revision.starts_with('-'), "\"{revision}\" is not a git revision");
    let listing = git(folder, &["ls-tree", "-r", "-z", "--name-only", revision, "--", "."])?;
    let mut texts = Texts::new();
    for name in String::from_utf8_lossy(&listing).split('\0').filter(|name| is_session_file(name)) {
        let bytes = git(folder, &["cat-file", "blob", &format!("{revision}:./{name}")])?;
        let text = decode(bytes, None).with_context(|| format!("{name} is not text at {revision}"))?;
        texts.insert(name.to_owned(), text);
    }
    ensure!(
        texts.contains_key(SETTINGS),
        "this session is not in git at {revision}. Choose a later revision."
    );
    Ok(texts)
}

fn git(folder: &Path, args: &[&str]) -> Result<Vec<u8>> {
    let output = Command::new("git").args(args).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.context("cannot run git")?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git says: {}", message.trim().trim_start_matches("fatal: "));
    Ok(output.stdout)
}
