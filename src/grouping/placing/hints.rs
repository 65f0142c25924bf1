//! What the names and notes of modules say about the code that belongs in them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spread::Pulls;
use crate::grouping::likeness::{Feature, Kind, Likeness};
use crate::grouping::weights;
use crate::grouping::word_lists::is_for_sharing;

/// However small the code base, code is widely used only with this many users.
const FEWEST_USERS: f32 = 10.0;

pub struct Hints<'a> {
    likeness: &'a Likeness,
    /// The modules whose names say that they hold shared code.
    shared: Vec<usize>,
    /// The modules that have each feature for a word.
    modules: FxHashMap<Feature, Pulls>,
}

impl<'a> Hints<'a> {
    /// Takes the number of each module, its name, and other text about it.
    pub fn new(likeness: &'a Likeness, described: impl IntoIterator<Item = (usize, String, String)>) -> Self {
        let (features, mut shared) = (&likeness.features, Vec::new());
        let mut modules = FxHashMap::<Feature, Pulls>::default();
        for (module, name, context) in described {
            shared.extend(is_for_sharing(&name).then_some(module));
            for (text, worth) in [(name, 1.0), (context, weights::HINT_FROM_CONTEXT)] {
                let words = features.find(&text);
                for &feature in words.iter().flatten() {
                    let pulls = modules.entry(feature).or_default();
                    if pulls.last().is_none_or(|last| last.0 != module) {
                        pulls.push((module, worth / (words.len() as f32).sqrt()));
                    }
                }
            }
        }
        let with_own_word: FxHashSet<_> =
            modules.values().filter(|pulls| pulls.len() == 1).map(|pulls| pulls[0].0).collect();
        for (&feature, pulls) in &mut modules {
            // "Orders" has a better claim to "order" than "Order Totals" has.
            if pulls.iter().any(|(module, _)| !with_own_word.contains(module)) {
                let lesser = pulls.iter_mut().filter(|(module, _)| with_own_word.contains(module));
                lesser.for_each(|(_, pull)| *pull *= weights::HINT_BORROWED);
            }
            let worth = match features.kind(feature) {
                Kind::Name => weights::HINT_IN_NAME,
                Kind::Folder => weights::HINT_IN_FOLDER,
                Kind::Comment => weights::HINT_IN_COMMENT,
                _ => weights::HINT_IN_CODE,
            };
            // A word that several modules have says less of each.
            let share = worth / (pulls.len() as f32).sqrt();
            pulls.iter_mut().for_each(|(_, pull)| *pull *= share);
        }
        Self { likeness, shared, modules }
    }

    /// A module may come more than once.
    pub fn of(&self, unit: usize) -> Pulls {
        let shared = self.shared.iter().map(|&module| (module, self.sharing(unit, module)));
        self.words(unit).map(|(_, module, pull)| (module, pull)).chain(shared).collect()
    }

    /// The pull of a module for shared code on a unit, which grows with the unit's users.
    pub fn sharing(&self, unit: usize, module: usize) -> f32 {
        let units = &self.likeness.units;
        let wide = (weights::WIDELY_USED * units.len() as f32).max(FEWEST_USERS);
        let use_share = (units[unit].users.len() as f32 / wide).min(1.0);
        let pull = weights::HINT_WIDELY_USED * use_share * use_share / (self.shared.len() as f32).sqrt();
        if self.shared.binary_search(&module).is_ok() { pull } else { 0.0 }
    }

    /// Each word of a unit that a module has too, with that module and its pull.
    pub fn words(&self, unit: usize) -> impl Iterator<Item = (Feature, usize, f32)> {
        self.likeness.features.of(unit).flat_map(|(feature, weight)| {
            let pulls = self.modules.get(&feature).into_iter().flatten();
            pulls.map(move |&(module, pull)| (feature, module, pull * weight))
        })
    }
}
