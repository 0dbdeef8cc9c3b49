//! Groups of agents that are interchangeable as the leader.

use std::collections::HashSet;

use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Agent;
use crate::rng::mix_bits;
use crate::work::WorkMeter;

/// The product of agents and edges beyond which they are not compared one by one.
const MAX_COMPARISON_SIZE: usize = 10_000_000;
/// The work for one agent or edge in one round of colour refinement.
const REFINEMENT_WORK: u64 = 3;

/// Returns one agent of each group, with the leader of `graph` first, or `None` if the graph is too large.
///
/// Two agents are in one group if colour refinement cannot tell the graphs that they lead apart. That includes all
/// agents that an automorphism exchanges, and the proved bounds within a group are equal.
pub(super) async fn find_representatives(graph: &RootedGraph, meter: &WorkMeter) -> Option<Vec<Agent>> {
    let agents = remove_twins(graph);
    if agents.len() * graph.edges.len() > MAX_COMPARISON_SIZE {
        return None;
    }
    let mut signatures = HashSet::new();
    let mut representatives = Vec::new();
    for agent in agents {
        if signatures.insert(compute_signature(&graph.with_leader(agent), meter).await) {
            representatives.push(agent);
        }
    }
    Some(representatives)
}

/// Returns the agents, leader first, without those that have the same other neighbours as an earlier one. This takes
/// O(n + m), and reduces a star or a clique of any size.
fn remove_twins(graph: &RootedGraph) -> Vec<Agent> {
    let mut open_neighbourhoods = HashSet::new();
    let mut closed_neighbourhoods = HashSet::new();
    let is_new = |&agent: &Agent| {
        let hash = sum_hashes(graph.neighbours(agent).iter().map(|&neighbour| neighbour.into()));
        let is_open_new = open_neighbourhoods.insert(hash);
        let is_closed_new = closed_neighbourhoods.insert(hash.wrapping_add(mix_bits(agent.into())));
        is_open_new && is_closed_new
    };
    std::iter::once(graph.leader).chain(graph.followers()).filter(is_new).collect()
}

/// Returns a hash of a multiset.
fn sum_hashes(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(0, |sum, value| sum.wrapping_add(mix_bits(value)))
}

/// Returns a hash of the stable colouring that colour refinement reaches from the distances to the leader.
async fn compute_signature(graph: &RootedGraph, meter: &WorkMeter) -> u64 {
    let mut colours: Vec<u64> = graph.distances.iter().map(|&distance| distance.into()).collect();
    let mut colour_count = graph.depth as usize + 1;
    loop {
        let refine = |agent: Agent| {
            let neighbour_colours =
                graph.neighbours(agent).iter().map(|&neighbour| colours[neighbour as usize]);
            mix_bits(colours[agent as usize] ^ mix_bits(sum_hashes(neighbour_colours)))
        };
        colours = graph.agents().map(refine).collect();
        meter.spend(REFINEMENT_WORK * (graph.node_count() + graph.edges.len()) as u64).await;
        let next_count = colours.iter().collect::<HashSet<_>>().len();
        if next_count == colour_count {
            return sum_hashes(colours.into_iter());
        }
        colour_count = next_count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::work::run_to_completion;

    #[test]
    fn representatives_are_one_agent_of_each_orbit() {
        let cases = [
            ("ring:9", 1),
            ("complete:300", 1),
            ("star:20000", 2),
            ("path:7", 4),
            ("grid:4x4", 3),
            ("lollipop:6,4", 6),
        ];
        for (generator, orbit_count) in cases {
            let graph = RootedGraph::from_generator(generator, 1);
            let representatives =
                run_to_completion(async |meter| find_representatives(&graph, meter).await).unwrap();
            assert_eq!((representatives.len(), representatives[0]), (orbit_count, 1), "{generator}");
        }
    }
}
