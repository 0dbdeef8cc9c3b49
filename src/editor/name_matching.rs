//! Decides which agents of a document the names in an edited edge list refer to, including renamed ones.

use std::collections::{HashMap, VecDeque};

use super::document::GraphDocument;
use crate::graph::format::edge_list;
use crate::graph::{Agent, Graph};

/// The graph of an edge list, whose agents are numbered in the order of their first mention.
pub(super) struct NamedGraph<'a> {
    pub graph: &'a Graph,
    /// A distinct name for each agent.
    pub names: &'a [String],
}

impl GraphDocument {
    /// Returns each agent's name in the edge list: its label or, if the graph has no labels, its identifier.
    pub(super) fn list_names(&self) -> Vec<String> {
        if self.population.labels.is_some() {
            edge_list::create_unique_names(&self.population)
        } else {
            self.population.collect_ids().iter().map(i64::to_string).collect()
        }
    }

    /// Returns, for each agent of `listed`, the agent of this document with the same name.
    fn match_equal_names(&self, listed: &NamedGraph) -> Vec<Option<Agent>> {
        let agent_by_name: HashMap<String, Agent> = self.list_names().into_iter().zip(0..).collect();
        listed.names.iter().map(|name| agent_by_name.get(name).copied()).collect()
    }

    /// Returns this document's agent for each agent of `listed`, if the two differ in names only.
    ///
    /// The list mentions agents in the order of their indices, so new names are paired with missing ones in order.
    pub(super) fn match_renamed_graph(&self, listed: &NamedGraph) -> Option<Vec<Option<Agent>>> {
        let graph = self.graph();
        if listed.graph.node_count() != graph.node_count() || listed.graph.edge_count() < graph.edge_count() {
            return None;
        }
        let matches = self.match_equal_names(listed);
        let mut missing_agents = list_unmatched_agents(&matches, graph.node_count()).into_iter();
        let agents: Vec<Agent> =
            matches.iter().filter_map(|agent| agent.or_else(|| missing_agents.next())).collect();
        let edges = listed.graph.iterate_edges().map(|edge| edge.map(|end| agents[end as usize])).collect();
        let is_same_graph = Graph::new(graph.node_count(), edges, graph.is_directed()).as_ref() == Ok(graph);
        is_same_graph.then(|| agents.into_iter().map(Some).collect())
    }

    /// Returns, for each agent of `listed`, this document's agent with the same name or else one whose name is
    /// missing and that has the same neighbours among the agents with unchanged names. Takes O(n + m log m).
    pub(super) fn match_agents(&self, listed: &NamedGraph) -> Vec<Option<Agent>> {
        let mut matches = self.match_equal_names(listed);
        let missing_agents = list_unmatched_agents(&matches, self.graph().node_count());
        let old_adjacency = self.graph().to_adjacency();
        let mut missing_by_neighbours: HashMap<Vec<Agent>, VecDeque<Agent>> = HashMap::new();
        for &agent in &missing_agents {
            let neighbours = old_adjacency.neighbours(agent).iter().copied();
            let unchanged = neighbours.filter(|neighbour| missing_agents.binary_search(neighbour).is_err());
            missing_by_neighbours.entry(collect_sorted(unchanged)).or_default().push_back(agent);
        }
        missing_by_neighbours.remove(&Vec::new());

        let new_adjacency = listed.graph.to_adjacency();
        let name_matches = matches.clone();
        for (agent, matched) in (0..).zip(&mut matches) {
            if matched.is_none() {
                let neighbours = new_adjacency.neighbours(agent).iter();
                let unchanged = collect_sorted(neighbours.filter_map(|&other| name_matches[other as usize]));
                *matched = missing_by_neighbours.get_mut(&unchanged).and_then(VecDeque::pop_front);
            }
        }
        matches
    }
}

/// Returns the agents below `node_count` that are not in `matches`, in ascending order.
fn list_unmatched_agents(matches: &[Option<Agent>], node_count: u32) -> Vec<Agent> {
    let mut is_matched = vec![false; node_count as usize];
    for &agent in matches.iter().flatten() {
        is_matched[agent as usize] = true;
    }
    (0..node_count).filter(|&agent| !is_matched[agent as usize]).collect()
}

fn collect_sorted(agents: impl Iterator<Item = Agent>) -> Vec<Agent> {
    let mut sorted: Vec<Agent> = agents.collect();
    sorted.sort_unstable();
    sorted.dedup();
    sorted
}
