//! Arranges the bounding boxes of the components by shelf packing, in order of decreasing height.

use std::cmp::Reverse;

use super::component_list::ComponentList;
use super::geometry::{BoundingBox, add, sub};
use super::job::JobContext;
use crate::graph::Point;

/// The preferred ratio of a layout's width to its height.
pub(super) const TARGET_ASPECT_RATIO: f32 = 1.5;
/// The distance between the bounding boxes of adjacent components.
const MARGIN: f32 = 1.2;
/// Shelves are wider than a perfect packing needs by this factor, to allow for unused area.
const WIDTH_SLACK: f32 = 1.1;

/// Translates each component so that none overlap. `positions` is in the order of `components.agents()`.
pub(super) async fn pack_components(
    components: &ComponentList,
    positions: &mut [Point],
    context: &JobContext,
) {
    let mut sizes = Vec::with_capacity(components.ranges().len());
    for range in components.ranges() {
        let bounds = BoundingBox::from_points(positions[range.clone()].iter().copied());
        for position in &mut positions[range.clone()] {
            *position = sub(*position, bounds.centre());
        }
        sizes.push(add(bounds.size(), [MARGIN; 2]));
        context.spend(10 + 3 * range.len()).await;
    }
    let centres = pack_rectangles(&sizes, context).await;
    for (range, centre) in components.ranges().zip(centres) {
        for position in &mut positions[range.clone()] {
            *position = add(*position, centre);
        }
        context.spend(5 + range.len()).await;
    }
}

/// Returns the centre of each rectangle of `sizes` (width and height), with the packing centred on the origin.
///
/// A shelf is a row of columns, and a column is a stack of rectangles no taller than the shelf's first.
async fn pack_rectangles(sizes: &[Point], context: &JobContext) -> Vec<Point> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    // Non-negative floats order as their bits do. Width breaks the tie between single agents and short paths.
    order.sort_by_key(|&index| {
        let [width, height] = sizes[index];
        Reverse((height.to_bits(), width.to_bits()))
    });
    context.spend(20 * sizes.len()).await;
    let total_area: f64 = sizes.iter().map(|&[width, height]| f64::from(width * height)).sum();
    let max_width = sizes.iter().map(|&[width, _]| width).fold(0.0, f32::max);
    let shelf_width = (WIDTH_SLACK * (total_area as f32 * TARGET_ASPECT_RATIO).sqrt()).max(max_width);

    let mut centres = vec![[0.0; 2]; sizes.len()];
    let mut placed_count = 0;
    let mut top = 0.0;
    while placed_count < order.len() {
        let shelf_start = placed_count;
        let [_, shelf_height] = sizes[order[shelf_start]];
        let mut left = 0.0;
        while order.get(placed_count).is_some_and(|&next| left + sizes[next][0] <= shelf_width) {
            let column_start = placed_count;
            let mut column_width = 0f32;
            let mut column_height = 0f32;
            for &index in &order[column_start..] {
                let [width, height] = sizes[index];
                if column_height + height > shelf_height || left + width > shelf_width {
                    break;
                }
                placed_count += 1;
                column_width = column_width.max(width);
                column_height += height;
            }
            let mut y = top + (shelf_height - column_height) / 2.0;
            for &index in &order[column_start..placed_count] {
                let [_, height] = sizes[index];
                centres[index] = [left + column_width / 2.0, y + height / 2.0];
                y += height;
            }
            left += column_width;
        }
        for &index in &order[shelf_start..placed_count] {
            centres[index][0] -= left / 2.0;
        }
        top += shelf_height;
        context.spend(10 * (placed_count - shelf_start)).await;
    }
    for [_, y] in &mut centres {
        *y -= top / 2.0;
    }
    centres
}
