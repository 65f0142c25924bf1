//! A module's business rules, by the component in which they stand.

use super::writing::{Writing, section, table};
use super::{Subject, View};
use crate::answers::rules::Rule;

/// Its own rules, and where those of its descendants are. `None` if there are neither.
pub fn page(writing: &Writing<'_>, subject: &Subject<'_>, below: &[Subject<'_>]) -> Option<String> {
    let mut body = String::new();
    for rules in subject.rules.chunk_by(|a, b| a.place.component == b.place.component) {
        let Some(component) = writing.analysis.resolve(&rules[0].place.component) else { continue };
        let rows = rules.iter().map(|rule| row(writing, rule));
        body += &section(&writing.name(component), &[table(["When", "Then", "Source"], rows)]);
    }
    let others = below.iter().filter(|it| !it.rules.is_empty());
    let others = others.map(|it| [writing.module(&it.path, View::Rules), it.rules.len().to_string()]);
    body += &section("By module", &[table(["Module", "Rules"], others)]);
    (!body.is_empty()).then(|| {
        format!(
            "# {}: business rules\n\nThese are the decisions and calculations on business data, in the glossary's words.\n{body}",
            writing.title(&subject.path)
        )
    })
}

fn row(writing: &Writing<'_>, rule: &Rule) -> [String; 3] {
    let places = [&rule.place].into_iter().chain(&rule.also);
    let citations =
        places.flat_map(|place| place.lines.iter().map(|&lines| writing.cite(&place.path, lines)));
    [writing.text(&rule.when), writing.text(&rule.then), citations.collect::<Vec<_>>().join(", ")]
}
