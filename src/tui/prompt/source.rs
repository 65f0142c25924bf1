//! Source code in the prompt pane: a component with its ties, and the places where a term occurs.

use ratatui::text::{Line, Span};

use super::content::Content;
use crate::base::text::counted;
use crate::facts::{ComponentIndex, Lines};
use crate::glossary::{self, Entry, Qualified};
use crate::tui::widgets::{Document, text};
use crate::tui::workbench::Workbench;

/// The most components that one list of ties, or of a term's uses, shows.
const MOST_LISTED: usize = 40;

impl Workbench {
    pub(super) fn component_source(&self, index: ComponentIndex) -> Content {
        let analysis = self.workspace.analysis();
        let component = &analysis[index];
        let mut page = Document::default();
        let mut fact = |label: &str, line: Line<'static>| {
            if line.width() > 0 {
                page.push_with(Span::styled(format!("{label:<8}"), self.theme.muted), line);
            }
        };
        fact("Starts", component.declared.entry_point.clone().unwrap_or_default().into());
        fact("Uses", self.ties(component.depends_on.iter().map(|tie| (tie.target, tie.inferred))));
        fact("Used by", self.ties(component.used_by.iter().map(|user| (*user, false))));
        for (label, writes) in [("Reads", false), ("Writes", true)] {
            let stores = component
                .data_access
                .iter()
                .filter(|access| if writes { access.writes } else { access.reads });
            fact(label, stores.map(|access| access.store.as_str()).collect::<Vec<_>>().join(", ").into());
        }
        let absent =
            analysis.unresolved.iter().filter(|call| call.from == index).map(|call| call.name.as_str());
        fact("Absent", Line::styled(absent.collect::<Vec<_>>().join(", "), self.theme.warning));
        page.section(analysis.file_of(index).path.clone(), self.theme.heading);
        for span in &component.spans {
            self.push_code(&mut page, index, *span, "");
        }
        let facts =
            vec![component.declared.kind.as_str().to_owned(), counted(component.tokens as usize, "token")];
        Content { facts, ..Content::document("Source", component.declared.name.as_str(), page) }
    }

    /// "Order, Quote (Pricing), Audit (inferred)": the module is named where it is another one.
    fn ties(&self, ties: impl ExactSizeIterator<Item = (ComponentIndex, bool)>) -> Line<'static> {
        let (here, more) = (self.modules.current().item.module(), ties.len().saturating_sub(MOST_LISTED));
        let mut line = Line::default();
        for (other, inferred) in ties.take(MOST_LISTED) {
            let comma = if line.spans.is_empty() { "" } else { ", " };
            line.push_span(format!("{comma}{}", self.workspace.analysis()[other].declared.name));
            let home = self.workspace.prompts().placement().home(other).filter(|home| home.path != here);
            let remarks: Vec<&str> =
                home.map(|home| home.path.name()).into_iter().chain(inferred.then_some("inferred")).collect();
            line.extend(
                (!remarks.is_empty())
                    .then(|| Span::styled(format!(" ({})", remarks.join(", ")), self.theme.muted)),
            );
        }
        line.extend((more > 0).then(|| Span::styled(format!(" and {more} more"), self.theme.muted)));
        line
    }

    pub(super) fn term_source(&self, entry: &Entry) -> Content {
        let (analysis, theme) = (self.workspace.analysis(), &self.theme);
        let name = Qualified::parse(&entry.identifier).name;
        let mut page = Document::default();
        page.section("Evidence", theme.heading);
        page.push(self.term_facts(entry));
        self.evidence_lines(&entry.identifier).into_iter().for_each(|line| page.push(line));
        for place in
            glossary::declarations(analysis, &entry.identifier).iter().take(3).map(|declared| declared.place)
        {
            page.section(format!("Declared in {}", analysis[place.component].declared.name), theme.heading);
            self.push_code(
                &mut page,
                place.component,
                Lines { start: place.line.saturating_sub(3).max(1), end: place.line + 2 },
                name,
            );
        }
        let users = glossary::components_using(analysis, &entry.identifier);
        for &user in users.iter().take(MOST_LISTED) {
            page.section(format!("Used in {}", analysis[user].declared.name), theme.heading);
            let lines = analysis[user]
                .spans
                .iter()
                .flat_map(|span| (span.start..).zip(analysis.file_of(user).slice(*span).lines()));
            for (number, line) in lines.filter(|(_, line)| line.contains(name)).take(5) {
                self.push_line(&mut page, number, line.trim_start(), name);
            }
        }
        if users.len() > MOST_LISTED {
            page.section(format!("And in {} more", users.len() - MOST_LISTED), theme.muted);
        }
        Content::document("Source", &entry.identifier, page)
    }

    pub fn skipped_files(&self) -> Document {
        let mut page = Document::default();
        for skipped in &self.workspace.analysis().skipped {
            page.push(skipped.path.clone());
            page.push(Line::styled(format!("  {}", skipped.reason), self.theme.muted));
        }
        page
    }

    fn push_code(&self, page: &mut Document, component: ComponentIndex, lines: Lines, marked: &str) {
        for (number, line) in
            (lines.start..).zip(self.workspace.analysis().file_of(component).slice(lines).lines())
        {
            self.push_line(page, number, line, marked);
        }
    }

    fn push_line(&self, page: &mut Document, number: u32, line: &str, marked: &str) {
        let gutter = Span::styled(format!("{number:>4} "), self.theme.muted);
        page.push_with(gutter, text::marked(line, &text::occurrences(line, marked), self.theme.matched));
    }
}
