//! The modules pane: the tree as rows, their drawing, and the edits and advice on them.

mod advice;
mod edits;
mod moves;
mod rows;
mod view;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use ratatui::layout::{Position, Rect};

pub use rows::{Item, Row, Shelf};

use super::actions::Pane;
use super::widgets::{Cursor, Motion};
use super::workbench::Workbench;
use crate::engine::Workspace;
use crate::grouping::{Advice, ModulePath, Occurrence};
use crate::prompt::{self, PromptId, Prompts};

#[derive(Default)]
pub struct ModulesPane {
    pub query: String,
    rows: Vec<Row>,
    cursor: Cursor,
    open: BTreeSet<Item>,
    marks: BTreeSet<Item>,
    /// Worked out when first drawn, and kept until the tree changes.
    advice: RefCell<HashMap<ModulePath, Rc<Advice>>>,
    /// How far each module has been regrouped with "finer" and "coarser".
    granularity: HashMap<ModulePath, i8>,
    list: Rect,
    shows_details: bool,
}

impl ModulesPane {
    /// Opens on the first leaf. A small tree shows all its modules, and a small leaf its components.
    pub fn new(workspace: &Workspace) -> Self {
        const SMALL_TREE: usize = 40;
        const SMALL_LEAF: usize = 6;
        let modules = &workspace.prompts().placement().modules;
        let first_leaf = modules.iter().find(|module| module.children.is_empty());
        let parents =
            modules.iter().filter(|module| !module.children.is_empty() && modules.len() <= SMALL_TREE);
        let open = parents.chain(first_leaf.filter(|leaf| leaf.entries.len() <= SMALL_LEAF));
        let mut pane =
            Self { open: open.map(|module| Item::Module(module.path.clone())).collect(), ..Self::default() };
        pane.select(
            workspace,
            &first_leaf.map_or(Item::Shelf(Shelf::Unassigned), |leaf| Item::Module(leaf.path.clone())),
        );
        pane
    }

    /// There is always a row: the overview.
    pub fn current(&self) -> &Row {
        &self.rows[self.cursor.index]
    }

    pub fn go(&mut self, motion: Motion) {
        self.cursor.go(motion, self.rows.len());
    }

    /// Puts the cursor on an item, opening what holds it and dropping a filter that hides it.
    pub fn select(&mut self, workspace: &Workspace, item: &Item) {
        if self.position(item).is_none() {
            self.query.clear();
        }
        self.open.extend(std::iter::successors(item.holder(), Item::holder));
        self.rebuild(workspace, item);
    }

    pub fn filter(&mut self, workspace: &Workspace, query: String) {
        self.query = query;
        let current = self.current().item.clone();
        match self.rebuild(workspace, &current) {
            Some(best) => self.cursor.set(best, self.rows.len()),
            None if self.query.is_empty() => self.select(workspace, &current),
            None => {}
        }
    }

    /// Follows a change of the tree or the code, staying on a module that was renamed or nested.
    pub fn catch_up(&mut self, workspace: &Workspace, before: &Prompts) {
        let now = workspace.prompts();
        let (old, new) = (before.session(), now.session());
        if old.tree == new.tree
            && old.out_of_scope == new.out_of_scope
            && Arc::ptr_eq(before.analysis(), now.analysis())
        {
            return;
        }
        self.advice.get_mut().clear();
        self.marks.clear();
        let successor = |item: &Item| match item {
            Item::Module(module) if now.placement().get(module).is_none() => {
                let id = PromptId { module: module.clone(), part: None };
                prompt::counterpart(now, before, &id).map(|id| Item::Module(id.module))
            }
            _ => None,
        };
        let reopened: Vec<Item> = self.open.iter().filter_map(successor).collect();
        self.open.extend(reopened);
        let current = self.current().item.clone();
        match successor(&current) {
            Some(renamed) => self.select(workspace, &renamed),
            None => drop(self.rebuild(workspace, &current)),
        }
    }

    pub fn clear_marks(&mut self) -> usize {
        std::mem::take(&mut self.marks).len()
    }

    /// Keeps the cursor on `stay`, or else where it was. Returns the row that matches the filter best.
    fn rebuild(&mut self, workspace: &Workspace, stay: &Item) -> Option<usize> {
        let best;
        (self.rows, best) = rows::build(workspace, &self.open, &self.query);
        self.cursor.set(self.position(stay).unwrap_or(self.cursor.index), self.rows.len());
        best
    }

    fn position(&self, item: &Item) -> Option<usize> {
        self.rows.iter().position(|row| row.item == *item)
    }

    /// The marked items, or else the current one.
    fn targets(&self) -> Vec<&Item> {
        if self.marks.is_empty() { vec![&self.current().item] } else { self.marks.iter().collect() }
    }

    fn target_modules(&self) -> Vec<ModulePath> {
        let modules = self.targets().into_iter().filter_map(|item| match item {
            Item::Module(path) if !path.is_root() => Some(path.clone()),
            _ => None,
        });
        modules.collect()
    }

    fn target_entries(&self) -> Vec<Occurrence> {
        self.targets().into_iter().filter_map(Item::occurrence).collect()
    }
}

impl Workbench {
    /// Shows the current row in the other two panes.
    pub fn follow_tree(&mut self) {
        self.narrow_terms();
        self.show_row();
    }

    /// Opens the row, closes it, or with `None` does whichever it needs. Closing a row that is not
    /// open goes to its holder.
    pub fn open_row(&mut self, open: Option<bool>) {
        let Row { item, is_open, .. } = self.modules.current().clone();
        match (is_open, open) {
            (None, None) => self.focus_on(Pane::Prompt),
            (None | Some(true), Some(true)) => {}
            (None | Some(false), Some(false)) => {
                if let Some(holder) = item.holder() {
                    self.modules.select(&self.workspace, &holder);
                    self.follow_tree();
                }
            }
            (Some(_), _) => {
                if !self.modules.open.remove(&item) {
                    self.modules.open.insert(item.clone());
                }
                self.modules.rebuild(&self.workspace, &item);
            }
        }
    }

    pub fn mark_row(&mut self) {
        let item = self.modules.current().item.clone();
        let markable = !matches!(&item, Item::Shelf(_)) && item != Item::Module(ModulePath::root());
        if markable && !self.modules.marks.remove(&item) {
            self.modules.marks.insert(item);
        }
        self.go(Pane::Modules, Motion::Lines(1));
    }

    /// A click chooses a row. On the chosen row, or on its arrow, it opens or closes it.
    pub fn click_row(&mut self, mouse: Position) {
        self.focus_on(Pane::Modules);
        let pane = &mut self.modules;
        let Some(index) = pane.cursor.row_at(pane.list, mouse, pane.rows.len()) else {
            return;
        };
        let on_arrow = usize::from(mouse.x - pane.list.x) <= 2 * pane.rows[index].depth + 2;
        let toggles = (on_arrow || index == pane.cursor.index) && pane.rows[index].is_open.is_some();
        pane.cursor.index = index;
        self.follow_tree();
        if toggles {
            self.open_row(None);
        }
    }
}
