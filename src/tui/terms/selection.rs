//! Showing only the terms that are in some state.

use std::collections::HashSet;
use std::sync::Arc;

use crate::engine::{Term, Workspace, query};
use crate::tui::dialogs::{Choice, Picker};
use crate::tui::effect::{Effect, Mode};
use crate::tui::shared::Shared;

#[derive(Clone, Debug, Default)]
pub enum Selection {
    #[default]
    Every,
    Unreviewed,
    Reviewed,
    Rejected,
    Named(&'static str, Arc<HashSet<String>>),
}

impl Selection {
    pub(super) fn stale(shared: &Shared) -> Self {
        Self::Named("stale", Arc::new(shared.drift.stale_terms.iter().cloned().collect()))
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Every => "all",
            Self::Unreviewed => "unreviewed",
            Self::Reviewed => "reviewed",
            Self::Rejected => "rejected",
            Self::Named(name, _) => name,
        }
    }

    pub(super) fn admits(&self, Term { concept, .. }: &Term) -> bool {
        match self {
            Self::Every | Self::Rejected => true,
            Self::Unreviewed => !concept.main().is_reviewed(),
            Self::Reviewed => concept.main().is_reviewed(),
            Self::Named(_, identifiers) => {
                concept.entries().any(|entry| identifiers.contains(&entry.identifier))
            }
        }
    }
}

pub fn choose(shared: &Shared) -> Effect {
    let fixed =
        |selection: Selection, detail| Choice::new(selection.name(), detail, Effect::ListTerms(selection));
    let lint = |workspace: Workspace, _: &_| workspace.query(query::TermsWithFindings);
    let with_findings = Effect::job("Checking definitions", Mode::Exclusive, lint, |faulty, _| {
        Ok(Effect::ListTerms(Selection::Named("with findings", Arc::new(faulty))))
    });
    let choices = [
        fixed(Selection::Every, "whatever their state"),
        fixed(Selection::Unreviewed, "still a guess"),
        fixed(Selection::Reviewed, "accepted or edited"),
        Choice::new("with findings", "their definition breaks a rule", with_findings),
        fixed(Selection::stale(shared), "their declaration changed after the review"),
        fixed(Selection::Rejected, "accepting one brings it back"),
    ];
    Effect::open(Picker::new("Show the concepts that are", choices))
}
