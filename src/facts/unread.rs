//! The files that are in the folder and are not read as code.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Analysis, paths};

/// All such files with one extension.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unread {
    /// In lower case. Empty for files that have none.
    pub extension: String,
    pub files: usize,
    /// Whether they might hold logic, which images, archives and documents do not.
    #[serde(skip)]
    pub may_hold_logic: bool,
}

impl Analysis {
    /// The most numerous first. Files that were skipped are not among them.
    pub fn unread(&self) -> Vec<Unread> {
        let mut kinds = BTreeMap::<String, (usize, bool)>::new();
        for path in &self.other_files {
            let extension = paths::extension(path).to_lowercase();
            let is_document =
                matches!(&*extension, "" | "md" | "markdown" | "txt" | "rst" | "adoc" | "svg" | "css");
            let (files, may_hold_logic) = kinds.entry(extension).or_default();
            *files += 1;
            *may_hold_logic |= !is_document && self.unmasked_other(path).is_some();
        }
        let kinds = kinds.into_iter();
        let mut unread: Vec<_> = kinds
            .map(|(extension, (files, may_hold_logic))| Unread { extension, files, may_hold_logic })
            .collect();
        unread.sort_by_key(|kind| Reverse(kind.files));
        unread
    }
}

impl Unread {
    /// "23 .xml, 4 .html and 3 of other kinds", with at most `most` kinds.
    pub fn list(kinds: &[Self], most: usize) -> String {
        let named = Vec::from_iter(kinds.iter().take(most).map(Self::to_string)).join(", ");
        match kinds.iter().skip(most).map(|kind| kind.files).sum::<usize>() {
            0 => named,
            others => format!("{named} and {others} of other kinds"),
        }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.extension.as_str() {
            "" => write!(f, "{} with no extension", self.files),
            extension => write!(f, "{} .{extension}", self.files),
        }
    }
}
