//! `codebrief glossary`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{GlossaryFormat as Format, GlossaryPart, query};

#[derive(clap::Args)]
pub struct Args {
    /// What to write; json, csv and xlsx can be read back with --merge-glossary [default: json]
    #[arg(long, value_enum)]
    format: Option<FormatFlag>,
    /// Write to this file, in the format that its extension names unless --format is given
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only the entries that a person has accepted or edited
    #[arg(long)]
    reviewed: bool,
    /// Also the plumbing: paragraphs, counters, messages and every other name that is left out
    #[arg(long, conflicts_with = "reviewed")]
    all: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FormatFlag {
    Json,
    Md,
    Csv,
    Xlsx,
    Contextive,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    anyhow::ensure!(
        args.format != Some(FormatFlag::Xlsx) || args.output.is_some() || !io::stdout().is_terminal(),
        "a workbook cannot be shown in a terminal. Add --output terms.xlsx."
    );
    let workspace = args.source.open()?;
    let part = match (args.reviewed, args.all) {
        (true, _) => GlossaryPart::Reviewed,
        (_, true) => GlossaryPart::WithPlumbing,
        _ => GlossaryPart::AsItIs,
    };
    let text_format = match args.format.unwrap_or(FormatFlag::Json) {
        FormatFlag::Json => Some(Format::Json),
        FormatFlag::Md => Some(Format::Md),
        FormatFlag::Csv => Some(Format::Csv),
        FormatFlag::Contextive => Some(Format::Contextive),
        FormatFlag::Xlsx => None,
    };
    let text = |format| workspace.query(query::GlossaryText(format, part));
    let workbook = || workspace.query(query::GlossaryWorkbook(part));
    match (&args.output, text_format) {
        (Some(path), _) if args.format.is_none() => workspace.query(query::WriteGlossary(path, part))?,
        (Some(path), Some(format)) => workspace.query(query::WriteFile(path, text(format).as_bytes()))?,
        (Some(path), None) => workspace.query(query::WriteFile(path, &workbook()?))?,
        (None, Some(format)) => output::print(&text(format))?,
        (None, None) => io::stdout().write_all(&workbook()?)?,
    }
    Ok(super::merge::report_clashes(&workspace.query(query::UnsavedClashes)))
}
