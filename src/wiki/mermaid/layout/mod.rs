//! Lays out the diagrams that are boxes and arrows, so that no box or label covers another.
//!
//! The renderer measures each box and paints the result. Between the two, [`layers`] places the
//! boxes and the labels as Mermaid does, and [`routes`] draws each arrow through the gaps.

mod ends;
mod groups;
mod layers;
mod routes;

use std::collections::BTreeMap;

use mermaid_rs_renderer::layout::{DiagramData, TextBlock};
use mermaid_rs_renderer::{
    DiagramKind, Edge, EdgeLayout, EdgeStyle, Graph, Layout, LayoutConfig, Node, NodeLayout, NodeShape,
    SubgraphLayout, Theme, compute_layout,
};

use groups::Groups;
use layers::{Arrow, Placed, Sizes};
use routes::Router;

const MARGIN: f32 = 8.0;
/// Between a label's text and the edge of its box.
const LABEL_PADDING: f32 = 4.0;

/// `[x, y]`, or `[width, height]`.
type Pair = [f32; 2];

#[derive(Clone, Copy, Debug, Default)]
struct Area {
    centre: Pair,
    size: Pair,
}

impl Area {
    fn between(start: Pair, end: Pair) -> Self {
        Self {
            centre: [0, 1].map(|it| f32::midpoint(start[it], end[it])),
            size: [0, 1].map(|it| end[it] - start[it]),
        }
    }

    fn start(self) -> Pair {
        [0, 1].map(|axis| self.centre[axis] - self.size[axis] / 2.0)
    }

    fn end(self) -> Pair {
        [0, 1].map(|axis| self.centre[axis] + self.size[axis] / 2.0)
    }

    fn holds(self, point: Pair) -> bool {
        (0..2).all(|axis| (point[axis] - self.centre[axis]).abs() <= self.size[axis] / 2.0)
    }
}

/// Any other kind of diagram gets the renderer's own layout.
pub fn of(mut graph: Graph, theme: &Theme, config: &LayoutConfig) -> Option<Layout> {
    if !matches!(
        graph.kind,
        DiagramKind::Flowchart | DiagramKind::State | DiagramKind::Er | DiagramKind::Class
    ) {
        return Some(compute_layout(&graph, theme, config));
    }
    add_implied_nodes(&mut graph);
    let groups = Groups::of(&graph);
    let empty = Graph { nodes: BTreeMap::new(), edges: Vec::new(), subgraphs: Vec::new(), ..graph.clone() };
    let measured = |node: &Node| {
        let alone = Graph { nodes: [(node.id.clone(), node.clone())].into(), ..empty.clone() };
        compute_layout(&alone, theme, config).nodes.into_values().next()
    };
    let text = |label: &str| {
        let node = Node {
            id: "label".into(),
            label: label.into(),
            shape: NodeShape::Rectangle,
            value: None,
            icon: None,
        };
        measured(&node).map(|node| node.label)
    };
    let label = |label: &Option<String>| label.as_deref().filter(|it| !it.trim().is_empty()).and_then(text);
    let mut nodes: Vec<NodeLayout> =
        groups.boxes.iter().map(|id| measured(&graph.nodes[id])).collect::<Option<_>>()?;
    let labels: Vec<_> = graph.edges.iter().map(|edge| label(&edge.label)).collect();
    let titles: Vec<_> = groups.all.iter().map(|group| text(&group.subgraph.label)).collect::<Option<_>>()?;

    let padded = |text: &TextBlock| [text.width + 2.0 * LABEL_PADDING, text.height + 2.0 * LABEL_PADDING];
    let arrow = |(edge, label): (&Edge, &Option<TextBlock>)| {
        let ends = [groups.last_box(&edge.from)?, groups.first_box(&edge.to)?];
        Some(Arrow { ends, label: label.as_ref().map(padded) })
    };
    let mut sizes = Sizes {
        boxes: nodes.iter().map(|node| [node.width, node.height]).collect(),
        titles: titles.iter().map(padded).collect(),
        arrows: graph.edges.iter().zip(&labels).map(arrow).collect::<Option<_>>()?,
    };
    // Crow's feet and diamonds need a straight piece of line to stand on.
    let stub = if matches!(graph.kind, DiagramKind::Er | DiagramKind::Class) { 20.0 } else { 10.0 };
    let mut placed = layers::place(&sizes, &groups, graph.direction, stub)?;
    if turn_back_arrows(&graph, &groups, &placed, &mut sizes.arrows) {
        placed = layers::place(&sizes, &groups, graph.direction, stub)?;
    }
    for (node, area) in nodes.iter_mut().zip(&placed.boxes) {
        [node.x, node.y] = area.start();
    }
    let router = Router {
        placed: &placed,
        arrows: &sizes.arrows,
        is_pointed: nodes.iter().map(|node| is_pointed(node.shape)).collect(),
        along: layers::axis(graph.direction),
        stub,
    };
    let edge = |(number, (edge, own_label)): (usize, (&Edge, Option<TextBlock>))| {
        let frames = [&edge.from, &edge.to].map(|id| groups.named(id).map(|group| placed.groups[group]));
        let points = router.route(number, frames);
        let (start_label, end_label) = (label(&edge.start_label), label(&edge.end_label));
        EdgeLayout {
            from: edge.from.clone(),
            to: edge.to.clone(),
            label: own_label,
            label_anchor: placed.labels[number].map(|area| area.centre.into()),
            start_label_anchor: start_label
                .as_ref()
                .map(|it| router.beside(points[0], points[1], padded(it)).into()),
            end_label_anchor: end_label.as_ref().map(|it| {
                router.beside(points[points.len() - 1], points[points.len() - 2], padded(it)).into()
            }),
            start_label,
            end_label,
            points: points.into_iter().map(Into::into).collect(),
            directed: edge.directed,
            arrow_start: edge.arrow_start,
            arrow_end: edge.arrow_end,
            arrow_start_kind: edge.arrow_start_kind,
            arrow_end_kind: edge.arrow_end_kind,
            start_decoration: edge.start_decoration,
            end_decoration: edge.end_decoration,
            style: edge.style,
            override_style: graph
                .edge_styles
                .get(&number)
                .or(graph.edge_style_default.as_ref())
                .cloned()
                .unwrap_or_default(),
        }
    };
    let mut edges: Vec<_> = graph.edges.iter().zip(labels).enumerate().map(edge).collect();
    let strokes: Vec<_> = edges.iter_mut().flat_map(ends::take_from).collect();
    edges.extend(strokes);
    let subgraphs =
        groups.all.iter().zip(titles).zip(&placed.groups).map(|((group, title), area)| SubgraphLayout {
            label: group.subgraph.label.clone(),
            label_block: title,
            nodes: group.subgraph.nodes.clone(),
            x: area.start()[0],
            y: area.start()[1],
            width: area.size[0],
            height: area.size[1],
            style: group
                .subgraph
                .id
                .as_ref()
                .and_then(|id| graph.subgraph_styles.get(id))
                .cloned()
                .unwrap_or_default(),
            icon: None,
        });
    let areas = placed.boxes.iter().chain(&placed.groups).chain(placed.labels.iter().flatten());
    let corners =
        areas.map(|area| area.end()).chain(edges.iter().flat_map(|edge| &edge.points).map(|&it| it.into()));
    let [width, height] =
        corners.fold([0.0_f32; 2], |most, it: Pair| [0, 1].map(|axis| most[axis].max(it[axis] + MARGIN)));
    Some(Layout {
        kind: graph.kind,
        nodes: nodes.into_iter().map(|node| (node.id.clone(), node)).collect(),
        subgraphs: subgraphs.collect(),
        edges,
        width,
        height,
        diagram: DiagramData::Graph { state_notes: Vec::new() },
    })
}

/// An arrow that runs against the layers would cross the group that it names, and lose its label in
/// there. It is moved to the group's other end. Says whether any was.
fn turn_back_arrows(graph: &Graph, groups: &Groups, placed: &Placed, arrows: &mut [Arrow]) -> bool {
    let mut has_moved = false;
    for ((edge, arrow), label) in graph.edges.iter().zip(arrows).zip(&placed.labels) {
        let others = [(&edge.from, groups.first_box(&edge.from)), (&edge.to, groups.last_box(&edge.to))];
        for (end, (id, other)) in others.into_iter().enumerate() {
            if let (Some(group), Some(label), Some(other)) = (groups.named(id), label, other)
                && placed.groups[group].holds(label.centre)
            {
                arrow.ends[end] = other;
                has_moved = true;
            }
        }
    }
    has_moved
}

/// Adds a box for each end of an edge that has none, and one on a dotted line for each note.
fn add_implied_nodes(graph: &mut Graph) {
    for (number, note) in std::mem::take(&mut graph.state_notes).into_iter().enumerate() {
        let id = format!("note {number}");
        graph.ensure_node(&id, Some(note.label), Some(NodeShape::Rectangle));
        graph.edges.push(Edge {
            from: note.target,
            to: id,
            label: None,
            start_label: None,
            end_label: None,
            directed: false,
            arrow_start: false,
            arrow_end: false,
            arrow_start_kind: None,
            arrow_end_kind: None,
            start_decoration: None,
            end_decoration: None,
            style: EdgeStyle::Dotted,
        });
    }
    let ends: Vec<_> = graph.edges.iter().flat_map(|edge| [edge.from.clone(), edge.to.clone()]).collect();
    ends.iter().for_each(|id| graph.ensure_node(id, None, None));
}

/// Whether only the middle of each side touches the shape.
fn is_pointed(shape: NodeShape) -> bool {
    matches!(shape, NodeShape::Diamond | NodeShape::Circle | NodeShape::DoubleCircle | NodeShape::Hexagon)
}

#[cfg(test)]
mod tests {
    use mermaid_rs_renderer::{parse_mermaid, render_svg};

    use super::*;

    /// With cycles, loops, parallel arrows, labels of every length, and now and then a group.
    fn random_diagram(seed: u64) -> String {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut text, arrow, group) = match seed % 4 {
            0 => ("erDiagram\n".to_owned(), "||--o{", ""),
            1 => {
                ("stateDiagram-v2\n".to_owned(), "-->", "state Inner {\nS0 --> S1\n}\nS2 --> Inner : enter\n")
            }
            2 => ("stateDiagram-v2\ndirection LR\n".to_owned(), "-->", "note right of S0 : a note\n"),
            _ => {
                ("flowchart TD\n".to_owned(), "", "subgraph G[A rather long title]\nS0\nS1\nend\nG --> S2\n")
            }
        };
        text += if random.bool() { group } else { "" };
        let count = random.usize(3..9);
        for _ in 0..random.usize(count..2 * count) {
            let (from, to, label) =
                (random.usize(..count), random.usize(..count), "word ".repeat(random.usize(1..7)));
            text += &match arrow {
                "" => format!("S{from} -->|{label}| S{to}\n"),
                _ => format!("S{from} {arrow} S{to} : \"{label}\"\n"),
            };
        }
        text
    }

    #[test]
    fn no_box_or_label_covers_another_and_no_arrow_crosses_one() {
        let (theme, config) =
            (Theme::modern(), LayoutConfig { fast_text_metrics: true, ..LayoutConfig::default() });
        for source in (0..40).map(random_diagram) {
            let lay_out = || of(parse_mermaid(&source).unwrap().graph, &theme, &config).unwrap();
            let layout = lay_out();
            let boxes = layout
                .nodes
                .values()
                .map(|it| (None, Area::between([it.x, it.y], [it.x + it.width, it.y + it.height])));
            let labels = layout.edges.iter().enumerate().filter_map(|(number, edge)| {
                let label = edge.label.as_ref()?;
                Some((
                    Some(number),
                    Area { centre: edge.label_anchor.unwrap().into(), size: [label.width, label.height] },
                ))
            });
            let areas: Vec<_> = boxes.chain(labels).collect();
            let whole = Area::between([0.0; 2], [layout.width, layout.height]);
            for (position, &(owner, area)) in areas.iter().enumerate() {
                assert!(whole.holds(area.start()) && whole.holds(area.end()), "{source}");
                for (_, other) in &areas[..position] {
                    let around = Area { size: [0, 1].map(|axis| area.size[axis] + other.size[axis]), ..area };
                    assert!(!around.holds(other.centre), "{source}");
                }
                let inside = Area { size: area.size.map(|size| size - 1.0), ..area };
                let others = layout.edges.iter().enumerate().filter(|(number, _)| owner != Some(*number));
                assert!(
                    !others.flat_map(|(_, edge)| &edge.points).any(|&it| inside.holds(it.into())),
                    "{source}"
                );
            }
            assert_eq!(render_svg(&layout, &theme, &config), render_svg(&lay_out(), &theme, &config));
        }
    }
}
