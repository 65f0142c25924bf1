//! `codebrief assess`.

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::query;

#[derive(clap::Args)]
pub struct Args {
    /// Print the assessment as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let found = args.source.open()?.query(query::Assess);
    found.notes.iter().for_each(output::note);
    if args.json {
        output::print_json(&found)?;
    } else {
        output::print(&found.to_string())?;
    }
    Ok(Outcome::Done)
}
