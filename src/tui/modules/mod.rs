//! The modules pane: the tree as rows, their drawing, and the commands on them.

mod edits;
mod placing;
mod view;

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use ratatui::layout::{Position, Rect};

use super::actions::{Action, Pane};
use super::effect::Effect;
use super::shared::Shared;
use super::widgets::{Cursor, Motion};
use crate::engine::{
    Difference, Fit, Item, ModulePath, Occurrence, Regrouping, Row, Shelf, Snapshot, TreeCommand, Workspace,
    query,
};

#[derive(Default)]
pub struct ModulesPane {
    filter: String,
    /// Whether the rows are the placements to confirm, and not the tree.
    is_reviewing: bool,
    rows: Vec<Row>,
    cursor: Cursor,
    open: BTreeSet<Item>,
    marks: BTreeSet<Item>,
    /// How far each module has been regrouped with "finer" and "coarser".
    granularity: HashMap<ModulePath, i8>,
    list: Rect,
    shows_details: bool,
}

impl ModulesPane {
    /// Opens on the overview. A small tree shows all its modules, and a small first leaf its components.
    pub fn new(workspace: &Workspace) -> Self {
        const SMALL_TREE: usize = 20;
        const SMALL_LEAF: usize = 6;
        let modules = workspace.query(query::Modules);
        let first_leaf = modules.iter().find(|module| module.is_leaf && module.path.depth() == 1);
        let parents = modules.iter().filter(|module| !module.is_leaf);
        let open = parents.chain(first_leaf.filter(|leaf| leaf.components <= SMALL_LEAF));
        let open =
            open.filter(|_| modules.len() <= SMALL_TREE).map(|module| Item::Module(module.path.clone()));
        let mut pane = Self { open: open.collect(), ..Self::default() };
        pane.rebuild(workspace, &Item::Module(ModulePath::root()));
        pane
    }

    pub fn update(&mut self, action: Action, shared: &Shared) -> Result<Effect> {
        Ok(match action {
            Action::OpenRow => self.open_row(&shared.workspace, None),
            Action::Right | Action::Left => self.open_row(&shared.workspace, Some(action == Action::Right)),
            Action::MarkRow => self.mark(),
            Action::Move => self.ask_move()?,
            Action::Rename => self.ask_rename()?,
            Action::AcceptModule => self.accept(),
            Action::NewModule => self.ask_new_module(shared),
            Action::Merge => self.merge()?,
            Action::Split if self.marks.iter().any(|item| item.occurrence().is_some()) => {
                self.ask_new_module(shared)
            }
            Action::Split => self.regroup(self.current_module()?, 0, Regrouping::Afresh),
            Action::Regroup => {
                let granularity = shared.query(query::Status).settings.granularity;
                self.regroup(ModulePath::root(), granularity, Regrouping::Afresh)
            }
            Action::Finer => self.change_granularity(shared, Regrouping::Finer),
            Action::Coarser => self.change_granularity(shared, Regrouping::Coarser),
            Action::Dissolve => self.dissolve(shared),
            Action::Note => self.ask_note(shared)?,
            Action::Scope => self.toggle_scope(shared)?,
            Action::Nest => Effect::apply(TreeCommand::Nest(self.target_modules())),
            Action::Lift => Effect::apply(TreeCommand::Lift(self.target_modules())),
            Action::Advice => placing::list_advice(),
            Action::Review => self.toggle_review(shared)?,
            Action::MarkMatches => self.mark_matches()?,
            Action::Follow => placing::offer_followers(),
            Action::NameModules => placing::ask_names(shared),
            Action::Patterns => placing::ask_patterns(shared, self.current_module()?),
            Action::OtherMaps => placing::offer_maps(),
            Action::ImportModules => placing::ask_import_sheet(shared),
            Action::Scatter => {
                Effect::apply_slowly("Placing", TreeCommand::Scatter(self.target_modules()), |_| {
                    Ok(Effect::Nothing)
                })
            }
            Action::PlaceAgain => {
                Effect::apply_slowly("Placing", TreeCommand::PlaceAgain, |_| Ok(Effect::Nothing))
            }
            _ => Effect::Nothing,
        })
    }

    /// The actions that matter most now, for the footer.
    pub fn offers(&self, shared: &Shared) -> Vec<Action> {
        use Action as A;
        let row = self.current();
        let own: &[Action] = match &row.item {
            _ if self.marks.iter().any(|item| item.as_module().is_some()) => {
                &[A::Merge, A::AcceptModule, A::Cancel, A::Move, A::Scatter]
            }
            _ if !self.marks.is_empty() => &[A::Move, A::NewModule, A::AcceptModule, A::Cancel, A::Scope],
            _ if self.is_reviewing => {
                &[A::AcceptModule, A::Move, A::Follow, A::Cancel, A::PlaceAgain, A::Filter]
            }
            Item::Module(path) if path.is_root() => {
                &[A::NameModules, A::OtherMaps, A::Advice, A::Filter, A::Projection]
            }
            Item::Module(_) => &[A::AcceptModule, A::Rename, A::Merge, A::NextTab, A::Patterns, A::Filter],
            Item::Entry(_) if row.component.is_none() => &[A::Dissolve],
            Item::Entry(_) => &[A::Move, A::AcceptModule, A::MarkRow, A::Filter, A::Scope],
            Item::OutOfScope(_) => &[A::Scope, A::Move],
            Item::Shelf(Shelf::Unassigned) => &[A::AcceptModule],
            Item::Shelf(_) => &[],
        };
        let is_plain = self.marks.is_empty() && !self.is_reviewing && self.filter.is_empty();
        let first = [
            (self.marks.is_empty() && !self.filter.is_empty()).then_some(A::MarkMatches),
            (is_plain && shared.query(query::UnconfirmedCount) > 0).then_some(A::Review),
            (is_plain && row.is_open == Some(false)).then_some(A::OpenRow),
        ];
        first.into_iter().flatten().chain(own.iter().copied()).collect()
    }

    pub fn is_reviewing(&self) -> bool {
        self.is_reviewing
    }

    /// There is always a row: the overview.
    pub fn current(&self) -> &Row {
        &self.rows[self.cursor.index]
    }

    pub fn go(&mut self, motion: Motion) -> Effect {
        self.cursor.go(motion, self.rows.len());
        Effect::RowChosen
    }

    /// A click chooses a row. On the chosen row, or on its arrow, it opens or closes it.
    pub fn click(&mut self, mouse: Position) -> Effect {
        let Some(index) = self.cursor.row_at(self.list, mouse, self.rows.len()) else {
            return Effect::Nothing;
        };
        let on_arrow = usize::from(mouse.x - self.list.x) <= 2 * self.rows[index].depth + 2;
        let toggles = (on_arrow || index == self.cursor.index) && self.rows[index].is_open.is_some();
        self.cursor.index = index;
        Effect::RowChosen.and(if toggles { Effect::Do(Action::OpenRow) } else { Effect::Nothing })
    }

    /// Puts the cursor on an item, opening what holds it and dropping a filter that hides it.
    pub fn select(&mut self, workspace: &Workspace, item: &Item) {
        if self.position(item).is_none() {
            self.filter.clear();
            self.is_reviewing = false;
        }
        self.open.extend(std::iter::successors(item.holder(), Item::holder));
        self.rebuild(workspace, item);
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn set_filter(&mut self, workspace: &Workspace, filter: String) -> Effect {
        self.filter = filter;
        let current = self.current().item.clone();
        match self.rebuild(workspace, &current) {
            Some(best) => self.cursor.set(best, self.rows.len()),
            None if self.filter.is_empty() && !self.is_reviewing => self.select(workspace, &current),
            None => {}
        }
        Effect::RowChosen
    }

    /// Follows a change of the tree or the code, staying on a module that was renamed or nested.
    pub fn catch_up(&mut self, workspace: &Workspace, before: &Snapshot, difference: &Difference) {
        if !difference.tree && !difference.code {
            return;
        }
        self.marks.clear();
        let renamed =
            |item: &Item| workspace.query(query::Renamed(before, item.as_module()?)).map(Item::Module);
        let reopened: Vec<Item> = self.open.iter().filter_map(renamed).collect();
        self.open.extend(reopened);
        let current = self.current().item.clone();
        match renamed(&current) {
            Some(renamed) => self.select(workspace, &renamed),
            None => drop(self.rebuild(workspace, &current)),
        }
    }

    pub fn clear_marks(&mut self) -> usize {
        std::mem::take(&mut self.marks).len()
    }

    fn mark(&mut self) -> Effect {
        let item = self.current().item.clone();
        let markable = item.as_module().is_some() || item.occurrence().is_some();
        if markable && !self.marks.remove(&item) {
            self.marks.insert(item);
        }
        self.go(Motion::Lines(1))
    }

    /// Marks the components that match or, if none does, the modules. With no filter, it marks the rows
    /// beside the current one.
    fn mark_matches(&mut self) -> Result<Effect> {
        let (is_listing, holder) =
            (self.is_reviewing || !self.filter.is_empty(), self.current().item.holder());
        let rows = self
            .rows
            .iter()
            .filter(|row| if is_listing { row.is_match } else { row.item.holder() == holder });
        let (entries, others): (Vec<_>, Vec<_>) =
            rows.map(|row| &row.item).partition(|item| item.occurrence().is_some());
        let items = if entries.is_empty() {
            others.into_iter().filter(|item| item.as_module().is_some()).collect()
        } else {
            entries
        };
        ensure!(!items.is_empty(), "Nothing matches.");
        if items.iter().all(|item| self.marks.contains(*item)) {
            items.into_iter().for_each(|item| _ = self.marks.remove(item));
        } else {
            self.marks.extend(items.into_iter().cloned());
        }
        Ok(Effect::say(format!("{} marked.", self.marks.len())))
    }

    fn toggle_review(&mut self, shared: &Shared) -> Result<Effect> {
        let current = self.current().item.clone();
        ensure!(
            self.is_reviewing || shared.query(query::UnconfirmedCount) > 0,
            "No placement is waiting to be confirmed."
        );
        self.filter.clear();
        self.is_reviewing ^= true;
        if self.is_reviewing {
            self.rebuild(&shared.workspace, &current);
            self.cursor.set(1, self.rows.len());
        } else {
            self.cursor.index = 0;
            self.select(&shared.workspace, &current);
        }
        Ok(Effect::RowChosen)
    }

    /// Opens the row, closes it, or with `None` does whichever it needs. Closing a row that is not
    /// open goes to its holder.
    fn open_row(&mut self, workspace: &Workspace, open: Option<bool>) -> Effect {
        let Row { item, is_open, .. } = self.current().clone();
        match (is_open, open) {
            (None, None) => Effect::Focus(Pane::Prompt),
            (None | Some(true), Some(true)) => Effect::Nothing,
            (None | Some(false), Some(false)) => item.holder().map_or(Effect::Nothing, Effect::GoToRow),
            (Some(_), _) => {
                if !self.open.remove(&item) {
                    self.open.insert(item.clone());
                }
                self.rebuild(workspace, &item);
                Effect::Nothing
            }
        }
    }

    /// Keeps the cursor on `stay`, or else where it was. Returns the row that matches the filter best.
    fn rebuild(&mut self, workspace: &Workspace, stay: &Item) -> Option<usize> {
        let found = if self.is_reviewing {
            workspace.query(query::UnconfirmedRows(&self.filter))
        } else {
            workspace.query(query::Rows(&self.open, &self.filter))
        };
        self.rows = found.rows;
        self.cursor.set(self.position(stay).unwrap_or(self.cursor.index), self.rows.len());
        found.best
    }

    fn position(&self, item: &Item) -> Option<usize> {
        self.rows.iter().position(|row| row.item == *item)
    }

    /// The marked items, or else the current one.
    fn targets(&self) -> impl Iterator<Item = &Item> {
        self.marks.iter().chain(self.marks.is_empty().then(|| &self.current().item))
    }

    fn target_modules(&self) -> Vec<ModulePath> {
        self.targets().filter_map(Item::as_module).cloned().collect()
    }

    fn target_entries(&self) -> Vec<Occurrence> {
        self.targets().filter_map(Item::occurrence).collect()
    }
}

/// A home for an unassigned component, or a better one for a misplaced component.
fn better_home<'a>(shared: &'a Shared, row: &Row) -> Option<&'a Fit> {
    let Item::Entry(entry) = &row.item else { return None };
    shared.suggestions.of(&entry.module, row.component?)
}
