//! The findings on the glossary's definitions, and the rules behind them.

use std::sync::Arc;

use anyhow::Result;

use crate::engine::Workspace;
use crate::glossary::Entry;
use crate::glossary::definitions::{Finding, Priority};

pub struct Lint {
    /// The terms with a finding.
    pub faulty: Vec<(Arc<Entry>, Vec<Finding>)>,
    /// How many of those have a finding of high priority.
    pub serious: usize,
    pub defined: usize,
    pub undefined: usize,
}

pub fn glossary(workspace: &Workspace, only_reviewed: bool) -> Result<Lint> {
    let glossary = &workspace.session().glossary;
    let is_wanted = |entry: &&Arc<Entry>| entry.is_reviewed() || !only_reviewed;
    let findings = workspace.linter()?.check_all(glossary).into_iter();
    let faulty: Vec<_> = findings
        .filter_map(|(term, found)| Some((glossary.get(&term).filter(is_wanted)?.clone(), found)))
        .collect();
    let is_serious = |found: &[Finding]| found.iter().any(|finding| finding.priority == Priority::High);
    let (undefined, defined): (Vec<_>, Vec<_>) = glossary
        .distinct_entries()
        .into_iter()
        .filter(is_wanted)
        .partition(|entry| entry.definition.trim().is_empty());
    Ok(Lint {
        serious: faulty.iter().filter(|(_, found)| is_serious(found)).count(),
        faulty,
        defined: defined.len(),
        undefined: undefined.len(),
    })
}

pub struct RuleSummary {
    pub id: String,
    pub name: String,
    pub priority: Priority,
    /// Whether a program can judge it.
    pub is_checked: bool,
}

pub fn rules(workspace: &Workspace) -> Result<Vec<RuleSummary>> {
    let linter = workspace.linter()?;
    let rules = linter.rulebook.rules().map(|rule| RuleSummary {
        id: rule.id.to_string(),
        name: rule.name.clone(),
        priority: rule.priority,
        is_checked: rule.is_checked(),
    });
    Ok(rules.collect())
}

/// The rules' own examples that they judge wrongly.
pub fn failed_examples(workspace: &Workspace) -> Result<Vec<String>> {
    Ok(workspace.linter()?.failed_examples().iter().map(ToString::to_string).collect())
}
