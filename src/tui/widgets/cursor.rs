//! The selection in a scrolling list.

use std::ops::Range;

use ratatui::layout::{Position, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Lines(isize),
    Pages(isize),
    First,
    Last,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub index: usize,
    top: usize,
    height: usize,
}

impl Cursor {
    pub fn go(&mut self, motion: Motion, len: usize) {
        let wanted = match motion {
            Motion::Lines(lines) => self.index.saturating_add_signed(lines),
            Motion::Pages(pages) => self.index.saturating_add_signed(pages * self.height.max(1) as isize),
            Motion::First => 0,
            Motion::Last => usize::MAX,
        };
        self.set(wanted, len);
    }

    pub fn set(&mut self, index: usize, len: usize) {
        self.index = index.min(len.saturating_sub(1));
    }

    /// Scrolls so that this many rows below the selection show, as far as there is room.
    pub fn show_next(&mut self, rows: usize) {
        self.top = self.top.max((self.index + rows + 1).saturating_sub(self.height));
    }

    /// The rows to draw, scrolled so that the selection and its neighbours are among them.
    pub fn window(&mut self, len: usize, height: usize) -> Range<usize> {
        let margin = usize::from(height > 4);
        self.height = height;
        self.top = self.top.min(self.index.saturating_sub(margin));
        self.top = self.top.max((self.index + margin + 1).saturating_sub(height));
        self.top = self.top.min(len.saturating_sub(height));
        self.top..len.min(self.top + height)
    }

    /// The row under the mouse, in a list that was drawn in `area`.
    pub fn row_at(&self, area: Rect, mouse: Position, len: usize) -> Option<usize> {
        let offset = area.contains(mouse).then(|| usize::from(mouse.y - area.y))?;
        Some(self.top + offset).filter(|row| offset < self.height && *row < len)
    }
}
