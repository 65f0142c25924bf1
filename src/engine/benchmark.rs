//! A workspace with its insides on show, for the benchmarks.

use std::sync::Arc;

use anyhow::Result;

use super::{ModulePath, OpenOptions, TreeCommand, Workspace, query};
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

    /// Places all the code in the modules that `wanted` lists, as the user would type them.
    pub fn place(&mut self, wanted: &str) -> Result<()> {
        self.0.apply(TreeCommand::FromNames(wanted.to_owned())).map(drop)
    }

    /// Each gives the length of its answer, or 0 for a name that is not known.
    pub fn uses(&self, name: &str) -> usize {
        self.0.query(query::Uses(name, false)).map_or(0, |found| found.uses.len())
    }

    pub fn impact(&self, name: &str) -> usize {
        self.0.query(query::Impact(name, false)).map_or(0, |found| found.fields.len())
    }

    pub fn trace(&self, start: &str) -> usize {
        self.0.query(query::Trace(start, false)).map_or(0, |found| found.steps.len())
    }

    pub fn brief(&self, module: &ModulePath) -> usize {
        self.0.query(query::Brief(module)).sections.len()
    }

    pub fn assess(&self) -> usize {
        self.0.query(query::Assess).dead.len()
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
