//! Keeps a repository, which may be anyone's, from leading codebrief to files outside it.

use std::path::{Component, Path, PathBuf};

use super::FileError;

/// What a repository's own links and paths may reach: its files, except those of git itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Boundary {
    top: PathBuf,
}

impl Boundary {
    /// That of the git repository around `folder`, or else of `folder` itself. A repository that
    /// holds the user's whole home folder does not count.
    pub fn around(folder: &Path) -> Self {
        let (folder, home) = (resolved(folder), std::env::home_dir().map(|home| resolved(&home)));
        let holds_home = |folder: &Path| home.as_ref().is_some_and(|home| home.starts_with(folder));
        let mut below_home = folder.ancestors().take_while(|folder| !holds_home(folder));
        let top = below_home.find(|folder| folder.join(".git").exists()).unwrap_or(&folder);
        Self { top: top.to_owned() }
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Whether `path` leads to a place inside. It need not exist.
    pub fn contains(&self, path: &Path) -> bool {
        let path = resolved(path);
        // A link that is left leads nowhere yet, and a write would create its target.
        path.strip_prefix(&self.top).is_ok_and(|rest| {
            !rest.iter().any(|name| name.eq_ignore_ascii_case(".git"))
                && !path.ancestors().any(Path::is_symlink)
        })
    }

    /// For a path that the user gave or that is a default, which may lie anywhere. Fails if a link
    /// of the repository's, on the way to it, leads outside.
    pub fn check_links(&self, path: &Path) -> Result<(), FileError> {
        let path = absolute(path);
        let is_ours = |link: &Path| link.parent().is_some_and(|folder| self.contains(folder));
        match path.ancestors().find(|step| step.is_symlink() && is_ours(step) && !self.contains(step)) {
            None => Ok(()),
            Some(link) => Err(FileError::new(
                link,
                "it is a link that does not stay inside the repository",
                "Remove the link, or name the place that it leads to yourself.",
            )),
        }
    }

    /// For a path that a file of the repository gives. `fix` tells the user how to name it instead.
    pub fn check_inside(&self, path: &Path, fix: &str) -> Result<(), FileError> {
        if self.contains(path) {
            return Ok(());
        }
        let cause = format!("it lies outside the repository {}, which names it", self.top.display());
        Err(FileError::new(path, cause, fix))
    }
}

/// `path` made absolute, with every link resolved that leads somewhere.
pub fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in absolute(path).components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
            }
            root => resolved.push(root),
        }
    }
    resolved
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}
