//! `codebrief glossary`.

use crate::cli::Outcome;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    todo!()
}
