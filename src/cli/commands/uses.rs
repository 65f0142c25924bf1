//! `codebrief uses` and `codebrief impact`.

use crate::cli::source::InFlag;
use crate::cli::{Outcome, output};
use crate::engine::query;

#[derive(clap::Args)]
pub struct Args {
    /// A field, "FIELD OF RECORD", Class.field, TABLE.COLUMN, or a concept's business name
    name: String,
    /// Take in every spelling of the identifier's concept
    #[arg(long)]
    concept: bool,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: InFlag,
}

pub fn uses(args: Args) -> anyhow::Result<Outcome> {
    let found = args.source.open()?.query(query::Uses(&args.name, args.concept))?;
    if args.json {
        output::print_json(&found.uses)?;
    } else {
        output::print(&found.to_string())?;
    }
    found.notes.iter().for_each(output::note);
    Ok(Outcome::Done)
}

pub fn impact(args: Args) -> anyhow::Result<Outcome> {
    let impact = args.source.open()?.query(query::Impact(&args.name, args.concept))?;
    if args.json {
        output::print_json(&impact)?;
    } else {
        output::print(&impact.to_string())?;
    }
    impact.notes.iter().for_each(output::note);
    Ok(Outcome::Done)
}
