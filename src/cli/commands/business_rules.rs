//! `codebrief business-rules`.

use crate::base::files::table;
use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{BusinessRule, query};

const HEADER: [&str; 6] = ["id", "when", "then", "where", "also in", "in the code"];

#[derive(clap::Args)]
pub struct Args {
    /// Only the rules of this module and those inside it
    #[arg(long, value_name = "NAME")]
    module: Option<String>,
    /// Print the rules as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Print the rules as a table
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Md,
    Csv,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.open()?;
    let module = args.module.map(|name| workspace.query(query::FindModule(&name))).transpose()?;
    let rules = workspace.query(query::BusinessRules(&module.unwrap_or_default()));
    match args.format {
        _ if args.json => output::print_json(&rules)?,
        Some(Format::Md) => output::print(&table::markdown(&HEADER, rules.iter().map(cells)))?,
        Some(Format::Csv) => output::print(&table::csv(&HEADER, rules.iter().map(cells)))?,
        None => {
            rules.iter().try_for_each(output::print_line)?;
            output::print_line(counted(rules.len(), "rule"))?;
        }
    }
    workspace
        .query(query::Unfollowed)
        .into_iter()
        .for_each(|note| output::note(note + ", so their rules are missing."));
    Ok(Outcome::Done)
}

fn cells(rule: &BusinessRule) -> [String; 6] {
    let others = rule.also.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    [rule.id.clone(), rule.when.clone(), rule.then.clone(), rule.place.to_string(), others, rule.code.clone()]
}
