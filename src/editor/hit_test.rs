//! Finds the agent or edge under a pointer, by a linear scan.

use super::gesture::Pointer;
use super::state::EditorState;
use crate::graph::{Agent, Pair};
use crate::layout::geometry::{distance, distance_to_segment};

/// Pixels added to the distance of an arc at its tail, falling to 0 at its head. Of two opposite arcs, the one
/// whose head is nearer to the pointer is therefore hit.
const TAIL_PENALTY: f32 = 0.5;
/// Pixels added to the pointer's tolerance for edges.
const EXTRA_EDGE_TOLERANCE: f32 = 1.0;
/// A lower bound on edge lengths, which prevents division by zero.
const MIN_EDGE_LENGTH: f32 = 1e-6;

impl EditorState {
    /// Returns the nearest agent whose disc is within the tolerance of `pointer`. Takes O(n).
    pub(super) fn find_agent_at(&self, pointer: Pointer) -> Option<Agent> {
        let max_distance = (self.camera.get_agent_radius() + pointer.get_tolerance()) / self.camera.scale;
        let target = self.camera.to_world(pointer.position);
        let distances =
            (0..).zip(self.positions()).map(|(agent, &position)| (agent, distance(position, target)));
        find_nearest(distances, max_distance)
    }

    /// Returns the nearest drawn edge within the tolerance of `pointer`. Takes O(m).
    pub(super) fn find_edge_at(&self, pointer: Pointer) -> Option<Pair> {
        let target = self.camera.to_world(pointer.position);
        let positions = self.positions();
        let distances = self.document.graph().listed_edges().iter().filter_map(|&edge| {
            // `positions` is empty until a worker's layout sends its first result.
            let tail = *positions.get(edge[0] as usize)?;
            let head = positions[edge[1] as usize];
            let relative_head_distance = distance(target, head) / distance(tail, head).max(MIN_EDGE_LENGTH);
            let penalty = TAIL_PENALTY * relative_head_distance / self.camera.scale;
            Some((edge, distance_to_segment(target, tail, head) + penalty))
        });
        find_nearest(distances, (EXTRA_EDGE_TOLERANCE + pointer.get_tolerance()) / self.camera.scale)
    }
}

/// Returns the item of the `(item, distance)` pair with the least distance, if that is at most `max_distance`.
pub(super) fn find_nearest<T>(candidates: impl Iterator<Item = (T, f32)>, max_distance: f32) -> Option<T> {
    candidates
        .filter(|(_, distance)| *distance <= max_distance)
        .min_by(|(_, left), (_, right)| left.total_cmp(right))
        .map(|(item, _)| item)
}
