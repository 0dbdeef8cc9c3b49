//! The Markov chain that a scenario defines, before any state is enumerated.

use std::sync::Arc;

use super::arcs::{find_symmetric_probability, round_probability};
use super::coins::validate_coins;
use super::magnitude::Magnitude;
use super::options::CheckOptions;
use crate::graph::{Agent, Population};
use crate::language::Specification;
use crate::language::ast::{Aggregate, ExprKind};
use crate::protocol::{BoundProgram, Variable, VariableKind};
use crate::scenario::{Scenario, ScenarioError, Settings};
use crate::simulation::{ConfigError, Start};

/// A program bound to a population, with the properties that decide how its configurations are enumerated.
pub(super) struct Model {
    /// The scenario, without events.
    pub scenario: Scenario,
    pub population: Arc<Population>,
    pub bound: BoundProgram,
    pub options: CheckOptions,
    /// With `options.from_start`, the values of each agent in the start. Otherwise it is empty.
    pub start_values: Vec<Vec<i128>>,
    /// Whether no transition, leader condition, specification or safe set depends on an agent's own identifier.
    pub is_anonymous: bool,
    /// Whether the interaction reads Ω?.
    pub reads_oracle: bool,
    /// The probability of each arc, if every permutation of the agents preserves the chain.
    pub symmetric_probability: Option<f64>,
    /// An upper bound on the number of outcomes of the coins in one interaction.
    pub max_outcome_count: u64,
}

impl Model {
    /// Builds the graph of `scenario`, and binds its protocol.
    pub fn from_scenario(scenario: &Scenario, options: CheckOptions) -> Result<Self, ScenarioError> {
        Self::new(scenario, scenario.graph.build_connected()?, options)
    }

    /// Binds the protocol of `scenario`, whose connected graph is `population`. Fails if it has no specification. Takes
    /// O(n log n + m).
    pub fn new(
        scenario: &Scenario,
        population: Arc<Population>,
        options: CheckOptions,
    ) -> Result<Self, ScenarioError> {
        let settings = Settings { events: Vec::new(), demonstration: None, ..scenario.settings.clone() };
        let graph = &population.graph;
        settings.require_specification()?;
        let bound = settings.bind_program(&population)?;

        let is_anonymous = !bound.reads_identifiers && !aggregates_read_identifiers(&bound);
        Ok(Self {
            start_values: if options.from_start { read_start(&settings, &population)? } else { Vec::new() },
            is_anonymous,
            max_outcome_count: validate_coins(&bound)?,
            reads_oracle: bound.reads_oracle(),
            symmetric_probability: if is_anonymous {
                find_symmetric_probability(graph).map(round_probability)
            } else {
                None
            },
            scenario: Scenario { graph: scenario.graph.clone(), settings },
            population,
            bound,
            options,
        })
    }

    pub fn node_count(&self) -> u32 {
        self.population.graph.node_count()
    }

    /// Returns whether a term is that of one leader. Otherwise it lasts while a condition holds.
    #[inline]
    pub fn is_election(&self) -> bool {
        self.bound.specification == Specification::Election
    }

    /// Returns whether configurations are enumerated up to permutations of the agents.
    pub fn is_symmetric(&self) -> bool {
        self.symmetric_probability.is_some()
    }

    /// Returns the number of agent classes. The agents of one class behave alike in equal states.
    pub fn class_count(&self) -> u32 {
        if self.is_anonymous { 1 } else { self.node_count() }
    }

    /// Returns the class of `agent`, which is also the index of the first agent in that class.
    pub fn get_class(&self, agent: Agent) -> Agent {
        if self.is_anonymous { 0 } else { agent }
    }

    /// Counts the states of one agent. With `options.from_start` they include the start's false identifiers.
    pub fn count_states(&self) -> Magnitude {
        let mut count = Magnitude::ONE;
        for (index, variable) in self.bound.variables.iter().enumerate() {
            let value_count = if variable.kind == VariableKind::Identifier {
                self.count_identifier_values(index)
            } else {
                let range = self.bound.ranges[index];
                (range.max - range.min + 1) as f64
            };
            count = count * value_count.into();
        }
        count
    }

    fn count_identifier_values(&self, variable_index: usize) -> f64 {
        let ids = self.population.collect_ids().into_iter().map(i128::from);
        let mut values: Vec<i64> = ids
            .chain(self.start_values.iter().map(|values| values[variable_index]))
            .map(|value| value as i64)
            .chain([self.bound.id_range.max + 1])
            .collect();
        let false_ids = self.get_low_false_ids();
        values.retain(|value| !false_ids.contains(value));
        values.sort_unstable();
        values.dedup();
        values.len() as f64 + f64::from(self.options.false_id_count)
    }

    /// Returns the enumerated identifiers below the smallest true one.
    pub fn get_low_false_ids(&self) -> std::ops::Range<i64> {
        let min_id = self.bound.id_range.min;
        min_id - i64::from(self.options.false_id_count)..min_id
    }

    /// Returns the values that `variable` takes in a check of every configuration, in ascending order.
    pub fn list_values(&self, variable: &Variable) -> Vec<i128> {
        if variable.kind != VariableKind::Identifier {
            return variable.kind.range().collect();
        }
        let mut ids = self.population.collect_ids();
        ids.sort_unstable();
        self.get_low_false_ids().chain(ids).chain([self.bound.id_range.max + 1]).map(i128::from).collect()
    }

    /// Returns the scenario whose start gives each agent its entry of `agent_values`.
    pub fn create_scenario<'a>(&self, agent_values: impl Iterator<Item = &'a [i128]>) -> Scenario {
        let mut scenario = self.scenario.clone();
        scenario.settings.start = Start::from_values(&self.bound.variables, agent_values);
        scenario
    }
}

fn read_start(settings: &Settings, population: &Population) -> Result<Vec<Vec<i128>>, ScenarioError> {
    let engine = settings.to_simulation_config(population)?.create_engine().map_err(ConfigError::from)?;
    let read_values = |agent| {
        let mut values = vec![0; engine.variables().len()];
        engine.read_values(agent, &mut values);
        values
    };
    Ok((0..population.graph.node_count()).map(read_values).collect())
}

fn aggregates_read_identifiers(bound: &BoundProgram) -> bool {
    bound.aggregates.iter().any(|aggregate| match aggregate {
        Aggregate::Count(condition) => condition.contains(&|kind| matches!(kind, ExprKind::Id(_))),
        Aggregate::Distinct(_) => false,
    })
}
