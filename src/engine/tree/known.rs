//! What is worked out once for the code, and once for each state of the tree.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::engine::Workspace;
use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::{Fit, Likeness, ModulePath, Placement, Placer};

/// A better home for each misplaced component, and a home for each unassigned one.
#[derive(Debug, Default)]
pub struct Suggestions(FxHashMap<ModulePath, FxHashMap<ComponentIndex, Fit>>);

impl Suggestions {
    /// `now` is its module, or the root if it has none.
    pub fn of(&self, now: &ModulePath, component: ComponentIndex) -> Option<&Fit> {
        self.0.get(now)?.get(&component)
    }

    /// How many components are misplaced in a module and below it.
    pub fn misplaced_in(&self, module: &ModulePath) -> usize {
        let within = self.0.iter().filter(|(now, _)| !now.is_root() && now.is_within(module));
        within.map(|(_, moves)| moves.len()).sum()
    }
}

/// Belongs to one analysis. Clones share it, so another thread can warm it. No lock is held while a
/// value is worked out, since that runs on the thread pool, whose tasks may ask too.
#[derive(Clone, Default)]
pub struct Known(Arc<Values>);

#[derive(Default)]
struct Values {
    likeness: OnceLock<Likeness>,
    namesakes: OnceLock<FxHashMap<CompactString, Vec<ComponentIndex>>>,
    /// For the placement that was last asked about.
    suggested: Mutex<Option<(Arc<Placement>, Arc<Suggestions>)>>,
}

impl Known {
    pub fn likeness(&self, analysis: &Analysis) -> &Likeness {
        self.0.likeness.get().unwrap_or_else(|| {
            let likeness = Likeness::new(analysis);
            self.0.likeness.get_or_init(|| likeness)
        })
    }

    /// The components that have this one's name, itself among them.
    pub fn namesakes(&self, analysis: &Analysis, component: ComponentIndex) -> &[ComponentIndex] {
        let all = self.0.namesakes.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            analysis
                .indices()
                .for_each(|at| all.entry(analysis[at].declared.name.clone()).or_default().push(at));
            all
        });
        &all[&analysis[component].declared.name]
    }
}

/// Compares the code now, so that the first key press need not wait for it.
pub fn prepare(workspace: &Workspace) {
    workspace.known.likeness(workspace.analysis());
}

pub fn placer<'a>(workspace: &'a Workspace, placement: &'a Placement) -> Placer<'a> {
    Placer::new(workspace.analysis(), workspace.known.likeness(workspace.analysis()), placement)
}

pub fn suggested_moves(workspace: &Workspace) -> Arc<Suggestions> {
    let placement = workspace.prompts().placement();
    let cache = || workspace.known.0.suggested.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = cache().as_ref().filter(|(asked, _)| Arc::ptr_eq(asked, placement)) {
        return known.clone();
    }
    let (placer, mut found) = (placer(workspace, placement), Suggestions::default());
    let mut moves = placer.misplaced(&placement.components_within(&ModulePath::root()));
    if !placement.unassigned.is_empty() {
        moves.extend(placer.homes(&placement.unassigned));
    }
    for (component, fit) in moves {
        let now = placement.home(component).map_or_else(ModulePath::root, |home| home.path.clone());
        found.0.entry(now).or_default().insert(component, fit);
    }
    let found = Arc::new(found);
    *cache() = Some((placement.clone(), found.clone()));
    found
}
