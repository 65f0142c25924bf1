//! `codebrief mcp`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::mcp::WikiChoices;

#[derive(clap::Args)]
pub struct Args {
    /// The wiki's folder [default: docs in the source folder]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Leave the source code out of the wiki's viewer
    #[arg(long)]
    no_source: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if io::stdin().is_terminal() {
        output::note(
            "Waiting for an MCP client. Add this command to your agent's MCP servers; Ctrl-C ends it.",
        );
    }
    crate::mcp::run(args.source.options(), WikiChoices { folder: args.output, no_source: args.no_source })?;
    Ok(Outcome::Done)
}
