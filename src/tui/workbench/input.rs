//! Keys, pastes and the mouse, routed to a dialog, the filter or a pane.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::{Workbench, sentence};
use crate::tui::actions::{Action, Pane};
use crate::tui::dialogs::{Dialog, Response};
use crate::tui::effect::{Effect, Request};
use crate::tui::keys::Key;
use crate::tui::widgets::{Field, Motion};

impl Workbench {
    /// Handles queued input, up to a job or a request that the rest must wait for.
    pub fn take_input(&mut self, events: &mut VecDeque<Event>) {
        self.woken = Instant::now();
        let is_escape = |event: &Event| event.as_key_press_event().is_some_and(|key| cancels(key.into()));
        if self.jobs.holds_input() && events.front().is_some_and(is_escape) && self.jobs.cancel() {
            events.pop_front();
        }
        while !self.jobs.holds_input()
            && self.request.is_none()
            && let Some(event) = events.pop_front()
        {
            let effect = match event {
                Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key.into()),
                Event::Mouse(mouse) => self.point(mouse),
                Event::Paste(text) => Ok(self.paste(&text)),
                _ => Ok(Effect::Nothing),
            };
            let result = effect.and_then(|effect| self.run(effect));
            self.report(result);
        }
        self.receive_postponed();
    }

    fn press(&mut self, key: Key) -> Result<Effect> {
        self.message = None;
        let action = self.shared.keymap.action(key, self.shared.focus);
        if action == Some(Action::Suspend) && !key.modifiers.is_empty() {
            Ok(Effect::Request(Request::Suspend))
        } else if !self.dialogs.is_empty() {
            self.ask_dialog(|dialog| if cancels(key) { Response::Close } else { dialog.press(key) })
        } else if self.filter.is_some() {
            Ok(self.type_filter(key))
        } else {
            Ok(action.map_or(Effect::Nothing, Effect::Do))
        }
    }

    fn paste(&mut self, text: &str) -> Effect {
        if let Some(dialog) = self.dialogs.last_mut() {
            dialog.paste(text);
        } else if let Some(field) = &mut self.filter {
            field.paste(text);
            let filter = field.text();
            return self.set_filter(filter);
        }
        Effect::Nothing
    }

    fn ask_dialog(&mut self, input: impl FnOnce(&mut dyn Dialog) -> Response) -> Result<Effect> {
        let Some(mut dialog) = self.dialogs.pop() else { return Ok(Effect::Nothing) };
        match input(dialog.as_mut()) {
            Response::Stay => self.dialogs.push(dialog),
            Response::Close => {}
            Response::Answer(effect) => match effect.and_then(|effect| self.run(effect)) {
                Err(error) if dialog.shows_error(&sentence(&error)) => self.dialogs.push(dialog),
                result => result?,
            },
        }
        Ok(Effect::Nothing)
    }

    fn point(&mut self, mouse: MouseEvent) -> Result<Effect> {
        let position = Position::new(mouse.column, mouse.row);
        let wheel = match mouse.kind {
            MouseEventKind::ScrollDown => Some(1),
            MouseEventKind::ScrollUp => Some(-1),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return Ok(Effect::Nothing),
        };
        if let Some(dialog) = self.dialogs.last_mut() {
            let Some(lines) = wheel else { return self.ask_dialog(|dialog| dialog.click(position)) };
            dialog.scroll(Motion::Lines(lines));
            return Ok(Effect::Nothing);
        }
        let Some(&(pane, _)) = self.areas.iter().find(|(_, area)| area.contains(position)) else {
            return Ok(Effect::Nothing);
        };
        self.message = None;
        let had_focus = self.shared.focus == pane;
        if pane != Pane::Prompt || wheel.is_none() {
            self.focus_on(pane);
        }
        Ok(match (pane, wheel) {
            (Pane::Prompt, Some(lines)) => self.go(pane, Motion::Lines(3 * lines)),
            (_, Some(lines)) => self.go(pane, Motion::Lines(lines)),
            (Pane::Modules, None) => self.modules.click(position),
            (Pane::Glossary, None) => self.terms.click(position, had_focus),
            (Pane::Prompt, None) => Effect::Nothing,
        })
    }

    pub(super) fn start_filter(&mut self) -> Effect {
        self.filter = Some(Field::default());
        self.set_filter(String::new())
    }

    fn type_filter(&mut self, key: Key) -> Effect {
        let Some(field) = &mut self.filter else { return Effect::Nothing };
        match key.code {
            KeyCode::Enter => {
                self.filter = None;
                let looks_further = self.shared.focus == Pane::Glossary && self.terms.finds_nothing_here();
                if looks_further { Effect::Do(Action::AllTerms) } else { Effect::Nothing }
            }
            KeyCode::Tab => Effect::Do(Action::NextPane),
            KeyCode::Down => Effect::Do(Action::Down),
            KeyCode::Up => Effect::Do(Action::Up),
            _ if cancels(key) => {
                self.filter = None;
                self.set_filter(String::new())
            }
            _ => {
                field.press(key);
                let filter = field.text();
                self.set_filter(filter)
            }
        }
    }

    /// That of the pane with the focus.
    pub(super) fn filter_text(&self) -> &str {
        match self.shared.focus {
            Pane::Modules => self.modules.filter(),
            Pane::Glossary => self.terms.filter(),
            Pane::Prompt => self.prompt.filter(),
        }
    }

    pub(super) fn set_filter(&mut self, filter: String) -> Effect {
        match self.shared.focus {
            _ if filter == self.filter_text() => Effect::Nothing,
            Pane::Modules => self.modules.set_filter(&self.shared.workspace, filter),
            Pane::Glossary => self.terms.set_filter(filter),
            Pane::Prompt => self.prompt.set_filter(filter),
        }
    }
}

fn cancels(key: Key) -> bool {
    key.code == KeyCode::Esc || key.is_ctrl('c')
}
