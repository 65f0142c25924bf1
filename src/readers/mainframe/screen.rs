//! Which text on a screen is the label of which field.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::builder::ComponentBuilder;
use crate::facts::ClueKind;

/// A row and a column.
type Position = (u32, u32);

/// A field, or a piece of text if it has no name.
pub struct Cell {
    pub name: CompactString,
    pub text: Option<String>,
    pub width: u32,
    pub line: u32,
}

#[derive(Default)]
pub struct Screen {
    pub cells: BTreeMap<Position, Cell>,
}

impl Screen {
    pub fn label_fields(&self, builder: &mut ComponentBuilder) {
        let caption_row = self.caption_row();
        for (position, field) in self.fields() {
            let label = self.beside(position).or_else(|| self.caption(position, caption_row?));
            if let Some(Cell { text: Some(text), line, .. }) = label.or_else(|| self.heading(position, field))
            {
                builder.clue(&field.name, ClueKind::Label, text, *line);
            }
        }
    }

    fn fields(&self) -> impl Iterator<Item = (Position, &Cell)> {
        self.cells.iter().filter(|(_, cell)| !cell.name.is_empty()).map(|(&position, cell)| (position, cell))
    }

    fn beside(&self, (row, column): Position) -> Option<&Cell> {
        const WIDEST_GAP: u32 = 20;
        let (&(_, start), cell) = self.cells.range((row, 0)..(row, column)).next_back()?;
        let is_near = start.saturating_add(cell.width) >= column.saturating_sub(WIDEST_GAP);
        (cell.name.is_empty() && is_near).then_some(cell)
    }

    /// The text that starts in the field's column, this many rows down.
    fn caption(&self, (row, column): Position, rows: i32) -> Option<&Cell> {
        self.cells.get(&(row.checked_add_signed(rows)?, column)).filter(|cell| cell.name.is_empty())
    }

    /// Whether this screen puts its labels below the fields (1) or above them (-1), if it does either.
    fn caption_row(&self) -> Option<i32> {
        const FEWEST_CAPTIONS: usize = 3;
        let unlabelled =
            || self.fields().map(|(position, _)| position).filter(|&it| self.beside(it).is_none());
        let captions = |rows| unlabelled().filter(|&position| self.caption(position, rows).is_some()).count();
        [1, -1]
            .into_iter()
            .max_by_key(|&rows| captions(rows))
            .filter(|&rows| captions(rows) >= FEWEST_CAPTIONS)
    }

    /// The heading of the list column that the field is in. The field must have a twin above or below
    /// it, or a message line would take any text above it for its label.
    fn heading(&self, (row, column): Position, field: &Cell) -> Option<&Cell> {
        const TALLEST_LIST: u32 = 24;
        const MOST_CELLS_IN_A_ROW: usize = 66;
        const LONGEST_OVERHANG: u32 = 12;
        let is_twin = |row| {
            self.cells.get(&(row, column)).is_some_and(|it| !it.name.is_empty() && it.width == field.width)
        };
        if ![row.wrapping_sub(2), row.wrapping_sub(1), row + 1, row + 2].into_iter().any(is_twin) {
            return None;
        }
        let end = column.saturating_add(field.width);
        let overlap = |start: u32, cell: &Cell| {
            start.saturating_add(cell.width).min(end).saturating_sub(start.max(column))
        };
        let mut rows_above = (row.saturating_sub(TALLEST_LIST)..row).rev().filter(|&above| !is_twin(above));
        let (_, above, cell) = rows_above.find_map(|above| {
            let cells = self.cells.range((above, 0)..=(above, end)).rev().take(MOST_CELLS_IN_A_ROW);
            cells
                .map(|(&(_, start), cell)| (overlap(start, cell), above, cell))
                .filter(|it| it.0 > 0)
                .max_by_key(|it| it.0)
        })?;
        // Text that is alone on its row is the title of the screen.
        let has_neighbours = self.cells.range((above, 0)..(above + 1, 0)).nth(1).is_some();
        (has_neighbours && cell.name.is_empty() && cell.width <= field.width.saturating_add(LONGEST_OVERHANG))
            .then_some(cell)
    }
}
