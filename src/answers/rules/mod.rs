//! Business rules: the decisions and calculations on business data.
//!
//! A decision is a rule when it tests business data and has an outcome: a message, a changed value, a
//! write or a failure. Status checks, screen handling and loops test none, or have none.

mod finder;
mod found;
mod joining;
mod wording;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

pub use wording::Names;

use crate::facts::{Analysis, ComponentId, ComponentIndex};

#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    /// It stays the same while the rule does, wherever the rule moves.
    pub id: String,
    #[serde(flatten)]
    pub place: RulePlace,
    /// In the glossary's words.
    pub when: String,
    pub then: String,
    /// The same in the code's own names.
    pub code: String,
    /// The other places where the same rule stands.
    pub also: Vec<RulePlace>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RulePlace {
    pub component: ComponentId,
    pub path: String,
    /// The first and the last line of each stretch.
    pub lines: Vec<[u32; 2]>,
}

impl RulePlace {
    fn is_at(&self, other: &Self) -> bool {
        (&self.path, &self.lines) == (&other.path, &other.lines)
    }
}

/// The rules of these components in source order, each once.
pub fn rules(analysis: &Analysis, components: &[ComponentIndex], names: Names) -> Vec<Rule> {
    let programs = components.par_iter().filter(|&&component| !analysis[component].declared.is_test);
    let found: Vec<_> =
        programs.flat_map_iter(|&component| finder::rules_of(analysis, component, names)).collect();
    let mut distinct = IndexMap::<String, Rule>::new();
    for rule in found {
        match distinct.get_mut(&rule.id) {
            // A copybook's rule is found in each program that copies it.
            Some(first) if first.also.iter().chain([&first.place]).any(|it| it.is_at(&rule.place)) => {}
            Some(first) => first.also.push(rule.place),
            None => drop(distinct.insert(rule.id.clone(), rule)),
        }
    }
    distinct.into_values().collect()
}
