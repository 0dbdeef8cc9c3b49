//! Neighbour lists in compressed sparse row (CSR) form, ignoring the direction of arcs.

use std::ops::Range;

use super::{Agent, Pair};

/// The neighbour lists of all agents, concatenated in one array.
///
/// In a directed graph, a neighbour that is joined in both directions is listed twice.
#[derive(Clone, Debug)]
pub struct Adjacency {
    /// The neighbours of agent `a` are `neighbours[offsets[a]..offsets[a + offset_span]]`.
    offsets: Vec<u32>,
    neighbours: Vec<Agent>,
    /// 1, except in a clique, whose lists overlap.
    offset_span: usize,
}

/// Returns the offset of each agent's row, and last the number of entries, given the agent that each entry belongs to.
pub(super) fn compute_row_offsets(node_count: u32, entry_agents: impl Iterator<Item = Agent>) -> Vec<u32> {
    let mut offsets = vec![0; node_count as usize + 1];
    for agent in entry_agents {
        offsets[agent as usize + 1] += 1;
    }
    for index in 1..offsets.len() {
        offsets[index] += offsets[index - 1];
    }
    offsets
}

impl Adjacency {
    /// Builds the lists in O(n + m). Each has its neighbours in the order of `edges`.
    pub(crate) fn from_edges(node_count: u32, edges: &[Pair]) -> Self {
        let offsets = compute_row_offsets(node_count, edges.as_flattened().iter().copied());
        let mut write_offsets = offsets.clone();
        let mut neighbours = vec![0; 2 * edges.len()];
        for &[a, b] in edges {
            for (from, to) in [(a, b), (b, a)] {
                neighbours[write_offsets[from as usize] as usize] = to;
                write_offsets[from as usize] += 1;
            }
        }
        Self { offsets, neighbours, offset_span: 1 }
    }

    /// Builds the lists of a clique in O(n). Each is a window on the same cycle of all agents, from the next agent on.
    pub(super) fn from_clique(node_count: u32) -> Self {
        Self {
            offsets: (1..2 * node_count).collect(),
            neighbours: (0..node_count).chain(0..node_count).collect(),
            offset_span: node_count as usize - 1,
        }
    }

    /// Returns an adjacency without agents, to be filled by [`Self::push_node`].
    ///
    /// Reserves memory for `node_count` lists with `entry_count` neighbours in total.
    pub(crate) fn with_capacity(node_count: usize, entry_count: usize) -> Self {
        let mut offsets = Vec::with_capacity(node_count + 1);
        offsets.push(0);
        Self { offsets, neighbours: Vec::with_capacity(entry_count), offset_span: 1 }
    }

    /// Appends an agent whose list is `neighbours`, sorted and deduplicated.
    ///
    /// Leaves `neighbours` empty, so that the caller can reuse its allocation.
    pub(crate) fn push_node(&mut self, neighbours: &mut Vec<Agent>) {
        neighbours.sort_unstable();
        neighbours.dedup();
        self.neighbours.append(neighbours);
        self.offsets.push(self.neighbours.len() as u32);
    }

    /// Returns the number of agents.
    pub fn node_count(&self) -> u32 {
        (self.offsets.len() - self.offset_span) as u32
    }

    /// Returns the neighbour list of `agent`.
    #[inline]
    pub fn neighbours(&self, agent: Agent) -> &[Agent] {
        let agent = agent as usize;
        &self.neighbours[self.offsets[agent] as usize..self.offsets[agent + self.offset_span] as usize]
    }

    /// Returns the length of the neighbour list of `agent`.
    #[inline]
    pub(crate) fn degree(&self, agent: Agent) -> usize {
        let agent = agent as usize;
        (self.offsets[agent + self.offset_span] - self.offsets[agent]) as usize
    }

    /// Returns the indices that the lists of `agents` occupy in the concatenation of all lists, which must not overlap.
    pub(crate) fn get_entry_range(&self, agents: Range<Agent>) -> Range<u32> {
        self.offsets[agents.start as usize]..self.offsets[agents.end as usize]
    }

    /// Returns `[agent, neighbour]` at `index` in the concatenation of all lists. Takes O(log n).
    pub(crate) fn get_entry(&self, index: u32) -> Pair {
        let agent = self.offsets.partition_point(|&offset| offset <= index) - 1;
        [agent as Agent, self.neighbours[index as usize]]
    }
}
