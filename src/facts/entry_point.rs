//! The ways in which the outside starts a component.

use std::collections::BTreeSet;
use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub kind: EntryKind,
    /// The path, transaction code, job name, time or topic. Empty where there is none.
    pub name: CompactString,
    /// A route's HTTP method, in upper case. Empty if it takes any.
    pub verb: CompactString,
    /// The name of the member that runs. Empty for the component as a whole.
    pub handler: CompactString,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Route,
    Servlet,
    Filter,
    StrutsAction,
    WebSocket,
    Transaction,
    Job,
    Schedule,
    Listener,
    Main,
    /// The name says what it is, such as "remote bean".
    Other,
}

impl EntryPoint {
    pub fn new(kind: EntryKind, name: &str, place: Place) -> Self {
        Self { kind, name: name.into(), verb: "".into(), handler: "".into(), place }
    }

    /// All of them in one short line that counts those it has no room for, or `None` if there are none.
    pub(super) fn summary(entry_points: &[Self]) -> Option<String> {
        const MAX_BYTES: usize = 200;
        let (transactions, others): (Vec<_>, Vec<_>) =
            entry_points.iter().partition(|entry| entry.kind == EntryKind::Transaction);
        let codes = Vec::from_iter(BTreeSet::from_iter(transactions.iter().map(|entry| entry.name.as_str())));
        let mut phrases = match codes.as_slice() {
            [] => Vec::new(),
            [only] => vec![format!("CICS transaction {only}")],
            _ => vec![format!("CICS transactions {}", codes.join(", "))],
        };
        let mut left_out = BTreeSet::new();
        for phrase in others.iter().map(|entry| entry.to_string()) {
            match phrases.join(", ").len() <= MAX_BYTES {
                _ if phrases.contains(&phrase) => {}
                true => phrases.push(phrase),
                false => _ = left_out.insert(phrase),
            }
        }
        phrases.extend((!left_out.is_empty()).then(|| format!("and {} more", left_out.len())));
        (!phrases.is_empty()).then(|| phrases.join(", "))
    }
}

impl fmt::Display for EntryPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            EntryKind::Route => "HTTP",
            EntryKind::Servlet => "servlet",
            EntryKind::Filter => "filter",
            EntryKind::StrutsAction => "Struts action",
            EntryKind::WebSocket => "web socket",
            EntryKind::Transaction => "CICS transaction",
            EntryKind::Job => "batch job",
            EntryKind::Schedule => "timer",
            EntryKind::Listener => "message listener",
            EntryKind::Main => "main",
            EntryKind::Other => "",
        };
        f.write_str(format!("{kind} {}", self.name).trim())
    }
}
