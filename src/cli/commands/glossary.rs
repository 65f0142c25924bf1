//! `codebrief glossary`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use crate::base::files::write_atomic;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{GlossaryFormat as Format, query};

#[derive(clap::Args)]
pub struct Args {
    /// What to write; json, csv and xlsx can be read back with --merge-glossary [default: json]
    #[arg(long, value_enum)]
    format: Option<FormatFlag>,
    /// Write to this file, in the format that its extension names unless --format is given
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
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
    let text_format = match args.format.unwrap_or(FormatFlag::Json) {
        FormatFlag::Json => Some(Format::Json),
        FormatFlag::Md => Some(Format::Md),
        FormatFlag::Csv => Some(Format::Csv),
        FormatFlag::Contextive => Some(Format::Contextive),
        FormatFlag::Xlsx => None,
    };
    match (&args.output, text_format) {
        (Some(path), _) if args.format.is_none() => workspace.query(query::WriteGlossary(path))?,
        (Some(path), Some(format)) => write_atomic(path, workspace.query(query::GlossaryText(format)))?,
        (Some(path), None) => write_atomic(path, workspace.query(query::GlossaryWorkbook)?)?,
        (None, Some(format)) => output::print(&workspace.query(query::GlossaryText(format)))?,
        (None, None) => io::stdout().write_all(&workspace.query(query::GlossaryWorkbook)?)?,
    }
    Ok(super::merge::report_clashes(&workspace.query(query::UnsavedClashes)))
}
