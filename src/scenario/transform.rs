//! Changes to the graph of a scenario: its direction, and keeping only its largest component.

use std::sync::Arc;

use strum::{EnumString, IntoStaticStr};

use super::{GraphSource, Scenario, ScenarioError, Settings};
use crate::graph::{Agent, Components};
use crate::simulation::{EventKind, Start};

/// Whether a graph runs as directed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    /// As its generator or its file has it.
    #[default]
    Unchanged,
    /// Each edge is one arc, from its first agent to its second.
    Directed,
    /// Each edge is two arcs.
    Undirected,
}

impl Direction {
    /// Returns whether the graph is made directed, or `None` if it is unchanged.
    pub(crate) fn to_flag(self) -> Option<bool> {
        match self {
            Self::Unchanged => None,
            Self::Directed => Some(true),
            Self::Undirected => Some(false),
        }
    }
}

/// The changes that `--directed`, `--undirected` and `--largest-component` make. Applying them twice changes no more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GraphTransform {
    /// Whether the graph runs as directed.
    pub direction: Direction,
    /// Whether all but the largest connected component is removed.
    pub keeps_largest_component: bool,
}

impl GraphTransform {
    /// Transforms the graph of `scenario`, which is listed afterwards unless the transform is the default.
    ///
    /// Events and listed states follow their agents to the new indices. Those of removed agents are dropped.
    pub fn apply(self, scenario: Scenario) -> Result<Scenario, ScenarioError> {
        if self == Self::default() {
            return Ok(scenario);
        }
        let Scenario { graph, mut settings } = scenario;
        let mut population = match (graph, self.direction.to_flag()) {
            (GraphSource::Generated(generator), Some(is_directed)) => {
                generator.build_with_direction(is_directed)?
            }
            (graph, _) => graph.into_population()?,
        };
        if let Some(is_directed) = self.direction.to_flag() {
            population.graph = population.graph.with_direction(is_directed);
        }
        if self.keeps_largest_component {
            let retained = Components::from_graph(&population.graph).find_largest();
            renumber_agents(&mut settings, &retained, population.graph.node_count());
            population = population.retain_agents(&retained);
        }
        Ok(Scenario { graph: GraphSource::Explicit(Arc::new(population)), settings })
    }
}

/// Renumbers the agents in `settings` by their positions in the ascending list `retained`.
///
/// An index or a list length that did not fit `old_node_count` is kept, so that setting up the run reports it.
fn renumber_agents(settings: &mut Settings, retained: &[Agent], old_node_count: u32) {
    // Returns false if the agent is removed.
    let renumber = |agent: &mut Agent| match retained.binary_search(agent) {
        Ok(new_index) => {
            *agent = new_index as Agent;
            true
        }
        Err(_) => *agent >= old_node_count,
    };
    settings.events.retain_mut(|event| match &mut event.kind {
        EventKind::Scramble(None) => true,
        EventKind::Scramble(Some(agents)) => {
            let was_empty = agents.is_empty();
            agents.retain_mut(renumber);
            was_empty || !agents.is_empty()
        }
        EventKind::Set(agent, _) | EventKind::Preset(agent, _) | EventKind::Crash(agent) => renumber(agent),
        EventKind::Interact { arc, .. } => arc.iter_mut().all(renumber),
    });
    if let Start::States(states) = &mut settings.start
        && states.len() == old_node_count as usize
    {
        *states = retained.iter().map(|&agent| std::mem::take(&mut states[agent as usize])).collect();
    }
}
