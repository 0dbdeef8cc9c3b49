//! Everything in a scenario but its graph, with access to each field by the key that it has in a link.

use serde::{Deserialize, Serialize};

use super::error::{parse_choice, parse_count};
use super::{Demonstration, ScenarioError};
use crate::graph::Population;
use crate::language::Specification;
use crate::protocol::{
    BoundProgram, GraphMetrics, Identifiers, LIBRARY, Listing, ParameterKey, ParameterOverrides, Parameters,
    ProtocolKind, StartPreset,
};
use crate::simulation::{Event, Observation, Simulation, SimulationConfig, Start};

/// Everything in a scenario but its graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The transition rule.
    pub protocol: ProtocolKind,
    /// The parameters that are set. The others follow the protocol's recipes.
    pub parameter_overrides: ParameterOverrides,
    /// The configuration at step 0.
    pub start: Start,
    /// The seed of the schedule, the coins, a random start and random faults.
    pub seed: u64,
    /// Faults and forced interactions, in the order of their steps.
    pub events: Vec<Event>,
    /// Set by [`Self::with_demonstration`]. It does not affect a run.
    pub demonstration: Option<Box<Demonstration>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            protocol: ProtocolKind::default(),
            parameter_overrides: ParameterOverrides::default(),
            start: Start::Preset(StartPreset::AllLeaders),
            seed: 1,
            events: Vec::new(),
            demonstration: None,
        }
    }
}

impl Settings {
    /// Returns the keys that [`Self::set_field`] accepts with the paper's protocols.
    pub(super) fn list_standard_keys() -> impl Iterator<Item = &'static str> {
        ["protocol"].into_iter().chain(ParameterKey::ALL.map(ParameterKey::name)).chain(["start", "seed"])
    }

    /// Returns the keys that [`Self::set_field`] accepts with the current protocol.
    pub fn list_keys(&self) -> Vec<&str> {
        [vec!["protocol"], self.protocol.list_accepted_parameters(), vec!["start", "seed"]].concat()
    }

    /// Sets the protocol, and removes the overrides of parameters that it does not have. The default start of the old
    /// protocol becomes that of the new one.
    pub fn set_protocol(&mut self, protocol: ProtocolKind) {
        if self.start == Start::get_default(&self.protocol) {
            self.start = Start::get_default(&protocol);
        }
        self.parameter_overrides.retain_names(&protocol.list_accepted_parameters());
        self.protocol = protocol;
    }

    /// Sets the field `key` from `text`. Empty text lets a parameter follow its recipe. On error nothing changes.
    pub fn set_field(&mut self, key: &str, text: &str) -> Result<(), ScenarioError> {
        let text = text.trim();
        match key {
            "protocol" => {
                let entry = parse_choice(key, text, LIBRARY, |entry| entry.name)?;
                self.set_protocol(ProtocolKind::from_entry(entry));
            }
            "start" => {
                self.start = self.parse_start(text)?;
                if let Some(demonstration) = &mut self.demonstration {
                    demonstration.replaced_start = self.start.clone();
                }
            }
            "seed" => {
                let seed = parse_count(key, text)?.try_into();
                self.seed = seed.map_err(|_| ScenarioError::for_field(key, "a seed must be below 2^64"))?;
            }
            _ => {
                let parameter =
                    parse_choice("parameters", key, self.protocol.list_accepted_parameters(), |name| name)?;
                let value = if text.is_empty() { None } else { Some(parse_count(key, text)?) };
                self.parameter_overrides.set(parameter, value)?;
            }
        }
        Ok(())
    }

    /// Returns settings that also have `events`, each after the existing events of its step.
    pub fn with_added_events(&self, events: Vec<Event>) -> Self {
        let mut settings = self.clone();
        settings.events.extend(events);
        settings.events.sort_by_key(|event| event.step);
        settings
    }

    /// Returns the start that has the name `text` under the current protocol.
    pub(super) fn parse_start(&self, text: &str) -> Result<Start, ScenarioError> {
        // A link may name the start before it switches between the paper's protocols, so those accept every preset here.
        let mut names = self.protocol.list_start_names();
        if self.protocol.description().listing == Listing::Featured {
            names.retain(|name| StartPreset::from_name(name).is_none());
            names.splice(..0, StartPreset::ALL.map(StartPreset::name));
        }
        Ok(Start::from_name(parse_choice("start", text, names, |name| name)?))
    }

    /// Returns the text of the field `key`, or `None` if it is unset or has no name, as a listed start has none.
    pub fn get_field(&self, key: &str) -> Option<String> {
        match key {
            "protocol" if self.protocol.is_user_defined() => None,
            "protocol" => Some(self.protocol.description().name.to_owned()),
            "start" => self.start.name().map(str::to_owned),
            "seed" => Some(self.seed.to_string()),
            _ => self.parameter_overrides.get(key).map(|value| value.to_string()),
        }
    }

    /// Computes the value of every parameter on a graph with `metrics`.
    pub fn resolve_parameters(&self, metrics: &GraphMetrics) -> Result<Parameters, ScenarioError> {
        Ok(self.protocol.resolve_parameters(&self.parameter_overrides, metrics)?)
    }

    /// Binds the protocol to its parameters on `population`. Takes O(n log n + m).
    pub(crate) fn bind_program(&self, population: &Population) -> Result<BoundProgram, ScenarioError> {
        let metrics = GraphMetrics::from_graph(&population.graph);
        let parameters = self.resolve_parameters(&metrics)?;
        let ids = Identifiers::new(population.collect_ids());
        Ok(BoundProgram::from_parameters(self.protocol.definition(), &parameters, &metrics, &ids)?)
    }

    /// Fails if the protocol has no specification, and so neither terms nor a safe set.
    pub fn require_specification(&self) -> Result<(), ScenarioError> {
        if self.protocol.definition().program.specification() == Specification::Absent {
            let message = "it has no specification, so it never converges; declare `leader when`, `correct when` or `safe when`";
            return Err(ScenarioError::for_field("protocol", message));
        }
        Ok(())
    }

    /// Combines the settings with `population`, after checking that it is connected. Takes O(n + m log n).
    pub fn to_simulation_config<'a>(
        &'a self,
        population: &'a Population,
    ) -> Result<SimulationConfig<'a>, ScenarioError> {
        population.graph.check_runnable()?;
        let parameters = self.resolve_parameters(&GraphMetrics::from_graph(&population.graph))?;
        Ok(SimulationConfig {
            population,
            protocol: &self.protocol,
            parameters,
            start: &self.start,
            seed: self.seed,
            events: &self.events,
            observation: Observation::default(),
        })
    }

    /// Creates the run of these settings on `population`, at step 0.
    pub fn create_run(&self, population: &Population) -> Result<Simulation, ScenarioError> {
        self.create_observed_run(population, Observation::default())
    }

    /// As [`Self::create_run`], with `observation`.
    pub fn create_observed_run(
        &self,
        population: &Population,
        observation: Observation,
    ) -> Result<Simulation, ScenarioError> {
        Ok(Simulation::new(&SimulationConfig { observation, ..self.to_simulation_config(population)? })?)
    }
}
