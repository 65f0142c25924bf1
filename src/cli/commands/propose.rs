//! `codebrief propose`.

use anyhow::Result;

use crate::cli::batch::BatchFlags;
use crate::cli::model::{self, ModelFlags, StageName};
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{Command, ModelError, query};

#[derive(clap::Args)]
pub struct Args {
    /// What to ask for; `codebrief prompt --stage` shows what would be sent
    stage: StageName,
    /// Regroup only this module
    #[arg(long, value_name = "MODULE", alias = "module")]
    within: Option<String>,
    /// Save the session with the proposal. The reply is cached, so looking first costs nothing more
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let asking = args.batch.asking(&args.model.options(&args.source.flags))?;
    let mut workspace = args.source.open()?;
    let stage = args.stage.stage(args.within.as_deref(), &workspace)?;
    let proposal =
        model::with_progress(|progress| workspace.query(query::Propose(&stage, &asking.client, progress)));
    if let Some(outcome) = asking.finish()? {
        return Ok(outcome);
    }
    let proposal = match proposal {
        Err(error) if error.is::<ModelError>() => {
            output::note(format_args!("error: {error}"));
            return Ok(Outcome::Findings);
        }
        proposal => proposal?,
    };
    proposal.notes.iter().for_each(output::note);
    let (before, is_whole) = (workspace.query(query::Now), proposal.failures.is_empty());
    workspace.apply(Command::TakeProposal(proposal))?;
    let edits = workspace.query(query::EditsSince(&before));
    output::print_diff(edits.as_deref().unwrap_or("The model proposes no change.\n"))?;
    if args.save {
        workspace.apply(Command::SAVE)?;
        output::note(format_args!("Saved {}.", workspace.query(query::Status).folder.display()));
    } else if edits.is_some() {
        output::note("Nothing was saved. To keep this, run it again with --save.");
    }
    Ok(Outcome::findings_if(!is_whole))
}
