//! The crow's feet of an ER diagram. The renderer's own face the wrong way and hide under a box.

use mermaid_rs_renderer::{EdgeDecoration, EdgeLayout, EdgeStyle};

/// A line's points as `(from the box, to the side)`.
type Stroke = &'static [(f32, f32)];

const AT_MOST_ONE: Stroke = &[(6.0, -5.0), (6.0, 5.0)];
const MANY: Stroke = &[(0.0, -6.0), (10.0, 0.0), (0.0, 6.0)];
const AT_LEAST_ONE: Stroke = &[(11.0, -5.0), (11.0, 5.0)];
const ZERO: Stroke = &[
    (11.0, 0.0),
    (12.2, 2.8),
    (15.0, 4.0),
    (17.8, 2.8),
    (19.0, 0.0),
    (17.8, -2.8),
    (15.0, -4.0),
    (12.2, -2.8),
    (11.0, 0.0),
];

/// Takes the feet off an edge, and gives them as plain lines.
pub fn take_from(edge: &mut EdgeLayout) -> Vec<EdgeLayout> {
    let last = edge.points.len() - 1;
    let mut lines: Vec<Vec<(f32, f32)>> = Vec::new();
    for (decoration, end, next) in
        [(&mut edge.start_decoration, 0, 1), (&mut edge.end_decoration, last, last - 1)]
    {
        let strokes = match decoration {
            Some(EdgeDecoration::CrowsFootOne) => [AT_MOST_ONE, AT_LEAST_ONE],
            Some(EdgeDecoration::CrowsFootZeroOne) => [AT_MOST_ONE, ZERO],
            Some(EdgeDecoration::CrowsFootMany) => [MANY, AT_LEAST_ONE],
            Some(EdgeDecoration::CrowsFootZeroMany) => [MANY, ZERO],
            _ => continue,
        };
        *decoration = None;
        let ((x, y), next) = (edge.points[end], edge.points[next]);
        let (sin, cos) = (next.1 - y).atan2(next.0 - x).sin_cos();
        let placed = |&(out, side): &(f32, f32)| (x + out * cos - side * sin, y + out * sin + side * cos);
        lines.extend(strokes.map(|stroke| stroke.iter().map(placed).collect::<Vec<_>>()));
    }
    let line = |points| EdgeLayout {
        points,
        label: None,
        label_anchor: None,
        style: EdgeStyle::Solid,
        ..edge.clone()
    };
    lines.into_iter().map(line).collect()
}
