//! Which terms are listed, and in what order.
//!
//! An edit changes a row where it stands. The list is sorted again only when the user asks for
//! another scope, selection or order, so that it never moves under the cursor.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use compact_str::CompactString;
use ratatui::layout::Rect;
use rayon::prelude::*;

use crate::engine::Workspace;
use crate::facts::ComponentIndex;
use crate::glossary::{self, Entry};
use crate::grouping::ModulePath;
use crate::prompt::Prompts;
use crate::tui::widgets::{Cursor, Motion, fuzzy};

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

#[derive(Clone, Debug, Default)]
pub enum Selection {
    #[default]
    Every,
    Unreviewed,
    Reviewed,
    Rejected,
    Named(&'static str, Arc<HashSet<String>>),
}

impl Selection {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Every => "all",
            Self::Unreviewed => "unreviewed",
            Self::Reviewed => "reviewed",
            Self::Rejected => "rejected",
            Self::Named(name, _) => name,
        }
    }

    fn admits(&self, entry: &Entry) -> bool {
        match self {
            Self::Every | Self::Rejected => true,
            Self::Unreviewed => !entry.is_reviewed(),
            Self::Reviewed => entry.is_reviewed(),
            Self::Named(_, identifiers) => identifiers.contains(&entry.identifier),
        }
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
    weight: u32,
    /// Its identifier and business name. Filtering a copy in the row spares a cache miss for each.
    names: [CompactString; 2],
}

impl Term {
    fn new(entry: Arc<Entry>, is_rejected: bool, weight: u32) -> Self {
        let names = [&entry.identifier, &entry.business_name].map(CompactString::new);
        Self { entry, is_rejected, weight, names }
    }
}

/// How far the review of the scope has come. Rejected terms count for neither side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub reviewed: usize,
    pub terms: usize,
    reviewed_weight: u64,
    weight: u64,
}

impl Tally {
    /// The share of the code's uses of terms that a person has reviewed.
    pub fn percent(self) -> u64 {
        (self.reviewed_weight * 100).checked_div(self.weight).unwrap_or(0)
    }
}

#[derive(Default)]
pub struct TermsPane {
    pub query: String,
    pub shows_all: bool,
    pub scope: Scope,
    pub selection: Selection,
    pub order: Order,
    pub tally: Tally,
    pub marks: BTreeSet<String>,
    pub cursor: Cursor,
    pub list: Rect,
    /// Where the current term occurs. The components are sorted.
    pub using_components: Vec<ComponentIndex>,
    pub using_modules: HashSet<ModulePath>,
    /// Every term of the scope, in order.
    terms: Vec<Term>,
    /// Positions in `terms` of those that the selection admits, and of those that also match the query.
    selected: Vec<usize>,
    shown: Vec<usize>,
}

impl TermsPane {
    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn get(&self, row: usize) -> Option<&Term> {
        self.shown.get(row).map(|position| &self.terms[*position])
    }

    pub fn current(&self) -> Option<&Arc<Entry>> {
        self.get(self.cursor.index).map(|term| &term.entry)
    }

    /// The marked terms, or else the current one.
    pub fn targets(&self) -> Vec<String> {
        match self.current() {
            Some(entry) if self.marks.is_empty() => vec![entry.identifier.clone()],
            _ => self.marks.iter().cloned().collect(),
        }
    }

    pub fn go(&mut self, motion: Motion) {
        self.cursor.go(motion, self.len());
    }

    /// Puts the cursor on a term, widening the list as far as it takes.
    pub fn reveal(&mut self, workspace: &Workspace, identifier: &str) {
        if !self.stay_on(identifier) {
            (self.query, self.selection) = Default::default();
            self.reload(workspace);
        }
        if !self.stay_on(identifier) {
            self.shows_all = true;
            self.set_scope(workspace, Scope::all());
            self.stay_on(identifier);
        }
    }

    pub fn mark(&mut self) {
        if let Some(identifier) = self.current().map(|entry| entry.identifier.clone())
            && !self.marks.remove(&identifier)
        {
            self.marks.insert(identifier);
        }
    }

    pub fn mark_all(&mut self) {
        if self.clear_marks() < self.len() {
            self.marks =
                self.shown.iter().map(|position| self.terms[*position].entry.identifier.clone()).collect();
        }
    }

    pub fn clear_marks(&mut self) -> usize {
        std::mem::take(&mut self.marks).len()
    }

    pub fn set_scope(&mut self, workspace: &Workspace, scope: Scope) {
        let old = std::mem::replace(&mut self.scope, scope);
        if old.code != self.scope.code || old.name.is_empty() {
            self.reload(workspace);
        }
    }

    pub fn select(&mut self, workspace: &Workspace, selection: Selection) {
        self.selection = selection;
        self.reload(workspace);
    }

    pub fn next_order(&mut self, workspace: &Workspace) -> Order {
        let orders = [Order::Queue, Order::Confidence, Order::Impact, Order::Name];
        self.order = orders[(self.order as usize + 1) % orders.len()];
        self.reload(workspace);
        self.order
    }

    /// Clearing the filter keeps the cursor on the term that it found.
    pub fn filter(&mut self, query: String) {
        let found = self.current().filter(|_| query.is_empty()).cloned();
        self.query = query;
        self.apply_query();
        if let Some(entry) = found {
            self.stay_on(&entry.identifier);
        }
    }

    /// Follows an edit. Only a term that came or went, or new code, makes the list start afresh.
    pub fn catch_up(&mut self, workspace: &Workspace, before: &Prompts) {
        if !Arc::ptr_eq(before.analysis(), workspace.analysis()) {
            self.scope = Scope::default();
            return;
        }
        let (old, new) = (&before.session().glossary, &workspace.session().glossary);
        let changed = new.differences(old);
        if changed.is_empty() {
            return;
        }
        let mut unlisted: rustc_hash::FxHashSet<&str> = changed.iter().map(String::as_str).collect();
        let mut gone = false;
        for term in &mut self.terms {
            if unlisted.remove(term.names[0].as_str()) {
                term.is_rejected = new.is_rejected(&term.entry.identifier);
                match new.get(&term.entry.identifier) {
                    Some(entry) => *term = Term::new(entry.clone(), term.is_rejected, term.weight),
                    None => gone |= !term.is_rejected,
                }
            }
        }
        if gone || unlisted.iter().any(|identifier| old.get(identifier).is_none()) {
            let (current, row) = (self.current().cloned(), self.cursor.index);
            self.reload(workspace);
            if !current.is_some_and(|entry| self.stay_on(&entry.identifier)) {
                self.cursor.set(row, self.len());
            }
        }
        self.count();
    }

    fn stay_on(&mut self, identifier: &str) -> bool {
        let row = self.shown.iter().position(|position| self.terms[*position].names[0] == identifier);
        self.cursor.index = row.unwrap_or(self.cursor.index);
        row.is_some()
    }

    fn reload(&mut self, workspace: &Workspace) {
        let (analysis, glossary) = (workspace.analysis(), &workspace.session().glossary);
        let is_rejected = matches!(self.selection, Selection::Rejected);
        let term = |entry: Arc<Entry>, weight| Term::new(entry, is_rejected, weight);
        let users = |entry: &Entry| {
            analysis.names.find(&entry.identifier).map_or(1, |name| analysis.names.users(name).len() as u32)
        };
        let terms: Vec<Term> = match &self.scope.code {
            _ if is_rejected => glossary.rejected().map(|entry| term(entry.clone(), 0)).collect(),
            Some(code) => glossary::terms_in(analysis, glossary, code)
                .into_iter()
                .map(|used| term(used.entry, used.uses))
                .collect(),
            None => glossary
                .entries()
                .collect::<Vec<_>>()
                .into_par_iter()
                .with_min_len(2048)
                .map(|entry| term(entry.clone(), users(entry)))
                .collect(),
        };
        self.terms = sorted(workspace, terms, self.order);
        self.selected = (0..self.terms.len())
            .filter(|position| self.selection.admits(&self.terms[*position].entry))
            .collect();
        self.count();
        self.apply_query();
    }

    fn apply_query(&mut self) {
        let terms = &self.terms;
        let ranked = fuzzy::rank(&self.query, &self.selected, |position| {
            terms[*position].names.each_ref().map(CompactString::as_str)
        });
        self.shown = ranked.into_iter().map(|index| self.selected[index]).collect();
        self.cursor.index = 0;
    }

    fn count(&mut self) {
        self.tally = Tally::default();
        for term in self.terms.iter().filter(|term| !term.is_rejected) {
            self.tally.terms += 1;
            self.tally.weight += u64::from(term.weight);
            if term.entry.is_reviewed() {
                self.tally.reviewed += 1;
                self.tally.reviewed_weight += u64::from(term.weight);
            }
        }
    }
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
    let mut keyed: Vec<(f64, Term)> =
        terms.into_par_iter().with_min_len(2048).map(|term| (urgency(&term.entry), term)).collect();
    keyed.par_sort_by(|(one, _), (other, _)| other.total_cmp(one));
    keyed.into_iter().map(|(_, term)| term).collect()
}
