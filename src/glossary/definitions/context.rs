//! Everything that is known around a term, and how rich that is.

use std::fmt;

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::lists::{lenient, nullable};

/// The session's part of every term's context.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionContext {
    #[serde(deserialize_with = "lenient")]
    pub organizational: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    pub juridical: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    pub legal_basis: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    pub technical: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    pub historical: Vec<String>,
    /// Text files that the user added as sources, relative to the source folder.
    #[serde(deserialize_with = "lenient")]
    pub documents: Vec<String>,
}

impl SessionContext {
    /// What a definition should fit without naming.
    pub fn names(&self) -> Vec<String> {
        [&self.organizational[..], &self.juridical, &self.legal_basis].concat()
    }
}

/// A term with its context: what a request file holds, and what the templates are given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TermContext {
    #[serde(alias = "begrip")]
    pub term: String,
    #[serde(deserialize_with = "nullable")]
    pub identifier: String,
    #[serde(deserialize_with = "nullable")]
    pub declaration: String,
    /// The concept's other identifiers.
    #[serde(deserialize_with = "lenient")]
    pub spellings: Vec<String>,
    /// Where it is stored, set, tested and shown, and its values.
    #[serde(deserialize_with = "lenient")]
    pub facts: Vec<String>,
    /// Lines of code that use it.
    #[serde(deserialize_with = "lenient")]
    pub usage: Vec<String>,
    /// The definition so far.
    #[serde(deserialize_with = "nullable")]
    pub definition: String,
    #[serde(alias = "organisatorische_context", alias = "organisational", deserialize_with = "lenient")]
    pub organizational: Vec<String>,
    #[serde(alias = "juridische_context", deserialize_with = "lenient")]
    pub juridical: Vec<String>,
    #[serde(alias = "wettelijke_basis", deserialize_with = "lenient")]
    pub legal_basis: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    pub technical: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    pub historical: Vec<String>,
    #[serde(deserialize_with = "nullable")]
    pub sources: Vec<Source>,
    /// Abbreviation to expansion.
    #[serde(deserialize_with = "nullable")]
    pub expanded_terms: IndexMap<String, String>,
    #[serde(deserialize_with = "nullable")]
    pub confidence_scores: IndexMap<String, Score>,
    #[serde(alias = "ontologische_categorie", deserialize_with = "nullable")]
    pub ontological_category: String,
    #[serde(deserialize_with = "nullable")]
    pub semantic_category: String,
}

/// A piece of the term's evidence, or a passage from a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    #[serde(default)]
    pub source_type: String,
    pub confidence: Score,
    #[serde(default, deserialize_with = "nullable")]
    pub content: String,
    #[serde(default, deserialize_with = "nullable")]
    pub metadata: Map<String, Value>,
}

impl Source {
    pub fn new(source_type: &str, confidence: f64, content: &str) -> Self {
        let (source_type, content) = (source_type.to_owned(), content.to_owned());
        Self { source_type, confidence: confidence.into(), content, metadata: Map::new() }
    }

    pub fn at(mut self, file: &str, line: u32) -> Self {
        self.metadata.extend([("file".to_owned(), file.into()), ("line".to_owned(), line.into())]);
        self
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:.2}", self.source_type, self.confidence.value())?;
        if let (Some(Value::String(file)), Some(line)) =
            (self.metadata.get("file"), self.metadata.get("line"))
        {
            write!(f, " at {file}:{line}")?;
        }
        write!(f, ": {}", self.content)
    }
}

/// A confidence from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score(f64);

impl Score {
    pub fn value(self) -> f64 {
        self.0
    }
}

/// To two places, so that the number in a request file is the number that was used.
impl From<f64> for Score {
    fn from(value: f64) -> Self {
        Self((value.clamp(0.0, 1.0) * 100.0).round() / 100.0)
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            value @ 0.0..=1.0 => Ok(Self(value)),
            value => Err(D::Error::custom(format!("the confidence {value} is not between 0 and 1"))),
        }
    }
}

/// How much of its context a term's prompt shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Minimal,
    Moderate,
    Rich,
}

impl Level {
    pub fn of(richness: f64) -> Self {
        match richness {
            0.8.. => Self::Rich,
            0.5.. => Self::Moderate,
            _ => Self::Minimal,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Minimal => "minimal",
            Self::Moderate => "moderate",
            Self::Rich => "rich",
        }
    }
}

impl TermContext {
    /// From 0 to 1. Rounded, so that a sum that is 0.8 on paper is not just below it.
    pub fn richness(&self) -> f64 {
        let items = self.organizational.len() + self.juridical.len() + self.legal_basis.len();
        let sum = (items as f64 / 10.0).min(0.3)
            + 0.4 * mean(self.sources.iter().map(|source| source.confidence))
            + (self.expanded_terms.len() as f64 / 5.0).min(0.2)
            + 0.1 * mean(self.confidence_scores.values().copied());
        (sum.min(1.0) * 1e9).round() / 1e9
    }

    /// The category as the user gave it. The semantic one is the more exact.
    pub fn category(&self) -> &str {
        match self.semantic_category.trim() {
            "" => self.ontological_category.trim(),
            semantic => semantic,
        }
    }
}

fn mean(scores: impl ExactSizeIterator<Item = Score>) -> f64 {
    let count = scores.len().max(1);
    scores.map(Score::value).sum::<f64>() / count as f64
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn richness(request: Value) -> f64 {
        serde_json::from_value::<TermContext>(request).unwrap().richness()
    }

    #[test]
    fn each_part_of_richness_is_capped() {
        assert_eq!(richness(json!({})), 0.0);
        assert_eq!(richness(json!({"organizational": ["a", "b", "c", "d"], "technical": ["e"]})), 0.3);
        assert_eq!(richness(json!({"expanded_terms": {"a": "", "b": ""}})), 0.2);
        assert_eq!(richness(json!({"confidence_scores": {"a": 1, "b": 0}})), 0.05);
    }

    #[test]
    fn a_level_starts_exactly_at_its_threshold() {
        let request = json!({
            "juridical": ["a", "b", "c"], "sources": [{"confidence": 1}], "confidence_scores": {"a": 1}
        });
        let levels = [richness(request), 0.79, 0.5, 0.49].map(Level::of);
        assert_eq!(levels, [Level::Rich, Level::Moderate, Level::Moderate, Level::Minimal]);
    }
}
