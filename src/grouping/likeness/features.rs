//! What each unit is compared by: words, runs of letters and stores, each with a weight.
//!
//! A feature weighs more the rarer it is, and the more its holders depend on each other. Code
//! about orders uses code about orders, while controllers seldom use controllers.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Unit;
use super::roles::{common_words, roles};
use super::words::Words;
use crate::facts::{Analysis, paths};
use crate::grouping::graph::{Graph, Tally};
use crate::grouping::weights;

/// The most words that are read of a unit's comments, and kept of its code.
const COMMENT_LENGTH: usize = 40;
const CODE_LENGTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Name,
    Letters,
    Folder,
    Comment,
    Code,
    Store,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Name, Self::Letters, Self::Folder, Self::Comment, Self::Code, Self::Store];

    /// Its part in how alike two units are.
    pub fn weight(self) -> f32 {
        match self {
            Self::Name => weights::NAME_WORDS,
            Self::Letters => weights::NAME_LETTERS,
            Self::Folder => weights::FOLDER_WORDS,
            Self::Comment => weights::COMMENT_WORDS,
            Self::Code => weights::CODE_WORDS,
            Self::Store => weights::STORES,
        }
    }
}

/// A feature's number in [`Features`].
pub type Feature = usize;

/// A unit's features with their weights. Those of one kind stand together.
type Bag = Vec<(u32, f32)>;

#[derive(Debug, Default)]
pub struct Features {
    words: Words,
    /// With the number of a word, or the bytes of a run of letters.
    known: IndexSet<(Kind, u32), FxBuildHasher>,
    /// In each, the weights of one kind have the length 1 at most.
    bags: Vec<Bag>,
    /// For each feature, the logarithm of how rare it is, and whether more than one unit has it.
    rarities: Vec<(f32, bool)>,
    roles: FxHashSet<u32>,
}

impl Features {
    pub fn new(analysis: &Analysis, units: &[Unit], dependencies: &Graph) -> Self {
        let mut features = Self::default();
        let names = features.collect(analysis, units);
        let rarities = features.rarities();
        features.keep_telling(&rarities);
        let mut cohesions = features.cohesions(dependencies);
        for word in roles(&names) {
            let cohesion = features.known.get_index_of(&(Kind::Name, word)).map(|at| &mut cohesions[at]);
            if let Some(cohesion) = cohesion.filter(|cohesion| **cohesion < weights::ROLE_COHESION) {
                *cohesion *= weights::ROLE_WORD;
                features.roles.insert(word);
            }
        }
        for word in common_words(&names) {
            let at = features.known.get_index_of(&(Kind::Name, word));
            features.roles.extend(at.filter(|&at| cohesions[at] < weights::NO_COHESION).map(|_| word));
        }
        features.weigh(&rarities, &cohesions);
        Self { rarities, ..features }
    }

    pub fn count(&self) -> usize {
        self.known.len()
    }

    pub fn unit_count(&self) -> usize {
        self.bags.len()
    }

    pub fn of(&self, unit: usize) -> impl Iterator<Item = (Feature, f32)> {
        self.bags[unit].iter().map(|&(feature, weight)| (feature as usize, weight))
    }

    pub fn kind(&self, feature: Feature) -> Kind {
        self.known[feature].0
    }

    /// 1 for a feature that one unit has, and about 0 for one that all have.
    pub fn rarity(&self, feature: Feature) -> f32 {
        self.rarities[feature].0 / logarithm(self.bags.len() as f32 + 1.0)
    }

    /// The word or the store. Empty for a run of letters.
    pub fn text(&self, feature: Feature) -> &str {
        match self.known[feature] {
            (Kind::Letters, _) => "",
            (_, word) => self.words.text(word),
        }
    }

    /// For each word of `text` that the code has, the features that are this word.
    pub fn find(&self, text: &str) -> Vec<Vec<Feature>> {
        let kinds = [Kind::Name, Kind::Folder, Kind::Comment, Kind::Code];
        let features =
            |word| kinds.iter().filter_map(|&kind| self.known.get_index_of(&(kind, word))).collect();
        self.words.find(text).into_iter().map(features).collect()
    }

    /// Whether some identifier has this word, and not just a comment.
    pub fn is_in_code(&self, word: &str) -> bool {
        self.words.find(word).iter().any(|&word| self.known.contains(&(Kind::Code, word)))
    }

    /// Whether the code base's own names show this word to be a role.
    pub fn is_role(&self, word: &str) -> bool {
        self.words.find(word).iter().any(|word| self.roles.contains(word))
    }

    /// Fills the bags, with how often a unit has each feature for its weight. Returns the words of
    /// each unit's name.
    fn collect(&mut self, analysis: &Analysis, units: &[Unit]) -> Vec<Vec<u32>> {
        let (mut spelled, mut starts) = (Vec::new(), vec![0]);
        for (_, identifier) in analysis.names.iter() {
            self.words.read(identifier, &mut spelled);
            starts.push(spelled.len());
        }
        let mut counts = Tally::new(self.words.count());
        let mut names = Vec::new();
        for unit in units {
            let components = || unit.components.iter().map(|&component| &analysis[component]);
            let (mut name, mut folder, mut comment) = (Vec::new(), Vec::new(), Vec::new());
            self.words.read(unit.stem(), &mut name);
            self.words.read(paths::folder(&unit.path), &mut folder);
            for code in [&analysis[unit.lead]].into_iter().chain(components()) {
                if comment.len() < COMMENT_LENGTH {
                    self.words.read(code.declared.entry_point.as_deref().unwrap_or_default(), &mut comment);
                    self.words.read(&code.declared.doc, &mut comment);
                }
            }
            comment.truncate(COMMENT_LENGTH);
            let accesses = components().flat_map(|code| &code.data_access);
            let stores: Vec<_> = accesses.map(|access| self.words.number(access.store.clone())).collect();
            for mention in components().flat_map(|code| &code.mentions) {
                let at = mention.name.0 as usize;
                for &word in &spelled[starts[at]..starts[at + 1]] {
                    counts.add(word as usize, mention.count.max(1) as f32);
                }
            }

            let mut bag = Bag::new();
            let mut add =
                |kind, key, weight| bag.push((self.known.insert_full((kind, key)).0 as u32, weight));
            for (kind, mut keys) in [
                (Kind::Name, name.clone()),
                (Kind::Letters, runs_of_letters(unit.stem())),
                (Kind::Folder, folder),
                (Kind::Comment, comment),
                (Kind::Store, stores),
            ] {
                keys.sort_unstable();
                keys.dedup();
                keys.into_iter().for_each(|key| add(kind, key, 1.0));
            }
            for (word, count) in counts.take() {
                add(Kind::Code, word as u32, 1.0 + logarithm(count));
            }
            self.bags.push(bag);
            names.push(name);
        }
        names
    }

    /// For each feature, how rare it is and whether more than one unit has it.
    fn rarities(&self) -> Vec<(f32, bool)> {
        let mut holders = vec![0_u32; self.count()];
        self.bags.iter().flatten().for_each(|&(feature, _)| holders[feature as usize] += 1);
        let all = self.bags.len() as f32 + 1.0;
        holders.into_iter().map(|holders| (logarithm(all / holders as f32), holders > 1)).collect()
    }

    /// Of the many words of a unit's code, keeps those that tell most.
    fn keep_telling(&mut self, rarities: &[(f32, bool)]) {
        let known = &self.known;
        self.bags.par_iter_mut().for_each(|bag| {
            let start = bag.partition_point(|&(feature, _)| known[feature as usize].0 != Kind::Code);
            let worth = |&(feature, weight): &(u32, f32)| match rarities[feature as usize] {
                (rarity, true) => weight * rarity,
                _ => 0.0,
            };
            bag[start..].sort_by(|a, b| worth(b).total_cmp(&worth(a)));
            bag.truncate(start + CODE_LENGTH);
            bag.shrink_to_fit();
        });
    }

    /// For each feature, the share of its holders' dependencies that stay among them, beyond chance.
    fn cohesions(&self, dependencies: &Graph) -> Vec<f32> {
        let mut inside = vec![weights::PRIOR_COHESION; self.count()];
        let mut holders = vec![0.0_f32; self.count()];
        let mut last_holder = vec![usize::MAX; self.count()];
        for unit in (0..self.bags.len()).filter(|&unit| dependencies.degree(unit) > 0.0) {
            for (feature, _) in self.of(unit) {
                last_holder[feature] = unit;
                holders[feature] += 1.0;
            }
            for (other, weight) in dependencies.neighbours(unit) {
                let share = weight / dependencies.degree(unit);
                for &(feature, _) in &self.bags[other] {
                    if last_holder[feature as usize] == unit {
                        inside[feature as usize] += share;
                    }
                }
            }
        }
        let beyond_chance = |(inside, holders): (f32, f32)| {
            let chance = holders / (self.bags.len() as f32 + 1.0);
            ((inside / (holders + 1.0) - chance) / (1.0 - chance)).max(weights::LEAST_COHESION)
        };
        inside.into_iter().zip(holders).map(beyond_chance).collect()
    }

    fn weigh(&mut self, rarities: &[(f32, bool)], cohesions: &[f32]) {
        let known = &self.known;
        self.bags.par_iter_mut().for_each(|bag| {
            for of_kind in bag.chunk_by_mut(|a, b| known[a.0 as usize].0 == known[b.0 as usize].0) {
                let (mut plain, mut weighted) = (0.0_f32, 0.0_f32);
                for (feature, weight) in of_kind.iter_mut() {
                    let (rarity, is_shared) = rarities[*feature as usize];
                    let before = *weight * rarity;
                    *weight = before * cohesions[*feature as usize];
                    // What no other unit has makes this one no less like the others.
                    if is_shared {
                        plain += before * before;
                        weighted += *weight * *weight;
                    }
                }
                let length = weighted.sqrt().max(weights::FULL_COHESION * plain.sqrt());
                for (_, weight) in of_kind {
                    *weight /= length.max(*weight).max(f32::MIN_POSITIVE);
                }
            }
        });
    }
}

/// Every three and four bytes in a row, with a mark at each end of the name.
fn runs_of_letters(name: &str) -> Vec<u32> {
    let marked = format!("^{}$", name.to_lowercase());
    let runs = marked.as_bytes().windows(3).chain(marked.as_bytes().windows(4));
    runs.map(|run| run.iter().fold(0, |packed, &byte| packed << 8 | u32::from(byte))).collect()
}

/// Close to the natural logarithm. Square roots give the same bits on every machine, and `ln` may not.
fn logarithm(number: f32) -> f32 {
    16.0 * (number.sqrt().sqrt().sqrt().sqrt() - 1.0)
}
