//! The frame around the panes: their layout, the header, the status line and the footer.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::Workbench;
use crate::base::text::counted;
use crate::engine::query;
use crate::tui::actions::{ACTIONS, Action, Group, Pane};
use crate::tui::effect::Mode;
use crate::tui::widgets::{hints, progress_line, text};

const THREE_COLUMNS_FROM: u16 = 120;
/// The footer offers this many of the pane's own keys. The help has the rest.
const MOST_OFFERS: usize = 6;
const SMALLEST: (u16, u16) = (40, 12);

impl Workbench {
    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.screen = buffer.area;
        buffer.set_style(self.screen, self.shared.theme.text);
        if self.screen.width < SMALLEST.0 || self.screen.height < SMALLEST.1 {
            let plea = format!("Make the window at least {} by {}.", SMALLEST.0, SMALLEST.1);
            return text::draw_wrapped(buffer, self.screen, &[plea.into()]);
        }
        let [header, body, status, footer] =
            self.screen.layout(&Layout::vertical([Length(1), Fill(1), Length(1), Length(1)]));
        self.areas = self.lay_out(body);
        let supplied = self.wait_briefly_for_panes();
        self.report(supplied);
        self.shared.has_dialog = !self.dialogs.is_empty();
        for (pane, area) in self.areas.clone() {
            match pane {
                Pane::Modules => self.modules.draw(buffer, area, &self.shared),
                Pane::Glossary => self.terms.draw(buffer, area, &self.shared),
                Pane::Prompt => self.prompt.draw(buffer, area, &self.shared),
            }
        }
        let inset = |area: Rect| area.inner(Margin::new(1, 0));
        let width = usize::from(inset(header).width);
        buffer.set_style(header, self.shared.theme.bar);
        buffer.set_style(footer, self.shared.theme.bar);
        text::draw(buffer, inset(header), &self.header(width));
        self.draw_status(buffer, inset(status));
        match self.dialogs.last_mut() {
            Some(dialog) => {
                buffer.set_style(body, self.shared.theme.muted.not_bold());
                dialog.draw(buffer, self.screen.inner(Margin::new(0, 1)), &self.shared.theme);
            }
            None => text::draw(buffer, inset(footer), &self.footer(width)),
        }
    }

    fn lay_out(&self, body: Rect) -> Vec<(Pane, Rect)> {
        if self.zoomed {
            return vec![(self.shared.focus, body)];
        }
        let [modules, glossary, prompt] = if body.width >= THREE_COLUMNS_FROM {
            let modules = if self.shared.focus == Pane::Glossary { 25 } else { 31 };
            body.layout(&Layout::horizontal([Fill(modules), Fill(61 - modules), Fill(39)]))
        } else {
            let [left, prompt] = body.layout(&Layout::horizontal([Fill(1), Fill(1)]));
            let share =
                if self.shared.focus == Pane::Glossary { [Fill(3), Fill(7)] } else { [Fill(3), Fill(2)] };
            let [modules, glossary] = left.layout(&Layout::vertical(share));
            [modules, glossary, prompt]
        };
        vec![(Pane::Modules, modules), (Pane::Glossary, glossary), (Pane::Prompt, prompt)]
    }

    fn header(&self, width: usize) -> Line<'static> {
        let (theme, status) = (&self.shared.theme, self.shared.query(query::Status));
        let totals = self.totals();
        let unsaved = if status.has_unsaved_edits { "*" } else { "" };
        let names = |spelled_out: bool| {
            let label = |word: &str| {
                Span::styled(if spelled_out { format!(" · {word} ") } else { " · ".into() }, theme.muted)
            };
            let mut line = Line::from(vec![status.settings.project.clone().bold(), label("session")]);
            line.extend([status.session_name.clone().into(), Span::styled(unsaved, theme.warning)]);
            if let Some(projection) = &status.projection {
                line.extend([label("projection"), projection.clone().into()]);
            }
            line
        };
        text::spread(&names(names(true).width() + totals.width() <= width), &totals, width)
    }

    fn totals(&self) -> Line<'static> {
        let (theme, comparison) = (&self.shared.theme, &self.shared.changes.comparison);
        if self.shared.changes.is_pending() {
            return Line::styled("  comparing…", theme.muted);
        } else if self.is_building() {
            return Line::styled("  building…", theme.muted);
        }
        if comparison.changes.is_empty() {
            return Line::styled(
                format!("  {}, none changed", counted(comparison.total, "prompt")),
                theme.muted,
            );
        }
        let removed = comparison.changes.iter().filter(|change| change.new.is_none()).count();
        let changed =
            format!("  {} of {} prompts changed", comparison.changes.len(), comparison.total + removed);
        let minor = match comparison.minor_count() {
            0 => String::new(),
            count => format!(" ({count} slightly)"),
        };
        Line::from(vec![
            Span::styled(changed, theme.warning),
            Span::styled(minor, theme.muted),
            format!("  {:+} tokens", comparison.token_delta).into(),
        ])
    }

    fn draw_status(&mut self, buffer: &mut Buffer, area: Rect) {
        let theme = &self.shared.theme;
        if let Some(field) = &mut self.filter {
            let [slash, input] = area.layout(&Layout::horizontal([Length(1), Fill(1)]));
            text::draw(buffer, slash, &Line::styled("/", theme.key));
            return field.draw(buffer, input, theme.text, true);
        }
        let line = match (&self.message, self.jobs.running()) {
            (Some(message), _) => {
                Line::styled(&*message.text, if message.is_error { theme.error } else { theme.accent })
            }
            (None, Some(job)) => {
                let cancel = hints(theme, (job.mode != Mode::Uninterrupted).then_some(("Esc", "cancel")));
                text::spread(
                    &progress_line(theme, &job.progress.status(), job.started.elapsed()),
                    &cancel,
                    area.width.into(),
                )
            }
            (None, None) if self.shared.focus == Pane::Glossary => self.terms.summary(&self.shared),
            (None, None) => self.modules.summary(&self.shared),
        };
        text::draw(buffer, area, &line);
    }

    /// The few keys that matter now in the pane, as far as they fit before those that finish the job.
    fn footer(&self, width: usize) -> Line<'static> {
        if self.filter.is_some() {
            return hints(
                &self.shared.theme,
                [("Type", "to filter"), ("↑↓", "move"), ("Enter", "keep"), ("Esc", "clear")],
            );
        }
        let line =
            |actions: &[Action]| hints(&self.shared.theme, actions.iter().filter_map(|&it| self.hint(it)));
        let is_edited = self.shared.query(query::Status).has_unsaved_edits;
        let finishing =
            if is_edited { [Action::Undo, Action::Save] } else { [Action::NextPane, Action::Quit] };
        let right = line(&[finishing[0], finishing[1], Action::Help]);
        let mut own = match self.shared.focus {
            Pane::Modules => self.modules.offers(&self.shared),
            Pane::Prompt => self.prompt.offers(&self.shared),
            Pane::Glossary => {
                let specs =
                    ACTIONS.iter().filter(|spec| spec.group == Group::Glossary && !spec.hint.is_empty());
                specs.map(|spec| spec.action).filter(|&action| self.terms.allows(action)).collect()
            }
        };
        own.truncate(MOST_OFFERS);
        while line(&own).width() + 2 + right.width() > width && own.pop().is_some() {}
        text::spread(&line(&own), &right, width)
    }

    /// An action's key, and what it does here.
    fn hint(&self, action: Action) -> Option<(String, &'static str)> {
        let key = self.shared.keymap.keys(action).next()?.to_string();
        Some(match action {
            Action::Send if self.prompt.request().is_none() => (key, "source line"),
            Action::AcceptModule if self.shared.row.component.is_some() => (key, "confirm"),
            Action::Filter if self.shared.focus == Pane::Prompt => (key, "search"),
            Action::Right => (self.shared.key(Action::Left) + &key, action.spec().hint),
            _ => (key, action.spec().hint),
        })
    }
}
