//! Finds the units that are most like each unit, in time that grows with their number.

use rayon::prelude::*;

use super::{Features, Kind};
use crate::grouping::graph::{Edge, Tally};

/// Each unit is linked to this many.
const NEAREST: usize = 10;
/// They are chosen from this many, which are compared in full.
const SHORTLIST: usize = 32;
/// The shortlist is drawn from this many on either side of the unit, among the holders of each feature.
const WINDOW: usize = 8;

/// A link from each unit to its nearest, weighing the square of their likeness.
pub fn links(features: &Features) -> Vec<Edge> {
    let total: f32 = Kind::ALL.map(Kind::weight).iter().sum();
    let shares: Vec<_> =
        (0..features.count()).map(|feature| features.kind(feature).weight() / total).collect();
    let mut holders = vec![Vec::new(); features.count()];
    for unit in 0..features.unit_count() {
        features.of(unit).for_each(|(feature, weight)| holders[feature].push((unit as u32, weight)));
    }
    let scratch = || (Tally::new(features.unit_count()), vec![0.0_f32; features.count()]);
    let links = (0..features.unit_count()).into_par_iter().map_init(scratch, |(products, own), unit| {
        for (feature, weight) in features.of(unit) {
            own[feature] = weight * shares[feature];
            let holders = &holders[feature];
            let place = holders.partition_point(|&(holder, _)| (holder as usize) < unit);
            let near = &holders[place.saturating_sub(WINDOW)..holders.len().min(place + WINDOW + 1)];
            for &(other, theirs) in near {
                if other as usize != unit {
                    products.add(other as usize, own[feature] * theirs);
                }
            }
        }
        let mut alike = products.take();
        keep_best(&mut alike, SHORTLIST, unit);
        for (other, likeness) in &mut alike {
            *likeness = features.of(*other).map(|(feature, weight)| weight * own[feature]).sum();
        }
        keep_best(&mut alike, NEAREST, unit);
        features.of(unit).for_each(|(feature, _)| own[feature] = 0.0);
        alike.into_iter().map(|(other, likeness)| (unit, other, likeness * likeness)).collect::<Vec<_>>()
    });
    links.flatten_iter().collect()
}

/// Of equals, keeps those that lie nearest to `unit`. Leaves them in the order of units.
fn keep_best(alike: &mut Vec<(usize, f32)>, count: usize, unit: usize) {
    if alike.len() > count {
        let distance = |other: usize| (other.abs_diff(unit), other);
        alike.select_nth_unstable_by(count, |a, b| {
            b.1.total_cmp(&a.1).then_with(|| distance(a.0).cmp(&distance(b.0)))
        });
        alike.truncate(count);
    }
    alike.sort_unstable_by_key(|&(other, _)| other);
}
