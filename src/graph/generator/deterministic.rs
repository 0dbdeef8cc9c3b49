//! The edges of paths, lattices and hypercubes.

use std::ops::Range;

use crate::graph::{Agent, Pair};

/// Returns the edges of the path through `agents` in ascending order.
pub(super) fn build_path(agents: Range<Agent>) -> impl Iterator<Item = Pair> {
    agents.skip(1).map(|agent| [agent - 1, agent])
}

/// Returns the edges of a grid, or of a torus if `is_periodic`. Each points right or down.
pub(super) fn build_lattice(row_count: u32, column_count: u32, is_periodic: bool) -> Vec<Pair> {
    let mut edges = Vec::new();
    for row in 0..row_count {
        for column in 0..column_count {
            for (next_row, next_column) in [(row, column + 1), (row + 1, column)] {
                if is_periodic || (next_row < row_count && next_column < column_count) {
                    let neighbour = next_row % row_count * column_count + next_column % column_count;
                    edges.push([row * column_count + column, neighbour]);
                }
            }
        }
    }
    edges
}

/// Returns an edge for each pair of agents whose indices differ in one of `dimension` bits.
pub(super) fn build_hypercube(dimension: u32) -> Vec<Pair> {
    let pairs =
        (0..1 << dimension).flat_map(|agent| (0..dimension).map(move |bit| [agent, agent | 1 << bit]));
    pairs.filter(|[a, b]| a != b).collect()
}
