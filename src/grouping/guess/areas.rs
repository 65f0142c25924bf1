//! Business areas: folders that stand on their own, such as `sales` and `stock`, and what each owns.
//!
//! A layer is no area, since its dependencies lead to other layers and its subjects are theirs too.

use std::collections::BTreeMap;

use super::Code;
use super::draft::{Label, Part};
use super::folders::Hierarchy;
use super::scale::Scale;
use crate::base::text::words::{pieces, singular};
use crate::grouping::graph::{Tally, best};
use crate::grouping::likeness::{Kind, is_layout};
use crate::grouping::placing::{Hints, spread};
use crate::grouping::weights;
use crate::grouping::word_lists::{DULL_FOLDERS, LAYER_WORDS, is_for_sharing};

const FEWEST_UNITS: usize = 3;
/// Code that this many areas use may be shared.
const FEWEST_SHARING: usize = 3;

/// Looks for areas among the units that lead: those that are neither layouts nor in a shared folder.
struct Search<'a> {
    code: &'a Code<'a>,
    scale: &'a Scale<'a>,
    leads: Vec<bool>,
    /// For each word of a name, how many leading units have it.
    holders: Tally,
}

impl Code<'_> {
    /// The areas among these units, and whether they hold most of the code that leads.
    pub fn areas(&self, members: &[usize], scale: &Scale) -> (Vec<Part>, bool) {
        let mut leads = vec![false; self.units.len()];
        let mut holders = Tally::new(self.likeness.features.count());
        let depth = self.common_depth(members);
        for &member in members {
            let top = self.folders[member].names(Hierarchy::Disk).get(depth);
            leads[member] = !is_layout(self.analysis[self.units[member].lead].declared.kind)
                && !top.is_some_and(|name| is_for_sharing(name));
            if leads[member] {
                self.name_words(member).for_each(|(word, _)| holders.add(word, 1.0));
            }
        }
        let search = Search { code: self, scale, leads, holders };
        let areas = search.below(members, depth);
        let leading =
            |members: &[usize]| members.iter().filter(|&&member| search.leads[member]).count() as f32;
        let covered: f32 = areas.iter().map(|area| leading(&area.members)).sum();
        let are_enough = areas.len() > 1 && covered >= weights::AREAS_COVER * leading(members);
        (areas, are_enough)
    }

    fn common_depth(&self, members: &[usize]) -> usize {
        super::folders::common_prefix(
            members.iter().map(|&member| self.folders[member].names(Hierarchy::Disk)),
        )
        .len()
    }

    fn name_words(&self, member: usize) -> impl Iterator<Item = (usize, f32)> {
        let features = &self.likeness.features;
        features.of(member).filter(|&(feature, _)| features.kind(feature) == Kind::Name)
    }

    /// The areas with the code outside them shared out, and a part for what none of them owns.
    /// What an area's code uses goes first, and draws the rest after it.
    pub fn filled_areas(&self, areas: &[Part], members: &[usize]) -> Vec<Part> {
        let shared = areas.len();
        let mut homes = self.homes(areas);
        let mut users = Tally::new(areas.len());
        let owners: Vec<_> =
            members.iter().map(|&member| self.owner(member, &homes, &mut users, shared)).collect();
        for (&member, owner) in members.iter().zip(owners) {
            homes[member] = homes[member].or(owner);
        }
        let names = areas.iter().enumerate().filter_map(|(at, area)| match &area.label {
            Label::Folder(name) => Some((at, name.clone(), String::new())),
            _ => None,
        });
        let hints = Hints::new(self.likeness, names);
        let free = members.iter().filter(|&&member| homes[member].is_none());
        let stronger = |(area, pull)| (area, weights::AREA_HINTS * pull);
        let free: Vec<_> =
            free.map(|&member| (member, hints.of(member).into_iter().map(stronger).collect())).collect();
        let mut pulls: Vec<_> =
            homes.iter().map(|home| Vec::from_iter(home.map(|home| (home, 1.0)))).collect();
        spread(self.likeness, &mut pulls, &free, areas.len() + 1);

        let labels = areas.iter().map(|area| area.label.clone()).chain([Label::Shared]);
        let mut parts: Vec<_> = labels.map(|label| Part::new(label, Vec::new())).collect();
        for &member in members {
            let drawn = pulls[member].first().filter(|&&(_, pull)| pull >= weights::DOUBT);
            parts[drawn.map_or(shared, |&(home, _)| home)].members.push(member);
        }
        parts.retain(|part| !part.members.is_empty());
        parts
    }

    /// The area that most users of a unit are in, or `shared` if they are spread.
    fn owner(
        &self,
        member: usize,
        homes: &[Option<usize>],
        users: &mut Tally,
        shared: usize,
    ) -> Option<usize> {
        self.units[member].users.iter().filter_map(|&user| homes[user]).for_each(|home| users.add(home, 1.0));
        let counts = users.take();
        let all: f32 = counts.iter().map(|(_, count)| count).sum();
        let (home, most) = best(counts.iter().copied())?;
        if most >= weights::OWNER_SHARE * all {
            return Some(home);
        }
        (counts.len() >= FEWEST_SHARING && most < weights::SHARED_BELOW * all).then_some(shared)
    }
}

impl Search<'_> {
    /// The outermost areas among the folders at `depth` and below.
    fn below(&self, members: &[usize], depth: usize) -> Vec<Part> {
        let mut by_folder = BTreeMap::<&str, Vec<usize>>::new();
        for &member in members {
            if let Some(name) = self.code.folders[member].names(Hierarchy::Disk).get(depth) {
                by_folder.entry(name).or_default().push(member);
            }
        }
        let mut areas = Vec::new();
        for (name, members) in by_folder {
            let leading: Vec<_> = members.iter().copied().filter(|&member| self.leads[member]).collect();
            if leading.len() < FEWEST_UNITS || self.scale.is_tiny(&members) {
                continue;
            }
            if may_name_an_area(name) && !self.scale.dominates(&members) && self.stands_alone(&leading) {
                areas.push(Part::new(Label::Folder(name.to_owned()), members));
            } else {
                areas.extend(self.below(&members, depth + 1));
            }
        }
        areas
    }

    fn stands_alone(&self, members: &[usize]) -> bool {
        let (mut inside, mut all) = (0.0, 0.0);
        let mut here = Tally::new(self.code.likeness.features.count());
        for &member in members {
            self.code.name_words(member).for_each(|(word, _)| here.add(word, 1.0));
            for (other, weight) in self.code.likeness.dependencies.neighbours(member) {
                all += if self.leads[other] { weight } else { 0.0 };
                inside += if members.binary_search(&other).is_ok() { weight } else { 0.0 };
            }
        }
        let prior = weights::AREA_WORDS_PRIOR * members.len() as f32;
        let (mut own_words, mut words) = (prior, prior);
        for (word, weight) in members.iter().flat_map(|&member| self.code.name_words(member)) {
            if self.holders.get(word) > 1.0 {
                words += weight * weight;
                own_words += weight * weight * here.get(word) / self.holders.get(word);
            }
        }
        inside > weights::AREA_DEPENDENCIES * all && own_words >= weights::AREA_WORDS * words
    }
}

fn may_name_an_area(folder: &str) -> bool {
    let is_plain = |word: &str| {
        let lower = word.to_lowercase();
        DULL_FOLDERS.has(&lower) || LAYER_WORDS.has(&singular(&lower))
    };
    !is_for_sharing(folder) && !pieces(folder).all(is_plain)
}
