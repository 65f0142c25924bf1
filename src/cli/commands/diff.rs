//! `codebrief diff`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use indexmap::IndexSet;

use crate::base::files::write_atomic;
use crate::base::text::counted;
use crate::cli::source::SourceFlags;
use crate::cli::{Outcome, output};
use crate::engine::Workspace;
use crate::prompt::diff::Report;
use crate::prompt::{Prompts, compare};
use crate::session::store;

#[derive(clap::Args)]
#[command(
    after_help = "The source and session flags apply to both sides. Exits with 1 if the prompts differ."
)]
pub struct Args {
    /// The old side: a session folder or a source folder
    a: PathBuf,
    /// The new side
    b: PathBuf,
    /// One line for each prompt that differs, with its change in tokens
    #[arg(long, conflicts_with = "json")]
    stat: bool,
    /// The names of the changed, added and removed prompts, as JSON
    #[arg(long)]
    json: bool,
    /// Write the diff as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(args: Args) -> Result<Outcome> {
    let open = |path| output::with_progress(|progress| Workspace::open(&args.flags.options(path), progress));
    let (old, new) = (open(&args.a)?, open(&args.b)?);
    let warnings: IndexSet<_> = [caveats(&old, &new, args.flags.fresh), old.warnings(), new.warnings()]
        .into_iter()
        .flatten()
        .collect();
    output::warn(&Vec::from_iter(warnings), args.flags.verbose);
    let (old, new) = (old.prompts(), &named_alike(old.prompts(), new.prompts()));
    let comparison = output::with_progress(|progress| compare(old, new, progress)).context("cancelled")?;
    let needs_lines = args.html.is_some() || !(args.stat || args.json);
    let report = Report::new(old, new, &comparison, needs_lines);
    if let Some(file) = &args.html {
        write_atomic(file, report.html(&args.a.to_string_lossy(), &args.b.to_string_lossy()))?;
        output::note(format_args!("Wrote {}", file.display()));
    }
    if args.json {
        output::print_json(&report.names())?;
    } else if args.stat || args.html.is_some() {
        output::print(&report.stat())?;
    } else {
        output::print_diff(&report.unified())?;
        output::note(report.summary());
    }
    Ok(Outcome::findings_if(!comparison.changes.is_empty()))
}

/// What makes the diff say more, or less, than how the code has changed.
fn caveats(old: &Workspace, new: &Workspace, is_fresh: bool) -> Vec<String> {
    let is_saved = |side: &Workspace| !is_fresh && store::exists(side.folder());
    let is_uneven = old.analysis().root != new.analysis().root && is_saved(old) != is_saved(new);
    let uneven =
        "only one side has a saved session; --session DIR gives both the same one, and --fresh neither";
    let unplaced = [old, new].map(|side| side.drift().new.len()).into_iter().filter(|count| *count > 0);
    let unplaced = unplaced.map(|count| {
        format!("no prompt holds {}; --place-new adds new code", counted(count, "new component"))
    });
    is_uneven.then(|| uneven.to_owned()).into_iter().chain(unplaced).collect()
}

/// Two copies of a code base lie in folders of different names, which is no difference to report.
fn named_alike(old: &Prompts, new: &Prompts) -> Prompts {
    let is_named_after_folder = |side: &Prompts| side.session().settings.project == side.analysis().name();
    let mut session = new.session().clone();
    if old.analysis().root != new.analysis().root && [old, new].into_iter().any(is_named_after_folder) {
        session.settings_mut().project = old.session().settings.project.clone();
    }
    new.with_session(session)
}
