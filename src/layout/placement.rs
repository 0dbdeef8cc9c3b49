//! Adapts positions that the layout did not compute: imported coordinates, and drawings with new agents.

use std::collections::HashMap;

use super::collision::MIN_SPACING;
use super::geometry::{
    BoundingBox, MIN_LENGTH, SAMPLE_SIZE, add, add_scaled, compute_quantile, distance, generate_spiral, mean,
    multiply, sub,
};
use super::spatial_hash::SpatialHash;
use crate::graph::{Adjacency, BreadthFirstSearch, Graph, Point, Population};

/// The minimum distance from a newly placed agent to any other.
const NEW_AGENT_SPACING: f32 = 0.85;
/// The distance to the right of the known positions at which a component without any is placed.
const NEW_COMPONENT_MARGIN: f32 = 1.5;
/// The largest factor by which imported coordinates are enlarged further to separate crowded agents.
const MAX_ENLARGEMENT: f32 = 3.0;
/// Scaling may leave this fraction of the agents closer than `MIN_SPACING` to another.
const CROWDED_FRACTION: f32 = 0.25;
/// The largest extent in world units. Beyond it, `f32` cannot distinguish adjacent positions.
const MAX_EXTENT: f32 = 2e6;
/// Points of the unit square that are at most this far apart count as coincident.
const COINCIDENCE_TOLERANCE: f32 = 1e-9;
/// The approximate limit on the distances computed by the brute-force nearest-neighbour search.
const MAX_DISTANCE_EVALUATIONS: usize = 20_000_000;

/// Scales `positions` from any unit to world units, preserving the shape, and separates overlapping agents.
///
/// `positions` has one entry for each agent of `graph`. An agent whose position is not finite is placed near
/// its neighbours.
pub fn normalize_positions(graph: &Graph, positions: &mut [Point]) {
    fit_to_unit_square(positions);
    let scale = compute_world_scale(graph, positions);
    let mut occupancy = Occupancy::new(positions.len(), MIN_SPACING);
    let mut known = vec![None; positions.len()];
    let mut overlapping = Vec::new();
    for (agent, &position) in positions.iter().enumerate() {
        let position = multiply(position, scale);
        if !is_finite(&position) {
            continue;
        }
        if occupancy.is_free(position) {
            occupancy.insert(position);
            known[agent] = Some(position);
        } else {
            overlapping.push((agent, position));
        }
    }
    // These move last, so that they cannot displace an agent whose position was free.
    for (agent, position) in overlapping {
        known[agent] = Some(occupancy.insert_near(position));
    }
    positions.copy_from_slice(&complete_positions(graph, &known));
}

/// Normalizes the positions of `population` to world units, if it has any.
pub(crate) fn normalize_population(population: &mut Population) {
    if let Some(positions) = &mut population.positions {
        normalize_positions(&population.graph, positions);
    }
}

fn is_finite(point: &Point) -> bool {
    point.iter().all(|coordinate| coordinate.is_finite())
}

/// Maps the finite `positions` into the unit square around the origin, where squared lengths cannot overflow.
fn fit_to_unit_square(positions: &mut [Point]) {
    // Keeps the difference of any two finite coordinates finite.
    let shrink = |point: Point| multiply(point, 0.25);
    let bounds = BoundingBox::from_points(positions.iter().copied().filter(is_finite).map(shrink));
    let extent = bounds.size().into_iter().fold(f32::MIN_POSITIVE, f32::max);
    for position in positions {
        *position = sub(shrink(*position), bounds.centre()).map(|coordinate| coordinate / extent);
    }
}

/// Returns the factor that makes the median edge 1 long, or longer if the agents would be crowded.
///
/// `positions` must be in the unit square.
fn compute_world_scale(graph: &Graph, positions: &[Point]) -> f32 {
    let is_positive = |length: &f32| *length > COINCIDENCE_TOLERANCE;
    let uniform_spacing = 1.0 / (positions.len() as f32).sqrt();

    let edge_lengths =
        graph.listed_edges().iter().map(|&[a, b]| distance(positions[a as usize], positions[b as usize]));
    let median_edge_length = compute_quantile(edge_lengths.filter(is_positive).collect(), 0.5);
    let edge_scale = 1.0 / median_edge_length.unwrap_or(uniform_spacing);

    let sample_size = (MAX_DISTANCE_EVALUATIONS / positions.len().max(1)).clamp(1, SAMPLE_SIZE);
    let nearest_distances =
        positions.iter().step_by(1 + positions.len() / sample_size).filter_map(|&position| {
            positions.iter().map(|&other| distance(position, other)).filter(is_positive).reduce(f32::min)
        });
    let spacing = compute_quantile(nearest_distances.collect(), CROWDED_FRACTION);
    let spacing_scale = MIN_SPACING / spacing.unwrap_or(uniform_spacing);

    // If edges span the whole drawing, `edge_scale` is too small to be a limit, so the uniform spacing is used.
    let max_scale = edge_scale.max(1.0 / uniform_spacing) * MAX_ENLARGEMENT;
    spacing_scale.clamp(edge_scale, max_scale).min(MAX_EXTENT)
}

/// Returns a position for each agent of `graph`: its entry in `known`, or else a free one near its neighbours.
///
/// `known` may be shorter than the number of agents. Takes about O(n + m).
pub fn complete_positions(graph: &Graph, known: &[Option<Point>]) -> Vec<Point> {
    let mut positions = known.to_vec();
    positions.resize(graph.node_count() as usize, None);
    if positions.contains(&None) {
        place_missing_agents(
            &Adjacency::from_edges(graph.node_count(), graph.listed_edges()),
            &mut positions,
        );
    }
    positions.into_iter().flatten().collect()
}

/// Fills each `None` in `positions`, in breadth-first order from the agents that have a position.
fn place_missing_agents(adjacency: &Adjacency, positions: &mut [Option<Point>]) {
    let mut occupancy = Occupancy::new(positions.len(), NEW_AGENT_SPACING);
    for &position in positions.iter().flatten() {
        occupancy.insert(position);
    }
    let bounds = BoundingBox::from_points(positions.iter().flatten().copied());
    let centre = bounds.centre();
    let sources = (0..adjacency.node_count()).filter(|&agent| positions[agent as usize].is_some()).collect();
    BreadthFirstSearch::traverse_all_components(adjacency, sources, |agent, search| {
        if positions[agent as usize].is_some() {
            return;
        }
        let starts_component = search.distances()[agent as usize] == 0;
        let preferred = if starts_component {
            [bounds.high[0] + NEW_COMPONENT_MARGIN, centre[1]]
        } else {
            let centroid =
                mean(adjacency.neighbours(agent).iter().filter_map(|&other| positions[other as usize]));
            if occupancy.is_free(centroid) {
                centroid
            } else {
                // One unit outwards, so that a chain of new agents extends away from the drawing.
                add_scaled(centroid, sub(centroid, centre), 1.0 / distance(centroid, centre).max(MIN_LENGTH))
            }
        };
        positions[agent as usize] = Some(occupancy.insert_near(preferred));
    });
}

/// A set of occupied positions, with a search for the nearest free one.
struct Occupancy {
    /// A position is free if no occupied position is within this distance.
    spacing: f32,
    occupied: Vec<Point>,
    hash: SpatialHash,
    /// The offsets that a search tries, nearest first. Extended on demand.
    offsets: Vec<Point>,
    /// For each unit square, the index in `offsets` at which the next search from it resumes.
    resume_indices: HashMap<[i32; 2], usize>,
}

impl Occupancy {
    /// Allows for rounding in positions that are exactly `spacing` apart.
    const SPACING_TOLERANCE: f32 = 0.99;
    /// The search's stride grows by 1 after this many offsets, which bounds the cost of many coincident agents.
    const STRIDE_GROWTH_INTERVAL: usize = 4096;
    const MIN_OFFSET_COUNT: usize = 64;

    fn new(capacity: usize, spacing: f32) -> Self {
        Self {
            spacing,
            occupied: Vec::new(),
            hash: SpatialHash::new(capacity, spacing),
            offsets: Vec::new(),
            resume_indices: HashMap::new(),
        }
    }

    fn is_free(&self, position: Point) -> bool {
        let min_distance = Self::SPACING_TOLERANCE * self.spacing;
        self.hash
            .find_candidates(position)
            .all(|index| distance(position, self.occupied[index]) >= min_distance)
    }

    fn insert(&mut self, position: Point) {
        self.occupied.push(position);
        self.hash.insert(position);
    }

    /// Occupies and returns `preferred` if it is free, or else the first free position on a spiral around it.
    fn insert_near(&mut self, preferred: Point) -> Point {
        let square = preferred.map(|coordinate| coordinate.floor() as i32);
        let mut index = self.resume_indices.get(&square).copied().unwrap_or(0);
        let mut position = preferred;
        while !self.is_free(position) {
            if index >= self.offsets.len() {
                let spiral = generate_spiral().take(2 * index + Self::MIN_OFFSET_COUNT);
                self.offsets = spiral.map(|offset| multiply(offset, 0.5 * self.spacing)).collect();
            }
            position = add(preferred, self.offsets[index]);
            index += 1 + index / Self::STRIDE_GROWTH_INTERVAL;
        }
        self.insert(position);
        self.resume_indices.insert(square, index);
        position
    }
}
