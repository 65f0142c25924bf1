//! `codebrief man`.

use std::path::PathBuf;

use clap::CommandFactory;

use crate::base::files::FileError;
use crate::cli::{Cli, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// Write the page, and one for each command, into this folder
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.output {
        Some(folder) => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .map_err(|error| FileError::io(&folder, "write", &error))?,
        None => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page)?;
            output::print(&String::from_utf8(page)?)?;
        }
    }
    Ok(Outcome::Done)
}
