//! All-pairs repulsion with a force of 1/r, approximated by the Barnes–Hut method on a k-d tree.

use std::ops::Range;

use super::geometry::{BoundingBox, add_scaled, length, mean, multiply};
use super::job::JobContext;
use crate::graph::Point;

/// The maximum nodes in a leaf. They share one traversal of the tree, and one vectorised loop.
const LEAF_SIZE: usize = 16;
/// A cell is approximated by one charge at distances beyond this multiple of its diagonal.
const OPENING_RATIO: f32 = 0.9;
/// Added to squared distances, which bounds the force between close nodes.
const SOFTENING: f32 = 0.01;
/// The index of the root cell.
const ROOT: usize = 1;

/// A node of the graph, as a unit charge.
#[derive(Clone, Copy)]
struct Particle {
    node: u32,
    position: Point,
}

/// A summary of the particles in one subtree.
#[derive(Clone, Copy, Default)]
struct Cell {
    bounds: BoundingBox,
    centroid: Point,
    /// The number of particles.
    charge: f32,
    /// The distance from `centroid` beyond which the cell is approximated by one charge.
    opening_distance: f32,
}

/// A complete binary k-d tree, in which cell c has the children 2c and 2c + 1.
pub(super) struct BarnesHutTree {
    /// Ordered so that the particles of each cell are contiguous.
    particles: Vec<Particle>,
    cells: Vec<Cell>,
}

impl BarnesHutTree {
    /// Allocates a tree for `node_count` nodes. Call [`Self::rebuild`] before computing forces.
    pub fn new(node_count: usize) -> Self {
        let leaf_count = node_count.div_ceil(LEAF_SIZE).next_power_of_two();
        Self {
            particles: (0..node_count as u32).map(|node| Particle { node, position: [0.0; 2] }).collect(),
            cells: vec![Cell::default(); 2 * leaf_count],
        }
    }

    /// Partitions the nodes by their `positions`, and summarises each cell. Takes O(n log n).
    pub async fn rebuild(&mut self, positions: &[Point], context: &JobContext) {
        for particle in &mut self.particles {
            particle.position = positions[particle.node as usize];
        }
        context.spend(3 * positions.len()).await;
        for index in ROOT..self.leaves().start {
            let range = self.get_particle_range(index);
            let left_count = self.get_particle_range(2 * index).len();
            let particles = &mut self.particles[range];
            let [width, height] =
                BoundingBox::from_points(particles.iter().map(|particle| particle.position)).size();
            let axis = usize::from(height > width);
            particles
                .select_nth_unstable_by(left_count, |a, b| a.position[axis].total_cmp(&b.position[axis]));
            context.spend(5 * particles.len()).await;
        }
        for index in (ROOT..self.cells.len()).rev() {
            self.cells[index] = self.summarise_cell(index);
            context.spend(LEAF_SIZE).await;
        }
    }

    /// Returns the indices of the leaf cells.
    pub fn leaves(&self) -> Range<usize> {
        self.cells.len() / 2..self.cells.len()
    }

    /// Calls `visit` with each node of the cell `leaf` and the force on it. Returns the units of work done.
    pub fn compute_forces(&self, leaf: usize, mut visit: impl FnMut(usize, Point)) -> usize {
        let particles = &self.particles[self.get_particle_range(leaf)];
        let mut batch = ForceBatch::default();
        for (lane, particle) in particles.iter().enumerate() {
            batch.x[lane] = particle.position[0];
            batch.y[lane] = particle.position[1];
        }
        let mut index = ROOT;
        let mut source_cost = 0;
        loop {
            let cell = &self.cells[index];
            if self.cells[leaf].bounds.distance_to(cell.centroid) > cell.opening_distance {
                batch.add_source(cell.centroid, cell.charge);
                source_cost += 2;
            } else if index < self.leaves().start {
                index *= 2;
                continue;
            } else {
                for source in &self.particles[self.get_particle_range(index)] {
                    batch.add_source(source.position, 1.0);
                }
                source_cost += LEAF_SIZE;
            }
            // Moves to the right sibling of this cell, or of its nearest ancestor that has one.
            index = (index + 1) >> index.trailing_ones();
            if index == ROOT {
                break;
            }
        }
        for (lane, particle) in particles.iter().enumerate() {
            visit(particle.node as usize, [batch.force_x[lane], batch.force_y[lane]]);
        }
        // One SIMD instruction processes four lanes.
        source_cost * LEAF_SIZE / 4
    }

    /// Computes cell `index` from its children, which must be up to date, or from its particles if it is a leaf.
    fn summarise_cell(&self, index: usize) -> Cell {
        let particles = &self.particles[self.get_particle_range(index)];
        let charge = particles.len() as f32;
        let bounds;
        let centroid;
        if let Some(&[left, right]) = self.cells.get(2 * index..2 * index + 2) {
            bounds = left.bounds.union(right.bounds);
            centroid = add_scaled(
                multiply(left.centroid, left.charge / charge),
                right.centroid,
                right.charge / charge,
            );
        } else {
            let positions = particles.iter().map(|particle| particle.position);
            bounds = BoundingBox::from_points(positions.clone());
            centroid = mean(positions);
        }
        Cell { bounds, centroid, charge, opening_distance: OPENING_RATIO * length(bounds.size()) }
    }

    /// Returns the range of `particles` in cell `index`. The cells of one depth divide them evenly.
    fn get_particle_range(&self, index: usize) -> Range<usize> {
        let depth = index.ilog2();
        let index_in_level = index as u64 - (1 << depth);
        let get_boundary = |rank: u64| ((rank * self.particles.len() as u64) >> depth) as usize;
        get_boundary(index_in_level)..get_boundary(index_in_level + 1)
    }
}

/// The positions and accumulated forces of one leaf, as a structure of arrays so that the loop vectorises.
#[derive(Default)]
struct ForceBatch {
    x: [f32; LEAF_SIZE],
    y: [f32; LEAF_SIZE],
    force_x: [f32; LEAF_SIZE],
    force_y: [f32; LEAF_SIZE],
}

impl ForceBatch {
    /// Adds to each lane the repulsion from `charge` at `[x, y]`.
    #[inline]
    fn add_source(&mut self, [x, y]: Point, charge: f32) {
        for lane in 0..LEAF_SIZE {
            let dx = self.x[lane] - x;
            let dy = self.y[lane] - y;
            let factor = charge / (dx * dx + dy * dy + SOFTENING);
            self.force_x[lane] += dx * factor;
            self.force_y[lane] += dy * factor;
        }
    }
}
