//! What every pane may read, and only the workbench changes.

use std::sync::Arc;

use anyhow::{Context, Result};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::actions::{Action, Pane};
use super::changes::Changes;
use super::keys::Keymap;
use super::theme::Theme;
use super::widgets::{draw_box, text};
use crate::engine::query::Query;
use crate::engine::{Drift, Entry, GenerateOptions, Row, Suggestions, TermUsers, Workspace};

#[derive(Clone)]
pub struct Shared {
    pub workspace: Workspace,
    pub changes: Changes,
    pub drift: Drift,
    /// Empty after an edit of the tree, until a job has found them again.
    pub suggestions: Arc<Suggestions>,
    /// The row that is chosen in the modules pane.
    pub row: Row,
    /// The term that is chosen in the glossary pane.
    pub term: Option<Arc<Entry>>,
    pub term_users: TermUsers,
    pub focus: Pane,
    pub has_dialog: bool,
    pub theme: Theme,
    pub keymap: Keymap,
    /// Where the wiki is written, and the model for it and for proposals.
    pub wiki: GenerateOptions,
}

/// The edges of a pane. `subject` gives way to `state` in a narrow title, and a filter hides `bottom`.
pub struct Edges<'a> {
    pub name: &'a str,
    pub subject: &'a str,
    pub state: &'a str,
    pub filter: &'a str,
    pub bottom: Line<'a>,
}

impl Shared {
    pub fn query<Q: Query>(&self, query: Q) -> Q::Answer {
        self.workspace.query(query)
    }

    pub fn chosen_term(&self) -> Result<&Arc<Entry>> {
        self.term.as_ref().context("Choose a term first.")
    }

    /// The action's key, as the user would press it.
    pub fn key(&self, action: Action) -> String {
        self.keymap.label(action)
    }

    /// Draws a pane's border and returns the inside.
    pub fn draw_pane(&self, buffer: &mut Buffer, area: Rect, pane: Pane, edges: Edges) -> Rect {
        let theme = &self.theme;
        let style = if self.focus == pane { theme.key } else { theme.text };
        let dotted = |part: &str| if part.is_empty() { String::new() } else { format!(" · {part}") };
        let mut top = Line::from(vec![
            Span::styled(format!("{} ", pane as usize + 1), theme.muted),
            Span::styled(edges.name.to_owned(), style),
        ]);
        let state = Span::styled(dotted(edges.state), theme.muted);
        let room = usize::from(area.width).saturating_sub(4 + top.width() + state.width());
        if room > 6 {
            top.extend(text::fit(&Line::styled(dotted(edges.subject), theme.text), room).spans);
        }
        top.push_span(state);
        let bottom = match edges.filter {
            "" => edges.bottom.style(theme.muted),
            filter => Line::styled(format!("/{filter}"), theme.accent),
        };
        draw_box(buffer, area, self.border(pane), &top, &bottom)
    }

    pub fn border(&self, pane: Pane) -> Style {
        if self.focus == pane { self.theme.border_focused } else { self.theme.border }
    }

    pub fn selection(&self, pane: Pane) -> Style {
        // Behind a dialog all text is muted, which a bright band would drown.
        if self.focus == pane && !self.has_dialog {
            self.theme.selected
        } else {
            self.theme.selected_unfocused
        }
    }
}
