//! The stress model of Kamada and Kawai: a spring between every two nodes, with their graph distance as rest length.

use super::component::Component;
use super::embedding::Embedding;
use super::geometry::{add, add_scaled, distance, length, mean, multiply};
use super::job::JobContext;
use crate::graph::Point;

/// The fraction of its velocity that a node keeps from one iteration to the next.
const MOMENTUM: f32 = 0.85;
/// The momentum decreases to 0 over this many final iterations, so that the result is not mid-oscillation.
const DAMPED_ITERATIONS: f32 = 8.0;
/// A node accelerates by this fraction of its force divided by its stiffness.
const STEP_SIZE: f32 = 0.8;
/// The minimisation stops when no node moves farther than this in an iteration.
const CONVERGENCE_THRESHOLD: f32 = 2e-4;
/// The energy is computed from the springs of at most this many nodes.
const ENERGY_SAMPLE_SIZE: usize = 200;
/// Prevents division by zero in the force between coincident nodes, and of a node on itself.
const FORCE_EPSILON: f32 = 1e-9;
/// Prevents division by zero in the optimal scale when all nodes coincide.
const SCALE_EPSILON: f32 = 1e-20;

/// The springs of one component. A spring between nodes at graph distance d has stiffness 1 / d².
pub(super) struct StressModel {
    distances: Vec<Vec<f32>>,
    /// The total stiffness of each node's springs.
    stiffness: Vec<f32>,
}

impl StressModel {
    /// Computes all distances in `component`, in O(nm) time and O(n²) memory.
    pub async fn new(component: Component<'_>, context: &JobContext) -> Self {
        let mut distances = Vec::new();
        let mut stiffness = Vec::new();
        for node in 0..component.node_count() {
            let hop_counts = component.compute_distances(node, context).await;
            let row: Vec<f32> = hop_counts.into_iter().map(|hops| hops as f32).collect();
            context.spend(row.len()).await;
            stiffness.push(row.iter().filter(|&&hops| hops > 0.0).map(|hops| (hops * hops).recip()).sum());
            distances.push(row);
        }
        Self { distances, stiffness }
    }

    /// Returns the matrix of graph distances between all nodes.
    pub fn distances(&self) -> &[Vec<f32>] {
        &self.distances
    }

    /// Minimises the energy by gradient descent with momentum, for at most `max_iterations` of O(n²) each.
    pub async fn minimise(&self, embedding: &mut Embedding<'_>, max_iterations: usize, context: &JobContext) {
        let node_count = embedding.positions.len();
        let mut velocities = vec![[0.0; 2]; node_count];
        for remaining_iterations in (0..max_iterations).rev() {
            let (x, y): (Vec<f32>, Vec<f32>) = embedding.positions.iter().map(|&[x, y]| (x, y)).unzip();
            let mut force_x = vec![0.0; node_count];
            let mut force_y = vec![0.0; node_count];
            for (&position, distances) in embedding.positions.iter().zip(&self.distances) {
                add_spring_forces(position, distances, &x, &y, &mut force_x, &mut force_y);
                context.spend(10 + node_count / 2).await;
            }
            let momentum = MOMENTUM * (remaining_iterations as f32 / DAMPED_ITERATIONS).min(1.0);
            for (node, velocity) in velocities.iter_mut().enumerate() {
                if !embedding.is_pinned(node) {
                    let force = [force_x[node], force_y[node]];
                    *velocity =
                        add_scaled(multiply(*velocity, momentum), force, STEP_SIZE / self.stiffness[node]);
                    embedding.positions[node] = add(embedding.positions[node], *velocity);
                }
            }
            if velocities.iter().all(|&velocity| length(velocity) < CONVERGENCE_THRESHOLD) {
                break;
            }
        }
    }

    /// Returns the energy of a fixed sample of the springs at `positions`.
    pub fn compute_energy(&self, positions: &[Point]) -> f32 {
        self.sample_stretch_ratios(positions).map(|ratio| (ratio - 1.0) * (ratio - 1.0)).sum()
    }

    /// Returns the factor by which to scale `positions` to minimise [`Self::compute_energy`].
    pub fn compute_optimal_scale(&self, positions: &[Point]) -> f32 {
        let [mean_ratio, mean_square] =
            mean(self.sample_stretch_ratios(positions).map(|ratio| [ratio, ratio * ratio]));
        mean_ratio / mean_square.max(SCALE_EPSILON)
    }

    /// Returns length divided by rest length for each spring of an evenly spaced sample of the nodes.
    fn sample_stretch_ratios(&self, positions: &[Point]) -> impl Iterator<Item = f32> {
        let stride = 1 + positions.len() / ENERGY_SAMPLE_SIZE;
        positions.iter().zip(&self.distances).step_by(stride).flat_map(|(&position, distances)| {
            let others = positions.iter().zip(distances).filter(|&(_, &hops)| hops > 0.0);
            others.map(move |(&other, hops)| distance(position, other) / hops)
        })
    }
}

/// Adds the force that the node at `source` exerts on each node `i`, which is at `[x[i], y[i]]`.
///
/// Each quantity has its own slice, so that the loop vectorises.
fn add_spring_forces(
    source: Point,
    rest_lengths: &[f32],
    x: &[f32],
    y: &[f32],
    force_x: &mut [f32],
    force_y: &mut [f32],
) {
    let springs = x.iter().zip(y).zip(rest_lengths);
    let forces = force_x.iter_mut().zip(force_y);
    for (((x, y), rest_length), (force_x, force_y)) in springs.zip(forces) {
        let dx = x - source[0];
        let dy = y - source[1];
        let length = (dx * dx + dy * dy).sqrt();
        let factor = (rest_length - length) / (length * rest_length * rest_length + FORCE_EPSILON);
        *force_x += dx * factor;
        *force_y += dy * factor;
    }
}
