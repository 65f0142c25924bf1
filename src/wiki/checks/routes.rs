//! Whether a route that a page states exists, with that verb.

use std::collections::BTreeSet;

use super::Fault;
use super::names::Vocabulary;
use super::words::words;
use crate::facts::dictionary::{RouteRow, route_rows};
use crate::facts::{Analysis, EntryKind};
use crate::wiki::sentences::Token;

const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
/// A sentence with one of these may well be about a route that is not there.
const DENIALS: [&str; 5] = ["no", "not", "never", "neither", "without"];

pub struct Routes<'a> {
    analysis: &'a Analysis,
    rows: Vec<RouteRow<'a>>,
    /// Whether the analysis knows the framework, so that a route which it lacks is absent.
    are_known: bool,
}

impl<'a> Routes<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let mut entry_points =
            analysis.components.iter().flat_map(|component| &component.declared.entry_points);
        let are_known = entry_points.any(|entry| entry.kind == EntryKind::Route);
        Self { analysis, rows: route_rows(analysis, &analysis.indices().collect::<Vec<_>>()), are_known }
    }

    pub fn faults(&self, tokens: &[Token], vocabulary: &Vocabulary<'_>) -> Vec<Fault> {
        let mut texts = Vec::new();
        for token in tokens {
            match token {
                Token::Word(word) if DENIALS.contains(&word.to_lowercase().as_str()) => break,
                Token::Word(text) | Token::Code(text) => texts.extend(text.split_whitespace()),
                Token::Mark(_) | Token::Link(_) => {}
            }
        }
        texts.retain(|text| !["request", "requests", "to", "on", "at", "accepts", "takes"].contains(text));
        let is_verb = |at: usize| texts.get(at).is_some_and(|text| VERBS.contains(text));
        let is_route = |at: usize| texts.get(at).is_some_and(|text| text.starts_with('/'));
        let verb_of = |route: usize| match route.checked_sub(1).filter(|&before| is_verb(before)) {
            None => Some(route + 1).filter(|&after| is_verb(after) && !is_route(after + 1)),
            before => before,
        };
        let routes = (0..texts.len()).filter(|&at| is_route(at));
        routes.filter_map(|route| self.fault(texts[verb_of(route)?], texts[route], vocabulary)).collect()
    }

    fn fault(&self, verb: &str, route: &str, vocabulary: &Vocabulary<'_>) -> Option<Fault> {
        let route =
            route.split('?').next().filter(|route| !route.contains(['…', '*']) && !route.contains("..."))?;
        let stated = segments(route);
        let verbs_where = |fits: &dyn Fn(&[Option<&str>]) -> bool| -> BTreeSet<&str> {
            self.rows.iter().filter(|row| fits(&segments(&row.route))).map(|row| row.verb).collect()
        };
        let mut verbs = verbs_where(&|known| known == stated);
        if verbs.is_empty() {
            verbs = verbs_where(&|known| may_be(known, &stated));
        }
        if verbs.contains(verb) || verbs.contains("ANY") || verb == "HEAD" && verbs.contains("GET") {
            return None;
        }
        let literal = route.split(['{', '<', ':']).next().unwrap_or(route);
        let is_absent = match self.are_known {
            _ if !verbs.is_empty() => true,
            // The code may call it on another system.
            true => !self
                .analysis
                .files
                .iter()
                .any(|file| literal.len() == route.len() && file.text.contains(literal)),
            false => {
                !stated.iter().flatten().flat_map(|segment| words(segment)).all(|word| vocabulary.has(word))
            }
        };
        let verbs = verbs.into_iter().map(str::to_owned).collect();
        is_absent.then(|| Fault::Route { verb: verb.to_owned(), route: route.to_owned(), verbs })
    }
}

/// `None` stands for a parameter, in any framework's spelling.
pub fn segments(route: &str) -> Vec<Option<&str>> {
    let segments = route.split('/').filter(|segment| !segment.is_empty());
    segments.map(|segment| Some(segment).filter(|it| !it.contains(['{', '<', ':', '*', '(', '[']))).collect()
}

/// A page may fill a parameter in, add the prefix under which the system is served, or leave out the
/// prefix of a controller.
fn may_be(known: &[Option<&str>], stated: &[Option<&str>]) -> bool {
    let pairs = || known.iter().rev().zip(stated.iter().rev());
    let fits = |(known, stated): (&Option<&str>, &Option<&str>)| match (known, stated) {
        (Some(known), Some(stated)) => known.eq_ignore_ascii_case(stated),
        (known, _) => known.is_none(),
    };
    pairs().all(fits) && pairs().any(|(known, _)| known.is_some())
}
