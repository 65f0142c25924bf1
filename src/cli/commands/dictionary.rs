//! `codebrief dictionary`.

use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{TableFormat, query};

#[derive(clap::Args)]
pub struct Args {
    /// The table to print
    #[arg(long, value_enum, default_value_t = Table::Data)]
    table: Table,
    #[arg(long, value_enum, default_value_t = TableFormat::Md)]
    format: TableFormat,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// Every field and constant, with its layout, values and users
    Data,
    /// The transactions, jobs and other ways in
    EntryPoints,
    /// Every HTTP route, with its verb, path and handler
    Routes,
    /// Which program reads and writes which file or table
    Access,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    output::print(&match args.table {
        Table::Data => args.source.open()?.query(query::DataDictionary(args.format)),
        Table::EntryPoints => args.source.analyse()?.entry_points(args.format),
        Table::Routes => args.source.analyse()?.routes(args.format),
        Table::Access => args.source.analyse()?.data_access(args.format),
    })?;
    Ok(Outcome::Done)
}
