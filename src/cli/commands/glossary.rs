//! `codebrief glossary`.

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::glossary::Format;

#[derive(clap::Args)]
pub struct Args {
    /// What to print; json and csv can be read back with --load-glossary
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.open()?;
    output::print(&workspace.session().glossary.write(args.format))?;
    Ok(Outcome::Done)
}
