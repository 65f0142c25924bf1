//! A module's brief, and the source line behind each of its facts.

use anyhow::{Result, ensure};
use ratatui::text::{Line, Span};

use super::Show;
use super::content::Content;
use crate::engine::{Brief, query};
use crate::tui::actions::Action;
use crate::tui::dialogs::{Choice, Picker};
use crate::tui::effect::Effect;
use crate::tui::shared::Shared;
use crate::tui::widgets::Document;

pub fn content(shared: &Shared) -> Content {
    let (theme, module) = (&shared.theme, shared.row.item.module());
    let mut page = Document::default();
    for (title, facts) in of_chosen_module(shared).sections {
        page.section(format!("{title} ({})", facts.len()), theme.heading);
        for fact in facts {
            let place = fact.place.as_ref().map(|place| format!("  {}", short(place))).unwrap_or_default();
            page.push_with("  ".into(), vec![fact.text.into(), Span::styled(place, theme.muted)]);
        }
    }
    if page.rows.is_empty() {
        page.push(Line::styled("No entry point, data, rule or dependency is known here.", theme.muted));
    }
    let name = if module.is_root() { "Overview" } else { module.name() };
    Content {
        facts: vec![format!("{} follows a fact", shared.key(Action::Send))],
        ..Content::document("Brief", name, page)
    }
}

/// Offers the facts that have a line.
pub fn choose_fact(shared: &Shared) -> Result<Effect> {
    let sections = of_chosen_module(shared).sections.into_iter();
    let facts = sections.flat_map(|(title, facts)| facts.into_iter().map(move |fact| (title, fact)));
    let choices = facts.filter_map(|(title, fact)| {
        let place = fact.place?;
        Some(Choice::new(
            format!("{title}: {}", fact.text),
            short(&place),
            Effect::Show(Show::Line(place.0, place.1)),
        ))
    });
    let choices: Vec<_> = choices.collect();
    ensure!(!choices.is_empty(), "No fact here has a line.");
    Ok(Effect::open(Picker::new("Follow a fact to its line", choices)))
}

/// A file, opened at a line.
pub fn source_at(shared: &Shared, path: &str, wanted: u32) -> Content {
    let mut page = Document { is_unwrapped: true, ..Document::default() };
    for (number, line) in shared.query(query::File(path)) {
        let style = if number == wanted { shared.theme.matched } else { shared.theme.muted };
        if number == wanted {
            page.stop_here();
        }
        page.push_with(Span::styled(format!("{number:>4} "), style), line);
    }
    let facts = vec![format!("{} returns", shared.key(Action::Back))];
    Content { facts, ..Content::document("Source", short(&(path.to_owned(), wanted)), page) }
}

fn of_chosen_module(shared: &Shared) -> Brief {
    shared.query(query::Brief(&shared.row.item.module()))
}

fn short((path, line): &(String, u32)) -> String {
    format!("{}:{line}", path.rsplit('/').next().unwrap_or(path))
}
