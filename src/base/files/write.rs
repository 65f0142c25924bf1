//! Writing files so that a reader sees the old content or the new, and naming them safely.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::FileError;

/// Replaces the file at `path` in one step, creating its folder. A file that already holds
/// `content` is left alone, and one that does not keeps its permissions.
pub fn write_atomic(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, content.as_ref()).map_err(|error| FileError::io(path, "write", &error))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(file) if file.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        Some(file) if !file.is_file() => return fs::write(path, content),
        Some(file) if file.len() == content.len() as u64 && fs::read(path)? == content => return Ok(()),
        _ => {}
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut staged =
        tempfile::Builder::new().prefix(".codebrief-").make_in(folder, |path| fs::File::create_new(path))?;
    staged.write_all(content)?;
    if let Some(file) = existing {
        staged.as_file().set_permissions(file.permissions())?;
    }
    staged.as_file().sync_data()?;
    staged.persist(path)?;
    Ok(())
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
    fn writing_creates_the_folder_and_leaves_no_staged_file() {
        let folder = crate::fixtures::folder(&[]);
        let path = folder.path().join("a/b.txt");
        write_atomic(&path, "one").unwrap();
        write_atomic(&path, "two").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "two");
        assert_eq!(fs::read_dir(folder.path().join("a")).unwrap().count(), 1);
    }
}
