//! Maps that clearly differ from the present one, to offer in its place.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::candidates::Basis;
use super::{Code, GuessOptions};
use crate::base::text::counted;
use crate::facts::Analysis;
use crate::glossary::Miner;
use crate::grouping::likeness::Likeness;
use crate::grouping::{Module, Placement, weights};
use crate::projection::GroupingStyle;

#[derive(Clone, Debug)]
pub struct OtherMap {
    pub basis: Basis,
    pub modules: Vec<Arc<Module>>,
}

impl OtherMap {
    /// "9 modules by folder".
    pub fn title(&self) -> String {
        format!("{} {}", counted(self.modules.len(), "module"), self.basis.describe())
    }

    /// Those of its top modules, the largest first.
    pub fn names(&self) -> String {
        let mut modules: Vec<_> = self.modules.iter().collect();
        modules.sort_by_key(|module| std::cmp::Reverse(module.components.len()));
        modules.iter().map(|module| module.name.as_str()).collect::<Vec<_>>().join(", ")
    }
}

/// The best map of each style, and then the other candidates, as far as each differs from the placed
/// tree and from those before it.
pub fn other_maps(
    analysis: &Analysis,
    placement: &Placement,
    miner: &Miner,
    options: &GuessOptions,
) -> Vec<OtherMap> {
    let mut components = placement.components_within(&Default::default());
    components.extend(&placement.unassigned);
    let likeness = Likeness::among(analysis, &components);
    let (mut found, mut seen) = (Vec::<OtherMap>::new(), Vec::new());
    for style in [GroupingStyle::Structure, GroupingStyle::Business] {
        let options = GuessOptions { style, ..options.clone() };
        let (code, vocabulary) = Code::new(analysis, &likeness, miner, &options);
        let product = code.product();
        if product.is_empty() {
            break;
        }
        if seen.is_empty() {
            let top = |&member: &usize| Some(&placement.home(code.units[member].lead)?.path.0[0]);
            seen.push(crate::grouping::graph::numbered(product.iter().map(top)));
        }
        let scale = code.scale(&product, true);
        for candidate in code.ranked(code.candidates(&product, &scale, style), &product, &scale) {
            let labels = super::draft::labels(&candidate.parts, &product);
            let is_new = found.iter().all(|map| map.basis != candidate.basis);
            if is_new && seen.iter().all(|other| agreement(other, &labels) < weights::DIFFERENT_MAP) {
                seen.push(labels);
                let modules = code.finish(code.drafts_of(candidate.parts), vocabulary.clone());
                found.push(OtherMap { basis: candidate.basis, modules });
            }
        }
    }
    found
}

/// The adjusted Rand index: 1 for the same division, and about 0 for one that agrees by chance.
fn agreement(a: &[usize], b: &[usize]) -> f32 {
    fn pairs<K: std::hash::Hash + Eq>(labels: impl Iterator<Item = K>) -> f64 {
        let mut counts = FxHashMap::<K, u64>::default();
        labels.for_each(|label| *counts.entry(label).or_default() += 1);
        counts.values().map(|count| count * (count - 1) / 2).sum::<u64>() as f64
    }
    let (in_a, in_b, in_both) = (pairs(a.iter()), pairs(b.iter()), pairs(a.iter().zip(b)));
    let chance = in_a * in_b / pairs(a.iter().map(|_| ())).max(1.0);
    let most = (in_a + in_b) / 2.0 - chance;
    if most > 0.0 { ((in_both - chance) / most) as f32 } else { 1.0 }
}
