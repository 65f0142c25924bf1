//! The walk over the folders, on all cores. It follows no link, and opens nothing but ignore files and
//! the lists of codebrief's own output.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::ignore_rules::{IGNORE_FILES, IgnoreRules};
use super::patterns::Patterns;
use crate::base::files::{FileError, OUTPUT_MARKER, OutputFolder};
use crate::facts::{Skipped, paths};

const MAX_DEPTH: usize = 100;

/// In no particular order.
#[derive(Default)]
pub struct Found {
    pub files: Vec<String>,
    pub skipped: Vec<Skipped>,
}

struct Walk<'a> {
    root: &'a Path,
    exclude: &'a Patterns,
}

pub fn walk(root: &Path, exclude: &Patterns) -> Result<Found, FileError> {
    let found = Walk { root, exclude }.folder("", &IgnoreRules::above(root));
    found.map_err(|error| FileError::io(root, "read", &error))
}

impl Found {
    fn skipping(path: String, reason: impl Into<String>) -> Self {
        Self { files: Vec::new(), skipped: vec![Skipped { path, reason: reason.into() }] }
    }

    fn merge(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.skipped.extend(other.skipped);
        self
    }
}

impl Walk<'_> {
    fn folder(&self, relative: &str, rules: &IgnoreRules) -> io::Result<Found> {
        let folder = if relative.is_empty() { self.root.to_owned() } else { self.root.join(relative) };
        let entries = fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()?;
        let holds = |names: &[&str]| {
            entries.iter().map(DirEntry::file_name).any(|name| names.iter().any(|wanted| name == **wanted))
        };
        if !relative.is_empty() && holds(&["session.toml"]) && holds(&["module_tree.json"]) {
            return Ok(Found::default());
        }
        let rules = if holds(&IGNORE_FILES) { rules.entering(&folder) } else { rules.clone() };
        let found = entries.par_iter().map(|entry| self.entry(relative, entry, &rules));
        let mut found = found.reduce(Found::default, Found::merge);
        if holds(&[OUTPUT_MARKER]) {
            // People may keep files of their own beside ours, as in `docs`.
            let ledger = OutputFolder::open(&folder, false).ok();
            let ours: HashSet<_> = ledger
                .iter()
                .flat_map(OutputFolder::names)
                .filter_map(|name| paths::join(relative, name))
                .collect();
            let is_all_ours = ours.is_empty() && !relative.is_empty();
            found.files.retain(|path| !is_all_ours && !ours.contains(path));
        }
        Ok(found)
    }

    fn entry(&self, folder: &str, entry: &DirEntry, rules: &IgnoreRules) -> Found {
        let raw_name = entry.file_name();
        let name = raw_name.to_string_lossy();
        let path = if folder.is_empty() { name.to_string() } else { format!("{folder}/{name}") };
        let unreadable =
            |path, error: io::Error| Found::skipping(path, format!("cannot be read: {}", error.kind()));
        let kind = match entry.file_type() {
            Ok(kind) => kind,
            Err(error) => return unreadable(path, error),
        };
        if self.exclude.matches(&path)
            || (name.starts_with('.') && !kind.is_file())
            || rules.ignores(&entry.path(), kind.is_dir())
        {
            Found::default()
        } else if raw_name.to_str().is_none() {
            Found::skipping(path, "its name is not valid Unicode; rename it")
        } else if kind.is_symlink() {
            Found::skipping(path, self.why_not_followed(&entry.path()))
        } else if kind.is_dir() && path.matches('/').count() >= MAX_DEPTH {
            Found::skipping(path, format!("deeper than the limit of {MAX_DEPTH} folders"))
        } else if kind.is_dir() {
            self.folder(&path, rules).unwrap_or_else(|error| unreadable(path, error))
        } else if kind.is_file() {
            Found { files: vec![path], skipped: Vec::new() }
        } else {
            Found::skipping(path, "not a regular file (a pipe, socket or device)")
        }
    }

    fn why_not_followed(&self, link: &Path) -> &'static str {
        match dunce::canonicalize(link) {
            Ok(target) if !target.starts_with(self.root) => {
                "a symbolic link that leads out of the source folder"
            }
            Ok(target) if link.starts_with(&target) => "a symbolic link that loops",
            Ok(_) => "a symbolic link; its target is read under its own path",
            Err(_) => "a symbolic link that is broken or loops",
        }
    }
}
