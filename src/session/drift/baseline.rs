//! A session's fingerprints held against today's code.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::declared::Declarations;
use super::fingerprints::{Fingerprints, sketch};
use super::moves::{self, Stray};
use crate::base::text::counted;
use crate::facts::{Analysis, ComponentId, ComponentIndex};
use crate::glossary::Glossary;
use crate::grouping::Placement;
use crate::session::Session;

/// The changes to the code that nobody has settled yet. Each list is in a stable order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Drift {
    /// Came since the save, and is neither placed nor out of scope. Code that the release which saved
    /// could not read is left out, since it may have been there all along.
    pub new: Vec<ComponentIndex>,
    /// Ids in the tree that match no code.
    pub missing: Vec<ComponentId>,
    /// The tree has followed these already; a save settles them.
    pub moved: Vec<Move>,
    /// Reviewed terms whose declaration changed or went. Accepting one again settles it.
    pub stale_terms: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Move {
    pub from: ComponentId,
    pub to: ComponentId,
}

impl Drift {
    pub fn is_empty(&self) -> bool {
        self.new.is_empty() && self.missing.is_empty() && self.moved.is_empty() && self.stale_terms.is_empty()
    }

    /// "1 new component, 2 stale terms".
    pub fn counts(&self) -> String {
        let counts = [
            (self.new.len(), "new component"),
            (self.missing.len(), "missing component"),
            (self.moved.len(), "moved component"),
            (self.stale_terms.len(), "stale term"),
        ];
        let parts =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
        parts.collect::<Vec<_>>().join(", ")
    }
}

/// What changed between a set of fingerprints and one analysis. Every method takes that analysis.
#[derive(Debug, Default)]
pub struct Baseline {
    fingerprints: Arc<Fingerprints>,
    /// The reviews that the fingerprints vouch for. A later one was made with today's code in view.
    glossary: Glossary,
    arrived: FxHashSet<ComponentIndex>,
    /// Old id to new, as the session spells them.
    moves: BTreeMap<ComponentId, ComponentId>,
    stale: OnceLock<Vec<String>>,
}

impl Baseline {
    /// With no fingerprints, all code that `session` does not list counts as new.
    pub fn new(fingerprints: Option<Arc<Fingerprints>>, analysis: &Analysis, session: &Session) -> Self {
        let fingerprints = fingerprints.unwrap_or_default();
        let unknown =
            analysis.indices().filter(|&index| !fingerprints.components.contains_key(&analysis[index].id));
        let mut baseline = Self {
            arrived: unknown.collect(),
            fingerprints,
            glossary: session.glossary.clone(),
            ..Self::default()
        };
        if !baseline.arrived.is_empty() && !baseline.fingerprints.components.is_empty() {
            baseline.find_moves(analysis, session);
        }
        baseline
    }

    fn find_moves(&mut self, analysis: &Analysis, session: &Session) {
        let mut listed = session.listed_ids();
        listed.extend(session.out_of_scope.keys().cloned());
        let present: FxHashSet<_> = analysis.components.iter().map(|component| &component.id).collect();
        let gone = self.fingerprints.components.iter().filter(|(id, _)| !present.contains(id));
        let gone: Vec<_> = gone.map(|(id, &sketch)| Stray { id: id.clone(), sketch }).collect();
        if gone.is_empty() {
            return;
        }
        // The id of a component that went may still resolve, loosely, to a namesake.
        let went: FxHashSet<_> = gone.iter().map(|stray| &stray.id).collect();
        let stayed = listed.iter().filter(|id| !went.contains(self.fingerprints.meaning(id)));
        let placed: FxHashSet<_> = stayed.filter_map(|id| analysis.resolve(id)).collect();
        let came = self.arrived.difference(&placed);
        let came: Vec<_> = came
            .map(|&index| Stray { id: analysis[index].id.clone(), sketch: sketch(analysis, index) })
            .collect();
        let pairs = moves::pair(&gone, &came);

        for index in pairs.values().filter_map(|new| analysis.resolve(new)) {
            self.arrived.remove(&index);
        }
        for id in listed {
            let old = self.fingerprints.meaning(&id);
            if let Some(new) = pairs.get(old).and_then(|new| analysis.resolve(new)) {
                self.moves.insert(id.clone(), spelled_like(&id, old, analysis, new));
            }
        }
    }

    /// Points the session's ids at the code that they have moved to.
    pub fn follow(&self, session: &mut Session) {
        moves::respell(session, &self.moves);
    }

    /// `session` has followed this baseline, and `placement` is its own.
    pub fn drift(&self, analysis: &Analysis, session: &Session, placement: &Placement) -> Drift {
        let entries = placement.modules.iter().flat_map(|module| &module.entries);
        let lost = entries.filter(|(id, code)| code.is_none() && !session.out_of_scope.contains_key(id));
        let missing: BTreeSet<_> = lost.map(|(id, _)| id.clone()).collect();
        let is_placed = |id| analysis.resolve(id).is_some_and(|index| placement.home(index).is_some());
        let moved = self.moves.iter().filter(|(_, to)| is_placed(to));
        let arrived = placement.unassigned.iter().copied().filter(|index| self.arrived.contains(index));
        Drift {
            new: arrived.filter(|&index| !self.fingerprints.could_not_hold(analysis, index)).collect(),
            missing: missing.into_iter().collect(),
            moved: moved.map(|(from, to)| Move { from: from.clone(), to: to.clone() }).collect(),
            stale_terms: self.stale_terms(analysis, &session.glossary).cloned().collect(),
        }
    }

    fn stale_terms(&self, analysis: &Analysis, glossary: &Glossary) -> impl Iterator<Item = &String> {
        let stale = self.stale.get_or_init(|| self.find_stale_terms(analysis));
        stale.iter().filter(|identifier| match (self.glossary.get(identifier), glossary.get(identifier)) {
            (Some(before), Some(now)) => now.is_reviewed() && now.reviewed == before.reviewed,
            _ => false,
        })
    }

    fn find_stale_terms(&self, analysis: &Analysis) -> Vec<String> {
        let reviewed = self.glossary.entries().filter(|entry| entry.is_reviewed());
        let known: Vec<_> =
            reviewed.filter_map(|entry| self.fingerprints.terms.get_key_value(&entry.identifier)).collect();
        if known.is_empty() {
            return Vec::new();
        }
        let declarations = Declarations::of(analysis);
        let stale =
            known.into_iter().filter(|(identifier, declared)| !declarations.still_hold(identifier, declared));
        stale.map(|(identifier, _)| identifier.clone()).collect()
    }

    /// The fingerprints to save with `session`. A stale term keeps its old one, and so stays stale.
    pub fn fingerprints(&self, analysis: &Analysis, session: &Session) -> Fingerprints {
        let mut taken = Fingerprints::take(analysis, session, &self.fingerprints);
        for identifier in self.stale_terms(analysis, &session.glossary) {
            taken.terms.insert(identifier.clone(), self.fingerprints.terms[identifier].clone());
        }
        taken
    }

    /// The baseline for a later analysis of the same folder, with all unsettled drift carried over.
    pub fn carried_to(&self, later: &Analysis, analysis: &Analysis, session: &Session) -> Self {
        let mut fingerprints = self.fingerprints(analysis, session);
        if !self.fingerprints.components.is_empty() {
            fingerprints.readers = self.fingerprints.readers;
        }
        for index in
            session.placement(analysis).unassigned.iter().filter(|index| self.arrived.contains(index))
        {
            fingerprints.components.remove(&analysis[*index].id);
        }
        let mut next = Self::new(Some(Arc::new(fingerprints)), later, session);
        let step = next.moves.clone();
        for (from, via) in &self.moves {
            next.moves.insert(from.clone(), step.get(via).unwrap_or(via).clone());
        }
        next.moves.retain(|from, to| from != to);
        next
    }
}

/// The id of `new` in the style of `id`, which stood for `old`, naming the same member if it can.
fn spelled_like(
    id: &ComponentId,
    old: &ComponentId,
    analysis: &Analysis,
    new: ComponentIndex,
) -> ComponentId {
    let owner = if id.as_str().contains("::") { analysis[new].id.clone() } else { analysis.dotted_id(new) };
    let member = id.as_str().rsplit_once(&format!("{}.", moves::split(old).1)).map(|(_, member)| member);
    let member =
        member.filter(|member| analysis[new].declared.members.iter().any(|held| held.name == *member));
    member.map_or(owner.clone(), |member| format!("{owner}.{member}").as_str().into())
}
