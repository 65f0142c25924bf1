//! The command line: flags become ready objects, a command runs, and its result becomes an exit code.

mod batch;
mod commands;
mod model;
mod output;
mod source;
mod terms;
mod usage;
mod warnings;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, FromArgMatches, Parser};

use commands::Command;
use source::SourceArgs;

/// Curate the modules, glossary and prompts that explain a code base.
///
/// With no command, opens the workbench on PATH.
#[derive(Parser)]
#[command(name = "codebrief", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The workbench's colours: dark, light, high-contrast, terminal, one of your own, or a file
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    model: model::ModelFlags,
}

/// How a command that ran to its end came out. An error exits with 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// Differences, findings or unfinished work.
    Findings,
}

impl Outcome {
    fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Done }
    }
}

/// Runs codebrief with the arguments of this process.
pub fn run() -> ExitCode {
    match parse().and_then(dispatch) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Exits on `--help`, and on a mistake that clap explains well.
fn parse() -> Result<Cli> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let matches = usage::with_commands_by_task(Cli::command()).try_get_matches_from(&arguments);
    let parsed = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    let is_mistaken = match &parsed {
        Ok(cli) => cli.command.is_none() && !cli.source.options().path.exists(),
        Err(error) => error.use_stderr(),
    };
    if is_mistaken && let Some(advice) = usage::advice(&Cli::command(), &arguments[1..]) {
        bail!(advice);
    }
    Ok(parsed.unwrap_or_else(|error| error.exit()))
}

fn dispatch(cli: Cli) -> Result<Outcome> {
    if let Some(command) = cli.command {
        return command.run();
    }
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        bail!(
            "the workbench needs a terminal. In a script, use a command: `codebrief analyze`, \
             `group`, `glossary`, `prompt --all`, `check` or `run`. `codebrief --help` lists them all."
        );
    }
    crate::tui::run(
        cli.source.options_to_create(),
        cli.theme.as_deref(),
        cli.model.options(&cli.source.flags),
    )?;
    Ok(Outcome::Done)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
