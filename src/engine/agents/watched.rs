//! A workspace that follows the disk, for a front end that runs long and makes no edits.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use crate::base::progress::Progress;
use crate::engine::location::Location;
use crate::engine::open::analysis_options;
use crate::engine::{OpenOptions, Workspace};
use crate::readers;
use crate::session::{Settings, store};

pub struct Watched {
    options: OpenOptions,
    open: Option<(Stamps, Workspace)>,
}

/// The size and the time of each file that opening reads.
type Stamps = Vec<(PathBuf, Option<(u64, Option<SystemTime>)>)>;

impl Watched {
    /// Reads no code yet. Fails if the folder or the named session does not exist.
    pub fn new(options: OpenOptions) -> Result<Self> {
        Location::of(&options)?;
        Ok(Self { options, open: None })
    }

    /// The workspace, opened again if the code or the session has changed since the last call.
    pub fn current(&mut self) -> Result<&Workspace> {
        // Taken first, so that a change during the opening is seen by the next call.
        let stamps = stamps(&self.options)?;
        let workspace = match self.open.take().filter(|(known, _)| *known == stamps) {
            Some((_, workspace)) => workspace,
            None => Workspace::open(&self.options, &Progress::default())?,
        };
        Ok(&self.open.insert((stamps, workspace)).1)
    }
}

fn stamps(options: &OpenOptions) -> Result<Stamps> {
    let Location { root, folder, .. } = Location::of(options)?;
    let resumes = !options.fresh && store::exists(&folder);
    let saved = if resumes { store::settings_of(&folder)? } else { Settings::default() };
    let listing = readers::list(&root, &analysis_options(&options.settings_over(&saved)?, options)?)?;
    let code = listing.candidates.into_iter().map(|file| file.path).chain(listing.other_files);
    let mut files: Vec<PathBuf> = code.map(|path| root.join(path)).collect();
    files.extend(files_under(&folder).chain(options.named_files().cloned()));
    files.sort_unstable();
    let stamped = |path: PathBuf| {
        let stamp = path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        (path, stamp)
    };
    Ok(files.into_iter().map(stamped).collect())
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).hidden(true).build().flatten();
    entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file())
}
