//! Where most of the code has no place yet, a first placing shows what a few examples could not.
//!
//! It shows which words go with which module, and which code is used from all over. And a module with
//! a broad name, such as "Products", swamps those beside it unless its pull is held back.

use rustc_hash::FxHashMap;

use super::spread::{Pulls, confidences, spread, strongest_first};
use crate::grouping::graph::{Tally, best};
use crate::grouping::likeness::{Feature, Kind, Likeness};
use crate::grouping::weights;

/// Spreads the pulls again, with what the first spreading shows added to the hints of the `free` units.
/// `shared` are the modules for shared code.
pub fn look_again(
    likeness: &Likeness,
    pulls: &mut [Pulls],
    mut free: Vec<(usize, Pulls)>,
    module_count: usize,
    shared: &[usize],
) {
    let (leanings, features) = (leanings(likeness, pulls), &likeness.features);
    let all_kinds: f32 = Kind::ALL.map(Kind::weight).iter().sum();
    let mut tally = Tally::new(module_count);
    for (unit, hints) in &mut free {
        for (feature, weight) in features.of(*unit) {
            let (module, share) = leanings[feature];
            let worth = weights::LEARNT_WORD * features.kind(feature).weight() / all_kinds;
            tally.add(module, worth * (weight * share) * (weight * share));
        }
        let pull = weights::SCATTERED_USERS * scatter_of_users(likeness, pulls, *unit, shared);
        shared.iter().for_each(|&module| tally.add(module, pull));
        hints.iter().for_each(|&(module, pull)| tally.add(module, pull));
        *hints = tally.take();
    }
    free.iter().for_each(|(unit, _)| pulls[*unit].clear());
    spread(likeness, pulls, &free, module_count);
    even_out(pulls, &free, module_count);
}

/// For each feature, the module that most of its holders lean to, and their share.
fn leanings(likeness: &Likeness, pulls: &[Pulls]) -> Vec<(usize, f32)> {
    let features = &likeness.features;
    let mut sums = FxHashMap::<(Feature, usize), f32>::default();
    let mut leanings = vec![(0, 0.0_f32); features.count()];
    // One holder more, so that a rare feature proves little.
    let mut holders = vec![1.0_f32; features.count()];
    for (unit, pulls) in pulls.iter().enumerate() {
        let home = best(confidences(pulls));
        for (feature, _) in features.of(unit) {
            holders[feature] += 1.0;
            let Some((module, confidence)) = home else { continue };
            let sum = sums.entry((feature, module)).or_default();
            *sum += confidence;
            if *sum > leanings[feature].1 {
                leanings[feature] = (module, *sum);
            }
        }
    }
    leanings.into_iter().zip(holders).map(|((module, sum), holders)| (module, sum / holders)).collect()
}

/// 0 for a unit whose users lean to one or two modules, and towards 1 the more they are scattered.
pub fn scatter_of_users(likeness: &Likeness, pulls: &[Pulls], unit: usize, shared: &[usize]) -> f32 {
    let homes = likeness.units[unit].users.iter().filter_map(|&user| best(pulls[user].iter().copied()));
    let mut homes: Vec<_> = homes.map(|(home, _)| home).filter(|home| !shared.contains(home)).collect();
    homes.sort_unstable();
    let pairs_alike: usize = homes.chunk_by(|a, b| a == b).map(|alike| alike.len() * alike.len()).sum();
    if homes.is_empty() {
        return 0.0;
    }
    (1.0 - 2.0 * pairs_alike as f32 / (homes.len() * homes.len()) as f32).max(0.0)
}

/// Weakens the modules that draw more than the mean, and strengthens the others.
fn even_out(pulls: &mut [Pulls], free: &[(usize, Pulls)], module_count: usize) {
    let mut masses = vec![0.0_f32; module_count];
    free.iter().flat_map(|(unit, _)| &pulls[*unit]).for_each(|&(module, pull)| masses[module] += pull);
    let mean = masses.iter().sum::<f32>() / masses.iter().filter(|&&mass| mass > 0.0).count().max(1) as f32;
    // The power 3/8, by square roots, which give the same bits on every machine.
    let factor = |mass: f32| {
        let root = (mean / mass.max(f32::MIN_POSITIVE)).sqrt().sqrt();
        (root * root.sqrt()).min(weights::MOST_EVENING)
    };
    let factors: Vec<_> = masses.into_iter().map(factor).collect();
    for (unit, _) in free {
        let evened = pulls[*unit].iter().map(|&(module, pull)| (module, pull * factors[module]));
        pulls[*unit] = strongest_first(evened.collect());
    }
}
