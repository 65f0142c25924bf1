//! `codebrief group`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::ValueEnum;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{TreeFormat, query};

#[derive(clap::Args)]
pub struct Args {
    /// JSON is module_tree.json; csv and xlsx are the sign-off sheet, which --merge-grouping reads back [default: json]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file. One that ends in .csv or .xlsx needs no --format
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How the JSON spells component ids
    #[arg(long, value_enum, value_name = "STYLE", default_value_t = IdStyle::Path)]
    id_style: IdStyle,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Json,
    Tree,
    Mermaid,
    Csv,
    Xlsx,
}

#[derive(Clone, Copy, ValueEnum)]
enum IdStyle {
    /// src/trade/Order.java::Order, or as a loaded tree spells them
    Path,
    /// src.trade.Order.Order, as in CodeWiki 1
    Dotted,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let by_extension = || Format::from_str(args.output.as_ref()?.extension()?.to_str()?, true).ok();
    let format = args.format.or_else(by_extension).unwrap_or(Format::Json);
    anyhow::ensure!(
        format != Format::Xlsx || args.output.is_some() || !io::stdout().is_terminal(),
        "a workbook cannot be shown in a terminal. Add --output modules.xlsx."
    );
    let workspace = args.source.open()?;
    let text = match (format, args.id_style) {
        (Format::Json, IdStyle::Path) => Some(workspace.query(query::TreeText(TreeFormat::Json))),
        (Format::Json, IdStyle::Dotted) => Some(workspace.query(query::TreeText(TreeFormat::DottedJson))),
        (Format::Tree, _) => Some(workspace.query(query::TreeText(TreeFormat::Outline))),
        (Format::Mermaid, _) => Some(workspace.query(query::TreeText(TreeFormat::Mermaid))),
        (Format::Csv, _) => Some(workspace.query(query::ModuleSheet).to_csv()),
        (Format::Xlsx, _) => None,
    };
    let workbook = || workspace.query(query::ModuleSheet).to_xlsx();
    match (&args.output, text) {
        (Some(path), Some(text)) => workspace.query(query::WriteFile(path, text.as_bytes()))?,
        (Some(path), None) => workspace.query(query::WriteFile(path, &workbook()?))?,
        (None, Some(text)) => output::print(&text)?,
        (None, None) => io::stdout().write_all(&workbook()?)?,
    }
    Ok(super::merge::report_clashes(&workspace.query(query::UnsavedClashes)))
}
