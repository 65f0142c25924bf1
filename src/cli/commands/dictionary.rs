//! `codebrief dictionary`.

use serde::Serialize;

use crate::base::files::pretty_json;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::facts::Analysis;
use crate::facts::dictionary::{self, Row};

#[derive(clap::Args)]
pub struct Args {
    /// The table to print
    #[arg(long, value_enum, default_value_t = Table::Data)]
    table: Table,
    #[arg(long, value_enum, default_value_t = Format::Md)]
    format: Format,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// Every field and constant, with its layout, values and users
    Data,
    /// The transactions, jobs and other ways in
    EntryPoints,
    /// Which program reads and writes which file or table
    Access,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Markdown
    #[value(alias = "markdown")]
    Md,
    /// For a spreadsheet
    Csv,
    /// For a script
    Json,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let everything = |analysis: &Analysis| analysis.indices().collect::<Vec<_>>();
    let text = match args.table {
        Table::Data => {
            let workspace = args.source.open()?;
            let (analysis, glossary) = (workspace.analysis(), &workspace.session().glossary);
            let look_up = |name: &str, record: &str| glossary.meaning(name, record);
            args.format
                .write("Data dictionary", &dictionary::data_rows(analysis, &everything(analysis), &look_up))
        }
        Table::EntryPoints => {
            let analysis = args.source.analyse()?;
            args.format
                .write("Entry points", &dictionary::entry_point_rows(&analysis, &everything(&analysis)))
        }
        Table::Access => {
            let analysis = args.source.analyse()?;
            args.format.write("Data access", &dictionary::access_rows(&analysis, &everything(&analysis)))
        }
    };
    output::print(&text)?;
    Ok(Outcome::Done)
}

impl Format {
    fn write<R: Row + Serialize>(self, title: &str, rows: &[R]) -> String {
        match self {
            Self::Md => dictionary::markdown(title, rows),
            Self::Csv => dictionary::csv(rows),
            Self::Json => pretty_json(&rows),
        }
    }
}
