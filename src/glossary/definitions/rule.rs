//! A rule and a set of rules, as their files give them.

use serde::{Deserialize, Serialize};

use super::checks::Check;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// Its key, such as `STR-01`.
    pub id: String,
    pub name: String,
    pub explanation: String,
    pub test_question: String,
    pub priority: Priority,
    /// A definition, or entries as `term = synonym → definition` with `|` between them, of which
    /// the last is the one judged.
    pub good: Vec<String>,
    pub bad: Vec<String>,
    pub off: bool,
    /// A match in the definition is a finding.
    pub patterns: Vec<String>,
    /// A match in the business name is a finding.
    pub term_patterns: Vec<String>,
    /// A match in the business name exempts the term.
    pub except_terms: Vec<String>,
    /// The glossary categories that it applies to. Empty means all.
    pub categories: Vec<String>,
    /// A test that no pattern can express.
    pub check: Option<Check>,
    /// The word list and the limit that the check takes.
    pub words: Vec<String>,
    pub max_words: Option<usize>,
}

impl Rule {
    /// Whether a program can find breaches. The other rules take a model or a person.
    pub fn is_checked(&self) -> bool {
        self.check.is_some() || !self.patterns.is_empty() || !self.term_patterns.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Priority {
    Low,
    #[default]
    Medium,
    High,
}

impl Priority {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

impl TryFrom<String> for Priority {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        match word.trim().to_lowercase().as_str() {
            "low" | "laag" => Ok(Self::Low),
            "medium" | "midden" | "" => Ok(Self::Medium),
            "high" | "hoog" => Ok(Self::High),
            _ => Err(format!("the priority \"{word}\" is not high, medium or low (hoog, midden, laag)")),
        }
    }
}

/// A table of `rule_modules.toml`, with the rules that it took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleSet {
    pub module_id: String,
    pub module_name: String,
    pub rule_prefix: String,
    /// A higher one comes first.
    pub priority: i64,
    pub section_header: String,
    pub section_emoji: String,
    pub include_examples: bool,
    #[serde(skip_deserializing)]
    pub rules: Vec<Rule>,
}

impl Default for RuleSet {
    fn default() -> Self {
        Self {
            module_id: String::new(),
            module_name: String::new(),
            rule_prefix: String::new(),
            priority: 70,
            section_header: String::new(),
            section_emoji: "🔹".to_owned(),
            include_examples: true,
            rules: Vec::new(),
        }
    }
}
