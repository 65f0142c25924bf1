//! One file per command, each with its own flags.

mod analyze;
mod assess;
mod business_rules;
mod changes;
mod check;
mod completions;
mod concepts;
mod context;
mod define;
mod dictionary;
mod diff;
mod explain;
mod export;
mod generate;
mod glossary;
mod group;
mod lint;
mod man;
mod mcp;
mod merge;
mod projections;
mod prompt;
mod propose;
mod run;
mod save;
mod trace;
mod uses;

use super::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Summarise the files, components and dependencies
    Analyze(analyze::Args),
    /// Print the module tree
    Group(group::Args),
    /// List the business concepts, each with its spellings
    Concepts(concepts::Args),
    /// Print the glossary
    Glossary(glossary::Args),
    /// Print the data dictionary, the entry points, the routes or the data access table
    Dictionary(dictionary::Args),
    /// Split and expand identifiers
    Explain(explain::Args),
    /// Follow a transaction, job or route through programs to screens and stores
    Trace(trace::Args),
    /// List where a field, column or concept is set, tested and read
    Uses(uses::Args),
    /// List what a field's value reaches and comes from
    Impact(uses::Args),
    /// List the decisions and calculations on business data
    BusinessRules(business_rules::Args),
    /// Report dead and missing code, and the order in which to move the modules
    Assess(assess::Args),
    /// List the rules, routes, fields and tables that differ between two versions
    Changes(changes::Args),
    /// Print prompts
    Prompt(prompt::Args),
    /// Compare the prompts of two sessions or source folders
    Diff(diff::Args),
    /// Save the session without opening the workbench
    Save(save::Args),
    /// Rerun sessions in batch
    Run(run::Args),
    /// Validate a session and report drift
    Check(check::Args),
    /// Resolve a git conflict in a session, or take in another session's work
    Merge(merge::Args),
    /// Write files for CodeWiki, DeepWiki or a coding agent
    Export(export::Args),
    /// Have a model regroup, name modules or draft the glossary
    Propose(propose::Args),
    /// Write the wiki: its facts, and with a model its pages
    Generate(generate::Args),
    /// Serve the session to a coding agent, by MCP on standard input and output
    Mcp(mcp::Args),
    /// Check definitions against the rules
    Lint(lint::Args),
    /// Have a model draft definitions
    Define(define::Args),
    /// Print the context that strategies build from a thread
    Context(context::Args),
    /// List, show and copy projections
    Projections(projections::Args),
    /// Print shell completions
    Completions(completions::Args),
    /// Print the man page
    Man(man::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Analyze(args) => analyze::run(args),
            Self::Group(args) => group::run(args),
            Self::Concepts(args) => concepts::run(args),
            Self::Glossary(args) => glossary::run(args),
            Self::Dictionary(args) => dictionary::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Trace(args) => trace::run(args),
            Self::Uses(args) => uses::uses(args),
            Self::Impact(args) => uses::impact(args),
            Self::BusinessRules(args) => business_rules::run(args),
            Self::Assess(args) => assess::run(args),
            Self::Changes(args) => changes::run(args),
            Self::Prompt(args) => prompt::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Save(args) => save::run(args),
            Self::Run(args) => run::run(args),
            Self::Check(args) => check::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Export(args) => export::run(args),
            Self::Propose(args) => propose::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Mcp(args) => mcp::run(args),
            Self::Lint(args) => lint::run(args),
            Self::Define(args) => define::run(args),
            Self::Context(args) => context::run(args),
            Self::Projections(args) => projections::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
        }
    }
}
