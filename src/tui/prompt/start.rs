//! The first screen: what the system is, and what to do next.

use ratatui::text::Span;

use super::content::Content;
use crate::base::text::{counted, first_few, short_number};
use crate::engine::query;
use crate::tui::actions::Action;
use crate::tui::shared::Shared;
use crate::tui::widgets::Document;

/// A list names this many items, and counts the rest.
const NAMED: usize = 3;

pub fn content(shared: &Shared) -> Content {
    let (theme, mut page) = (&shared.theme, Document::default());
    let (system, totals) = (shared.query(query::Overview), shared.query(query::Totals));
    system.description.into_iter().for_each(|description| page.push(description));
    let mut fact = |label: &str, text: String| {
        if !text.is_empty() {
            page.push_with(Span::styled(format!("{label:<8}"), theme.muted), text);
        }
    };
    let languages = listed(system.languages.iter().map(|(language, _)| spelled(language)).collect());
    let size = format!("{} lines in {}", short_number(totals.lines), counted(totals.files, "file"));
    fact("Code", if languages.is_empty() { size } else { format!("{size}: {languages}") });
    fact("Ways in", listed(system.entry_points.iter().map(|&(noun, count)| counted(count, noun)).collect()));
    fact("Data", if system.stores > 0 { counted(system.stores, "store") } else { String::new() });

    let mut step = |title: String, keys: &[(Action, &str)]| {
        page.section(title, theme.heading);
        for (action, advice) in keys {
            page.push_with(
                Span::styled(format!("  {} ", shared.key(*action)), theme.key),
                (*advice).to_owned(),
            );
        }
    };
    let title = format!("Agree the modules ({} of {} done)", system.accepted_modules, system.top_modules);
    let first = if shared.query(query::UnconfirmedCount) > 0 {
        (Action::Review, "checks the least sure placements")
    } else {
        (Action::NameModules, "places the code in your own list")
    };
    step(
        title,
        &[
            (Action::AcceptModule, "accepts the chosen module"),
            first,
            (Action::OtherMaps, "offers other maps"),
        ],
    );
    let then = [
        (Action::FocusGlossary, "reviews the concepts"),
        (Action::Save, "saves the session"),
        (Action::Generate, "writes the wiki"),
    ];
    let projection = shared
        .query(query::Status)
        .projection
        .is_none()
        .then_some((Action::Projection, "says who the pages are for"));
    step("Then".to_owned(), &projection.into_iter().chain(then).collect::<Vec<_>>());
    Content::document("Start", shared.query(query::Status).settings.project.clone(), page)
}

fn listed(names: Vec<String>) -> String {
    first_few(&names, NAMED)
}

/// As people write the name of a language.
fn spelled(language: &str) -> String {
    match language {
        "cpp" => "C++".to_owned(),
        "csharp" => "C#".to_owned(),
        "pli" => "PL/I".to_owned(),
        "javascript" => "JavaScript".to_owned(),
        "typescript" => "TypeScript".to_owned(),
        "bms" | "cobol" | "csd" | "jcl" | "jsf" | "jsp" | "natural" | "php" | "rpg" | "sql" | "xml" => {
            language.to_uppercase()
        }
        _ => {
            let (first, rest) = language.split_at(language.ceil_char_boundary(1));
            first.to_uppercase() + rest
        }
    }
}
