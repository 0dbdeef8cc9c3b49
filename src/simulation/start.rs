//! The initial configuration of a simulation, and its validation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::language::{Diagnostic, Program};
use crate::protocol::{ProtocolKind, StartPreset, Variable};

/// The configuration at step 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    /// A start with a standard name.
    Preset(StartPreset),
    /// A start that a source declares, under a name that no preset has.
    Named(String),
    /// Each agent's values, by the names of the variables.
    States(Vec<BTreeMap<String, i128>>),
}

impl Start {
    /// Returns the preset called `name`, or else a declared start of that name. It need not exist.
    pub fn from_name(name: &str) -> Self {
        StartPreset::from_name(name).map_or_else(|| Self::Named(name.to_owned()), Self::Preset)
    }

    /// Returns the start of a scenario of `protocol` that names none.
    pub fn get_default(protocol: &ProtocolKind) -> Self {
        Self::from_name(protocol.definition().program.get_default_start_name())
    }

    /// Returns the listed start in which each agent has its entry of `states`, a value for each of `variables`.
    pub(crate) fn from_values<'a>(variables: &[Variable], states: impl Iterator<Item = &'a [i128]>) -> Self {
        let name_values = |values: &[i128]| {
            let mut state = BTreeMap::new();
            for (variable, &value) in variables.iter().zip(values) {
                state.insert(variable.name.clone(), value);
            }
            state
        };
        Self::States(states.map(name_values).collect())
    }

    /// Returns whether it depends on the seed under `program`.
    pub(super) fn is_random(&self, program: &Program) -> bool {
        self.name().is_some_and(|name| program.is_start_random(name))
    }

    /// Its name, unless it is a list of states.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Preset(preset) => Some(preset.name()),
            Self::Named(name) => Some(name),
            Self::States(_) => None,
        }
    }
}

/// Why the initial configuration cannot be created.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    /// The protocol has no start of this name.
    #[error("the protocol `{protocol}` has no `{name}` start; it has {available}")]
    NoSuchStart {
        /// The protocol's name.
        protocol: &'static str,
        /// The requested name.
        name: String,
        /// The names of the protocol's starts, separated by commas.
        available: String,
    },
    /// The source cannot be bound or started with these parameters.
    #[error(transparent)]
    Program(#[from] Diagnostic),
    /// The list of states does not have one entry for each agent.
    #[error("the start lists {state_count} states for {node_count} agents")]
    WrongLength {
        /// The length of the list.
        state_count: usize,
        /// The number of agents.
        node_count: usize,
    },
    /// A listed state lacks a variable, or has an unknown one.
    #[error("the state of agent {agent} must have exactly these variables: {expected}")]
    WrongVariables {
        /// The agent's index.
        agent: usize,
        /// The names of the protocol's variables, separated by commas.
        expected: String,
    },
    /// A listed value is outside its variable's range.
    #[error("{name} of agent {agent} is {value}, outside its range from {min} to {max}")]
    OutOfRange {
        /// The agent's index.
        agent: usize,
        /// The variable's name.
        name: String,
        /// The listed value.
        value: i128,
        /// The variable's minimum.
        min: i128,
        /// The variable's maximum.
        max: i128,
    },
}

/// Checks the listed `states` against `variables` and `node_count`, and returns each agent's values in the order
/// of `variables`.
pub(super) fn validate_states(
    states: &[BTreeMap<String, i128>],
    variables: &[Variable],
    node_count: usize,
) -> Result<Vec<Vec<i128>>, StartError> {
    if states.len() != node_count {
        return Err(StartError::WrongLength { state_count: states.len(), node_count });
    }
    states.iter().enumerate().map(|(agent, state)| validate_state(agent, state, variables)).collect()
}

fn validate_state(
    agent: usize,
    state: &BTreeMap<String, i128>,
    variables: &[Variable],
) -> Result<Vec<i128>, StartError> {
    let mut values = Vec::with_capacity(variables.len());
    for Variable { name, kind, .. } in variables {
        let value = match state.get(name) {
            Some(&value) if state.len() == variables.len() => value,
            _ => {
                let names: Vec<&str> = variables.iter().map(|variable| variable.name.as_str()).collect();
                return Err(StartError::WrongVariables { agent, expected: names.join(", ") });
            }
        };
        if !kind.range().contains(&value) {
            let (min, max) = kind.range().into_inner();
            return Err(StartError::OutOfRange { agent, name: name.clone(), value, min, max });
        }
        values.push(value);
    }
    Ok(values)
}
