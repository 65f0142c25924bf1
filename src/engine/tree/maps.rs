//! A whole new tree: from a list of names, from another map, or from a returned sheet.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::placing::{place_unassigned, put};
use crate::base::files::table::Table;
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::command::{Outcome, edit};
use crate::grouping::{self, Module, ModulePath, Origin, OtherMap, TreeEdit, Wanted};
use crate::session::{Versions, merge};

pub fn wanted(workspace: &Workspace, text: &str) -> Result<Vec<Wanted>> {
    grouping::wanted(workspace.analysis(), text)
}

/// Replaces the tree with the modules that `text` names, and places all the code in them. An accepted
/// module stays whole. A module that is named again keeps its note, its patterns and what was placed
/// in it by hand.
pub(super) fn from_names(workspace: &mut Workspace, text: &str) -> Result<Outcome> {
    let (wanted, analysis) = (wanted(workspace, text)?, workspace.analysis());
    let (mut session, before) = (workspace.session().clone(), workspace.prompts().placement());
    let mut kept = Vec::<&ModulePath>::new();
    session.tree.modules.clear();
    for placed in before.modules.iter().filter(|placed| placed.module.accepted.is_some()) {
        if !kept.iter().any(|outer| placed.path.is_within(outer)) {
            let mut module = Module { stored_id: Some(placed.id.clone()), ..Module::clone(&placed.module) };
            if session.tree.modules.iter().any(|other| other.name == module.name) {
                module.name = format!("{} ({})", module.name, placed.path.parent().name());
            }
            session.tree.modules.push(Arc::new(module));
            kept.push(&placed.path);
        }
    }
    let mut by_hand = indexmap::IndexMap::new();
    for module in &wanted {
        let (path, old) =
            (module.path.clone(), before.modules.iter().find(|old| old.path.name() == module.path.name()));
        if session.tree.get(&path).is_none() {
            session.edit_tree(TreeEdit::New {
                parent: path.parent(),
                name: path.name().into(),
                entries: Vec::new(),
            })?;
        }
        let (mut note, mut patterns) = (module.note.clone(), module.patterns.clone());
        if let Some(old) = old {
            note = if note.is_empty() { old.module.note.clone() } else { note };
            patterns.extend(
                old.module.patterns.iter().filter(|pattern| !module.patterns.contains(pattern)).cloned(),
            );
            let fixed =
                old.entries.iter().filter(|(id, _)| old.module.origins.get(id) == Some(&Origin::ByHand));
            for component in fixed.filter_map(|(_, component)| *component) {
                by_hand.entry(component).or_insert(path.clone());
            }
        }
        by_hand.extend(module.examples.iter().map(|&example| (example, path.clone())));
        session.edit_tree(TreeEdit::Note { module: path.clone(), note })?;
        session.edit_tree(TreeEdit::Match { module: path, patterns })?;
    }
    let examples = by_hand.into_iter().map(|(component, to)| (component, to, Some(Origin::ByHand)));
    put(analysis, &session.placement(analysis), &mut session, examples)?;
    place_unassigned(workspace, &mut session, |_| true)?;
    let summary = format!("Placed the code in {}", counted(wanted.len(), "module"));
    workspace.replace(&summary, session);
    Ok(Outcome::edit(summary, None))
}

/// The maps that clearly differ from the tree.
pub fn other_maps(workspace: &Workspace) -> Vec<OtherMap> {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    grouping::other_maps(analysis, placement, &workspace.miner(), &workspace.guess_options())
}

pub(super) fn use_map(workspace: &mut Workspace, map: OtherMap) -> Result<Outcome> {
    let (module, placement) = (ModulePath::root(), workspace.prompts().placement());
    let children = placement.in_own_spelling(workspace.analysis(), &module, &map.modules);
    edit(workspace, format!("Regrouped the tree {}", map.basis.describe()), |session| {
        session.edit_tree(TreeEdit::Regroup { module, children }).map(|_| None)
    })
}

/// The sign-off sheet, with one row for each module.
pub fn sheet(workspace: &Workspace) -> Table<'static> {
    grouping::sheet(workspace.analysis(), workspace.prompts().placement())
}

/// Takes in what the owners changed in a sheet, as one edit. Where the session has changed the same
/// thing since, there is a clash to settle.
pub fn merge_sheet(workspace: &mut Workspace, path: &Path) -> Result<Outcome> {
    let returned = grouping::read_sheet(path, workspace.analysis(), workspace.prompts().placement())?;
    let ours = workspace.session();
    let (mut base, mut theirs) = (ours.clone(), ours.clone());
    for change in returned.as_exported {
        // Where the past cannot be rebuilt, such as a name that another module has since, the present stands in.
        base.edit_tree(change).ok();
    }
    for change in returned.as_returned {
        theirs.edit_tree(change).map_err(|error| error.context(path.display().to_string()))?;
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let merged = merge(Versions { base: &base, ours, theirs: &theirs }, &name);
    workspace.replace(format!("Import {name}"), merged);
    let remark = match returned.warnings.len() {
        0 => String::new(),
        count => format!(", with {} in the report", counted(count, "warning")),
    };
    Arc::make_mut(&mut workspace.warnings).extend(returned.warnings);
    Ok(Outcome::edit(format!("Imported {name}{remark}"), None))
}
