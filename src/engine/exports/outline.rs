//! Modules and terms, each in one line.

use std::cmp::Reverse;

use crate::engine::Workspace;
use crate::engine::agents::lookup;
use crate::glossary::Entry;
use crate::grouping::PlacedModule;

const NAMED_COMPONENTS: usize = 4;
const NAMED_FOLDERS: usize = 2;

/// The modules that have code in scope, parents before their children.
pub fn modules(workspace: &Workspace) -> Vec<&PlacedModule> {
    workspace.prompts().placement().modules.iter().filter(|module| module.component_count > 0).collect()
}

/// Its note, its folders and its largest components.
pub fn purpose(workspace: &Workspace, module: &PlacedModule) -> String {
    let analysis = workspace.analysis();
    let mut code = workspace.prompts().placement().components_within(&module.path);
    code.sort_by_key(|&index| Reverse(analysis[index].tokens));
    let names =
        listed(code.iter().map(|&index| analysis[index].declared.name.as_str()), NAMED_COMPONENTS, "");
    let folders = lookup::folders(workspace, &module.path);
    let place = match listed(folders.iter().map(String::as_str), NAMED_FOLDERS, " folders") {
        folders if folders.is_empty() => folders,
        folders => format!(", in {folders}"),
    };
    one_line(&format!("{} Holds {names}{place}.", module.module.note))
}

/// The terms that a person has reviewed, the most useful first.
pub fn reviewed_terms(workspace: &Workspace) -> Vec<&Entry> {
    workspace
        .prompts()
        .outgoing_glossary()
        .entries()
        .map(|entry| &**entry)
        .filter(|entry| entry.is_reviewed())
        .collect()
}

pub fn term(entry: &Entry) -> String {
    let stop = if entry.definition.trim().is_empty() { "" } else { "." };
    one_line(&format!("`{}`: {}{stop} {}", entry.identifier, entry.business_name, entry.definition))
}

/// No text of the session's can then start a heading, or close a comment that marks our section.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("<!--", "&lt;!--")
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>, most: usize, noun: &str) -> String {
    // "and 1 more" would take the room of the name itself.
    let shown = if names.len() == most + 1 { most + 1 } else { most };
    let more = names.len().saturating_sub(shown);
    let named = names.take(shown).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more{noun}") }
}
