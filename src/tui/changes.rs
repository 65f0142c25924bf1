//! The baseline of every diff, and which prompts differ from it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::actions::Action;
use super::effect::{Effect, Errand, Mode};
use crate::base::progress::Progress;
use crate::engine::{Comparison, ModulePath, PromptId, Snapshot, Workspace, query};

#[derive(Clone)]
pub struct Changes {
    pub baseline: Snapshot,
    /// What the baseline is, unless it is the last save.
    pub pinned: Option<String>,
    /// The last comparison to finish. It lags behind an edit while one is pending.
    pub comparison: Arc<Comparison>,
    pending: Option<Arc<Pending>>,
    /// The modules whose own prompt changed (true), or a descendant's (false).
    touched: HashMap<ModulePath, bool>,
}

/// A comparison that a job works on, and that another job can wait for.
struct Pending {
    baseline: Snapshot,
    progress: Progress,
    result: OnceLock<Arc<Comparison>>,
}

impl Pending {
    fn finish(&self, workspace: &Workspace) {
        let compare = query::Compare(&self.baseline, &self.progress);
        self.result.get_or_init(|| Arc::new(workspace.query(compare).unwrap_or_default()));
    }
}

impl Changes {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            baseline: workspace.query(query::Saved),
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

    /// A module's first changed prompt, or its first.
    pub fn first_prompt_of(&self, workspace: &Workspace, module: &ModulePath) -> Option<PromptId> {
        let ids = workspace.query(query::PromptsOf(module));
        let is_changed =
            |id: &&PromptId| self.comparison.changes.iter().any(|it| it.new.as_ref() == Some(id));
        ids.iter().find(is_changed).or(ids.first()).cloned()
    }

    /// Builds the old sides of a diff that is likely to be wanted, while the user is in a dialog.
    pub fn prepare_diff_of(&self, workspace: &Workspace, module: Option<&ModulePath>) -> Effect {
        let Some(id) = module.and_then(|module| self.first_prompt_of(workspace, module)) else {
            return Effect::Nothing;
        };
        let sides = [self.baseline.clone(), workspace.query(query::Now)];
        let build =
            move |workspace: &Workspace| sides.map(|side| workspace.query(query::PromptIn(&side, &id)));
        Effect::quietly(Errand::LikelyDiff, build, |_| Effect::Nothing)
    }

    /// Starts comparing the session with the baseline, in place of any comparison under way.
    pub fn compare(&mut self) -> Effect {
        let (baseline, progress) = (self.baseline.clone(), Progress::default());
        let pending = Arc::new(Pending { baseline, progress, result: OnceLock::new() });
        if let Some(outdated) = self.pending.replace(pending.clone()) {
            outdated.progress.cancel();
        }
        Effect::quietly(Errand::Comparison, move |workspace| pending.finish(workspace), |()| Effect::Compared)
    }

    /// While a comparison is pending, a job that holds the keys until it is in, and then does `action`.
    pub fn wait_to(&self, action: Action) -> Option<Effect> {
        let pending = self.pending.clone()?;
        let wait = move |workspace: Workspace, _: &_| {
            pending.finish(&workspace);
            Ok(())
        };
        Some(Effect::job("Comparing", Mode::Exclusive, wait, move |(), _| {
            Ok(Effect::Compared.and(Effect::Do(action)))
        }))
    }

    /// Takes the pending comparison if it has finished, and says whether it had.
    pub fn settle(&mut self) -> bool {
        let Some(finished) = self.pending.as_ref().and_then(|pending| pending.result.get()).cloned() else {
            return false;
        };
        (self.comparison, self.pending) = (finished, None);
        self.touched.clear();
        for id in self.comparison.changes.iter().filter_map(|change| change.new.as_ref()) {
            let mut module = id.module.clone();
            self.touched.insert(module.clone(), true);
            while module.depth() > 1 {
                module = module.parent();
                self.touched.entry(module.clone()).or_insert(false);
            }
        }
        true
    }
}
