//! A session as git remembers it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{SETTINGS, Texts, is_session_file};
use crate::base::git;
use crate::base::text::decode::decode;

/// The files that `folder` held at a git revision.
pub fn read_revision(folder: &Path, revision: &str) -> Result<Texts> {
    ensure!(folder.is_dir(), "this session was never saved, so git has no revision of it");
    ensure!(!revision.is_empty() && !revision.starts_with('-'), "\"{revision}\" is not a git revision");
    let listing = git::bytes(folder, &["ls-tree", "-r", "-z", "--name-only", revision, "--", "."])?;
    let mut texts = Texts::new();
    for name in String::from_utf8_lossy(&listing).split('\0').filter(|name| is_session_file(name)) {
        let bytes = git::bytes(folder, &["cat-file", "blob", &format!("{revision}:./{name}")])?;
        let text = decode(bytes, None).with_context(|| format!("{name} is not text at {revision}"))?;
        texts.insert(name.to_owned(), text);
    }
    ensure!(
        texts.contains_key(SETTINGS),
        "this session is not in git at {revision}. Choose a later revision."
    );
    Ok(texts)
}
