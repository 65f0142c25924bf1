//! `codebrief lint`.

use std::fmt::Write;

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;

use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::terms::RulesFlag;
use crate::cli::{Outcome, output};
use crate::glossary::Glossary;
use crate::glossary::definitions::{Finding, Linter, Priority};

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

type Findings = IndexMap<String, Vec<Finding>>;

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = args.rules.open(&args.source)?;
    let linter = workspace.linter()?;
    if args.list_rules {
        return list_rules(&linter);
    }
    if args.test_rules {
        return test_rules(&linter);
    }
    let glossary = &workspace.session().glossary;
    let wanted = glossary.entries().filter(|entry| entry.is_reviewed() || !args.reviewed);
    let (defined, undefined): (Vec<_>, Vec<_>) =
        wanted.partition(|entry| !entry.definition.trim().is_empty());
    let mut findings = linter.check_all(glossary);
    findings.retain(|identifier, _| {
        !args.reviewed || glossary.get(identifier).is_some_and(|it| it.is_reviewed())
    });

    let summary = summary(&findings, defined.len(), undefined.len());
    if args.json {
        print_lines(&findings)?;
        output::note(summary);
    } else {
        output::print_line(describe(&findings, glossary)? + &summary)?;
    }
    Ok(Outcome::findings_if(findings.values().any(|found| is_serious(found))))
}

fn is_serious(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.priority == Priority::High)
}

fn print_lines(findings: &Findings) -> std::io::Result<()> {
    for (identifier, found) in findings {
        for Finding { rule, priority, message, .. } in found {
            output::print_json(&Line { identifier, rule, priority: *priority, message })?;
        }
    }
    Ok(())
}

fn describe(findings: &Findings, glossary: &Glossary) -> Result<String> {
    let mut text = String::new();
    for entry in findings.keys().filter_map(|identifier| glossary.get(identifier)) {
        writeln!(text, "{} ({}): {}", entry.identifier, entry.business_name, entry.definition.trim())?;
        for finding in &findings[&entry.identifier] {
            writeln!(text, "  {finding}")?;
        }
        writeln!(text)?;
    }
    Ok(text)
}

fn summary(findings: &Findings, defined: usize, undefined: usize) -> String {
    let unchecked = format!("No definition yet: {}.", counted(undefined, "term"));
    if defined == 0 {
        return format!("There is nothing to check. {unchecked}");
    }
    let passed = defined - findings.len();
    let serious = findings.values().filter(|found| is_serious(found)).count();
    format!(
        "Pass rate {}%: {passed} of {} without a finding, {serious} with one of high priority. {unchecked}",
        passed * 100 / defined,
        counted(defined, "definition"),
    )
}

fn list_rules(linter: &Linter) -> Result<Outcome> {
    for rule in linter.rulebook.rules() {
        let judge = if rule.is_checked() { "" } else { " (judged by a model or a person)" };
        output::print_line(format_args!(
            "{:<8} {:<7} {}{judge}",
            rule.id,
            rule.priority.as_str(),
            rule.name
        ))?;
    }
    Ok(Outcome::Done)
}

fn test_rules(linter: &Linter) -> Result<Outcome> {
    let failures = linter.failed_examples();
    failures.iter().try_for_each(output::print_line)?;
    let checked = linter.rulebook.rules().filter(|rule| rule.is_checked()).count();
    output::print_line(format_args!(
        "{} tried, {}.",
        counted(checked, "rule"),
        counted(failures.len(), "failure")
    ))?;
    Ok(Outcome::findings_if(!failures.is_empty()))
}
