//! Separates nodes whose discs overlap.

use super::geometry::{MIN_LENGTH, add_scaled, length, multiply, sub, unit_vector};
use super::job::JobContext;
use super::spatial_hash::SpatialHash;
use crate::graph::Point;

/// The minimum distance between the centres of two agents, whose discs have diameter 0.4.
pub(super) const MIN_SPACING: f32 = 0.55;
/// The distance between nearest nodes that a crowded embedding is enlarged to reach.
pub(super) const TARGET_SPACING: f32 = 0.65;
/// The fraction of an overlap by which each of the two nodes moves. Above 0.5, for faster convergence.
const RELAXATION_FACTOR: f32 = 0.6;
/// The iteration stops once every overlap is smaller than this.
const OVERLAP_TOLERANCE: f32 = 0.05;

/// Moves unpinned nodes until all are about [`MIN_SPACING`] apart, for at most `max_iterations` of O(n) each.
pub(super) async fn separate_nodes(
    positions: &mut [Point],
    is_pinned: impl Fn(usize) -> bool,
    max_iterations: usize,
    context: &JobContext,
) {
    for _ in 0..max_iterations {
        let hash = SpatialHash::from_points(positions, MIN_SPACING, context).await;
        let mut max_overlap = 0f32;
        for node in (0..positions.len()).filter(|&node| !is_pinned(node)) {
            let mut work = 20;
            for other in hash.find_candidates(positions[node]).filter(|&other| other != node) {
                work += 4;
                if let Some(separation) =
                    compute_separation(positions[node], positions[other], MIN_SPACING, node)
                {
                    max_overlap = max_overlap.max(length(separation));
                    positions[node] = add_scaled(positions[node], separation, RELAXATION_FACTOR);
                    if !is_pinned(other) {
                        positions[other] = add_scaled(positions[other], separation, -RELAXATION_FACTOR);
                    }
                }
            }
            context.spend(work).await;
        }
        if max_overlap < OVERLAP_TOLERANCE {
            break;
        }
    }
}

/// Returns the displacement that puts `point` at `spacing` from `other`, or `None` if it is already that far.
///
/// If the two coincide, the direction is `tie_breaker` radians.
pub(super) fn compute_separation(
    point: Point,
    other: Point,
    spacing: f32,
    tie_breaker: usize,
) -> Option<Point> {
    let offset = sub(point, other);
    let distance = length(offset);
    (distance < spacing).then(|| {
        if distance > MIN_LENGTH {
            multiply(offset, spacing / distance - 1.0)
        } else {
            multiply(unit_vector(tie_breaker as f64), spacing)
        }
    })
}
