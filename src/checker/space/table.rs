//! The outcomes of a step on an edge, in either direction, for every pair of states.

use hashbrown::HashMap;

use crate::checker::arcs::ScheduledEdge;
use crate::checker::error::CheckError;
use crate::checker::progress::{Phase, ProgressReporter};
use crate::checker::size::count_table_outcomes;
use crate::checker::states::{Outcome, StateIndex, StateSet};
use crate::graph::{Agent, Pair};
use crate::scenario::ScenarioError;

/// The work of interpreting one pair of states, in transitions.
const WORK_PER_ENTRY: usize = 30;

/// An [`Outcome`] in 8 bytes.
#[derive(Clone, Copy)]
struct PackedOutcome {
    /// Relative to the first state of each agent's class. The limits on a check keep a class below 2¹⁶ states.
    states: [u16; 2],
    /// The index into [`OutcomeTable::probabilities`] times two, plus one if the outcome changes the leaders.
    probability_and_flag: u32,
}

/// The outcomes for each of some edges, each value of Ω? that matters, and each pair of states.
pub struct OutcomeTable {
    /// The number of states in each class.
    pub state_count: u32,
    /// 2 if the interaction reads Ω?, and otherwise 1.
    oracle_value_count: usize,
    /// Whether each state of each class is that of a leader.
    is_leader: Vec<bool>,
    /// The index into `outcomes` of the first outcome of each entry, followed by their total number.
    offsets: Vec<u32>,
    outcomes: Vec<PackedOutcome>,
    /// The distinct probabilities.
    probabilities: Vec<f64>,
}

impl OutcomeTable {
    /// Interprets the interaction on each of `edges`, for all pairs from the enumerated `states`. With symmetry, only
    /// the pairs in ascending order have outcomes.
    ///
    /// Fails if it has a runtime error in some configuration, or assigns an identifier that is not enumerated.
    pub fn build(
        states: &mut StateSet,
        edges: &[ScheduledEdge],
        progress: &mut ProgressReporter,
    ) -> Result<Self, CheckError> {
        let model = states.model;
        let total_state_count = states.len();
        let state_count = total_state_count / model.class_count() as usize;
        let oracle_value_count = if model.reads_oracle { 2 } else { 1 };
        let entry_count = edges.len() * oracle_value_count * state_count * state_count;
        let mut table = Self {
            state_count: state_count as u32,
            oracle_value_count,
            is_leader: (0..total_state_count as u32)
                .map(|state| states.get_properties(state).is_leader)
                .collect(),
            offsets: Vec::with_capacity(entry_count + 1),
            outcomes: Vec::with_capacity(count_table_outcomes(model) as usize),
            probabilities: Vec::new(),
        };
        table.offsets.push(0);

        progress.begin_phase(Phase::Tabulating, entry_count);
        let mut probability_indices = HashMap::new();
        let mut outcomes = Vec::new();
        let mut arc_outcomes = Vec::new();
        for edge in edges {
            let first_states = edge.agents.map(|agent| model.get_class(agent) * table.state_count);
            for has_leader in [false, true].into_iter().take(oracle_value_count) {
                for pair_index in 0..table.state_count * table.state_count {
                    let pair = [
                        first_states[0] + pair_index / table.state_count,
                        first_states[1] + pair_index % table.state_count,
                    ];
                    outcomes.clear();
                    if !model.is_symmetric() || pair[0] <= pair[1] {
                        table.add_edge_outcomes(
                            states,
                            edge,
                            pair,
                            has_leader,
                            &mut arc_outcomes,
                            &mut outcomes,
                        )?;
                    }
                    table.append_entry(&outcomes, first_states, &mut probability_indices);
                    progress.finish_item(WORK_PER_ENTRY);
                }
            }
        }
        Ok(table)
    }

    /// Merges into `outcomes` those of both arcs of `edge`, whose agents are in `pair`. `arc_outcomes` is a buffer.
    fn add_edge_outcomes(
        &self,
        states: &mut StateSet,
        edge: &ScheduledEdge,
        pair: [StateIndex; 2],
        has_leader: bool,
        arc_outcomes: &mut Vec<Outcome>,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), CheckError> {
        for (is_backward, arc_probability) in
            [(false, edge.forward_probability), (true, edge.backward_probability)]
        {
            if arc_probability == 0.0 {
                continue;
            }
            let orient =
                |[first, second]: [u32; 2]| if is_backward { [second, first] } else { [first, second] };
            self.compute_arc_outcomes(states, orient(edge.agents), orient(pair), has_leader, arc_outcomes)?;
            for &outcome in &*arc_outcomes {
                let probability = arc_probability * outcome.probability;
                Outcome { states: orient(outcome.states), probability, ..outcome }.merge_into(outcomes);
            }
        }
        Ok(())
    }

    /// Replaces `outcomes` with those of `pair`. An error that occurs in no configuration leaves it empty.
    fn compute_arc_outcomes(
        &self,
        states: &mut StateSet,
        arc: Pair,
        pair: [StateIndex; 2],
        has_leader: bool,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), CheckError> {
        let result = states.compute_outcomes(pair, has_leader, outcomes);
        let mut new_states = outcomes.iter().flat_map(|outcome| outcome.states);
        let foreign_state = new_states.find(|&state| state as usize >= self.is_leader.len());
        if result.is_ok() && foreign_state.is_none() {
            return Ok(());
        }
        outcomes.clear();
        let Some(configuration) = self.complete_configuration(states, arc, pair, has_leader) else {
            return Ok(());
        };
        result.map_err(|error| states.create_failure(error, &configuration, arc))?;
        let foreign_values = states.get_values(foreign_state.expect("there is no other error"));
        let message = format!(
            "an agent gets {}, {}; that identifier is not among those that a check enumerates, so check from a start",
            states.model.bound.format_state(foreign_values),
            states.describe_interaction(&configuration, arc)
        );
        Err(ScenarioError::for_field("protocol", message).into())
    }

    /// Returns a configuration in which the agents of `arc` have the states `pair`, and Ω? is `has_leader` if it is read.
    fn complete_configuration(
        &self,
        states: &StateSet,
        arc: Pair,
        pair: [StateIndex; 2],
        has_leader: bool,
    ) -> Option<Vec<StateIndex>> {
        let model = states.model;
        let choose_state = |agent: Agent| {
            if let Some(index) = arc.iter().position(|&end| end == agent) {
                return pair[index];
            }
            let first_state = model.get_class(agent) * self.state_count;
            let mut candidates = first_state..first_state + self.state_count;
            candidates.find(|&state| self.is_leader(state) == has_leader).unwrap_or(first_state)
        };
        let configuration: Vec<StateIndex> = (0..model.node_count()).map(choose_state).collect();
        let oracle_value = configuration.iter().any(|&state| self.is_leader(state));
        (!model.reads_oracle || oracle_value == has_leader).then_some(configuration)
    }

    fn append_entry(
        &mut self,
        outcomes: &[Outcome],
        first_states: [StateIndex; 2],
        probability_indices: &mut HashMap<u64, u32>,
    ) {
        for outcome in outcomes {
            let probability_index =
                *probability_indices.entry(outcome.probability.to_bits()).or_insert_with(|| {
                    self.probabilities.push(outcome.probability);
                    self.probabilities.len() as u32 - 1
                });
            self.outcomes.push(PackedOutcome {
                states: [0, 1].map(|agent| (outcome.states[agent] - first_states[agent]) as u16),
                probability_and_flag: probability_index * 2 + u32::from(outcome.changes_leaders),
            });
        }
        self.offsets.push(self.outcomes.len() as u32);
    }

    /// Estimates its memory.
    pub fn count_bytes(&self) -> usize {
        size_of_val(&*self.offsets) + size_of_val(&*self.outcomes)
    }

    #[inline]
    fn is_leader(&self, state: StateIndex) -> bool {
        self.is_leader[state as usize]
    }

    /// Returns the index of the value of Ω? in a configuration with `states`, or 0 if the interaction does not read it.
    #[inline]
    pub fn compute_oracle_index(&self, mut states: impl Iterator<Item = StateIndex>) -> usize {
        usize::from(self.oracle_value_count > 1 && states.any(|state| self.is_leader(state)))
    }

    /// Returns the outcomes of `pair` on the edge with `edge_index`. All states are relative to the first of their class.
    #[inline]
    pub fn get_outcomes(
        &self,
        edge_index: usize,
        oracle_index: usize,
        pair: [StateIndex; 2],
    ) -> impl Iterator<Item = Outcome> {
        let state_count = self.state_count as usize;
        let row = (edge_index * self.oracle_value_count + oracle_index) * state_count + pair[0] as usize;
        let entry = row * state_count + pair[1] as usize;
        self.outcomes[self.offsets[entry] as usize..self.offsets[entry + 1] as usize].iter().map(|packed| {
            Outcome {
                states: packed.states.map(StateIndex::from),
                changes_leaders: packed.probability_and_flag % 2 == 1,
                probability: self.probabilities[packed.probability_and_flag as usize / 2],
            }
        })
    }
}
