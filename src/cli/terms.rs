//! What the commands about definitions share: the `--rules` flag, and printing a term's prompt.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::output;
use super::source::SourceArgs;
use crate::prompt::term::TermPrompt;
use crate::workspace::{self, Workspace};

#[derive(clap::Args)]
pub struct RulesFlag {
    /// Also read the rules for definitions in this folder: TOML, or one Dutch JSON file a rule
    #[arg(long, value_name = "DIR")]
    rules: Option<PathBuf>,
}

impl RulesFlag {
    /// Opens the source with these rules, and warns of what is wrong with them.
    pub fn open(&self, source: &SourceArgs) -> Result<Workspace> {
        let mut workspace = source.open()?;
        workspace.use_rules(self.rules.as_deref());
        output::warn(&workspace.definition_warnings()?, source.flags.verbose);
        Ok(workspace)
    }

    pub fn request_prompt(&self, file: &Path, source: &SourceArgs) -> Result<TermPrompt> {
        workspace::request_prompt(file, &source.options(), self.rules.as_deref())
    }
}

pub fn print_prompt(built: &TermPrompt, json: bool) -> Result<()> {
    output::warn(&built.warnings, true);
    Ok(if json { output::print_json(built) } else { output::print(&built.prompt.text()) }?)
}
