//! Drawing the glossary, with the current term's evidence below it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::list::Row;
use super::{Selection, TermsPane};
use crate::base::text::counted;
use crate::engine::{Band, Entry, Order, TermDetails};
use crate::tui::actions::{Action, Pane};
use crate::tui::shared::{Edges, Shared};
use crate::tui::theme::Theme;
use crate::tui::widgets::{draw_details, draw_scrollbar, text};

/// A pane this tall has room for details below the list.
const DETAILS_FROM: u16 = 11;
/// The columns without which a concept's identifier is left off its row.
const LEAST_FOR_IDENTIFIER: usize = 12;

impl TermsPane {
    /// Whether a pane of this size, with its border, shows the current term's details.
    pub fn has_room_for_details(area: Rect) -> bool {
        area.inner(Margin::new(1, 1)).height >= DETAILS_FROM
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, shared: &Shared) {
        let tally = self.list.tally;
        let state = match &self.selection {
            Selection::Every if area.width < 48 => format!("{}/{} ✓", tally.reviewed, tally.concepts),
            Selection::Every => format!("{}/{} reviewed", tally.reviewed, tally.concepts),
            selection => format!("{} {}", self.list.matching().len(), selection.name()),
        };
        let bottom = match (self.marks.len(), self.order) {
            (0, Order::Queue) => format!("{} of uses reviewed", tally.share()).into(),
            (0, order) => format!("{} of uses reviewed · by {}", tally.share(), order.name()).into(),
            (marks, _) => Span::styled(format!("{marks} marked"), shared.theme.marked),
        };
        let edges = Edges {
            name: "Glossary",
            subject: &self.scope.name,
            state: &state,
            filter: &self.filter,
            bottom: bottom.into(),
        };
        let mut list = shared.draw_pane(buffer, area, Pane::Glossary, edges);
        if let Some(entry) = self.current().cloned().filter(|_| Self::has_room_for_details(area)) {
            let height = (list.height * 2 / 5).min(14);
            let lines = details(shared, &entry, self.details.as_ref(), list.width);
            list = draw_details(buffer, list, height, shared.border(Pane::Glossary), &lines);
        }
        self.area = list;
        self.draw_list(buffer, list, shared);
    }

    fn draw_list(&mut self, buffer: &mut Buffer, list: Rect, shared: &Shared) {
        let window = self.cursor.window(self.list.rows.len(), list.height.into());
        let (rows, width) = (&self.list.rows[window.clone()], usize::from(list.width).saturating_sub(1));
        let widest = rows.iter().map(|row| Span::raw(self.list.terms[row.term].concept.name()).width()).max();
        let column = widest.unwrap_or(0).min(width.saturating_sub(13));
        for ((at, &row), area) in window.clone().zip(rows).zip(list.rows()) {
            let line = match row.entry {
                None => self.concept_line(shared, row, column, width),
                Some(_) => spelling_line(shared, self.list.entry(row)),
            };
            text::draw(buffer, area, &line);
            if at == self.cursor.index && shared.focus != Pane::Modules {
                buffer.set_style(area, shared.selection(Pane::Glossary));
            }
        }
        if window.is_empty() {
            let advice = match self.scope.code {
                Some(_) if !self.filter.is_empty() => {
                    "None here. Enter looks through all concepts.".to_owned()
                }
                Some(_) => format!(
                    "No such terms here. In this pane, {} looks through all.",
                    shared.key(Action::AllTerms)
                ),
                None => "No such terms.".to_owned(),
            };
            text::draw_wrapped(
                buffer,
                list.inner(Margin::new(1, 0)),
                &[Line::styled(advice, shared.theme.muted)],
            );
        }
        draw_scrollbar(buffer, list, window, self.list.rows.len());
    }

    /// "▸ ● .92 Account ID  ACCT-ID  17". The identifier shows only where there is room.
    fn concept_line(&self, shared: &Shared, row: Row, column: usize, width: usize) -> Line<'static> {
        let (theme, term, entry) = (&shared.theme, &self.list.terms[row.term], self.list.entry(row));
        let (symbol, colour) = match entry.confidence.band() {
            _ if term.is_rejected => ('✗', theme.muted),
            _ if term.concept.entries().any(|entry| is_stale(shared, entry)) => ('!', theme.warning),
            _ if entry.is_reviewed() => ('✓', theme.good),
            Band::Green => ('●', theme.good),
            Band::Yellow => ('◐', theme.warning),
            Band::Red => ('○', theme.error),
        };
        // Rounded down, so that the figure never claims a better band than the colour.
        let figure = match (entry.confidence.value() * 100.0 + 1e-6) as u8 {
            100 => "1.0".to_owned(),
            hundredths => format!(".{hundredths:02}"),
        };
        let is_marked = self.marks.contains(&entry.identifier);
        let words = if term.is_rejected {
            theme.rejected
        } else if is_marked {
            theme.marked
        } else {
            Style::new()
        };
        let (arrow, count) = match self.list.is_open(row.term) {
            Some(is_open) => {
                (if is_open { "▾ " } else { "▸ " }, format!(" {}", term.concept.entries().count()))
            }
            None => ("  ", String::new()),
        };
        let mut line = Line::from(vec![
            Span::styled(if is_marked { "▌" } else { " " }, theme.marked),
            Span::styled(arrow, theme.muted),
            Span::styled(format!("{symbol} {figure} "), colour),
        ]);
        line.extend(text::pad(&Span::styled(entry.concept_name(), words).into(), column).spans);
        if line.width() + LEAST_FOR_IDENTIFIER <= width {
            line.push_span(Span::styled(format!(" {}", entry.identifier), theme.accent.patch(words)));
        }
        text::spread(&line, &Line::styled(count, theme.muted), width)
    }

    /// The current term in full, since the list cuts it short.
    pub fn summary(&self, shared: &Shared) -> Line<'static> {
        let Some(entry) = self.current() else { return Line::default() };
        let definition =
            if entry.definition.is_empty() { String::new() } else { format!(": {}", entry.definition) };
        Line::from(vec![
            Span::styled(entry.identifier.clone(), shared.theme.accent),
            Span::styled(format!(" → {}{definition}", entry.business_name), shared.theme.muted),
        ])
    }
}

fn is_stale(shared: &Shared, entry: &Entry) -> bool {
    entry.is_reviewed() && shared.drift.stale_terms.contains(&entry.identifier)
}

/// A spelling with its qualifier, or a value with its name.
fn spelling_line(shared: &Shared, entry: &Entry) -> Line<'static> {
    let note = match entry.link.qualifier.as_str() {
        _ if entry.link.is_value => format!("value: {}", entry.business_name),
        qualifier => qualifier.to_owned(),
    };
    Line::from(vec![
        Span::styled(if is_stale(shared, entry) { "     ! " } else { "       " }, shared.theme.warning),
        Span::styled(entry.identifier.clone(), shared.theme.accent),
        Span::styled(format!("  {note}"), shared.theme.muted),
    ])
}

/// Each fact keeps to one line, so that a small pane still says where the concept is set and tested.
fn details(shared: &Shared, entry: &Entry, details: Option<&TermDetails>, width: u16) -> Vec<Line<'static>> {
    let theme = &shared.theme;
    let one_line = |line: Line| text::fit(&line, usize::from(width).saturating_sub(2));
    let unread = || Line::styled(format!("{} · …", entry.category.as_str()), theme.muted);
    let facts = details.map_or_else(unread, |details| facts_line(theme, entry, details));
    let mut lines = vec![Line::from(entry.concept_name().to_owned().bold()), one_line(facts)];
    if is_stale(shared, entry) {
        lines.push(Line::styled("Its declaration has changed since the review.", theme.warning));
    }
    lines.extend(entry.definition.lines().map(|line| Line::from(line.to_owned())));
    lines.extend(
        entry.reviewed.iter().map(|sign_off| Line::styled(format!("Reviewed by {sign_off}"), theme.good)),
    );
    if let Some(details) = details {
        lines.extend(details.facts.iter().map(|fact| one_line(Line::from(fact.clone()))));
        lines.extend(evidence_lines(theme, details));
    }
    lines
}

/// "field · PIC S9(10)V99 · in 4 components".
pub fn facts_line(theme: &Theme, entry: &Entry, details: &TermDetails) -> Line<'static> {
    let users = format!("in {}", counted(details.users, "component"));
    let facts = [entry.category.as_str(), &details.type_name, &users].into_iter().filter(|it| !it.is_empty());
    Line::styled(facts.collect::<Vec<_>>().join(" · "), theme.muted)
}

pub fn evidence_lines(theme: &Theme, details: &TermDetails) -> impl Iterator<Item = Line<'static>> {
    details.evidence.iter().map(|evidence| {
        let place = evidence.place.as_ref();
        let place = place.map(|(path, line)| format!(" {}:{line}", path.rsplit('/').next().unwrap_or(path)));
        Line::from(vec![
            Span::styled(format!("{} ", evidence.kind), theme.accent),
            evidence.text.clone().into(),
            Span::styled(place.unwrap_or_default(), theme.muted),
        ])
    })
}
