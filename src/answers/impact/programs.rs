//! The statements that one search has read.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::facts::logic::Logic;
use crate::facts::{Analysis, ComponentIndex};

/// A search reads at most this many lines of Java and C#, where a field such as `width` leads everywhere.
pub const MOST_LINES: usize = 150_000;

pub struct Programs<'a> {
    pub analysis: &'a Analysis,
    read: RefCell<FxHashMap<ComponentIndex, Option<Arc<Logic>>>>,
    lines: Cell<usize>,
    /// Whether the limit left a class unread.
    pub is_cut: Cell<bool>,
}

impl<'a> Programs<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, read: RefCell::default(), lines: Cell::new(0), is_cut: Cell::new(false) }
    }

    pub fn logic(&self, component: ComponentIndex) -> Option<Arc<Logic>> {
        let read = || {
            if self.analysis.file_of(component).profile().has_statements
                && !self.analysis.is_mainframe(component)
            {
                let lines = self.analysis[component].declared.lines;
                self.is_cut.set(self.lines.get() > MOST_LINES);
                self.lines.set(self.lines.get() + lines.end.saturating_sub(lines.start) as usize);
                if self.is_cut.get() {
                    return None;
                }
            }
            self.analysis.logic(component)
        };
        self.read.borrow_mut().entry(component).or_insert_with(read).clone()
    }
}
