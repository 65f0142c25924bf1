//! Other curations of the same code, to open or to compare with.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Workspace;
use super::location::Location;
use super::open::{analysis_options, read_source};
use crate::base::progress::Progress;
use crate::prompt::Prompts;
use crate::session::store::{self, Stored};

impl Workspace {
    /// The names and folders of this source's saved sessions, by name.
    pub(super) fn sessions(&self) -> Vec<(String, PathBuf)> {
        self.location.sessions().into_iter().map(|session| (session.name, session.folder)).collect()
    }

    /// The prompts that another session gives on today's code.
    pub(super) fn prompts_of(&self, name_or_folder: &str, progress: &Progress) -> Result<Prompts> {
        let other = Location::named(&self.location.root, name_or_folder)?;
        other.require_session()?;
        self.prompts_with(&Stored::parse(&other.folder, &other.root, &store::read(&other.folder)?)?, progress)
    }

    /// The prompts that this session, as it was at a git revision, gives on today's code.
    pub(super) fn prompts_at_revision(&self, revision: &str, progress: &Progress) -> Result<Prompts> {
        let texts = store::read_revision(self.folder(), revision.trim())?;
        let stored = Stored::parse(self.folder(), &self.location.root, &texts);
        self.prompts_with(&stored.with_context(|| format!("at {revision}"))?, progress)
    }

    fn prompts_with(&self, stored: &Stored, progress: &Progress) -> Result<Prompts> {
        let settings = &stored.session.settings;
        if analysis_options(settings, &self.options)?
            == analysis_options(&self.session().settings, &self.options)?
        {
            return Ok(self.prompts.with_session(stored.on(self.analysis()).1));
        }
        let analysis = Arc::new(read_source(&self.location.root, settings, &self.options, progress)?);
        let (_, session) = stored.on(&analysis);
        Ok(Prompts::new(analysis, session))
    }
}
