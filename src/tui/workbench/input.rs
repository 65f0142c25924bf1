//! Keys, pastes and the mouse, routed to a dialog, the filter or a pane.

use std::collections::VecDeque;

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::{Request, Workbench, sentence};
use crate::tui::actions::{Action, Pane};
use crate::tui::dialogs::{Dialog, Response};
use crate::tui::keys::Key;
use crate::tui::widgets::{Field, Motion};

impl Workbench {
    /// Handles queued input, up to a job or a request that the rest must wait for.
    pub fn take_input(&mut self, events: &mut VecDeque<Event>) {
        let is_escape = |event: &Event| event.as_key_press_event().is_some_and(|key| cancels(key.into()));
        if self.jobs.holds_input() && events.front().is_some_and(is_escape) && self.jobs.cancel() {
            events.pop_front();
        }
        while !self.jobs.holds_input()
            && self.request.is_none()
            && let Some(event) = events.pop_front()
        {
            let result = match event {
                Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key.into()),
                Event::Mouse(mouse) => self.point(mouse),
                Event::Paste(text) => self.paste(&text),
                _ => Ok(()),
            };
            self.report(result);
        }
        self.receive_postponed();
    }

    fn press(&mut self, key: Key) -> Result<()> {
        self.message = None;
        let action = self.keymap.action(key, self.focus);
        if action == Some(Action::Suspend) && !key.modifiers.is_empty() {
            self.request = Some(Request::Suspend);
            Ok(())
        } else if !self.dialogs.is_empty() {
            self.ask_dialog(|dialog| if cancels(key) { Response::Close } else { dialog.press(key) })
        } else if self.filter.is_some() {
            self.type_filter(key)
        } else {
            action.map_or(Ok(()), |action| self.update(action))
        }
    }

    fn paste(&mut self, text: &str) -> Result<()> {
        if let Some(dialog) = self.dialogs.last_mut() {
            dialog.paste(text);
        } else if let Some(field) = &mut self.filter {
            field.paste(text);
            let query = field.text();
            self.set_filter(query);
        }
        Ok(())
    }

    fn ask_dialog(&mut self, input: impl FnOnce(&mut dyn Dialog) -> Response) -> Result<()> {
        let Some(mut dialog) = self.dialogs.pop() else { return Ok(()) };
        match input(dialog.as_mut()) {
            Response::Stay => self.dialogs.push(dialog),
            Response::Close => {}
            Response::Answer(effect) => match effect(self) {
                Err(error) if dialog.shows_error(&sentence(&error)) => self.dialogs.push(dialog),
                result => return result,
            },
        }
        Ok(())
    }

    fn point(&mut self, mouse: MouseEvent) -> Result<()> {
        let position = Position::new(mouse.column, mouse.row);
        let wheel = match mouse.kind {
            MouseEventKind::ScrollDown => Some(1),
            MouseEventKind::ScrollUp => Some(-1),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return Ok(()),
        };
        if let Some(dialog) = self.dialogs.last_mut() {
            let Some(lines) = wheel else { return self.ask_dialog(|dialog| dialog.click(position)) };
            dialog.scroll(Motion::Lines(lines));
            return Ok(());
        }
        let Some(&(pane, _)) = self.areas.iter().find(|(_, area)| area.contains(position)) else {
            return Ok(());
        };
        self.message = None;
        match (pane, wheel) {
            (Pane::Prompt, Some(lines)) => self.go(pane, Motion::Lines(3 * lines)),
            (_, Some(lines)) => {
                self.focus_on(pane);
                self.go(pane, Motion::Lines(lines));
            }
            (Pane::Modules, None) => self.click_row(position),
            (Pane::Glossary, None) => return self.click_term(position),
            (Pane::Prompt, None) => self.focus_on(pane),
        }
        Ok(())
    }

    pub(super) fn start_filter(&mut self) {
        self.filter = Some(Field::default());
        self.set_filter(String::new());
    }

    fn type_filter(&mut self, key: Key) -> Result<()> {
        let Some(field) = &mut self.filter else { return Ok(()) };
        match key.code {
            KeyCode::Enter => {
                self.filter = None;
                if self.focus == Pane::Glossary && self.terms.current().is_none() && !self.terms.shows_all {
                    self.toggle_all_terms();
                }
            }
            KeyCode::Tab => return self.update(Action::NextPane),
            KeyCode::Down => self.go(self.focus, Motion::Lines(1)),
            KeyCode::Up => self.go(self.focus, Motion::Lines(-1)),
            _ if cancels(key) => {
                self.filter = None;
                self.set_filter(String::new());
            }
            _ => {
                field.press(key);
                let query = field.text();
                self.set_filter(query);
            }
        }
        Ok(())
    }

    pub(super) fn query(&self, pane: Pane) -> &str {
        match pane {
            Pane::Modules => &self.modules.query,
            Pane::Glossary => &self.terms.query,
            Pane::Prompt => &self.prompt.query,
        }
    }

    pub(super) fn set_filter(&mut self, query: String) {
        if query == self.query(self.focus) {
            return;
        }
        match self.focus {
            Pane::Modules => {
                self.modules.filter(&self.workspace, query);
                self.follow_tree();
            }
            Pane::Glossary => {
                self.terms.filter(query);
                self.follow_term();
            }
            Pane::Prompt => {
                self.prompt.query = query;
                self.refresh_prompt();
            }
        }
    }
}

fn cancels(key: Key) -> bool {
    key.code == KeyCode::Esc || key.is_ctrl('c')
}
