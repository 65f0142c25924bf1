//! A folder of generated files, with a ledger that tells ours from a person's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Boundary, FileError, pretty_json, read_json, write_atomic};

/// The ledger's name. The analysis skips the files that it lists.
pub const OUTPUT_MARKER: &str = ".codebrief-output.json";

/// Overwrites and removes only files that we wrote and nobody has changed since.
/// Files are named relative to the folder, with `/`.
#[derive(Debug)]
pub struct OutputFolder {
    root: PathBuf,
    ledger: Ledger,
    force: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Ledger {
    /// One hash for each file, or the old and the new one while it is being replaced, so that a
    /// run that was killed still knows its files.
    files: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    Absent,
    Ours,
    /// We wrote it, and someone changed it.
    Edited,
    Foreign,
}

impl OutputFolder {
    /// As [`Self::open`], for the output about the code in `source`, whose links cannot move it.
    pub fn open_for(source: &Path, root: &Path, force: bool) -> Result<Self, FileError> {
        Boundary::around(source).check_links(root)?;
        Self::open(root, force)
    }

    /// Writes nothing. With `force`, other people's files are overwritten, but still never removed.
    pub fn open(root: &Path, force: bool) -> Result<Self, FileError> {
        let marker = root.join(OUTPUT_MARKER);
        if marker.is_symlink() {
            return Err(FileError::new(&marker, "it is a link", "Remove it."));
        }
        let mut ledger: Ledger = if marker.is_file() { read_json(&marker)? } else { Ledger::default() };
        ledger.files.retain(|name, _| stays_inside(root, name));
        Ok(Self { root: root.to_owned(), ledger, force })
    }

    /// The files that the ledger lists.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ledger.files.keys().map(String::as_str)
    }

    /// The path of a file in the folder, unless a link is on the way to it.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        stays_inside(&self.root, name).then(|| self.root.join(name))
    }

    pub fn ownership(&self, name: &str) -> Ownership {
        let path = self.root.join(name);
        match (fs::symlink_metadata(&path), self.ledger.files.get(name)) {
            (Err(_), _) => Ownership::Absent,
            (Ok(file), Some(hashes)) if file.is_file() => match hash_of_file(&path) {
                Some(hash) if hashes.contains(&hash) => Ownership::Ours,
                _ => Ownership::Edited,
            },
            _ => Ownership::Foreign,
        }
    }

    /// Whether `content` is what we last wrote to this file, whatever became of it since.
    pub fn wrote(&self, name: &str, content: &str) -> bool {
        self.ledger.files.get(name).is_some_and(|hashes| *hashes == [hash(content.as_bytes())])
    }

    /// Writes these `(name, content)` files, and returns an error for each that is not ours to
    /// overwrite. A file that already holds its content becomes ours.
    pub fn write_all<N: AsRef<str>, C: AsRef<[u8]>>(
        &mut self,
        files: &[(N, C)],
    ) -> Result<Vec<FileError>, FileError> {
        let mut refused = Vec::new();
        let mut allowed = Vec::new();
        for (name, content) in files {
            let (name, hash) = (name.as_ref(), hash(content.as_ref()));
            if let Some(refusal) = self.refusal(name, &hash) {
                refused.push(refusal);
                continue;
            }
            let hashes = self.ledger.files.entry(name.to_owned()).or_default();
            if !hashes.contains(&hash) {
                hashes.push(hash.clone());
            }
            allowed.push((name, content, hash));
        }
        self.write_ledger()?;
        for (name, content, hash) in allowed {
            write_atomic(&self.root.join(name), content)?;
            self.ledger.files.insert(name.to_owned(), vec![hash]);
        }
        self.write_ledger()?;
        Ok(refused)
    }

    /// Removes our files for which `is_gone` holds. Returns those that stay because they were edited.
    pub fn remove(&mut self, is_gone: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>, FileError> {
        let gone: Vec<String> = self.ledger.files.keys().filter(|name| is_gone(name)).cloned().collect();
        let mut edited = Vec::new();
        for name in &gone {
            let path = self.root.join(name);
            match self.ownership(name) {
                Ownership::Ours => {
                    fs::remove_file(&path).map_err(|error| FileError::io(&path, "remove", &error))?;
                }
                Ownership::Edited => edited.push(path),
                Ownership::Absent | Ownership::Foreign => {}
            }
            self.ledger.files.remove(name);
        }
        if !gone.is_empty() {
            self.write_ledger()?;
        }
        Ok(edited)
    }

    fn refusal(&self, name: &str, hash: &str) -> Option<FileError> {
        let path = self.root.join(name);
        if !stays_inside(&self.root, name) {
            let cause = "it would be written outside the output folder";
            return Some(FileError::new(&path, cause, "Remove the link on the way to it."));
        }
        let cause = match self.ownership(name) {
            Ownership::Absent | Ownership::Ours => return None,
            _ if self.force || hash_of_file(&path).is_some_and(|held| held == hash) => return None,
            Ownership::Edited => "it was edited by hand, so it is left as it is",
            Ownership::Foreign => "codebrief did not write it, so it is left as it is",
        };
        Some(FileError::new(&path, cause, "Move it away, or pass --force to overwrite it."))
    }

    fn write_ledger(&self) -> Result<(), FileError> {
        write_atomic(&self.root.join(OUTPUT_MARKER), pretty_json(&self.ledger))
    }
}

/// A ledger may come from someone else's commit, so its names are not trusted.
fn stays_inside(root: &Path, name: &str) -> bool {
    let name = Path::new(name);
    let mut steps = name.ancestors().filter(|step| !step.as_os_str().is_empty());
    name.components().all(|part| matches!(part, Component::Normal(_)))
        && !steps.any(|step| root.join(step).is_symlink())
}

fn hash_of_file(path: &Path) -> Option<String> {
    path.is_file().then(|| fs::read(path))?.ok().map(|content| hash(&content))
}

/// Blind to carriage returns, which git may add on checkout.
fn hash(content: &[u8]) -> String {
    let mut hasher = blake3::Hasher::new();
    for piece in content.split(|&byte| byte == b'\r') {
        hasher.update(piece);
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::folder;

    #[test]
    fn only_our_unchanged_files_are_overwritten_or_removed() {
        let folder = folder(&[("mine.md", "mine")]);
        let read = |name| fs::read_to_string(folder.path().join(name)).ok();
        let mut output = OutputFolder::open(folder.path(), false).unwrap();
        let refused = output.write_all(&[("a.md", "a"), ("b.md", "b"), ("mine.md", "ours")]).unwrap();
        assert_eq!(refused.len(), 1);
        fs::write(folder.path().join("b.md"), "edited").unwrap();

        let mut output = OutputFolder::open(folder.path(), false).unwrap();
        assert_eq!(output.write_all(&[("a.md", "new"), ("b.md", "new")]).unwrap().len(), 1);
        assert_eq!(read("a.md").unwrap(), "new");
        assert_eq!(output.remove(|_| true).unwrap(), [folder.path().join("b.md")]);
        assert_eq!(["a.md", "b.md", "mine.md"].map(read), [None, Some("edited".into()), Some("mine".into())]);
    }

    #[test]
    fn a_ledger_cannot_name_a_file_outside_its_folder() {
        let ledger = format!(r#"{{"files": {{"../x.md": ["{}"]}}}}"#, hash(b"x"));
        let folder = folder(&[("x.md", "x"), ("out/.codebrief-output.json", &ledger)]);
        OutputFolder::open(&folder.path().join("out"), true).unwrap().remove(|_| true).unwrap();
        assert!(folder.path().join("x.md").exists());
    }
}
