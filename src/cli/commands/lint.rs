//! `codebrief lint`.

use anyhow::Result;
use serde::Serialize;

use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::terms::RulesFlag;
use crate::cli::{Outcome, output};
use crate::engine::{Finding, Lint, Priority, Workspace, query};

#[derive(clap::Args)]
pub struct Args {
    /// One line of JSON for each finding: identifier, rule, priority and message
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesFlag,
    /// Check only the terms that a person has accepted or edited
    #[arg(long)]
    reviewed: bool,
    /// List the rules in force
    #[arg(long, conflicts_with_all = ["json", "test_rules"])]
    list_rules: bool,
    /// Try each rule on its own good and bad examples
    #[arg(long, conflicts_with = "json")]
    test_rules: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Serialize)]
struct Line<'a> {
    identifier: &'a str,
    rule: &'a str,
    priority: Priority,
    message: &'a str,
}

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = args.rules.open(&args.source)?;
    if args.list_rules {
        return list_rules(&workspace);
    }
    if args.test_rules {
        return test_rules(&workspace);
    }
    let lint = workspace.query(query::LintAll(args.reviewed))?;
    for (entry, findings) in &lint.faulty {
        let identifier = &entry.identifier;
        if args.json {
            for Finding { rule, priority, message, .. } in findings {
                output::print_json(&Line { identifier, rule, priority: *priority, message })?;
            }
        } else {
            let findings: String = findings.iter().map(|finding| format!("  {finding}\n")).collect();
            let (name, definition) = (&entry.business_name, entry.definition.trim());
            output::print_line(format_args!("{identifier} ({name}): {definition}\n{findings}"))?;
        }
    }
    match args.json {
        true => output::note(summary(&lint)),
        false => output::print_line(summary(&lint))?,
    }
    Ok(Outcome::findings_if(lint.serious > 0))
}

fn summary(&Lint { ref faulty, serious, defined, undefined }: &Lint) -> String {
    let unchecked = format!("No definition yet: {}.", counted(undefined, "term"));
    if defined == 0 {
        return format!("There is nothing to check. {unchecked}");
    }
    let passed = defined - faulty.len();
    format!(
        "Pass rate {}%: {passed} of {} without a finding, {serious} with one of high priority. {unchecked}",
        passed * 100 / defined,
        counted(defined, "definition"),
    )
}

fn list_rules(workspace: &Workspace) -> Result<Outcome> {
    for rule in workspace.query(query::Rules)? {
        let judge = if rule.is_checked { "" } else { " (judged by a model or a person)" };
        output::print_line(format_args!(
            "{:<8} {:<7} {}{judge}",
            rule.id,
            rule.priority.as_str(),
            rule.name
        ))?;
    }
    Ok(Outcome::Done)
}

fn test_rules(workspace: &Workspace) -> Result<Outcome> {
    let failures = workspace.query(query::FailedExamples)?;
    failures.iter().try_for_each(output::print_line)?;
    let checked = workspace.query(query::Rules)?.iter().filter(|rule| rule.is_checked).count();
    output::print_line(format_args!(
        "{} tried, {}.",
        counted(checked, "rule"),
        counted(failures.len(), "failure")
    ))?;
    Ok(Outcome::findings_if(!failures.is_empty()))
}
