//! Exact positions for paths, rings, stars, cliques and grids, which iterative methods would only approximate.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::component::Component;
use super::embedding::Embedding;
use super::geometry::{add, angle, distance, generate_spiral, mean, multiply, sub, unit_vector};
use super::job::JobContext;
use crate::graph::Point;

/// The side length of a clique's polygon. Its other edges are diagonals, and longer.
const CLIQUE_SIDE_LENGTH: f64 = 0.9;
/// The distance between adjacent leaves on a star's circle.
const LEAF_SPACING: f64 = 0.7;
/// A star with more leaves than this fills a disc, because a circle would be mostly empty.
const MAX_LEAVES_ON_CIRCLE: usize = 100;
/// The innermost points of the spiral that a large star leaves empty, so that its hub is distinct.
const SKIPPED_SPIRAL_POINTS: usize = 8;

/// Returns the positions of `component` if it is a path, ring, clique, star or grid, however it is numbered.
pub(super) async fn find_positions(component: Component<'_>, context: &JobContext) -> Option<Vec<Point>> {
    let node_count = component.node_count();
    let edge_count = component.edge_count();
    let hub = (0..node_count).max_by_key(|&node| component.degree(node))?;
    let max_degree = component.degree(hub);
    if max_degree <= 2 {
        Some(lay_out_path_or_ring(component, context).await)
    } else if edge_count as u64 == node_count as u64 * (node_count as u64 - 1) / 2 {
        let polygon = RegularPolygon::new(node_count, CLIQUE_SIDE_LENGTH);
        Some((0..node_count).map(|index| polygon.get_vertex(index)).collect())
    } else if max_degree == edge_count {
        Some(lay_out_star(component, hub))
    } else {
        lay_out_grid(component, context).await
    }
}

async fn lay_out_path_or_ring(component: Component<'_>, context: &JobContext) -> Vec<Point> {
    let node_count = component.node_count();
    let path_end = (0..node_count).find(|&node| component.degree(node) < 2);
    let ring = RegularPolygon::new(node_count, 1.0);
    let mut positions = vec![[0.0; 2]; node_count];
    let mut node = path_end.unwrap_or(0);
    let mut previous = node;
    for index in 0..node_count {
        positions[node] = if path_end.is_some() { [index as f32, 0.0] } else { ring.get_vertex(index) };
        context.spend(20).await;
        let Some(next) = component.neighbours(node).find(|&next| next != previous) else { break };
        previous = node;
        node = next;
    }
    positions
}

/// Puts `hub` at the origin and its leaves around it.
fn lay_out_star(component: Component<'_>, hub: usize) -> Vec<Point> {
    let leaves = component.neighbours(hub);
    let mut positions = vec![[0.0; 2]; component.node_count()];
    if leaves.len() <= MAX_LEAVES_ON_CIRCLE {
        let mut polygon = RegularPolygon::new(leaves.len(), LEAF_SPACING);
        polygon.radius = polygon.radius.max(1.0);
        for (index, leaf) in leaves.enumerate() {
            positions[leaf] = polygon.get_vertex(index);
        }
    } else {
        for (leaf, position) in leaves.zip(generate_spiral().skip(SKIPPED_SPIRAL_POINTS)) {
            positions[leaf] = position;
        }
    }
    positions
}

/// Derives each node's row and column from its distances to the two corners of a short side.
///
/// Returns `None` unless that gives every node its own lattice point and every edge length 1.
async fn lay_out_grid(component: Component<'_>, context: &JobContext) -> Option<Vec<Point>> {
    let node_count = component.node_count();
    // A fifth candidate is enough to reject the graph.
    let corners: Vec<usize> = (0..node_count).filter(|&node| component.degree(node) <= 2).take(5).collect();
    let [top, a, b, c] = corners[..] else { return None };
    let top_distances = component.compute_distances(top, context).await;
    let bottom = [c, b, a].into_iter().min_by_key(|&corner| top_distances[corner])?;
    let bottom_distances = component.compute_distances(bottom, context).await;
    let row_count = top_distances[bottom] as usize + 1;

    let mut positions = vec![[0.0; 2]; node_count];
    let mut is_occupied = vec![false; node_count];
    for node in 0..node_count {
        // By the triangle inequality, neither difference is negative.
        let row = (top_distances[node] + top_distances[bottom] - bottom_distances[node]) / 2;
        let column = top_distances[node] - row;
        positions[node] = [column as f32, row as f32];
        let cell = (column as usize).checked_mul(row_count)? + row as usize;
        let is_duplicate = std::mem::replace(is_occupied.get_mut(cell)?, true);
        let mut placed_neighbours = component.neighbours(node).take_while(|&other| other < node);
        if is_duplicate || placed_neighbours.any(|other| distance(positions[node], positions[other]) != 1.0) {
            return None;
        }
        context.spend(15).await;
    }
    Some(positions)
}

/// Makes a regular polygon of each clique that one node joins to the rest, such as the two ends of a barbell.
pub(super) async fn regularise_pendant_cliques(embedding: &mut Embedding<'_>, context: &JobContext) {
    let component = embedding.component;
    for lowest_node in 0..component.node_count() {
        context.spend(4 + component.degree(lowest_node)).await;
        let Some(clique) = find_pendant_clique(component, lowest_node, context).await else { continue };
        if clique.inner_nodes.iter().any(|&node| embedding.is_pinned(node)) {
            continue;
        }
        let positions = &mut embedding.positions;
        let centroid = mean(clique.inner_nodes.iter().map(|&node| positions[node]));
        let mut polygon = RegularPolygon::new(clique.inner_nodes.len() + 1, CLIQUE_SIDE_LENGTH);
        polygon.start_angle = angle(sub(centroid, positions[clique.cut_node])) + PI;
        let centre = sub(positions[clique.cut_node], polygon.get_vertex(0));
        for (index, &node) in clique.inner_nodes.iter().enumerate() {
            positions[node] = add(centre, polygon.get_vertex(index + 1));
        }
    }
}

/// A clique of four or more nodes, of which only `cut_node` has neighbours outside it.
struct PendantClique {
    cut_node: usize,
    inner_nodes: Vec<usize>,
}

/// Returns the pendant clique whose lowest inner node is `lowest_node`, if there is one.
async fn find_pendant_clique(
    component: Component<'_>,
    lowest_node: usize,
    context: &JobContext,
) -> Option<PendantClique> {
    let degree = component.degree(lowest_node);
    let is_inner = |&node: &usize| node > lowest_node && component.degree(node) == degree;
    if degree < 3 || component.neighbours(lowest_node).filter(is_inner).count() != degree - 1 {
        return None;
    }
    let cut_node = component.neighbours(lowest_node).find(|node| !is_inner(node))?;
    let mut inner_nodes = vec![lowest_node];
    for node in component.neighbours(lowest_node).filter(is_inner) {
        context.spend(degree).await;
        let actual_neighbours = component.neighbours(node).filter(|&other| other != lowest_node);
        let expected_neighbours = component.neighbours(lowest_node).filter(|&other| other != node);
        if !actual_neighbours.eq(expected_neighbours) {
            return None;
        }
        inner_nodes.push(node);
    }
    Some(PendantClique { cut_node, inner_nodes })
}

/// A regular polygon centred on the origin.
struct RegularPolygon {
    vertex_count: usize,
    radius: f32,
    /// The angle of vertex 0, in radians.
    start_angle: f64,
}

impl RegularPolygon {
    /// Puts vertex 0 at the top, except that a square is parallel to the axes.
    fn new(vertex_count: usize, side_length: f64) -> Self {
        let radius = (side_length / 2.0 / libm::sin(PI / vertex_count as f64)) as f32;
        let quarter_turns = if vertex_count == 4 { 1.5 } else { 1.0 };
        Self { vertex_count, radius, start_angle: -FRAC_PI_2 * quarter_turns }
    }

    fn get_vertex(&self, index: usize) -> Point {
        multiply(unit_vector(self.start_angle + TAU * index as f64 / self.vertex_count as f64), self.radius)
    }
}
