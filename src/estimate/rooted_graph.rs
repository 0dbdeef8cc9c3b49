//! A population's graph with one agent fixed as the leader.

use std::rc::Rc;

use crate::graph::{Adjacency, Agent, BreadthFirstSearch, Graph, Pair};
use crate::rng::SeededRng;

/// Interactions per edge, beyond two for each unit of depth, after which deficits no longer depend on their past.
/// An edge stays unused for this long with probability e⁻¹⁶.
const MIXING_MARGIN: u64 = 16;

/// A graph, its leader, and each agent's distance from the leader.
///
/// Timers and viruses cross an arc in both directions, so a step is a uniform draw from `edges`.
pub(super) struct RootedGraph {
    /// Sorted. On a directed graph these are the arcs.
    pub edges: Rc<[Pair]>,
    pub adjacency: Rc<Adjacency>,
    pub is_directed: bool,
    pub leader: Agent,
    /// From the leader, by agent.
    pub distances: Vec<u32>,
    /// The greatest distance from the leader.
    pub depth: u32,
}

/// The numbers of edges at two neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PairEdgeCounts {
    /// Edges that join the two: 1, or 2 for opposite arcs.
    pub inner: u32,
    /// Edges at either, with the inner ones counted once.
    pub incident: u32,
}

impl RootedGraph {
    /// Takes O(n + m). `graph` must be connected and listable.
    pub fn new(graph: &Graph, leader: Agent) -> Self {
        let edges: Rc<[Pair]> = graph.iterate_edges().collect();
        let adjacency = Adjacency::from_edges(graph.node_count(), &edges);
        Self::from_parts(edges, Rc::new(adjacency), graph.is_directed(), leader)
    }

    /// Returns the same graph with another leader. Takes O(n + m).
    pub fn with_leader(&self, leader: Agent) -> Self {
        Self::from_parts(self.edges.clone(), self.adjacency.clone(), self.is_directed, leader)
    }

    fn from_parts(edges: Rc<[Pair]>, adjacency: Rc<Adjacency>, is_directed: bool, leader: Agent) -> Self {
        let search = BreadthFirstSearch::from_agent(&adjacency, leader);
        let distances = search.distances().to_vec();
        Self { edges, adjacency, is_directed, leader, distances, depth: search.depth() }
    }

    pub fn node_count(&self) -> usize {
        self.distances.len()
    }

    /// Returns the number of edges, which is m/2 on an undirected graph.
    pub fn edge_count(&self) -> f64 {
        self.edges.len() as f64
    }

    /// Draws the edge of one step.
    #[inline]
    pub fn draw_edge(&self, rng: &mut SeededRng) -> Pair {
        self.edges[rng.sample_below(self.edges.len() as u32) as usize]
    }

    pub fn agents(&self) -> impl Iterator<Item = Agent> + use<> {
        0..self.node_count() as Agent
    }

    pub fn followers(&self) -> impl Iterator<Item = Agent> {
        self.agents().filter(|&agent| agent != self.leader)
    }

    #[inline]
    pub fn neighbours(&self, agent: Agent) -> &[Agent] {
        self.adjacency.neighbours(agent)
    }

    #[inline]
    pub fn degree(&self, agent: Agent) -> u32 {
        self.neighbours(agent).len() as u32
    }

    /// Takes O(n).
    pub fn compute_max_degree(&self) -> u32 {
        self.agents().map(|agent| self.degree(agent)).max().unwrap_or(1)
    }

    /// Returns the distance of `agent` from the leader.
    #[inline]
    pub fn distance(&self, agent: Agent) -> u32 {
        self.distances[agent as usize]
    }

    /// Returns the edges between two followers, which are those on which a timer can reach zero.
    pub fn follower_edges(&self) -> impl Iterator<Item = Pair> {
        self.edges.iter().copied().filter(|edge| !edge.contains(&self.leader))
    }

    /// Returns whether the graph has the edge from `pair[0]` to `pair[1]` as it is stored. Takes O(log m).
    pub fn has_edge(&self, pair: Pair) -> bool {
        self.edges.binary_search(&pair).is_ok()
    }

    /// Counts the edges at two agents, which must be neighbours.
    pub fn count_pair_edges(&self, [first, second]: Pair) -> PairEdgeCounts {
        let has_both_arcs =
            self.is_directed && self.has_edge([first, second]) && self.has_edge([second, first]);
        let inner = if has_both_arcs { 2 } else { 1 };
        PairEdgeCounts { inner, incident: self.degree(first) + self.degree(second) - inner }
    }

    /// Returns the probability that an interaction of the leader decrements its shield. On an undirected graph
    /// only the initiator's is decremented.
    pub fn decrement_probability(&self) -> f64 {
        if self.is_directed { 1.0 } else { 0.5 }
    }

    /// Returns the probability that a step decrements the leader's shield, times the number of edges.
    pub fn decrement_rate(&self) -> f64 {
        self.decrement_probability() * f64::from(self.degree(self.leader))
    }

    /// Returns the number of steps after which the deficits no longer depend on their earlier values.
    pub fn mixing_steps(&self) -> u64 {
        self.edges.len() as u64 * (2 * u64::from(self.depth) + MIXING_MARGIN)
    }
}

#[cfg(test)]
impl RootedGraph {
    /// Builds the graph of a generator such as `ring:6`.
    pub fn from_generator(generator: &str, leader: Agent) -> Self {
        Self::new(&generator.parse::<crate::graph::Generator>().unwrap().build().unwrap().graph, leader)
    }
}
