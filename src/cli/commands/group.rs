//! `codebrief group`.

use clap::ValueEnum;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::grouping;

#[derive(clap::Args)]
pub struct Args {
    /// JSON is module_tree.json; the others are for people
    #[arg(long, value_enum, default_value_t = Format::Json)]
    format: Format,
    /// How the JSON spells component ids
    #[arg(long, value_enum, value_name = "STYLE", default_value_t = IdStyle::Path)]
    id_style: IdStyle,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    Tree,
    Mermaid,
}

#[derive(Clone, Copy, ValueEnum)]
enum IdStyle {
    /// src/trade/Order.java::Order, or as a loaded tree spells them
    Path,
    /// src.trade.Order.Order, as in CodeWiki 1
    Dotted,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.open()?;
    let (analysis, session) = (workspace.analysis(), workspace.session());
    let text = match (args.format, args.id_style) {
        (Format::Json, IdStyle::Path) => session.tree.unwrapped().to_json(),
        (Format::Json, IdStyle::Dotted) => session.tree.dotted(analysis).to_json(),
        (Format::Tree, _) => {
            grouping::outline(analysis, &session.placement(analysis), session.settings.max_token_per_module)
        }
        (Format::Mermaid, _) => grouping::mermaid(&session.settings.project, &session.placement(analysis)),
    };
    output::print(&text)?;
    Ok(Outcome::Done)
}
