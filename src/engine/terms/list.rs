//! The terms of some code, in the order in which to look at them.

use std::sync::Arc;

use rayon::prelude::*;

use crate::engine::Workspace;
use crate::engine::tree::Row;
use crate::facts::ComponentIndex;
use crate::glossary::{self, Entry};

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
        Self { name: "all terms".to_owned(), code: None }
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
            Self::Impact => "impact",
            Self::Name => "name",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Queue => "what matters most and is least sure comes first",
            Self::Confidence => "the least sure first",
            Self::Impact => "stored, shown and widely used data first",
            Self::Name => "A to Z",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Term {
    pub entry: Arc<Entry>,
    pub is_rejected: bool,
    /// How often the scope's code uses it; in the whole glossary, how many components do.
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
    let term = |entry, uses| Term { entry, is_rejected: false, uses };
    let users = |entry: &Entry| {
        analysis.names.find(&entry.identifier).map_or(1, |name| analysis.names.users(name).len() as u32)
    };
    let terms = match &scope.code {
        Some(code) => glossary::terms_in(analysis, glossary, code)
            .into_iter()
            .map(|it| term(it.entry, it.uses))
            .collect(),
        None => {
            let entries = glossary.entries().collect::<Vec<_>>().into_par_iter();
            entries.with_min_len(TERMS_PER_THREAD).map(|entry| term(entry.clone(), users(entry))).collect()
        }
    };
    sorted(workspace, terms, order)
}

pub fn rejected(workspace: &Workspace, order: Order) -> Vec<Term> {
    let entries = workspace.session().glossary.rejected().cloned();
    sorted(workspace, entries.map(|entry| Term { entry, is_rejected: true, uses: 0 }).collect(), order)
}

/// The glossary's entry, rejected or not. Its uses are not counted.
pub fn term(workspace: &Workspace, identifier: &str) -> Option<Term> {
    let glossary = &workspace.session().glossary;
    let entry = glossary.get(identifier).or_else(|| glossary.get_rejected(identifier))?.clone();
    Some(Term { entry, is_rejected: glossary.is_rejected(identifier), uses: 0 })
}

fn sorted(workspace: &Workspace, mut terms: Vec<Term>, order: Order) -> Vec<Term> {
    if order == Order::Name {
        terms.par_sort_by_cached_key(|term| term.entry.identifier.to_lowercase());
        return terms;
    }
    let miner = workspace.miner();
    let urgency = |entry: &Entry| match order {
        Order::Confidence => -entry.confidence.value(),
        Order::Queue => miner.urgency(entry).into(),
        _ => miner.impact(&entry.identifier).into(),
    };
    let mut keyed: Vec<(f64, Term)> = terms
        .into_par_iter()
        .with_min_len(TERMS_PER_THREAD)
        .map(|term| (urgency(&term.entry), term))
        .collect();
    keyed.par_sort_by(|(one, _), (other, _)| other.total_cmp(one));
    keyed.into_iter().map(|(_, term)| term).collect()
}
