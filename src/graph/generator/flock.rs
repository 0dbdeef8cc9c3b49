//! The `flock` family: a random geometric graph in a square, with extra edges that connect it.

use crate::graph::{Agent, Components, Pair, Point};
use crate::rng::SeededRng;

/// Agents closer than this are adjacent. At one agent for each unit square, the mean degree is about 7.
const RADIUS: f32 = 1.5;

/// Samples `node_count` uniform points in a square of area `node_count`.
pub(super) fn sample_points(node_count: u32, rng: &mut SeededRng) -> Vec<Point> {
    let side = f64::from(node_count).sqrt();
    (0..node_count)
        .map(|_| [rng.sample_unit_interval(), rng.sample_unit_interval()].map(|unit| (unit * side) as f32))
        .collect()
}

/// Returns the pairs within [`RADIUS`], and then the shortest edges that connect the remaining components.
pub(super) fn build_edges(points: &[Point]) -> Vec<Pair> {
    let node_count = points.len() as u32;
    let mut edges = Vec::new();
    visit_near_pairs(points, 0..node_count, RADIUS, |[a, b], _| {
        if a < b {
            edges.push([a, b]);
        }
    });
    let mut components = Components::from_edges(node_count, &edges);
    let mut radius = RADIUS;
    while components.count() > 1 {
        radius *= 2.0;
        let largest_root = components.find_root(components.find_largest()[0]);
        let outside_agents = (0..node_count).filter(|&agent| components.find_root(agent) != largest_root);
        let mut candidates = Vec::new();
        // The bits of a non-negative float sort as the float does.
        visit_near_pairs(points, outside_agents, radius, |pair, squared_distance| {
            candidates.push((squared_distance.to_bits(), pair))
        });
        candidates.sort_unstable();
        edges.extend(candidates.into_iter().map(|(_, pair)| pair).filter(|&pair| components.add_edge(pair)));
    }
    edges
}

/// Calls `visit` with each pair of one of `agents` and another agent within `radius`, and their squared distance.
///
/// The points are bucketed into a grid of cells of side `radius`, with a border of empty cells.
fn visit_near_pairs(
    points: &[Point],
    agents: impl Iterator<Item = Agent>,
    radius: f32,
    mut visit: impl FnMut(Pair, f32),
) {
    let column_count = ((points.len() as f32).sqrt() / radius) as usize + 3;
    let find_cell = |[x, y]: Point| ((y / radius) as usize + 1) * column_count + (x / radius) as usize + 1;
    let mut sorted_agents: Vec<(Agent, Point)> = (0..).zip(points.iter().copied()).collect();
    sorted_agents.sort_by_key(|&(_, point)| find_cell(point));
    let mut cell_offsets = vec![0; column_count * (column_count + 1) + 3];
    for &(_, point) in &sorted_agents {
        cell_offsets[find_cell(point) + 1] += 1;
    }
    for cell in 1..cell_offsets.len() {
        cell_offsets[cell] += cell_offsets[cell - 1];
    }
    for a in agents {
        let [x, y] = points[a as usize];
        let own_cell = find_cell([x, y]);
        for middle_cell in [own_cell - column_count, own_cell, own_cell + column_count] {
            let three_cells = cell_offsets[middle_cell - 1]..cell_offsets[middle_cell + 2];
            for &(b, [u, v]) in &sorted_agents[three_cells] {
                let squared_distance = (x - u) * (x - u) + (y - v) * (y - v);
                if a != b && squared_distance < radius * radius {
                    visit([a, b], squared_distance);
                }
            }
        }
    }
}
