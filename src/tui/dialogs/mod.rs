//! The three kinds of dialog: a picker, a form and a question. Each answers with an effect.

mod form;
mod picker;
mod question;

use anyhow::Result;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Widget};

pub use form::{Form, Remarks, Values};
pub use picker::{Choice, Picker};
pub use question::Question;

use super::effect::Effect;
use super::keys::Key;
use super::theme::Theme;
use super::widgets::{Motion, draw_box};

pub enum Response {
    Stay,
    Close,
    Answer(Result<Effect>),
}

pub trait Dialog {
    /// Esc and Ctrl-C never get here: they close any dialog.
    fn press(&mut self, key: Key) -> Response;

    fn scroll(&mut self, _motion: Motion) {}

    fn paste(&mut self, _text: &str) {}

    fn click(&mut self, _mouse: Position) -> Response {
        Response::Stay
    }

    /// Offers the dialog the error that its answer met. One that shows it stays open.
    fn shows_error(&mut self, _error: &str) -> bool {
        false
    }

    fn draw(&mut self, buffer: &mut Buffer, screen: Rect, theme: &Theme);
}

/// The width inside a dialog that would like to be `wanted` wide.
fn inner_width(screen: Rect, wanted: u16) -> u16 {
    wanted.min(screen.width.saturating_sub(6))
}

/// Clears a centred box around `width` by `height` cells, or as many as fit, and returns them.
fn draw_frame(
    buffer: &mut Buffer,
    screen: Rect,
    theme: &Theme,
    size: (u16, usize),
    title: &str,
    keys: &Line,
) -> Rect {
    let height = size.1.saturating_add(2).min(screen.height.into()) as u16;
    let area = screen.centered(Constraint::Length(size.0 + 4), Constraint::Length(height));
    // A wide character cut in half by the left edge would cover the border.
    for y in area.top()..area.bottom() {
        if let Some(cell) = buffer.cell_mut((area.x.saturating_sub(1), y))
            && Line::from(cell.symbol()).width() > 1
        {
            cell.set_symbol(" ");
        }
    }
    Clear.render(area, buffer);
    buffer.set_style(area, theme.dialog);
    let title = Line::styled(title, theme.dialog).bold();
    draw_box(buffer, area, theme.border_focused, &title, keys).inner(Margin::new(1, 0))
}
