//! How well a module holds together.

use super::{ModulePath, Placement};
use crate::facts::Analysis;

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// The share of its dependencies, in and out, that stay inside, from 0 to 1.
    pub cohesion: f32,
    /// Other modules and the number of dependencies between it and each, the most first.
    pub neighbours: Vec<(ModulePath, usize)>,
}

/// Looks only at the module's own code, so it is quick enough for a key press.
pub fn advise(analysis: &Analysis, placement: &Placement, module: &ModulePath) -> Advice {
    let subtree = placement.subtree(module);
    let mut counts = vec![0_usize; placement.modules.len()];
    for &component in placement.modules[subtree.clone()].iter().flat_map(|module| &module.own) {
        let code = &analysis[component];
        let others =
            code.depends_on.iter().map(|dependency| dependency.target).chain(code.used_by.iter().copied());
        others.filter_map(|other| placement.home_position(other)).for_each(|home| counts[home] += 1);
    }
    // A dependency that stays inside is met from both of its ends.
    let inside = counts[subtree.clone()].iter().sum::<usize>() / 2;
    let outside = counts.iter().enumerate().filter(|(at, count)| **count > 0 && !subtree.contains(at));
    let mut neighbours: Vec<_> =
        outside.map(|(at, &count)| (placement.modules[at].path.clone(), count)).collect();
    neighbours.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let all = inside + neighbours.iter().map(|(_, count)| count).sum::<usize>();
    Advice { cohesion: inside as f32 / all.max(1) as f32, neighbours }
}
