//! `codebrief save`.

use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{Command, query};

#[derive(clap::Args)]
pub struct Args {
    /// Take the components whose code is gone out of the tree, with their unreviewed terms
    #[arg(long)]
    drop_missing: bool,
    /// Sign off again the reviewed terms whose declaration has changed
    #[arg(long)]
    accept_stale: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut workspace = args.source.flags.open_to_settle(&args.source.options_to_create())?;
    let drift = workspace.query(query::Unsettled);
    if args.drop_missing {
        workspace.apply(Command::DropMissing)?;
    }
    if args.accept_stale {
        workspace.apply(Command::AcceptStale)?;
    }
    let (before, warnings) = (workspace.query(query::Saved), workspace.query(query::SaveWarnings));
    workspace.apply(Command::SAVE)?;

    workspace.query(query::SummarySince(&before)).lines().into_iter().for_each(output::note);
    if !drift.moved.is_empty() {
        output::note(format_args!("followed {}", counted(drift.moved.len(), "moved component")));
    }
    let mut warnings: Vec<_> =
        warnings.into_iter().map(|warning| warning + "; --place-new places such code").collect();
    let left = workspace.query(query::Unsettled);
    if !left.is_empty() {
        warnings.push(format!("still to settle: {}; see `codebrief check`", left.counts()));
    }
    output::warn(&warnings, args.source.flags.verbose);
    output::print_line(workspace.query(query::Status).folder.display())?;
    Ok(super::merge::report_clashes(&workspace.query(query::Clashes)))
}
