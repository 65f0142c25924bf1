//! Who answers each action.

use anyhow::Result;

use super::Workbench;
use crate::engine::query;
use crate::tui::actions::{Action, Group, Pane};
use crate::tui::effect::{Effect, Request};
use crate::tui::prompt::Show;
use crate::tui::widgets::Motion;
use crate::tui::{help, models, sessions};

impl Workbench {
    pub(super) fn update(&mut self, action: Action) -> Result<()> {
        use Action as A;
        if let Some(waiting) = self.wait_to(action)? {
            return self.run(waiting);
        }
        let shared = &self.shared;
        let effect = match (action, action.spec().group) {
            (A::Pin, _) => Effect::Pin(Some((shared.query(query::Now), "the pinned state".to_owned()))),
            (A::Unpin, _) => Effect::Pin(None),
            (A::Regroup, _) | (_, Group::Modules) => self.modules.update(action, shared)?,
            (A::ImportAbbreviations | A::GuessTerms, _) | (_, Group::Glossary) => {
                self.terms.update(action, shared)?
            }
            (A::Send, _) if self.prompt.request().is_none() => self.prompt.update(action, shared)?,
            (_, Group::Prompt) => self.prompt.update(action, shared)?,
            (A::Quit, _) | (_, Group::Session) => {
                sessions::update(action, shared, self.jobs.running().is_some())
            }
            (_, Group::Model | Group::Request) => {
                models::update(action, shared, self.prompt.subject(shared), self.prompt.request())?
            }

            (A::Filter, _) => self.start_filter(),
            (A::NextPane, _) => self.neighbour(true),
            (A::PreviousPane, _) => self.neighbour(false),
            (A::FocusModules, _) => Effect::Focus(Pane::Modules),
            (A::FocusGlossary, _) => Effect::Focus(Pane::Glossary),
            (A::FocusPrompt, _) => Effect::Focus(Pane::Prompt),
            (A::Zoom, _) => {
                self.zoomed ^= true;
                Effect::Nothing
            }
            (A::Palette, _) => help::palette(shared),
            (A::Theme, _) => help::choose_theme(),
            (A::Help, _) => help::help(shared),
            (A::Cancel, _) => self.cancel(),
            (A::Suspend, _) => Effect::Request(Request::Suspend),

            (A::Down, _) => self.go(shared.focus, Motion::Lines(1)),
            (A::Up, _) => self.go(shared.focus, Motion::Lines(-1)),
            (A::PageDown, _) => self.go(shared.focus, Motion::Pages(1)),
            (A::PageUp, _) => self.go(shared.focus, Motion::Pages(-1)),
            (A::First, _) => self.go(shared.focus, Motion::First),
            (A::Last, _) => self.go(shared.focus, Motion::Last),
            (A::Right | A::Left, _) => match shared.focus {
                Pane::Modules => self.modules.update(action, shared)?,
                Pane::Glossary => {
                    let is_right = action == A::Right;
                    self.terms.set_open(is_right).unwrap_or_else(|| self.neighbour(is_right))
                }
                Pane::Prompt => self.prompt.update(action, shared)?,
            },
            _ => Effect::Nothing,
        };
        self.run(effect)
    }

    pub(super) fn go(&mut self, pane: Pane, motion: Motion) -> Effect {
        match pane {
            Pane::Modules => self.modules.go(motion),
            Pane::Glossary => self.terms.go(motion),
            Pane::Prompt => self.prompt.go(motion),
        }
    }

    fn neighbour(&self, forward: bool) -> Effect {
        let panes = [Pane::Modules, Pane::Glossary, Pane::Prompt];
        Effect::Focus(panes[(self.shared.focus as usize + if forward { 1 } else { 2 }) % panes.len()])
    }

    /// Backs out of one thing at a time.
    fn cancel(&mut self) -> Effect {
        if self.jobs.cancel() {
            return Effect::say("Stopping…");
        } else if !self.filter_text().is_empty() {
            return self.set_filter(String::new());
        } else if self.prompt.request().is_some() {
            return Effect::Show(Show::Row);
        } else if self.modules.clear_marks() + self.terms.clear_marks() > 0 {
            return Effect::Nothing;
        } else if self.shared.focus == Pane::Modules && self.modules.is_reviewing() {
            return Effect::Do(Action::Review);
        }
        self.zoomed = false;
        Effect::Nothing
    }
}
