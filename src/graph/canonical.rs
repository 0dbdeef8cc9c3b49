//! [`Graph`]: a set of edges in canonical form, which is either listed or implicit.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clique::{count_pairs, get_pair, iterate_pairs};
use super::{Adjacency, Agent, GraphError, Pair, check_size};
use crate::limits::MAX_EDGES;

/// A clique of more agents than this is implicit. Its edges would also be too dense to draw.
const MAX_LISTED_CLIQUE_SIZE: u32 = 36;

/// A simple graph in canonical form, which does not depend on the order in which its edges were given.
///
/// A graph of more than 36 agents whose edges are exactly the pairs `[a, b]` with `a < b` is an *implicit clique*,
/// however it was built. It stores no edges, and may have more than [`MAX_EDGES`]. If it is undirected, it is the
/// complete graph. Cloning a graph takes O(1).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    node_count: u32,
    /// Sorted. Empty in an implicit clique.
    listed_edges: Arc<Vec<Pair>>,
    is_implicit_clique: bool,
    is_directed: bool,
}

impl Graph {
    /// Builds a graph, dropping self-loops and repeated edges. Takes O(m log m).
    ///
    /// Fails if an end of an edge is not below `node_count`, or if the size exceeds the limits.
    pub fn new(node_count: u32, mut edges: Vec<Pair>, is_directed: bool) -> Result<Self, GraphError> {
        if let Some(&edge) = edges.iter().find(|[a, b]| *a.max(b) >= node_count) {
            return Err(GraphError::UnknownAgent { edge, nodes: node_count });
        }
        edges.retain(|[a, b]| a != b);
        if !is_directed {
            for edge in &mut edges {
                *edge = sort_ends(*edge);
            }
        }
        edges.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        edges.dedup();
        check_size(node_count.into(), edges.len() as u128)?;
        if edges.len() as u64 == count_pairs(node_count) && edges.iter().all(|[a, b]| a < b) {
            return Self::new_clique(node_count, is_directed);
        }
        Ok(Self { node_count, listed_edges: edges.into(), is_implicit_clique: false, is_directed })
    }

    /// Builds the graph whose edges are the pairs `[a, b]` with `a < b`, in O(1).
    ///
    /// Fails if `node_count` exceeds the limit.
    pub fn new_clique(node_count: u32, is_directed: bool) -> Result<Self, GraphError> {
        check_size(node_count.into(), 0)?;
        let is_implicit_clique = node_count > MAX_LISTED_CLIQUE_SIZE;
        let edges = if is_implicit_clique { Vec::new() } else { iterate_pairs(0..node_count).collect() };
        Ok(Self { node_count, listed_edges: edges.into(), is_implicit_clique, is_directed })
    }

    /// Returns n, the number of agents.
    pub fn node_count(&self) -> u32 {
        self.node_count
    }

    /// Returns whether the graph has an edge for each pair of agents, and stores none of them.
    pub fn is_implicit_clique(&self) -> bool {
        self.is_implicit_clique
    }

    /// Returns the number of edges, which is less than 2^39.
    pub fn edge_count(&self) -> u64 {
        if self.is_implicit_clique { count_pairs(self.node_count) } else { self.listed_edges.len() as u64 }
    }

    /// Returns the edges in sorted order. An undirected edge occurs once, with its smaller end first.
    ///
    /// Call [`Self::check_listable`] before consuming them all.
    pub fn iterate_edges(&self) -> impl Iterator<Item = Pair> {
        let clique_size = if self.is_implicit_clique { self.node_count } else { 0 };
        self.listed_edges.iter().copied().chain(iterate_pairs(0..clique_size))
    }

    /// Returns the edges that are stored, which are also those that are drawn: none in an implicit clique, and
    /// otherwise all of [`Self::iterate_edges`].
    pub fn listed_edges(&self) -> &[Pair] {
        &self.listed_edges
    }

    /// Returns item `index` of [`Self::iterate_edges`] in O(1).
    pub fn get_edge(&self, index: u64) -> Pair {
        if self.is_implicit_clique {
            get_pair(self.node_count, index)
        } else {
            self.listed_edges[index as usize]
        }
    }

    /// Checks that the edges are few enough to list. Only an implicit clique can fail.
    pub fn check_listable(&self) -> Result<(), GraphError> {
        if self.edge_count() > MAX_EDGES { Err(GraphError::NotListable(self.edge_count())) } else { Ok(()) }
    }

    /// Collects [`Self::iterate_edges`], or fails as [`Self::check_listable`] does.
    pub fn list_edges(&self) -> Result<Vec<Pair>, GraphError> {
        self.check_listable()?;
        Ok(self.iterate_edges().collect())
    }

    /// Returns whether [`Self::iterate_edges`] is the same for `other`, which has as many agents.
    pub(crate) fn has_same_edges(&self, other: &Self) -> bool {
        self.is_implicit_clique == other.is_implicit_clique && self.listed_edges == other.listed_edges
    }

    /// Returns whether each edge is one arc, rather than two.
    pub fn is_directed(&self) -> bool {
        self.is_directed
    }

    /// Converts to a directed or an undirected graph.
    ///
    /// An undirected edge becomes the arc from its smaller end, since the canonical form does not keep the order
    /// in which the ends were written. To keep that order, choose the direction when the graph is built.
    pub fn with_direction(self, is_directed: bool) -> Self {
        if is_directed || !self.is_directed || self.is_implicit_clique {
            return Self { is_directed, ..self };
        }
        Self::new(self.node_count, Arc::unwrap_or_clone(self.listed_edges), false)
            .expect("the edge count does not grow")
    }

    /// Returns the graph that the distinct `agents` induce, renumbered in the order given. Takes O(n + m log m), or
    /// O(n) for an implicit clique, whose `agents` must be ascending if it is directed and not listable.
    pub(super) fn select_agents(&self, agents: &[Agent]) -> Self {
        let node_count = agents.len() as u32;
        let subgraph = if self.is_implicit_clique && (!self.is_directed || agents.is_sorted()) {
            Self::new_clique(node_count, self.is_directed)
        } else {
            let mut new_indices = vec![None; self.node_count as usize];
            for (new_index, &agent) in (0..).zip(agents) {
                new_indices[agent as usize] = Some(new_index);
            }
            let renumber = |[a, b]: Pair| Some([new_indices[a as usize]?, new_indices[b as usize]?]);
            Self::new(node_count, self.iterate_edges().filter_map(renumber).collect(), self.is_directed)
        };
        subgraph.expect("a subgraph is within the limits")
    }

    /// Returns whether the graph has `arc`. Takes O(log m).
    pub fn has_arc(&self, arc: Pair) -> bool {
        let edge @ [a, b] = self.normalize_edge(arc);
        if self.is_implicit_clique {
            a < b && b < self.node_count
        } else {
            self.listed_edges.binary_search(&edge).is_ok()
        }
    }

    /// Returns whether the graph has arcs, and the reverse of each. Takes O(m log m) if it is listed, and else O(1).
    pub fn is_symmetric(&self) -> bool {
        self.edge_count() > 0
            && (!self.is_directed || self.iterate_edges().all(|[a, b]| self.has_arc([b, a])))
    }

    /// Returns `arc` in the form in which [`Self::iterate_edges`] would yield it.
    pub(crate) fn normalize_edge(&self, arc: Pair) -> Pair {
        if self.is_directed { arc } else { sort_ends(arc) }
    }

    /// Returns m, the number of arcs. An undirected edge counts twice.
    pub fn arc_count(&self) -> u64 {
        self.edge_count() * if self.is_directed { 1 } else { 2 }
    }

    /// Returns the number of agents plus the number of listed edges, to which the cost of a pass is proportional.
    pub fn element_count(&self) -> usize {
        self.node_count as usize + self.listed_edges.len()
    }

    /// Builds the neighbour lists in O([`Self::element_count`]). They are sorted if the graph is listed and undirected.
    pub fn to_adjacency(&self) -> Adjacency {
        if self.is_implicit_clique {
            Adjacency::from_clique(self.node_count)
        } else {
            Adjacency::from_edges(self.node_count, &self.listed_edges)
        }
    }

    /// Lists the arcs in sorted order, in which the scheduler indexes them. Takes O(n + m).
    ///
    /// # Panics
    ///
    /// If [`Self::check_listable`] fails.
    pub fn to_arcs(&self) -> Vec<Pair> {
        let edges = self.list_edges().expect("the caller has checked that the graph is listable");
        if self.is_directed {
            return edges;
        }
        let adjacency = Adjacency::from_edges(self.node_count, &edges);
        drop(edges);
        let mut arcs = Vec::with_capacity(self.arc_count() as usize);
        for a in 0..self.node_count {
            arcs.extend(adjacency.neighbours(a).iter().map(|&b| [a, b]));
        }
        arcs
    }

    /// Counts the unordered pairs of agents that have an arc in either direction. Takes O(log m) for each listed edge.
    pub fn count_adjacent_pairs(&self) -> u64 {
        let is_second_of_pair = |&&[a, b]: &&Pair| a > b && self.has_arc([b, a]);
        self.edge_count() - self.listed_edges.iter().filter(is_second_of_pair).count() as u64
    }
}

/// Returns the pair with its smaller agent first.
pub(crate) fn sort_ends([a, b]: Pair) -> Pair {
    [a.min(b), a.max(b)]
}
