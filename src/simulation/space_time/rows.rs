//! The agents that a space-time diagram shows, in order of their distance from one agent.

use crate::graph::{Agent, BreadthFirstSearch, Population};

const MAX_ROW_COUNT: u64 = 200;

/// The agent of each row.
pub(super) struct RowOrder {
    /// The first is the origin. Of more than [`MAX_ROW_COUNT`] agents, these are evenly spaced in the order.
    pub agents: Vec<Agent>,
    /// The distance of each of `agents` from the origin, ignoring crashes and the direction of arcs.
    pub distances: Vec<u32>,
    /// The identifier of the origin.
    pub origin_id: i64,
}

impl RowOrder {
    /// Orders the agents of the connected `population` by their distance from `origin`. Takes O(n + m).
    pub fn new(population: &Population, origin: Agent) -> Self {
        let graph = &population.graph;
        let search = BreadthFirstSearch::from_agent(&graph.to_adjacency(), origin);
        let last_rank = u64::from(graph.node_count()) - 1;
        let last_row = last_rank.min(MAX_ROW_COUNT - 1);
        let agents: Vec<Agent> =
            (0..=last_row).map(|row| search.order()[(row * last_rank / last_row) as usize]).collect();
        let distances = agents.iter().map(|&agent| search.distances()[agent as usize]).collect();
        Self { agents, distances, origin_id: population.get_id(origin) }
    }

    pub fn origin(&self) -> Agent {
        self.agents[0]
    }

    pub fn max_distance(&self) -> u32 {
        self.distances[self.distances.len() - 1]
    }
}
