//! Refinement threads: what a person and a model said about a term or the tree.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::glossary::definitions::Source;

/// What a thread is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// By identifier.
    Term(String),
    Tree,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Term(identifier) => f.write_str(identifier),
            Self::Tree => f.write_str("the module tree"),
        }
    }
}

/// A session's threads, saved as `threads.json` when there are any. Versions share their threads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Threads {
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<Arc<Thread>>,
    terms: BTreeMap<String, Arc<Thread>>,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

impl Threads {
    pub fn is_empty(&self) -> bool {
        self.tree.is_none() && self.terms.is_empty()
    }

    pub fn get(&self, subject: &Subject) -> Option<&Thread> {
        match subject {
            Subject::Term(identifier) => self.terms.get(identifier).map(Arc::as_ref),
            Subject::Tree => self.tree.as_deref(),
        }
    }

    /// The tree's thread first, then those of the terms by identifier.
    pub fn iter(&self) -> impl Iterator<Item = (Subject, &Thread)> {
        let terms =
            self.terms.iter().map(|(identifier, thread)| (Subject::Term(identifier.clone()), &**thread));
        self.tree.as_deref().map(|thread| (Subject::Tree, thread)).into_iter().chain(terms)
    }

    /// Adds an exchange. `precontext` says how the subject stood, and is kept if this starts the thread.
    pub fn record(&mut self, subject: &Subject, precontext: &str, exchange: Exchange) {
        let start = || Arc::new(Thread { precontext: Some(precontext.to_owned()), ..Thread::default() });
        let thread = match subject {
            Subject::Term(identifier) => self.terms.entry(identifier.clone()).or_insert_with(start),
            Subject::Tree => self.tree.get_or_insert_with(start),
        };
        Arc::make_mut(thread).messages.push(exchange);
    }
}

/// What a thread file holds. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precontext: Option<String>,
    #[serde(deserialize_with = "items")]
    pub messages: Vec<Exchange>,
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// A person's message with the model's answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exchange {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assistant: Option<String>,
    /// Text in our own threads. Those of other tools may hold a list, a map or metrics.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub response: Value,
    /// The first draft, as a list of text. A strategy checks the type when it reads it.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub response_fragment: Value,
    /// The last repair, likewise.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub response_finetuning: Value,
    #[serde(deserialize_with = "items")]
    pub steps: Vec<Step>,
    /// What a reviewer can check the response against.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl Exchange {
    /// The response, for people.
    pub fn response_text(&self) -> String {
        match &self.response {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }

    /// Who did what and why, for people: "Drafter: The comment says so."
    pub fn reasons(&self) -> Vec<String> {
        let shown =
            |step: &Step| Some(format!("{}: {}", step.assistant().unwrap_or("Model"), step.reason()?));
        self.steps.iter().filter_map(shown).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    #[serde(skip_serializing_if = "Option::is_none")]
    assistant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

impl Step {
    pub fn new(assistant: &str, reason: &str) -> Self {
        let reason = (!reason.is_empty()).then(|| reason.to_owned());
        Self { assistant: Some(assistant.to_owned()), reason, extra: Map::new() }
    }

    pub fn assistant(&self) -> Option<&str> {
        self.assistant.as_deref().filter(|name| !name.is_empty())
    }

    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref().filter(|reason| !reason.is_empty())
    }
}

/// Null is the empty list, and nulls inside are dropped.
fn items<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    Ok(Option::<Vec<Option<T>>>::deserialize(deserializer)?.into_iter().flatten().flatten().collect())
}
