//! Borders, scrollbars, key hints and progress.

use std::ops::Range;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Widget};

use super::text;
use crate::base::progress::Status;
use crate::tui::theme::Theme;

/// Draws a rounded box with text in its top and bottom edges, and returns the inside.
pub fn draw_box(buffer: &mut Buffer, area: Rect, border: Style, top: &Line, bottom: &Line) -> Rect {
    let area = area.intersection(buffer.area);
    let padded = |line: &Line| {
        let mut line = text::fit(line, area.width.saturating_sub(4).into());
        if line.width() > 0 {
            line.spans.insert(0, " ".into());
            line.push_span(" ");
        }
        line
    };
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(border)
        .title_style(Style::new().not_dim())
        .title_top(padded(top))
        .title_bottom(padded(bottom))
        .render(area, buffer);
    area.inner(Margin::new(1, 1))
}

/// Draws `lines` in the last `height` rows of a box's inside, under a divider, and returns the rest.
pub fn draw_details(buffer: &mut Buffer, inside: Rect, height: u16, border: Style, lines: &[Line]) -> Rect {
    let [rest, divider, details] = inside.layout(&Layout::vertical([Fill(1), Length(1), Length(height)]));
    draw_divider(buffer, divider, border);
    text::draw_wrapped(buffer, details.inner(Margin::new(1, 0)), lines);
    rest
}

/// Joins the sides of the box around `row`.
fn draw_divider(buffer: &mut Buffer, row: Rect, border: Style) {
    let rule = format!("├{}┤", "─".repeat(row.width.into()));
    text::draw(
        buffer,
        Rect { x: row.x.saturating_sub(1), width: row.width + 2, ..row },
        &Line::styled(rule, border),
    );
}

/// Thickens the part of the border to the right of `area` that stands for the rows on screen.
pub fn draw_scrollbar(buffer: &mut Buffer, area: Rect, shown: Range<usize>, len: usize) {
    let height = usize::from(area.height);
    if shown.len() >= len || height == 0 {
        return;
    }
    let size = (shown.len() * height / len).max(1);
    let start =
        if shown.end >= len { height - size } else { (shown.start * height / len).min(height - size) };
    for offset in start..start + size {
        if let Some(cell) = buffer.cell_mut((area.right(), area.y + offset as u16)) {
            cell.set_symbol("┃");
        }
    }
}

/// "Enter save  Esc cancel".
pub fn hints(
    theme: &Theme,
    pairs: impl IntoIterator<Item = (impl ToString, impl ToString)>,
) -> Line<'static> {
    let mut line = Line::default();
    for (key, label) in pairs {
        let gap = if line.spans.is_empty() { "" } else { "  " };
        line.push_span(Span::styled(format!("{gap}{}", key.to_string()), theme.key));
        line.push_span(Span::styled(format!(" {}", label.to_string()), theme.muted));
    }
    line
}

/// A spinner, the stage, and a bar once the amount of work is known.
pub fn progress_line(theme: &Theme, status: &Status, elapsed: Duration) -> Line<'static> {
    const SPINNER: [char; 8] = ['⠋', '⠙', '⠸', '⠴', '⠦', '⠧', '⠇', '⠏'];
    const BAR: usize = 16;
    let spinner = SPINNER[elapsed.as_millis() as usize / 100 % SPINNER.len()];
    let mut line =
        Line::from(vec![Span::styled(format!("{spinner} "), theme.accent), status.stage.clone().into()]);
    if let Some(filled) = (status.done.min(status.total) * BAR).checked_div(status.total) {
        line.push_span(Span::styled(format!("  {}", "━".repeat(filled)), theme.accent));
        line.push_span(Span::styled("─".repeat(BAR - filled), theme.border));
        line.push_span(Span::styled(format!("  {} of {}", status.done, status.total), theme.muted));
    }
    line
}
