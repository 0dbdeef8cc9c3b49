//! The leaders that have to be examined, with their proved bounds.

use super::symmetry::find_representatives;
use crate::estimate::bounds::{LeaderBounds, TermParameters, compute_floor_for_any_leader};
use crate::estimate::input::EstimateInput;
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Agent;
use crate::work::WorkMeter;

/// The edges that the recursions of the floors may visit, for all other leaders together.
const TOTAL_FLOOR_WORK: usize = 40_000_000;

/// One leader for each way in which the protocol can place it in the graph.
pub(in crate::estimate) struct LeaderCandidates<'a> {
    default_leader: &'a LeaderBounds,
    other_leaders: Vec<LeaderBounds>,
    /// `false` on a graph too large to list them all. There are then a few that are likely to be bad.
    pub is_complete: bool,
}

impl<'a> LeaderCandidates<'a> {
    pub async fn new(input: &'a EstimateInput, meter: &WorkMeter) -> Self {
        let default_leader = &input.default_leader;
        let graph = &default_leader.graph;
        let representatives =
            if input.is_anonymous() { find_representatives(graph, meter).await } else { Some(Vec::new()) };
        let is_complete = representatives.is_some();
        let mut agents = representatives.unwrap_or_else(|| list_extreme_agents(graph));
        agents.retain(|&agent| agent != graph.leader);
        let floor_work = TOTAL_FLOOR_WORK / agents.len().max(4);
        let mut other_leaders = Vec::new();
        for agent in agents {
            other_leaders.push(LeaderBounds::new(graph.with_leader(agent), floor_work));
            meter.spend(floor_work as u64).await;
        }
        Self { default_leader, other_leaders, is_complete }
    }

    /// Returns the candidates, with the agent of the smallest identifier first.
    pub fn iter(&self) -> impl Iterator<Item = &LeaderBounds> {
        std::iter::once(self.default_leader).chain(&self.other_leaders)
    }

    /// Returns the candidates in increasing order of their floors.
    pub fn sort_by_floor(&self, parameters: TermParameters) -> Vec<&LeaderBounds> {
        let mut leaders: Vec<_> =
            self.iter().map(|leader| (leader.compute_floor(parameters), leader)).collect();
        leaders.sort_by(|(left, _), (right, _)| left.total_cmp(right));
        leaders.into_iter().map(|(_, leader)| leader).collect()
    }

    /// Returns the logarithm of a floor that holds for every agent that can be elected.
    pub fn compute_floor(&self, parameters: TermParameters) -> f64 {
        if !self.is_complete {
            return compute_floor_for_any_leader(&self.default_leader.graph, parameters);
        }
        self.iter().map(|leader| leader.compute_floor(parameters)).fold(f64::INFINITY, f64::min)
    }
}

/// Returns the agent that is farthest from the leader, and the farthest of those with the least degree.
fn list_extreme_agents(graph: &RootedGraph) -> Vec<Agent> {
    let farthest = graph.agents().max_by_key(|&agent| graph.distance(agent));
    let least_connected =
        graph.agents().min_by_key(|&agent| (graph.degree(agent), graph.depth - graph.distance(agent)));
    let mut agents: Vec<Agent> = farthest.into_iter().chain(least_connected).collect();
    agents.dedup();
    agents
}
