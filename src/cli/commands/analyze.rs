//! `codebrief analyze`.

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};

/// The rows of a list that are shown without `--verbose`.
const SHOWN: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Print every file, component and dependency as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let code = args.source.analyse()?;
    if args.json {
        output::print_json(&code.report())?;
    } else {
        output::print(&code.summary(if args.source.flags.verbose { usize::MAX } else { SHOWN }))?;
    }
    Ok(Outcome::Done)
}
