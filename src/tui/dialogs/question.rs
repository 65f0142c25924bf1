//! Text to read, with one key for each answer.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};

use super::{Dialog, Response, draw_frame, inner_width};
use crate::tui::effect::Effect;
use crate::tui::keys::Key;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Document, Motion, Reader, draw_scrollbar, hints};

pub struct Question {
    title: String,
    reader: Reader,
    width: u16,
    /// What Esc means, if not "cancel".
    closing: Option<&'static str>,
    answers: Vec<(Key, &'static str, Effect)>,
}

impl Question {
    /// With no answers it is a page to read and close.
    pub fn new(title: impl Into<String>, body: Document) -> Self {
        Self { title: title.into(), reader: Reader::new(body), width: 76, closing: None, answers: Vec::new() }
    }

    pub fn wide(self) -> Self {
        Self { width: 110, ..self }
    }

    pub fn closing_with(self, label: &'static str) -> Self {
        Self { closing: Some(label), ..self }
    }

    pub fn answer(mut self, key: KeyCode, label: &'static str, effect: Effect) -> Self {
        self.answers.push((key.into(), label, effect));
        self
    }
}

impl Dialog for Question {
    fn press(&mut self, key: Key) -> Response {
        if let Some(index) = self.answers.iter().position(|(answer, ..)| *answer == key) {
            return Response::Answer(Ok(self.answers.swap_remove(index).2));
        }
        match key.code {
            KeyCode::Enter | KeyCode::Char('q' | '?') if self.answers.is_empty() => return Response::Close,
            KeyCode::Down | KeyCode::Char('j') => self.scroll(Motion::Lines(1)),
            KeyCode::Up | KeyCode::Char('k') => self.scroll(Motion::Lines(-1)),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll(Motion::Pages(1)),
            KeyCode::PageUp => self.scroll(Motion::Pages(-1)),
            KeyCode::Home => self.scroll(Motion::First),
            KeyCode::End => self.scroll(Motion::Last),
            _ => {}
        }
        Response::Stay
    }

    fn scroll(&mut self, motion: Motion) {
        self.reader.go(motion);
    }

    fn draw(&mut self, buffer: &mut Buffer, screen: Rect, theme: &Theme) {
        let width = inner_width(screen, self.width);
        let height = self.reader.document.height(width.into(), screen.height.into());
        let scrolls = height + 2 > screen.height.into();
        let mut keys: Vec<_> = self.answers.iter().map(|(key, label, _)| (key.to_string(), *label)).collect();
        keys.push((
            "Esc".to_owned(),
            self.closing.unwrap_or(if self.answers.is_empty() { "close" } else { "cancel" }),
        ));
        keys.extend(scrolls.then(|| ("↑↓".to_owned(), "scroll")));
        let padding = u16::from(height + 4 <= screen.height.into());
        let size = (width, height + 2 * usize::from(padding));
        let inside = draw_frame(buffer, screen, theme, size, &self.title, &hints(theme, keys));
        let shown = self.reader.draw(buffer, inside.inner(Margin::new(0, padding)), theme.border);
        draw_scrollbar(
            buffer,
            Rect { width: inside.width + 1, ..inside },
            shown,
            self.reader.document.rows.len(),
        );
    }
}
