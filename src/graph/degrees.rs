//! The numbers of arcs and edges at the agents of a graph.

use super::{Agent, Graph};

impl Graph {
    /// Returns, for each agent, the number of arcs on which it is the initiator, and the responder. Only arcs between
    /// agents that satisfy `is_present` count. Takes O([`Self::element_count`]).
    pub fn count_arcs_by_role(&self, is_present: impl Fn(Agent) -> bool) -> Vec<[u32; 2]> {
        let mut counts = vec![[0; 2]; self.node_count() as usize];
        for &[a, b] in self.listed_edges() {
            if is_present(a) && is_present(b) {
                counts[a as usize][0] += 1;
                counts[b as usize][1] += 1;
            }
        }
        if self.is_implicit_clique() {
            let present_agents = (0..self.node_count()).filter(|&agent| is_present(agent));
            let present_count = present_agents.clone().count() as u32;
            for (rank, agent) in (0..).zip(present_agents) {
                counts[agent as usize] = [present_count - 1 - rank, rank];
            }
        }
        if !self.is_directed() {
            for count in &mut counts {
                *count = [count[0] + count[1]; 2];
            }
        }
        counts
    }

    /// Computes δ, the largest in-degree plus out-degree. Takes O([`Self::element_count`]).
    pub fn compute_max_degree(&self) -> u32 {
        if self.is_implicit_clique() {
            // It is regular, and each arc counts at both of its ends.
            return (2 * self.arc_count() / u64::from(self.node_count())) as u32;
        }
        let counts = self.count_arcs_by_role(|_| true);
        counts.into_iter().map(|[out_degree, in_degree]| out_degree + in_degree).max().unwrap_or(0)
    }

    /// Counts the neighbours of each agent: those that it has an arc to or from. Takes O(n), and O(log m) for each
    /// listed edge.
    pub fn count_neighbours(&self) -> Vec<u32> {
        let implicit_count = if self.is_implicit_clique() { self.node_count() - 1 } else { 0 };
        let mut counts = vec![implicit_count; self.node_count() as usize];
        for &[a, b] in self.listed_edges() {
            let is_counted_in_reverse = a > b && self.has_arc([b, a]);
            for agent in [a, b] {
                counts[agent as usize] += u32::from(!is_counted_in_reverse);
            }
        }
        counts
    }

    /// Counts the edges that have `agent` as an end. Takes O(1) for each listed edge.
    pub fn count_incident_edges(&self, agent: Agent) -> u32 {
        if self.is_implicit_clique() {
            return self.node_count() - 1;
        }
        self.listed_edges().iter().filter(|edge| edge.contains(&agent)).count() as u32
    }
}
