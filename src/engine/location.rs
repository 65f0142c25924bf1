//! Which source folder and which session folder a command line means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::OpenOptions;
use crate::base::files::{Boundary, FileError, UserFolder, resolved};
use crate::facts::Analysis;
use crate::session::{RecoveryFiles, store};

/// In a source folder, the folder of its sessions.
const SESSIONS: &str = ".codebrief";
const DEFAULT_NAME: &str = "default";
const NAME_THE_SOURCE: &str =
    "Correct `source` in session.toml, or name the source folder and pass the session's as --session.";

/// Both paths are absolute and free of links. The session's folder may not exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Location {
    pub root: PathBuf,
    pub folder: PathBuf,
    /// The folder's own name, so that a copied session is a new one.
    pub name: String,
    /// The session whose `source` led to `root`, unless the user named `root`.
    led_by: Option<PathBuf>,
}

impl Location {
    pub fn of(options: &OpenOptions) -> Result<Self> {
        let mut path = resolved(&options.path);
        if path.ends_with(store::SETTINGS) && path.is_file() {
            path.pop();
        }
        let location = match (&options.session, store::is_session_folder(&path)) {
            (None, true) => Self::of_session(path)?,
            (Some(session), true) => {
                Self { led_by: Some(path.clone()), ..Self::named(&source_of(&path)?, session)? }
            }
            (None, false) => Self::in_root(&path, DEFAULT_NAME)?,
            (Some(session), false) => {
                let named = Self::named(&path, session)?;
                let knows_best =
                    options.path_is_default && !named.is_in_its_root() && store::exists(&named.folder);
                if knows_best { Self::of_session(named.folder)? } else { named }
            }
        };
        if let Err(error) = location.root.metadata() {
            return Err(FileError::io(&options.path, "read", &error).into());
        }
        if options.session.is_some() && options.session_must_exist && !options.fresh {
            location.require_session()?;
        }
        Ok(location)
    }

    /// A bare name is a session in `.codebrief`, unless only the current folder has one of that name.
    pub fn named(root: &Path, name_or_folder: &str) -> Result<Self> {
        ensure!(!name_or_folder.trim().is_empty(), "a session needs a name");
        let as_path = Path::new(name_or_folder);
        let is_bare = !name_or_folder.contains(std::path::is_separator) && as_path.file_name().is_some();
        let by_name = root.join(SESSIONS).join(name_or_folder);
        let is_name = is_bare && (store::exists(&by_name) || !store::is_session_folder(as_path));
        if is_name {
            return Self::in_root(root, name_or_folder);
        }
        Boundary::around(root).check_links(as_path)?;
        let folder = resolved(as_path);
        ensure!(
            folder != root,
            "a session needs a folder of its own, not the source folder. Give it a name."
        );
        Ok(Self::new(root.to_owned(), folder))
    }

    fn in_root(root: &Path, name: &str) -> Result<Self> {
        let folder = root.join(SESSIONS).join(name);
        Boundary::around(root).check_links(&folder)?;
        Ok(Self::new(root.to_owned(), folder))
    }

    fn of_session(folder: PathBuf) -> Result<Self> {
        Ok(Self { led_by: Some(folder.clone()), ..Self::new(source_of(&folder)?, folder) })
    }

    fn new(root: PathBuf, folder: PathBuf) -> Self {
        let name = folder.file_name().map_or(DEFAULT_NAME.into(), |name| name.to_string_lossy()).into_owned();
        Self { root, folder: resolved(&folder), name, led_by: None }
    }

    fn is_in_its_root(&self) -> bool {
        self.folder.parent() == Some(&self.root.join(SESSIONS))
    }

    pub fn require_session(&self) -> Result<()> {
        if store::exists(&self.folder) {
            return Ok(());
        }
        let names: Vec<_> = self.sessions().into_iter().map(|session| session.name).collect();
        let known =
            if names.is_empty() { String::new() } else { format!(" Saved sessions: {}.", names.join(", ")) };
        bail!("there is no session in {}. `codebrief save` creates it.{known}", self.folder.display())
    }

    /// The sessions of this source in `.codebrief` and beside this one, by name.
    pub fn sessions(&self) -> Vec<Self> {
        let own = self.root.join(SESSIONS);
        let places = [Some(own.as_path()), self.folder.parent().filter(|parent| *parent != own)];
        let entries =
            places.into_iter().flatten().filter_map(|place| place.read_dir().ok()).flatten().flatten();
        let boundary = Boundary::around(&self.root);
        let mut sessions: Vec<_> = entries
            .filter(|entry| boundary.check_links(&entry.path()).is_ok())
            .map(|entry| Self::new(self.root.clone(), entry.path()))
            .filter(|other| store::exists(&other.folder))
            .filter(|other| {
                other.is_in_its_root() || source_of(&other.folder).is_ok_and(|root| root == self.root)
            })
            .collect();
        sessions.sort_by(|a, b| (&a.name, &a.folder).cmp(&(&b.name, &b.folder)));
        sessions
    }

    /// The source folder as `session.toml` names it: from the session's folder, with `/`.
    pub fn relative_source(&self) -> String {
        let pairs = self.root.components().zip(self.folder.components());
        let shared = pairs.take_while(|(a, b)| a == b).count();
        if shared == 0 {
            // Another drive.
            return self.root.to_string_lossy().replace('\\', "/");
        }
        let up = self.folder.components().skip(shared).map(|_| "..".into());
        let down = self.root.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        let parts: Vec<_> = up.chain(down).collect();
        if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
    }

    /// Fails if a session's `source` led to code that the session was not saved for. Outside the
    /// session's own repository most of the code must be known, and inside it any will do.
    pub fn check_code(&self, analysis: &Analysis) -> Result<(), FileError> {
        let Some(session) = &self.led_by else { return Ok(()) };
        let (boundary, saved) = (store::session_boundary(session), store::fingerprints_of(session));
        let is_same = if boundary.contains(&self.root) {
            // A damaged file is reported when the session is read, and `--fresh` must get past it.
            !saved.is_ok_and(|saved| saved.share_nothing_with(analysis))
        } else {
            let is_outside = |component: &_| {
                !self.root.join(&analysis.file_of(*component).path).starts_with(boundary.top())
            };
            saved?.know_most_of(analysis, &analysis.indices().filter(is_outside).collect::<Vec<_>>())
        };
        if is_same { Ok(()) } else { Err(other_code(session, &self.root)) }
    }

    pub fn recovery_files(&self) -> Option<Arc<RecoveryFiles>> {
        Some(Arc::new(RecoveryFiles::new(&UserFolder::State.path()?, &self.folder)))
    }
}

/// The folder that a session's `source` names. A session in `.codebrief` cannot leave its
/// repository, and any other only for a folder that has its files.
fn source_of(folder: &Path) -> Result<PathBuf, FileError> {
    let root = resolved(&store::source_of(folder)?);
    if !root.is_dir() {
        let cause = format!("its source folder {} does not exist", root.display());
        return Err(FileError::new(folder, cause, NAME_THE_SOURCE));
    }
    let boundary = store::session_boundary(folder);
    if folder.parent().is_some_and(|parent| parent.ends_with(SESSIONS)) {
        boundary.check_inside(&root, NAME_THE_SOURCE)?;
    } else if !boundary.contains(&root) && !store::fingerprints_of(folder)?.has_a_file_in(&root) {
        return Err(other_code(folder, &root));
    }
    Ok(root)
}

fn other_code(folder: &Path, root: &Path) -> FileError {
    let cause = format!("{} does not hold the same code that this session was saved for", root.display());
    FileError::new(folder, cause, NAME_THE_SOURCE)
}
