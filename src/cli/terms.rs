//! What the commands about definitions share: the `--rules` flag, and printing a term's prompt.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::source::SourceArgs;
use super::{Outcome, output};
use crate::engine::{self, Command, TermPrompt, Workspace, query};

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
        workspace.apply(Command::UseRules(self.rules.clone()))?;
        output::warn(&workspace.query(query::DefinitionWarnings)?, source.flags.verbose);
        Ok(workspace)
    }

    pub fn print_requested(&self, file: &Path, source: &SourceArgs, json: bool) -> Result<Outcome> {
        print_prompt(&engine::request_prompt(file, &source.options(), self.rules.as_deref())?, json)
    }
}

/// A term's prompt, or the request file that gives it.
pub fn print_term(workspace: &Workspace, name: &str, json: bool, as_request: bool) -> Result<Outcome> {
    let identifier = workspace.query(query::FindTerm(name))?;
    if as_request {
        output::print(&workspace.query(query::TermRequest(&identifier))?)?;
        return Ok(Outcome::Done);
    }
    print_prompt(&workspace.query(query::TermPromptIn(&workspace.query(query::Now), &identifier))?, json)
}

fn print_prompt(built: &TermPrompt, json: bool) -> Result<Outcome> {
    output::warn(&built.warnings, true);
    if json { output::print_json(built) } else { output::print(&built.prompt.text()) }?;
    Ok(Outcome::Done)
}
