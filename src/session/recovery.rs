//! Unsaved edits, kept in the user's state folder until they are saved or given up.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::{Stored, Texts, Update};
use super::term_state::TermState;
use super::{Baseline, SAVED_SESSION, Session, Versions, merge};
use crate::base::files::{FileError, write_atomic};
use crate::base::sign_off::timestamp;
use crate::glossary::Glossary;
use crate::grouping::ModuleTree;

/// The states before and after the edits, as session files cut down to what differs. So they stay
/// small, and can be merged into a session that has changed since.
#[derive(Debug, Serialize, Deserialize)]
pub struct UnsavedEdits {
    /// RFC 3339 in UTC.
    pub at: String,
    /// Whether the tree descends from a first guess, which the next start may not repeat.
    replaces_tree: bool,
    before: Texts,
    after: Texts,
}

impl UnsavedEdits {
    pub fn between(before: &Session, after: &Session, replaces_tree: bool) -> Self {
        let changed = before.glossary.differences(&after.glossary);
        let cut_down = |session: &Session, with_tree: bool| {
            let mut glossary = Glossary::default();
            for identifier in &changed {
                TermState::of(&session.glossary, identifier).put_in(&mut glossary, identifier);
            }
            let tree = if with_tree { session.tree.clone() } else { ModuleTree::default() };
            let new = &Stored { session: Session { tree, glossary, ..session.clone() }, fingerprints: None };
            let changes = Update { name: "", source: "", new, texts: &Texts::new(), old: None }.changes();
            changes.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
        };
        let regrouped = before.tree != after.tree;
        Self {
            at: timestamp(),
            replaces_tree,
            before: cut_down(before, regrouped && !replaces_tree),
            after: cut_down(after, regrouped || replaces_tree),
        }
    }

    /// `session` with these edits, which are our side in a clash. `root` is the source folder.
    pub fn applied_to(&self, session: &Session, baseline: &Baseline, root: &Path) -> Result<Session> {
        let parse = |texts| -> Result<Session> {
            let mut session = Stored::parse(Path::new("unsaved edits"), root, texts)?.session;
            baseline.follow(&mut session);
            Ok(session)
        };
        let mut before = parse(&self.before)?;
        if self.replaces_tree {
            before.tree = session.tree.clone();
        }
        let mut after = parse(&self.after)?;
        let changed = before.glossary.differences(&after.glossary);
        for cut_down in [&mut before, &mut after] {
            let mut whole = session.glossary.clone();
            for identifier in &changed {
                TermState::of(&cut_down.glossary, identifier).put_in(&mut whole, identifier);
            }
            cut_down.glossary = whole;
        }
        if before.tree == after.tree {
            (before.tree, after.tree) = (session.tree.clone(), session.tree.clone());
        }
        Ok(merge(Versions { base: &before, ours: &after, theirs: session }, SAVED_SESSION))
    }
}

/// The recovery files of one session. Each workbench writes its own and holds a lock beside it, so
/// a file whose lock is free was left by a workbench that is gone.
#[derive(Debug)]
pub struct RecoveryFiles {
    folder: PathBuf,
    own: PathBuf,
    held: Mutex<Held>,
}

#[derive(Debug, Default)]
struct Held {
    lock: Option<File>,
    revision: u64,
}

impl RecoveryFiles {
    /// Touches no file.
    pub fn new(state_folder: &Path, session_folder: &Path) -> Self {
        let session = blake3::hash(session_folder.as_os_str().as_encoded_bytes()).to_hex();
        let folder = state_folder.join("recovery").join(&session[..16]);
        let own = folder.join(format!("{}-{:016x}.json", std::process::id(), fastrand::u64(..)));
        Self { folder, own, held: Mutex::default() }
    }

    /// Replaces our own file, or removes it. Calls come from any thread in any order, so one with
    /// a lower `revision` than the last is ignored.
    pub fn keep(&self, revision: u64, edits: Option<&UnsavedEdits>) -> Result<()> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if revision < held.revision {
            return Ok(());
        }
        held.revision = revision;
        let Some(edits) = edits else {
            if held.lock.take().is_some() {
                Self::remove(&self.own);
            }
            return Ok(());
        };
        if held.lock.is_none() {
            let lock = fs::create_dir_all(&self.folder).and_then(|()| File::create(lock_of(&self.own)));
            let lock = lock.map_err(|error| FileError::io(&self.folder, "write", &error))?;
            // On a disk with no locks the edits are still worth keeping.
            let _ = lock.lock();
            held.lock = Some(lock);
        }
        Ok(write_atomic(&self.own, serde_json::to_vec(edits)?)?)
    }

    /// Gives up the lock and leaves the file, as a kill does.
    #[cfg(test)]
    pub fn abandon(&self) {
        self.held.lock().unwrap().lock.take().unwrap().unlock().unwrap();
    }

    pub fn has_own(&self) -> bool {
        self.own.exists()
    }

    /// The edits that other workbenches left behind, newest first.
    pub fn abandoned(&self) -> Vec<(PathBuf, UnsavedEdits)> {
        let is_in_use = |path: &Path| {
            File::open(lock_of(path))
                .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
        };
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found: Vec<(PathBuf, UnsavedEdits)> = paths
            .filter(|path| path.extension() == self.own.extension() && *path != self.own && !is_in_use(path))
            .filter_map(|path| Some((path.clone(), serde_json::from_slice(&fs::read(path).ok()?).ok()?)))
            .collect();
        found.sort_by(|a, b| (&b.1.at, &b.0).cmp(&(&a.1.at, &a.0)));
        found
    }

    /// A file that cannot be removed is only offered once more.
    pub fn remove(path: &Path) {
        let _ = fs::remove_file(path);
        let _ = fs::remove_file(lock_of(path));
    }
}

fn lock_of(path: &Path) -> PathBuf {
    path.with_extension("lock")
}
