//! Saving: what would be written, the merge with changes on disk, and the write itself.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use anyhow::{Result, bail, ensure};

use super::location::Location;
use super::{OpenOptions, Workspace};
use crate::base::files::{Boundary, write_atomic};
use crate::base::text::counted;
use crate::glossary::{Format, Glossary};
use crate::session::store::{self, Changes, Stored, Texts, Update, Writer};
use crate::session::{Arrival, Baseline, SAVED_SESSION, Session, ShownClash, Side, Summary, Versions, merge};

/// The session's folder as we last read or wrote it.
pub(super) struct Disk {
    digest: blake3::Hash,
    /// `None` if there was no session, or `--fresh` set it aside.
    pub stored: Option<Stored>,
}

impl Disk {
    pub fn open(location: &Location, fresh: bool) -> Result<Self> {
        // A fresh start must work even when the old session cannot be read.
        let texts = store::read(&location.folder)
            .or_else(|error| if fresh { Ok(Texts::new()) } else { Err(error) })?;
        let stored = if fresh { None } else { parse(location, &texts)? };
        Ok(Self { digest: store::digest(&texts), stored })
    }
}

fn parse(location: &Location, texts: &Texts) -> Result<Option<Stored>> {
    let is_session = texts.contains_key(store::SETTINGS);
    is_session.then(|| Stored::parse(&location.folder, &location.root, texts)).transpose()
}

/// What a save would do.
#[derive(Clone, Debug)]
pub struct SavePlan {
    /// Our edits since the last save.
    pub summary: Summary,
    /// The files to be written or removed. Empty when the folder is up to date.
    pub paths: Vec<PathBuf>,
    /// Whether someone else changed the session since we read it. The save merges their changes.
    pub disk_changed: bool,
    /// The clashes that the merge would leave. [`Workspace::save_resolving`] can settle them at once.
    pub clashes: Vec<ShownClash>,
    /// What else the user should know first.
    pub warnings: Vec<String>,
}

struct Prepared {
    stored: Stored,
    /// The folder's files before the save.
    texts: Texts,
    changes: Changes,
    /// What someone else saved since we read the folder.
    arrival: Option<Arrival>,
    clashes: Vec<ShownClash>,
}

impl Workspace {
    /// Whether this session was resumed or has been saved.
    pub(super) fn is_on_disk(&self) -> bool {
        self.disk.stored.is_some()
    }

    pub(super) fn plan_save(&self) -> Result<SavePlan> {
        let Prepared { texts, changes, arrival, clashes, .. } = self.prepare(&[])?;
        let disk_changed = arrival.is_some();
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&clashes);
        let mut warnings = self.save_warnings();
        if !self.is_on_disk() && !texts.is_empty() && !disk_changed {
            warnings.push(format!("this replaces the saved session \"{}\"", self.session_name()));
        }
        Ok(SavePlan {
            summary: Summary::between(self.saved(), self.session()),
            paths: changes.keys().map(|name| self.folder().join(name)).collect(),
            disk_changed,
            clashes,
            warnings,
        })
    }

    /// The drift that a save would stop reporting although nobody dealt with it.
    pub(super) fn save_warnings(&self) -> Vec<String> {
        let new = if self.is_on_disk() { self.drift().new.len() } else { 0 };
        let warning = "in no module will be saved as unassigned, which `check` does not report";
        (new > 0).then(|| format!("{} {warning}", counted(new, "new component"))).into_iter().collect()
    }

    /// Saves, merging changes on disk. What clashes with ours is saved as a clash.
    pub(super) fn save(&mut self) -> Result<()> {
        self.save_resolving(&[])
    }

    /// Saves, with a side for each of the first clashes of the last plan. An error leaves all as it was.
    pub(super) fn save_resolving(&mut self, choices: &[Side]) -> Result<()> {
        let writer = Writer::lock(self.folder())?;
        let Prepared { stored, mut texts, changes, arrival, .. } = self.prepare(choices)?;
        writer.commit(&changes)?;
        for (name, text) in changes {
            match text {
                Some(text) => texts.insert(name, text),
                None => texts.remove(&name),
            };
        }
        if let Some(arrival) = arrival {
            self.show(arrival.merged.clone());
            self.history.keep(arrival);
            self.replace("Settle the clashes", stored.session.clone());
        }
        self.saved = self.session().clone();
        self.baseline = Arc::new(Baseline::new(stored.fingerprints.clone(), self.analysis(), &self.saved));
        self.disk = Arc::new(Disk { digest: store::digest(&texts), stored: Some(stored) });
        self.revision += 1;
        self.write_recovery()
    }

    fn prepare(&self, choices: &[Side]) -> Result<Prepared> {
        let texts = store::read(self.folder())?;
        store::refuse_overwrite(self.folder(), &texts)?;
        let theirs =
            if store::digest(&texts) == self.disk.digest { None } else { parse(&self.location, &texts)? };
        let (mut session, mut clashes, mut arrival) = (self.session().clone(), Vec::new(), None);
        let their_baseline = theirs.as_ref().map(|theirs| {
            let (baseline, mut theirs) = theirs.on(self.analysis());
            self.baseline.follow(&mut theirs);
            let base = self.common_ancestor();
            session = merge(Versions { base: &base, ours: self.session(), theirs: &theirs }, SAVED_SESSION);
            arrival = Some(Arrival { base, theirs, merged: session.clone() });
            baseline
        });
        if let Some(arrival) = &arrival {
            let mut found = session.clashes_since(self.session());
            found.retain(|clash| !arrival.theirs.clashes.contains(clash));
            clashes = session.describe(&found);
            // A choice answers only the clash that was shown.
            if *self.asked.lock().unwrap_or_else(PoisonError::into_inner) == clashes {
                for (clash, side) in found.iter().zip(choices) {
                    session.settle(clash, *side, &self.sign_off())?;
                }
            }
        }
        let baseline = their_baseline.as_ref().unwrap_or(&self.baseline);
        let fingerprints = baseline.fingerprints(self.analysis(), &session);
        let stored = Stored { session, fingerprints: Some(Arc::new(fingerprints)) };
        let update = Update {
            name: self.session_name(),
            source: &self.location.relative_source(),
            new: &stored,
            texts: &texts,
            old: theirs.as_ref().or(self.disk.stored.as_ref()).filter(|_| !texts.is_empty()),
        };
        let changes = update.changes();
        Ok(Prepared { stored, texts, changes, arrival, clashes })
    }

    /// The state that our edits, and anyone else's, started from. Before the first save our flags
    /// count as edits.
    pub(super) fn common_ancestor(&self) -> Session {
        let Session { tree, glossary, .. } = self.saved.clone();
        if self.is_on_disk() { self.saved.clone() } else { Session { tree, glossary, ..Session::default() } }
    }

    /// Saves into another folder, and goes on working there. The old session stays as it was saved.
    pub(super) fn save_as(&mut self, name_or_folder: &str) -> Result<()> {
        let location = Location::named(&self.location.root, name_or_folder)?;
        if location.folder == self.folder() {
            return self.save();
        }
        let folder = location.folder.display().to_string();
        ensure!(!store::exists(&location.folder), "{folder} holds another session. Choose another name.");
        let mut moved = Self {
            options: Arc::new(OpenOptions {
                path: location.root.clone(),
                path_is_default: false,
                session: Some(folder),
                fresh: false,
                ..self.options().clone()
            }),
            disk: Arc::new(Disk { digest: store::digest(&Texts::new()), stored: None }),
            recovery: location.recovery_files(),
            location,
            ..self.clone()
        };
        moved.save()?;
        self.forget_own_recovery();
        *self = moved;
        Ok(())
    }

    /// Writes the tree alone: as the sign-off sheet if the extension names a sheet, and else as JSON.
    pub(super) fn save_grouping(&self, path: &Path) -> Result<()> {
        let bytes = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" => super::tree::sheet(self).to_csv().into_bytes(),
            "xlsx" => super::tree::sheet(self).to_xlsx()?,
            _ => self.session().tree.to_json().into_bytes(),
        };
        self.write_file(path, &bytes)
    }

    /// Writes a file that the user named, unless a link of the repository leads out of it on the way.
    pub(super) fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        Boundary::around(&self.location.root).check_links(path)?;
        Ok(write_atomic(path, bytes)?)
    }

    /// Writes the glossary alone, in the format that the extension names.
    pub(super) fn save_glossary(&self, path: &Path, glossary: &Glossary) -> Result<()> {
        let format = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "json" | "" => Format::Json,
            "csv" => Format::Csv,
            "xlsx" => return self.write_file(path, &glossary.to_xlsx()?),
            "md" | "markdown" => Format::Md,
            "yml" | "yaml" => Format::Contextive,
            other => bail!("a glossary cannot be saved as .{other}. Use .json, .xlsx, .csv, .md or .yml."),
        };
        self.write_file(path, glossary.write(format).as_bytes())
    }
}
