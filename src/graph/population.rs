//! A graph with the identifiers, labels and positions of its agents.

use serde::{Deserialize, Serialize};

use super::{Agent, Graph, GraphError};
use crate::limits::MAX_ID;

/// A position (x, y) in the drawing, with y pointing down. The layout aims at edges of length 1.
pub type Point = [f32; 2];

/// A graph with attributes of its agents. Each list that is present has one entry for each agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// Which agents can interact.
    pub graph: Graph,
    /// The identifiers that protocols read. Without them, agent v has identifier v.
    pub ids: Option<Vec<i64>>,
    /// Display names. Without them, agent v has the label v.
    pub labels: Option<Vec<String>>,
    /// Positions in the drawing.
    pub positions: Option<Vec<Point>>,
}

impl From<Graph> for Population {
    fn from(graph: Graph) -> Self {
        Self { graph, ..Self::default() }
    }
}

impl Population {
    /// Returns the identifier of `agent`.
    pub fn get_id(&self, agent: Agent) -> i64 {
        self.ids.as_ref().map_or(agent.into(), |ids| ids[agent as usize])
    }

    /// Returns the identifier of every agent.
    pub fn collect_ids(&self) -> Vec<i64> {
        (0..self.graph.node_count()).map(|agent| self.get_id(agent)).collect()
    }

    /// Returns the label of `agent`, or its index if there are no labels.
    pub fn get_label(&self, agent: Agent) -> String {
        self.labels.as_ref().map_or_else(|| agent.to_string(), |labels| labels[agent as usize].clone())
    }

    /// Formats the index of `agent`, with its label if that differs: `3 (Paris)`.
    pub fn format_index_and_label(&self, agent: Agent) -> String {
        let index = agent.to_string();
        let label = self.get_label(agent);
        if label == index || label.is_empty() { index } else { format!("{index} ({label})") }
    }

    /// Returns the label of `agent`, unless it is empty or repeats the identifier.
    pub fn get_distinct_label(&self, agent: Agent) -> Option<&str> {
        let label = self.labels.as_ref()?[agent as usize].as_str();
        (!label.is_empty() && label != self.get_id(agent).to_string()).then_some(label)
    }

    /// Formats the identifier of `agent`, with its label if that differs: `3 “Paris”`.
    pub fn format_id_and_label(&self, agent: Agent) -> String {
        let id = self.get_id(agent);
        self.get_distinct_label(agent).map_or_else(|| id.to_string(), |label| format!("{id} “{label}”"))
    }

    /// Checks the length of each list, and that the identifiers are distinct and in range. Takes O(n log n).
    pub fn validate(&self) -> Result<(), GraphError> {
        let nodes = self.graph.node_count();
        let lengths = [
            ("ids", self.ids.as_ref().map(Vec::len)),
            ("labels", self.labels.as_ref().map(Vec::len)),
            ("positions", self.positions.as_ref().map(Vec::len)),
        ];
        for (field, length) in lengths {
            if let Some(found) = length.filter(|&found| found != nodes as usize) {
                return Err(GraphError::WrongLength { field, found, nodes });
            }
        }
        let mut ids = self.ids.clone().unwrap_or_default();
        ids.sort_unstable();
        if let Some(&id) = ids.iter().find(|id| !(-MAX_ID..=MAX_ID).contains(id)) {
            return Err(GraphError::IdOutOfRange(id));
        }
        match ids.array_windows().find(|[first, second]| first == second) {
            Some(&[id, _]) => Err(GraphError::RepeatedId(id)),
            None => Ok(()),
        }
    }

    /// Returns a copy without labels and positions, which do not affect a run.
    pub fn without_display_attributes(&self) -> Self {
        Self { ids: self.ids.clone(), ..self.graph.clone().into() }
    }

    /// Returns the population that the distinct `agents` induce, renumbered in the order given.
    ///
    /// Identifiers and labels that are implicit follow the new indices. Takes O(n + m log m).
    pub fn select_agents(&self, agents: &[Agent]) -> Self {
        Self {
            graph: self.graph.select_agents(agents),
            ids: self.ids.as_deref().map(|ids| select_values(ids, agents)),
            labels: self.labels.as_deref().map(|labels| select_values(labels, agents)),
            positions: self.positions.as_deref().map(|positions| select_values(positions, agents)),
        }
    }

    /// Returns the population that the ascending `agents` induce. Each keeps its identifier and its label, also
    /// where those were implicit in its old index.
    pub(crate) fn retain_agents(&self, agents: &[Agent]) -> Self {
        let mut retained = self.select_agents(agents);
        let is_renumbered = (0..).zip(agents).any(|(new_index, &agent)| new_index != agent);
        if is_renumbered {
            retained.ids = Some(agents.iter().map(|&agent| self.get_id(agent)).collect());
            retained.labels = Some(agents.iter().map(|&agent| self.get_label(agent)).collect());
        }
        retained
    }
}

fn select_values<T: Clone>(values: &[T], agents: &[Agent]) -> Vec<T> {
    agents.iter().map(|&agent| values[agent as usize].clone()).collect()
}
