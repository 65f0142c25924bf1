//! Source code in the prompt pane: a component with its dependencies, and the places where a term occurs.

use ratatui::text::{Line, Span};

use super::content::Content;
use crate::base::text::counted;
use crate::engine::{ComponentIndex, Entry, Excerpt, Neighbour, query};
use crate::tui::actions::Action;
use crate::tui::shared::Shared;
use crate::tui::terms::{evidence_lines, facts_line};
use crate::tui::theme::Theme;
use crate::tui::widgets::{Document, text};

/// The most components that one list of dependencies shows.
const MOST_LISTED: usize = 40;

pub fn of_component(shared: &Shared, index: ComponentIndex) -> Content {
    let (summary, source) = (shared.query(query::Component(index)), shared.query(query::Source(index)));
    let (theme, mut page) = (&shared.theme, Document::default());
    let facts: [(&str, Line); 6] = [
        ("Starts", source.entry_points.into()),
        ("Uses", neighbours(shared, &source.uses)),
        ("Used by", neighbours(shared, &source.used_by)),
        ("Reads", source.reads.join(", ").into()),
        ("Writes", source.writes.join(", ").into()),
        ("Absent", Line::styled(source.absent.join(", "), theme.warning)),
    ];
    for (label, line) in facts.into_iter().filter(|(_, line)| line.width() > 0) {
        page.push_with(Span::styled(format!("{label:<8}"), theme.muted), line);
    }
    push_code(&mut page, theme, summary.path, &source.code, "");
    let facts = vec![summary.kind.as_str().to_owned(), counted(summary.tokens, "token")];
    Content { facts, ..Content::document("Source", summary.name, page) }
}

/// "Order, Quote (Pricing), Audit (inferred)": the module is named where it is another one.
fn neighbours(shared: &Shared, neighbours: &[Neighbour]) -> Line<'static> {
    let (here, muted) = (shared.row.item.module(), shared.theme.muted);
    let mut line = Line::default();
    for other in neighbours.iter().take(MOST_LISTED) {
        let comma = if line.spans.is_empty() { "" } else { ", " };
        line.push_span(format!("{comma}{}", other.name));
        let home = other.module.as_ref().filter(|home| **home != here).map(|home| home.name());
        let remarks: Vec<&str> = home.into_iter().chain(other.inferred.then_some("inferred")).collect();
        line.extend((!remarks.is_empty()).then(|| Span::styled(format!(" ({})", remarks.join(", ")), muted)));
    }
    let more = neighbours.len().saturating_sub(MOST_LISTED);
    line.extend((more > 0).then(|| Span::styled(format!(" and {more} more"), muted)));
    line
}

pub fn of_term(shared: &Shared, entry: &Entry) -> Content {
    let (theme, mut page) = (&shared.theme, Document::default());
    let details = shared.query(query::TermDetails(&entry.identifier));
    page.section("Evidence", theme.heading);
    page.push(facts_line(theme, entry, &details));
    details.facts.iter().for_each(|fact| page.push(Line::from(fact.clone())));
    evidence_lines(theme, &details).for_each(|line| page.push(line));
    let source = shared.query(query::TermSource(&entry.identifier));
    for (verb, excerpts) in [("Declared", &source.declarations), ("Used", &source.uses)] {
        for (component, code) in excerpts {
            push_code(&mut page, theme, format!("{verb} in {component}"), code, &source.name);
        }
    }
    if source.more_users > 0 {
        page.section(format!("And in {} more", source.more_users), theme.muted);
    }
    let facts = vec![format!("{} follows a fact", shared.key(Action::Send))];
    Content { facts, ..Content::document("Source", &entry.identifier, page) }
}

pub fn skipped_files(shared: &Shared) -> Content {
    let mut page = Document::default();
    for skipped in shared.query(query::Gaps).skipped {
        page.push(skipped.path);
        page.push(Line::styled(format!("  {}", skipped.reason), shared.theme.muted));
    }
    Content::document("Skipped files", "", page)
}

fn push_code(page: &mut Document, theme: &Theme, heading: String, code: &Excerpt, marked: &str) {
    page.section(heading, theme.heading);
    if !std::mem::replace(&mut page.is_unwrapped, true) {
        page.wrapped_rows = page.rows.len();
    }
    for (number, line) in code {
        let gutter = Span::styled(format!("{number:>4} "), theme.muted);
        page.push_with(gutter, text::marked(line, &text::occurrences(line, marked), theme.matched));
    }
}
