//! Putting code into modules: by hand, by pattern, and from examples.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::advice::better_home;
use super::details::{describe, describe_modules};
use super::known::placer;
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::command::{Edited, Outcome, edit};
use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::{self, Catch, Fit, ModulePath, Occurrence, Origin, Pattern, Placement, TreeEdit};
use crate::session::Session;

/// Moves components to modules, each with how it came to be there.
pub(super) fn put(
    analysis: &Analysis,
    placement: &Placement,
    session: &mut Session,
    moves: impl IntoIterator<Item = (ComponentIndex, ModulePath, Option<Origin>)>,
) -> Result<()> {
    let listed = placement.modules.iter().rev().flat_map(|placed| {
        placed.entries.iter().filter_map(move |(id, component)| Some(((*component)?, (&placed.path, id))))
    });
    let listed: FxHashMap<_, _> = listed.collect();
    // New ids are spelled like the old, so that a CodeWiki tree stays one.
    let mut ids = placement.modules.iter().flat_map(|placed| &placed.entries).peekable();
    let is_dotted = ids.peek().is_some() && ids.all(|(id, _)| !id.as_str().contains("::"));
    let mut arrivals = BTreeMap::<ModulePath, Vec<_>>::new();
    for (component, to, origin) in moves {
        let entry = match listed.get(&component) {
            Some(&(module, id)) => Occurrence { module: module.clone(), id: id.clone() },
            None => {
                let dotted = is_dotted.then(|| analysis.dotted_id(component));
                let id = dotted.filter(|id| analysis.resolve(id) == Some(component));
                Occurrence {
                    module: ModulePath::root(),
                    id: id.unwrap_or_else(|| analysis[component].id.clone()),
                }
            }
        };
        arrivals.entry(to).or_default().push((entry, origin));
    }
    arrivals
        .into_iter()
        .try_for_each(|(to, entries)| session.edit_tree(TreeEdit::Place { entries, to }).map(drop))
}

fn unconfirmed((component, fit): (ComponentIndex, Fit)) -> (ComponentIndex, ModulePath, Option<Origin>) {
    let origin = fit.origin();
    (component, fit.module, Some(origin))
}

/// Gives the unassigned code that a pattern catches to that pattern's module.
pub fn place_matching(workspace: &Workspace, session: &mut Session) -> Result<()> {
    if session.tree.walk().iter().all(|(_, module)| module.patterns.is_empty()) {
        return Ok(());
    }
    let (analysis, placement) = (workspace.analysis(), session.placement(workspace.analysis()));
    let caught = grouping::matching(analysis, &placement, &placement.unassigned);
    put(analysis, &placement, session, caught.into_iter().map(|(component, to)| (component, to, None)))
}

/// Places the unassigned code that is `wanted`: by pattern, and else from the examples.
pub fn place_unassigned(
    workspace: &Workspace,
    session: &mut Session,
    wanted: impl Fn(&ComponentIndex) -> bool,
) -> Result<()> {
    place_matching(workspace, session)?;
    let (analysis, placement) = (workspace.analysis(), session.placement(workspace.analysis()));
    let code: Vec<_> = placement.unassigned.iter().copied().filter(wanted).collect();
    if code.is_empty() {
        return Ok(());
    }
    if session.tree.modules.is_empty() {
        let guess = grouping::first_guess(analysis, &code, &workspace.miner(), &workspace.guess_options());
        session.tree.modules = guess.modules;
        return Ok(());
    }
    let homes = placer(workspace, &placement).homes(&code);
    put(analysis, &placement, session, homes.into_iter().map(unconfirmed))
}

/// Fixes entries in modules, as one edit. Those that are there already are confirmed.
pub(super) fn by_hand(
    workspace: &mut Workspace,
    moves: Vec<(Vec<Occurrence>, ModulePath)>,
) -> Result<Outcome> {
    let first = moves.first().context("There is no home to suggest. Choose one with a move.")?.1.clone();
    let all: Vec<Occurrence> = moves.iter().flat_map(|(entries, _)| entries.clone()).collect();
    let place =
        if moves.iter().all(|(_, to)| *to == first) { first.name() } else { "their suggested modules" };
    let stays = moves.iter().all(|(entries, to)| entries.iter().all(|entry| entry.module == *to));
    let (subject, before) = (describe(workspace, &all), workspace.prompts().placement().clone());
    let summary = if stays { format!("Confirmed {subject}") } else { format!("Moved {subject} to {place}") };
    let mut by_module = BTreeMap::<_, Vec<_>>::new();
    for (entries, to) in moves {
        by_module
            .entry(to)
            .or_default()
            .extend(entries.into_iter().map(|entry| (entry, Some(Origin::ByHand))));
    }
    let outcome = edit(workspace, summary, |session| {
        by_module
            .into_iter()
            .try_for_each(|(to, entries)| session.edit_tree(TreeEdit::Place { entries, to }).map(drop))?;
        Ok((!stays).then_some(Edited::Destination(first)))
    })?;
    remember(workspace, &all);
    Ok(noting_emptied(workspace, &before, outcome))
}

/// Keeps these as the examples that similar code is offered to follow.
pub(super) fn remember(workspace: &mut Workspace, entries: &[Occurrence]) {
    workspace.just_placed =
        entries.iter().filter_map(|entry| workspace.analysis().resolve(&entry.id)).collect();
}

fn noting_emptied(workspace: &Workspace, before: &Placement, mut outcome: Outcome) -> Outcome {
    let empty = workspace.prompts().placement().modules.iter().filter(|placed| placed.is_empty());
    let emptied = empty.filter(|placed| before.get(&placed.path).is_some_and(|old| !old.is_empty()));
    let emptied: Vec<_> = emptied.map(|placed| placed.path.clone()).collect();
    if !emptied.is_empty() {
        outcome.summary += &format!(", which leaves {} empty", describe_modules(&emptied));
    }
    outcome
}

/// Moves each entry to the home suggested for it, and confirms it where it is if there is none.
pub(super) fn as_suggested(workspace: &mut Workspace, entries: Vec<Occurrence>) -> Result<Outcome> {
    let suggested = |entry: Occurrence| {
        let fit = better_home(workspace, &entry.module, workspace.analysis().resolve(&entry.id)?);
        let to = fit.map_or(entry.module.clone(), |fit| fit.module);
        (!to.is_root()).then(|| (vec![entry], to))
    };
    let moves = entries.into_iter().filter_map(suggested).collect();
    by_hand(workspace, moves)
}

/// Makes moves that a person has agreed to as a whole, so each stays unconfirmed.
pub(super) fn all_at_once(workspace: &mut Workspace, moves: Vec<(ComponentIndex, Fit)>) -> Result<Outcome> {
    let first = moves.first().context("There is nothing to move.")?.1.module.clone();
    let place = if moves.iter().all(|(_, fit)| fit.module == first) {
        first.name()
    } else {
        "their suggested modules"
    };
    let summary = format!("Moved {} to {place}", counted(moves.len(), "component"));
    let (analysis, before) = (workspace.analysis().clone(), workspace.prompts().placement().clone());
    let outcome = edit(workspace, summary, |session| {
        put(&analysis, &before, session, moves.into_iter().map(unconfirmed))?;
        Ok(Some(Edited::Destination(first)))
    })?;
    workspace.just_placed = Default::default();
    Ok(noting_emptied(workspace, &before, outcome))
}

/// The code that would follow what was last placed by hand or by a pattern, the surest first.
pub fn followers(workspace: &Workspace) -> Vec<(ComponentIndex, Fit)> {
    if workspace.just_placed.is_empty() {
        return Vec::new();
    }
    let mut followers = placer(workspace, workspace.prompts().placement()).followers(&workspace.just_placed);
    followers.sort_by_key(|(_, fit)| std::cmp::Reverse(fit.confidence));
    followers
}

/// Places all the unconfirmed code anew, from the examples as they are now.
pub(super) fn place_again(workspace: &mut Workspace) -> Result<Outcome> {
    let (analysis, before) = (workspace.analysis().clone(), workspace.prompts().placement().clone());
    let mut code: Vec<_> = before.unconfirmed().into_iter().map(|(_, component, _)| component).collect();
    ensure!(!code.is_empty(), "No placement is unconfirmed.");
    code.sort_unstable();
    code.dedup();
    let homes = placer(workspace, &before).homes(&code);
    let moved =
        homes.iter().filter(|(code, fit)| before.home(*code).is_some_and(|home| home.path != fit.module));
    let summary = format!("Placed the unconfirmed code again; {} moved", counted(moved.count(), "component"));
    let outcome = edit(workspace, summary, |session| {
        put(&analysis, &before, session, homes.into_iter().map(unconfirmed)).map(|()| None)
    })?;
    Ok(noting_emptied(workspace, &before, outcome))
}

/// Removes modules, and sends each of their components to its best home among the others.
pub(super) fn scatter(workspace: &mut Workspace, modules: Vec<ModulePath>) -> Result<Outcome> {
    let (mut session, placement) = (workspace.session().clone(), workspace.prompts().placement());
    let going: Vec<_> = placement
        .modules
        .iter()
        .rev()
        .filter(|placed| modules.iter().any(|module| placed.path.is_within(module)))
        .collect();
    ensure!(going.len() < placement.modules.len(), "No other module is left to take the code.");
    let mut code: Vec<_> = going.iter().flat_map(|placed| placed.own.iter().copied()).collect();
    code.sort_unstable();
    for placed in going {
        // An id with no code has no best home, so it goes to the parent as in a plain dissolving.
        let known = placed.entries.iter().filter(|(_, component)| component.is_some());
        let entries =
            known.map(|(id, _)| Occurrence { module: placed.path.clone(), id: id.clone() }).collect();
        session.edit_tree(TreeEdit::Remove { entries })?;
        session.edit_tree(TreeEdit::Match { module: placed.path.clone(), patterns: Vec::new() })?;
        session.edit_tree(TreeEdit::Dissolve { module: placed.path.clone() })?;
    }
    place_unassigned(workspace, &mut session, |component| code.binary_search(component).is_ok())?;
    let sent = counted(code.len(), "component");
    let summary = format!("Dissolved {}, and found a home for {sent}", describe_modules(&modules));
    workspace.replace(&summary, session);
    Ok(Outcome::edit(summary, None))
}

fn patterns(text: &str) -> Result<Vec<Pattern>> {
    grouping::split_patterns(text).map(Pattern::new).collect()
}

/// What a module would catch with these patterns, which have commas or line breaks between them.
pub fn catch(workspace: &Workspace, module: &ModulePath, text: &str) -> Result<Catch> {
    Ok(grouping::catch(workspace.analysis(), workspace.prompts().placement(), module, &patterns(text)?))
}

/// Sets a module's patterns, and brings in what they catch.
pub(super) fn set_patterns(workspace: &mut Workspace, module: ModulePath, text: &str) -> Result<Outcome> {
    let (analysis, before) = (workspace.analysis().clone(), workspace.prompts().placement().clone());
    let (patterns, Catch { mut here, arriving, .. }) = (patterns(text)?, catch(workspace, &module, text)?);
    let summary =
        format!("Set the patterns of {}; {} came in", module.name(), counted(arriving.len(), "component"));
    // What a pattern catches needs no confirming.
    let mut unsure: Vec<_> = before
        .unconfirmed()
        .into_iter()
        .filter(|(entry, ..)| entry.module == module)
        .map(|it| it.1)
        .collect();
    unsure.sort_unstable();
    here.retain(|component| unsure.binary_search(component).is_ok());
    let caught = [here, arriving].concat();
    let outcome = edit(workspace, summary, |session| {
        session.edit_tree(TreeEdit::Match { module: module.clone(), patterns })?;
        put(&analysis, &before, session, caught.iter().map(|&component| (component, module.clone(), None)))?;
        Ok(Some(Edited::Destination(module)))
    })?;
    workspace.just_placed = caught.into();
    Ok(noting_emptied(workspace, &before, outcome))
}
