//! How strongly units belong together: dependencies, shared data, words and folders in one graph.

use std::hash::Hash;

use super::Code;
use super::folders::Hierarchy;
use super::graph::{Edge, Graph, Tally, label_count, numbered};
use super::vocabulary::Wording;
use crate::projection::GroupingStyle;

/// Each unit is tied to this many of the units most like it.
const NEAREST: usize = 8;
/// Units that share a feature are compared with this many on either side, which keeps time linear.
const WINDOW: usize = 16;

/// Past this, being rarer does not make a feature more telling: about one unit in ten has it.
const MOST_RARITY: f32 = 0.8;

impl Code<'_> {
    /// The dependencies among these sorted units. A tie counts for less the more units use its
    /// target and the more its source uses, so that hubs and menus do not glue everything together.
    pub fn dependencies(&self, members: &[usize]) -> Graph {
        let edges = members.iter().enumerate().flat_map(|(from, &member)| {
            let uses = &self.units[member].uses;
            uses.iter().filter_map(move |&(target, strength)| {
                let crowd = self.units[target].users.len().max(1) as f32 * (uses.len() as f32).sqrt();
                Some((from, members.binary_search(&target).ok()?, strength / crowd.sqrt()))
            })
        });
        Graph::new(members.len(), edges)
    }

    /// All the evidence about these sorted units.
    pub fn affinity(&self, members: &[usize]) -> Graph {
        let is_business = self.options.style == GroupingStyle::Business;
        let stores = |member: usize| {
            let components = self.units[member].components.iter();
            let accesses = components.flat_map(|&component| &self.analysis[component].data_access);
            accesses.map(|access| (&access.store, if access.writes { 1.0 } else { 0.6 })).collect()
        };
        let title = |member: usize| match &self.wordings[member] {
            Wording { subjects, .. } if is_business && !subjects.is_empty() => subjects.clone(),
            Wording { title, .. } => title.iter().map(|&word| (word, 1.0)).collect(),
        };
        let body = |member: usize| self.wordings[member].body.clone();
        // Where names cannot be read, they still start alike: COACTUPC and COACTVWC.
        let starts = |member: usize| {
            let stem = self.units[member].stem();
            (4..=6).filter_map(|length| Some((stem.get(..length)?.to_ascii_lowercase(), 1.0))).collect()
        };
        let folders = |member: usize| {
            let names = self.units[member].folders.names(Hierarchy::Packages);
            (1..=names.len()).map(|depth| (&names[..depth], 1.0)).collect()
        };
        let layers = [
            (self.dependencies(members), 1.0),
            (likeness(members, stores), 0.7),
            (likeness(members, title), if is_business { 1.5 } else { 1.0 }),
            (likeness(members, body), 0.7),
            (likeness(members, starts), 0.5),
            (likeness(members, folders), if is_business { 0.3 } else { 1.5 }),
        ];
        Graph::new(members.len(), layers.iter().flat_map(|(layer, worth)| balanced(layer, *worth)))
    }
}

/// A layer's edges, scaled so that a well-tied node has about `worth` in all, whatever the layer's
/// own unit. The mean degree in the divisor keeps a node's one weak tie weak.
fn balanced(layer: &Graph, worth: f32) -> impl Iterator<Item = Edge> {
    let tied = (0..layer.size()).filter(|&node| layer.degree(node) > 0.0).count();
    let mean = layer.total_degree() / tied.max(1) as f32;
    let scale = move |node| (layer.degree(node) + mean).sqrt();
    layer.edges().map(move |(a, b, weight)| (a, b, worth * weight / (scale(a) * scale(b))))
}

/// Ties each unit to those whose features are most like its own, by the cosine of their weights.
/// A feature counts for less the more of these units have it.
fn likeness<F: Hash + Eq>(members: &[usize], features: impl Fn(usize) -> Vec<(F, f32)>) -> Graph {
    let bags: Vec<_> = members.iter().map(|&member| features(member)).collect();
    let numbers = numbered(bags.iter().flatten().map(|(feature, _)| feature));
    let mut holders = vec![Vec::<(usize, f32)>::new(); label_count(&numbers)];
    let weights =
        bags.iter().enumerate().flat_map(|(node, bag)| bag.iter().map(move |(_, weight)| (node, *weight)));
    for (&feature, (node, weight)) in numbers.iter().zip(weights) {
        if holders[feature].last().is_none_or(|last| last.0 != node) {
            holders[feature].push((node, weight));
        }
    }

    // For each node: its features, its place among their holders, and the length of its vector.

    let mut held = vec![Vec::new(); members.len()];
    let mut lengths = vec![0.0_f32; members.len()];
    for (feature, holders) in holders.iter_mut().enumerate() {
        let rarity = (members.len() as f32 / holders.len() as f32).sqrt().sqrt() - 1.0;
        for (place, (node, weight)) in holders.iter_mut().enumerate().filter(|_| rarity > 0.0) {
            *weight *= rarity.min(MOST_RARITY);
            lengths[*node] += *weight * *weight;
            held[*node].push((feature, place));
        }
    }

    let mut products = Tally::new(members.len());
    let mut edges = Vec::new();
    for (node, features) in held.iter().enumerate() {
        for &(feature, place) in features {
            let holders = &holders[feature];
            let near = &holders[place.saturating_sub(WINDOW)..holders.len().min(place + WINDOW + 1)];
            for &(other, weight) in near.iter().filter(|(other, _)| *other != node) {
                products.add(other, weight * holders[place].1);
            }
        }
        let mut alike = products.take();
        alike.iter_mut().for_each(|(other, product)| *product /= (lengths[node] * lengths[*other]).sqrt());
        if alike.len() > NEAREST {
            let nearer = |a: &(usize, f32), b: &(usize, f32)| {
                b.1.total_cmp(&a.1).then((a.0.abs_diff(node), a.0).cmp(&(b.0.abs_diff(node), b.0)))
            };
            alike.select_nth_unstable_by(NEAREST, nearer);
            alike.truncate(NEAREST);
            alike.sort_by_key(|&(other, _)| other);
        }
        edges.extend(alike.into_iter().map(|(other, cosine)| (node, other, cosine * cosine)));
    }
    Graph::new(members.len(), edges)
}
