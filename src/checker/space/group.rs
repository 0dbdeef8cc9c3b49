//! A configuration as a list of groups of agents in the same state.
//!
//! Without symmetry, group k is agent k alone. With symmetry, the groups have distinct states in ascending order.

use std::iter::repeat_n;

use crate::checker::magnitude::Magnitude;
use crate::checker::states::StateIndex;

/// Agents in the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub state: StateIndex,
    /// At least 1.
    pub agent_count: u32,
}

impl Group {
    /// Creates the group of one agent in `state`.
    pub fn from_single(state: StateIndex) -> Self {
        Self { state, agent_count: 1 }
    }
}

/// Returns the state of each agent.
pub fn expand_groups(groups: &[Group]) -> Vec<StateIndex> {
    groups.iter().flat_map(|group| repeat_n(group.state, group.agent_count as usize)).collect()
}

/// Calls `visit` with the indices of each ordered pair of `groups` that has arcs in a complete graph, and their number.
#[inline]
pub fn visit_group_pairs(groups: &[Group], mut visit: impl FnMut([usize; 2], u64)) {
    for (initiator_index, initiators) in groups.iter().enumerate() {
        for (responder_index, responders) in groups.iter().enumerate() {
            let responder_count = responders.agent_count - u32::from(initiator_index == responder_index);
            if responder_count > 0 {
                visit(
                    [initiator_index, responder_index],
                    u64::from(initiators.agent_count) * u64::from(responder_count),
                );
            }
        }
    }
}

/// Returns the sorted groups of `configuration`, which has the state of each agent.
pub fn collect_groups(configuration: &[StateIndex]) -> Vec<Group> {
    let mut states = configuration.to_vec();
    states.sort_unstable();
    states.chunk_by(PartialEq::eq).map(|run| Group { state: run[0], agent_count: run.len() as u32 }).collect()
}

/// Writes to `successor` the sorted `groups` after one agent of each of `group_indices` has moved to `new_states`.
#[inline]
pub fn replace_pair(
    groups: &[Group],
    group_indices: [usize; 2],
    new_states: [StateIndex; 2],
    successor: &mut Vec<Group>,
) {
    let [x_state, y_state] = new_states;
    let mut pending_states = [x_state.min(y_state), x_state.max(y_state)].into_iter().peekable();
    successor.clear();
    let mut append = |state, agent_count| match successor.last_mut() {
        Some(last) if last.state == state => last.agent_count += agent_count,
        _ => successor.push(Group { state, agent_count }),
    };
    for (index, group) in groups.iter().enumerate() {
        while let Some(state) = pending_states.next_if(|&state| state <= group.state) {
            append(state, 1);
        }
        let removed_count = u32::from(index == group_indices[0]) + u32::from(index == group_indices[1]);
        if group.agent_count > removed_count {
            append(group.state, group.agent_count - removed_count);
        }
    }
    for state in pending_states {
        append(state, 1);
    }
}

/// Counts the configurations that sorted groups stand for.
pub struct PermutationCounter {
    /// The factorials from 0 to n.
    factorials: Vec<Magnitude>,
}

impl PermutationCounter {
    pub fn new(node_count: u32) -> Self {
        let mut factorials = vec![Magnitude::ONE];
        for factor in 1..=node_count {
            factorials.push(factorials[factor as usize - 1] * f64::from(factor).into());
        }
        Self { factorials }
    }

    /// Returns the multinomial coefficient of `groups`.
    pub fn count_permutations(&self, groups: &[Group]) -> Magnitude {
        let total = self.factorials[self.factorials.len() - 1];
        groups.iter().fold(total, |count, group| count / self.factorials[group.agent_count as usize]).round()
    }
}
