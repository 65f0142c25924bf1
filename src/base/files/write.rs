//! Writing files so that a reader sees the old content or the new, and naming them safely.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use tempfile::NamedTempFile;

use super::FileError;

const STAGED_PREFIX: &str = ".codebrief-";

/// The folders that this process has cleared of abandoned staged files.
static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Replaces the file at `path` in one step, creating its folder. A file that already holds
/// `content` is left alone, and one that does not keeps its permissions.
pub fn write_atomic(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, content.as_ref()).map_err(|error| FileError::io(path, "write", &error))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    remove_abandoned(folder);
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(file) if file.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        Some(file) if !file.is_file() => return fs::write(path, content),
        Some(file) if file.len() == content.len() as u64 && fs::read(path)? == content => return Ok(()),
        _ => {}
    }
    fs::create_dir_all(folder)?;
    let mut staged = stage_in(folder)?;
    staged.write_all(content)?;
    if let Some(file) = existing {
        staged.as_file().set_permissions(file.permissions())?;
    }
    staged.as_file().sync_data()?;
    staged.persist(path)?;
    Ok(())
}

/// A new file that stays locked while it is open, which tells it from one that a killed run left.
fn stage_in(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let mut builder = tempfile::Builder::new();
        // The closing digit keeps the name from being a word, which `is_staged_name` would pass over.
        builder.prefix(STAGED_PREFIX).rand_bytes(5).suffix("0");
        let staged = builder.make_in(folder, |path| fs::File::create_new(path))?;
        // On a disk with no locks, nobody takes it for abandoned either.
        let _ = staged.as_file().lock();
        // Another run may have removed it before it was locked.
        if staged.path().exists() {
            return Ok(staged);
        }
    }
}

fn remove_abandoned(folder: &Path) {
    if !CLEARED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_staged_name)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = fs::File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Six letters or digits that are no word, so that a person's `.codebrief-backup` is safe.
fn is_staged_name(name: &str) -> bool {
    name.strip_prefix(STAGED_PREFIX).is_some_and(|rest| {
        rest.len() == 6
            && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !rest.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
    })
}

/// JSON as every file of ours holds it: indented by two, with a final line end.
pub fn pretty_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have text keys") + "\n"
}

/// Hands out file stems that are distinct and valid on every system, whatever the names given.
#[derive(Debug, Default)]
pub struct FileNames {
    taken: HashSet<String>,
}

impl FileNames {
    const MAX_BYTES: usize = 100;

    /// A stem for `name` that differs, ignoring case, from all those claimed before.
    pub fn claim(&mut self, name: &str) -> String {
        let words = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("-");
        stem.truncate(stem.floor_char_boundary(Self::MAX_BYTES));
        if stem.is_empty() {
            stem.push_str("unnamed");
        } else if is_windows_device(&stem) {
            stem.push('_');
        }
        let mut candidate = stem.clone();
        let mut number = 1;
        while !self.taken.insert(candidate.to_lowercase()) {
            number += 1;
            candidate = format!("{stem}-{number}");
        }
        candidate
    }
}

fn is_windows_device(stem: &str) -> bool {
    matches!(
        stem.to_ascii_uppercase().as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_names_get_distinct_plain_stems() {
        let mut names = FileNames::default();
        let stems = ["API", "api", "../x", "CON", "?", "Trading/Orders"].map(|name| names.claim(name));
        assert_eq!(stems, ["API", "api-2", "x", "CON_", "unnamed", "Trading-Orders"]);
    }

    #[test]
    fn only_staged_files_that_nobody_holds_are_removed() {
        let folder = crate::fixtures::folder(&[(".codebrief-x7QpLm", ""), (".codebrief-backup", "")]);
        let held = stage_in(folder.path()).unwrap();
        assert!(is_staged_name(held.path().file_name().unwrap().to_str().unwrap()));
        write_atomic(&folder.path().join("a.txt"), "a").unwrap();
        let exists = |name: &str| folder.path().join(name).exists();
        assert!(held.path().exists() && exists(".codebrief-backup") && !exists(".codebrief-x7QpLm"));
    }

    #[test]
    fn writing_creates_the_folder_and_leaves_no_staged_file() {
        let folder = crate::fixtures::folder(&[]);
        let path = folder.path().join("a/b.txt");
        write_atomic(&path, "one").unwrap();
        write_atomic(&path, "two").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "two");
        assert_eq!(fs::read_dir(folder.path().join("a")).unwrap().count(), 1);
    }
}
