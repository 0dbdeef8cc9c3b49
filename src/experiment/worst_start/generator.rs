//! Generates regular starts: uniform but for one or two agents or one half, with values at the ends of their ranges.
//!
//! Slow starts are usually of this kind, and a random configuration almost never is.

use super::candidate::Candidate;
use super::landmarks::Landmarks;
use crate::graph::{Adjacency, Agent, BreadthFirstSearch, Population};
use crate::protocol::{BoundProgram, StartPreset, VariableKind};
use crate::rng::{SeededRng, Stream};

/// How one variable gets its value at each of several agents.
#[derive(Clone, Copy)]
pub(super) enum ValueRule {
    Constant(i128),
    /// The agent's own identifier.
    OwnId,
    /// The agent's index, modulo the size of the range, above its minimum.
    AgentIndex,
    /// The current value plus this offset, modulo the size of the range.
    Shift(i128),
}

/// A seeded source of candidates for one population and program.
pub(super) struct CandidateGenerator<'a> {
    pub bound: &'a BoundProgram,
    population: &'a Population,
    adjacency: Adjacency,
    landmarks: Landmarks,
    /// The scenario's start and those of the protocol. It is not empty.
    declared: Vec<Candidate>,
    rng: SeededRng,
}

impl<'a> CandidateGenerator<'a> {
    /// Prepares the generator in O(n + m). `declared` has the scenario's start and those of the protocol.
    pub fn new(
        bound: &'a BoundProgram,
        population: &'a Population,
        declared: Vec<Candidate>,
        seed: u64,
    ) -> Self {
        let adjacency = population.graph.to_adjacency();
        let landmarks = Landmarks::new(population, &adjacency);
        Self { bound, population, adjacency, landmarks, declared, rng: SeededRng::new(seed, Stream::Search) }
    }

    /// Returns the declared starts, and those with two leaders at each pair of landmarks, without duplicates.
    pub fn list_baselines(&self) -> Vec<Candidate> {
        let find_preset = |preset: StartPreset| {
            self.declared.iter().find(|candidate| candidate.name.as_deref() == Some(preset.name()))
        };
        let mut baselines = Vec::new();
        let mut add_baseline = |candidate: &Candidate| {
            if !baselines.contains(candidate) {
                baselines.push(candidate.clone());
            }
        };
        self.declared.iter().for_each(&mut add_baseline);
        if let Some(leaders) = find_preset(StartPreset::AllLeaders)
            && let Some(followers) = find_preset(StartPreset::NoLeader)
        {
            for &pair in &self.landmarks.pairs {
                let mut candidate = followers.clone();
                for agent in pair {
                    candidate.get_state_mut(agent).copy_from_slice(leaders.get_state(agent));
                }
                add_baseline(&candidate);
                for agent in pair {
                    self.maximize_auxiliary_variables(candidate.get_state_mut(agent));
                }
                add_baseline(&candidate);
            }
        }
        baselines
    }

    /// Sets each variable of `state` that the leader condition does not read to the end of its range.
    fn maximize_auxiliary_variables(&self, state: &mut [i128]) {
        for (index, variable) in self.bound.variables.iter().enumerate() {
            if variable.kind != VariableKind::Identifier && !self.bound.leader_condition.reads_variable(index)
            {
                state[index] = self.bound.ranges[index].max;
            }
        }
    }

    /// Returns a declared or uniform start, in which up to two agents or half of the graph may have another state.
    pub fn sample_regular_start(&mut self) -> Candidate {
        let declared_index = self.sample_index(self.declared.len());
        let mut candidate = self.declared[declared_index].clone();
        if !self.sample_one_in(4) {
            let all_agents: Vec<Agent> = (0..self.bound.node_count).collect();
            self.assign_extreme_state(&mut candidate, &all_agents);
        }
        let pair_index = self.sample_index(self.landmarks.pairs.len());
        let pair = self.landmarks.pairs[pair_index];
        let agent = self.sample_agent();
        match self.sample_index(8) {
            0 => {}
            1 => self.assign_extreme_state(&mut candidate, &[agent]),
            2 => self.copy_state(&mut candidate, &[agent]),
            3 | 4 => self.assign_extreme_state(&mut candidate, &pair),
            5 | 6 => {
                let half = self.list_nearest_agents(pair[0], self.bound.node_count as usize / 2);
                self.assign_extreme_state(&mut candidate, &half);
            }
            _ => {
                for agent in pair {
                    self.assign_extreme_state(&mut candidate, &[agent]);
                }
            }
        }
        candidate
    }

    /// Returns the `count` agents that are nearest to `centre`, which is the first. Takes O(n + m).
    pub fn list_nearest_agents(&self, centre: Agent, count: usize) -> Vec<Agent> {
        BreadthFirstSearch::from_agent(&self.adjacency, centre).order()[..count].to_vec()
    }

    /// Gives all `agents` the same randomly chosen rule for each variable.
    pub fn assign_extreme_state(&mut self, candidate: &mut Candidate, agents: &[Agent]) {
        for variable in 0..self.bound.variables.len() {
            let rule = self.sample_extreme_rule(variable);
            self.apply_rule(candidate, agents, variable, rule);
        }
    }

    /// Gives all `agents` the state of a randomly chosen agent.
    pub fn copy_state(&mut self, candidate: &mut Candidate, agents: &[Agent]) {
        let state = candidate.get_state(self.sample_agent()).to_vec();
        for &agent in agents {
            candidate.get_state_mut(agent).copy_from_slice(&state);
        }
    }

    /// Sets `variable` of each of `agents` by `rule`.
    pub fn apply_rule(&self, candidate: &mut Candidate, agents: &[Agent], variable: usize, rule: ValueRule) {
        let range = self.bound.ranges[variable];
        let wrap_offset = |offset: i128| range.min + offset.rem_euclid(range.max - range.min + 1);
        for &agent in agents {
            let value = &mut candidate.get_state_mut(agent)[variable];
            *value = match rule {
                ValueRule::Constant(constant) => constant,
                ValueRule::OwnId => self.population.get_id(agent).into(),
                ValueRule::AgentIndex => wrap_offset(agent.into()),
                ValueRule::Shift(offset) => wrap_offset(*value - range.min + offset),
            };
        }
    }

    /// Returns a rule that usually gives an end of the range of `variable`.
    ///
    /// An identifier is a true one, the smallest less 1 or the largest plus 1, as in the exact check.
    pub fn sample_extreme_rule(&mut self, variable: usize) -> ValueRule {
        if self.bound.variables[variable].kind == VariableKind::Identifier {
            let ids = self.bound.id_range;
            let other_id = self.population.get_id(self.sample_agent());
            let constants = [ids.min - 1, ids.min - 1, ids.min, ids.max + 1, other_id];
            let constant = constants.get(self.sample_index(constants.len() + 1));
            return constant.map_or(ValueRule::OwnId, |&id| ValueRule::Constant(id.into()));
        }
        let range = self.bound.ranges[variable];
        if self.sample_one_in(8) {
            return if self.sample_one_in(2) {
                ValueRule::AgentIndex
            } else {
                self.sample_inner_rule(variable)
            };
        }
        ValueRule::Constant(if self.sample_one_in(2) { range.min } else { range.max })
    }

    /// Returns a constant for `variable` that is next to an end of its range, at its middle, or uniform in it.
    pub fn sample_inner_rule(&mut self, variable: usize) -> ValueRule {
        let range = self.bound.ranges[variable];
        let middle = range.min.midpoint(range.max);
        let uniform = range.min + self.rng.sample_up_to(range.min.abs_diff(range.max)) as i128;
        let constants = [range.min + 1, range.max - 1, middle, middle + 1, uniform, uniform];
        ValueRule::Constant(constants[self.sample_index(constants.len())].clamp(range.min, range.max))
    }

    /// Returns a landmark or a uniform agent, with equal probability.
    pub fn sample_agent(&mut self) -> Agent {
        if self.sample_one_in(2) {
            return self.rng.sample_below(self.bound.node_count);
        }
        let index = self.sample_index(self.landmarks.agents.len());
        self.landmarks.agents[index]
    }

    /// Returns a uniform value in `0..length`.
    pub fn sample_index(&mut self, length: usize) -> usize {
        self.rng.sample_below(length as u32) as usize
    }

    /// Returns `true` with probability 1/`denominator`.
    pub fn sample_one_in(&mut self, denominator: u32) -> bool {
        self.rng.sample_below(denominator) == 0
    }
}
