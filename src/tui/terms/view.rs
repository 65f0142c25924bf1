//! Drawing the glossary, with the current term's evidence below it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::list::{Order, Selection, Term};
use crate::base::text::counted;
use crate::glossary::{self, Band, Entry, Evidence};
use crate::tui::actions::{Action, Pane};
use crate::tui::widgets::{draw_details, draw_scrollbar, text};
use crate::tui::workbench::Workbench;

/// A pane this tall has room for details below the list.
const DETAILS_FROM: u16 = 11;

impl Workbench {
    pub fn draw_terms(&mut self, buffer: &mut Buffer, area: Rect) {
        let tally = self.terms.tally;
        let state = match &self.terms.selection {
            Selection::Every if area.width < 48 => format!("{}/{} ✓", tally.reviewed, tally.terms),
            Selection::Every => format!("{}/{} reviewed", tally.reviewed, tally.terms),
            selection => format!("{} {}", self.terms.len(), selection.name()),
        };
        let bottom = match (self.terms.marks.len(), self.terms.order) {
            (0, Order::Queue) => format!("{}% of uses reviewed", tally.percent()).into(),
            (0, order) => format!("{}% of uses reviewed · by {}", tally.percent(), order.name()).into(),
            (marks, _) => Span::styled(format!("{marks} marked"), self.theme.marked),
        };
        let title = ["Glossary", &self.terms.scope.name, &state];
        let mut list = self.draw_pane(buffer, area, Pane::Glossary, title, bottom.into());
        if let Some(entry) = self.terms.current().filter(|_| list.height >= DETAILS_FROM) {
            let height = (list.height * 2 / 5).min(14);
            list = draw_details(buffer, list, height, self.border(Pane::Glossary), &self.term_details(entry));
        }
        self.terms.list = list;
        self.draw_term_list(buffer, list);
    }

    fn draw_term_list(&mut self, buffer: &mut Buffer, list: Rect) {
        let window = self.terms.cursor.window(self.terms.len(), list.height.into());
        let terms: Vec<&Term> = window.clone().filter_map(|row| self.terms.get(row)).collect();
        let widest = terms.iter().map(|term| Span::raw(&term.entry.identifier).width()).max().unwrap_or(0);
        let column = widest.min(usize::from(list.width).saturating_sub(8) / 2);
        for ((row, term), area) in window.clone().zip(terms).zip(list.rows()) {
            text::draw(buffer, area, &self.term_line(term, column));
            if row == self.terms.cursor.index && self.focus != Pane::Modules {
                buffer.set_style(area, self.selection(Pane::Glossary));
            }
        }
        if window.is_empty() {
            let advice = match self.terms.scope.code {
                Some(_) if !self.terms.query.is_empty() => {
                    "None here. Enter looks through all terms.".to_owned()
                }
                Some(_) => format!(
                    "No such terms here. In this pane, {} looks through all.",
                    self.keymap.label(Action::AllTerms)
                ),
                None => "No such terms.".to_owned(),
            };
            text::draw_wrapped(
                buffer,
                list.inner(Margin::new(1, 0)),
                &[Line::styled(advice, self.theme.muted)],
            );
        }
        draw_scrollbar(buffer, list, window, self.terms.len());
    }

    fn term_line(&self, term: &Term, column: usize) -> Line<'static> {
        let (theme, entry) = (&self.theme, &term.entry);
        let (symbol, colour) = match entry.confidence.band() {
            _ if term.is_rejected => ('✗', theme.muted),
            _ if self.is_stale(entry) => ('!', theme.warning),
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
        let is_marked = self.terms.marks.contains(&entry.identifier);
        let words = if term.is_rejected {
            theme.rejected
        } else if is_marked {
            theme.marked
        } else {
            Style::new()
        };
        let mut line = Line::from(vec![
            Span::styled(if is_marked { "▌" } else { " " }, theme.marked),
            Span::styled(format!("{symbol} {figure} "), colour),
        ]);
        line.extend(
            text::pad(&Span::styled(&entry.identifier, theme.accent.patch(words)).into(), column).spans,
        );
        line.push_span(Span::styled(format!(" {}", entry.business_name), words));
        line
    }

    fn is_stale(&self, entry: &Entry) -> bool {
        entry.is_reviewed() && self.drift.stale_terms.contains(&entry.identifier)
    }

    /// The current term in full, since the list cuts it short.
    pub fn term_summary(&self) -> Line<'static> {
        let Some(entry) = self.terms.current() else { return Line::default() };
        let definition =
            if entry.definition.is_empty() { String::new() } else { format!(": {}", entry.definition) };
        Line::from(vec![
            Span::styled(entry.identifier.clone(), self.theme.accent),
            Span::styled(format!(" → {}{definition}", entry.business_name), self.theme.muted),
        ])
    }

    fn term_details(&self, entry: &Entry) -> Vec<Line<'static>> {
        let theme = &self.theme;
        let mut lines = vec![Line::from(entry.business_name.clone().bold()), self.term_facts(entry)];
        lines.extend(
            self.is_stale(entry)
                .then(|| Line::styled("Its declaration has changed since the review.", theme.warning)),
        );
        lines.extend(entry.definition.lines().map(|line| Line::from(line.to_owned())));
        lines.extend(
            entry.reviewed.iter().map(|sign_off| Line::styled(format!("Reviewed by {sign_off}"), theme.good)),
        );
        lines.extend(self.evidence_lines(&entry.identifier));
        let linked =
            self.workspace.miner().same_concept(&self.workspace.session().glossary, &entry.identifier);
        if !linked.is_empty() {
            let key = self.keymap.label(Action::SettleConcept);
            lines.push(Line::styled(
                format!("Same concept ({key} settles all): {}", linked[..linked.len().min(6)].join(", ")),
                theme.muted,
            ));
        }
        lines
    }

    /// "field · PIC S9(10)V99 · in 4 components".
    pub fn term_facts(&self, entry: &Entry) -> Line<'static> {
        let analysis = self.workspace.analysis();
        let declared = glossary::declarations(analysis, &entry.identifier).into_iter().next();
        let users = glossary::components_using(analysis, &entry.identifier).len();
        let facts = [
            Some(entry.category.as_str().to_owned()),
            declared.map(|declared| declared.type_name).filter(|name| !name.is_empty()),
            Some(format!("in {}", counted(users, "component"))),
        ];
        Line::styled(facts.into_iter().flatten().collect::<Vec<_>>().join(" · "), self.theme.muted)
    }

    pub fn evidence_lines(&self, identifier: &str) -> Vec<Line<'static>> {
        let line = |evidence: Evidence| {
            let place = evidence.place.map(|place| {
                let path = &self.workspace.analysis().file_of(place.component).path;
                format!(" {}:{}", path.rsplit('/').next().unwrap_or(path), place.line)
            });
            Line::from(vec![
                Span::styled(format!("{} ", evidence.kind), self.theme.accent),
                evidence.text.into(),
                Span::styled(place.unwrap_or_default(), self.theme.muted),
            ])
        };
        self.workspace.miner().evidence(identifier).into_iter().map(line).collect()
    }
}
