//! `codebrief run`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::base::text::counted;
use crate::cli::model::{self, ModelFlags};
use crate::cli::source::SourceFlags;
use crate::cli::{Outcome, output};
use crate::engine::{Client, GenerateOptions, OpenOptions, Workspace, batch, query};

#[derive(clap::Args)]
pub struct Args {
    /// Session folders, or source folders for their default sessions
    #[arg(required = true, value_name = "SESSION")]
    sessions: Vec<PathBuf>,
    /// Each session is written into a folder of its name in here
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Overwrite files that codebrief did not write, or that were edited since
    #[arg(long)]
    force: bool,
    /// Go on to the wiki, in the folder `wiki` beside each session's prompts
    #[arg(long)]
    generate: bool,
    /// With --generate, leave the source code out of the viewer
    #[arg(long, requires = "generate")]
    no_source: bool,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    flags: SourceFlags,
}

/// Exits with 1 if a session failed or is unfinished, and with 2 if all failed.
pub fn run(args: Args) -> Result<Outcome> {
    let client = args.generate.then(|| args.model.client(&args.flags)).transpose()?;
    let sessions: Vec<_> = args.sessions.iter().map(|path| args.flags.options(path)).collect();
    let names = batch::output_names(&sessions);
    let named: Vec<_> =
        sessions.iter().zip(names).filter_map(|(session, name)| Some((session, name.transpose()?))).collect();

    let total = named.len();
    let (mut done, mut unfinished, mut failed) = (0, 0, 0);
    for (number, (session, name)) in (1..).zip(named) {
        output::note(format_args!("[{number}/{total}] {}", session.path.display()));
        match name.and_then(|name| run_one(&args, session, &args.output.join(name), client.as_ref())) {
            Ok(Outcome::Done) => done += 1,
            Ok(Outcome::Findings) => unfinished += 1,
            Err(error) if crate::cli::is_closed_pipe(&error) => return Err(error),
            Err(error) => {
                failed += 1;
                output::note(format_args!("error: {error:#}"));
                output::print_line(format_args!("failed  {}", session.path.display()))?;
            }
        }
    }
    if let Some(client) = &client {
        model::print_usage(client.usage(), client.prices());
    }
    let others = [(unfinished, "unfinished"), (failed, "failed")].into_iter().filter(|(count, _)| *count > 0);
    let others: String = others.map(|(count, word)| format!(", {count} {word}")).collect();
    output::print_line(format_args!("{}: {done} done{others}", counted(total, "session")))?;
    ensure!(failed < total, "no session could be run");
    Ok(Outcome::findings_if(done < total))
}

fn run_one(args: &Args, session: &OpenOptions, folder: &Path, client: Option<&Client>) -> Result<Outcome> {
    let workspace = args.flags.open_with(session)?;
    let written =
        output::with_progress(|progress| workspace.query(query::WritePrompts(folder, args.force, progress)))?;
    output::warn(drift_warning(&workspace).as_slice(), args.flags.verbose);
    output::warn(&written.warnings, args.flags.verbose);
    for refusal in &written.refusals {
        output::note(format_args!("error: {refusal}"));
    }
    let has_wiki = client.map_or(Ok(true), |client| generate(args, &workspace, folder, client))?;
    let outcome = Outcome::findings_if(!written.refusals.is_empty() || !has_wiki);
    output::print_line(format_args!(
        "{}  {}: {}, {}",
        if outcome == Outcome::Done { "done  " } else { "partly" },
        folder.display(),
        counted(written.manifest.prompts.len(), "prompt"),
        counted(written.manifest.total_tokens, "token"),
    ))?;
    Ok(outcome)
}

fn drift_warning(workspace: &Workspace) -> Option<String> {
    if !workspace.query(query::Status).is_on_disk {
        return Some("no saved session was used, so these prompts are a first guess".to_owned());
    }
    let drift = workspace.query(query::Unsettled);
    (!drift.is_empty()).then(|| format!("the code has drifted: {}; see `codebrief check`", drift.counts()))
}

/// Says whether the wiki is whole.
fn generate(args: &Args, workspace: &Workspace, folder: &Path, client: &Client) -> Result<bool> {
    let options = GenerateOptions {
        output: folder.join("wiki"),
        force: args.force,
        no_source: args.no_source,
        model: args.model.options(&args.flags),
        ..Default::default()
    };
    let report =
        model::with_progress(|progress| workspace.query(query::WriteWiki(&options, client, progress)))?;
    model::print_report(&report, args.flags.verbose)?;
    Ok(report.is_complete())
}
