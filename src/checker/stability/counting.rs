//! Proves stability by a counter abstraction, which lets any two agents interact, and so holds on every graph.
//!
//! An abstract configuration has some *tracked* agents with exact states, and a set of *unbounded* states, each of
//! which any number of other agents may have. Its size does not depend on the number of agents.

use hashbrown::{HashMap, HashSet};

use super::attempt::{Abort, Attempt};
use crate::checker::space::{Group, expand_groups};
use crate::checker::states::StateIndex;

/// The most tracked agents with the same state. With more, that state is unbounded.
pub(super) const MAX_TRACKED_COUNT: u32 = 2;

/// The unbounded states of an abstract configuration.
#[derive(Clone, Default)]
struct UnboundedStates {
    /// In the order of their insertion.
    list: Vec<StateIndex>,
    /// Whether each state is in `list`. It ends at the last that is.
    is_member: Vec<bool>,
    /// The outcomes of every pair among this many first states have been inserted.
    closed_count: usize,
}

impl UnboundedStates {
    fn contains(&self, state: StateIndex) -> bool {
        self.is_member.get(state as usize) == Some(&true)
    }

    /// Inserts each of `states`, and returns whether any was new.
    fn insert_all(&mut self, states: &[StateIndex]) -> bool {
        let old_count = self.list.len();
        for &state in states {
            if !self.contains(state) {
                self.is_member.resize(self.is_member.len().max(state as usize + 1), false);
                self.is_member[state as usize] = true;
                self.list.push(state);
            }
        }
        self.list.len() > old_count
    }

    /// Inserts the outcomes of every pair of its states, until there are no new ones.
    fn close(&mut self, attempt: &mut Attempt) -> Result<(), Abort> {
        while let Some(&state) = self.list.get(self.closed_count) {
            self.closed_count += 1;
            for partner_index in 0..self.closed_count {
                let partner = self.list[partner_index];
                for pair in [[state, partner], [partner, state]] {
                    for outcome in attempt.find_outcomes(pair)? {
                        self.insert_all(&attempt.get_new_states(outcome));
                    }
                }
            }
        }
        Ok(())
    }
}

/// Succeeds if the configuration with the sorted `groups` is stable. The agents of a group are tracked if there are at
/// most `max_tracked_count`, and so is a sole leader.
pub(super) fn prove_by_counting(
    attempt: &mut Attempt,
    groups: &[Group],
    max_tracked_count: u32,
) -> Result<(), Abort> {
    let mut tracked_groups = Vec::new();
    let mut unbounded = UnboundedStates::default();
    for &group in groups {
        let is_sole_leader = attempt.states.get_properties(group.state).is_leader && group.agent_count == 1;
        if is_sole_leader || group.agent_count <= max_tracked_count {
            tracked_groups.push(group);
        } else {
            unbounded.insert_all(&[group.state]);
        }
    }

    // Configurations with the same tracked states are merged into one, with the union of their unbounded states.
    let start = expand_groups(&tracked_groups);
    let mut known = HashMap::new();
    known.insert(start.clone(), unbounded);
    let mut pending = vec![start];
    while let Some(tracked) = pending.pop() {
        let mut unbounded = known[&tracked].clone();
        for successor in list_successors(attempt, &tracked, &mut unbounded)? {
            attempt
                .spend_work((successor.len() + unbounded.list.len() + unbounded.is_member.len()) as u64)?;
            let has_grown = match known.get_mut(&successor) {
                Some(other) => other.insert_all(&unbounded.list),
                None => known.insert(successor.clone(), unbounded.clone()).is_none(),
            };
            if has_grown {
                pending.push(successor);
            }
        }
    }
    Ok(())
}

/// Extends `unbounded` by the states that can be produced any number of times. Returns the sorted tracked states after
/// each interaction that changes them.
fn list_successors(
    attempt: &mut Attempt,
    tracked: &[StateIndex],
    unbounded: &mut UnboundedStates,
) -> Result<Vec<Vec<StateIndex>>, Abort> {
    loop {
        unbounded.close(attempt)?;
        let tracked: Vec<StateIndex> =
            tracked.iter().copied().filter(|&state| !unbounded.contains(state)).collect();
        let mut expansion = Expansion {
            tracked: &tracked,
            unbounded,
            repeatable_states: Vec::new(),
            successors: Vec::new(),
            seen_successors: HashSet::new(),
        };
        for (index, &state) in tracked.iter().enumerate() {
            for &partner in &unbounded.list {
                expansion.add_interaction(attempt, [state, partner], &[index])?;
                expansion.add_interaction(attempt, [partner, state], &[index])?;
            }
            for (partner_index, &partner) in tracked.iter().enumerate() {
                if partner_index != index {
                    expansion.add_interaction(attempt, [state, partner], &[index, partner_index])?;
                }
            }
        }
        let Expansion { repeatable_states, successors, .. } = expansion;
        if !unbounded.insert_all(&repeatable_states) {
            return Ok(successors);
        }
    }
}

/// The results of the interactions of the tracked agents of one abstract configuration.
struct Expansion<'a> {
    tracked: &'a [StateIndex],
    unbounded: &'a UnboundedStates,
    /// The states that are to become unbounded.
    repeatable_states: Vec<StateIndex>,
    /// In the order of their discovery, on which the work depends.
    successors: Vec<Vec<StateIndex>>,
    seen_successors: HashSet<Vec<StateIndex>>,
}

impl Expansion<'_> {
    /// Adds the outcomes of x and y interacting in `pair`. Those of the two that are tracked have `tracked_indices`.
    fn add_interaction(
        &mut self,
        attempt: &mut Attempt,
        pair: [StateIndex; 2],
        tracked_indices: &[usize],
    ) -> Result<(), Abort> {
        for outcome in attempt.find_outcomes(pair)? {
            let mut new_states = attempt.get_new_states(outcome).to_vec();
            // An interaction that gives a tracked state back can be repeated, and its other result with it.
            if let &[index] = tracked_indices
                && let Some(position) = new_states.iter().position(|&state| state == self.tracked[index])
            {
                self.repeatable_states.push(new_states[1 - position]);
                continue;
            }
            attempt.spend_work(self.tracked.len() as u64)?;
            new_states.retain(|&state| !self.unbounded.contains(state));
            let mut successor = Vec::new();
            for (index, &state) in self.tracked.iter().enumerate() {
                if !tracked_indices.contains(&index) {
                    successor.push(state);
                }
            }
            for state in new_states {
                successor.insert(successor.partition_point(|&other| other < state), state);
                if successor.iter().filter(|&&other| other == state).count() > MAX_TRACKED_COUNT as usize {
                    self.repeatable_states.push(state);
                }
            }
            if self.seen_successors.insert(successor.clone()) {
                self.successors.push(successor);
            }
        }
        Ok(())
    }
}
