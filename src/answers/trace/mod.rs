//! What happens from a way in: the programs, routines, screens and stores, in the order of the code.
//!
//! Each routine is shown where it is first reached. Unless all is asked for, a trace leaves out error
//! handling, the way back to a menu, and routines that lead to no screen, store, call or calculation.

mod walk;

use anyhow::{Result, bail};
use serde::Serialize;

use super::calls::methods_behind;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, EntryPoint};
use walk::Walk;

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub depth: usize,
    pub kind: StepKind,
    pub name: String,
    /// Where the step is taken.
    pub path: String,
    pub line: u32,
    /// "read", "update", "shown", "absent". May be empty.
    pub detail: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Transaction,
    Job,
    Route,
    EntryPoint,
    Step,
    Program,
    Paragraph,
    Method,
    Screen,
    Store,
}

#[derive(Serialize)]
pub struct Trace {
    pub steps: Vec<Step>,
    pub notes: Vec<String>,
}

/// `start` is a transaction, a job, a route with or without its verb, a component, or `Class.method`.
pub fn trace(analysis: &Analysis, start: &str, shows_all: bool) -> Result<Trace> {
    let mut walk = Walk::new(analysis, shows_all);
    let entries = analysis
        .indices()
        .flat_map(|it| analysis[it].declared.entry_points.iter().map(move |entry| (it, entry)));
    let entries: Vec<_> =
        entries.filter(|(it, entry)| !analysis[*it].declared.is_test && is_named(entry, start)).collect();
    entries.iter().for_each(|&(component, entry)| walk.enter(component, entry));
    if entries.is_empty() {
        let (components, method) = find_components(analysis, start)?;
        components.into_iter().for_each(|component| walk.start(component, method, 0));
    }
    Ok(walk.finish())
}

/// From one of a component's entry points, or else from its start.
pub fn trace_from(analysis: &Analysis, component: ComponentIndex, entry: Option<&EntryPoint>) -> Trace {
    let mut walk = Walk::new(analysis, false);
    match entry {
        Some(entry) if !entry.name.is_empty() => walk.enter(component, entry),
        _ => walk.start(component, entry.map_or("", |entry| entry.handler.as_str()), 0),
    }
    walk.finish()
}

fn is_named(entry: &EntryPoint, start: &str) -> bool {
    let (verb, name) = start.split_once(' ').filter(|(_, name)| name.starts_with('/')).unwrap_or(("", start));
    let has_verb = verb.is_empty() || entry.verb.is_empty() || entry.verb.eq_ignore_ascii_case(verb);
    !name.is_empty() && has_verb && entry.name.eq_ignore_ascii_case(name)
}

fn find_components<'a>(analysis: &Analysis, start: &'a str) -> Result<(Vec<ComponentIndex>, &'a str)> {
    let named = |name: &str| {
        let is_it = |it: &ComponentIndex| {
            analysis[*it].id.as_str() == name || analysis[*it].declared.name.eq_ignore_ascii_case(name)
        };
        let is_code = |it: &ComponentIndex| {
            !matches!(
                analysis[*it].declared.kind,
                ComponentKind::Copybook | ComponentKind::Map | ComponentKind::Table
            )
        };
        analysis.indices().filter(is_it).filter(is_code).collect::<Vec<_>>()
    };
    let (class, method) =
        start.rsplit_once(['.', '#']).filter(|_| named(start).is_empty()).unwrap_or((start, ""));
    let mut components = named(class);
    components.retain(|&it| method.is_empty() || !methods_behind(analysis, it, method).is_empty());
    if components.is_empty() {
        bail!(
            "\"{start}\" is no transaction, job, route or component here. `codebrief dictionary --table entry-points` lists the ways in."
        );
    }
    Ok((components, method))
}
