//! Every configuration, numbered with the agents' states as digits. A step changes two digits, so no matrix is stored.

use super::group::Group;
use super::interface::{ConfigurationIndex, Space, Transition};
use super::table::OutcomeTable;
use crate::checker::arcs::{ScheduledEdge, list_edges};
use crate::checker::error::CheckError;
use crate::checker::progress::ProgressReporter;
use crate::checker::states::{StateIndex, StateSet};
use crate::graph::Pair;

/// An edge, with what a step on it needs.
struct IndexedEdge {
    agents: Pair,
    /// The place value of each agent's digit.
    strides: [u32; 2],
    /// The index among the edges of the table.
    table_index: usize,
}

/// The product of the agents' sets of states. The last agent has the least significant digit, so that consecutive
/// configurations read consecutive entries of the table.
pub struct ProductSpace {
    table: OutcomeTable,
    edges: Vec<IndexedEdge>,
    /// The first state of each agent's class.
    first_states: Vec<StateIndex>,
    /// The digits of the configuration whose transitions are generated.
    digits: Vec<u32>,
}

impl ProductSpace {
    /// Tabulates the interaction on the enumerated `states`. There must be fewer than 2³² configurations.
    pub fn new(states: &mut StateSet, progress: &mut ProgressReporter) -> Result<Self, CheckError> {
        let model = states.model;
        let state_count = states.len() as u32 / model.class_count();
        let mut tabulated_edges: Vec<ScheduledEdge> = Vec::new();
        let mut edges = Vec::new();
        for edge in list_edges(&model.population.graph) {
            // An anonymous protocol has the same outcomes on all edges with the same probabilities.
            let is_alike = |other: &ScheduledEdge| {
                other.forward_probability == edge.forward_probability
                    && other.backward_probability == edge.backward_probability
            };
            let alike_index =
                if model.is_anonymous { tabulated_edges.iter().position(is_alike) } else { None };
            let table_index = alike_index.unwrap_or_else(|| {
                tabulated_edges.push(edge);
                tabulated_edges.len() - 1
            });
            let strides = edge.agents.map(|agent| state_count.pow(model.node_count() - 1 - agent));
            edges.push(IndexedEdge { agents: edge.agents, strides, table_index });
        }
        let table = OutcomeTable::build(states, &tabulated_edges, progress)?;
        Ok(Self {
            edges,
            first_states: (0..model.node_count())
                .map(|agent| model.get_class(agent) * table.state_count)
                .collect(),
            digits: vec![0; model.node_count() as usize],
            table,
        })
    }
}

/// Returns the digits of `configuration` in `base`, from the least significant, without end.
#[inline]
fn iterate_digits(mut configuration: ConfigurationIndex, base: u32) -> impl Iterator<Item = u32> {
    std::iter::repeat_with(move || {
        let digit = configuration % base;
        configuration /= base;
        digit
    })
}

impl Space for ProductSpace {
    fn configuration_count(&self) -> u32 {
        self.table.state_count.pow(self.first_states.len() as u32)
    }

    fn count_bytes(&self) -> usize {
        self.table.count_bytes()
    }

    fn read_groups(&self, configuration: ConfigurationIndex, groups: &mut Vec<Group>) {
        groups.clear();
        groups.extend(self.first_states.iter().copied().map(Group::from_single));
        for (group, digit) in
            groups.iter_mut().rev().zip(iterate_digits(configuration, self.table.state_count))
        {
            group.state += digit;
        }
    }

    fn append_transitions(&mut self, configuration: ConfigurationIndex, transitions: &mut Vec<Transition>) {
        for (stored, digit) in
            self.digits.iter_mut().rev().zip(iterate_digits(configuration, self.table.state_count))
        {
            *stored = digit;
        }
        let states =
            self.first_states.iter().zip(&self.digits).map(|(first_state, digit)| first_state + digit);
        let oracle_index = self.table.compute_oracle_index(states);
        for edge in &self.edges {
            let pair = edge.agents.map(|agent| self.digits[agent as usize]);
            let weigh_digits = |[x, y]: [u32; 2]| x * edge.strides[0] + y * edge.strides[1];
            let other_digits = configuration - weigh_digits(pair);
            for outcome in self.table.get_outcomes(edge.table_index, oracle_index, pair) {
                transitions.push(Transition {
                    target: other_digits + weigh_digits(outcome.states),
                    changes_leaders: outcome.changes_leaders,
                    probability: outcome.probability,
                });
            }
        }
    }
}
