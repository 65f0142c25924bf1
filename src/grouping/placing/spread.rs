//! Spreads the pull of each module from its examples along the links between units.

use rayon::prelude::*;

use crate::grouping::graph::Tally;
use crate::grouping::likeness::Likeness;
use crate::grouping::weights;

/// A pull reaches this many links far.
const ROUNDS: usize = 10;
/// A unit remembers this many modules, so that the time does not grow with their number.
const MOST_PULLS: usize = 6;

/// How strongly modules, known by a number, draw one unit.
pub type Pulls = Vec<(usize, f32)>;

/// Gives each of the `free` units the pulls that reach it, on top of its own hints. The other units
/// keep theirs.
pub fn spread(likeness: &Likeness, pulls: &mut [Pulls], free: &[(usize, Pulls)], module_count: usize) {
    for _ in 0..ROUNDS.min(free.len()) {
        let tally = || Tally::new(module_count);
        let next = free.par_iter().map_init(tally, |tally, (unit, hints)| {
            gather(likeness, pulls, *unit, tally);
            hints.iter().for_each(|&(module, pull)| tally.add(module, pull));
            let mut found = strongest_first(tally.take());
            found.truncate(MOST_PULLS);
            found
        });
        for ((unit, _), found) in free.iter().zip(next.collect::<Vec<_>>()) {
            pulls[*unit] = found;
        }
    }
}

/// Adds what the neighbours of a unit pass on to it. That it uses widely used code says little of it.
pub fn gather(likeness: &Likeness, pulls: &[Pulls], unit: usize, tally: &mut Tally) {
    for (other, weight) in likeness.graph.neighbours(unit) {
        let mut share = weights::PASSED_ON * weight / likeness.graph.degree(unit);
        if likeness.units[other].users.binary_search(&unit).is_ok() {
            share *= 1.0 - weights::LOST_FROM_WIDELY_USED * likeness.breadth_of_use(other);
        }
        pulls[other].iter().for_each(|&(module, pull)| tally.add(module, share * pull));
    }
}

pub fn strongest_first(mut pulls: Pulls) -> Pulls {
    pulls.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    pulls
}

/// The chance that each module is the right one, in the order of `pulls`.
pub fn confidences(pulls: &[(usize, f32)]) -> impl Iterator<Item = (usize, f32)> {
    let all = pulls.iter().map(|(_, pull)| pull * pull).sum::<f32>() + weights::DOUBT * weights::DOUBT;
    pulls.iter().map(move |&(module, pull)| (module, pull * pull / all))
}
