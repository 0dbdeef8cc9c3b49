//! A component together with the positions that the layout stages modify.

use super::component::Component;
use super::geometry::{MIN_LENGTH, add_scaled, compute_quantile, distance, multiply};
use crate::graph::Point;
use crate::rng::SeededRng;

/// A position for each node of a component.
pub(super) struct Embedding<'a> {
    /// The graph that is embedded.
    pub component: Component<'a>,
    /// The position of each node.
    pub positions: Vec<Point>,
    /// Whether each node must keep its position. Empty if no node must.
    pub pinned: &'a [bool],
}

impl<'a> Embedding<'a> {
    /// Returns an embedding without pinned nodes.
    pub fn new(component: Component<'a>, positions: Vec<Point>) -> Self {
        Self { component, positions, pinned: &[] }
    }

    /// Returns whether `node` must keep its position.
    pub fn is_pinned(&self, node: usize) -> bool {
        self.pinned.get(node) == Some(&true)
    }

    /// Multiplies all positions by `factor`. Does nothing if any node is pinned.
    pub fn scale(&mut self, factor: f32) {
        if self.pinned.is_empty() {
            for position in &mut self.positions {
                *position = multiply(*position, factor);
            }
        }
    }

    /// Adds uniform noise of up to ±`amplitude` to each coordinate of each unpinned node.
    ///
    /// This breaks the unstable equilibria of coincident and collinear nodes.
    pub fn add_jitter(&mut self, amplitude: f32, rng: &mut SeededRng) {
        for node in 0..self.positions.len() {
            if !self.is_pinned(node) {
                let noise = [rng.sample_unit_interval(), rng.sample_unit_interval()]
                    .map(|uniform| (2.0 * uniform - 1.0) as f32);
                self.positions[node] = add_scaled(self.positions[node], noise, amplitude);
            }
        }
    }

    /// Returns the median length of a sample of the edges. It is positive, and 1 if there are no edges.
    pub fn compute_median_edge_length(&self) -> f32 {
        let lengths =
            self.component.sample_edges().map(|[a, b]| distance(self.positions[a], self.positions[b]));
        compute_quantile(lengths.collect(), 0.5).unwrap_or(1.0).max(MIN_LENGTH)
    }
}
