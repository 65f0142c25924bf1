//! Reading the code again, and settling what has changed in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::Workspace;
use super::mining::LazyMiner;
use super::open::read_source;
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::facts::ComponentIndex;
use crate::glossary::{self, Entry};
use crate::grouping::{self, Fit, ModulePath, Occurrence, TreeEdit};
use crate::prompt::Prompts;
use crate::session::{Drift, Session};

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
        rescanned.definitions = self.definitions.afresh();
        let prompts = Prompts::new(analysis, session);
        Ok(Self { prompts, baseline: Arc::new(baseline), miner: LazyMiner::default(), ..rescanned })
    }

    /// The module that suits a component best. `None` only when the tree is empty.
    pub(super) fn best_home(&self, component: ComponentIndex) -> Option<Fit> {
        grouping::best_fits(self.analysis(), self.prompts.placement(), &[component]).into_iter().next()
    }

    /// Puts each of these unassigned components into its best module, as one edit.
    pub(super) fn place(&mut self, components: &[ComponentIndex]) -> Result<()> {
        let placed = self.with_placed(components)?;
        self.replace(format!("Place {}", counted(components.len(), "component")), placed);
        Ok(())
    }

    /// Places every component that the tree lacks, and adds the terms that the glossary lacks, as one edit.
    pub(super) fn place_new(&mut self) -> Result<()> {
        let mut session = self.with_placed(&self.prompts.placement().unassigned)?;
        session.glossary.add_missing(&self.miner().glossary());
        self.replace("Place new code and terms", session);
        Ok(())
    }

    fn with_placed(&self, components: &[ComponentIndex]) -> Result<Session> {
        let (analysis, placement) = (self.analysis(), self.prompts.placement());
        let mut session = self.session().clone();
        if session.tree.modules.is_empty() {
            session.tree.modules =
                grouping::first_guess(analysis, components, &self.miner(), &self.guess_options()).modules;
            return Ok(session);
        }
        // New ids are spelled like the old, so that a CodeWiki tree stays one.
        let mut listed = placement.modules.iter().flat_map(|module| &module.entries).peekable();
        let is_dotted = listed.peek().is_some() && listed.all(|(id, _)| !id.as_str().contains("::"));
        let unassigned = components.par_iter().filter(|&&component| placement.home(component).is_none());
        let homes: Vec<_> =
            unassigned.filter_map(|&component| Some((self.best_home(component)?, component))).collect();
        let mut arrivals = BTreeMap::<ModulePath, Vec<Occurrence>>::new();
        for (fit, component) in homes {
            let dotted = is_dotted.then(|| analysis.dotted_id(component));
            let id = dotted.filter(|id| analysis.resolve(id) == Some(component));
            let id = id.unwrap_or_else(|| analysis[component].id.clone());
            arrivals.entry(fit.module).or_default().push(Occurrence { module: ModulePath::root(), id });
        }
        for (to, entries) in arrivals {
            session.edit_tree(TreeEdit::Move { entries, to })?;
        }
        Ok(session)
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
