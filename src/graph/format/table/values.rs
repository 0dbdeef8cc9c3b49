//! Removes the rows whose value says that they are no edge: the zeros of a matrix in long form, and what a dynamic
//! KONECT file deletes.

use std::collections::{HashMap, HashSet};

use super::frame::Evidence;
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::listed_edges::ListedEdges;
use crate::graph::sort_ends;
use crate::graph::{Agent, Graph};

/// A graph with fewer pairs than this is complete too often by chance.
const MIN_COMPLETE_PAIRS: usize = 6;

/// Counts the edges with the weight 0.
pub(super) fn count_zeros(edges: &ListedEdges) -> usize {
    (0..edges.pairs.len()).filter(|&index| edges.get_weight(index) == 0.0).count()
}

fn is_present(weight: f64) -> bool {
    weight != 0.0 && !weight.is_nan()
}

/// Counts the distinct pairs of different nodes among the edges of `builder`, as ordered pairs if `is_ordered`.
fn count_pairs(builder: &GraphBuilder, is_ordered: bool) -> usize {
    Graph::new(builder.node_count(), builder.edges.pairs.clone(), is_ordered)
        .map_or(0, |graph| graph.edge_count() as usize)
}

fn lists_every_ordered_pair(builder: &GraphBuilder) -> bool {
    let node_count = u64::from(builder.node_count());
    let pair_count = node_count * node_count.saturating_sub(1);
    builder.edge_count() as u64 >= pair_count && count_pairs(builder, true) as u64 == pair_count
}

/// Returns whether the rows are the entries of a matrix, so that a zero is no edge.
///
/// That is certain if every pair has a row, and possible if every value is 0 or 1.
pub(super) fn compute_long_matrix_evidence(builder: &GraphBuilder) -> Evidence {
    let edges = &builder.edges;
    let weights = || (0..edges.pairs.len()).map(|index| edges.get_weight(index));
    if weights().all(is_present) || !edges.times.is_empty() {
        return Evidence::None;
    }
    if builder.node_count() > 2 && lists_every_ordered_pair(builder) {
        return Evidence::Certain;
    }
    if count_zeros(edges) == 0 {
        return Evidence::None;
    }
    let node_count = u64::from(builder.node_count());
    let [source_count, target_count] =
        [0, 1].map(|end| edges.pairs.iter().map(|pair| pair[end]).collect::<HashSet<Agent>>().len() as u64);
    let pair_count = count_pairs(builder, false);
    let is_triangle = 2 * pair_count as u64 == node_count * (node_count - 1);
    let is_rectangle =
        source_count.min(target_count) > 1 && edges.pairs.len() as u64 == source_count * target_count;
    if pair_count >= MIN_COMPLETE_PAIRS && (is_triangle || is_rectangle) {
        Evidence::Certain
    } else if weights().all(|weight| weight == 0.0 || weight == 1.0) {
        Evidence::Possible
    } else {
        Evidence::None
    }
}

/// Removes the entries that are zero or missing. If every ordered pair has a row, each entry is an arc.
pub(super) fn drop_absent_entries(builder: &mut GraphBuilder) {
    if lists_every_ordered_pair(builder) {
        builder.set_matrix_direction();
    }
    let edges = &mut builder.edges;
    let present: Vec<usize> =
        (0..edges.pairs.len()).filter(|&index| is_present(edges.get_weight(index))).collect();
    edges.retain(&present);
}

/// Keeps each edge whose last event adds it, and returns the number of the others. A negative weight removes an edge.
pub(super) fn apply_removals(builder: &mut GraphBuilder) -> usize {
    let edges = &mut builder.edges;
    let mut last_events = HashMap::new();
    for (index, &arc) in edges.pairs.iter().enumerate() {
        let pair = if builder.is_directed { arc } else { sort_ends(arc) };
        let last = last_events.entry(pair).or_insert(index);
        if edges.times.get(index) >= edges.times.get(*last) {
            *last = index;
        }
    }
    let mut additions: Vec<usize> =
        last_events.values().copied().filter(|&index| !edges.get_weight(index).is_sign_negative()).collect();
    additions.sort_unstable();
    edges.retain(&additions);
    last_events.len() - additions.len()
}
