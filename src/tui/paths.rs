//! Paths as they are typed and shown.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// A path as someone types it into a form, where no shell expands `~` or removes quotes.
pub fn typed_path(text: &str) -> Result<PathBuf> {
    let text = text.trim_matches(['"', '\'']);
    ensure!(!text.is_empty(), "Type a path.");
    Ok(match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    })
}

/// A path as short as it can be shown: from the working folder, if it lies there.
pub fn shown_path(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
