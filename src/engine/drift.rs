//! Reading the code again, and settling what has changed in it.

use std::sync::Arc;

use anyhow::Result;

use super::mining::LazyMiner;
use super::open::read_source;
use super::{Workspace, tree};
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::glossary::{self, Entry};
use crate::grouping::TreeEdit;
use crate::prompt::Prompts;
use crate::session::Drift;

impl Workspace {
    /// What is still unsettled. Quick enough to call after each edit.
    pub(super) fn drift(&self) -> Drift {
        self.baseline.drift(self.analysis(), self.session(), self.prompts.placement())
    }

    /// This workspace on the code as it is now, with its unsaved edits and its undo steps.
    pub(super) fn rescan(&self, progress: &Progress) -> Result<Self> {
        let mut session = self.session().clone();
        let analysis =
            Arc::new(read_source(&self.location.root, &session.settings, &self.options, progress)?);
        let baseline = self.baseline.carried_to(&analysis, self.analysis(), &session);
        let mut rescanned = self.clone();
        baseline.follow(&mut session);
        baseline.follow(&mut rescanned.saved);
        rescanned.history.rewrite(|session| baseline.follow(session));
        (rescanned.definitions, rescanned.term_facts) = (self.definitions.afresh(), Default::default());
        let prompts = Prompts::new(analysis, session);
        (rescanned.known, rescanned.just_placed) = Default::default();
        let mut rescanned =
            Self { prompts, baseline: Arc::new(baseline), miner: LazyMiner::default(), ..rescanned };
        rescanned.apply_patterns()?;
        Ok(rescanned)
    }

    /// Gives the unassigned code that a pattern catches to its module, as one edit.
    pub(super) fn apply_patterns(&mut self) -> Result<()> {
        let mut session = self.session().clone();
        tree::place_matching(self, &mut session)?;
        self.replace("Place the code that patterns catch", session);
        Ok(())
    }

    /// Places every component that the tree lacks, and adds the terms that the glossary lacks, as one edit.
    pub(super) fn place_new(&mut self) -> Result<()> {
        let mut session = self.session().clone();
        tree::place_unassigned(self, &mut session, |_| true)?;
        session.glossary.add_missing(&self.miner().glossary());
        self.replace("Place new code and terms", session);
        Ok(())
    }

    /// Takes the ids that match no code out of the tree, and the unreviewed terms that went with
    /// them out of the glossary, as one edit.
    pub(super) fn drop_missing(&mut self) -> Result<()> {
        let missing = self.drift().missing;
        let entries = self.session().tree.occurrences(&missing);
        if entries.is_empty() {
            return Ok(());
        }
        let label = format!("Drop {}", counted(missing.len(), "missing component"));
        let analysis = self.analysis();
        let went = |entry: &Entry| {
            !entry.is_reviewed()
                && entry.component_ids.iter().any(|id| missing.binary_search(id).is_ok())
                && glossary::sites(analysis, &entry.identifier).is_empty()
        };
        let terms: Vec<_> = self.session().glossary.entries().filter(|entry| went(entry)).cloned().collect();
        self.edit(label, |session| {
            terms.iter().for_each(|entry| session.glossary.remove(&entry.identifier));
            session.edit_tree(TreeEdit::Remove { entries }).map(drop)
        })
    }

    /// Signs these reviewed terms off anew, as one edit, so that they are no longer stale.
    pub(super) fn accept_stale(&mut self, identifiers: &[String]) {
        let (mut session, sign_off) = (self.session().clone(), self.sign_off());
        identifiers.iter().for_each(|identifier| session.glossary.sign_again(identifier, &sign_off));
        self.replace(format!("Accept {}", counted(identifiers.len(), "stale term")), session);
    }
}
