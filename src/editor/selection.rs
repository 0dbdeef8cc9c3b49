//! The selected agents and edges.

use std::collections::BTreeSet;

use crate::graph::{Agent, Pair};

/// The agents and edges that editor commands apply to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The selected agents, in the order of selection.
    pub agents: Vec<Agent>,
    /// The selected edges, with their endpoints in the order of [`crate::graph::Graph::edges`].
    pub edges: BTreeSet<Pair>,
}

impl Selection {
    /// Creates a selection of `agents` and no edges.
    pub fn from_agents(agents: impl IntoIterator<Item = Agent>) -> Self {
        Self { agents: agents.into_iter().collect(), edges: BTreeSet::new() }
    }

    /// Returns whether no agent and no edge is selected.
    pub fn is_empty(&self) -> bool {
        self.agents.is_empty() && self.edges.is_empty()
    }

    /// Returns the selected agent if the selection is exactly one agent and no edge.
    pub fn get_single_agent(&self) -> Option<Agent> {
        (self.agents.len() == 1 && self.edges.is_empty()).then(|| self.agents[0])
    }

    /// Returns the agents and edges that are in exactly one of `self` and `other`.
    pub(super) fn symmetric_difference(&self, other: &Self) -> Self {
        let common: BTreeSet<Agent> = &self.to_agent_set() & &other.to_agent_set();
        let agents = self.agents.iter().chain(&other.agents).filter(|agent| !common.contains(agent));
        Self { agents: agents.copied().collect(), edges: &self.edges ^ &other.edges }
    }

    /// Returns a copy with those of `agents` appended that are not selected yet.
    pub(super) fn with_agents(&self, agents: impl IntoIterator<Item = Agent>) -> Self {
        let selected = self.to_agent_set();
        let mut extended = self.clone();
        extended.agents.extend(agents.into_iter().filter(|agent| !selected.contains(agent)));
        extended
    }

    /// Returns the selected agents as a set.
    pub(super) fn to_agent_set(&self) -> BTreeSet<Agent> {
        self.agents.iter().copied().collect()
    }
}
