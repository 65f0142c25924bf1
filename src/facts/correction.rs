//! What a person knows of the system and the code does not show.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const CALLS: &str = " calls ";
const STARTED_BY: &str = " is started by ";
const SAME_STORE: &str = " is the same store as ";

/// Each with its reason, which may be empty.
pub type Corrections = BTreeMap<Correction, String>;

/// It is typed, shown and saved as a sentence. Code is named by its name or its id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Correction {
    Calls { caller: String, callee: String },
    StartedBy { component: String, starter: String },
    SameStore { alias: String, store: String },
}

impl Correction {
    /// Reads "SENTENCE" or "SENTENCE # REASON".
    pub fn with_reason(line: &str) -> Result<(Self, String), String> {
        let (sentence, reason) = line.split_once(" # ").unwrap_or((line, ""));
        Ok((sentence.parse()?, reason.trim().to_owned()))
    }
}

impl FromStr for Correction {
    type Err = String;

    fn from_str(sentence: &str) -> Result<Self, String> {
        let sentence = sentence.split_whitespace().collect::<Vec<_>>().join(" ");
        let lower = sentence.to_ascii_lowercase();
        // What starts a component is free text, so the first verb is the sentence's own.
        let verbs = [CALLS, STARTED_BY, SAME_STORE].into_iter();
        let Some((at, verb)) = verbs.filter_map(|verb| Some((lower.find(verb)?, verb))).min() else {
            return Err(format!(
                "\"{sentence}\" is no correction; write \"A{CALLS}B\", \"A{STARTED_BY}…\" or \"X{SAME_STORE}Y\""
            ));
        };
        let (subject, object) = (sentence[..at].to_owned(), sentence[at + verb.len()..].to_owned());
        Ok(match verb {
            CALLS => Self::Calls { caller: subject, callee: object },
            STARTED_BY => Self::StartedBy { component: subject, starter: object },
            _ => Self::SameStore { alias: subject, store: object },
        })
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Calls { caller, callee } => write!(f, "{caller}{CALLS}{callee}"),
            Self::StartedBy { component, starter } => write!(f, "{component}{STARTED_BY}{starter}"),
            Self::SameStore { alias, store } => write!(f, "{alias}{SAME_STORE}{store}"),
        }
    }
}

impl TryFrom<String> for Correction {
    type Error = String;

    fn try_from(sentence: String) -> Result<Self, String> {
        sentence.parse()
    }
}

impl From<Correction> for String {
    fn from(correction: Correction) -> Self {
        correction.to_string()
    }
}
