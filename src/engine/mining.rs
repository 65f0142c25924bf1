//! The miner, built only when something asks for it.

use std::sync::{Arc, Mutex, PoisonError};

use crate::facts::Analysis;
use crate::glossary::{Miner, MiningOptions};
use crate::session::Session;

/// Keeps the miner last used on one analysis. Clones share it, so another thread can warm it.
#[derive(Clone, Default)]
pub(super) struct LazyMiner(Arc<Mutex<Option<Built>>>);

struct Built {
    options: MiningOptions,
    miner: Arc<Miner>,
}

impl LazyMiner {
    pub fn get(&self, analysis: &Arc<Analysis>, session: &Session) -> Arc<Miner> {
        let options = options_of(session);
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(built) = last().as_ref().filter(|built| built.options == options) {
            return built.miner.clone();
        }
        // The lock is not held here: building runs on the thread pool, whose tasks may ask too.
        let miner = Arc::new(Miner::new(analysis.clone(), &options));
        *last() = Some(Built { options, miner: miner.clone() });
        miner
    }

    /// Parts from its clones if `session` needs another miner, so that they keep theirs.
    pub fn follow(&mut self, session: &Session) {
        let last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_outdated = last.as_ref().is_some_and(|built| built.options != options_of(session));
        drop(last);
        if is_outdated {
            *self = Self::default();
        }
    }
}

fn options_of(session: &Session) -> MiningOptions {
    MiningOptions {
        abbreviations: session.settings.abbreviations.clone(),
        provenance: session.projection.as_ref().and_then(|projection| projection.code_provenance.clone()),
    }
}
