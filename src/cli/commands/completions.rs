//! `codebrief completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    // Written to memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "codebrief", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Outcome::Done)
}
