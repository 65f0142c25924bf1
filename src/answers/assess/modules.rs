//! The size of each module, the data that it owns, and the wave in which it can move.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;
use serde::Serialize;

use crate::facts::logic::Guard;
use crate::facts::{Analysis, ComponentIndex};

#[derive(Clone, Debug, Serialize)]
pub struct ModuleFigures {
    pub name: String,
    pub lines: usize,
    /// The conditions that its statements test.
    pub decisions: usize,
    /// From 1. A module uses only those of earlier waves, but for `needs_bridge_to`.
    pub wave: usize,
    /// The stores that it writes more than any other module does.
    pub owns: Vec<String>,
    /// Modules of later waves that it uses, since they use each other. It needs a bridge to them.
    pub needs_bridge_to: Vec<String>,
}

/// For each module, how many dependencies it has on each other.
type Uses = Vec<BTreeMap<usize, usize>>;

pub fn figures(analysis: &Analysis, modules: &[(String, &[ComponentIndex])]) -> Vec<ModuleFigures> {
    let homes: HashMap<_, _> = modules
        .iter()
        .enumerate()
        .flat_map(|(module, (_, code))| code.iter().map(move |&it| (it, module)))
        .collect();
    let (mut uses, mut writes): (Uses, _) =
        (vec![BTreeMap::new(); modules.len()], BTreeMap::<&str, BTreeMap<usize, usize>>::new());
    for (&component, &module) in homes.iter().filter(|(it, _)| !analysis[**it].declared.is_test) {
        let others = analysis[component].depends_on.iter().filter_map(|it| homes.get(&it.target));
        others
            .filter(|&&other| other != module)
            .for_each(|&other| *uses[module].entry(other).or_default() += 1);
        for access in analysis[component].accesses.iter().filter(|access| access.mode.writes) {
            *writes.entry(&access.store).or_default().entry(module).or_default() += 1;
        }
    }
    let owner = |writers: &BTreeMap<usize, usize>| {
        writers.iter().rev().max_by_key(|(_, count)| **count).map(|(module, _)| *module)
    };
    let waves = waves(&uses);
    let figures = modules.par_iter().enumerate().map(|(module, (name, code))| ModuleFigures {
        name: name.clone(),
        lines: code
            .iter()
            .flat_map(|&it| &analysis[it].spans)
            .map(|span| (span.end + 1 - span.start) as usize)
            .sum(),
        decisions: code.par_iter().map(|&component| decisions(analysis, component)).sum(),
        wave: waves[module],
        owns: writes
            .iter()
            .filter(|(_, writers)| owner(writers) == Some(module))
            .map(|(store, _)| store.to_string())
            .collect(),
        needs_bridge_to: uses[module]
            .keys()
            .filter(|&&other| waves[other] >= waves[module])
            .map(|&other| modules[other].0.clone())
            .collect(),
    });
    let mut figures: Vec<_> = figures.collect();
    figures.sort_by_key(|module| module.wave);
    figures
}

fn decisions(analysis: &Analysis, component: ComponentIndex) -> usize {
    let Some(logic) = analysis.logic(component) else { return 0 };
    logic
        .statements()
        .flat_map(|it| &it.branches)
        .filter(|it| matches!(it.guard, Guard::When(_) | Guard::Until(_)))
        .count()
}

/// Each wave takes the modules that use none that is still to move. Where all of those left use each
/// other, it takes the modules that use the rest least, for how much the rest use them.
fn waves(uses: &Uses) -> Vec<usize> {
    let (mut waves, mut left) = (vec![0; uses.len()], BTreeSet::from_iter(0..uses.len()));
    let mut wave = 0;
    while !left.is_empty() {
        wave += 1;
        let (mut outgoing, mut incoming) = (vec![0; uses.len()], vec![0; uses.len()]);
        for &module in &left {
            for (&other, &count) in uses[module].iter().filter(|(other, _)| left.contains(other)) {
                outgoing[module] += count;
                incoming[other] += count;
            }
        }
        let mut order = Vec::from_iter(left.iter().copied());
        order.sort_by_key(|&module| 1000 * outgoing[module] / (incoming[module] + outgoing[module]).max(1));
        let free = order.iter().filter(|&&module| outgoing[module] == 0).count();
        // A third at a time, so that a tangle does not become a wave for each module.
        for module in order.into_iter().take(if free > 0 { free } else { left.len().div_ceil(3) }) {
            waves[module] = wave;
            left.remove(&module);
        }
    }
    waves
}
