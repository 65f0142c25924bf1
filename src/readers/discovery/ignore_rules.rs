//! The ignore files that travel with the code. Global excludes and `.git/info/exclude` differ from
//! one machine to the next, so they are never read.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::base::text::decode::decode;

/// Later files beat earlier ones.
pub const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".codebriefignore"];

/// The rules in force in one folder, outermost first.
#[derive(Clone, Default)]
pub struct IgnoreRules(Vec<Arc<Gitignore>>);

impl IgnoreRules {
    /// The rules of the folders above `root`, up to its repository's root or else to just below the
    /// home folder. If they ignore `root` as a whole they do not apply, since it was still asked for.
    pub fn above(root: &Path) -> Self {
        let home = std::env::home_dir();
        let folders: Vec<&Path> = match root.ancestors().position(|folder| folder.join(".git").exists()) {
            Some(levels) => root.ancestors().skip(1).take(levels).collect(),
            None => root.ancestors().skip(1).take_while(|folder| Some(*folder) != home.as_deref()).collect(),
        };
        let rules = folders.iter().rev().fold(Self::default(), |rules, folder| rules.entering(folder));
        let hides_root = root.ancestors().take(folders.len()).any(|folder| rules.ignores(folder, true));
        if hides_root { Self::default() } else { rules }
    }

    pub fn entering(&self, folder: &Path) -> Self {
        let mut builder = GitignoreBuilder::new(folder);
        // Like git, follow no link to an ignore file.
        let is_plain_file = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|file| file.is_file());
        for path in IGNORE_FILES.map(|name| folder.join(name)).iter().filter(is_plain_file) {
            let text = fs::read(path).ok().and_then(|bytes| decode(bytes, None)).unwrap_or_default();
            for line in text.lines() {
                // Like git, pass over a line that is no pattern.
                let _ = builder.add_line(None, line);
            }
        }
        let mut rules = self.clone();
        rules.0.extend(builder.build().ok().filter(|added| !added.is_empty()).map(Arc::new));
        rules
    }

    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let inside =
            self.0.iter().rev().filter(|rules| path.starts_with(rules.path()) && path != rules.path());
        let mut verdicts = inside.map(|rules| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
