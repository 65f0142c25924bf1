//! The first guess at a module tree, made with no model.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Module, ModuleTree};
use crate::analysis::{Analysis, ComponentIndex};
use crate::glossary::Miner;
use crate::projection::{CodeProvenance, GroupingStyle};

#[derive(Clone, Debug)]
pub struct GuessOptions {
    pub style: GroupingStyle,
    pub provenance: Option<CodeProvenance>,
    pub max_module_tokens: usize,
    pub max_depth: Option<u32>,
    /// 0 is the default; each step up gives finer modules and each step down coarser ones.
    pub granularity: i8,
}

/// Groups these components, each into exactly one leaf. `miner` reads identifiers, for the names.
pub fn first_guess(
    analysis: &Analysis,
    components: &[ComponentIndex],
    miner: &Miner,
    options: &GuessOptions,
) -> ModuleTree {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for &component in components {
        let folder = analysis.file_of(component).path.rsplit('/').nth(1).unwrap_or("main");
        folders
            .entry(
                folder[..folder.ceil_char_boundary(1)].to_uppercase()
                    + &folder[folder.ceil_char_boundary(1)..],
            )
            .or_default()
            .push(analysis[component].id.clone());
    }
    folders
        .into_iter()
        .map(|(name, ids)| Arc::new(Module::new(name, ids, Vec::new())))
        .collect::<Vec<_>>()
        .into()
}

/// Like `first_guess`, but gives at least two modules whenever there are two components.
pub fn split(
    analysis: &Analysis,
    components: &[ComponentIndex],
    miner: &Miner,
    options: &GuessOptions,
) -> Vec<Arc<Module>> {
    let halves = components.chunks(components.len().div_ceil(2).max(1)).enumerate();
    let module = |(number, half): (usize, &[ComponentIndex])| {
        let ids = half.iter().map(|&component| analysis[component].id.clone()).collect();
        Arc::new(Module::new(format!("{} {}", analysis[half[0]].declared.name, number + 1), ids, Vec::new()))
    };
    halves.map(module).collect()
}
