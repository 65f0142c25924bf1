//! The glossary pane: which concepts are listed and in what order, and the commands on them.
//!
//! An edit changes a row where it stands. The list is sorted again only when the user asks for
//! another scope, selection or order, so that it never moves under the cursor.

mod abbreviations;
mod editor;
mod facts;
mod joining;
mod list;
mod selection;
mod view;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Position, Rect};

use list::{Row, TermList};

pub use editor::edit_with_definition;
pub use facts::choose_fact;
pub use selection::Selection;
pub use view::{evidence_lines, facts_line};

use super::actions::Action;
use super::awaited::Awaited;
use super::effect::{Effect, Errand};
use super::shared::Shared;
use super::widgets::{Cursor, Motion};
use crate::engine::{Difference, Entry, Order, Scope, Target, TermCommand, TermDetails, Workspace, query};

#[derive(Default)]
pub struct TermsPane {
    filter: String,
    shows_all: bool,
    scope: Scope,
    selection: Selection,
    order: Order,
    marks: BTreeSet<String>,
    cursor: Cursor,
    area: Rect,
    list: TermList,
    /// Of the current entry, once they are gathered. That may read several programs.
    details: Option<TermDetails>,
    /// The identifier whose details were last asked for.
    detailed: Option<String>,
    pub gathering: Awaited<Option<TermDetails>>,
    /// The concept whose facts were last gathered ahead of need.
    prepared: String,
}

impl TermsPane {
    pub fn update(&mut self, action: Action, shared: &Shared) -> Result<Effect> {
        Ok(match action {
            Action::EditTerm => editor::edit(shared, self.chosen())?,
            Action::SettleConcept => editor::edit(shared, vec![shared.chosen_term()?.identifier.clone()])?,
            Action::AcceptTerm => Effect::apply(TermCommand::Accept(self.chosen())),
            Action::RejectTerm => Effect::apply(TermCommand::Reject(self.target())),
            Action::FollowFact => choose_fact(shared)?,
            Action::AddTerm => editor::add(shared),
            Action::OpenConcept => self
                .set_open(true)
                .or_else(|| self.set_open(false))
                .unwrap_or_else(|| Effect::say("It has one spelling and no values.")),
            Action::JoinConcepts => joining::join(shared, self.target())?,
            Action::SplitSenses => joining::split(shared, self.row().is_some_and(|row| row.entry.is_some()))?,
            Action::GuessTerms => {
                Effect::apply_slowly("Guessing terms", TermCommand::GuessAgain, |_| Ok(Effect::Nothing))
            }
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
        match action {
            Action::AllTerms | Action::AddTerm | Action::ShowTerms => true,
            Action::OpenConcept => self.row().is_some_and(|row| self.list.is_open(row.term).is_some()),
            _ => self.row().is_some(),
        }
    }

    pub fn current(&self) -> Option<&Arc<Entry>> {
        self.row().map(|row| self.list.entry(row))
    }

    pub fn go(&mut self, motion: Motion) -> Effect {
        self.cursor.go(motion, self.list.rows.len());
        Effect::TermChosen
    }

    /// Opens or closes the current concept. `None` if it is so already, or has nothing inside.
    pub fn set_open(&mut self, is_open: bool) -> Option<Effect> {
        let row = self.row().filter(|row| self.list.is_open(row.term) == Some(!is_open))?;
        self.list.set_open(row.term, is_open);
        self.cursor.index -= row.entry.map_or(0, |at| at + 1);
        if is_open {
            self.cursor.show_next(self.list.terms[row.term].concept.entries().count());
        }
        Some(Effect::TermChosen)
    }

    /// A click chooses a term, and a second one edits it.
    pub fn click(&mut self, mouse: Position, had_focus: bool) -> Effect {
        match self.cursor.row_at(self.area, mouse, self.list.rows.len()) {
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

    /// After a review: drops the marks or, if there were none, goes from a concept to the next.
    pub fn step_on(&mut self) {
        if self.clear_marks() == 0 && self.row().is_some_and(|row| row.entry.is_none()) {
            self.next_concept();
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
        self.list.rows.is_empty() && !self.shows_all
    }

    pub fn clear_marks(&mut self) -> usize {
        std::mem::take(&mut self.marks).len()
    }

    /// Follows an edit. Only an entry that came, went or changed its concept, or new code, makes
    /// the list start afresh.
    pub fn catch_up(&mut self, workspace: &Workspace, difference: &Difference) {
        self.gathering.refresh();
        if difference.code {
            self.scope = Scope::default();
        }
        if difference.code || difference.terms.is_empty() {
            return;
        }
        if !self.list.follow(difference, |identifier| workspace.query(query::TermEntry(identifier))) {
            self.reload_in_place(workspace);
        }
    }

    /// Takes in the details that have been gathered, and gives the job that gathers those still lacking.
    pub fn ask(&mut self, shared: &Shared, are_needed: bool) -> Effect {
        let current = self.current().filter(|_| are_needed).map(|entry| entry.identifier.clone());
        if current != self.detailed {
            (self.detailed, self.details) = (current, None);
            self.gathering.refresh();
        }
        if let Some(details) = self.gathering.take() {
            self.details = details;
        }
        self.gathering.ask(|| {
            let (workspace, identifier) = (shared.workspace.clone(), self.detailed.clone());
            move || Some(workspace.query(query::TermDetails(&identifier?)))
        })
    }

    /// Has the next concept's facts gathered on another thread, since a review steps on to it.
    pub fn prepare_next(&mut self) -> Effect {
        let next = self.next_concept_row().map(|at| &self.list.entry(self.list.rows[at]).identifier);
        let Some(identifier) = next.filter(|next| **next != self.prepared).cloned() else {
            return Effect::Nothing;
        };
        self.prepared.clone_from(&identifier);
        Effect::quietly(
            Errand::NextConcept,
            move |workspace| workspace.query(query::TermDetails(&identifier)),
            |_| Effect::Nothing,
        )
    }

    fn row(&self) -> Option<Row> {
        self.list.rows.get(self.cursor.index).copied()
    }

    /// An identifier of each marked concept, or else that of the current row.
    fn chosen(&self) -> Vec<String> {
        match self.current() {
            Some(entry) if self.marks.is_empty() => vec![entry.identifier.clone()],
            _ => self.marks.iter().cloned().collect(),
        }
    }

    fn target(&self) -> Target {
        match self.row().filter(|row| row.entry.is_some() && self.marks.is_empty()) {
            Some(row) => Target::Spelling(self.list.entry(row).identifier.clone()),
            None => Target::Concepts(self.chosen()),
        }
    }

    fn mark(&mut self) -> Effect {
        if let Some(identifier) =
            self.row().map(|row| self.list.terms[row.term].concept.main().identifier.clone())
            && !self.marks.remove(&identifier)
        {
            self.marks.insert(identifier);
        }
        self.next_concept();
        Effect::TermChosen
    }

    fn mark_all(&mut self) -> Effect {
        if self.clear_marks() < self.list.matching().len() {
            self.marks = self.list.matching().map(|term| term.concept.main().identifier.clone()).collect();
        }
        Effect::Nothing
    }

    fn next_concept(&mut self) {
        self.cursor.index = self.next_concept_row().unwrap_or(self.cursor.index);
    }

    fn next_concept_row(&self) -> Option<usize> {
        (self.cursor.index + 1..self.list.rows.len()).find(|&at| self.list.rows[at].entry.is_none())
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
        let row = self.list.row_of(identifier, self.cursor.index);
        self.cursor.index = row.unwrap_or(self.cursor.index);
        row.is_some()
    }

    fn reload(&mut self, workspace: &Workspace) {
        let terms = match self.selection {
            Selection::Rejected => workspace.query(query::RejectedTerms(self.order)),
            _ => workspace.query(query::Terms(&self.scope, self.order)),
        };
        self.list.fill(terms, |term| self.selection.admits(term));
        self.apply_filter();
    }

    /// Keeps the cursor in its concept, and as far into it as it was.
    fn reload_in_place(&mut self, workspace: &Workspace) {
        let (index, row) = (self.cursor.index, self.row());
        let first = row.map(|row| self.list.terms[row.term].concept.spellings[0].identifier.clone());
        self.reload(workspace);
        let inside = row.and_then(|row| row.entry).map_or(0, |at| at + 1);
        let concept = first.and_then(|first| self.list.row_of(&first, 0));
        let own_rows =
            |at: usize| self.list.rows[at + 1..].iter().take_while(|row| row.entry.is_some()).count();
        self.cursor.set(concept.map_or(index, |at| at + inside.min(own_rows(at))), self.list.rows.len());
    }

    fn apply_filter(&mut self) {
        self.list.filter(&self.filter);
        self.cursor.index = 0;
    }
}
