//! A session folder may come from someone else's commit, so its links are not trusted.

use std::fs;
use std::path::Path;

use super::is_session_file;
use crate::base::files::{Boundary, FileError};

/// What a save creates, writes into and removes from.
const WRITTEN_THROUGH: [&str; 4] = ["templates", ".saving", ".committed", ".lock"];

/// Fails if reading or saving the session in `folder` would follow a link that it must not. One of
/// its files may link to another in the repository, since a save replaces the link itself.
pub fn check_links(folder: &Path) -> Result<(), FileError> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if WRITTEN_THROUGH.contains(&name.as_str()) {
            refuse_any_link(&entry.path())?;
        } else if is_session_file(&name) && entry.path().is_symlink() {
            session_boundary(folder).check_links(&entry.path())?;
        }
    }
    Ok(())
}

/// The repository that holds the session in `folder`. Without git, a session in `.codebrief` belongs
/// to the folder around that.
pub fn session_boundary(folder: &Path) -> Boundary {
    let sessions = folder.parent().filter(|parent| parent.ends_with(".codebrief"));
    Boundary::around(sessions.and_then(Path::parent).unwrap_or(folder))
}

fn refuse_any_link(path: &Path) -> Result<(), FileError> {
    if path.is_symlink() {
        let cause = "it is a link, and a save would change the files that it leads to";
        return Err(FileError::new(path, cause, "Remove it, or replace it with a copy."));
    }
    fs::read_dir(path).into_iter().flatten().flatten().try_for_each(|entry| refuse_any_link(&entry.path()))
}
