//! The baseline of every diff, and which prompts differ from it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::Workbench;
use crate::base::progress::Progress;
use crate::engine::Workspace;
use crate::grouping::ModulePath;
use crate::prompt::{self, Comparison, Prompts};

pub struct Changes {
    pub baseline: Prompts,
    /// What the baseline is, unless it is the last save.
    pub pinned: Option<String>,
    /// The last comparison to finish. It lags behind an edit while `pending` is set.
    pub comparison: Arc<Comparison>,
    pending: Option<Arc<Pending>>,
    /// The modules whose own prompt changed (true), or a descendant's (false).
    touched: HashMap<ModulePath, bool>,
}

/// A comparison that a job works on, and that the UI thread can wait for.
struct Pending {
    old: Prompts,
    new: Prompts,
    progress: Progress,
    result: OnceLock<Arc<Comparison>>,
}

impl Pending {
    fn wait(&self) -> Arc<Comparison> {
        let compare = || Arc::new(prompt::compare(&self.old, &self.new, &self.progress).unwrap_or_default());
        self.result.get_or_init(compare).clone()
    }
}

impl Changes {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            baseline: workspace.saved_prompts(),
            pinned: None,
            comparison: Arc::default(),
            pending: None,
            touched: HashMap::new(),
        }
    }

    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Whether the module's own prompt changed (true), or only a descendant's (false).
    pub fn touches(&self, module: &ModulePath) -> Option<bool> {
        self.touched.get(module).copied()
    }

    /// The comparison of the present state, waiting for it if need be.
    pub fn settled(&mut self) -> Arc<Comparison> {
        if let Some(pending) = self.pending.take() {
            self.comparison = pending.wait();
            self.touched.clear();
            for id in self.comparison.changes.iter().filter_map(|change| change.new.as_ref()) {
                let mut module = id.module.clone();
                self.touched.insert(module.clone(), true);
                while module.depth() > 1 {
                    module = module.parent();
                    self.touched.entry(module.clone()).or_insert(false);
                }
            }
        }
        self.comparison.clone()
    }
}

impl Workbench {
    /// Starts comparing the session with the baseline, in place of any comparison under way.
    pub(super) fn compare(&mut self) {
        let pending = Arc::new(Pending {
            old: self.changes.baseline.clone(),
            new: self.workspace.prompts().clone(),
            progress: Progress::default(),
            result: OnceLock::new(),
        });
        if let Some(outdated) = self.changes.pending.replace(pending.clone()) {
            outdated.progress.cancel();
        }
        let progress = pending.progress.clone();
        self.jobs.quietly(
            move || Ok(pending.wait()),
            move |workbench, _| {
                if !progress.is_cancelled() && workbench.changes.is_pending() {
                    workbench.changes.settled();
                    workbench.find_diff();
                }
                Ok(())
            },
        );
    }

    /// Diffs against `baseline` until it is unpinned.
    pub fn pin(&mut self, baseline: Prompts, name: String) {
        self.say(format!("Diffs are now against {name}."));
        self.set_baseline(baseline, Some(name));
    }

    pub fn unpin(&mut self) {
        self.set_baseline(self.workspace.saved_prompts(), None);
    }

    fn set_baseline(&mut self, baseline: Prompts, pinned: Option<String>) {
        (self.changes.baseline, self.changes.pinned) = (baseline, pinned);
        self.compare();
        self.show_diff();
    }
}
