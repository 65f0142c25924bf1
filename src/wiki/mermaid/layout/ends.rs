//! The crow's feet of an ER diagram and the heads of a class diagram's arrows. The renderer's own
//! face the wrong way or hide under a box.

use mermaid_rs_renderer::{EdgeArrowhead, EdgeDecoration, EdgeLayout, EdgeStyle};

/// A line's points as `(from the box, to the side)`.
type Stroke = &'static [(f32, f32)];

const AT_MOST_ONE: Stroke = &[(6.0, -5.0), (6.0, 5.0)];
const MANY: Stroke = &[(0.0, -6.0), (10.0, 0.0), (0.0, 6.0)];
const AT_LEAST_ONE: Stroke = &[(11.0, -5.0), (11.0, 5.0)];
const HEAD: Stroke = &[(9.0, -5.0), (0.0, 0.0), (9.0, 5.0)];
const TRIANGLE: Stroke = &[(0.0, 0.0), (TRIANGLE_LENGTH, -7.0), (TRIANGLE_LENGTH, 7.0), (0.0, 0.0)];
const TRIANGLE_LENGTH: f32 = 14.0;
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

/// Takes these ends off an edge, and gives them as plain lines.
pub fn take_from(edge: &mut EdgeLayout) -> Vec<EdgeLayout> {
    let last = edge.points.len() - 1;
    let mut lines: Vec<Vec<(f32, f32)>> = Vec::new();
    let ends = [
        (&mut edge.start_decoration, &mut edge.arrow_start, edge.arrow_start_kind, 0, 1),
        (&mut edge.end_decoration, &mut edge.arrow_end, edge.arrow_end_kind, last, last - 1),
    ];
    for (decoration, has_head, head, end, next) in ends {
        let strokes: &[Stroke] = match (*decoration, head) {
            (Some(EdgeDecoration::CrowsFootOne), _) => &[AT_MOST_ONE, AT_LEAST_ONE],
            (Some(EdgeDecoration::CrowsFootZeroOne), _) => &[AT_MOST_ONE, ZERO],
            (Some(EdgeDecoration::CrowsFootMany), _) => &[MANY, AT_LEAST_ONE],
            (Some(EdgeDecoration::CrowsFootZeroMany), _) => &[MANY, ZERO],
            (None, Some(EdgeArrowhead::OpenTriangle)) => &[TRIANGLE],
            (None, Some(EdgeArrowhead::ClassDependency)) => &[HEAD],
            _ => continue,
        };
        (*decoration, *has_head) = (None, false);
        let ((x, y), next) = (edge.points[end], edge.points[next]);
        let (sin, cos) = (next.1 - y).atan2(next.0 - x).sin_cos();
        let placed = |&(out, side): &(f32, f32)| (x + out * cos - side * sin, y + out * sin + side * cos);
        lines.extend(strokes.iter().map(|stroke| stroke.iter().map(placed).collect::<Vec<_>>()));
        if matches!(head, Some(EdgeArrowhead::OpenTriangle)) {
            edge.points[end] = placed(&(TRIANGLE_LENGTH, 0.0));
        }
    }
    let line = |points| EdgeLayout {
        points,
        label: None,
        start_label: None,
        end_label: None,
        arrow_start: false,
        arrow_end: false,
        start_decoration: None,
        end_decoration: None,
        style: EdgeStyle::Solid,
        ..edge.clone()
    };
    lines.into_iter().map(line).collect()
}
