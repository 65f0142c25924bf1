//! `codebrief group`.

use clap::ValueEnum;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{TreeFormat, query};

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
    let format = match (args.format, args.id_style) {
        (Format::Json, IdStyle::Path) => TreeFormat::Json,
        (Format::Json, IdStyle::Dotted) => TreeFormat::DottedJson,
        (Format::Tree, _) => TreeFormat::Outline,
        (Format::Mermaid, _) => TreeFormat::Mermaid,
    };
    output::print(&args.source.open()?.query(query::TreeText(format)))?;
    Ok(Outcome::Done)
}
