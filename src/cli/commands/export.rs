//! `codebrief export`.

use std::path::PathBuf;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{AgentExport, query};

#[derive(clap::Args)]
pub struct Args {
    /// The tool to write files for
    #[arg(long, value_name = "TOOL")]
    to: Target,
    /// The folder to write into; CodeWiki needs one [default: the tool's place in the source folder]
    #[arg(long, short, value_name = "DIR", required_if_eq("to", "codewiki"))]
    output: Option<PathBuf>,
    /// Overwrite files that codebrief did not write, or that were edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The tree, the glossary and a projection
    Codewiki,
    /// A short section of AGENTS.md
    AgentsMd,
    /// A skill for coding agents
    Skill,
    /// .devin/wiki.json
    Deepwiki,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.open()?;
    let for_agents = |kind| workspace.query(query::ExportForAgents(kind, args.output.as_deref(), args.force));
    let exported = match args.to {
        Target::Codewiki => {
            workspace.query(query::ExportToCodeWiki(&args.output.clone().unwrap_or_default(), args.force))
        }
        Target::AgentsMd => for_agents(AgentExport::AgentsMd),
        Target::Skill => for_agents(AgentExport::Skill),
        Target::Deepwiki => for_agents(AgentExport::Deepwiki),
    }?;
    output::warn(&exported.warnings, args.source.flags.verbose);
    for refusal in &exported.refusals {
        output::note(format_args!("error: {refusal}"));
    }
    if !exported.refusals.is_empty() {
        return Ok(Outcome::Findings);
    }
    exported.files.iter().try_for_each(|path| output::print_line(path.display()))?;
    if !exported.advice.is_empty() {
        output::note(exported.advice);
    }
    Ok(Outcome::Done)
}
