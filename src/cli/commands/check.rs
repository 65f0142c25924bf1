//! `codebrief check`.

use super::merge::{SETTLING, clash_lines};
use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{Check, ModulePath, Workspace, query};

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

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.flags.open_to_settle(&args.source.options())?;
    output::warn(&workspace.query(query::DefinitionWarnings)?, args.source.flags.verbose);
    let check = workspace.query(query::Check(args.require_reviewed))?;
    if args.json {
        output::print_json(&check)?;
        if !workspace.query(query::Status).is_on_disk {
            output::note(format_args!("note: {NO_SESSION}"));
        }
    } else {
        output::print(&describe(&workspace, &check))?;
    }
    Ok(Outcome::findings_if(!check.passes))
}

fn describe(workspace: &Workspace, check: &Check) -> String {
    let status = workspace.query(query::Status);
    let new = check.new.iter().zip(workspace.query(query::Unsettled).new).map(|(id, component)| {
        let home = workspace.query(query::BetterHome(&ModulePath::root(), component));
        format!(
            "{id}{}",
            home.map(|fit| format!("  fits {} ({})", fit.module, fit.reason)).unwrap_or_default()
        )
    });
    let moved = check.moved.iter().map(|moved| format!("{} -> {}", moved.from, moved.to));
    let repeated = check
        .in_several_modules
        .iter()
        .map(|it| format!("{}  in {}", it.component, it.modules.join(" and ")));
    let sections = [
        section("new component", "`codebrief save --place-new` places new code", new),
        section("missing component", "`codebrief save --drop-missing` forgets lost code", &check.missing),
        section("moved component", "followed already; `codebrief save` records that", moved),
        section(
            "stale term",
            "declared differently now; review, then `codebrief save --accept-stale`",
            &check.stale_terms,
        ),
        section(
            "component",
            "in several modules, and so in several prompts; take it out of all but one",
            repeated,
        ),
        section("clash", SETTLING, check.clashes.iter().map(clash_lines)),
        section(
            "unreviewed module",
            "`a` accepts one in the workbench",
            check.unreviewed_modules.iter().flatten(),
        ),
    ];
    let mut sections: Vec<_> = sections.into_iter().flatten().collect();
    if !status.is_on_disk {
        sections.push(format!("{NO_SESSION}\n"));
    }
    if sections.is_empty() {
        return format!("Session {} is valid and matches the code.\n", status.session_name);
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
