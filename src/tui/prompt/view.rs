//! Drawing the prompt pane.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;

use super::content::Body;
use super::{PromptPane, View};
use crate::tui::actions::{Action, Pane};
use crate::tui::shared::{Edges, Shared};
use crate::tui::widgets::{Reader, draw_box, draw_scrollbar};

impl PromptPane {
    pub fn draw(&mut self, buffer: &mut Buffer, mut area: Rect, shared: &Shared) {
        let (border, divider) = (shared.border(Pane::Prompt), shared.theme.border);
        let draw = |reader: &mut Reader, buffer: &mut Buffer, inside: Rect| {
            let shown = reader.draw(buffer, inside.inner(Margin::new(1, 0)), divider);
            draw_scrollbar(buffer, inside, shown, reader.document.rows.len());
        };
        if let Some(page) = &mut self.page {
            let halves = if area.width >= 100 {
                Layout::horizontal([Fill(1); 2])
            } else {
                Layout::vertical([Fill(1), Fill(2)])
            };
            let [prompt, written] = area.layout(&halves);
            let inside =
                draw_box(buffer, written, border, &Line::styled("Page", shared.theme.text), &Line::default());
            draw(page, buffer, inside);
            area = prompt;
        }
        let content = &self.content;
        let edges = Edges {
            name: content.heading,
            subject: &content.subject,
            state: self.state(),
            filter: &self.filter,
            bottom: self.facts(shared).into(),
        };
        let inside = shared.draw_pane(buffer, area, Pane::Prompt, edges);
        let has_focus = shared.focus == Pane::Prompt;
        self.reader.chosen_style = if has_focus { shared.selection(Pane::Prompt) } else { Style::new() };
        draw(&mut self.reader, buffer, inside);
        if self.building.is_lacking() {
            buffer.set_style(inside, shared.theme.muted);
        }
    }

    fn state(&self) -> &'static str {
        match &self.content.body {
            Body::Prompt { old, new } if old == new => "",
            Body::Prompt { old, .. } if old.is_empty() => "new",
            Body::Prompt { new, .. } if new.is_empty() => "removed",
            Body::Prompt { .. } if self.full_text => "full text",
            Body::Prompt { .. } => "diff",
            Body::Document(_) => "",
        }
    }

    fn facts(&self, shared: &Shared) -> String {
        let content = &self.content;
        let views = self.views(shared);
        let next = views.iter().position(|view| *view == self.view).map(|index| {
            match views[(index + 1) % views.len()] {
                View::Page => "page",
                View::Start => "start",
                View::Brief => "brief",
                View::TermPrompt => "term prompt",
                View::Source | View::TermSource => "source",
                _ => "module prompt",
            }
        });
        let has_facts = !self.reader.document.choices.is_empty();
        let extras = [
            (has_facts && shared.focus != Pane::Prompt)
                .then(|| format!("{} to follow a fact", shared.key(Action::FocusPrompt))),
            (content.siblings > 1).then(|| format!("←→ {} prompts", content.siblings)),
            shared
                .changes
                .pinned
                .as_ref()
                .filter(|_| content.text().is_some())
                .map(|name| format!("against {name}")),
            next.map(|view| format!("{} {view}", shared.key(Action::NextTab))),
        ];
        content.facts.iter().cloned().chain(extras.into_iter().flatten()).collect::<Vec<_>>().join(" · ")
    }
}
