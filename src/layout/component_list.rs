//! A graph split into connected components, each renumbered in breadth-first order for cache locality.

use std::ops::Range;

use super::component::Component;
use crate::graph::{Adjacency, Agent, BreadthFirstSearch, Graph};

/// The weakly connected components of a graph, in the order of their lowest agents.
pub(super) struct ComponentList {
    /// All agents, component by component.
    agents: Vec<Agent>,
    /// Each agent's index in `agents`.
    indices: Vec<u32>,
    /// The index in `agents` at which each component starts, followed by the number of agents.
    offsets: Vec<u32>,
    /// The neighbours of each entry of `agents`, as indices relative to the start of its component.
    adjacency: Adjacency,
}

impl ComponentList {
    /// Splits `graph` by its listed edges, ignoring the direction of arcs. Takes O(n + m), plus sorting each neighbour list.
    pub fn new(graph: &Graph) -> Self {
        let graph_adjacency = Adjacency::from_edges(graph.node_count(), graph.listed_edges());
        let node_count = graph.node_count() as usize;
        let mut agents = Vec::with_capacity(node_count);
        let mut indices = vec![0; node_count];
        let mut offsets = Vec::new();
        let mut adjacency = Adjacency::with_capacity(node_count, 2 * graph.listed_edges().len());
        let mut component_start = 0;
        let mut neighbours = Vec::new();
        // One pass numbers the agents and translates their lists, while those are still in the cache.
        BreadthFirstSearch::traverse_all_components(&graph_adjacency, Vec::new(), |agent, search| {
            if search.distances()[agent as usize] == 0 {
                component_start = agents.len() as u32;
                offsets.push(component_start);
            }
            for &reached in &search.order()[agents.len()..] {
                indices[reached as usize] = agents.len() as u32;
                agents.push(reached);
            }
            for &neighbour in graph_adjacency.neighbours(agent) {
                neighbours.push(indices[neighbour as usize] - component_start);
            }
            adjacency.push_node(&mut neighbours);
        });
        offsets.push(graph.node_count());
        Self { agents, indices, offsets, adjacency }
    }

    /// Returns all agents, component by component.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// Returns the number of undirected edges in all components.
    pub fn edge_count(&self) -> usize {
        self.adjacency.get_entry_range(0..self.adjacency.node_count()).len() / 2
    }

    /// Returns the range of [`Self::agents`] that each component occupies.
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.offsets.array_windows().map(|&[start, end]| start as usize..end as usize)
    }

    /// Returns the component that occupies `range`, which must be one of [`Self::ranges`].
    pub fn get_component(&self, range: Range<usize>) -> Component<'_> {
        Component::new(&self.adjacency, range.start as u32..range.end as u32)
    }

    /// Returns the neighbours of `agent`, in the numbering of the original graph.
    pub fn neighbours(&self, agent: Agent) -> impl ExactSizeIterator<Item = Agent> {
        let index = self.indices[agent as usize];
        let component_index = self.offsets.partition_point(|&offset| offset <= index) - 1;
        let start = self.offsets[component_index];
        self.adjacency.neighbours(index).iter().map(move |&node| self.agents[(start + node) as usize])
    }
}
