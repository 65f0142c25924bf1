//! What is worked out once for the code, and once for each state of the tree.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::engine::Workspace;
use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::{Fit, Likeness, ModulePath, Placement, Placer};

/// Components with the module that each should go to, sorted by component.
pub type Moves = Arc<Vec<(ComponentIndex, Fit)>>;

/// Belongs to one analysis. Clones share it, so another thread can warm it. No lock is held while a
/// value is worked out, since that runs on the thread pool, whose tasks may ask too.
#[derive(Clone, Default)]
pub struct Known(Arc<Values>);

#[derive(Default)]
struct Values {
    likeness: OnceLock<Likeness>,
    namesakes: OnceLock<FxHashMap<CompactString, Vec<ComponentIndex>>>,
    /// For the placement that was last asked about, by module. The root has the unassigned code.
    suggested: Mutex<(Arc<Placement>, HashMap<ModulePath, Moves>)>,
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

    fn suggested(
        &self,
        placement: &Arc<Placement>,
    ) -> MutexGuard<'_, (Arc<Placement>, HashMap<ModulePath, Moves>)> {
        let mut cache = self.0.suggested.lock().unwrap_or_else(PoisonError::into_inner);
        if !Arc::ptr_eq(&cache.0, placement) {
            *cache = (placement.clone(), HashMap::new());
        }
        cache
    }
}

/// Compares the code now, so that the first key press need not wait for it.
pub fn prepare(workspace: &Workspace) {
    workspace.known.likeness(workspace.analysis());
}

pub fn placer<'a>(workspace: &'a Workspace, placement: &'a Placement) -> Placer<'a> {
    Placer::new(workspace.analysis(), workspace.known.likeness(workspace.analysis()), placement)
}

/// The misplaced components of a module or, for the root, a home for each unassigned one.
pub fn suggested_moves(workspace: &Workspace, module: &ModulePath) -> Moves {
    let placement = workspace.prompts().placement();
    if let Some(moves) = workspace.known.suggested(placement).1.get(module) {
        return moves.clone();
    }
    let placer = placer(workspace, placement);
    let mut moves = match placement.get(module) {
        Some(placed) => placer.misplaced(&placed.own),
        None => placer.homes(&placement.unassigned),
    };
    moves.sort_by_key(|(component, _)| *component);
    let moves = Arc::new(moves);
    workspace.known.suggested(placement).1.insert(module.clone(), moves.clone());
    moves
}
