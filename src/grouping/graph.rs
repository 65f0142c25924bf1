//! A weighted, undirected graph whose nodes are numbered from 0.

use std::collections::BinaryHeap;

pub type Edge = (usize, usize, f32);

#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Sorted by neighbour, so that sums come out the same on every run.
    neighbours: Vec<Vec<(u32, f32)>>,
    /// The weight at each node, including that of the edges inside it.
    degrees: Vec<f32>,
}

impl Graph {
    /// Edges between the same nodes add up.
    pub fn new(size: usize, edges: impl IntoIterator<Item = Edge>) -> Self {
        let mut graph = Self { neighbours: vec![Vec::new(); size], degrees: vec![0.0; size] };
        for (a, b, weight) in edges.into_iter().filter(|&(a, b, weight)| a != b && weight > 0.0) {
            for (from, to) in [(a, b), (b, a)] {
                graph.neighbours[from].push((to as u32, weight));
                graph.degrees[from] += weight;
            }
        }
        for neighbours in &mut graph.neighbours {
            neighbours.sort_by_key(|&(neighbour, _)| neighbour);
            neighbours.dedup_by(|next, kept| {
                kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
                next.0 == kept.0
            });
        }
        graph
    }

    pub fn size(&self) -> usize {
        self.degrees.len()
    }

    pub fn degree(&self, node: usize) -> f32 {
        self.degrees[node]
    }

    pub fn total_degree(&self) -> f32 {
        self.degrees.iter().sum()
    }

    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = (usize, f32)> {
        self.neighbours[node].iter().map(|&(neighbour, weight)| (neighbour as usize, weight))
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        let from = |a| self.neighbours(a).filter(move |&(b, _)| a < b).map(move |(b, weight)| (a, b, weight));
        (0..self.size()).flat_map(from)
    }

    /// The graph among these sorted nodes, which it numbers from 0.
    pub fn among(&self, nodes: &[usize]) -> Self {
        let edges = nodes.iter().enumerate().flat_map(|(a, &node)| {
            let later = self.neighbours(node).filter(move |&(other, _)| other > node);
            later.filter_map(move |(other, weight)| Some((a, nodes.binary_search(&other).ok()?, weight)))
        });
        Self::new(nodes.len(), edges)
    }

    /// With the weights scaled so that well-linked nodes have about the same degree. The mean degree
    /// in the divisor keeps a node's one weak link weak.
    pub fn balanced(&self) -> Self {
        let mean = self.total_degree() / self.size().max(1) as f32;
        let scale = |node| (self.degree(node) + mean).sqrt();
        Self::new(self.size(), self.edges().map(|(a, b, weight)| (a, b, weight / (scale(a) * scale(b)))))
    }

    /// One node for each label. Labels run from 0 without gaps.
    pub fn contracted(&self, labels: &[usize]) -> Self {
        let size = label_count(labels);
        let mut graph = Self::new(size, self.edges().map(|(a, b, weight)| (labels[a], labels[b], weight)));
        graph.degrees.fill(0.0);
        for (&label, degree) in labels.iter().zip(&self.degrees) {
            graph.degrees[label] += degree;
        }
        graph
    }

    /// Labels 0 and 1 for two halves of about the same size. The first grows from the largest node
    /// along the strongest edges. Needs two nodes.
    pub fn halves(&self, sizes: &[usize]) -> Vec<usize> {
        let mut labels = vec![1; self.size()];
        let mut pulls = vec![0.0_f32; self.size()];
        // The bits of a float that is not negative sort as the float does.
        let mut queue: BinaryHeap<_> = (0..self.size()).map(|node| (0, node)).collect();
        queue.extend((0..self.size()).max_by_key(|&node| sizes[node]).map(|node| (u32::MAX, node)));
        let (mut room, mut left) = (sizes.iter().sum::<usize>() / 2, self.size());
        while let Some((_, node)) = queue.pop().filter(|_| left > 1) {
            if labels[node] == 0 || (sizes[node] > room && left < self.size()) {
                continue;
            }
            (labels[node], room, left) = (0, room.saturating_sub(sizes[node]), left - 1);
            for (other, weight) in self.neighbours(node) {
                pulls[other] += weight;
                queue.push((pulls[other].to_bits(), other));
            }
        }
        labels
    }

    /// How much more of the weight lies within the labelled groups than chance would put there.
    pub fn modularity(&self, labels: &[usize]) -> f32 {
        let total = self.total_degree().max(f32::MIN_POSITIVE);
        let inside: f32 = self.edges().filter(|&(a, b, _)| labels[a] == labels[b]).map(|edge| edge.2).sum();
        let mut shares = vec![0.0; label_count(labels)];
        for (&label, degree) in labels.iter().zip(&self.degrees) {
            shares[label] += degree / total;
        }
        2.0 * inside / total - shares.iter().map(|share| share * share).sum::<f32>()
    }
}

pub fn label_count(labels: &[usize]) -> usize {
    labels.iter().max().map_or(0, |last| last + 1)
}

/// Numbers the distinct keys from 0, in the order in which they first appear.
pub fn numbered<K: std::hash::Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Vec<usize> {
    let mut numbers = rustc_hash::FxHashMap::default();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.into_iter().map(number).collect()
}

/// Sums weights by a small number, and is reused without being cleared in full.
pub struct Tally {
    sums: Vec<f32>,
    touched: Vec<usize>,
}

impl Tally {
    pub fn new(size: usize) -> Self {
        Self { sums: vec![0.0; size], touched: Vec::new() }
    }

    pub fn add(&mut self, key: usize, weight: f32) {
        if self.sums[key] == 0.0 && weight != 0.0 {
            self.touched.push(key);
        }
        self.sums[key] += weight;
    }

    pub fn get(&self, key: usize) -> f32 {
        self.sums[key]
    }

    /// The sums in the order in which their keys came. Leaves the tally empty.
    pub fn take(&mut self) -> Vec<(usize, f32)> {
        self.touched.drain(..).map(|key| (key, std::mem::take(&mut self.sums[key]))).collect()
    }
}

/// The item with the highest score, and the first of them where several have it.
pub fn best<T>(scored: impl IntoIterator<Item = (T, f32)>) -> Option<(T, f32)> {
    scored.into_iter().reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// Disjoint sets of the numbers from 0.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// The items at the numbers of each set, in order.
    pub fn groups<T: Copy>(mut self, items: &[T]) -> Vec<Vec<T>> {
        grouped(items, &numbered((0..items.len()).map(|member| self.root(member))))
    }
}

/// The items under each label.
pub fn grouped<T: Copy>(items: &[T], labels: &[usize]) -> Vec<Vec<T>> {
    let mut groups = vec![Vec::new(); label_count(labels)];
    for (&item, &label) in items.iter().zip(labels) {
        groups[label].push(item);
    }
    groups
}
