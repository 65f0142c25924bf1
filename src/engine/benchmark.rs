//! A workspace with its insides on show, for the benchmarks.

use std::sync::Arc;

use anyhow::Result;

use super::{OpenOptions, Workspace};
use crate::base::progress::Progress;
use crate::facts::Analysis;
use crate::prompt::Prompts;
use crate::session::Session;

#[derive(Clone)]
pub struct Measured(Workspace);

impl Measured {
    pub fn open(options: &OpenOptions, progress: &Progress) -> Result<Self> {
        Workspace::open(options, progress).map(Self)
    }

    pub fn save(&mut self) -> Result<()> {
        self.0.save()
    }

    pub fn analysis(&self) -> &Arc<Analysis> {
        self.0.analysis()
    }

    pub fn session(&self) -> &Session {
        self.0.session()
    }

    pub fn prompts(&self) -> &Prompts {
        self.0.prompts()
    }
}

impl From<Measured> for Workspace {
    fn from(measured: Measured) -> Self {
        measured.0
    }
}
