//! `codebrief export`.

use std::path::PathBuf;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::session::store;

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
        Target::Codewiki => workspace.export_to_codewiki(&args.output, args.force)?,
    };
    output::warn(&exported.warnings, args.source.flags.verbose);
    for refusal in &exported.refusals {
        output::note(format_args!("error: {refusal}"));
    }
    if !exported.refusals.is_empty() {
        return Ok(Outcome::Findings);
    }
    let folder = std::path::absolute(&args.output)?;
    let [projection, tree, glossary] =
        [store::PROJECTION, store::TREE, store::GLOSSARY].map(|name| folder.join(name));
    for path in [&projection, &tree, &glossary] {
        output::print_line(path.display())?;
    }
    output::note(format_args!(
        "In the source folder, run: codewiki generate --projection {projection:?} --load-glossary {glossary:?}"
    ));
    Ok(Outcome::Done)
}
