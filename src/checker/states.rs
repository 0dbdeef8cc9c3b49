//! Numbers the states of agents, and finds the outcomes of an interaction between two with the interpreter.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::arcs::round_probability;
use super::error::{CheckError, ProtocolFailure};
use super::model::Model;
use crate::graph::{Agent, Pair};
use crate::language::ast::{Aggregate, BOTH_AGENTS};
use crate::language::{Diagnostic, Interpreter, Semantics};
use crate::scenario::Scenario;
use crate::simulation::{Event, EventKind};

/// The index of a state in a [`StateSet`].
pub(super) type StateIndex = u32;

/// What is known of a state beside its values.
#[derive(Clone, Copy, Debug)]
pub(super) struct StateProperties {
    /// The class of the agents that can be in it.
    class: Agent,
    pub is_leader: bool,
    /// Bit k is set if aggregate k counts an agent in it.
    pub condition_mask: u64,
}

/// A result of an interaction that changes at least one of its two states.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    /// The new states of x and y.
    pub states: [StateIndex; 2],
    /// Whether x or y has become a leader, or ceased to be one.
    pub changes_leaders: bool,
    /// Its probability, given the arc, or in a table that of the whole step.
    pub probability: f64,
}

impl Outcome {
    /// Appends it to `outcomes`, or adds its probability to that of the one with the same states.
    pub fn merge_into(self, outcomes: &mut Vec<Self>) {
        match outcomes.iter_mut().find(|other| other.states == self.states) {
            Some(other) => other.probability += self.probability,
            None => outcomes.push(self),
        }
    }
}

/// The distinct pairs of a class of agents and values of the variables, numbered in the order of their insertion.
pub(super) struct StateSet<'a> {
    pub model: &'a Model,
    properties: Vec<StateProperties>,
    /// The values of each state in turn.
    values: Vec<i128>,
    indices: HashTable<StateIndex>,
    hasher: DefaultHashBuilder,
    /// The values of x and y during an interaction. It is a field so that its allocation is reused.
    pair_values: Vec<i128>,
}

impl<'a> StateSet<'a> {
    /// Creates an empty set.
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            properties: Vec::new(),
            values: Vec::new(),
            indices: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            pair_values: Vec::new(),
        }
    }

    /// Creates the set of all states of all classes. With s states in a class, class c has the indices from c·s.
    pub fn enumerate(model: &'a Model) -> Self {
        let domains: Vec<Vec<i128>> =
            model.bound.variables.iter().map(|variable| model.list_values(variable)).collect();
        let state_count: usize = domains.iter().map(Vec::len).product();
        let mut states = Self::new(model);
        let mut values = vec![0; domains.len()];
        for class in 0..model.class_count() {
            for mut remainder in 0..state_count {
                for (value, domain) in values.iter_mut().zip(&domains).rev() {
                    *value = domain[remainder % domain.len()];
                    remainder /= domain.len();
                }
                states.insert(class, &mut values);
            }
        }
        states
    }

    pub fn len(&self) -> usize {
        self.properties.len()
    }

    /// Estimates its memory.
    pub fn count_bytes(&self) -> usize {
        size_of_val(&*self.values) + size_of_val(&*self.properties) + self.indices.allocation_size()
    }

    #[inline]
    pub fn get_properties(&self, state: StateIndex) -> StateProperties {
        self.properties[state as usize]
    }

    #[inline]
    pub fn get_values(&self, state: StateIndex) -> &[i128] {
        get_row(&self.values, self.model.bound.variables.len(), state)
    }

    /// Returns the index of the state of `class` with `values`, after adding it if it is new. `values` is not changed.
    pub fn insert(&mut self, class: Agent, values: &mut [i128]) -> StateIndex {
        let hash = self.hasher.hash_one((class, &*values));
        let is_equal = |&state: &StateIndex| {
            self.get_properties(state).class == class && self.get_values(state) == values
        };
        if let Some(&state) = self.indices.find(hash, is_equal) {
            return state;
        }

        let bound = &self.model.bound;
        let id = self.model.population.get_id(class);
        let mut condition_mask = 0;
        for (index, aggregate) in bound.aggregates.iter().enumerate() {
            if let Aggregate::Count(condition) = aggregate {
                condition_mask |= u64::from(bound.test_agent(condition, bound.id_range, id, values)) << index;
            }
        }
        let is_leader = bound.test_agent(&bound.leader_condition, bound.id_range, id, values);

        let state = self.properties.len() as StateIndex;
        self.properties.push(StateProperties { class, is_leader, condition_mask });
        self.values.extend_from_slice(values);
        self.indices.insert_unique(hash, state, |&other| {
            let other_values = get_row(&self.values, values.len(), other);
            self.hasher.hash_one((self.properties[other as usize].class, other_values))
        });
        state
    }

    /// Replaces `outcomes` with the distinct results of x and y interacting in `states`, apart from `states` itself.
    /// `has_leader` is the value of Ω?. New states are inserted.
    pub fn compute_outcomes(
        &mut self,
        states: [StateIndex; 2],
        has_leader: bool,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Diagnostic> {
        outcomes.clear();
        self.branch_on_coins(states, has_leader, 0, outcomes)
    }

    /// Adds the result of the outcome `failing_mask` of the coins, and recurses for the outcomes that follow it.
    fn branch_on_coins(
        &mut self,
        states: [StateIndex; 2],
        has_leader: bool,
        failing_mask: u32,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Diagnostic> {
        let bound = &self.model.bound;
        let (successors, taken_mask) =
            self.interpret(states, has_leader, bound.compute_success_mask(failing_mask))?;
        let probability: f64 =
            bound.list_outcome_factors(failing_mask, taken_mask).map(round_probability).product();
        if successors != states {
            let is_leader = |state| self.get_properties(state).is_leader;
            let changes_leaders = successors.map(is_leader) != states.map(is_leader);
            Outcome { states: successors, changes_leaders, probability }.merge_into(outcomes);
        }
        for next_mask in bound.list_next_outcomes(failing_mask, taken_mask) {
            self.branch_on_coins(states, has_leader, next_mask, outcomes)?;
        }
        Ok(())
    }

    /// Executes the interaction once. Returns the new states, and the mask of the coins whose branches were taken.
    fn interpret(
        &mut self,
        states: [StateIndex; 2],
        has_leader: bool,
        coin_mask: u32,
    ) -> Result<([StateIndex; 2], u32), Diagnostic> {
        let bound = &self.model.bound;
        let classes = states.map(|state| self.get_properties(state).class);
        let mut values = std::mem::take(&mut self.pair_values);
        values.clear();
        for state in states {
            values.extend_from_slice(self.get_values(state));
        }
        let mut interpreter = Interpreter {
            ids: classes.map(|class| self.model.population.get_id(class)),
            has_leader,
            coin_mask,
            ..bound.create_interpreter(bound.id_range, &mut values)
        };
        interpreter.execute(&bound.interaction)?;
        let taken_mask = interpreter.taken_coin_mask;

        let variable_count = bound.variables.len();
        let successors = BOTH_AGENTS.map(|agent| {
            self.insert(classes[agent], &mut values[agent * variable_count..][..variable_count])
        });
        self.pair_values = values;
        Ok((successors, taken_mask))
    }

    /// Returns the scenario that starts with each agent in its entry of `configuration`.
    pub fn create_scenario(&self, configuration: &[StateIndex]) -> Scenario {
        self.model.create_scenario(configuration.iter().map(|&state| self.get_values(state)))
    }

    /// Returns the clause that names the agents of `arc`, with their states in `configuration`.
    pub fn describe_interaction(&self, configuration: &[StateIndex], arc: Pair) -> String {
        let [x, y] = arc.map(|agent| {
            let state = self.model.bound.format_state(self.get_values(configuration[agent as usize]));
            format!("agent {} ({state})", self.model.population.get_id(agent))
        });
        format!("when x = {x} interacts with y = {y}")
    }

    /// Creates the error for an interaction on `arc` that fails in `configuration`.
    pub fn create_failure(&self, error: Diagnostic, configuration: &[StateIndex], arc: Pair) -> CheckError {
        let message =
            format!("The protocol fails at {error}, {}.", self.describe_interaction(configuration, arc));
        let mut scenario = self.create_scenario(configuration);
        scenario.settings.events.push(Event { step: 0, kind: EventKind::Interact { arc, count: 1 } });
        CheckError::Runtime(Box::new(ProtocolFailure { error, arc, message, scenario }))
    }
}

#[inline]
fn get_row(values: &[i128], variable_count: usize, state: StateIndex) -> &[i128] {
    &values[state as usize * variable_count..][..variable_count]
}
