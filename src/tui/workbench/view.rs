//! The frame around the panes: their layout, the header, the status line and the footer.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::Workbench;
use crate::base::text::counted;
use crate::tui::actions::{ACTIONS, Action, Group, Pane, Spec};
use crate::tui::jobs::Mode;
use crate::tui::widgets::{draw_box, hints, progress_line, text};

const THREE_COLUMNS_FROM: u16 = 120;
const SMALLEST: (u16, u16) = (40, 12);

impl Workbench {
    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.screen = buffer.area;
        buffer.set_style(self.screen, self.theme.text);
        if self.screen.width < SMALLEST.0 || self.screen.height < SMALLEST.1 {
            let plea = format!("Make the window at least {} by {}.", SMALLEST.0, SMALLEST.1);
            return text::draw_wrapped(buffer, self.screen, &[plea.into()]);
        }
        let [header, body, status, footer] =
            self.screen.layout(&Layout::vertical([Length(1), Fill(1), Length(1), Length(1)]));
        self.areas = self.lay_out(body);
        for (pane, area) in self.areas.clone() {
            match pane {
                Pane::Modules => self.draw_modules(buffer, area),
                Pane::Glossary => self.draw_terms(buffer, area),
                Pane::Prompt => self.draw_prompt(buffer, area),
            }
        }
        let inset = |area: Rect| area.inner(Margin::new(1, 0));
        let width = usize::from(inset(header).width);
        buffer.set_style(header, self.theme.bar);
        buffer.set_style(footer, self.theme.bar);
        text::draw(buffer, inset(header), &self.header(width));
        self.draw_status(buffer, inset(status));
        match self.dialogs.last_mut() {
            Some(dialog) => {
                buffer.set_style(body, self.theme.muted.not_bold());
                dialog.draw(buffer, self.screen.inner(Margin::new(0, 1)), &self.theme);
            }
            None => text::draw(buffer, inset(footer), &self.footer(width)),
        }
    }

    fn lay_out(&self, body: Rect) -> Vec<(Pane, Rect)> {
        if self.zoomed {
            return vec![(self.focus, body)];
        }
        let [modules, glossary, prompt] = if body.width >= THREE_COLUMNS_FROM {
            body.layout(&Layout::horizontal([Fill(25), Fill(36), Fill(39)]))
        } else {
            let [left, prompt] = body.layout(&Layout::horizontal([Fill(1), Fill(1)]));
            let share = if self.focus == Pane::Glossary { [Fill(3), Fill(7)] } else { [Fill(3), Fill(2)] };
            let [modules, glossary] = left.layout(&Layout::vertical(share));
            [modules, glossary, prompt]
        };
        vec![(Pane::Modules, modules), (Pane::Glossary, glossary), (Pane::Prompt, prompt)]
    }

    /// Draws a pane's border and returns the inside. `subject` gives way to `state` in a narrow title.
    pub fn draw_pane(
        &self,
        buffer: &mut Buffer,
        area: Rect,
        pane: Pane,
        title: [&str; 3],
        bottom: Line,
    ) -> Rect {
        let theme = &self.theme;
        let [name, subject, state] = title;
        let style = if self.focus == pane { theme.key } else { theme.text };
        let dotted = |part: &str| if part.is_empty() { String::new() } else { format!(" · {part}") };
        let mut top = Line::from(vec![
            Span::styled(format!("{} ", pane as usize + 1), theme.muted),
            Span::styled(name.to_owned(), style),
        ]);
        let state = Span::styled(dotted(state), theme.muted);
        let room = usize::from(area.width).saturating_sub(4 + top.width() + state.width());
        if room > 6 {
            top.extend(text::fit(&Line::styled(dotted(subject), theme.text), room).spans);
        }
        top.push_span(state);
        let bottom = match self.query(pane) {
            "" => bottom.style(theme.muted),
            query => Line::styled(format!("/{query}"), theme.accent),
        };
        draw_box(buffer, area, self.border(pane), &top, &bottom)
    }

    pub fn border(&self, pane: Pane) -> Style {
        if self.focus == pane { self.theme.border_focused } else { self.theme.border }
    }

    pub fn selection(&self, pane: Pane) -> Style {
        // Behind a dialog all text is muted, which a bright band would drown.
        if self.focus == pane && self.dialogs.is_empty() {
            self.theme.selected
        } else {
            self.theme.selected_unfocused
        }
    }

    fn header(&self, width: usize) -> Line<'static> {
        let (theme, session) = (&self.theme, self.workspace.session());
        let totals = self.totals();
        let unsaved = if self.workspace.has_unsaved_edits() { "*" } else { "" };
        let names = |spelled_out: bool| {
            let label = |word: &str| {
                Span::styled(if spelled_out { format!(" · {word} ") } else { " · ".into() }, theme.muted)
            };
            let mut line = Line::from(vec![session.settings.project.clone().bold(), label("session")]);
            line.extend([
                self.workspace.session_name().to_owned().into(),
                Span::styled(unsaved, theme.warning),
            ]);
            if let Some(projection) = &session.projection {
                line.extend([label("projection"), projection.name.clone().into()]);
            }
            line
        };
        text::spread(&names(names(true).width() + totals.width() <= width), &totals, width)
    }

    fn totals(&self) -> Line<'static> {
        let (theme, comparison) = (&self.theme, &self.changes.comparison);
        if self.changes.is_pending() {
            return Line::styled("  comparing…", theme.muted);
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
        Line::from(vec![
            Span::styled(changed, theme.warning),
            format!("  {:+} tokens", comparison.token_delta).into(),
        ])
    }

    fn draw_status(&mut self, buffer: &mut Buffer, area: Rect) {
        let theme = &self.theme;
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
                let cancel = hints(theme, (job.mode != Mode::Writing).then_some(("Esc", "cancel")));
                text::spread(
                    &progress_line(theme, &job.progress.status(), job.started.elapsed()),
                    &cancel,
                    area.width.into(),
                )
            }
            (None, None) if self.focus == Pane::Glossary => self.term_summary(),
            (None, None) => self.row_summary(),
        };
        text::draw(buffer, area, &line);
    }

    /// The pane's own keys, as many as fit before those that finish the job.
    fn footer(&self, width: usize) -> Line<'static> {
        if self.filter.is_some() {
            return hints(
                &self.theme,
                [("Type", "to filter"), ("↑↓", "move"), ("Enter", "keep"), ("Esc", "clear")],
            );
        }
        let line = |specs: &[&Spec]| {
            let keyed =
                specs.iter().filter_map(|spec| Some((self.keymap.keys(spec.action).next()?, spec.hint)));
            hints(&self.theme, keyed)
        };
        let works = |spec: &&Spec| !spec.hint.is_empty() && self.can(spec.action);
        let always = [Action::NextPane, Action::Undo, Action::Save, Action::Help, Action::Quit];
        let always: Vec<_> = always.map(Action::spec).into_iter().filter(works).collect();
        let own = ACTIONS.iter().filter(|spec| match spec.group {
            Group::Prompt => self.focus == Pane::Prompt,
            group => group.pane() == Some(self.focus),
        });
        let extra = [Action::Filter, Action::Projection, Action::Zoom, Action::Palette].map(Action::spec);
        let mut own: Vec<_> = own.chain(extra).filter(works).collect();
        let right = line(&always);
        while line(&own).width() + 2 + right.width() > width && own.pop().is_some() {}
        text::spread(&line(&own), &right, width)
    }

    /// Whether the footer should offer an action now.
    fn can(&self, action: Action) -> bool {
        match action.spec().group {
            Group::Modules => self.row_allows(action),
            Group::Glossary => {
                self.terms.current().is_some()
                    || matches!(action, Action::AllTerms | Action::AddTerm | Action::ShowTerms)
            }
            Group::Request => self.prompt.request().is_some(),
            Group::Prompt => self.prompt_allows(action),
            _ => action != Action::Undo || self.workspace.has_unsaved_edits(),
        }
    }
}
