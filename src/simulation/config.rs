//! The inputs of a simulation.

use serde::{Deserialize, Serialize};

use super::engine::Engine;
use super::event::{Event, EventError, validate_events};
use super::start::{Start, StartError};
use crate::graph::Population;
use crate::protocol::{Parameters, ProtocolKind, Variable};

/// Why a [`SimulationConfig`] is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    /// The initial configuration cannot be created.
    #[error(transparent)]
    Start(#[from] StartError),
    /// An event is invalid.
    #[error(transparent)]
    Event(#[from] EventError),
}

/// What a simulation observes beside its terms. That has a cost, but no effect on any state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    /// The mask of the predicates that are evaluated after every executed step, by their index in the program.
    pub watched_predicates: u32,
    /// Whether each bucket of the history has the values of the plots.
    pub records_plots: bool,
}

/// Everything that determines a simulation.
#[derive(Clone, Debug)]
pub struct SimulationConfig<'a> {
    /// The graph and the identifiers. The graph must be weakly connected, with at least two agents.
    pub population: &'a Population,
    /// The protocol.
    pub protocol: &'a ProtocolKind,
    /// The parameters of `protocol`, resolved for this graph.
    pub parameters: Parameters,
    /// The configuration at step 0.
    pub start: &'a Start,
    /// The seed of every random choice.
    pub seed: u64,
    /// The scheduled events, sorted by step.
    pub events: &'a [Event],
    /// What is observed.
    pub observation: Observation,
}

impl SimulationConfig<'_> {
    /// Checks the events against the graph, the protocol and its `variables`, and returns the first error.
    pub fn validate_events(&self, variables: &[Variable]) -> Result<(), EventError> {
        validate_events(self.events, &self.population.graph, self.protocol.description(), variables)
    }

    /// Creates an engine in the initial configuration, before the events of step 0.
    pub fn create_engine(&self) -> Result<Engine, StartError> {
        self.validate_start_name()?;
        let predicate_count = self.protocol.definition().program.predicates.len();
        let watched_predicates = self.observation.watched_predicates & ((1 << predicate_count) - 1);
        Engine::new(
            self.protocol,
            &self.parameters,
            self.population,
            self.start,
            self.seed,
            watched_predicates,
        )
    }

    /// Fails if the start has a name that the protocol does not define.
    fn validate_start_name(&self) -> Result<(), StartError> {
        let available = self.protocol.list_start_names();
        match self.start.name() {
            Some(name) if !available.contains(&name) => Err(StartError::NoSuchStart {
                protocol: self.protocol.description().name,
                name: name.to_owned(),
                available: available.join(", "),
            }),
            _ => Ok(()),
        }
    }
}
