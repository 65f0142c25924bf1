//! Taking other people's work into the session, and settling what clashes with ours.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::location::Location;
use super::{OpenOptions, Workspace};
use crate::base::files::FileError;
use crate::facts::ComponentId;
use crate::glossary::{Glossary, Returned, Spellings};
use crate::grouping;
use crate::session::git_conflict::{self, Resolved};
use crate::session::store::{self, Stored};
use crate::session::{Session, ShownClash, Side, Versions, guessed_base, merge, merge_sheet};

/// A component that is the own code of several modules.
#[derive(Clone, Debug, Serialize)]
pub struct Repeated {
    pub component: ComponentId,
    pub modules: Vec<String>,
}

/// Merges the files that git left in conflict. It comes before opening, which they would stop.
pub fn resolve_git_conflict(options: &OpenOptions) -> Result<Option<Resolved>> {
    // A `session.toml` in conflict cannot say where its source is.
    let folder = match (Location::of(options), &options.session) {
        (Ok(location), _) => location.folder,
        (Err(_), Some(session)) => Location::named(&options.path, session)?.folder,
        (Err(_), None) if store::exists(&options.path) => options.path.clone(),
        (Err(error), None) => return Err(error),
    };
    git_conflict::resolve(&folder)
}

/// Git's merge driver for the session file at `path`. Says whether the file merged with no clash.
pub fn merge_driver(base: &Path, ours: &Path, theirs: &Path, path: &Path) -> Result<bool> {
    git_conflict::drive(Versions { base, ours, theirs }, path)
}

impl Workspace {
    /// Takes the decisions in a returned sheet, or in a JSON glossary, into this one, as one edit.
    pub(super) fn merge_glossary(&mut self, path: &Path) -> Result<()> {
        let before = &self.session().glossary;
        let rows: Vec<_> = Returned::read(path)?.into_iter().map(|row| row.for_spelling_in(before)).collect();
        let needs_guess = rows.iter().any(|row| row.exported.is_none());
        let guess = if needs_guess { self.miner().glossary() } else { Glossary::default() };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut merged = merge_sheet(self.session(), &rows, &guess, &self.sign_off(), &name)?;
        let spellings =
            if rows.iter().any(Returned::is_concept) { Spellings::All } else { Spellings::Linked };
        merged.glossary.spread_edits_since(before, spellings);
        self.replace(format!("Import {name}"), merged);
        Ok(())
    }

    /// Takes another session's work into this one, as one edit. With no `base`, both are taken to
    /// have started from the first guess.
    pub(super) fn merge_session(&mut self, other: &str, base: Option<&str>) -> Result<()> {
        let (name, theirs) = self.other_session(other)?;
        let ours = self.session();
        let base = match base {
            Some(base) => self.other_session(base)?.1,
            None => {
                let (all, miner): (Vec<_>, _) = (self.analysis().indices().collect(), self.miner());
                let tree = grouping::first_guess(self.analysis(), &all, &miner, &self.guess_options());
                guessed_base(tree, &miner.glossary(), ours, &theirs)
            }
        };
        let merged = merge(Versions { base: &base, ours, theirs: &theirs }, &format!("session {name}"));
        self.replace(format!("Merge session {name}"), merged);
        Ok(())
    }

    fn other_session(&self, name_or_folder: &str) -> Result<(String, Session)> {
        let other = Location::named(&self.location.root, name_or_folder)?;
        // A source folder, such as another clone, stands for its default session.
        let inner = other.folder.join(".codebrief/default");
        let other = match store::exists(&other.folder) || !store::exists(&inner) {
            true => other,
            false => Location::named(&self.location.root, &inner.to_string_lossy())?,
        };
        other.require_session()?;
        let stored = Stored::parse(&other.folder, &other.root, &store::read(&other.folder)?)?;
        let (_, mut session) = stored.on(self.analysis());
        self.baseline.follow(&mut session);
        let (placed, folder) = (session.placement(self.analysis()), other.folder.display());
        ensure!(
            placed.modules.is_empty() || placed.modules.iter().any(|module| module.component_count > 0),
            "{folder} lists none of this code. Name a session of the same source."
        );
        Ok((other.name, session))
    }

    /// What merges have left to settle, in the order that [`Self::settle`] counts in.
    pub(super) fn clashes(&self) -> Vec<ShownClash> {
        self.session().describe(&self.session().clashes)
    }

    pub(super) fn unsaved_clashes(&self) -> Vec<ShownClash> {
        self.session().describe(&self.session().clashes_since(self.saved()))
    }

    pub(super) fn settle(&mut self, index: usize, side: Side) -> Result<()> {
        let clash = self.session().clashes.get(index).cloned().context("that clash is settled already")?;
        let sign_off = self.sign_off();
        self.edit("Settle a clash", |session| session.settle(&clash, side, &sign_off))
    }

    pub(super) fn settle_all(&mut self, side: Side) -> Result<()> {
        let (clashes, sign_off) = (self.session().clashes.clone(), self.sign_off());
        // From the end: a module that comes back is listed after the clashes that may need it.
        self.edit("Settle every clash", |session| {
            clashes.iter().rev().try_for_each(|clash| session.settle(clash, side, &sign_off))
        })
    }

    /// Git leaves a component in two modules when two branches move it to different ones.
    pub(super) fn in_several_modules(&self) -> Vec<Repeated> {
        let mut homes = BTreeMap::<_, Vec<_>>::new();
        for module in &self.prompts().placement().modules {
            module.own.iter().for_each(|component| homes.entry(*component).or_default().push(&module.path));
        }
        let repeated = homes.into_iter().filter(|(_, modules)| modules.len() > 1);
        let repeated = repeated.map(|(component, modules)| Repeated {
            component: self.analysis()[component].id.clone(),
            modules: modules.iter().map(ToString::to_string).collect(),
        });
        repeated.collect()
    }

    pub(super) fn require_session(&self) -> Result<()> {
        self.location.require_session()
    }

    /// Fails if the folder has a session's other files and no `session.toml`, so that none was read.
    pub(super) fn refuse_half_a_session(&self) -> Result<(), FileError> {
        let has_others = [store::TREE, store::GLOSSARY].iter().any(|name| self.folder().join(name).exists());
        if has_others && !store::exists(self.folder()) {
            let cause = "the session lacks this file, so its other files are not read";
            return Err(FileError::new(&self.folder().join(store::SETTINGS), cause, "Restore it from git."));
        }
        Ok(())
    }

    pub(super) fn install_merge_driver(&self) -> Result<()> {
        git_conflict::install_driver(self.folder())
    }
}
