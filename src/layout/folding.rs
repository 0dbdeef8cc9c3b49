//! Folds a long, thin embedding into serpentine rows, so that it fills the viewport at a larger scale.

use std::f32::consts::PI;

use super::geometry::{BoundingBox, unit_vector};
use super::packing::TARGET_ASPECT_RATIO;
use crate::graph::Point;

/// An embedding is folded if its length is at least this many times its thickness plus 1.
const MIN_ELONGATION: f32 = 24.0;

/// Maps the horizontal midline of `positions` onto straight rows joined by semicircles.
///
/// The long axis must be horizontal. Does nothing below [`MIN_ELONGATION`].
pub(super) fn fold_into_rows(positions: &mut [Point]) {
    let bounds = BoundingBox::from_points(positions.iter().copied());
    let [length, thickness] = bounds.size();
    if length < MIN_ELONGATION * (thickness + 1.0) {
        return;
    }
    // With this radius, the inner side of a bend keeps at least two thirds of its length.
    let radius = 1.0 + 1.5 * thickness;
    let row_count = (length / (2.0 * radius * TARGET_ASPECT_RATIO)).sqrt().round().max(2.0);
    let bend_length = PI * radius;
    // The two free ends extend by one radius, as far as the bends do.
    let straight_length = (length - (row_count - 1.0) * bend_length - 2.0 * radius) / row_count;
    let row_length = straight_length + bend_length;
    let [_, midline_y] = bounds.centre();
    for position in positions {
        let arc_length = position[0] - bounds.low[0] - radius;
        let normal_offset = position[1] - midline_y;
        let row = (arc_length / row_length).floor().clamp(0.0, row_count - 1.0);
        let offset_in_row = arc_length - row * row_length;
        let direction = if row % 2.0 == 0.0 { 1.0 } else { -1.0 };
        let [x, y] = if offset_in_row <= straight_length || row == row_count - 1.0 {
            [offset_in_row, direction * normal_offset]
        } else {
            let [cos, sin] = unit_vector(((offset_in_row - straight_length) / radius).into());
            let point_radius = radius - direction * normal_offset;
            [straight_length + point_radius * sin, radius - point_radius * cos]
        };
        *position = [direction * (x - straight_length / 2.0), 2.0 * radius * row + y];
    }
}
