//! What a model answered to one module's prompts, kept beside the pages so that any clone of the
//! wiki knows what is current.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::anchors::Anchors;
use super::basis::Basis;
use crate::base::files::{pretty_json, read_json};
use crate::facts::ComponentId;

pub const FOLDER: &str = ".codebrief-wiki/";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// By the fingerprint of the prompt.
    answers: BTreeMap<String, Answer>,
    /// The page that came of the answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<Written>,
    /// The fingerprint of the words last written to the page's file.
    #[serde(default)]
    pub published: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition: Option<Edition>,
    /// The fingerprints that this run has relied on.
    #[serde(skip)]
    used: BTreeSet<String>,
}

/// A page after its checks and its repair.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Written {
    /// The fingerprint of the model's first reply.
    pub draft: String,
    /// With its citations as the model wrote them.
    pub text: String,
    pub anchors: Anchors,
    pub model: Option<String>,
    pub basis: Basis,
    /// The fingerprints of the words of its children's pages, by file.
    pub below: BTreeMap<String, String>,
    /// The model's tool calls, each with the fingerprint of its result apart from comments and line
    /// numbers.
    pub reads: Vec<Read>,
    /// The sub-modules that the model made, by name.
    pub delegated: Vec<(String, Vec<ComponentId>)>,
}

/// The commit that a page's links lead to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edition {
    pub commit: String,
    /// The fingerprint of the page's source files at that commit.
    pub sources: String,
}

impl Edition {
    /// A record may come from someone else's commit, and its text goes into links.
    pub fn names_a_commit(&self) -> bool {
        !self.commit.is_empty() && self.commit.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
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

    pub fn fingerprints(&self) -> impl Iterator<Item = &String> {
        self.answers.keys()
    }

    pub fn answers_in_use(&self) -> impl Iterator<Item = &Answer> {
        self.used.iter().filter_map(|fingerprint| self.answers.get(fingerprint))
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
