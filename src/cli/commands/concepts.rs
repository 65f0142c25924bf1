//! `codebrief concepts`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{ConceptFormat, query};

#[derive(clap::Args)]
pub struct Args {
    /// What to write; csv and xlsx can be read back with --merge-glossary [default: text]
    #[arg(long, value_enum)]
    format: Option<FormatFlag>,
    /// The same as --format json: name, definition, confidence, status and spellings
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Only the concepts that a person has accepted or edited
    #[arg(long)]
    reviewed: bool,
    /// Write to this file, in the format that its extension names unless --format is given
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatFlag {
    #[value(alias = "txt")]
    Text,
    Json,
    Md,
    Csv,
    Xlsx,
}

pub fn run(args: Args) -> Result<Outcome> {
    let format = args.format()?;
    ensure!(
        format != ConceptFormat::Xlsx || args.output.is_some() || !io::stdout().is_terminal(),
        "a workbook cannot be shown in a terminal. Add --output concepts.xlsx."
    );
    let workspace = args.source.open()?;
    let bytes = || workspace.query(query::Concepts(format, args.reviewed));
    match &args.output {
        Some(file) => workspace.query(query::WriteFile(file, &bytes()?))?,
        None if format == ConceptFormat::Xlsx => io::stdout().write_all(&bytes()?)?,
        None => output::print(&String::from_utf8(bytes()?)?)?,
    }
    Ok(super::merge::report_clashes(&workspace.query(query::UnsavedClashes)))
}

impl Args {
    fn format(&self) -> Result<ConceptFormat> {
        let extension = self.output.as_ref().and_then(|file| file.extension()).map(|it| it.to_string_lossy());
        let flag = match (self.format, extension) {
            _ if self.json => FormatFlag::Json,
            (Some(flag), _) => flag,
            (None, None) => FormatFlag::Text,
            (None, Some(extension)) => FormatFlag::from_str(&extension, true).map_err(|_| {
                anyhow!("concepts cannot be saved as .{extension}. Use .xlsx, .csv, .md, .json or .txt.")
            })?,
        };
        Ok(match flag {
            FormatFlag::Text => ConceptFormat::Text,
            FormatFlag::Json => ConceptFormat::Json,
            FormatFlag::Md => ConceptFormat::Md,
            FormatFlag::Csv => ConceptFormat::Csv,
            FormatFlag::Xlsx => ConceptFormat::Xlsx,
        })
    }
}
