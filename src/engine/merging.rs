//! Taking other people's work into the session.

use std::path::Path;

use anyhow::Result;

use super::Workspace;
use crate::glossary::Glossary;

impl Workspace {
    /// Takes the decisions in a CSV or JSON glossary into this one.
    pub fn merge_glossary(&mut self, path: &Path) -> Result<()> {
        let (other, sign_off) = (Glossary::read(path)?, self.sign_off());
        self.edit("Import a glossary", |session| {
            session.glossary.take_decisions(&other, &sign_off);
            Ok(())
        })
    }
}
