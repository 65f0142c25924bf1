//! The line of each arrow. It runs straight through a layer and bends only between two, where
//! nothing stands.

use super::layers::{Arrow, Placed};
use super::{Area, Pair};

/// The share of a box's side over which its arrows are spread.
const SPREAD: f32 = 0.7;
const WIDEST_SPACING: f32 = 26.0;
const POINTS_IN_A_BEND: u8 = 10;
/// Between the two lines of a loop.
const LOOP_WIDTH: f32 = 14.0;
/// Coordinates that differ by less are the same.
const HAIR: f32 = 0.5;

pub struct Router<'a> {
    pub placed: &'a Placed,
    pub arrows: &'a [Arrow],
    /// For each box, whether arrows must meet in the middle of a side.
    pub is_pointed: Vec<bool>,
    /// The axis on which the layers follow each other.
    pub along: usize,
    pub stub: f32,
}

impl Router<'_> {
    /// At least two points. An end that names a group stops at that group's `frame`.
    pub fn route(&self, arrow: usize, frames: [Option<Area>; 2]) -> Vec<Pair> {
        let stops = self.stops(arrow);
        let mut points = vec![stops[0].0];
        for (position, pair) in stops.windows(2).enumerate() {
            let [(from, from_layer), (to, to_layer)] = [pair[0], pair[1]];
            let step = (to[self.along] - from[self.along]).signum();
            let stub = |is_end: bool| if is_end { self.stub } else { 0.0 };
            let leave = from_layer + step * (self.half_depth(from_layer) + stub(position == 0));
            let reach = to_layer - step * (self.half_depth(to_layer) + stub(position + 2 == stops.len()));
            if (from_layer - to_layer).abs() > HAIR {
                points.extend(self.bend([leave, reach], [from, to].map(|it| it[1 - self.along])));
            }
            points.push(to);
        }
        for frame in frames {
            frame.into_iter().for_each(|frame| start_outside(&mut points, frame));
            points.reverse();
        }
        points
    }

    /// Where the label of an arrow's end stands. `next` is the point that follows `end`.
    pub fn beside(&self, end: Pair, next: Pair, size: Pair) -> Pair {
        let (along, across) = (self.along, 1 - self.along);
        let step = (next[along] - end[along]).signum();
        self.point(end[along] + step * size[along] / 2.0, end[across] + self.stub / 3.0 + size[across] / 2.0)
    }

    /// The points that an arrow must pass, each with the middle of its layer.
    fn stops(&self, arrow: usize) -> Vec<(Pair, f32)> {
        let ends = self.arrows[arrow].ends;
        let port = |end: usize| (self.port(arrow, end), self.placed.boxes[ends[end]].centre[self.along]);
        let mut stops = vec![port(0)];
        stops.extend(self.between(arrow).into_iter().map(|point| (point, point[self.along])));
        stops.push(port(1));
        stops
    }

    /// Its points in the layers that hold anything.
    fn between(&self, arrow: usize) -> Vec<Pair> {
        let mut bends = self.placed.bends[arrow].clone();
        bends.retain(|point| self.half_depth(point[self.along]) > 0.0);
        let [from, to] = self.arrows[arrow].ends;
        let Some(turn) = self.placed.labels[arrow].filter(|_| from == to) else { return bends };
        bends.push(turn.centre);
        let aside = |point: &Pair, by: f32| self.point(point[self.along], point[1 - self.along] + by);
        let there = bends.iter().map(|point| aside(point, -LOOP_WIDTH / 2.0));
        there.chain(bends.iter().rev().map(|point| aside(point, LOOP_WIDTH / 2.0))).collect()
    }

    /// The next point from the start (0) or the end (1) of an arrow.
    fn towards(&self, arrow: usize, end: usize) -> Pair {
        let between = self.between(arrow);
        let next = if end == 0 { between.first() } else { between.last() };
        next.copied().unwrap_or(self.placed.boxes[self.arrows[arrow].ends[1 - end]].centre)
    }

    /// Where an arrow touches its box. Those on one side are in the order in which they go on.
    fn port(&self, arrow: usize, end: usize) -> Pair {
        let (along, across) = (self.along, 1 - self.along);
        let owner = self.arrows[arrow].ends[end];
        let area = self.placed.boxes[owner];
        let side = |next: Pair| if next[along] > area.centre[along] { 1_i8 } else { -1 };
        let own_side = side(self.towards(arrow, end));
        let ends = (0..self.arrows.len()).flat_map(|it| [(it, 0), (it, 1)]);
        let ends = ends.filter(|&(it, end)| self.arrows[it].ends[end] == owner);
        let mut sharing: Vec<_> = ends.map(|(it, end)| (self.towards(it, end), it, end)).collect();
        sharing.retain(|(next, ..)| side(*next) == own_side);
        sharing.sort_by(|a, b| a.0[across].total_cmp(&b.0[across]));
        let position = sharing.iter().position(|it| (it.1, it.2) == (arrow, end)).unwrap_or_default();
        let count = sharing.len() as f32;
        let spacing = if self.is_pointed[owner] {
            0.0
        } else {
            (SPREAD * area.size[across] / count).min(WIDEST_SPACING)
        };
        self.point(
            area.centre[along] + f32::from(own_side) * area.size[along] / 2.0,
            area.centre[across] + (position as f32 - (count - 1.0) / 2.0) * spacing,
        )
    }

    /// How far the boxes and labels of a layer reach from its middle.
    fn half_depth(&self, layer: f32) -> f32 {
        let areas = self.placed.boxes.iter().chain(self.placed.labels.iter().flatten());
        let within = areas.filter(|area| (area.centre[self.along] - layer).abs() < HAIR);
        within.map(|area| area.size[self.along] / 2.0).fold(0.0, f32::max)
    }

    /// An S-shaped curve that starts and ends in the direction of the layers.
    fn bend(&self, [leave, reach]: [f32; 2], [from, to]: [f32; 2]) -> impl Iterator<Item = Pair> {
        let count = if (to - from).abs() < HAIR { 1 } else { POINTS_IN_A_BEND };
        (0..=count).map(move |step| {
            let share = f32::from(step) / f32::from(count);
            let forward = share * (1.5 - 1.5 * share + share * share);
            let sideways = share * share * (3.0 - 2.0 * share);
            self.point(leave + (reach - leave) * forward, from + (to - from) * sideways)
        })
    }

    fn point(&self, along: f32, across: f32) -> Pair {
        if self.along == 0 { [along, across] } else { [across, along] }
    }
}

/// Cuts off the start of a line that lies in `frame`, unless the line ends there too.
fn start_outside(points: &mut Vec<Pair>, frame: Area) {
    let Some(last) = points.iter().rposition(|&it| frame.holds(it)).filter(|last| last + 1 < points.len())
    else {
        return;
    };
    let (inside, outside) = (points[last], points[last + 1]);
    let share_within = |axis: usize| {
        let edge = outside[axis].clamp(frame.start()[axis], frame.end()[axis]);
        let length = outside[axis] - inside[axis];
        if length.abs() < f32::EPSILON { 1.0 } else { (edge - inside[axis]) / length }
    };
    let share = share_within(0).min(share_within(1));
    points.splice(..=last, [[0, 1].map(|axis| inside[axis] + (outside[axis] - inside[axis]) * share)]);
}
