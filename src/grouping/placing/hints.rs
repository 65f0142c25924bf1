//! What the names and notes of modules say about the code that belongs in them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spread::Pulls;
use crate::grouping::likeness::{Feature, Kind, Likeness};
use crate::grouping::weights;
use crate::grouping::word_lists::is_for_sharing;

pub struct Hints<'a> {
    likeness: &'a Likeness,
    /// The modules whose names say that they hold shared code.
    pub(super) shared: Vec<usize>,
    /// The modules that have each feature for a word.
    modules: FxHashMap<Feature, Pulls>,
    /// The modules that have a word which no other module has.
    with_own_word: FxHashSet<usize>,
}

impl<'a> Hints<'a> {
    /// Takes the number of each module, its name, and other text about it.
    pub fn new(likeness: &'a Likeness, described: impl IntoIterator<Item = (usize, String, String)>) -> Self {
        let (features, mut shared) = (&likeness.features, Vec::new());
        let mut modules = FxHashMap::<Feature, Pulls>::default();
        for (module, name, context) in described {
            shared.extend(is_for_sharing(&name).then_some(module));
            for (text, worth) in [(name, 1.0), (context, weights::HINT_FROM_CONTEXT)] {
                // Where the code has "Opt-ins" as one word, its halves mean something else.
                let find = |word: &str| match features.find(&word.replace('-', "")) {
                    joined if joined.is_empty() => features.find(word),
                    joined => joined,
                };
                let words: Vec<_> = text.split_whitespace().flat_map(find).collect();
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
        Self { likeness, shared, modules, with_own_word }
    }

    /// A module may come more than once.
    pub fn of(&self, unit: usize) -> Pulls {
        let shared = self.shared.iter().map(|&module| (module, self.sharing(unit, module)));
        self.words(unit).map(|(_, module, pull)| (module, pull)).chain(shared).collect()
    }

    /// The pull of a module for shared code on a unit, which grows with the unit's users.
    pub fn sharing(&self, unit: usize, module: usize) -> f32 {
        let use_share = self.likeness.breadth_of_use(unit);
        let pull = weights::HINT_WIDELY_USED * use_share * use_share / (self.shared.len() as f32).sqrt();
        if self.shared.binary_search(&module).is_ok() { pull } else { 0.0 }
    }

    /// Each word of a unit that a module has too, with that module and its pull.
    pub fn words(&self, unit: usize) -> impl Iterator<Item = (Feature, usize, f32)> {
        let features = &self.likeness.features;
        let found = features
            .of(unit)
            .filter_map(|(feature, weight)| Some((feature, weight, self.modules.get(&feature)?)));
        let found: Vec<_> = found.collect();
        let names = found
            .iter()
            .filter(|(feature, _, pulls)| pulls.len() == 1 && features.kind(*feature) != Kind::Code);
        let named: Vec<usize> = names.map(|(_, _, pulls)| pulls[0].0).collect();
        let mut words = Vec::new();
        for &(feature, weight, pulls) in &found {
            // A person chose the word, so it counts even where the dependencies do not bear it out.
            let least = if features.kind(feature) == Kind::Code {
                0.0
            } else {
                weights::HINT_BY_RARITY * features.rarity(feature)
            };
            for &(module, pull) in pulls {
                // "Order Totals" has a claim to "order" only on code that says "total" too.
                let is_borrowed =
                    pulls.len() > 1 && self.with_own_word.contains(&module) && !named.contains(&module);
                let claim = if is_borrowed { weights::HINT_BORROWED } else { 1.0 };
                words.push((feature, module, claim * pull * weight.max(least)));
            }
        }
        words.into_iter()
    }
}
