//! Communities by the Leiden algorithm (Traag, Waltman and van Eck, 2019), maximising modularity.
//!
//! The only randomness is the order in which nodes are visited, and that comes from a key of each
//! node's own. So adding a node leaves the order of the others as it was.

use std::collections::VecDeque;

use crate::grouping::graph::{Graph, Tally, best, label_count, numbered};

/// Runs that must agree before two nodes are held together.
const RUNS: u64 = 4;
/// A gain smaller than this is rounding, and chasing it might never end.
const LEAST_GAIN: f32 = 1e-5;

/// A label for each node, from 0 without gaps. A higher `resolution` gives smaller communities.
///
/// Several runs are made, and what all of them put together is clustered once more, which depends
/// far less on the order of visits than any one run does.
pub fn communities(graph: &Graph, keys: &[u64], resolution: f32) -> Vec<usize> {
    let mut cores = vec![0; graph.size()];
    for seed in 1..=RUNS {
        cores = numbered(cores.into_iter().zip(leiden(graph, keys, resolution, seed)));
    }
    let labels = leiden(&graph.contracted(&cores), &least_keys(keys, &cores), resolution, 0);
    let mut labels: Vec<_> = cores.iter().map(|&core| labels[core]).collect();
    Pass::new(graph, keys, resolution, 0).move_nodes(&mut labels);
    numbered(labels)
}

fn leiden(graph: &Graph, keys: &[u64], resolution: f32, seed: u64) -> Vec<usize> {
    let (mut graph, mut keys) = (std::borrow::Cow::Borrowed(graph), keys.to_vec());
    let mut node_of: Vec<_> = (0..graph.size()).collect();
    let mut labels = node_of.clone();
    loop {
        let pass = Pass::new(&graph, &keys, resolution, seed);
        pass.move_nodes(&mut labels);
        let refined = pass.refine(&labels);
        let size = label_count(&refined);
        if size == graph.size() {
            return numbered(node_of.iter().map(|&node| labels[node]));
        }
        let mut inherited = vec![0; size];
        for (&part, &label) in refined.iter().zip(&labels) {
            inherited[part] = label;
        }
        labels = numbered(inherited);
        node_of.iter_mut().for_each(|node| *node = refined[*node]);
        keys = least_keys(&keys, &refined);
        graph = std::borrow::Cow::Owned(graph.contracted(&refined));
    }
}

fn least_keys(keys: &[u64], labels: &[usize]) -> Vec<u64> {
    let mut least = vec![u64::MAX; label_count(labels)];
    for (&key, &label) in keys.iter().zip(labels) {
        least[label] = least[label].min(key);
    }
    least
}

/// The work on one level of contraction.
struct Pass<'a> {
    graph: &'a Graph,
    order: Vec<usize>,
    /// The weight that chance puts between two nodes of degree 1, times the resolution.
    chance: f32,
}

impl<'a> Pass<'a> {
    fn new(graph: &'a Graph, keys: &[u64], resolution: f32, seed: u64) -> Self {
        let mut order: Vec<_> = (0..graph.size()).collect();
        order.sort_by_cached_key(|&node| fastrand::Rng::with_seed(keys[node] ^ seed).u64(..));
        Self { graph, order, chance: resolution / graph.total_degree().max(f32::MIN_POSITIVE) }
    }

    fn volumes(&self, labels: &[usize]) -> Vec<f32> {
        let mut volumes = vec![0.0; labels.len()];
        for (node, &label) in labels.iter().enumerate() {
            volumes[label] += self.graph.degree(node);
        }
        volumes
    }

    /// Moves each node to the community that gains most, and revisits the neighbours that it left.
    fn move_nodes(&self, labels: &mut [usize]) {
        let mut volumes = self.volumes(labels);
        let mut queue = VecDeque::from(self.order.clone());
        let mut is_queued = vec![true; labels.len()];
        let mut links = Tally::new(labels.len());
        while let Some(node) = queue.pop_front() {
            is_queued[node] = false;
            let (home, degree) = (labels[node], self.graph.degree(node));
            volumes[home] -= degree;
            self.graph.neighbours(node).for_each(|(other, weight)| links.add(labels[other], weight));
            let gain = |label: usize, weight: f32| (label, weight - self.chance * degree * volumes[label]);
            let staying = (home, gain(home, links.get(home)).1 + LEAST_GAIN * degree);
            let options = links.take().into_iter().map(|(label, weight)| gain(label, weight));
            let chosen = best([staying].into_iter().chain(options)).map_or(home, |(label, _)| label);
            volumes[chosen] += degree;
            labels[node] = chosen;
            for (other, _) in self.graph.neighbours(node).filter(|_| chosen != home) {
                if labels[other] != chosen && !std::mem::replace(&mut is_queued[other], true) {
                    queue.push_back(other);
                }
            }
        }
    }

    /// Regrows each community from single nodes along its edges, so that every part is connected.
    fn refine(&self, labels: &[usize]) -> Vec<usize> {
        let whole = self.volumes(labels);
        let mut parts: Vec<_> = (0..labels.len()).collect();
        let mut volumes = self.volumes(&parts);
        let mut is_alone = vec![true; labels.len()];
        let mut links = Tally::new(labels.len());
        for &node in &self.order {
            if !is_alone[node] {
                continue;
            }
            let degree = self.graph.degree(node);
            let within = self.graph.neighbours(node).filter(|&(other, _)| labels[other] == labels[node]);
            within.for_each(|(other, weight)| links.add(parts[other], weight));
            let options = links.take();
            let tied: f32 = options.iter().map(|(_, weight)| weight).sum();
            let is_well_connected = tied >= self.chance * degree * (whole[labels[node]] - degree);
            let gains =
                options.iter().map(|&(part, weight)| (part, weight - self.chance * degree * volumes[part]));
            if let Some((part, _)) = best(gains).filter(|&(_, gain)| is_well_connected && gain > 0.0) {
                parts[node] = part;
                volumes[part] += degree;
                (is_alone[node], is_alone[part]) = (false, false);
            }
        }
        numbered(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Groups of five in which all are tied, each group tied once to the next.
    fn ring(groups: usize) -> Graph {
        let size = groups * 5;
        let inside = (0..size).flat_map(|a| (a / 5 * 5..a).map(move |b| (a, b, 1.0)));
        Graph::new(size, inside.chain((0..groups).map(|group| (group * 5, (group * 5 + 6) % size, 1.0))))
    }

    #[test]
    fn planted_groups_are_found_whatever_the_keys() {
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let keys: Vec<_> = (0..40).map(|_| random.u64(..)).collect();
            assert_eq!(communities(&ring(8), &keys, 1.0), (0..40).map(|node| node / 5).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_low_resolution_joins_groups_and_untied_nodes_stay_alone() {
        let keys: Vec<_> = (0..40).collect();
        assert!(label_count(&communities(&ring(8), &keys, 0.1)) < 8);
        assert_eq!(communities(&Graph::new(3, []), &keys[..3], 1.0), [0, 1, 2]);
    }
}
