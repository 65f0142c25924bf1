//! The code that no entry point reaches.
//!
//! Code is called dead only if nothing could run it: no edge, no framework, no call whose target is
//! unknown, and no mention of its name in live code or in a descriptor.

use std::collections::{BTreeSet, HashMap};

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::facts::logic::{Action, Exit, Logic, Routine, RoutineKind};
use crate::facts::{Analysis, ComponentIndex, ComponentKind, DependencyKind, MemberKind, paths};

#[derive(Clone, Debug, Serialize)]
pub struct Unreached {
    pub name: String,
    /// A kind of component, "paragraph" or "method".
    pub kind: &'static str,
    pub path: String,
    pub line: u32,
    pub reason: String,
    #[serde(skip)]
    pub is_sure: bool,
}

/// Files that are written for people, and start nothing.
const DOCUMENTS: [&str; 6] = ["md", "txt", "rst", "adoc", "log", "csv"];

pub fn unreached(analysis: &Analysis) -> Vec<Unreached> {
    let is_started = |it: &ComponentIndex| {
        let declared = &analysis[*it].declared;
        !declared.is_test && (!declared.entry_points.is_empty() || !declared.managed_by.is_empty())
    };
    let mut is_live = vec![false; analysis.components.len()];
    reach(analysis, analysis.indices().filter(is_started).collect(), &mut is_live);
    let live: Vec<_> = analysis.indices().filter(|it| is_live[it.0 as usize]).collect();
    let idle: Vec<_> =
        analysis.indices().filter(|it| !is_live[it.0 as usize] && !analysis[*it].declared.is_test).collect();

    let mut doubts = doubts(analysis, &live, &idle);
    let mut may_be_live = is_live.clone();
    reach(analysis, doubts.keys().copied().collect(), &mut may_be_live);
    let components =
        idle.iter().filter(|&&it| analysis[it].declared.kind != ComponentKind::Resources).map(|&index| {
            let (component, is_sure) = (&analysis[index], !may_be_live[index.0 as usize]);
            let users: Vec<_> =
                component.used_by.iter().take(3).map(|&user| analysis[user].declared.name.as_str()).collect();
            let cause = match &users[..] {
                [] => "nothing starts or uses it".to_owned(),
                _ => format!("no entry point reaches its users, such as {}", users.join(", ")),
            };
            Unreached {
                name: component.declared.name.to_string(),
                kind: component.declared.kind.as_str(),
                path: analysis.file_of(index).path.clone(),
                line: component.declared.lines.start,
                reason: doubts.remove(&index).map_or(cause.clone(), |doubt| format!("{cause}, but {doubt}")),
                is_sure,
            }
        });
    let mut found: Vec<_> = components.collect();
    found.par_extend(live.par_iter().flat_map_iter(|&component| routines(analysis, component)));
    found
}

fn reach(analysis: &Analysis, mut pending: Vec<ComponentIndex>, is_reached: &mut [bool]) {
    while let Some(next) = pending.pop() {
        if !std::mem::replace(&mut is_reached[next.0 as usize], true) {
            let edges = analysis[next]
                .edges
                .iter()
                .filter(|it| !matches!(it.kind, DependencyKind::SharesData | DependencyKind::Installs));
            pending.extend(edges.map(|edge| edge.target));
        }
    }
}

/// For each idle component that something unknown might run, why.
fn doubts(
    analysis: &Analysis,
    live: &[ComponentIndex],
    idle: &[ComponentIndex],
) -> HashMap<ComponentIndex, String> {
    let unknown_call = live
        .par_iter()
        .filter(|&&it| analysis.is_mainframe(it))
        .find_map_first(|&it| unknown_call(analysis, it));
    let mentions = mentions(analysis, live, idle);
    let doubt = |&index: &ComponentIndex| {
        let (declared, profile) = (&analysis[index].declared, analysis.file_of(index).profile());
        let is_called = matches!(
            declared.kind,
            ComponentKind::Program | ComponentKind::Subprogram | ComponentKind::Subroutine
        );
        let doubt = if live.is_empty() {
            "the folder has no known entry point".to_owned()
        } else if let Some(path) = mentions.get(declared.name.to_uppercase().as_str()) {
            format!("{path} mentions its name")
        } else if let Some(call) = unknown_call.as_ref().filter(|_| is_called) {
            format!("the target of the call at {call} is not known")
        } else if !profile.is_mainframe && !profile.has_statements {
            format!("uses in {} are followed only by name", analysis.file_of(index).language)
        } else if !profile.is_mainframe && is_marked(analysis, index) {
            "a framework may find it by its annotation or its supertype".to_owned()
        } else if profile.is_mainframe
            && !is_called
            && !matches!(
                declared.kind,
                ComponentKind::Copybook | ComponentKind::DataArea | ComponentKind::Map
            )
        {
            "it may be used from outside this folder".to_owned()
        } else {
            return None;
        };
        Some((index, doubt))
    };
    idle.iter().filter_map(doubt).collect()
}

/// The place of a call through a variable whose values are not known.
fn unknown_call(analysis: &Analysis, component: ComponentIndex) -> Option<String> {
    let logic = analysis.logic(component)?;
    let unknown = logic.statements().find(|statement| {
        let Action::Call(call) = &statement.action else { return false };
        let Some(field) = call.name.as_field().filter(|_| call.targets.is_empty()) else { return false };
        let declared = field.variable.and_then(|variable| logic.variables[variable].declaration);
        let values = declared
            .and_then(|member| analysis[member].data.as_ref())
            .into_iter()
            .flat_map(|data| &data.values);
        let mut known = values.map(|value| value.trim_matches(['\'', '"', ' ']));
        let mut absent = analysis.unresolved.iter().filter(|it| it.from == component && !it.is_variable());
        // A target that is only absent from the folder is known.
        let is_absent = known.any(|value| absent.clone().any(|it| it.name == value))
            || absent.any(|it| statement.span.lines.contains(it.line));
        !is_absent
    })?;
    Some(format!("{}:{}", analysis[unknown.span.file].path, unknown.span.lines.start))
}

/// For each name of an idle component, in upper case, a live file or a descriptor that holds it.
fn mentions<'a>(
    analysis: &'a Analysis,
    live: &[ComponentIndex],
    idle: &[ComponentIndex],
) -> HashMap<String, &'a str> {
    let names: FxHashSet<_> = idle.iter().map(|&it| analysis[it].declared.name.to_uppercase()).collect();
    let others = analysis
        .other_files
        .iter()
        .filter(|path| !DOCUMENTS.contains(&paths::extension(path).to_lowercase().as_str()));
    let mut texts: Vec<_> =
        others.filter_map(|path| Some((path.as_str(), analysis.unmasked_other(path)?, false))).collect();
    let files = BTreeSet::from_iter(live.iter().map(|&it| analysis[it].file));
    texts.extend(
        files.into_iter().map(|file| (analysis[file].path.as_str(), analysis[file].text.as_str(), true)),
    );
    let in_text = |&(path, text, is_code): &(&'a str, &'a str, bool)| {
        // Code names what it finds at run time in a string.
        let lines = text.lines().filter(move |line| !is_code || line.contains(['"', '\'']));
        let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-#$@".contains(c)));
        words
            .filter(|word| word.len() > 1)
            .map(|word| CompactString::from(word).to_uppercase())
            .filter(|word| names.contains(word))
            .map(move |word| (word.to_string(), path))
    };
    let found: Vec<_> = texts.par_iter().flat_map_iter(in_text).collect();
    found.into_iter().rev().collect()
}

/// Whether a class has an annotation, an attribute, or a supertype from outside the folder.
fn is_marked(analysis: &Analysis, component: ComponentIndex) -> bool {
    let (file, declared) = (analysis.file_of(component), &analysis[component].declared);
    let code = file.slice(declared.lines);
    let heading = code.split('{').next().unwrap_or_default().rsplit("*/").next().unwrap_or_default();
    let has_supertype = heading.split_whitespace().any(|word| matches!(word, "extends" | "implements" | ":"));
    let is_own_supertype = analysis[component].edges.iter().any(|edge| edge.kind == DependencyKind::Extends);
    (has_supertype && !is_own_supertype)
        || code.lines().any(|line| is_annotation(line) && !line.contains("@Override"))
}

fn is_annotation(line: &str) -> bool {
    line.trim_start().starts_with(['@', '['])
}

/// The paragraphs and the private methods of live code that never run.
fn routines(analysis: &Analysis, component: ComponentIndex) -> Vec<Unreached> {
    let (file, declared) = (analysis.file_of(component), &analysis[component].declared);
    let unreached = |name: &str, kind, line, reason: String, is_sure| Unreached {
        name: format!("{}.{name}", declared.name),
        kind,
        path: file.path.clone(),
        line,
        reason,
        is_sure,
    };
    if !file.profile().is_mainframe {
        let methods = declared
            .members
            .iter()
            .filter(|it| it.kind == MemberKind::Operation && file.profile().has_statements);
        let unused = methods.filter(|method| {
            let heading = file.slice(method.lines).split('{').next().unwrap_or_default();
            let is_private = heading.split_whitespace().any(|word| word == "private")
                && !heading.lines().any(is_annotation);
            let is_called_by_runtime =
                ["readObject", "writeObject", "readResolve", "writeReplace"].contains(&method.name.as_str());
            is_private
                && !is_called_by_runtime
                && method.name != declared.name
                && file.text.matches(method.name.as_str()).count() == 1
        });
        return unused
            .map(|it| {
                unreached(
                    &it.name,
                    "method",
                    it.lines.start,
                    "it is private, and its class never names it".into(),
                    true,
                )
            })
            .collect();
    }
    let Some(logic) = analysis.logic(component) else { return Vec::new() };
    // A copybook's paragraphs serve other programs too.
    let own = logic
        .routines
        .iter()
        .filter(|it| it.span.file == analysis[component].file && it.kind != RoutineKind::Main);
    let dead = own.filter(|routine| !routine.is_reached && !only_exits(routine));
    dead.map(|it| {
        unreached(&it.name, "paragraph", it.span.lines.start, why_unreached(&logic), logic.gaps.is_empty())
    })
    .collect()
}

fn only_exits(routine: &Routine) -> bool {
    routine.body.iter().all(|it| {
        it.assignments.is_empty()
            && matches!(it.action, Action::None | Action::Exit(Exit::Routine | Exit::Section))
    })
}

fn why_unreached(logic: &Logic) -> String {
    let cause = "no PERFORM, GO TO or fall-through reaches it";
    logic.gaps.first().map_or(cause.to_owned(), |gap| format!("{cause}, but {}", gap.reason))
}
