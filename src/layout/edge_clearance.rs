//! Moves nodes off the edges that pass behind them, because such an edge appears to end at the node.

use super::collision::{TARGET_SPACING, compute_separation};
use super::embedding::Embedding;
use super::geometry::{add_scaled, clamp_length, dot, sub};
use super::job::JobContext;
use crate::graph::Point;

/// The distance from a node's centre at which an edge is visibly clear of its disc of radius 0.2.
const CLEARANCE: f32 = 0.34;
/// The limit on a node's displacement in one iteration, before damping.
const MAX_DISPLACEMENT: f32 = 0.1;
/// The fraction of its displacement that a node moves in the first iteration. It decreases linearly to 0.
const DAMPING: f32 = 0.5;

/// Runs `iterations` iterations of O(nm) each. All nodes move simultaneously, which preserves symmetry.
pub(super) async fn move_nodes_off_edges(
    embedding: &mut Embedding<'_>,
    iterations: usize,
    context: &JobContext,
) {
    let component = embedding.component;
    let node_count = component.node_count();
    for iteration in 0..iterations {
        let mut displacements = vec![[0.0; 2]; node_count];
        for a in 0..node_count {
            for b in component.neighbours(a).filter(|&b| a < b) {
                add_edge_repulsion([a, b], &embedding.positions, &mut displacements);
                context.spend(node_count).await;
            }
        }
        add_node_repulsion(&embedding.positions, &mut displacements);
        let temperature = 1.0 - iteration as f32 / iterations as f32;
        for (node, &displacement) in displacements.iter().enumerate() {
            if !embedding.is_pinned(node) {
                let step = clamp_length(displacement, MAX_DISPLACEMENT);
                embedding.positions[node] =
                    add_scaled(embedding.positions[node], step, DAMPING * temperature);
            }
        }
    }
}

/// Displaces each node within [`CLEARANCE`] of the edge `[a, b]` away from it, and `a` and `b` the opposite way.
fn add_edge_repulsion([a, b]: [usize; 2], positions: &[Point], displacements: &mut [Point]) {
    let edge = sub(positions[b], positions[a]);
    for node in (0..positions.len()).filter(|&node| node != a && node != b) {
        // The node's projection onto the edge is at this fraction of the way from `a` to `b`.
        let fraction = dot(sub(positions[node], positions[a]), edge) / dot(edge, edge);
        if !(0.0..1.0).contains(&fraction) {
            continue;
        }
        let projection = add_scaled(positions[a], edge, fraction);
        if let Some(separation) = compute_separation(positions[node], projection, CLEARANCE, node) {
            for (moved_node, weight) in [(node, 1.0), (a, fraction - 1.0), (b, -fraction)] {
                displacements[moved_node] = add_scaled(displacements[moved_node], separation, weight);
            }
        }
    }
}

/// Displaces each node away from the nodes within [`TARGET_SPACING`] of it. Takes O(n²).
fn add_node_repulsion(positions: &[Point], displacements: &mut [Point]) {
    for (node, displacement) in displacements.iter_mut().enumerate() {
        for other in (0..positions.len()).filter(|&other| other != node) {
            if let Some(separation) =
                compute_separation(positions[node], positions[other], TARGET_SPACING, node)
            {
                *displacement = add_scaled(*displacement, separation, 1.0);
            }
        }
    }
}
