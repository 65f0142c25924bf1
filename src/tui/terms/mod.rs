//! The glossary pane: which terms are listed and in what order, and the commands on them.
//!
//! An edit changes a row where it stands. The list is sorted again only when the user asks for
//! another scope, selection or order, so that it never moves under the cursor.

mod abbreviations;
mod editor;
mod selection;
mod view;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use compact_str::CompactString;
use ratatui::layout::{Position, Rect};
use rustc_hash::FxHashSet;

pub use editor::edit_with_definition;
pub use selection::Selection;
pub use view::{evidence_lines, facts_line};

use super::actions::Action;
use super::effect::Effect;
use super::shared::Shared;
use super::widgets::{Cursor, Motion};
use crate::base::text::fuzzy;
use crate::engine::{Difference, Entry, Order, Scope, Term, TermCommand, Workspace, query};

/// How far the review of the scope has come. Rejected terms count for neither side.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    reviewed: usize,
    terms: usize,
    /// The share of the code's uses of terms that a person has reviewed.
    percent: u64,
}

#[derive(Default)]
pub struct TermsPane {
    filter: String,
    shows_all: bool,
    scope: Scope,
    selection: Selection,
    order: Order,
    tally: Tally,
    marks: BTreeSet<String>,
    cursor: Cursor,
    list: Rect,
    /// Every term of the scope, in order.
    terms: Vec<Term>,
    /// Their identifiers and business names. Filtering these copies spares a cache miss for each.
    names: Vec<[CompactString; 2]>,
    /// Positions in `terms` of those that the selection admits, and of those that also match the filter.
    selected: Vec<usize>,
    shown: Vec<usize>,
}

impl TermsPane {
    pub fn update(&mut self, action: Action, shared: &Shared) -> Result<Effect> {
        Ok(match action {
            Action::EditTerm => editor::edit(shared, self.targets())?,
            Action::AcceptTerm => Effect::apply(TermCommand::Accept(self.targets())),
            Action::RejectTerm => Effect::apply(TermCommand::Reject(self.targets())),
            Action::AddTerm => editor::add(shared),
            Action::SettleConcept => editor::settle_concept(shared)?,
            Action::SplitSenses => editor::split_senses(shared)?,
            Action::Abbreviations => abbreviations::list(),
            Action::ImportAbbreviations => abbreviations::ask_import(shared),
            Action::ShowTerms => selection::choose(shared),
            Action::AllTerms => {
                self.shows_all ^= true;
                self.follow_row(shared);
                Effect::TermChosen
            }
            Action::SortTerms => self.next_order(&shared.workspace),
            Action::MarkTerm => self.mark(),
            Action::MarkAllTerms => self.mark_all(),
            _ => Effect::Nothing,
        })
    }

    /// Whether the action has something to work on.
    pub fn allows(&self, action: Action) -> bool {
        self.current().is_some() || matches!(action, Action::AllTerms | Action::AddTerm | Action::ShowTerms)
    }

    pub fn current(&self) -> Option<&Arc<Entry>> {
        self.shown.get(self.cursor.index).map(|&position| &self.terms[position].entry)
    }

    pub fn go(&mut self, motion: Motion) -> Effect {
        self.cursor.go(motion, self.shown.len());
        Effect::TermChosen
    }

    /// A click chooses a term, and a second one edits it.
    pub fn click(&mut self, mouse: Position, had_focus: bool) -> Effect {
        match self.cursor.row_at(self.list, mouse, self.shown.len()) {
            Some(row) if had_focus && row == self.cursor.index => return Effect::Do(Action::EditTerm),
            Some(row) => self.cursor.index = row,
            None => {}
        }
        Effect::TermChosen
    }

    /// Lists the terms of the tree's chosen row, unless the user asked for all.
    pub fn follow_row(&mut self, shared: &Shared) {
        let scope = if self.shows_all { Scope::all() } else { shared.query(query::ScopeOf(&shared.row)) };
        self.set_scope(&shared.workspace, scope);
    }

    pub fn select(&mut self, workspace: &Workspace, selection: Selection) {
        self.selection = selection;
        self.reload(workspace);
    }

    pub fn list_stale(&mut self, shared: &Shared) -> Effect {
        self.shows_all = true;
        self.follow_row(shared);
        Effect::ListTerms(Selection::stale(shared))
            .and(Effect::say("Accepting or editing a stale term settles it."))
    }

    /// Puts the cursor on a term that was just edited, widening the list as far as it takes.
    pub fn reveal(&mut self, workspace: &Workspace, identifier: &str) {
        self.marks.clear();
        if !self.stay_on(identifier) {
            (self.filter, self.selection) = Default::default();
            self.reload(workspace);
        }
        if !self.stay_on(identifier) {
            self.shows_all = true;
            self.set_scope(workspace, Scope::all());
            self.stay_on(identifier);
        }
    }

    /// After a review: drops the marks or, if there were none, goes to the next term.
    pub fn step_on(&mut self) {
        if self.clear_marks() == 0 {
            self.cursor.go(Motion::Lines(1), self.shown.len());
        }
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    /// Clearing the filter keeps the cursor on the term that it found.
    pub fn set_filter(&mut self, filter: String) -> Effect {
        let found = self.current().filter(|_| filter.is_empty()).cloned();
        self.filter = filter;
        self.apply_filter();
        if let Some(entry) = found {
            self.stay_on(&entry.identifier);
        }
        Effect::TermChosen
    }

    /// Whether the list is empty, though the whole glossary might have a match.
    pub fn finds_nothing_here(&self) -> bool {
        self.shown.is_empty() && !self.shows_all
    }

    pub fn clear_marks(&mut self) -> usize {
        std::mem::take(&mut self.marks).len()
    }

    /// Follows an edit. Only a term that came or went, or new code, makes the list start afresh.
    pub fn catch_up(&mut self, workspace: &Workspace, difference: &Difference) {
        if difference.code {
            self.scope = Scope::default();
        }
        if difference.code || difference.terms.is_empty() {
            return;
        }
        let mut unlisted: FxHashSet<&str> = difference.terms.iter().map(String::as_str).collect();
        let mut is_one_gone = false;
        for (term, names) in self.terms.iter_mut().zip(&mut self.names) {
            if unlisted.remove(names[0].as_str()) {
                match workspace.query(query::Term(&names[0])) {
                    Some(now) => (*names, *term) = (names_of(&now), Term { uses: term.uses, ..now }),
                    None => is_one_gone = true,
                }
            }
        }
        if is_one_gone || difference.new_terms.iter().any(|new| unlisted.contains(new.as_str())) {
            let (current, row) = (self.current().cloned(), self.cursor.index);
            self.reload(workspace);
            if !current.is_some_and(|entry| self.stay_on(&entry.identifier)) {
                self.cursor.set(row, self.shown.len());
            }
        }
        self.count();
    }

    /// The marked terms, or else the current one.
    fn targets(&self) -> Vec<String> {
        match self.current() {
            Some(entry) if self.marks.is_empty() => vec![entry.identifier.clone()],
            _ => self.marks.iter().cloned().collect(),
        }
    }

    fn mark(&mut self) -> Effect {
        if let Some(identifier) = self.current().map(|entry| entry.identifier.clone())
            && !self.marks.remove(&identifier)
        {
            self.marks.insert(identifier);
        }
        self.go(Motion::Lines(1))
    }

    fn mark_all(&mut self) -> Effect {
        if self.clear_marks() < self.shown.len() {
            self.marks = self.shown.iter().map(|&position| self.names[position][0].to_string()).collect();
        }
        Effect::Nothing
    }

    fn next_order(&mut self, workspace: &Workspace) -> Effect {
        let orders = [Order::Queue, Order::Confidence, Order::Impact, Order::Name];
        self.order = orders[(self.order as usize + 1) % orders.len()];
        self.reload(workspace);
        Effect::TermChosen.and(Effect::Say(format!(
            "Sorted by {}: {}.",
            self.order.name(),
            self.order.meaning()
        )))
    }

    fn set_scope(&mut self, workspace: &Workspace, scope: Scope) {
        let old = std::mem::replace(&mut self.scope, scope);
        if old.code != self.scope.code || old.name.is_empty() {
            self.reload(workspace);
        }
    }

    fn stay_on(&mut self, identifier: &str) -> bool {
        let row = self.shown.iter().position(|&position| self.names[position][0] == identifier);
        self.cursor.index = row.unwrap_or(self.cursor.index);
        row.is_some()
    }

    fn reload(&mut self, workspace: &Workspace) {
        self.terms = match self.selection {
            Selection::Rejected => workspace.query(query::RejectedTerms(self.order)),
            _ => workspace.query(query::Terms(&self.scope, self.order)),
        };
        self.names = self.terms.iter().map(names_of).collect();
        let admitted = |position: &usize| self.selection.admits(&self.terms[*position].entry);
        self.selected = (0..self.terms.len()).filter(admitted).collect();
        self.count();
        self.apply_filter();
    }

    fn apply_filter(&mut self) {
        let names = &self.names;
        let ranked = fuzzy::rank(&self.filter, &self.selected, |&position| {
            names[position].each_ref().map(|it| it.as_str())
        });
        self.shown = ranked.into_iter().map(|index| self.selected[index]).collect();
        self.cursor.index = 0;
    }

    fn count(&mut self) {
        let (mut tally, mut uses, mut reviewed_uses) = (Tally::default(), 0, 0);
        for term in self.terms.iter().filter(|term| !term.is_rejected) {
            tally.terms += 1;
            uses += u64::from(term.uses);
            if term.entry.is_reviewed() {
                tally.reviewed += 1;
                reviewed_uses += u64::from(term.uses);
            }
        }
        self.tally = Tally { percent: 100 * reviewed_uses / uses.max(1), ..tally };
    }
}

fn names_of(term: &Term) -> [CompactString; 2] {
    [&term.entry.identifier, &term.entry.business_name].map(CompactString::new)
}
