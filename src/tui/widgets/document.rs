//! Long text in one or two columns, wrapped only where it is on screen.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Motion, text};

/// One logical line. Its gutter stays blank beside continuations.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub gutter: Span<'static>,
    pub text: Line<'static>,
}

#[derive(Clone, Debug)]
pub enum Row {
    Single(Cell),
    Pair(Cell, Cell),
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub rows: Vec<Row>,
    /// The rows worth jumping to, in order: changes, or matches.
    pub stops: Vec<usize>,
    /// The position in `stops` of the one to open at.
    pub first_stop: usize,
    /// The rows that the reader chooses among, in order. With any, moving chooses and does not scroll.
    pub choices: Vec<usize>,
    /// Whether long rows are cut and scroll sideways, as code must. The first `wrapped_rows` still wrap.
    pub is_unwrapped: bool,
    pub wrapped_rows: usize,
}

impl Document {
    pub fn push(&mut self, text: impl Into<Line<'static>>) {
        self.push_with(Span::default(), text);
    }

    pub fn push_with(&mut self, gutter: Span<'static>, text: impl Into<Line<'static>>) {
        self.rows.push(Row::Single(Cell { gutter, text: text.into() }));
    }

    /// Adds each line of `text`.
    pub fn paragraph(&mut self, text: &str, style: Style) {
        text.lines().for_each(|line| self.push(Line::styled(line.to_owned(), style)));
    }

    /// Adds a heading, set apart from what is above.
    pub fn section(&mut self, title: impl Into<String>, style: Style) {
        if !self.rows.is_empty() {
            self.push("");
        }
        self.push(Line::styled(title.into(), style));
    }

    /// Adds a section with a count in its title, unless there are no items.
    pub fn list(&mut self, title: &str, items: impl IntoIterator<Item = String>, style: Style) {
        let items: Vec<String> = items.into_iter().collect();
        if !items.is_empty() {
            self.section(format!("{title} ({})", items.len()), style);
            items.into_iter().for_each(|item| self.push(format!("- {item}")));
        }
    }

    /// Makes the next row a stop.
    pub fn stop_here(&mut self) {
        self.stops.push(self.rows.len());
    }

    /// Makes the next row a choice.
    pub fn choice_here(&mut self) {
        self.choices.push(self.rows.len());
    }

    /// The lines that it takes at this width, counted no further than `most`.
    pub fn height(&self, width: usize, most: usize) -> usize {
        self.rows.iter().flat_map(|row| 0..row.height(width)).take(most).count()
    }

    /// Marks `needle` and makes the rows that hold it the stops.
    pub fn search(&mut self, needle: &str, mark: Style) {
        (self.stops, self.first_stop) = Default::default();
        for (index, row) in self.rows.iter_mut().enumerate() {
            let found = match row {
                Row::Single(cell) => cell.mark(needle, mark),
                Row::Pair(left, right) => left.mark(needle, mark) | right.mark(needle, mark),
            };
            self.stops.extend(found.then_some(index));
        }
    }
}

impl Cell {
    fn mark(&mut self, needle: &str, mark: Style) -> bool {
        let content = self.text.to_string();
        let found = text::occurrences(&content, needle);
        if !found.is_empty() {
            self.text = text::marked(&content, &found, mark).style(self.text.style);
        }
        !found.is_empty()
    }

    fn height(&self, width: usize) -> usize {
        text::wrap(&self.text, width.saturating_sub(self.gutter.width())).len()
    }

    /// One line, without the first `left` characters of its text.
    fn scrolled(&self, mut left: usize) -> Line<'static> {
        let spans = text::fit(&self.text, usize::from(u16::MAX)).spans.into_iter().map(|span| {
            let skipped = left.min(span.content.chars().count());
            left -= skipped;
            Span::styled(span.content.chars().skip(skipped).collect::<String>(), span.style)
        });
        Line::from_iter(std::iter::once(self.gutter.clone()).chain(spans))
    }

    /// Lines of exactly `width`, with the line's style in every span.
    fn wrap(&self, width: usize) -> Vec<Line<'static>> {
        let margin = self.gutter.width();
        let lines = text::wrap(&self.text, width.saturating_sub(margin)).into_iter().enumerate();
        lines
            .map(|(index, mut line)| {
                line.spans
                    .insert(0, if index == 0 { self.gutter.clone() } else { " ".repeat(margin).into() });
                line.push_span(" ".repeat(width.saturating_sub(line.width())));
                Line::from(text::fit(&line, width).spans)
            })
            .collect()
    }
}

/// The widths on either side of the divider.
fn halves(width: usize) -> (usize, usize) {
    let half = width.saturating_sub(1) / 2;
    (half, width.saturating_sub(half + 1))
}

impl Row {
    fn width(&self) -> usize {
        let (Self::Single(cell) | Self::Pair(cell, _)) = self;
        cell.gutter.width() + cell.text.width()
    }

    fn height(&self, width: usize) -> usize {
        match self {
            Self::Single(cell) => cell.height(width),
            Self::Pair(left, right) => left.height(halves(width).0).max(right.height(halves(width).1)),
        }
    }

    fn wrap(&self, width: usize, divider: Style) -> Vec<Line<'static>> {
        let (left, right) = match self {
            Self::Single(cell) => return cell.wrap(width),
            Self::Pair(left, right) => (left, right),
        };
        let (half, rest) = halves(width);
        let (left, right) = (left.wrap(half), right.wrap(rest));
        (0..left.len().max(right.len()))
            .map(|index| {
                let mut line = left.get(index).cloned().unwrap_or_else(|| " ".repeat(half).into());
                line.push_span(Span::styled("│", divider));
                line.extend(right.get(index).into_iter().flat_map(|line| line.spans.clone()));
                line
            })
            .collect()
    }
}

/// A row, and a line within its wrapping.
type Position = (usize, usize);

/// A reader's place, to come back to when the document is built again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bookmark {
    top: Position,
    chosen: usize,
}

/// A document and the reader's place in it.
#[derive(Debug, Default)]
pub struct Reader {
    pub document: Document,
    top: Position,
    /// The stop last jumped to, until the reader scrolls.
    stop: Option<usize>,
    /// The row that it opened at, which may stand at the top even if that leaves space below.
    opening: usize,
    /// The columns of unwrapped rows that are scrolled out of sight.
    left: usize,
    /// A position in the document's choices.
    chosen: usize,
    /// How the chosen row is drawn.
    pub chosen_style: Style,
    area: Rect,
}

impl Reader {
    /// Opens at the document's first stop, if it has any.
    pub fn new(document: Document) -> Self {
        Self {
            stop: (!document.stops.is_empty()).then_some(document.first_stop),
            document,
            ..Self::default()
        }
    }

    /// Without stops, opens at the first row that reads as one of `landmarks`.
    pub fn opening_at(mut self, landmarks: &[&str]) -> Self {
        let is_landmark = |row: &Row| matches!(row, Row::Single(cell) if cell.text.spans.first().is_some_and(|span| landmarks.contains(&&*span.content)));
        self.opening = self.document.rows.iter().position(is_landmark).unwrap_or(0);
        self.top = (self.opening, 0);
        self
    }

    /// `None` if the document has no choices.
    pub fn bookmark(&self) -> Option<Bookmark> {
        self.chosen().map(|chosen| Bookmark { top: self.top, chosen })
    }

    pub fn open_at(&mut self, bookmark: Bookmark) {
        if let Some(last) = self.document.choices.len().checked_sub(1) {
            (self.top, self.chosen) = (bookmark.top, bookmark.chosen.min(last));
        }
    }

    /// The number of the chosen row among the choices.
    pub fn chosen(&self) -> Option<usize> {
        let choices = &self.document.choices;
        let found = self.stop.map(|stop| choices.partition_point(|&row| row < self.document.stops[stop]));
        Some(found.unwrap_or(self.chosen).min(choices.len().checked_sub(1)?))
    }

    pub fn go(&mut self, motion: Motion) {
        let chosen = self.chosen();
        self.stop = None;
        if let Some(chosen) = chosen {
            let (choices, page) = (&self.document.choices, self.area.height.max(2) as isize - 1);
            let wanted = match motion {
                Motion::Lines(lines) => chosen.saturating_add_signed(lines),
                Motion::Pages(pages) => {
                    let (row, _) = self.moved((choices[chosen], 0), pages * page);
                    choices.partition_point(|&choice| choice < row)
                }
                Motion::First => 0,
                Motion::Last => usize::MAX,
            };
            self.chosen = wanted.min(choices.len() - 1);
            return;
        }
        self.top = match motion {
            Motion::Lines(lines) => self.moved(self.top, lines),
            Motion::Pages(pages) => self.moved(self.top, pages * (self.area.height.max(2) - 1) as isize),
            Motion::First => (0, 0),
            Motion::Last => (self.document.rows.len(), 0),
        };
    }

    pub fn scroll_sideways(&mut self, right: bool) {
        const STEP: usize = 8;
        let widest =
            self.document.rows.iter().skip(self.top.0).take(self.area.height.into()).map(Row::width).max();
        let furthest = widest.unwrap_or(0).saturating_sub(self.area.width.into());
        self.left = if right {
            (self.left + STEP).min(furthest.max(self.left))
        } else {
            self.left.saturating_sub(STEP)
        };
    }

    fn unwrapped(&self, row: usize) -> Option<&Cell> {
        match &self.document.rows[row] {
            Row::Single(cell) if self.document.is_unwrapped && row >= self.document.wrapped_rows => {
                Some(cell)
            }
            _ => None,
        }
    }

    /// Goes to the next or previous stop, and returns its number from 1. `None` past the last.
    pub fn jump(&mut self, forward: bool) -> Option<usize> {
        let stops = &self.document.stops;
        let behind = stops.partition_point(|row| *row < self.top.0);
        let next = match (self.stop, forward) {
            (Some(stop), true) => stop + 1,
            (Some(stop), false) => stop.checked_sub(1)?,
            (None, true) => behind,
            (None, false) => behind.checked_sub(1)?,
        };
        stops.get(next)?;
        self.stop = Some(next);
        Some(next + 1)
    }

    /// Returns the range of rows on screen.
    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, divider: Style) -> std::ops::Range<usize> {
        self.area = area;
        let height = usize::from(area.height);
        if let Some(stop) = self.stop {
            self.top = self.moved((self.document.stops[stop], 0), -((height / 4).min(6) as isize));
        }
        let chosen = self.chosen().map(|chosen| self.document.choices[chosen]);
        if let Some(row) = chosen {
            let lowest = self.moved((row + 1, 0), -(height as isize));
            self.top = self.top.min((row.saturating_sub(1), 0)).max(lowest).min((row, 0));
        }
        if self.top.0 + height >= self.document.rows.len() {
            let last_page = self.moved((self.document.rows.len(), 0), -(height as isize));
            self.top = self.top.min(last_page.max((self.opening, 0)));
        }
        let lines = (self.top.0..self.document.rows.len()).flat_map(|row| match self.unwrapped(row) {
            Some(cell) => vec![cell.scrolled(self.left)],
            None if chosen == Some(row) => {
                let mut lines = self.document.rows[row].wrap(area.width.into(), divider);
                let spans = lines.iter_mut().flat_map(|line| &mut line.spans);
                spans.for_each(|span| span.style = span.style.patch(self.chosen_style));
                lines
            }
            None => self.document.rows[row].wrap(area.width.into(), divider),
        });
        let lines = lines.skip(self.top.1);
        text::draw_all(buffer, area, lines);
        self.top.0..self.moved(self.top, height as isize).0
    }

    fn moved(&self, (mut row, line): Position, lines: isize) -> Position {
        let rows = &self.document.rows;
        let height = |row: usize| {
            if self.unwrapped(row).is_some() { 1 } else { rows[row].height(self.area.width.into()) as isize }
        };
        let mut line = line as isize + lines;
        while line < 0 && row > 0 {
            row -= 1;
            line += height(row);
        }
        while row < rows.len() && line >= height(row) {
            line -= height(row);
            row += 1;
        }
        (row, line.max(0) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(reader: &mut Reader) -> Vec<String> {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 5, 2));
        let area = buffer.area;
        reader.draw(&mut buffer, area, Style::new());
        let rows = buffer.content.chunks(5);
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned())
            .collect()
    }

    #[test]
    fn scrolling_counts_wrapped_lines_and_stops_at_the_end() {
        let mut document = Document::default();
        document.paragraph("one two three\nfour", Style::new());
        let mut reader = Reader::new(document);
        assert_eq!(shown(&mut reader), ["one", "two"]);
        reader.go(Motion::Lines(1));
        assert_eq!(shown(&mut reader), ["two", "three"]);
        reader.go(Motion::Pages(9));
        assert_eq!(shown(&mut reader), ["three", "four"]);
    }

    #[test]
    fn a_search_opens_at_its_first_match() {
        let mut document = Document::default();
        document.paragraph("a\nb\nTerm\nc\nterm\nd", Style::new());
        document.search("term", Style::new());
        let mut reader = Reader::new(document);
        assert_eq!(shown(&mut reader), ["Term", "c"]);
        assert_eq!([reader.jump(true), reader.jump(true)], [Some(2), None]);
        assert_eq!(shown(&mut reader), ["term", "d"]);
    }
}
