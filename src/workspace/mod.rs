//! Opens a source folder with its session, and offers the operations that both front ends use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::{self, Analysis};
use crate::glossary::{Miner, MiningOptions};
use crate::grouping::GuessOptions;
use crate::progress::Progress;
use crate::prompt::Prompts;
use crate::session::{DocType, Session};
use crate::sign_off::SignOff;

/// What the flags ask for. Flags beat the session, and the session beats the projection.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// A source folder or a session folder.
    pub path: PathBuf,
    pub session: Option<String>,
    pub fresh: bool,
    pub projection: Option<String>,
    pub load_grouping: Option<PathBuf>,
    pub load_glossary: Option<PathBuf>,
    pub place_new: bool,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub focus: Vec<String>,
    pub keep_generated: bool,
    pub mask: Vec<String>,
    pub abbreviations: Option<PathBuf>,
    pub instructions: Option<String>,
    pub doc_type: Option<DocType>,
    pub max_token_per_module: Option<usize>,
    pub max_token_per_leaf_module: Option<usize>,
    pub max_depth: Option<u32>,
    pub granularity: Option<i8>,
    pub no_tools: bool,
    pub encoding: Option<String>,
    pub no_cache: bool,
}

/// The analysis alone, with the session's filters but no tree or glossary.
pub fn analyse(options: &OpenOptions, progress: &Progress) -> anyhow::Result<Analysis> {
    let wanted = analysis::Options {
        include: options.include.clone(),
        exclude: options.exclude.clone(),
        keep_generated: options.keep_generated,
        mask: options.mask.clone(),
        encoding: options.encoding.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)?,
        cache: crate::files::UserFolder::Cache.path().filter(|_| !options.no_cache),
    };
    analysis::analyse(&options.path, &wanted, progress)
}

/// A source folder with a session open on it. A clone is a cheap snapshot for another thread.
#[derive(Clone)]
pub struct Workspace {}

impl Workspace {
    pub fn open(options: &OpenOptions, progress: &Progress) -> anyhow::Result<Self> {
        todo!()
    }
    pub fn analysis(&self) -> &Arc<Analysis> {
        todo!()
    }
    pub fn session(&self) -> &Session {
        todo!()
    }
    /// The prompts of the session as it stands.
    pub fn prompts(&self) -> &Prompts {
        todo!()
    }
    /// Built on first use, and again when the abbreviations or the projection change.
    pub fn miner(&self) -> Arc<Miner> {
        todo!()
    }
    pub fn guess_options(&self) -> GuessOptions {
        todo!()
    }
    pub fn session_name(&self) -> &str {
        todo!()
    }
    /// Where the session is, or will be, saved.
    pub fn folder(&self) -> &Path {
        todo!()
    }
    /// What the user should know about the opening.
    pub fn warnings(&self) -> Vec<String> {
        todo!()
    }
    pub fn sign_off(&self) -> SignOff {
        todo!()
    }
    /// Makes one undoable edit, named like "Rename Orders". An error, or no change, records nothing.
    pub fn edit<T>(
        &mut self,
        label: impl Into<String>,
        change: impl FnOnce(&mut Session) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        todo!()
    }
    /// Returns the label of the edit.
    pub fn undo(&mut self) -> Option<String> {
        todo!()
    }
    pub fn redo(&mut self) -> Option<String> {
        todo!()
    }
    /// Whether the session differs from the last save or, before any, from the state at opening.
    pub fn has_unsaved_edits(&self) -> bool {
        todo!()
    }
    /// Saves, merging changes on disk. Fails if they conflict with ours.
    pub fn save(&mut self) -> anyhow::Result<()> {
        todo!()
    }
}
