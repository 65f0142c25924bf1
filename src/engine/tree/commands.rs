//! What a person can do to the tree. Each command is one step to undo.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::details::{describe, describe_modules};
use super::{maps, placing};
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::command::{Edited, Outcome, edit};
use crate::facts::ComponentIndex;
use crate::grouping::{self, Fit, GuessOptions, Module, ModulePath, Occurrence, Origin, OtherMap, TreeEdit};

#[derive(Clone, Debug)]
pub enum TreeCommand {
    /// Places entries by hand, which fixes them there.
    Move {
        entries: Vec<Occurrence>,
        to: ModulePath,
    },
    /// Moves each entry to the home suggested for it, or else confirms it where it is.
    MoveAsSuggested(Vec<Occurrence>),
    /// Makes moves that were offered together, and leaves each unconfirmed.
    MoveAll(Vec<(ComponentIndex, Fit)>),
    PlaceUnassigned,
    /// Places the unconfirmed code anew, from the examples as they are now.
    PlaceAgain,
    /// Sets a module's patterns, with commas between them, and brings in what they catch.
    Match {
        module: ModulePath,
        patterns: String,
    },
    /// Replaces the tree with the modules of a typed list, and places all the code.
    FromNames(String),
    UseMap(OtherMap),
    ImportSheet(PathBuf),
    /// Dissolves modules, and sends each of their components to its best home.
    Scatter(Vec<ModulePath>),
    PutOutOfScope {
        entries: Vec<Occurrence>,
        reason: String,
    },
    /// Takes entries whose code is gone out of the tree.
    Drop(Vec<Occurrence>),
    New {
        parent: ModulePath,
        name: String,
        entries: Vec<Occurrence>,
    },
    Rename {
        module: ModulePath,
        name: String,
    },
    Note {
        module: ModulePath,
        note: String,
    },
    /// Accepts the modules or, if all of them are accepted, withdraws that.
    ToggleAccepted(Vec<ModulePath>),
    Merge {
        modules: Vec<ModulePath>,
        into: ModulePath,
    },
    /// Has the first guess give a module new children. The root regroups all code in scope.
    Regroup {
        module: ModulePath,
        granularity: i8,
        aim: Regrouping,
    },
    Dissolve(Vec<ModulePath>),
    /// Nests under the sibling above, or below for the first of its level.
    Nest(Vec<ModulePath>),
    Lift(Vec<ModulePath>),
    Reparent {
        modules: Vec<ModulePath>,
        parent: ModulePath,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regrouping {
    Afresh,
    Finer,
    Coarser,
}

pub fn perform(workspace: &mut Workspace, command: TreeCommand) -> Result<Outcome> {
    match command {
        TreeCommand::Move { entries, to } => placing::by_hand(workspace, vec![(entries, to)]),
        TreeCommand::MoveAsSuggested(entries) => placing::as_suggested(workspace, entries),
        TreeCommand::MoveAll(moves) => placing::all_at_once(workspace, moves),
        TreeCommand::PlaceUnassigned => {
            let count = counted(workspace.prompts().placement().unassigned.len(), "component");
            let mut placed = workspace.session().clone();
            placing::place_unassigned(workspace, &mut placed, |_| true)?;
            workspace.replace(format!("Place {count}"), placed);
            Ok(Outcome::edit(format!("Placed {count}"), None))
        }
        TreeCommand::PlaceAgain => placing::place_again(workspace),
        TreeCommand::Match { module, patterns } => placing::set_patterns(workspace, module, &patterns),
        TreeCommand::FromNames(text) => maps::from_names(workspace, &text),
        TreeCommand::UseMap(map) => maps::use_map(workspace, map),
        TreeCommand::ImportSheet(path) => maps::merge_sheet(workspace, &path),
        TreeCommand::Scatter(modules) => placing::scatter(workspace, deepest_first(modules)?),
        TreeCommand::PutOutOfScope { entries, reason } => {
            let summary = format!("Marked {} out of scope", describe(workspace, &entries));
            edit(workspace, summary, |session| session.set_out_of_scope(&entries, &reason).map(|()| None))
        }
        TreeCommand::Drop(entries) => {
            let summary = format!("Dropped {}", counted(entries.len(), "missing component"));
            edit(workspace, summary, |session| session.edit_tree(TreeEdit::Remove { entries }).map(|_| None))
        }
        TreeCommand::New { parent, name, entries } => {
            let (summary, to) = (format!("Made the module {name}"), parent.child(name.trim()));
            let fixed = entries.iter().map(|entry| (entry.clone(), Some(Origin::ByHand))).collect();
            let edits =
                [TreeEdit::New { parent, name, entries: Vec::new() }, TreeEdit::Place { entries: fixed, to }];
            let outcome = edit_modules(workspace, summary, edits)?;
            placing::remember(workspace, &entries);
            Ok(outcome)
        }
        TreeCommand::Rename { module, name } => {
            let summary = format!("Renamed {} to {name}", module.name());
            edit_modules(workspace, summary, [TreeEdit::Rename { module, name }])
        }
        TreeCommand::Note { module, note } => {
            let summary = format!("Edited the note on {}", module.name());
            edit_modules(workspace, summary, [TreeEdit::Note { module, note }])
        }
        TreeCommand::ToggleAccepted(modules) => toggle_accepted(workspace, deepest_first(modules)?),
        TreeCommand::Merge { modules, into } => {
            let summary = format!("Merged {} into {}", describe_modules(&modules), into.name());
            edit_modules(workspace, summary, [TreeEdit::Merge { modules, into }])
        }
        TreeCommand::Regroup { module, granularity, aim } => regroup(workspace, module, granularity, aim),
        TreeCommand::Dissolve(modules) => dissolve(workspace, deepest_first(modules)?),
        TreeCommand::Nest(modules) => nest(workspace, deepest_first(modules)?),
        TreeCommand::Lift(modules) => {
            let modules = deepest_first(modules)?;
            ensure!(modules[0].depth() > 1, "{} is already at the top level.", modules[0].name());
            let parent = modules[0].parent().parent();
            reparent(workspace, modules, &parent)
        }
        TreeCommand::Reparent { modules, parent } => reparent(workspace, deepest_first(modules)?, &parent),
    }
}

/// In this order, editing one module leaves the paths of the rest as they are. Never empty.
fn deepest_first(mut modules: Vec<ModulePath>) -> Result<Vec<ModulePath>> {
    ensure!(!modules.is_empty(), "Choose a module first.");
    modules.sort_by_key(|module| Reverse(module.depth()));
    Ok(modules)
}

/// Makes these changes as one edit, of the module that the last one made or changed.
fn edit_modules(
    workspace: &mut Workspace,
    summary: String,
    edits: impl IntoIterator<Item = TreeEdit>,
) -> Result<Outcome> {
    edit(workspace, summary, |session| {
        edits.into_iter().try_fold(None, |_, edit| Ok(Some(Edited::Module(session.edit_tree(edit)?))))
    })
}

fn toggle_accepted(workspace: &mut Workspace, modules: Vec<ModulePath>) -> Result<Outcome> {
    let tree = &workspace.session().tree;
    let withdraws = modules.iter().all(|path| tree.get(path).is_some_and(|module| module.accepted.is_some()));
    let sign_off = (!withdraws).then(|| workspace.sign_off());
    let verb = if withdraws { "Withdrew the acceptance of" } else { "Accepted" };
    let summary = format!("{verb} {}", describe_modules(&modules));
    let edits = modules.into_iter().map(|module| TreeEdit::Accept { module, sign_off: sign_off.clone() });
    edit_modules(workspace, summary, edits)
}

fn regroup(
    workspace: &mut Workspace,
    module: ModulePath,
    granularity: i8,
    aim: Regrouping,
) -> Result<Outcome> {
    let children = guess_children(workspace, &module, granularity);
    ensure!(children.len() > 1 || module.is_root(), "{} has too little code to split.", module.name());
    let name = if module.is_root() { "the tree" } else { module.name() };
    let summary = match aim {
        Regrouping::Afresh if module.is_root() => "Regrouped the tree".to_owned(),
        Regrouping::Afresh => format!("Split {name}"),
        Regrouping::Finer => format!("Regrouped {name} into finer modules"),
        Regrouping::Coarser => format!("Regrouped {name} into coarser modules"),
    };
    edit_modules(workspace, summary, [TreeEdit::Regroup { module, children }])
}

fn guess_children(workspace: &Workspace, module: &ModulePath, granularity: i8) -> Vec<Arc<Module>> {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    let mut components = placement.components_within(module);
    let mut options = GuessOptions { granularity, ..workspace.guess_options() };
    let guess = if module.is_root() {
        components.extend(&placement.unassigned);
        components.sort_unstable();
        grouping::first_guess(analysis, &components, &workspace.miner(), &options).modules
    } else {
        options.max_depth = options.max_depth.map(|depth| depth.saturating_sub(module.depth() as u32).max(1));
        grouping::split(analysis, &components, &workspace.miner(), &options)
    };
    placement.in_own_spelling(analysis, module, &guess)
}

fn dissolve(workspace: &mut Workspace, modules: Vec<ModulePath>) -> Result<Outcome> {
    let placement = workspace.prompts().placement();
    let has_code = |module| placement.get(module).is_some_and(|placed| !placed.own.is_empty());
    let unassigns = modules.iter().any(|module| module.depth() == 1 && has_code(module));
    let remark = if unassigns { "; its code is now unassigned" } else { "" };
    edit(workspace, format!("Dissolved {}{remark}", describe_modules(&modules)), |session| {
        for module in modules {
            session.edit_tree(TreeEdit::Dissolve { module })?;
        }
        Ok(None)
    })
}

fn nest(workspace: &mut Workspace, modules: Vec<ModulePath>) -> Result<Outcome> {
    let paths = workspace.prompts().placement().modules.iter().map(|placed| &placed.path);
    let siblings: Vec<_> = paths.filter(|path| path.parent() == modules[0].parent()).collect();
    let (above, below) =
        siblings.split_at(siblings.iter().position(|path| modules.contains(path)).unwrap_or(0));
    let neighbour = above.last().or_else(|| below.iter().find(|path| !modules.contains(path)));
    let parent = (*neighbour.context("It has no neighbour to nest under.")?).clone();
    reparent(workspace, modules, &parent)
}

fn reparent(workspace: &mut Workspace, modules: Vec<ModulePath>, parent: &ModulePath) -> Result<Outcome> {
    let place =
        if parent.is_root() { "to the top level".to_owned() } else { format!("under {}", parent.name()) };
    let summary = format!("Moved {} {place}", describe_modules(&modules));
    let edits = modules.into_iter().map(|module| TreeEdit::Reparent { module, parent: parent.clone() });
    edit_modules(workspace, summary, edits)
}
