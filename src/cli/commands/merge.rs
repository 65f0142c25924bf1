//! `codebrief merge`.

use std::path::PathBuf;

use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{self, Command, ShownClash, Side, query};

pub const SETTLING: &str =
    "ours is kept; settle in the workbench, or with `codebrief merge --keep ours|theirs`";

#[derive(clap::Args)]
pub struct Args {
    /// Take this session's work into the one that PATH names
    #[arg(long, value_name = "SESSION")]
    from: Option<String>,
    /// The session that both started from [default: the first guess]
    #[arg(long, value_name = "SESSION", requires = "from")]
    base: Option<String>,
    /// Settle every clash with this side
    #[arg(long, value_name = "SIDE")]
    keep: Option<Side>,
    /// Have git merge this session's files field by field, in this clone
    #[arg(long, conflicts_with_all = ["from", "keep"])]
    install_driver: bool,
    /// What git runs once the driver is installed
    #[arg(long, hide = true, num_args = 4, value_names = ["BASE", "OURS", "THEIRS", "NAME"])]
    driver: Vec<PathBuf>,
    /// Print the clashes that remain as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if let [base, ours, theirs, path] = &args.driver[..] {
        let is_merged = engine::merge_driver(base, ours, theirs, path)?;
        if !is_merged {
            output::note(format_args!("{}: the branches clash; run `codebrief merge`", path.display()));
        }
        return Ok(Outcome::findings_if(!is_merged));
    }
    let resolved = engine::resolve_git_conflict(&args.source.options())?;
    let mut workspace = args.source.flags.open_to_settle(&args.source.options())?;
    workspace.query(query::RequireSession)?;
    if args.install_driver {
        workspace.query(query::InstallMergeDriver)?;
        output::note(
            "Git merges this session field by field. Commit its .gitattributes, and run this in each clone.",
        );
        return Ok(Outcome::Done);
    }
    if let Some(other) = &args.from {
        workspace.apply(Command::MergeSession { other: other.clone(), base: args.base.clone() })?;
    }
    if let Some(side) = args.keep {
        workspace.apply(Command::SettleAll(side))?;
    }
    let before = workspace.query(query::Saved);
    let status = workspace.query(query::Status);
    let has_edits = status.has_unsaved_edits;
    if has_edits {
        workspace.apply(Command::SAVE)?;
    }

    if let Some(resolved) = &resolved {
        resolved.summary.lines().into_iter().for_each(output::note);
        let folder = status.folder.display();
        output::note(format_args!(
            "Merged {}. `git add {folder}` marks that as done.",
            resolved.files.join(", ")
        ));
    }
    workspace.query(query::SummarySince(&before)).lines().into_iter().for_each(output::note);
    let (clashes, repeated) =
        (workspace.query(query::Clashes), workspace.query(query::InSeveralModules).len());
    if resolved.is_none() && !has_edits && clashes.is_empty() {
        output::note("Nothing to merge.");
    }
    if repeated > 0 {
        output::note(format_args!(
            "warning: {} in several modules; see `codebrief check`",
            counted(repeated, "component")
        ));
    }
    if args.json {
        output::print_json(&serde_json::json!({ "clashes": clashes }))?;
    } else {
        output::print(&listing(&clashes))?;
    }
    Ok(Outcome::findings_if(!clashes.is_empty()))
}

/// For a command whose standard output holds something else.
pub fn report_clashes(clashes: &[ShownClash]) -> Outcome {
    listing(clashes).lines().for_each(output::note);
    Outcome::findings_if(!clashes.is_empty())
}

fn listing(clashes: &[ShownClash]) -> String {
    if clashes.is_empty() {
        return String::new();
    }
    let lines: String = clashes.iter().map(|clash| format!("  {}\n", clash_lines(clash))).collect();
    format!("{} ({SETTLING}):\n{lines}", counted(clashes.len(), "clash"))
}

pub fn clash_lines(clash: &ShownClash) -> String {
    let indented = |text: &str| text.replace('\n', "\n            ");
    let ShownClash { subject, ours, theirs, from } = clash;
    format!("{subject}, against {from}\n    ours:   {}\n    theirs: {}", indented(ours), indented(theirs))
}
