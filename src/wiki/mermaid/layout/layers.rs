//! Places boxes in layers with `dagre`, which gives each label a place of its own between them.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use mermaid_rs_renderer::Direction;

use super::groups::Groups;
use super::{Area, MARGIN, Pair};

const BETWEEN_BOXES: f64 = 26.0;
const BETWEEN_ARROWS: f64 = 16.0;
/// The room in which an arrow bends, between a layer of boxes and one of labels.
const BETWEEN_LAYERS: f32 = 26.0;
/// Layers are drawn apart until the picture is this deep, or as deep as it is broad.
const ROOMY_DEPTH: f32 = 520.0;
const MOST_EASING: f32 = 2.0;
/// Where a loop with no label turns.
const TURN: Pair = [16.0; 2];

pub struct Arrow {
    /// Positions of boxes.
    pub ends: [usize; 2],
    pub label: Option<Pair>,
}

pub struct Sizes {
    pub boxes: Vec<Pair>,
    /// For each group.
    pub titles: Vec<Pair>,
    pub arrows: Vec<Arrow>,
}

/// In the order of [`Sizes`].
#[derive(Default)]
pub struct Placed {
    pub boxes: Vec<Area>,
    pub groups: Vec<Area>,
    /// A loop has one even if it has no text.
    pub labels: Vec<Option<Area>>,
    /// For each arrow, where it passes each layer between its ends.
    pub bends: Vec<Vec<Pair>>,
}

/// The axis on which the layers follow each other.
pub fn axis(direction: Direction) -> usize {
    usize::from(matches!(direction, Direction::TopDown | Direction::BottomTop))
}

/// `stub` is the length of the straight piece at each end of an arrow.
pub fn place(sizes: &Sizes, groups: &Groups, direction: Direction, stub: f32) -> Option<Placed> {
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    let (box_id, group_id) = (|it: usize| format!("box{it}"), |it: usize| format!("group{it}"));
    let loop_id = |it: usize| format!("loop{it}");
    let mut add = |id: String, [width, height]: Pair, home: Option<usize>| {
        graph.set_node(
            &id,
            Some(NodeLabel { width: width.into(), height: height.into(), ..NodeLabel::default() }),
        );
        if let Some(home) = home {
            graph.set_parent(&id, Some(&group_id(home)));
        }
    };
    groups.all.iter().enumerate().for_each(|(it, group)| add(group_id(it), [0.0; 2], group.parent));
    sizes.boxes.iter().enumerate().for_each(|(it, &size)| add(box_id(it), size, groups.homes[it]));
    // A loop leads to a box that holds its label, and back.
    let is_loop = |arrow: &Arrow| arrow.ends[0] == arrow.ends[1];
    for (it, arrow) in sizes.arrows.iter().enumerate().filter(|(_, arrow)| is_loop(arrow)) {
        add(loop_id(it), arrow.label.unwrap_or(TURN), groups.homes[arrow.ends[0]]);
    }
    let ends = |it: usize, arrow: &Arrow| {
        (
            box_id(arrow.ends[0]),
            if is_loop(arrow) { loop_id(it) } else { box_id(arrow.ends[1]) },
            it.to_string(),
        )
    };
    for (it, arrow) in sizes.arrows.iter().enumerate() {
        let [width, height] = arrow.label.filter(|_| !is_loop(arrow)).unwrap_or_default().map(f64::from);
        let (from, to, name) = ends(it, arrow);
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(from, to, Some(label), Some(&name));
    }
    let options = LayoutOptions {
        rankdir: match direction {
            Direction::TopDown => RankDir::TB,
            Direction::BottomTop => RankDir::BT,
            Direction::LeftRight => RankDir::LR,
            Direction::RightLeft => RankDir::RL,
        },
        nodesep: BETWEEN_BOXES,
        edgesep: BETWEEN_ARROWS,
        ranksep: f64::from(2.0 * (BETWEEN_LAYERS + stub)),
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let area = |id: String| {
        let node = graph.node(&id)?;
        Some(Area { centre: [node.x? as f32, node.y? as f32], size: [node.width as f32, node.height as f32] })
    };
    let mut placed = Placed {
        boxes: (0..sizes.boxes.len()).map(box_id).map(area).collect::<Option<_>>()?,
        groups: (0..groups.all.len()).map(group_id).map(area).collect::<Option<_>>()?,
        ..Placed::default()
    };
    for (it, arrow) in sizes.arrows.iter().enumerate() {
        let (from, to, name) = ends(it, arrow);
        let edge = graph.edge(&from, &to, Some(&name))?;
        let bends = edge.points.get(1..edge.points.len().checked_sub(1)?)?;
        placed.bends.push(bends.iter().map(|point| [point.x as f32, point.y as f32]).collect());
        placed.labels.push(match arrow.label {
            _ if is_loop(arrow) => Some(area(to)?),
            Some(size) => Some(Area { centre: [edge.x? as f32, edge.y? as f32], size }),
            None => None,
        });
    }
    placed.ease_bends(axis(direction));
    placed.make_room_for(&sizes.titles);
    placed.move_to_margin();
    Some(placed)
}

impl Placed {
    /// Between a few broad layers, arrows would run so steeply that they merge.
    fn ease_bends(&mut self, along: usize) {
        let extent = |axis: usize| {
            let centres = || self.boxes.iter().map(|area| area.centre[axis]);
            centres().fold(f32::MIN, f32::max) - centres().fold(f32::MAX, f32::min)
        };
        let mut scale: Pair = [1.0; 2];
        scale[along] = (extent(1 - along).min(ROOMY_DEPTH) / extent(along).max(1.0)).clamp(1.0, MOST_EASING);
        self.shift(|[x, y]| [x * scale[0], y * scale[1]]);
    }

    /// Pulls the picture apart just inside a group's top and sides, which brings nothing closer.
    fn make_room_for(&mut self, titles: &[Pair]) {
        for (group, &[width, height]) in titles.iter().enumerate() {
            let (area, padding) = (self.groups[group], 2.0 * MARGIN);
            let lacking = (width + padding - area.size[0]).max(0.0) / 2.0;
            let (start, end) = (area.start(), area.end());
            let past = |at: f32, cut: f32, by: f32| if at > cut { by } else { 0.0 };
            self.shift(|[x, y]| {
                [
                    x + past(x, start[0] + 1.0, lacking) + past(x, end[0] - 1.0, lacking),
                    y + past(y, start[1] + 1.0, height),
                ]
            });
        }
    }

    fn move_to_margin(&mut self) {
        let areas = self.boxes.iter().chain(&self.groups).chain(self.labels.iter().flatten());
        let corners = areas.map(|area| area.start()).chain(self.bends.iter().flatten().copied());
        let least = corners.fold([f32::MAX; 2], |least, it| [0, 1].map(|axis| least[axis].min(it[axis])));
        self.shift(|point| [0, 1].map(|axis| point[axis] - least[axis] + MARGIN));
    }

    fn shift(&mut self, moved: impl Fn(Pair) -> Pair) {
        let areas = self.boxes.iter_mut().chain(self.labels.iter_mut().flatten());
        for point in areas.map(|area| &mut area.centre).chain(self.bends.iter_mut().flatten()) {
            *point = moved(*point);
        }
        for group in &mut self.groups {
            *group = Area::between(moved(group.start()), moved(group.end()));
        }
    }
}
