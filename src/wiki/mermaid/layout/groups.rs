//! A diagram's subgraphs and composite states, as a tree over its boxes.

use mermaid_rs_renderer::{Graph, Subgraph};

pub struct Group {
    pub subgraph: Subgraph,
    /// Always earlier in [`Groups::all`].
    pub parent: Option<usize>,
}

/// No group is empty, and a node that only names a group is no box.
pub struct Groups {
    pub all: Vec<Group>,
    /// The ids of the nodes, in the order of the source.
    pub boxes: Vec<String>,
    /// For each box, the innermost group that holds it.
    pub homes: Vec<Option<usize>>,
}

impl Groups {
    pub fn of(graph: &Graph) -> Self {
        let mut subgraphs = graph.subgraphs.clone();
        // A group that ends up with no box of its own is dropped, which makes a box of its name.
        loop {
            let groups = Self::among(graph, &subgraphs);
            match (0..subgraphs.len()).rfind(|&group| groups.boxes_in(group).next().is_none()) {
                Some(empty) => drop(subgraphs.remove(empty)),
                None => return groups,
            }
        }
    }

    fn among(graph: &Graph, subgraphs: &[Subgraph]) -> Self {
        let mut groups = Self { all: Vec::new(), boxes: Vec::new(), homes: Vec::new() };
        for subgraph in subgraphs {
            let encloses = |outer: &Group| subgraph.nodes.iter().all(|id| outer.subgraph.nodes.contains(id));
            groups
                .all
                .push(Group { subgraph: subgraph.clone(), parent: groups.all.iter().rposition(encloses) });
        }
        let mut boxes: Vec<_> = graph.nodes.keys().filter(|id| groups.named(id).is_none()).cloned().collect();
        boxes.sort_by_key(|id| graph.node_order.get(id).copied().unwrap_or(usize::MAX));
        groups.homes =
            boxes.iter().map(|id| subgraphs.iter().rposition(|it| it.nodes.contains(id))).collect();
        Self { boxes, ..groups }
    }

    /// The group that a node's id stands for.
    pub fn named(&self, id: &str) -> Option<usize> {
        self.all.iter().position(|it| it.subgraph.id.as_deref().unwrap_or(&it.subgraph.label) == id)
    }

    /// The box at which an arrow to this id ends.
    pub fn first_box(&self, id: &str) -> Option<usize> {
        self.named(id)
            .map_or_else(|| self.boxes.iter().position(|it| it == id), |it| self.boxes_in(it).next())
    }

    /// The box at which an arrow from this id starts.
    pub fn last_box(&self, id: &str) -> Option<usize> {
        self.named(id).map_or_else(|| self.first_box(id), |group| self.boxes_in(group).last())
    }

    fn boxes_in(&self, group: usize) -> impl Iterator<Item = usize> {
        (0..self.boxes.len()).filter(move |&it| {
            std::iter::successors(self.homes[it], |&inner| self.all[inner].parent).any(|it| it == group)
        })
    }
}
