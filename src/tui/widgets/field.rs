//! A text field.

use std::ops::Range;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::widgets::Widget;
use tui_textarea::{CursorMove, TextArea, WrapMode};

use crate::base::text::printable;
use crate::tui::keys::Key;

#[derive(Clone, Debug, Default)]
pub struct Field {
    editor: TextArea<'static>,
    multiline: bool,
}

impl Field {
    /// A multiline field wraps, and takes a line break from Ctrl-O or Alt-Enter.
    pub fn new(text: &str, multiline: bool) -> Self {
        let mut editor = TextArea::new(text.split('\n').map(str::to_owned).collect());
        editor.set_wrap_mode(if multiline { WrapMode::WordOrGlyph } else { WrapMode::None });
        editor.move_cursor(CursorMove::Bottom);
        editor.move_cursor(CursorMove::End);
        Self { editor, multiline }
    }

    pub fn text(&self) -> String {
        self.editor.lines().join("\n")
    }

    pub fn press(&mut self, key: Key) {
        if key.is_ctrl('u') {
            self.editor.clear();
        } else if key.is_ctrl('z') {
            self.editor.undo();
        } else if key.is_ctrl('o') || key.is_ctrl('m') || key.code == KeyCode::Enter {
            self.paste(if self.multiline { "\n" } else { "" });
        } else {
            self.editor.input(KeyEvent::new(key.code, key.modifiers));
        }
    }

    pub fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.editor.insert_str(if self.multiline {
            text
        } else {
            text.trim_matches('\n').replace('\n', " ")
        });
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, style: Style, focused: bool) {
        let area = area.intersection(buffer.area);
        if area.is_empty() {
            return;
        }
        buffer.set_style(area, style);
        self.editor.set_cursor_line_style(Style::new());
        self.editor.set_cursor_style(if focused { Modifier::REVERSED.into() } else { Style::new() });
        self.editor.render(area, buffer);
        for position in area.positions() {
            let shown = printable(buffer[position].symbol()).into_owned();
            buffer[position].set_symbol(&shown);
        }
    }

    /// After [`draw`](Self::draw), puts `style` on the cells that show these byte ranges of the text.
    pub fn mark(&self, buffer: &mut Buffer, area: Rect, ranges: &[Range<usize>], style: Style) {
        let lines = self.editor.lines();
        let (top, left) = self.editor.scroll_offset();
        for position in area.intersection(buffer.area).positions() {
            let (row, column) = (position.y - area.y + top, position.x - area.x + left);
            let at = self.editor.screen_to_data(row.into(), column.into());
            let line_start: usize = lines.iter().take(at.0).map(|line| line.len() + 1).sum();
            let found = lines.get(at.0).and_then(|line| line.char_indices().nth(at.1));
            if let Some((offset, character)) = found
                && buffer[position].symbol().starts_with(character)
                && !character.is_whitespace()
                && ranges.iter().any(|range| range.contains(&(line_start + offset)))
            {
                buffer[position].set_style(style);
            }
        }
    }
}
