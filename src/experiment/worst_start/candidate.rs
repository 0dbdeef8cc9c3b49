//! A configuration that the search considers as a start.

use crate::graph::Agent;
use crate::protocol::Variable;
use crate::simulation::{Simulation, Start};

/// The values of every variable of every agent.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// The values of agent 0, then those of agent 1, and so on.
    values: Vec<i128>,
    variable_count: usize,
    /// The name of a start that gives these values for every seed.
    pub name: Option<String>,
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Candidate {
    /// Copies the current configuration of `simulation`.
    pub fn from_simulation(simulation: &Simulation) -> Self {
        Self {
            values: (0..simulation.node_count()).flat_map(|agent| simulation.get_values(agent)).collect(),
            variable_count: simulation.engine().variables().len(),
            name: None,
        }
    }

    /// Returns the values of `agent`.
    pub fn get_state(&self, agent: Agent) -> &[i128] {
        &self.values[agent as usize * self.variable_count..][..self.variable_count]
    }

    /// Returns the values of `agent` for modification, and removes the name.
    pub fn get_state_mut(&mut self, agent: Agent) -> &mut [i128] {
        self.name = None;
        &mut self.values[agent as usize * self.variable_count..][..self.variable_count]
    }

    /// Returns it as the start of a scenario whose protocol has `variables`.
    pub fn to_start(&self, variables: &[Variable]) -> Start {
        match &self.name {
            Some(name) => Start::from_name(name),
            None => Start::from_values(variables, self.values.chunks(self.variable_count)),
        }
    }
}
