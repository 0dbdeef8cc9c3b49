//! The scheduler's distribution over arcs. Every part of the checker takes the probability of an arc from here.

use crate::graph::{Graph, Pair};
use crate::protocol::Probability;

/// An arc, with the probability that a step draws it.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScheduledArc {
    pub agents: Pair,
    pub probability: Probability,
}

/// Returns every arc of `graph` in sorted order. The probabilities sum to 1.
pub(super) fn list_arcs(graph: &Graph) -> Vec<ScheduledArc> {
    let probability = get_uniform_probability(graph);
    graph.to_arcs().into_iter().map(|agents| ScheduledArc { agents, probability }).collect()
}

/// Two adjacent agents, with the probability of the arc from the first to the second and of its reverse.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScheduledEdge {
    pub agents: Pair,
    /// Positive.
    pub forward_probability: f64,
    /// 0 if there is no such arc.
    pub backward_probability: f64,
}

/// Returns the arcs of `graph`, with each pair of opposite ones as one edge.
pub(super) fn list_edges(graph: &Graph) -> Vec<ScheduledEdge> {
    let arcs = list_arcs(graph);
    let mut edges = Vec::new();
    for &ScheduledArc { agents: [source, target], probability } in &arcs {
        let reverse_index = arcs.binary_search_by_key(&[target, source], |arc| arc.agents).ok();
        if source < target || reverse_index.is_none() {
            edges.push(ScheduledEdge {
                agents: [source, target],
                forward_probability: round_probability(probability),
                backward_probability: reverse_index
                    .map_or(0.0, |index| round_probability(arcs[index].probability)),
            });
        }
    }
    edges
}

/// Returns the probability of each arc if every permutation of the agents preserves the distribution.
pub(super) fn find_symmetric_probability(graph: &Graph) -> Option<Probability> {
    let node_count = u64::from(graph.node_count());
    let is_complete = graph.arc_count() == node_count * (node_count - 1);
    is_complete.then(|| get_uniform_probability(graph))
}

fn get_uniform_probability(graph: &Graph) -> Probability {
    Probability { numerator: 1, denominator: graph.arc_count().into() }
}

/// Returns the nearest `f64` to `probability`.
pub(super) fn round_probability(probability: Probability) -> f64 {
    probability.numerator as f64 / probability.denominator as f64
}
