//! The distances of the agents from the leaders, and the ratio r that the bounds on timeouts use.

use crate::graph::{Adjacency, Agent, BreadthFirstSearch, Graph};

/// Returns r: the minimum, over the followers, of the share of a follower's arcs that join it to an agent nearer
/// to a leader. It is 1 if there is no follower. Takes O(n + m).
///
/// `distances` has each agent's distance from the nearest leader, so the leaders are the agents at distance 0.
/// Every agent must be connected to a leader.
pub(crate) fn compute_least_nearer_share(adjacency: &Adjacency, distances: &[u32]) -> f64 {
    (0..adjacency.node_count())
        .map(|agent| compute_nearer_share(adjacency, distances, agent))
        .fold(1.0, f64::min)
}

/// Returns the share of the arcs of `agent` that join it to an agent nearer to a leader, or 1 for a leader.
fn compute_nearer_share(adjacency: &Adjacency, distances: &[u32], agent: Agent) -> f64 {
    let distance = distances[agent as usize];
    if distance == 0 {
        return 1.0;
    }
    let neighbours = adjacency.neighbours(agent);
    let nearer_count =
        neighbours.iter().filter(|&&neighbour| distances[neighbour as usize] < distance).count();
    nearer_count as f64 / neighbours.len() as f64
}

/// A resumable breadth-first search from the leaders, which computes r as it goes.
#[derive(Clone, Debug)]
pub(super) struct LeaderDistances {
    /// `None` in an implicit clique, where every distance is at most 1.
    search: Option<BreadthFirstSearch>,
    /// r, as [`compute_least_nearer_share`] defines it, over the agents visited so far.
    least_nearer_share: f64,
}

impl LeaderDistances {
    /// Prepares the search in `graph` without its `crashed_count` crashed agents. `leaders` is not empty.
    ///
    /// In an implicit clique it is complete at once, since every follower is a neighbour of every leader.
    pub fn new(graph: &Graph, leaders: Vec<Agent>, crashed_count: usize) -> Self {
        if !graph.is_implicit_clique() {
            return Self {
                search: Some(BreadthFirstSearch::new(graph.node_count(), leaders)),
                least_nearer_share: 1.0,
            };
        }
        let neighbour_count = (graph.node_count() as usize - crashed_count).saturating_sub(1);
        Self { search: None, least_nearer_share: (leaders.len() as f64 / neighbour_count as f64).min(1.0) }
    }

    /// Returns whether the search is complete, which the queries below require.
    pub fn is_done(&self) -> bool {
        self.search.as_ref().is_none_or(BreadthFirstSearch::is_done)
    }

    /// Follows about `arc_budget` arcs, and returns how many it followed.
    pub fn advance(&mut self, adjacency: &Adjacency, arc_budget: u64) -> u64 {
        let Some(search) = &mut self.search else { return 0 };
        search.advance(adjacency, arc_budget, |agent, distances| {
            self.least_nearer_share =
                self.least_nearer_share.min(compute_nearer_share(adjacency, distances, agent));
        })
    }

    /// r, as [`compute_least_nearer_share`] defines it.
    pub fn least_nearer_share(&self) -> f64 {
        self.least_nearer_share
    }

    /// D, the greatest distance of an agent from its nearest leader.
    pub fn max_distance(&self) -> u32 {
        self.search.as_ref().map_or(1, BreadthFirstSearch::depth)
    }

    /// Returns the least distance of an agent that satisfies `predicate`, or [`Self::max_distance`] if none does.
    pub fn find_min_distance(&self, predicate: impl Fn(Agent) -> bool) -> u32 {
        let Some(search) = &self.search else { return self.max_distance() };
        let nearest = search.order().iter().find(|&&agent| predicate(agent));
        nearest.map_or(self.max_distance(), |&agent| search.distances()[agent as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Generator;

    #[test]
    fn incremental_and_direct_shares_equal_the_exact_values() {
        for (generator, leaders, expected) in [
            ("star:6", vec![0], 1.0),
            ("path:5", vec![0], 0.5),
            ("complete:5", vec![2], 0.25),
            ("complete:5", vec![1, 2, 3], 0.75),
            ("complete:41", vec![1, 2], 0.05),
            ("ring:6", vec![0, 2, 4], 1.0),
        ] {
            let graph = generator.parse::<Generator>().unwrap().build().unwrap().graph;
            let adjacency = graph.to_adjacency();
            let mut search = BreadthFirstSearch::new(graph.node_count(), leaders.clone());
            search.finish(&adjacency);
            let mut distances = LeaderDistances::new(&graph, leaders, 0);
            while !distances.is_done() {
                distances.advance(&adjacency, 1);
            }
            assert_eq!(distances.least_nearer_share(), expected, "{generator}");
            assert_eq!(compute_least_nearer_share(&adjacency, search.distances()), expected, "{generator}");
        }
    }
}
