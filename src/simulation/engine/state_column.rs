//! A configuration as one byte for each agent, with the transitions that the table loop has needed for it.
//!
//! The loop counts only the uses of each transition. The number of agents in each state follows from those on demand.

use crate::backend::table_loop::{
    STATE_INDEX_COUNT, StateIndex, Transition, Transitions, compute_pair_index, run_table_loop,
};
use crate::graph::{Agent, Pair};

/// A number for each state. Sums wrap, and are exact once they are complete.
type StateCounts = [u32; STATE_INDEX_COUNT];

/// The state of each agent, by its index in the program's state table.
#[derive(Clone, Debug)]
pub(super) struct StateColumn {
    states: Vec<StateIndex>,
    /// The number of agents in each state, without the uses of `transitions`.
    base_counts: StateCounts,
    transitions: Box<Transitions>,
    /// The pairs of states whose entries in `transitions` are known.
    known_pairs: Vec<[StateIndex; 2]>,
    /// The number of further observable steps that cannot change the status.
    pub margin: u32,
}

impl StateColumn {
    /// Takes O(n).
    pub fn new(states: Vec<StateIndex>) -> Self {
        let mut base_counts = [0; STATE_INDEX_COUNT];
        for &state in &states {
            base_counts[usize::from(state)] += 1;
        }
        let transitions = Box::new([Transition::UNKNOWN; _]);
        Self { states, base_counts, transitions, known_pairs: Vec::new(), margin: 0 }
    }

    /// The state of each agent.
    #[inline]
    pub fn states(&self) -> &[StateIndex] {
        &self.states
    }

    pub fn set_state(&mut self, agent: Agent, new_state: StateIndex) {
        let old_state = std::mem::replace(&mut self.states[agent as usize], new_state);
        move_agents(&mut self.base_counts, old_state, new_state, 1);
    }

    /// Returns the number of agents in each state. Takes O(1) for each known transition.
    pub fn count_states(&self) -> StateCounts {
        let mut counts = self.base_counts;
        for &old_states in &self.known_pairs {
            let transition = self.transitions[compute_pair_index(old_states)];
            for (old_state, new_state) in old_states.into_iter().zip(transition.new_states) {
                move_agents(&mut counts, old_state, new_state, transition.use_count);
            }
        }
        counts
    }

    /// Returns the states of the agents of `arc` if their transition is unknown.
    pub fn find_unknown_pair(&self, arc: Pair) -> Option<[StateIndex; 2]> {
        let states = arc.map(|agent| self.states[agent as usize]);
        (self.transitions[compute_pair_index(states)] == Transition::UNKNOWN).then_some(states)
    }

    /// Stores the `transition` of `states`, which was unknown.
    pub fn insert_transition(&mut self, states: [StateIndex; 2], transition: Transition) {
        self.transitions[compute_pair_index(states)] = transition;
        self.known_pairs.push(states);
    }

    /// Makes every transition unknown.
    pub fn clear_transitions(&mut self) {
        self.base_counts = self.count_states();
        for states in self.known_pairs.drain(..) {
            self.transitions[compute_pair_index(states)] = Transition::UNKNOWN;
        }
    }

    /// Executes the longest prefix of `arcs` that the loop can, and returns its length. No coin may succeed in them.
    #[inline]
    pub fn run_steps(&mut self, arcs: &[Pair]) -> usize {
        run_table_loop(&mut self.states, &mut self.transitions, arcs, &mut self.margin)
    }
}

fn move_agents(counts: &mut StateCounts, old_state: StateIndex, new_state: StateIndex, agent_count: u32) {
    counts[usize::from(old_state)] = counts[usize::from(old_state)].wrapping_sub(agent_count);
    counts[usize::from(new_state)] = counts[usize::from(new_state)].wrapping_add(agent_count);
}
