//! A partition of the edges between followers, with one class for each of the weakest candidate sets.
//!
//! Each class has splitting runs of its own, and their rates add up. In a single run, a set that is near the leader
//! would be displaced at low levels by one that is far from it, although it may dominate at high levels.

use std::collections::BTreeMap;

use super::candidate_set::CandidateSet;
use super::genealogy::compute_min_deficit;
use super::series::ReplicateSeries;
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Pair;

/// The number of classes. The last one takes all edges that are left.
pub(super) const MAX_CLASS_COUNT: usize = 3;

/// The edges that belong to one candidate set, and the replicates of the rate of timeouts on them.
pub(super) struct EdgeClass {
    /// The index of its candidate set.
    pub set_index: usize,
    /// In increasing order of [`compute_min_deficit`].
    pub edges: Vec<Pair>,
    /// By agent, whether an instance of the set contains it.
    pub is_member: Vec<bool>,
    /// The highest level that is simulated. Higher ones are extrapolated from it.
    pub top_level: u32,
    /// By target level.
    pub series: BTreeMap<u32, ReplicateSeries>,
}

/// Gives each edge between followers to the first of `sets` that contains it.
pub(super) fn partition_edges(graph: &RootedGraph, sets: &[CandidateSet], top_level: u32) -> Vec<EdgeClass> {
    let mut unassigned_edges: Vec<Pair> = graph.follower_edges().collect();
    let mut classes = Vec::new();
    for (set_index, set) in sets.iter().enumerate() {
        let mut is_member = vec![false; graph.node_count()];
        for &agent in set.instances.iter().flatten() {
            is_member[agent as usize] = true;
        }
        // An edge between two instances of a pair has both ends in the set too.
        let has_shape = |edge: Pair| {
            let counts = graph.count_pair_edges(edge);
            counts.inner == set.shape.inner_edge_count && counts.incident == set.shape.incident_edge_count
        };
        let contains = |edge: &Pair| {
            edge.iter().all(|&agent| is_member[agent as usize]) && (!set.is_pair() || has_shape(*edge))
        };
        if !unassigned_edges.iter().any(contains) {
            continue;
        }
        let is_last = classes.len() + 1 == MAX_CLASS_COUNT;
        let mut edges: Vec<Pair> =
            unassigned_edges.extract_if(.., |edge| is_last || contains(edge)).collect();
        edges.sort_by_key(|&edge| compute_min_deficit(graph, edge));
        classes.push(EdgeClass { set_index, edges, is_member, top_level, series: BTreeMap::new() });
    }
    classes
}
