//! Cuts a unit that is over budget into stretches of its source, where the fewest dependencies cross.

use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::graph::{Sets, best};
use crate::grouping::likeness::pairs;
use crate::grouping::weights;

/// Stretches of at most `budget` tokens, but for single components. Paired components part only if
/// together they are over budget.
pub fn stretches(
    analysis: &Analysis,
    components: &[ComponentIndex],
    budget: usize,
) -> Vec<Vec<ComponentIndex>> {
    let mut sets = Sets::new(components.len());
    for (at, &component) in components.iter().enumerate() {
        let partners = pairs(analysis, component).filter_map(|other| components.binary_search(&other).ok());
        partners.for_each(|other| sets.join(at, other));
    }
    let fitting = |group: Vec<ComponentIndex>| {
        if tokens(analysis, &group) > budget {
            group.into_iter().map(|one| vec![one]).collect()
        } else {
            vec![group]
        }
    };
    let atoms = sets.groups(components).into_iter().flat_map(fitting);
    let (mut found, small): (Vec<_>, Vec<_>) = atoms.partition(|atom| tokens(analysis, atom) > budget);
    if !small.is_empty() {
        halve(analysis, &small, budget, &mut found);
    }
    found
}

pub fn tokens(analysis: &Analysis, components: &[ComponentIndex]) -> usize {
    components.iter().map(|&component| analysis[component].tokens as usize).sum()
}

fn halve(
    analysis: &Analysis,
    atoms: &[Vec<ComponentIndex>],
    budget: usize,
    found: &mut Vec<Vec<ComponentIndex>>,
) {
    let sizes: Vec<_> = atoms.iter().map(|atom| tokens(analysis, atom)).collect();
    if atoms.len() < 2 || sizes.iter().sum::<usize>() <= budget {
        found.push(atoms.concat());
        return;
    }
    let (before, after) = atoms.split_at(best_cut(&sizes, &crossings(analysis, atoms), budget));
    halve(analysis, before, budget, found);
    halve(analysis, after, budget, found);
}

/// For each atom, the number of dependencies that a cut before it would cross.
fn crossings(analysis: &Analysis, atoms: &[Vec<ComponentIndex>]) -> Vec<i32> {
    let placed =
        || atoms.iter().enumerate().flat_map(|(at, atom)| atom.iter().map(move |&component| (component, at)));
    let positions: rustc_hash::FxHashMap<_, _> = placed().collect();
    let mut changes = vec![0; atoms.len() + 1];
    for (component, from) in placed() {
        for &to in
            analysis[component].depends_on.iter().filter_map(|dependency| positions.get(&dependency.target))
        {
            changes[from.min(to) + 1] += 1;
            changes[from.max(to) + 1] -= 1;
        }
    }
    changes
        .iter()
        .scan(0, |open, change| {
            *open += change;
            Some(*open)
        })
        .collect()
}

/// Favours even halves, few crossings, and no more stretches than the budget calls for.
fn best_cut(sizes: &[usize], crossings: &[i32], budget: usize) -> usize {
    let total: usize = sizes.iter().sum();
    let pages = |tokens: usize| tokens.div_ceil(budget.max(1));
    let mut before = 0;
    let scores = (1..sizes.len()).map(|at| {
        before += sizes[at - 1];
        let evenness = before.min(total - before) as f32 / total as f32;
        let thrift =
            if pages(before) + pages(total - before) > pages(total) { weights::WASTEFUL_CUT } else { 1.0 };
        (at, thrift * evenness * evenness / ((crossings[at] + 1) as f32).sqrt())
    });
    best(scores).map_or(1, |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::fixtures::analysed;

    /// One file of seven functions, each calling the one that `calls` names at its position.
    fn functions(calls: &str) -> (Arc<Analysis>, Vec<ComponentIndex>) {
        let code: String = ('a'..)
            .zip(calls.chars())
            .map(|(name, called)| format!("def {name}(): return {called}()\n"))
            .collect();
        (analysed(&[("all.py", &code)]), (0..7).map(ComponentIndex).collect())
    }

    #[test]
    fn the_cut_falls_between_two_rings_of_calls() {
        for (calls, cut) in [("bcaefgd", 3), ("bcdafge", 4)] {
            let (analysis, all) = functions(calls);
            assert_eq!(stretches(&analysis, &all, tokens(&analysis, &all) - 1), [&all[..cut], &all[cut..]]);
        }
    }

    #[test]
    fn every_budget_holds_and_nothing_is_lost() {
        let (analysis, all) = functions("bcaefgd");
        for budget in 1..=tokens(&analysis, &all) {
            let found = stretches(&analysis, &all, budget);
            assert!(found.iter().all(|part| part.len() == 1 || tokens(&analysis, part) <= budget));
            let mut placed = found.concat();
            placed.sort();
            assert_eq!(placed, all, "{budget}");
        }
    }
}
