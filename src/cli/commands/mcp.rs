//! `codebrief mcp`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// The wiki's folder [default: docs in the source folder]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if io::stdin().is_terminal() {
        output::note(
            "Waiting for an MCP client. Add this command to your agent's MCP servers; Ctrl-C ends it.",
        );
    }
    crate::mcp::run(args.source.options(), args.output)?;
    Ok(Outcome::Done)
}
