//! A projection's `definitions` table: its rule sets, language and context strategies.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DefinitionOptions {
    pub language: Language,
    /// Sets by key (`structure`) or prefix (`STR`). Empty means all of them.
    pub rule_sets: Vec<String>,
    /// Rules that are neither shown nor checked.
    pub rules_off: Vec<String>,
    /// Whether richness decides how much of the context a prompt shows. Off, it shows everything.
    pub adaptive_formatting: bool,
    pub confidence_marks: bool,
    pub abbreviations: bool,
    pub examples: bool,
    /// The context strategies of a session that names none.
    pub strategies: Vec<String>,
    /// Keys that we do not know. Each gets a warning.
    #[serde(flatten)]
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl Default for DefinitionOptions {
    fn default() -> Self {
        Self {
            language: Language::English,
            rule_sets: Vec::new(),
            rules_off: Vec::new(),
            adaptive_formatting: true,
            confidence_marks: true,
            abbreviations: true,
            examples: true,
            strategies: Vec::new(),
            extra: serde_json::Map::new(),
        }
    }
}

/// The language of the rules, of term prompts and so of the definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Language {
    #[serde(rename = "en", alias = "english", alias = "English")]
    #[value(name = "en")]
    English,
    #[serde(rename = "nl", alias = "dutch", alias = "Dutch")]
    #[value(name = "nl")]
    Dutch,
}

impl Language {
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Dutch => "nl",
        }
    }
}
