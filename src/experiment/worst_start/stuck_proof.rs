//! Proves that no execution from a configuration reaches the safe set.
//!
//! For each agent it computes a set of states that is closed under every interaction with every state in a
//! neighbour's set, for every outcome of the coins. Each reachable configuration is in the product of these sets, so
//! the start is stuck if the product has no safe configuration. The converse does not hold.
//!
//! Long timers make those sets too large. So for an election it first tries to prove, with intervals, that two leaders are permanent.

use super::candidate::Candidate;
use super::report::StuckReason;
use crate::graph::{Agent, Pair, Population};
use crate::language::ast::{Aggregate, BOTH_AGENTS, Expr};
use crate::language::{Interpreter, Interval, Semantics, Specification};
use crate::protocol::BoundProgram;
use crate::protocol::analysis::{AgentDescription, prove_permanent_leader};
use crate::statistics::Bounds;

/// The work of one interpreted interaction or condition, in compiled steps.
const INTERPRETATION_WORK: u64 = 50;
/// The work of one symbolic operation, in compiled steps.
const SYMBOLIC_OPERATION_WORK: u64 = 8;
/// The most leaders that one attempt tries to prove permanent.
const MAX_EXAMINED_LEADER_COUNT: usize = 16;

/// One attempt at a proof.
pub(super) struct StuckProof<'a> {
    bound: &'a BoundProgram,
    population: &'a Population,
    /// For each agent, the states that it may have.
    state_sets: Vec<Vec<Vec<i128>>>,
    /// The work so far, in steps.
    pub work: u64,
    work_limit: u64,
}

impl<'a> StuckProof<'a> {
    /// Prepares an attempt for `start` that is abandoned after about `work_limit` steps of work.
    pub fn new(
        bound: &'a BoundProgram,
        population: &'a Population,
        start: &Candidate,
        work_limit: u64,
    ) -> Self {
        let state_sets = (0..bound.node_count).map(|agent| vec![start.get_state(agent).to_vec()]).collect();
        Self { bound, population, state_sets, work: 0, work_limit }
    }

    /// Returns why the start never converges, or `None` if that is not proved.
    pub fn find_reason(&mut self) -> Option<StuckReason> {
        let is_election = self.bound.specification == Specification::Election;
        if is_election {
            let permanent_leaders = self.find_permanent_leaders();
            if permanent_leaders.len() > 1 {
                return Some(StuckReason::PermanentLeaders(permanent_leaders));
            }
        }
        let leader_condition = &self.bound.leader_condition;
        // Ω? is assumed to keep its initial value. That holds by induction if the closed sets decide it.
        let has_leader = self.bound_count(leader_condition).min > 0;
        self.close_state_sets(has_leader)?;

        let leader_count = self.bound_count(leader_condition);
        if self.bound.reads_oracle() && leader_count.min == 0 && leader_count.max > 0 {
            return None;
        }
        if is_election && leader_count.max == 0 {
            return Some(StuckReason::NoLeader);
        }
        if is_election && leader_count.min > 1 {
            let agents = 0..self.bound.node_count;
            let leaders = agents.filter(|&agent| self.bound_condition(leader_condition, agent).lower);
            return Some(StuckReason::PermanentLeaders(leaders.collect()));
        }
        self.refute_conditions()
    }

    /// Returns those of the first few leaders of the start that are proved to lead whatever their partners do.
    fn find_permanent_leaders(&mut self) -> Vec<Agent> {
        let bound = self.bound;
        let arc_counts = self.population.graph.count_arcs_by_role(|_| true);
        let agents = 0..bound.node_count;
        let leaders = agents.filter(|&agent| self.bound_condition(&bound.leader_condition, agent).lower);
        let mut leaders: Vec<Agent> = leaders.take(MAX_EXAMINED_LEADER_COUNT).collect();
        let mut operation_count = 0;
        leaders.retain(|&leader| {
            let has_role = |&role: &usize| arc_counts[leader as usize][role] > 0;
            let roles: Vec<usize> = BOTH_AGENTS.into_iter().filter(has_role).collect();
            let values = &self.state_sets[leader as usize][0];
            let agent = AgentDescription { id: self.population.get_id(leader), values, roles: &roles };
            prove_permanent_leader(bound, &agent, &mut operation_count)
        });
        // This work is in addition to the limit, which is for the closure.
        self.work += SYMBOLIC_OPERATION_WORK * operation_count;
        self.work_limit += SYMBOLIC_OPERATION_WORK * operation_count;
        leaders
    }

    /// Adds `work`, and returns `None` if that exceeds the limit.
    fn spend_work(&mut self, work: u64) -> Option<()> {
        self.work += work;
        (self.work <= self.work_limit).then_some(())
    }

    /// Extends the sets to their least fixed point. Returns `None` at the work limit, or after a runtime error.
    fn close_state_sets(&mut self, has_leader: bool) -> Option<()> {
        self.population.graph.check_listable().ok()?;
        self.spend_work(self.population.graph.arc_count())?;
        let arcs = self.population.graph.to_arcs();
        // For each arc, the sizes of its agents' sets when it was last processed.
        let mut processed_sizes = vec![[0; 2]; arcs.len()];
        let mut is_closed = false;
        while !is_closed {
            is_closed = true;
            self.spend_work(arcs.len() as u64)?;
            for (&arc, processed) in arcs.iter().zip(&mut processed_sizes) {
                let sizes = arc.map(|agent| self.state_sets[agent as usize].len());
                if sizes == *processed {
                    continue;
                }
                for initiator_index in 0..sizes[0] {
                    let first_responder_index = if initiator_index < processed[0] { processed[1] } else { 0 };
                    for responder_index in first_responder_index..sizes[1] {
                        self.add_successors(arc, [initiator_index, responder_index], has_leader)?;
                    }
                }
                *processed = sizes;
                is_closed = false;
            }
        }
        Some(())
    }

    /// Adds the results of an interaction on `arc` between the states with `state_indices`, for each outcome of the coins.
    fn add_successors(&mut self, arc: Pair, state_indices: [usize; 2], has_leader: bool) -> Option<()> {
        let bound = self.bound;
        let before =
            [0, 1].map(|role| &self.state_sets[arc[role] as usize][state_indices[role]][..]).concat();
        let mut failing_masks = vec![0];
        while let Some(failing_mask) = failing_masks.pop() {
            self.spend_work(INTERPRETATION_WORK)?;
            let mut values = before.clone();
            let mut interpreter = Interpreter {
                ids: arc.map(|agent| self.population.get_id(agent)),
                has_leader,
                coin_mask: bound.compute_success_mask(failing_mask),
                ..bound.create_interpreter(bound.id_range, &mut values)
            };
            interpreter.execute(&bound.interaction).ok()?;
            failing_masks.extend(bound.list_next_outcomes(failing_mask, interpreter.taken_coin_mask));
            for (agent, state) in arc.into_iter().zip(values.chunks(bound.variables.len())) {
                let states = &mut self.state_sets[agent as usize];
                self.work += states.len() as u64;
                if !states.iter().any(|known| known == state) {
                    states.push(state.to_vec());
                }
            }
        }
        Some(())
    }

    /// Returns whether `agent` meets `condition` in all of its states, as the lower bound, and in some, as the upper.
    fn bound_condition(&self, condition: &Expr, agent: Agent) -> Bounds<bool> {
        let id = self.population.get_id(agent);
        let mut bounds = Bounds { lower: true, upper: false };
        for state in &self.state_sets[agent as usize] {
            let holds = self.bound.test_agent(condition, self.bound.id_range, id, &mut state.clone());
            bounds.lower &= holds;
            bounds.upper |= holds;
        }
        bounds
    }

    /// Returns the range of the number of agents that meet `condition`.
    fn bound_count(&self, condition: &Expr) -> Interval {
        let mut count = Interval::from_exact(0);
        for agent in 0..self.bound.node_count {
            let holds = self.bound_condition(condition, agent);
            count.min += i128::from(holds.lower);
            count.max += i128::from(holds.upper);
        }
        count
    }

    /// Returns the range of the number of distinct values of `variable`.
    fn bound_distinct_count(&mut self, variable: usize) -> Option<Interval> {
        let mut possible_values = Vec::new();
        let mut certain_values = Vec::new();
        for agent in 0..self.state_sets.len() {
            self.spend_work((self.state_sets[agent].len() * possible_values.len()) as u64)?;
            let states = &self.state_sets[agent];
            for state in states {
                if !possible_values.contains(&state[variable]) {
                    possible_values.push(state[variable]);
                }
            }
            let value = states[0][variable];
            if states.iter().all(|state| state[variable] == value) && !certain_values.contains(&value) {
                certain_values.push(value);
            }
        }
        let max_count = possible_values.len().min(self.state_sets.len());
        Some(Interval { min: certain_values.len().max(1) as i128, max: max_count as i128 })
    }

    /// Succeeds if `safe when` or `correct when` is false throughout the ranges of its aggregates.
    fn refute_conditions(&mut self) -> Option<StuckReason> {
        let bound = self.bound;
        let mut ranges = Vec::new();
        for aggregate in &bound.aggregates {
            ranges.push(match aggregate {
                Aggregate::Count(condition) => self.bound_count(condition),
                Aggregate::Distinct(variable) => self.bound_distinct_count(*variable)?,
            });
        }
        let is_refuted = |condition: &Expr| bound.decide_within(condition, &ranges) == Some(false);
        if bound.safe_condition.as_ref().is_some_and(is_refuted) {
            Some(StuckReason::UnreachableSafeCondition)
        } else if bound.correct_condition.as_ref().is_some_and(is_refuted) {
            Some(StuckReason::UnreachableSpecification)
        } else {
            None
        }
    }
}
