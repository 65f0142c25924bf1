//! Choosing one of a list by typing part of it.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Dialog, Response, draw_frame, inner_width};
use crate::base::text::fuzzy;
use crate::tui::effect::Effect;
use crate::tui::keys::Key;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Cursor, Field, Motion, draw_scrollbar, hints, text};

pub struct Choice {
    label: String,
    detail: String,
    effect: Effect,
}

impl Choice {
    pub fn new(label: impl ToString, detail: impl ToString, effect: Effect) -> Self {
        Self { label: label.to_string(), detail: detail.to_string(), effect }
    }
}

type Typed = Box<dyn Fn(&str) -> Choice>;

pub struct Picker {
    title: String,
    query: Field,
    choices: Vec<Choice>,
    search_details: bool,
    when_empty: &'static str,
    /// Makes a last choice out of what was typed.
    typed: Option<Typed>,
    /// Positions in `choices`; one past the end stands for the typed choice.
    shown: Vec<usize>,
    cursor: Cursor,
    list: Rect,
}

impl Picker {
    pub fn new(title: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        let choices: Vec<Choice> = choices.into_iter().collect();
        Self {
            title: title.into(),
            query: Field::default(),
            shown: (0..choices.len()).collect(),
            choices,
            search_details: false,
            when_empty: "Nothing matches",
            typed: None,
            cursor: Cursor::default(),
            list: Rect::ZERO,
        }
    }

    pub fn or_typed(self, typed: impl Fn(&str) -> Choice + 'static) -> Self {
        Self { typed: Some(Box::new(typed)), ..self }
    }

    pub fn when_empty(self, when_empty: &'static str) -> Self {
        Self { when_empty, ..self }
    }

    pub fn searching_details(self) -> Self {
        Self { search_details: true, ..self }
    }

    pub fn starting_at(mut self, index: usize) -> Self {
        self.cursor.set(index, self.shown.len());
        self
    }

    fn filter(&mut self) {
        let query = self.query.text();
        let texts: Vec<[&str; 2]> = self
            .choices
            .iter()
            .map(|choice| {
                [choice.label.as_str(), if self.search_details { choice.detail.as_str() } else { "" }]
            })
            .collect();
        self.shown = fuzzy::rank(&query, &texts, |texts| *texts);
        let is_new =
            !query.trim().is_empty() && self.choices.iter().all(|choice| choice.label != query.trim());
        self.shown.extend((is_new && self.typed.is_some()).then_some(self.choices.len()));
        self.cursor.index = 0;
    }

    fn typed_choice(&self) -> Option<Choice> {
        self.typed.as_ref().map(|typed| typed(self.query.text().trim()))
    }

    fn pick(&mut self) -> Response {
        let choice = match self.shown.get(self.cursor.index) {
            Some(&index) if index < self.choices.len() => Some(self.choices.swap_remove(index)),
            Some(_) => self.typed_choice(),
            None => None,
        };
        choice.map_or(Response::Stay, |choice| Response::Answer(Ok(choice.effect)))
    }
}

impl Dialog for Picker {
    fn press(&mut self, key: Key) -> Response {
        match key.code {
            KeyCode::Enter => return self.pick(),
            KeyCode::Down | KeyCode::Tab => self.scroll(Motion::Lines(1)),
            KeyCode::Up | KeyCode::BackTab => self.scroll(Motion::Lines(-1)),
            KeyCode::PageDown => self.scroll(Motion::Pages(1)),
            KeyCode::PageUp => self.scroll(Motion::Pages(-1)),
            _ => {
                self.query.press(key);
                self.filter();
            }
        }
        Response::Stay
    }

    fn scroll(&mut self, motion: Motion) {
        self.cursor.go(motion, self.shown.len());
    }

    fn paste(&mut self, text: &str) {
        self.query.paste(text);
        self.filter();
    }

    fn click(&mut self, mouse: Position) -> Response {
        match self.cursor.row_at(self.list, mouse, self.shown.len()) {
            Some(row) => {
                self.cursor.index = row;
                self.pick()
            }
            None => Response::Stay,
        }
    }

    fn draw(&mut self, buffer: &mut Buffer, screen: Rect, theme: &Theme) {
        let typed = self.typed_choice();
        let all = || self.choices.iter().chain(&typed);
        let labels = all().map(|choice| Span::raw(&choice.label).width()).max().unwrap_or(0);
        let details = all().map(|choice| Span::raw(&choice.detail).width()).max().unwrap_or(0);
        let width = inner_width(screen, (labels + details + 4).clamp(56, 110) as u16);
        let labels =
            labels.min(usize::from(width).saturating_sub(details + 2).max(usize::from(width) * 3 / 5));
        let keys =
            hints(theme, [("Type", "to filter"), ("↑↓", "choose"), ("Enter", "confirm"), ("Esc", "cancel")]);
        let rows = all().count().clamp(3, 16);
        // Where details are cut short, the chosen one is repeated in full below the list.
        let repeat = if labels + 2 + details > width.into() { 3 } else { 0 };
        let inside =
            draw_frame(buffer, screen, theme, (width, rows + 2 + usize::from(repeat)), &self.title, &keys);
        let [query, _, list, below] =
            inside.layout(&Layout::vertical([Length(1), Length(1), Fill(1), Length(repeat)]));
        self.list = list;
        self.query.draw(buffer, query, theme.field, true);
        let window = self.cursor.window(self.shown.len(), list.height.into());
        for (row, area) in window.clone().zip(list.rows()) {
            let Some(choice) = self.choices.get(self.shown[row]).or(typed.as_ref()) else { continue };
            let mut line = text::pad(&choice.label.as_str().into(), labels);
            let is_chosen = row == self.cursor.index;
            line.push_span(Span::styled(
                format!("  {}", choice.detail),
                if is_chosen { Style::new() } else { theme.muted },
            ));
            text::draw(buffer, area, &line);
            if is_chosen {
                buffer.set_style(area, theme.selected);
                let detail = text::wrap(&choice.detail.as_str().into(), width.into());
                text::draw_all(buffer, below, std::iter::once(Line::default()).chain(detail));
            }
        }
        if self.shown.is_empty() {
            text::draw(buffer, list, &Line::styled(self.when_empty, theme.muted));
        }
        draw_scrollbar(buffer, Rect { width: list.width + 1, ..list }, window, self.shown.len());
    }
}
