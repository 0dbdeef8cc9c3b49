//! Mutates a candidate. One edit applies to one agent, a region or a class of agents, so that it matters at any n.

use super::candidate::Candidate;
use super::generator::{CandidateGenerator, ValueRule};
use crate::graph::Agent;
use crate::protocol::VariableKind;

impl CandidateGenerator<'_> {
    /// Returns `parent` after a geometric number of edits, with mean 3/2. Takes O(n + m) for each.
    pub fn sample_mutation(&mut self, parent: &Candidate) -> Candidate {
        let mut child = parent.clone();
        self.apply_edit(&mut child);
        while self.sample_one_in(3) {
            self.apply_edit(&mut child);
        }
        child
    }

    fn apply_edit(&mut self, candidate: &mut Candidate) {
        let agents = self.sample_agent_set(candidate);
        match self.sample_index(8) {
            0 => self.assign_extreme_state(candidate, &agents),
            1 => self.copy_state(candidate, &agents),
            2 => self.swap_states(candidate),
            _ => {
                let variable = self.sample_index(self.bound.variables.len());
                let rule = self.sample_edit_rule(variable);
                self.apply_rule(candidate, &agents, variable, rule);
            }
        }
    }

    fn sample_edit_rule(&mut self, variable: usize) -> ValueRule {
        if self.bound.variables[variable].kind == VariableKind::Identifier {
            return self.sample_extreme_rule(variable);
        }
        match self.sample_index(6) {
            0 => ValueRule::Shift(-1),
            1 => ValueRule::Shift(1),
            2 | 3 => self.sample_inner_rule(variable),
            _ => self.sample_extreme_rule(variable),
        }
    }

    /// Moves an exceptional state to another agent.
    fn swap_states(&mut self, candidate: &mut Candidate) {
        let first = self.sample_exceptional_agent(candidate);
        let second = self.sample_agent();
        let first_state = candidate.get_state(first).to_vec();
        let second_state = candidate.get_state(second).to_vec();
        candidate.get_state_mut(first).copy_from_slice(&second_state);
        candidate.get_state_mut(second).copy_from_slice(&first_state);
    }

    /// Returns all agents, those that share a value with one agent, those nearest to it, or that agent alone.
    fn sample_agent_set(&mut self, candidate: &Candidate) -> Vec<Agent> {
        let node_count = self.bound.node_count;
        let centre = if self.sample_one_in(2) {
            self.sample_exceptional_agent(candidate)
        } else {
            self.sample_agent()
        };
        match self.sample_index(6) {
            0 => (0..node_count).collect(),
            1 => {
                let variable = self.sample_index(self.bound.variables.len());
                let get_value = |agent| candidate.get_state(agent)[variable];
                (0..node_count).filter(|&agent| get_value(agent) == get_value(centre)).collect()
            }
            2 => {
                let size = 1 + self.sample_index(node_count as usize);
                self.list_nearest_agents(centre, size)
            }
            _ => vec![centre],
        }
    }

    /// Returns an agent whose state differs from that of a random agent, if there is one.
    fn sample_exceptional_agent(&mut self, candidate: &Candidate) -> Agent {
        let typical = self.sample_index(self.bound.node_count as usize) as Agent;
        let is_exceptional = |&agent: &Agent| candidate.get_state(agent) != candidate.get_state(typical);
        let exceptional: Vec<Agent> = (0..self.bound.node_count).filter(is_exceptional).collect();
        if exceptional.is_empty() { typical } else { exceptional[self.sample_index(exceptional.len())] }
    }
}
