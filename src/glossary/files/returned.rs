//! A term as a sheet or another glossary file gives it back.

use serde_json::Value;

use super::Fingerprint;
use crate::glossary::{Category, Confidence, Entry, Status};

#[derive(Clone, Debug)]
pub struct Returned {
    /// As its cells have it, with defaults for the rest.
    pub entry: Entry,
    pub is_rejected: bool,
    /// The keys that the file says something about. A sheet with few columns does not blank the others.
    pub stated: Vec<String>,
    pub exported: Option<Fingerprint>,
}

impl Returned {
    pub(super) const REJECTED: &'static str = "rejected";

    /// From a JSON glossary, in which a guess is nobody's decision and so gives `None`.
    pub(super) fn from_json(entry: &Entry, is_rejected: bool) -> Option<Self> {
        let mut content = entry.content();
        content.retain(|_, value| *value != "");
        if entry.category == Category::Field && entry.component_ids.is_empty() {
            content.remove("category");
        }
        let stated = content.keys().cloned().chain(["status".to_owned()]).collect();
        let term = Self { entry: entry.clone(), is_rejected, stated, exported: None };
        (is_rejected || entry.is_reviewed() || term.is_hand_written()).then_some(term)
    }

    pub fn states(&self, key: &str) -> bool {
        self.stated.iter().any(|stated| stated == key)
    }

    /// Whether the cell of `key` held `value` at the export, if that is known.
    pub fn had(&self, key: &str, value: &Value) -> Option<bool> {
        self.exported.as_ref()?.had(key, value)
    }

    /// A row of someone's own sheet, which has none of the cells that a guess fills.
    pub fn is_hand_written(&self) -> bool {
        self.exported.is_none()
            && self.entry.confidence == Confidence::UNSTATED
            && self.entry.component_ids.is_empty()
            && self.entry.source_files.is_empty()
    }

    pub(super) fn status_word(entry: &Entry, is_rejected: bool) -> &'static str {
        if is_rejected { Self::REJECTED } else { entry.status.as_str() }
    }

    /// The cells in which a sheet shows a term's status and sign-off.
    pub fn review_cells(entry: &Entry, is_rejected: bool) -> [(&'static str, Value); 3] {
        let sign_off = entry.reviewed.as_ref();
        [
            ("status", Self::status_word(entry, is_rejected).into()),
            ("reviewed_by", sign_off.map(|sign_off| sign_off.by.as_str()).into()),
            ("reviewed_at", sign_off.map(|sign_off| sign_off.at.as_str()).into()),
        ]
    }

    /// The entry for a glossary that is loaded as it is. A row that was reworded counts as edited.
    pub(super) fn into_entry(self) -> Entry {
        let content = self.entry.content();
        let was_changed = |key: &&str| {
            self.states(key) && self.had(key, content.get(*key).unwrap_or_default()) == Some(false)
        };
        let is_reworded = Entry::WORDING.iter().any(was_changed);
        let by = self.entry.reviewed.as_ref().map(|sign_off| sign_off.by.as_str());
        let is_signed_anew = self.had("reviewed_by", &by.into()).map(|had| !had);
        let mut entry = self.entry;
        if self.is_rejected {
            return entry;
        }
        if entry.business_name.is_empty() {
            (entry.status, entry.reviewed) = (Status::Proposed, None);
        } else if is_reworded {
            // Whoever signed off the old wording has not seen this one.
            if !is_signed_anew.unwrap_or(entry.status == Status::Proposed) {
                entry.reviewed = None;
            }
            entry.status = Status::Edited;
        }
        if entry.is_reviewed() {
            entry.confidence = Confidence::CERTAIN;
        }
        entry
    }
}
