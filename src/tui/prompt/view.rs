//! Drawing the prompt pane.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::Line;

use super::View;
use super::content::Body;
use crate::tui::actions::{Action, Pane};
use crate::tui::widgets::{Reader, draw_box, draw_scrollbar};
use crate::tui::workbench::Workbench;

impl Workbench {
    pub fn draw_prompt(&mut self, buffer: &mut Buffer, mut area: Rect) {
        self.build_prompt();
        let (border, divider) = (self.border(Pane::Prompt), self.theme.border);
        let draw = |reader: &mut Reader, buffer: &mut Buffer, inside: Rect| {
            let shown = reader.draw(buffer, inside.inner(Margin::new(1, 0)), divider);
            draw_scrollbar(buffer, inside, shown, reader.document.rows.len());
        };
        if let Some(page) = &mut self.prompt.page {
            let halves = if area.width >= 100 {
                Layout::horizontal([Fill(1); 2])
            } else {
                Layout::vertical([Fill(1), Fill(2)])
            };
            let [prompt, written] = area.layout(&halves);
            let inside =
                draw_box(buffer, written, border, &Line::styled("Page", self.theme.text), &Line::default());
            draw(page, buffer, inside);
            area = prompt;
        }
        let content = &self.prompt.content;
        let title = [content.heading, &content.subject, self.prompt_state()];
        let inside = self.draw_pane(buffer, area, Pane::Prompt, title, self.prompt_facts().into());
        draw(&mut self.prompt.reader, buffer, inside);
    }

    fn prompt_state(&self) -> &'static str {
        match &self.prompt.content.body {
            Body::Prompt { old, new } if old == new => "",
            Body::Prompt { old, .. } if old.is_empty() => "new",
            Body::Prompt { new, .. } if new.is_empty() => "removed",
            Body::Prompt { .. } if self.prompt.full_text => "full text",
            Body::Prompt { .. } => "diff",
            Body::Document(_) => "",
        }
    }

    fn prompt_facts(&self) -> String {
        let content = &self.prompt.content;
        let views = self.views();
        let next = views.iter().position(|view| *view == self.prompt.view).map(|index| {
            match views[(index + 1) % views.len()] {
                View::Page => "page",
                View::TermPrompt => "term prompt",
                View::Source | View::TermSource => "source",
                _ => "module prompt",
            }
        });
        let extras = [
            (content.siblings > 1).then(|| format!("←→ {} prompts", content.siblings)),
            self.changes
                .pinned
                .as_ref()
                .filter(|_| content.text().is_some())
                .map(|name| format!("against {name}")),
            next.map(|view| format!("{} {view}", self.keymap.label(Action::NextTab))),
        ];
        content.facts.iter().cloned().chain(extras.into_iter().flatten()).collect::<Vec<_>>().join(" · ")
    }
}
