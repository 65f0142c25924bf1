//! What a model answered to one module's prompts, kept beside the pages so that any clone of the
//! wiki knows what is current.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::files::{pretty_json, read_json};
use crate::facts::ComponentId;

pub const FOLDER: &str = ".codebrief-wiki/";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// By the fingerprint of the prompt.
    answers: BTreeMap<String, Answer>,
    /// The fingerprints that this run has relied on.
    #[serde(skip)]
    used: BTreeSet<String>,
}

/// Holds while its prompt is unchanged and its reads give what they gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub model: Option<String>,
    pub reads: Vec<Read>,
    pub outcome: Outcome,
}

/// A tool call, and the fingerprint of its result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Read {
    pub tool: String,
    pub arguments: String,
    pub result: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Text(String),
    /// The text before the length limit.
    CutOff(String),
    /// Sub-modules by name.
    Delegated(Vec<(String, Vec<ComponentId>)>),
    /// The server's complaint that the prompt is too long.
    Overflow(String),
}

pub fn fingerprint(texts: &[&str]) -> String {
    let mut hasher = blake3::Hasher::new();
    for text in texts {
        hasher.update(&(text.len() as u64).to_le_bytes()).update(text.as_bytes());
    }
    hasher.finalize().to_hex()[..24].to_owned()
}

/// The record's name in the wiki's folder.
pub fn file_for(page_file: &str) -> String {
    format!("{FOLDER}{}.json", page_file.trim_end_matches(".md"))
}

impl Record {
    /// A record that is absent or damaged is empty, and its page is written again.
    pub fn read(path: &Path) -> Self {
        path.is_file().then(|| read_json(path).ok()).flatten().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.answers.is_empty()
    }

    pub fn get(&mut self, fingerprint: &str) -> Option<&Answer> {
        self.used.insert(fingerprint.to_owned());
        self.answers.get(fingerprint)
    }

    pub fn put(&mut self, fingerprint: String, answer: Answer) {
        self.used.insert(fingerprint.clone());
        self.answers.insert(fingerprint, answer);
    }

    /// For a finished page: answers to earlier prompts are of no more use.
    pub fn forget_unused(&mut self) {
        self.answers.retain(|fingerprint, _| self.used.contains(fingerprint));
    }

    /// For a page that never fitted: the next run may have a larger context.
    pub fn forget_overflows(&mut self) {
        self.answers.retain(|_, answer| !matches!(answer.outcome, Outcome::Overflow(_)));
    }

    pub fn to_json(&self) -> String {
        pretty_json(self)
    }
}
