//! A rule as it stands in one program, and as it is worded.

use super::wording::{Wording, blank_test};
use crate::facts::logic::{Assignment, Expression, Operator, Routine, Span};

/// The most outcomes that a rule spells out. The rest are counted.
pub const MOST_OUTCOMES: usize = 6;

#[derive(Clone)]
pub enum Condition {
    Holds(Expression),
    /// A read by key finds nothing in this store.
    NotFound(String),
}

pub enum Outcome<'a> {
    Message(Expression),
    Sets(&'a Assignment),
    /// A switch or a code that only runs the program. It is no outcome by itself.
    Signals(&'a Assignment),
    Writes(String),
    Runs(&'a Routine),
    Returns(&'a Expression),
    Fails,
}

pub struct Found<'a> {
    pub span: Span,
    pub conditions: Vec<Condition>,
    /// Stands in for the conditions where there are none: the switch around it, or its routine.
    pub occasion: String,
    /// Its routine, if it applies each time that the routine runs.
    pub whenever: Option<&'a Routine>,
    pub then: Vec<Outcome<'a>>,
    pub otherwise: Vec<Outcome<'a>>,
}

impl Found<'_> {
    /// Its own lines, and those of the routines that it runs.
    pub fn lines(&self) -> Vec<[u32; 2]> {
        let runs = self.then.iter().chain(&self.otherwise).filter_map(|outcome| match outcome {
            Outcome::Runs(routine) if routine.span.file == self.span.file => Some(routine.span),
            _ => None,
        });
        std::iter::once(self.span).chain(runs).map(|span| [span.lines.start, span.lines.end]).collect()
    }

    /// Its "when" and its "then".
    pub fn worded(&self, wording: Wording) -> (String, String) {
        let condition = |condition: &Condition| match condition {
            Condition::Holds(either @ Expression::Operation(Operator::Or, _))
                if self.conditions.len() > 1 && blank_test(either).is_none() =>
            {
                format!("({})", wording.condition(either))
            }
            Condition::Holds(condition) => wording.condition(condition),
            Condition::NotFound(store) => format!("{store} has no record with the key"),
        };
        let when = self.conditions.iter().map(condition).collect::<Vec<_>>().join(" and ");
        let then = match &self.otherwise[..] {
            [] => listed(&self.then, wording),
            otherwise => format!("{}; otherwise {}", listed(&self.then, wording), listed(otherwise, wording)),
        };
        (when, then)
    }
}

fn listed(outcomes: &[Outcome], wording: Wording) -> String {
    let phrase = |outcome: &Outcome| match outcome {
        Outcome::Message(message) => format!("say {}", wording.value(message)),
        Outcome::Sets(it) | Outcome::Signals(it) if matches!(&it.value, Expression::Keyword(word) if word == "TRUE") =>
        {
            format!("set {}", wording.field(&it.target))
        }
        Outcome::Sets(it) | Outcome::Signals(it) => {
            let reads_as_itself = wording.field(&it.target) == wording.value(&it.value);
            let wording = if reads_as_itself { Wording { names: None, ..wording } } else { wording };
            format!("{} = {}", wording.field(&it.target), wording.value(&it.value))
        }
        Outcome::Writes(store) => format!("write {store}"),
        Outcome::Runs(routine) => format!("run {}", routine.name),
        Outcome::Returns(value) => format!("return {}", wording.value(value)),
        Outcome::Fails => "fail".to_owned(),
    };
    let mut phrases: Vec<_> = outcomes.iter().map(phrase).collect();
    phrases.dedup();
    let more = phrases.drain(MOST_OUTCOMES.min(phrases.len())..).count();
    phrases.extend((more > 0).then(|| format!("and {more} more")));
    phrases.join("; ")
}
