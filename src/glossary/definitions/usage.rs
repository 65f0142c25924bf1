//! Lines of code that show what a term is for. A name and a type alone leave a model guessing.

use std::cmp::Reverse;

use indexmap::IndexSet;

use crate::base::text::words::accessors;
use crate::facts::{Analysis, ComponentIndex};
use crate::glossary::declarations::{declarations, has_name, is_comment};
use crate::glossary::{Concept, Qualified, components_using};

const MAX_COMPONENTS: usize = 12;
const MAX_SPELLINGS: usize = 4;
const MAX_LINES: usize = 6;
const MAX_LINE_BYTES: usize = 160;
/// With fewer words a line is a scrap of a statement, and more tell no more.
const LINE_WORDS: std::ops::RangeInclusive<usize> = 3..=8;
/// Lines that only pass a name on.
const PLUMBING: [&str; 7] = ["import ", "using ", "this.", "public ", "private ", "protected ", "@"];

/// The fullest lines of the code in scope that use a concept, of its main spelling first.
pub fn usage(
    analysis: &Analysis,
    concept: &Concept,
    in_scope: impl Fn(ComponentIndex) -> bool,
) -> Vec<String> {
    let mut lines = IndexSet::new();
    let spellings = || concept.spellings.iter().take(MAX_SPELLINGS).map(|entry| entry.identifier.clone());
    let accessors = spellings().flat_map(|field| accessors(&field));
    for name in spellings().chain(accessors.filter(|name| analysis.names.find(name).is_some())) {
        if lines.len() < MAX_LINES {
            let users = components_using(analysis, &name).into_iter().filter(|&user| in_scope(user));
            lines.extend(lines_using(analysis, &name, users));
        }
    }
    lines.into_iter().take(MAX_LINES).collect()
}

/// Leaves out the declarations.
fn lines_using(
    analysis: &Analysis,
    identifier: &str,
    components: impl Iterator<Item = ComponentIndex>,
) -> IndexSet<String> {
    let (name, declarations) = (Qualified::parse(identifier).name, declarations(analysis, identifier));
    let mut lines = IndexSet::new();
    for component in components.filter(|&it| !analysis[it].declared.is_test).take(MAX_COMPONENTS) {
        let declares =
            |line| declarations.iter().any(|it| (it.place.component, it.place.line) == (component, line));
        for span in &analysis[component].spans {
            let numbered =
                (span.start..).zip(analysis.file_of(component).slice(*span).lines().map(str::trim));
            let using = numbered.filter(|&(number, line)| !declares(number) && uses(line, name));
            lines.extend(using.map(|(_, line)| line.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
    }
    let words = |line: &String| {
        line.split([' ', '.', '(']).filter(|word| !word.is_empty()).count().min(*LINE_WORDS.end())
    };
    lines.retain(|line| LINE_WORDS.contains(&words(line)) && line.len() <= MAX_LINE_BYTES);
    lines.sort_by_cached_key(|line| Reverse(words(line)));
    lines
}

fn uses(line: &str, name: &str) -> bool {
    // COBOL's names are known in capitals, however the program writes them.
    let may_have = line.contains(name) || name.contains('-') && line.contains('-');
    may_have
        && has_name(line, name)
        && !is_comment(line)
        && !lists_parameters(line)
        && !PLUMBING.iter().any(|start| line.starts_with(start))
}

/// Part of a method's signature: `Order order, Payment payment,`.
fn lists_parameters(line: &str) -> bool {
    let is_parameter = |part: &str| part.split_whitespace().count() == 2 && !part.contains(['(', '=', '-']);
    line.split(',').filter(|part| is_parameter(part)).count() >= 2
}
