//! `codebrief check`.

use serde::Serialize;

use super::merge::{SETTLING, clash_lines};
use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{Repeated, Workspace};
use crate::facts::ComponentId;
use crate::session::{Conflict, Drift, Move};

const NO_SESSION: &str =
    "No session is saved here, so there is no earlier code to compare with. `codebrief save` creates one.";

#[derive(clap::Args)]
pub struct Args {
    /// Print the drift as JSON
    #[arg(long)]
    json: bool,
    /// Also fail on modules that nobody has accepted
    #[arg(long)]
    require_reviewed: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    new: Vec<&'a ComponentId>,
    missing: &'a [ComponentId],
    moved: &'a [Move],
    stale_terms: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    in_several_modules: &'a [Repeated],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    clashes: &'a [Conflict],
    #[serde(skip_serializing_if = "Option::is_none")]
    unreviewed_modules: Option<&'a [String]>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.open()?;
    output::warn(&workspace.definition_warnings()?, args.source.flags.verbose);
    let faults = workspace.prompts().template_faults();
    anyhow::ensure!(faults.is_empty(), "{}", faults.join("\n"));
    workspace.refuse_half_a_session()?;
    let (drift, repeated, clashes) = (workspace.drift(), workspace.in_several_modules(), workspace.clashes());
    let unreviewed =
        if args.require_reviewed { workspace.session().unaccepted_modules() } else { Vec::new() };
    let unreviewed: Vec<_> = unreviewed.iter().map(ToString::to_string).collect();
    if args.json {
        output::print_json(&Report {
            new: drift.new.iter().map(|&index| &workspace.analysis()[index].id).collect(),
            missing: &drift.missing,
            moved: &drift.moved,
            stale_terms: &drift.stale_terms,
            in_several_modules: &repeated,
            clashes: &clashes,
            unreviewed_modules: args.require_reviewed.then_some(&unreviewed),
        })?;
    } else {
        output::print(&describe(&workspace, &drift, &repeated, &clashes, &unreviewed))?;
    }
    if args.json && !workspace.is_on_disk() {
        output::note(format_args!("note: {NO_SESSION}"));
    }
    let is_clean = drift.is_empty() && repeated.is_empty() && clashes.is_empty() && unreviewed.is_empty();
    Ok(Outcome::findings_if(!is_clean))
}

fn describe(
    workspace: &Workspace,
    drift: &Drift,
    repeated: &[Repeated],
    clashes: &[Conflict],
    unreviewed: &[String],
) -> String {
    let new = drift.new.iter().map(|&index| {
        let home = workspace.best_home(index).map(|fit| format!("  fits {} ({})", fit.module, fit.reason));
        format!("{}{}", workspace.analysis()[index].id, home.unwrap_or_default())
    });
    let moved = drift.moved.iter().map(|Move { from, to }| format!("{from} -> {to}"));
    let repeated = repeated.iter().map(|it| format!("{}  in {}", it.component, it.modules.join(" and ")));
    let sections = [
        section("new component", "`codebrief save --place-new` places new code", new),
        section("missing component", "`codebrief save --drop-missing` forgets lost code", &drift.missing),
        section("moved component", "followed already; `codebrief save` records that", moved),
        section(
            "stale term",
            "declared differently now; review, then `codebrief save --accept-stale`",
            &drift.stale_terms,
        ),
        section(
            "component",
            "in several modules, and so in several prompts; take it out of all but one",
            repeated,
        ),
        section("clash", SETTLING, clashes.iter().map(clash_lines)),
        section("unreviewed module", "`a` accepts one in the workbench", unreviewed),
    ];
    let mut sections: Vec<_> = sections.into_iter().flatten().collect();
    if !workspace.is_on_disk() {
        sections.push(format!("{NO_SESSION}\n"));
    }
    if sections.is_empty() {
        return format!("Session {} is valid and matches the code.\n", workspace.session_name());
    }
    sections.join("\n")
}

fn section(
    noun: &str,
    advice: &str,
    items: impl IntoIterator<Item = impl std::fmt::Display>,
) -> Option<String> {
    let lines: Vec<_> = items.into_iter().map(|item| format!("  {item}\n")).collect();
    (!lines.is_empty()).then(|| format!("{} ({advice}):\n{}", counted(lines.len(), noun), lines.concat()))
}
