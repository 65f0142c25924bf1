//! `codebrief check`.

use std::path::PathBuf;

use super::merge::{SETTLING, clash_lines};
use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::{Check, ModulePath, WikiAudit, Workspace, query};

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
    /// Also fail on pages of this wiki that are stale or say what the code does not. Needs no model
    #[arg(long, value_name = "DIR")]
    wiki: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    check: &'a Check,
    #[serde(flatten)]
    wiki: Option<&'a WikiAudit>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let workspace = args.source.flags.open_to_settle(&args.source.options())?;
    output::warn(&workspace.query(query::DefinitionWarnings)?, args.source.flags.verbose);
    let check = workspace.query(query::Check(args.require_reviewed))?;
    let wiki = args.wiki.as_deref().map(|folder| workspace.query(query::AuditWiki(folder))).transpose()?;
    if args.json {
        output::print_json(&Json { check: &check, wiki: wiki.as_ref() })?;
        if !workspace.query(query::Status).is_on_disk {
            output::note(format_args!("note: {NO_SESSION}"));
        }
    } else {
        output::print(&describe(&workspace, &check))?;
        if let Some(wiki) = &wiki {
            output::print(&describe_wiki(wiki, args.source.flags.verbose))?;
        }
    }
    Ok(Outcome::findings_if(!check.passes || wiki.is_some_and(|wiki| !wiki.passes())))
}

fn describe_wiki(wiki: &WikiAudit, verbose: bool) -> String {
    const MAX_QUOTED_CHARS: usize = 100;
    let findings = wiki.findings.iter().map(|it| match it.sentence.char_indices().nth(MAX_QUOTED_CHARS) {
        _ if it.sentence.is_empty() => format!("{}: {}", it.page, it.message),
        Some((cut, _)) => format!("{}: {}\n    {}…", it.page, it.message, &it.sentence[..cut]),
        None => format!("{}: {}\n    {}", it.page, it.message, it.sentence),
    });
    let omissions = wiki.omissions.iter().map(|it| match verbose {
        true => format!("{} never mentions {}", it.page, it.not_mentioned.join(", ")),
        false => format!("{} never mentions {} of them", it.page, it.not_mentioned.len()),
    });
    let sections = [
        section("stale page", "`codebrief generate` brings them up to date", &wiki.stale_pages),
        section("finding", "correct the page, or `codebrief generate --rewrite PAGE`", findings),
        section(
            "page",
            "entry points, stores or rules are left out, which fails nothing; -v names them",
            omissions,
        ),
        wiki.passes()
            .then(|| format!("The wiki is current, with no findings in {}.\n", counted(wiki.pages, "page"))),
    ];
    sections.into_iter().flatten().map(|section| format!("\n{section}")).collect()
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
