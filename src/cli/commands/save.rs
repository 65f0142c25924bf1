//! `codebrief save`.

use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::session::Summary;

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
    let mut workspace = args.source.flags.open_with(&args.source.options_to_create())?;
    let drift = workspace.drift();
    if args.drop_missing {
        workspace.drop_missing()?;
    }
    if args.accept_stale {
        workspace.accept_stale(&drift.stale_terms);
    }
    let (before, warnings) = (workspace.saved().clone(), workspace.save_warnings());
    workspace.save()?;

    Summary::between(&before, workspace.session()).lines().into_iter().for_each(output::note);
    if !drift.moved.is_empty() {
        output::note(format_args!("followed {}", counted(drift.moved.len(), "moved component")));
    }
    let mut warnings: Vec<_> =
        warnings.into_iter().map(|warning| warning + "; --place-new places such code").collect();
    let left = workspace.drift();
    if !left.is_empty() {
        warnings.push(format!("still to settle: {}; see `codebrief check`", left.counts()));
    }
    output::warn(&warnings, args.source.flags.verbose);
    output::print_line(workspace.folder().display())?;
    Ok(super::merge::report_clashes(&workspace.clashes()))
}
