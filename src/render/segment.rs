//! Geometry of line segments in screen pixels: normals, arrowheads and clipping.

use crate::graph::Point;
use crate::layout::geometry::{add_scaled, distance, multiply, sub};

/// Prevents division by zero for a segment whose ends coincide.
const MIN_SEGMENT_LENGTH: f32 = 1e-3;
/// Half the width of an arrowhead, as a fraction of its length.
const ARROW_HEAD_HALF_WIDTH: f32 = 0.4;

/// Returns the unit vector that is a quarter turn clockwise on the screen from the direction of a segment.
pub(super) fn compute_normal([start, end]: [Point; 2]) -> Point {
    let [x, y] = multiply(sub(end, start), 1.0 / distance(start, end).max(MIN_SEGMENT_LENGTH));
    [-y, x]
}

/// The three vertices of an arrowhead.
pub(super) struct ArrowHead {
    pub tip: Point,
    pub left: Point,
    pub right: Point,
}

impl ArrowHead {
    /// Returns a head of `length` that points along `segment`, one pixel outside `end_radius` around its end.
    pub fn new(segment: [Point; 2], end_radius: f32, length: f32) -> Self {
        let [_, end] = segment;
        let normal = compute_normal(segment);
        let backwards = [-normal[1], normal[0]];
        let base = add_scaled(end, backwards, end_radius + 1.0 + length);
        Self {
            tip: add_scaled(end, backwards, end_radius + 1.0),
            left: add_scaled(base, normal, ARROW_HEAD_HALF_WIDTH * length),
            right: add_scaled(base, normal, -ARROW_HEAD_HALF_WIDTH * length),
        }
    }
}

/// Returns the part of a segment inside the rectangle from the origin to `size` (Liang and Barsky, 1984).
#[inline]
pub(super) fn clip_segment([start, end]: [Point; 2], size: Point) -> Option<[Point; 2]> {
    let direction = sub(end, start);
    // The fractions of the way from `start` to `end` at which the segment enters and leaves the rectangle.
    let mut entry = 0.0f32;
    let mut exit = 1.0f32;
    for axis in 0..2 {
        if (start[axis] < 0.0 && end[axis] < 0.0) || (start[axis] > size[axis] && end[axis] > size[axis]) {
            return None;
        }
        if direction[axis] != 0.0 {
            let at_zero = -start[axis] / direction[axis];
            let at_size = (size[axis] - start[axis]) / direction[axis];
            entry = entry.max(at_zero.min(at_size));
            exit = exit.min(at_zero.max(at_size));
        }
    }
    (entry <= exit).then(|| [add_scaled(start, direction, entry), add_scaled(start, direction, exit)])
}
