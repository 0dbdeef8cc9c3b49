//! The edges as a file lists them, and their reduction to a simple graph with weights and contacts.

use super::imported::{Contact, ImportedGraph};
use crate::graph::adjacency::compute_row_offsets;
use crate::graph::{Graph, GraphError, Pair};

/// The weight of an edge for which the file gives none.
const DEFAULT_WEIGHT: f64 = 1.0;

/// Edges with their self-loops and repeats, in the order of the file.
#[derive(Debug, Default)]
pub(super) struct ListedEdges {
    /// The source and the target of each edge.
    pub pairs: Vec<Pair>,
    /// Whether each edge is an arc, if it declares that itself.
    directions: Vec<Option<bool>>,
    /// The weights up to the last one that is not the default. NaN stands for a missing value.
    weights: Vec<f64>,
    /// The time of each edge, or nothing.
    pub times: Vec<f64>,
}

/// What decides whether a graph is directed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DirectionRule {
    /// The direction of each edge that does not declare its own.
    pub is_directed_by_default: bool,
    /// Whether the graph stays directed even if every arc has its reverse.
    pub is_binding: bool,
    /// The user's choice, which overrides the file.
    pub requested: Option<bool>,
}

impl ListedEdges {
    /// Appends an edge with the default weight.
    pub fn push(&mut self, pair: Pair, directed: Option<bool>) {
        self.pairs.push(pair);
        self.directions.push(directed);
    }

    /// Sets the weight of the last edge.
    pub fn set_last_weight(&mut self, weight: f64) {
        if weight != DEFAULT_WEIGHT || self.weights.len() == self.pairs.len() {
            self.weights.resize(self.pairs.len() - 1, DEFAULT_WEIGHT);
            self.weights.push(weight);
        }
    }

    /// Returns the weight of the edge at `index`, which is NaN if its value is missing.
    pub fn get_weight(&self, index: usize) -> f64 {
        self.weights.get(index).copied().unwrap_or(DEFAULT_WEIGHT)
    }

    /// Keeps the edges at the ascending `indices`, without their times.
    pub fn retain(&mut self, indices: &[usize]) {
        let mut retained = Self::default();
        for &index in indices {
            retained.push(self.pairs[index], self.directions[index]);
            retained.set_last_weight(self.get_weight(index));
        }
        *self = retained;
    }

    /// Returns whether the file declares any arc.
    pub fn has_arcs(&self, rule: DirectionRule) -> bool {
        if self.pairs.is_empty() {
            return rule.is_directed_by_default;
        }
        self.directions.iter().any(|directed| directed.unwrap_or(rule.is_directed_by_default))
    }

    /// Returns the simple graph on `node_count` agents, with its weights, its contacts and what was dropped.
    pub fn simplify(mut self, node_count: u32, rule: DirectionRule) -> Result<ImportedGraph, GraphError> {
        let has_arcs = self.has_arcs(rule);
        let is_directed = rule.requested.unwrap_or(has_arcs);
        let contacts = self.list_contacts();
        let self_loop_count = self.pairs.iter().filter(|[a, b]| a == b).count();
        let listed_count = self.pairs.len() - self_loop_count;
        let reversed_count =
            if is_directed && has_arcs { self.add_reverse_arcs(node_count, rule)? } else { 0 };

        let mut graph = Graph::new(node_count, self.pairs.clone(), is_directed)?;
        let repeated_edge_count = listed_count + reversed_count - graph.edge_count() as usize;
        if is_directed && rule.requested.is_none() && !rule.is_binding && graph.is_symmetric() {
            graph = graph.with_direction(false);
        }
        Ok(ImportedGraph {
            weights: self.sum_weights(&graph),
            written_arcs: if graph.is_directed() { Vec::new() } else { self.pairs },
            population: graph.into(),
            self_loop_count: self_loop_count as u64,
            // A repeated contact is kept, as a contact.
            repeated_edge_count: if contacts.is_some() { 0 } else { repeated_edge_count as u64 },
            contacts,
            ..ImportedGraph::default()
        })
    }

    /// Adds the reverse of each undirected edge of a mixed graph, and returns the number of distinct such edges.
    fn add_reverse_arcs(&mut self, node_count: u32, rule: DirectionRule) -> Result<usize, GraphError> {
        let listed_count = self.pairs.len();
        for index in 0..listed_count {
            if !self.directions[index].unwrap_or(rule.is_directed_by_default) {
                let [source, target] = self.pairs[index];
                self.push([target, source], Some(true));
                self.set_last_weight(self.get_weight(index));
            }
        }
        Ok(Graph::new(node_count, self.pairs[listed_count..].to_vec(), false)?.edge_count() as usize)
    }

    fn list_contacts(&self) -> Option<Vec<Contact>> {
        if self.times.is_empty() {
            return None;
        }
        let all_contacts = self.times.iter().zip(&self.pairs).map(|(&time, &arc)| Contact { time, arc });
        let mut contacts: Vec<Contact> = all_contacts.filter(|Contact { arc: [a, b], .. }| a != b).collect();
        contacts.sort_by(|first, second| first.time.total_cmp(&second.time));
        Some(contacts)
    }

    /// Returns the weight of each edge of `graph`, unless all that are listed have the default. Takes O(n + m log δ).
    fn sum_weights(&self, graph: &Graph) -> Option<Vec<f64>> {
        if self.weights.is_empty() {
            return None;
        }
        let edges: Vec<Pair> = graph.iterate_edges().collect();
        let first_edges = compute_row_offsets(graph.node_count(), edges.iter().map(|&[source, _]| source));
        let mut sums = vec![0.0; edges.len()];
        // Whether each edge is listed from its larger end, and whether from its smaller.
        let mut listed_directions = vec![[false; 2]; edges.len()];
        let mut is_weighted = false;
        for (index, &pair) in self.pairs.iter().enumerate() {
            let edge = graph.normalize_edge(pair);
            let range = first_edges[edge[0] as usize] as usize..first_edges[edge[0] as usize + 1] as usize;
            let Ok(rank) = edges[range.clone()].binary_search(&edge) else { continue };
            let weight =
                Some(self.get_weight(index)).filter(|weight| weight.is_finite()).unwrap_or(DEFAULT_WEIGHT);
            is_weighted |= weight != DEFAULT_WEIGHT;
            sums[range.start + rank] += weight;
            listed_directions[range.start + rank][usize::from(edge == pair)] = true;
        }
        let listing_count =
            if listed_directions.iter().all(|&listed| listed == [true; 2]) { 2.0 } else { 1.0 };
        is_weighted.then(|| sums.iter().map(|sum| (sum / listing_count).clamp(f64::MIN, f64::MAX)).collect())
    }
}
