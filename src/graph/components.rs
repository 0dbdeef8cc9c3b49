//! Weakly connected components, by union-find with union by size.

use super::{Agent, Graph, GraphError, Pair};

/// A partition of the agents into components. A union or a find takes O(log n).
#[derive(Clone, Debug)]
pub struct Components {
    parents: Vec<Agent>,
    /// The size of each root's component.
    sizes: Vec<u32>,
    count: u32,
}

impl Components {
    /// Computes the components of `graph`.
    pub fn from_graph(graph: &Graph) -> Self {
        let mut components = Self::from_edges(graph.node_count(), graph.listed_edges());
        if graph.is_implicit_clique() {
            for agent in 1..graph.node_count() {
                components.add_edge([0, agent]);
            }
        }
        components
    }

    /// Computes the components of `node_count` agents. Every end in `edges` must be below `node_count`.
    pub fn from_edges(node_count: u32, edges: &[Pair]) -> Self {
        let mut components = Self {
            parents: (0..node_count).collect(),
            sizes: vec![1; node_count as usize],
            count: node_count,
        };
        for &edge in edges {
            components.add_edge(edge);
        }
        components
    }

    /// Merges the components of the ends of `edge`, and returns whether they were different.
    pub(super) fn add_edge(&mut self, edge: Pair) -> bool {
        let [mut parent, mut child] = edge.map(|agent| self.find_root(agent) as usize);
        if parent == child {
            return false;
        }
        if self.sizes[parent] < self.sizes[child] {
            std::mem::swap(&mut parent, &mut child);
        }
        self.parents[child] = parent as Agent;
        self.sizes[parent] += self.sizes[child];
        self.count -= 1;
        true
    }

    /// Returns the representative of the component of `agent`.
    pub(super) fn find_root(&self, mut agent: Agent) -> Agent {
        while self.parents[agent as usize] != agent {
            agent = self.parents[agent as usize];
        }
        agent
    }

    /// Returns the number of components.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Returns the members of the largest component in ascending order. The lowest agent breaks a tie.
    pub fn find_largest(&self) -> Vec<Agent> {
        let agents = 0..self.parents.len() as Agent;
        let roots = agents.clone().map(|agent| self.find_root(agent));
        let largest_root = roots.rev().max_by_key(|&root| self.sizes[root as usize]);
        agents.filter(|&agent| Some(self.find_root(agent)) == largest_root).collect()
    }
}

impl Graph {
    /// Checks that the graph has two agents or more, and is weakly connected. Takes O(n), and O(log n) for each listed edge.
    pub fn check_runnable(&self) -> Result<(), GraphError> {
        let component_count =
            if self.is_implicit_clique() { 1 } else { Components::from_graph(self).count() };
        GraphError::from_counts(self.node_count(), component_count).map_or(Ok(()), Err)
    }
}
