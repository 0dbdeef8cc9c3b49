//! Resumable multi-source breadth-first search.

use super::{Adjacency, Agent};

/// Computes each agent's distance from a set of sources, ignoring the direction of arcs.
///
/// A complete search takes O(n + m), or O(n) on a clique, and can be split over several calls of [`Self::advance`].
#[derive(Clone, Debug)]
pub struct BreadthFirstSearch {
    distances: Vec<u32>,
    /// The agents in order of discovery. Those from `visited_count` on are the queue.
    order: Vec<Agent>,
    visited_count: usize,
}

impl BreadthFirstSearch {
    /// The distance of an agent that has not been reached.
    pub const UNREACHED: u32 = u32::MAX;

    /// Prepares a search of a graph with `node_count` agents. `sources` must be distinct.
    pub fn new(node_count: u32, mut sources: Vec<Agent>) -> Self {
        let mut distances = vec![Self::UNREACHED; node_count as usize];
        for &source in &sources {
            distances[source as usize] = 0;
        }
        sources.reserve_exact(node_count as usize - sources.len());
        Self { distances, order: sources, visited_count: 0 }
    }

    /// Runs a complete search from `source`.
    pub fn from_agent(adjacency: &Adjacency, source: Agent) -> Self {
        let mut search = Self::new(adjacency.node_count(), vec![source]);
        search.finish(adjacency);
        search
    }

    /// Searches from `sources`, then from the lowest unreached agent, until every agent is reached.
    ///
    /// Each such agent has distance 0, and is followed in [`Self::order`] by the rest of its component.
    /// `visit` receives each agent and the search, once all of that agent's neighbours have been reached.
    pub(crate) fn traverse_all_components(
        adjacency: &Adjacency,
        sources: Vec<Agent>,
        mut visit: impl FnMut(Agent, &Self),
    ) {
        let get_neighbours = |agent| adjacency.neighbours(agent);
        let mut search = Self::new(adjacency.node_count(), sources);
        search.advance_with(get_neighbours, u64::MAX, &mut visit);
        for root in 0..adjacency.node_count() {
            if search.distances[root as usize] == Self::UNREACHED {
                search.distances[root as usize] = 0;
                search.order.push(root);
                search.advance_with(get_neighbours, u64::MAX, &mut visit);
            }
        }
    }

    /// Visits agents until the search is done or about `budget` units are spent, and returns the units spent.
    ///
    /// Each agent and each arc costs one unit. `visit` receives each agent and the distance array, in which
    /// the distances of all of that agent's neighbours are final.
    pub fn advance(
        &mut self,
        adjacency: &Adjacency,
        budget: u64,
        mut visit: impl FnMut(Agent, &[u32]),
    ) -> u64 {
        self.advance_with(
            |agent| adjacency.neighbours(agent),
            budget,
            |agent, search| visit(agent, &search.distances),
        )
    }

    /// Like [`Self::advance`], on the graph whose neighbour lists `get_neighbours` returns.
    ///
    /// `visit` receives the whole search instead of its distances.
    pub(crate) fn advance_with<'a>(
        &mut self,
        get_neighbours: impl Fn(Agent) -> &'a [Agent],
        budget: u64,
        mut visit: impl FnMut(Agent, &Self),
    ) -> u64 {
        let mut spent = 0;
        while spent < budget && !self.is_done() {
            let agent = self.order[self.visited_count];
            self.visited_count += 1;
            let next_distance = self.distances[agent as usize] + 1;
            let neighbours = get_neighbours(agent);
            let has_reached_all = self.order.len() == self.distances.len();
            for &neighbour in if has_reached_all { &[] } else { neighbours } {
                if self.distances[neighbour as usize] == Self::UNREACHED {
                    self.distances[neighbour as usize] = next_distance;
                    self.order.push(neighbour);
                }
            }
            visit(agent, self);
            spent += 1 + neighbours.len() as u64;
        }
        spent
    }

    /// Runs the search to completion, and returns the units spent as [`Self::advance`] does.
    pub(crate) fn finish(&mut self, adjacency: &Adjacency) -> u64 {
        self.advance(adjacency, u64::MAX, |_, _| {})
    }

    /// Returns whether every reachable agent has been visited.
    pub fn is_done(&self) -> bool {
        self.visited_count == self.order.len()
    }

    /// Returns each agent's distance from the nearest source, or [`Self::UNREACHED`].
    pub fn distances(&self) -> &[u32] {
        &self.distances
    }

    /// Returns [`Self::distances`] without copying them.
    pub(crate) fn into_distances(self) -> Vec<u32> {
        self.distances
    }

    /// Returns the agents reached so far, in order of discovery.
    pub fn order(&self) -> &[Agent] {
        &self.order
    }

    /// Returns the distance of the last agent reached, which is the greatest so far.
    pub fn depth(&self) -> u32 {
        self.order.last().map_or(0, |&agent| self.distances[agent as usize])
    }
}
