//! The HTTP routes of a system.

use serde::Serialize;

use super::write::Row;
use crate::facts::{Analysis, ComponentIndex, EntryKind};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct RouteRow<'a> {
    /// In upper case. `ANY` for a route that takes every verb.
    pub verb: &'a str,
    /// It starts with `/`.
    pub route: String,
    /// The method or the function that runs, or else the name of the component.
    pub handler: &'a str,
    /// The component's id.
    pub component: &'a str,
    /// The file that `line` is in. For an inherited handler, it is not the component's own.
    pub path: &'a str,
    pub line: u32,
}

/// One row for each verb and route that these components answer, tests aside, sorted by route.
pub fn route_rows<'a>(analysis: &'a Analysis, components: &[ComponentIndex]) -> Vec<RouteRow<'a>> {
    let mut rows = Vec::new();
    for &index in components.iter().filter(|&&index| !analysis[index].declared.is_test) {
        let declared = &analysis[index].declared;
        for entry in declared.entry_points.iter().filter(|entry| !entry.name.is_empty()) {
            let verb = match entry.kind {
                EntryKind::WebSocket => "GET",
                EntryKind::Route | EntryKind::Servlet | EntryKind::StrutsAction if entry.verb.is_empty() => {
                    "ANY"
                }
                EntryKind::Route | EntryKind::Servlet | EntryKind::StrutsAction => &entry.verb,
                _ => continue,
            };
            rows.push(RouteRow {
                verb,
                route: format!("/{}", entry.name.trim_start_matches('/')),
                handler: if entry.handler.is_empty() { &declared.name } else { &entry.handler },
                component: analysis[index].id.as_str(),
                path: analysis.path_of(index, &entry.place),
                line: entry.place.line,
            });
        }
    }
    rows.sort_by(|a, b| (&a.route, a).cmp(&(&b.route, b)));
    rows.dedup();
    rows
}

impl Row for RouteRow<'_> {
    const HEADER: &'static [&'static str] = &["Verb", "Route", "Handler", "Component", "Source"];

    fn cells(&self) -> Vec<String> {
        let source = format!("{}:{}", self.path, self.line);
        [self.verb, &self.route, self.handler, self.component, &source].map(str::to_owned).into()
    }
}
