//! The glossary pane: the list of terms, its drawing, and the edits on them.

mod abbreviations;
mod editor;
mod edits;
mod list;
mod view;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Position;

pub use list::TermsPane;
use list::{Scope, Selection};

use super::actions::Pane;
use super::dialogs::{Choice, Picker};
use super::jobs::Mode;
use super::modules::Item;
use super::widgets::Motion;
use super::workbench::Workbench;
use crate::glossary;

impl Workbench {
    /// Lists the terms of the tree's current row, unless the user asked for all.
    pub fn narrow_terms(&mut self) {
        let row = self.modules.current();
        let scope = match (&row.item, row.component) {
            _ if self.terms.shows_all => Scope::all(),
            (_, Some(component)) => Scope {
                name: self.workspace.analysis()[component].declared.name.to_string(),
                code: Some(vec![component]),
            },
            (Item::Module(path), _) if !path.is_root() => Scope {
                name: path.name().to_owned(),
                code: Some(self.workspace.prompts().placement().components_within(path)),
            },
            _ => Scope::all(),
        };
        self.terms.set_scope(&self.workspace, scope);
        self.mark_users();
    }

    /// Shows the current term in the other two panes.
    pub fn follow_term(&mut self) {
        self.mark_users();
        self.show_term();
    }

    fn mark_users(&mut self) {
        let term = self.terms.current().filter(|_| self.focus != Pane::Modules);
        let users = term
            .map(|term| glossary::components_using(self.workspace.analysis(), &term.identifier))
            .unwrap_or_default();
        let placement = self.workspace.prompts().placement();
        let mut modules = HashSet::new();
        for home in users.iter().filter_map(|component| placement.home(*component)) {
            if !modules.contains(&home.path) {
                modules.extend(std::iter::successors(Some(home.path.clone()), |path| {
                    (path.depth() > 1).then(|| path.parent())
                }));
            }
        }
        (self.terms.using_components, self.terms.using_modules) = (users, modules);
    }

    pub fn toggle_all_terms(&mut self) {
        self.terms.shows_all ^= true;
        self.narrow_terms();
        self.follow_term();
    }

    pub fn sort_terms(&mut self) {
        let order = self.terms.next_order(&self.workspace);
        self.follow_term();
        self.say(format!("Sorted by {}: {}.", order.name(), order.meaning()));
    }

    pub fn mark_term(&mut self) {
        self.terms.mark();
        self.go(Pane::Glossary, Motion::Lines(1));
    }

    /// A click chooses a term, and a second one edits it.
    pub fn click_term(&mut self, mouse: Position) -> Result<()> {
        let was_chosen = (self.focus == Pane::Glossary).then_some(self.terms.cursor.index);
        self.focus_on(Pane::Glossary);
        let row = self.terms.cursor.row_at(self.terms.list, mouse, self.terms.len());
        match row {
            Some(_) if row == was_chosen => return self.edit_terms(),
            Some(row) => self.terms.cursor.index = row,
            None => {}
        }
        self.follow_term();
        Ok(())
    }

    pub fn choose_selection(&mut self) {
        let fixed = |selection: Selection, detail: &str| {
            Choice::new(selection.name(), detail, move |workbench| workbench.select_terms(selection))
        };
        let choices = [
            fixed(Selection::Every, "whatever their state"),
            fixed(Selection::Unreviewed, "still a guess"),
            fixed(Selection::Reviewed, "accepted or edited"),
            Choice::new("with findings", "their definition breaks a rule", Self::select_findings),
            fixed(self.stale_selection(), "their declaration changed after the review"),
            fixed(Selection::Rejected, "accepting one brings it back"),
        ];
        self.open(Picker::new("Show the terms that are", choices));
    }

    fn stale_selection(&self) -> Selection {
        Selection::Named("stale", Arc::new(self.drift.stale_terms.iter().cloned().collect()))
    }

    pub fn list_stale_terms(&mut self) -> Result<()> {
        self.terms.shows_all = true;
        self.narrow_terms();
        self.focus_on(Pane::Glossary);
        self.say("Accepting or editing a stale term settles it.");
        self.select_terms(self.stale_selection())
    }

    fn select_findings(&mut self) -> Result<()> {
        let workspace = self.workspace.clone();
        let lint = move |_: &_| {
            let findings = workspace.linter()?.check_all(&workspace.session().glossary);
            Ok(findings.into_keys().collect())
        };
        self.jobs.start("Checking definitions", Mode::Exclusive, lint, |workbench, faulty| {
            workbench.select_terms(Selection::Named("with findings", Arc::new(faulty)))
        })
    }

    fn select_terms(&mut self, selection: Selection) -> Result<()> {
        self.terms.select(&self.workspace, selection);
        self.follow_term();
        Ok(())
    }
}
