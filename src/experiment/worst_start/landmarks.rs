//! The agents that are extreme in a graph, where an exceptional state is likely to last longest.

use std::cmp::Reverse;

use crate::graph::{Adjacency, Agent, BreadthFirstSearch, Pair, Population};

/// Extreme agents of one population.
pub(super) struct Landmarks {
    /// Two distant agents; two with the fewest arcs; two that initiate least; and two that respond least.
    pub pairs: Vec<Pair>,
    /// The agents of `pairs`, one with the most arcs, and those with the smallest and the largest identifier.
    pub agents: Vec<Agent>,
}

impl Landmarks {
    /// Finds them in O(n + m). `adjacency` is that of `population`.
    pub fn new(population: &Population, adjacency: &Adjacency) -> Self {
        let node_count = population.graph.node_count();
        let arc_counts = population.graph.count_arcs_by_role(|_| true);
        let [out_degrees, in_degrees] =
            [0, 1].map(|role| arc_counts.iter().map(|counts| counts[role]).collect());
        let degrees: Vec<u32> = (0..node_count).map(|agent| adjacency.degree(agent) as u32).collect();
        let equal_keys = vec![0; node_count as usize];
        let keys = [&equal_keys, &degrees, &out_degrees, &in_degrees];
        let pairs = keys.map(|keys| find_distant_pair(adjacency, keys)).to_vec();

        let mut agents = pairs.concat();
        agents.extend((0..node_count).max_by_key(|&agent| degrees[agent as usize]));
        agents.extend((0..node_count).min_by_key(|&agent| population.get_id(agent)));
        agents.extend((0..node_count).max_by_key(|&agent| population.get_id(agent)));
        Self { pairs, agents }
    }
}

/// Returns the two agents with the smallest `keys`. A double sweep breaks ties in favour of distance.
fn find_distant_pair(adjacency: &Adjacency, keys: &[u32]) -> Pair {
    let find_partner = |source: Agent| {
        let distances = BreadthFirstSearch::from_agent(adjacency, source).into_distances();
        let others = (0..adjacency.node_count()).filter(|&agent| agent != source);
        let partner = others.min_by_key(|&agent| (keys[agent as usize], Reverse(distances[agent as usize])));
        partner.expect("a population has two agents")
    };
    let first = find_partner(find_partner(0));
    [first, find_partner(first)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;

    #[test]
    fn pairs_are_the_ends_of_a_path_and_the_sinks() {
        let arcs = vec![[0, 1], [0, 2], [3, 2], [3, 4], [5, 4]];
        let population = Population::from(Graph::new(6, arcs, true).unwrap());
        let mut pairs = Landmarks::new(&population, &population.graph.to_adjacency()).pairs;
        pairs.iter_mut().for_each(|pair| pair.sort());
        assert_eq!(pairs, [[1, 5], [1, 5], [1, 4], [0, 5]]);
    }
}
