//! Replaces several files of a folder all at once.
//!
//! A writer takes the lock, stages the new files in `.saving`, and renames that to `.committed`.
//! That rename is the save: from then on readers prefer the files in `.committed`, so it does not
//! matter how many have reached their place when the writer dies. The next writer moves the rest.
//! Readers take no lock and write nothing.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::links::check_links;
use super::{SETTINGS, TEMPLATES, Texts, is_session_file};
use crate::base::files::{FileError, read_text};

const STAGED: &str = ".saving";
const COMMITTED: &str = ".committed";
/// Ends the name of an empty staged file that stands for a removal.
const REMOVED: &str = ".removed";

/// The new text of each file that changes, or `None` for one that goes.
pub type Changes = BTreeMap<String, Option<String>>;

/// Whether a session was ever committed to `folder`.
pub fn exists(folder: &Path) -> bool {
    folder.join(COMMITTED).join(SETTINGS).is_file() || folder.join(SETTINGS).is_file()
}

/// Those of the session's files for which `wanted` holds, all from one save.
pub fn read(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Texts, FileError> {
    read_with(folder, wanted, |path| {
        read_text(path).map_err(|error| match error.cause.contains("conflict marker") {
            true => FileError { fix: "Run `codebrief merge`.".to_owned(), ..error },
            false => error,
        })
    })
}

pub fn read_with(
    folder: &Path,
    wanted: impl Fn(&str) -> bool,
    read_text: impl Fn(&Path) -> Result<String, FileError>,
) -> Result<Texts, FileError> {
    const ATTEMPTS: usize = 100;
    check_links(folder)?;
    for _ in 0..ATTEMPTS {
        let before = current_files(folder);
        let files = before.iter().filter(|(name, _)| wanted(name));
        let texts = files.map(|(name, file)| Ok((name.clone(), read_text(&file.path)?))).collect();
        if current_files(folder) == before {
            return texts;
        }
    }
    Err(FileError::new(folder, "it keeps changing while it is read", "Try again in a moment."))
}

#[derive(PartialEq)]
struct Version {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
}

fn current_files(folder: &Path) -> BTreeMap<String, Version> {
    let version = |path: PathBuf| {
        let stamp = fs::metadata(&path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        Version { path, stamp }
    };
    let committed = folder.join(COMMITTED);
    // A file on its way leaves `.committed` first, so this order sees it at least once.
    let pending = names_in(&committed);
    let mut files: BTreeMap<_, _> =
        names_in(folder).into_iter().map(|name| (name.clone(), version(folder.join(name)))).collect();
    for name in pending {
        match name.strip_suffix(REMOVED) {
            Some(removed) => files.remove(removed),
            None => files.insert(name.clone(), version(committed.join(name))),
        };
    }
    files
}

/// The session files and removals in `folder`. Links among the templates are not followed, since
/// what they point to would enter prompts.
fn names_in(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    let mut pending = if folder.is_symlink() { Vec::new() } else { vec![String::new()] };
    while let Some(prefix) = pending.pop() {
        for entry in fs::read_dir(folder.join(&prefix)).into_iter().flatten().flatten() {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let Ok(kind) = entry.file_type() else { continue };
            if kind.is_dir() && format!("{name}/").starts_with(TEMPLATES) {
                pending.push(name + "/");
            } else if is_session_file(name.strip_suffix(REMOVED).unwrap_or(&name))
                && (kind.is_file() || prefix.is_empty() && entry.path().is_file())
            {
                names.push(name);
            }
        }
    }
    names.sort();
    names
}

/// The sole right to write a session folder. The system releases it when its holder dies.
pub struct Writer {
    folder: PathBuf,
    _lock: File,
}

enum Step<'a> {
    Stage(&'a str, Option<&'a str>),
    Commit,
    Install(String),
    Tidy,
}

impl Writer {
    /// Creates the folder, waits for other writers, and finishes a save that was cut short.
    pub fn lock(folder: &Path) -> Result<Self, FileError> {
        check_links(folder)?;
        let lock = fs::create_dir_all(folder).and_then(|()| lock(folder));
        let lock = lock.map_err(|error| FileError::io(folder, "write", &error))?;
        let writer = Self { folder: folder.to_owned(), _lock: lock };
        let pending = names_in(&folder.join(COMMITTED)).into_iter().map(Step::Install);
        writer.run(pending.chain([Step::Tidy]))?;
        Ok(writer)
    }

    pub fn commit(&self, changes: &Changes) -> Result<(), FileError> {
        if changes.is_empty() {
            return Ok(());
        }
        self.run(steps(changes)).inspect_err(|_| {
            // Gives a full disk its space back. The first error is the one to report.
            let _ = fs::remove_dir_all(self.folder.join(STAGED));
        })
    }

    fn run<'a>(&self, steps: impl IntoIterator<Item = Step<'a>>) -> Result<(), FileError> {
        let done = steps.into_iter().try_for_each(|step| self.take(step));
        done.map_err(|error| FileError::io(&self.folder, "write", &error))
    }

    fn take(&self, step: Step) -> io::Result<()> {
        let (staged, committed) = (self.folder.join(STAGED), self.folder.join(COMMITTED));
        match step {
            Step::Stage(name, text) => stage(
                &staged.join(staged_name(name, text)),
                text.unwrap_or_default(),
                &self.folder.join(name),
            ),
            Step::Commit => {
                sync_folder(&staged);
                fs::rename(staged, committed).inspect(|()| sync_folder(&self.folder))
            }
            Step::Install(name) => match name.strip_suffix(REMOVED) {
                Some(removed) => unless_absent(fs::remove_file(self.folder.join(removed))),
                None => {
                    let target = self.folder.join(&name);
                    create_parent(&target).and_then(|()| fs::rename(committed.join(name), target))
                }
            },
            Step::Tidy => [staged, committed].iter().filter(|left| left.exists()).try_for_each(|left| {
                sync_folder(&self.folder);
                fs::remove_dir_all(left)
            }),
        }
    }
}

fn steps(changes: &Changes) -> Vec<Step<'_>> {
    let stage = changes.iter().map(|(name, text)| Step::Stage(name, text.as_deref()));
    let install = changes.iter().map(|(name, text)| Step::Install(staged_name(name, text.as_deref())));
    stage.chain([Step::Commit]).chain(install).chain([Step::Tidy]).collect()
}

fn staged_name(name: &str, text: Option<&str>) -> String {
    format!("{name}{}", if text.is_some() { "" } else { REMOVED })
}

/// Keeps the permissions and the line ends of the file that it will replace.
fn stage(path: &Path, text: &str, replaces: &Path) -> io::Result<()> {
    create_parent(path)?;
    let mut file = File::create(path)?;
    if fs::read(replaces).is_ok_and(|old| old.ends_with(b"\r\n")) {
        file.write_all(text.replace('\n', "\r\n").as_bytes())?;
    } else {
        file.write_all(text.as_bytes())?;
    }
    if let Ok(old) = fs::metadata(replaces) {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Makes renames outlast a power cut, on the systems that can sync a folder.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Locks the folder itself, so that no lock file shows up in git. Windows and some network disks
/// lock only files.
fn lock(folder: &Path) -> io::Result<File> {
    let locked = |file: File| file.lock().map(|()| file);
    File::open(folder).and_then(locked).or_else(|_| File::create(folder.join(".lock")).and_then(locked))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: [(&str, &str); 4] = [
        ("session.toml", "old"),
        ("module_tree.json", "old"),
        ("glossary.json", "same"),
        ("threads.json", "old"),
    ];
    const NEW: [(&str, &str); 4] = [
        ("session.toml", "new"),
        ("module_tree.json", "new"),
        ("glossary.json", "same"),
        ("templates/a.j2", "new"),
    ];

    fn texts(files: &[(&str, &str)]) -> Texts {
        files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
    }

    fn changes(from: &[(&str, &str)], to: &[(&str, &str)]) -> Changes {
        let removed = texts(from).into_keys().map(|name| (name, None));
        removed.chain(texts(to).into_iter().map(|(name, text)| (name, Some(text)))).collect()
    }

    #[test]
    fn a_kill_after_any_step_leaves_the_old_session_or_the_new() {
        for old in [&OLD[..], &[]] {
            let changes = changes(old, &NEW);
            for taken in 0..=steps(&changes).len() {
                let folder = crate::fixtures::folder(old);
                let folder = folder.path();
                Writer::lock(folder).unwrap().run(steps(&changes).into_iter().take(taken)).unwrap();

                let expected = texts(if taken > changes.len() { &NEW } else { old });
                assert_eq!(read(folder, |_| true).unwrap(), expected, "after {taken} steps");
                assert_eq!(exists(folder), !expected.is_empty());

                Writer::lock(folder).unwrap();
                assert!(!folder.join(STAGED).exists() && !folder.join(COMMITTED).exists());
                assert_eq!(read(folder, |_| true).unwrap(), expected, "tidied after {taken} steps");
            }
        }
    }

    #[test]
    fn a_reader_beside_two_writers_never_sees_a_mix() {
        let folder = crate::fixtures::folder(&OLD);
        let folder = folder.path();
        std::thread::scope(|scope| {
            let writers = [changes(&OLD, &NEW), changes(&NEW, &OLD)].map(|changes| {
                scope.spawn(move || {
                    (0..10).for_each(|_| Writer::lock(folder).unwrap().commit(&changes).unwrap())
                })
            });
            while !writers.iter().all(|writer| writer.is_finished()) {
                let seen = read(folder, |_| true).unwrap();
                assert!(seen == texts(&OLD) || seen == texts(&NEW), "{seen:?}");
            }
        });
    }

    #[test]
    fn windows_line_ends_are_kept() {
        let folder = crate::fixtures::folder(&[("session.toml", "a\r\n")]);
        Writer::lock(folder.path()).unwrap().commit(&changes(&[], &[("session.toml", "a\nb\n")])).unwrap();
        assert_eq!(fs::read(folder.path().join("session.toml")).unwrap(), b"a\r\nb\r\n");
    }
}
