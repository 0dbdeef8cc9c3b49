//! The force-directed stage: edges attract and all nodes repel.
//!
//! It refines large graphs, and spreads the hubs, cliques and dense trees that the stress model leaves crowded.

use super::collision::TARGET_SPACING;
use super::component::Component;
use super::embedding::Embedding;
use super::geometry::{add, add_scaled, clamp_length, distance, length, multiply, sub};
use super::job::JobContext;
use super::repulsion::BarnesHutTree;
use super::spatial_hash::measure_spacing;
use crate::graph::{Agent, Point};

/// The fraction of its velocity that a node keeps from one iteration to the next.
const MOMENTUM: f32 = 0.85;
/// An edge shorter than this repels. Otherwise the boundary of a mesh, which is under little tension, collapses.
const REST_LENGTH: f32 = 0.5;
/// Added to each node's stiffness, which bounds the step of a node whose edges are short.
const BASE_STIFFNESS: f32 = 0.5;
/// The iterations between two updates of the scale and the charge.
const RESCALE_INTERVAL: usize = 10;
/// Rescaling leaves this fraction of the nodes closer than `TARGET_SPACING` to another.
const CROWDED_FRACTION: f32 = 0.25;

/// Runs `iterations` iterations of O(n log n + m) each, with a step limit that decreases to 0.
///
/// After each, publishes the node positions as those of `published_agents`, which may be empty.
pub(super) async fn simulate_forces(
    embedding: &mut Embedding<'_>,
    iterations: usize,
    published_agents: &[Agent],
    context: &JobContext,
) {
    let component = embedding.component;
    let mut velocities = vec![[0.0; 2]; component.node_count()];
    for first_iteration in (0..iterations).step_by(RESCALE_INTERVAL) {
        rescale(embedding, context).await;
        let charge = compute_equilibrium_charge(component, &embedding.positions, context).await;
        let edge_length = embedding.compute_median_edge_length();
        let mut tree = BarnesHutTree::new(component.node_count());
        for iteration in (first_iteration..iterations).take(RESCALE_INTERVAL) {
            tree.rebuild(&embedding.positions, context).await;
            let temperature = 1.0 - iteration as f32 / iterations as f32;
            let max_speed = edge_length * temperature * temperature;
            for leaf in tree.leaves() {
                let mut arc_count = 0;
                let work = tree.compute_forces(leaf, |node, repulsion| {
                    if embedding.is_pinned(node) {
                        return;
                    }
                    let attraction = compute_attraction(component, &embedding.positions, node);
                    let force = add_scaled(attraction.force, repulsion, charge);
                    let velocity =
                        add_scaled(multiply(velocities[node], MOMENTUM), force, 1.0 / attraction.stiffness);
                    velocities[node] = clamp_length(velocity, max_speed);
                    arc_count += component.degree(node);
                });
                context.spend(work + 4 * arc_count).await;
            }
            // The update is simultaneous. Sequential updates add a drift, which momentum amplifies into folds.
            for (position, &velocity) in embedding.positions.iter_mut().zip(&velocities) {
                *position = add(*position, velocity);
            }
            context.publish_positions(published_agents, &embedding.positions).await;
        }
    }
    rescale(embedding, context).await;
}

/// Scales `embedding` towards `TARGET_SPACING`, by at most 2, or further to make the median edge length 1.
async fn rescale(embedding: &mut Embedding<'_>, context: &JobContext) {
    let spacing = measure_spacing(&embedding.positions, CROWDED_FRACTION, context).await;
    let spacing_scale = TARGET_SPACING / spacing.max(TARGET_SPACING / 2.0);
    let edge_scale = 1.0 / embedding.compute_median_edge_length();
    embedding.scale(spacing_scale.max(edge_scale));
}

/// Returns the weight of the edge between `a` and `b`. It is low between hubs, so that a dense core can expand.
fn compute_edge_weight(component: Component, a: usize, b: usize) -> f32 {
    1.0 / component.degree(a).min(component.degree(b)) as f32
}

/// The combined effect of a node's edges.
struct Attraction {
    force: Point,
    /// An estimate of the derivative of `force` with respect to the node's position.
    stiffness: f32,
}

/// Sums the forces of the edges of `node`, each quadratic in the edge's length.
fn compute_attraction(component: Component, positions: &[Point], node: usize) -> Attraction {
    let mut force = [0.0; 2];
    let mut stiffness = BASE_STIFFNESS;
    for neighbour in component.neighbours(node) {
        let edge = sub(positions[neighbour], positions[node]);
        let weight = compute_edge_weight(component, node, neighbour);
        let edge_length = length(edge);
        force = add_scaled(force, edge, weight * (edge_length - REST_LENGTH));
        stiffness += 2.0 * weight * edge_length;
    }
    Attraction { force, stiffness }
}

/// Returns the charge at which the embedding neither expands nor contracts.
///
/// Under uniform scaling, a 1/r force does the same work for every pair, so only the edges need a sum.
async fn compute_equilibrium_charge(
    component: Component<'_>,
    positions: &[Point],
    context: &JobContext,
) -> f32 {
    let mut virial = 0.0;
    for node in 0..component.node_count() {
        for neighbour in component.neighbours(node) {
            let weight = compute_edge_weight(component, node, neighbour);
            let edge_length = distance(positions[node], positions[neighbour]);
            virial += f64::from(weight * edge_length * edge_length * (edge_length - REST_LENGTH));
        }
        context.spend(4 * component.degree(node)).await;
    }
    let node_count = component.node_count() as f64;
    (virial.max(0.0) / (node_count * (node_count - 1.0))) as f32
}
