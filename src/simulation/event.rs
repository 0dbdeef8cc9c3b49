//! The events that a scenario schedules, faults and forced interactions, and their validation.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::graph::{Agent, Graph, Pair};
use crate::protocol::{FaultPreset, ProtocolDescription, Variable};

/// Crashes must leave at least this many agents.
const MIN_SURVIVORS: usize = 2;

/// A fault or a forced interaction at a given step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// It happens after this many steps, and the configuration at this step includes it.
    pub step: u128,
    /// What happens.
    pub kind: EventKind,
}

/// The effect of an [`Event`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventKind {
    /// Gives these agents, or with `None` all agents, states as the `random` start does.
    Scramble(Option<Vec<Agent>>),
    /// Sets some of an agent's variables, by name.
    Set(Agent, BTreeMap<String, i128>),
    /// Applies a fault that the protocol defines to an agent.
    Preset(Agent, FaultPreset),
    /// Crashes an agent. Its arcs are still drawn, but have no effect.
    Crash(Agent),
    /// Overrides the scheduler.
    Interact {
        /// The arc of the next steps.
        arc: Pair,
        /// The number of those steps.
        count: u128,
    },
}

/// Why an event is invalid for its graph or protocol.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the event at step {step} {cause}")]
pub struct EventError {
    step: u128,
    cause: String,
}

impl EventKind {
    /// The agents that it names. For a scramble of all agents, that is none.
    pub fn agents(&self) -> &[Agent] {
        match self {
            Self::Scramble(agents) => agents.as_deref().unwrap_or_default(),
            Self::Set(agent, _) | Self::Preset(agent, _) | Self::Crash(agent) => std::slice::from_ref(agent),
            Self::Interact { arc, .. } => arc,
        }
    }

    /// Returns whether it changes the configuration directly, so that a recovery begins.
    pub fn is_fault(&self) -> bool {
        !matches!(self, Self::Interact { .. })
    }
}

/// Checks `events` against `graph`, `protocol` and its `variables`, and returns the first error.
pub(super) fn validate_events(
    events: &[Event],
    graph: &Graph,
    protocol: &ProtocolDescription,
    variables: &[Variable],
) -> Result<(), EventError> {
    let mut crashed_agents = BTreeSet::new();
    for event in events {
        let reject = |cause: String| Err(EventError { step: event.step, cause });
        if let Some(agent) = event.kind.agents().iter().find(|&&agent| agent >= graph.node_count()) {
            return reject(format!("names agent {agent}, but the last is {}", graph.node_count() - 1));
        }
        match &event.kind {
            &EventKind::Interact { arc: [x, y], .. } if !graph.has_arc([x, y]) => {
                return reject(format!("needs an arc from {x} to {y}, and there is none"));
            }
            EventKind::Preset(_, fault) if !protocol.fault_presets.contains(fault) => {
                let fault = fault.name();
                return reject(format!(
                    "is a `{fault}`, which the protocol `{}` does not have",
                    protocol.name
                ));
            }
            &EventKind::Crash(agent) => {
                crashed_agents.insert(agent);
                if crashed_agents.len() + MIN_SURVIVORS > graph.node_count() as usize {
                    return reject("would leave fewer than two agents".to_owned());
                }
            }
            EventKind::Set(_, values) => validate_values(values, protocol.name, variables).or_else(reject)?,
            _ => {}
        }
    }
    Ok(())
}

/// Checks that each of `values` names one of `variables` and is in its range. The error is the cause.
fn validate_values(
    values: &BTreeMap<String, i128>,
    protocol_name: &str,
    variables: &[Variable],
) -> Result<(), String> {
    for (name, value) in values {
        let Some(variable) = variables.iter().find(|variable| variable.name == *name) else {
            return Err(format!("sets `{name}`, which is not a variable of the protocol `{protocol_name}`"));
        };
        if !variable.kind.range().contains(value) {
            let (min, max) = variable.kind.range().into_inner();
            return Err(format!("sets {name} to {value}, outside its range from {min} to {max}"));
        }
    }
    Ok(())
}
