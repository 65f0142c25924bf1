//! The concepts of some code, in the order in which to look at them.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Workspace;
use crate::engine::tree::Row;
use crate::facts::ComponentIndex;
use crate::glossary::{self, Concept, Entry};

/// Fewer terms than this are not worth a thread.
const TERMS_PER_THREAD: usize = 2048;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    pub name: String,
    /// `None` is the whole glossary.
    pub code: Option<Vec<ComponentIndex>>,
}

impl Scope {
    pub fn all() -> Self {
        Self { name: "all concepts".to_owned(), code: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Queue,
    Confidence,
    Impact,
    Name,
}

impl Order {
    pub fn name(self) -> &'static str {
        match self {
            Self::Queue => "review queue",
            Self::Confidence => "confidence",
            Self::Impact => "importance",
            Self::Name => "name",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Queue => "what matters most and is not yet reviewed comes first",
            Self::Confidence => "the least sure first",
            Self::Impact => "stored, shown and widely used data first",
            Self::Name => "A to Z",
        }
    }
}

/// A concept as a list shows it.
#[derive(Clone, Debug)]
pub struct Term {
    /// With its main spelling, and those of the others and of its values that the scope's code has.
    pub concept: Concept,
    pub is_rejected: bool,
    /// How often the scope's code uses its spellings.
    pub uses: u32,
}

/// The code of a row of the tree.
pub fn scope_of(workspace: &Workspace, row: &Row) -> Scope {
    let in_module = |path| workspace.prompts().placement().components_within(path);
    match row.component.map(|component| vec![component]).or_else(|| row.item.as_module().map(in_module)) {
        Some(code) => Scope { name: row.name.to_string(), code: Some(code) },
        None => Scope::all(),
    }
}

pub fn in_scope(workspace: &Workspace, scope: &Scope, order: Order) -> Vec<Term> {
    let (analysis, glossary) = (workspace.analysis(), &workspace.session().glossary);
    let used: Vec<(Arc<Entry>, u32)> = match &scope.code {
        Some(code) => {
            glossary::terms_in(analysis, glossary, code).into_iter().map(|it| (it.entry, it.uses)).collect()
        }
        None => {
            let uses =
                |entry: &Arc<Entry>| (entry.clone(), glossary::uses_in_all(analysis, &entry.identifier));
            glossary
                .entries()
                .collect::<Vec<_>>()
                .into_par_iter()
                .with_min_len(TERMS_PER_THREAD)
                .map(uses)
                .collect()
        }
    };
    let uses: FxHashMap<&str, u32> =
        used.iter().map(|(entry, uses)| (entry.identifier.as_str(), *uses)).collect();
    let absent: FxHashSet<&str> = used
        .iter()
        .map(|(entry, _)| entry.link.concept.as_str())
        .filter(|key| !uses.contains_key(key))
        .collect();
    let mut mains: Vec<&Arc<Entry>> = absent.into_iter().filter_map(|key| glossary.get(key)).collect();
    mains.retain(|main| main.link.concept == main.identifier);
    let term = |concept: Concept| {
        let counts = concept.spellings.iter().filter_map(|entry| uses.get(entry.identifier.as_str()));
        Term { uses: counts.fold(0, |sum, count| count.saturating_add(sum)), concept, is_rejected: false }
    };
    let concepts = Concept::gather(used.iter().map(|(entry, _)| entry).chain(mains));
    sorted(workspace, concepts.into_iter().map(term).collect(), order)
}

pub fn rejected(workspace: &Workspace, order: Order) -> Vec<Term> {
    let concepts = Concept::gather(workspace.session().glossary.rejected()).into_iter();
    sorted(workspace, concepts.map(|concept| Term { concept, is_rejected: true, uses: 0 }).collect(), order)
}

/// The glossary's entry, and whether it is rejected.
pub fn entry(workspace: &Workspace, identifier: &str) -> Option<(Arc<Entry>, bool)> {
    let glossary = &workspace.session().glossary;
    let entry = glossary.get(identifier).or_else(|| glossary.get_rejected(identifier))?.clone();
    Some((entry, glossary.is_rejected(identifier)))
}

fn sorted(workspace: &Workspace, mut terms: Vec<Term>, order: Order) -> Vec<Term> {
    if order == Order::Name {
        terms.par_sort_by_cached_key(|term| term.concept.name().to_lowercase());
        return terms;
    }
    let miner = workspace.miner();
    miner.prepare();
    let urgency = |concept: &Concept| match order {
        Order::Confidence => -concept.main().confidence.value(),
        Order::Queue if concept.main().is_reviewed() => -1.0,
        _ => concept.importance(|identifier| miner.impact(identifier)).into(),
    };
    let mut keyed: Vec<(f64, Term)> = terms
        .into_par_iter()
        .with_min_len(TERMS_PER_THREAD)
        .map(|term| (urgency(&term.concept), term))
        .collect();
    keyed.par_sort_by(|(one, _), (other, _)| other.total_cmp(one));
    keyed.into_iter().map(|(_, term)| term).collect()
}
