//! What the proofs of stability share: a limit on their work, and outcomes that are known to keep the term.

use std::ops::Range;

use crate::checker::outcome_cache::OutcomeCache;
use crate::checker::space::Group;
use crate::checker::states::{StateIndex, StateSet};
use crate::checker::status::{Classifier, count_leaders, count_matching_agents};
use crate::language::Interval;
use crate::language::ast::Aggregate;

/// The work of finding the outcomes of a pair of states in the cache, in compiled steps.
const LOOKUP_WORK: u64 = 5;
/// The work of computing them.
const INTERPRETATION_WORK: u64 = 40;

/// Why a proof has ended without showing that the configuration is stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Abort {
    /// An interaction between two of the states that it covers changes the leaders of an election.
    LeaderChange,
    /// It has reached its limit, or an interaction that has a runtime error or may falsify the specification.
    Inconclusive,
}

/// One attempt to prove that no interaction in a closed set of configurations ends the term.
pub(super) struct Attempt<'a, 'model> {
    pub states: &'a mut StateSet<'model>,
    cache: OutcomeCache,
    /// The value of Ω?, which no accepted outcome changes.
    has_leader: bool,
    /// For each aggregate, an interval that no sequence of the accepted outcomes leaves.
    aggregate_ranges: Vec<Interval>,
    /// The work so far, in compiled steps.
    pub work: u64,
    work_limit: u64,
}

impl<'a, 'model> Attempt<'a, 'model> {
    /// Begins an attempt for the configuration with `groups`, in which a term is in progress.
    pub fn new(states: &'a mut StateSet<'model>, groups: &[Group], work_limit: u64) -> Self {
        let mut classifier = Classifier::default();
        let totals = classifier.compute_totals(groups, states);
        Self {
            aggregate_ranges: totals.iter().map(|&total| Interval::from_exact(total.into())).collect(),
            has_leader: count_leaders(groups, states) > 0,
            states,
            cache: OutcomeCache::default(),
            work: 0,
            work_limit,
        }
    }

    /// Adds `work`, and fails if that exceeds the limit.
    pub fn spend_work(&mut self, work: u64) -> Result<(), Abort> {
        self.work += work;
        if self.work > self.work_limit { Err(Abort::Inconclusive) } else { Ok(()) }
    }

    /// Returns the indices of the outcomes of x and y interacting in `pair`. Fails if one may end the term.
    pub fn find_outcomes(&mut self, pair: [StateIndex; 2]) -> Result<Range<u32>, Abort> {
        let known_count = self.cache.pair_count();
        let indices =
            self.cache.find_outcomes(self.states, pair, self.has_leader).map_err(|_| Abort::Inconclusive)?;
        if self.cache.pair_count() == known_count {
            self.spend_work(LOOKUP_WORK)?;
            return Ok(indices);
        }
        self.spend_work(INTERPRETATION_WORK)?;
        for index in indices.clone() {
            let outcome = self.cache.get_outcome(index);
            if !self.states.model.is_election() {
                self.accept_change(pair, outcome.states)?;
            } else if outcome.changes_leaders {
                return Err(Abort::LeaderChange);
            }
        }
        Ok(indices)
    }

    /// Returns the new states of x and y in the outcome with `index`.
    pub fn get_new_states(&self, index: u32) -> [StateIndex; 2] {
        self.cache.get_outcome(index).states
    }

    /// Widens the range of each aggregate that the change from `before` to `after` raises or lowers. Fails if Ω? could
    /// then change, or the specification could be false.
    fn accept_change(&mut self, before: [StateIndex; 2], after: [StateIndex; 2]) -> Result<(), Abort> {
        let states = &*self.states;
        let bound = &states.model.bound;
        let [old_groups, new_groups] = [before, after].map(|pair| pair.map(Group::from_single));
        if states.model.reads_oracle
            && count_leaders(&old_groups, states) != count_leaders(&new_groups, states)
        {
            return Err(Abort::Inconclusive);
        }
        for (index, aggregate) in bound.aggregates.iter().enumerate() {
            let range = &mut self.aggregate_ranges[index];
            match *aggregate {
                Aggregate::Count(_) => {
                    let old_count = count_matching_agents(&old_groups, states, index);
                    let new_count = count_matching_agents(&new_groups, states, index);
                    if new_count < old_count {
                        range.min = 0;
                    } else if new_count > old_count {
                        range.max = bound.node_count.into();
                    }
                }
                Aggregate::Distinct(variable) => {
                    let old_values = before.map(|state| states.get_values(state)[variable]);
                    let new_values = after.map(|state| states.get_values(state)[variable]);
                    if old_values.iter().any(|value| !new_values.contains(value)) {
                        range.min = 1;
                    }
                    if new_values.iter().any(|value| !old_values.contains(value)) {
                        range.max = bound.node_count.into();
                    }
                }
            }
        }
        let specification = bound.correct_condition.as_ref().expect("the specification is a condition");
        match bound.decide_within(specification, &self.aggregate_ranges) {
            Some(true) => Ok(()),
            _ => Err(Abort::Inconclusive),
        }
    }
}
