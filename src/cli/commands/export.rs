//! `codebrief export`.

use std::path::PathBuf;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::query;

#[derive(clap::Args)]
pub struct Args {
    /// The tool to write files for
    #[arg(long, value_name = "TOOL")]
    to: Target,
    /// The folder to write into
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Overwrite files that codebrief did not write, or that were edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Codewiki,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.open()?;
    let exported = match args.to {
        Target::Codewiki => workspace.query(query::ExportToCodeWiki(&args.output, args.force))?,
    };
    output::warn(&exported.warnings, args.source.flags.verbose);
    for refusal in &exported.refusals {
        output::note(format_args!("error: {refusal}"));
    }
    if !exported.refusals.is_empty() {
        return Ok(Outcome::Findings);
    }
    exported.files.iter().try_for_each(|path| output::print_line(path.display()))?;
    output::note(exported.advice);
    Ok(Outcome::Done)
}
