//! The loop that executes each step by one lookup in a table of transitions. No branch in it depends on the data.

use std::hint::cold_path;

use crate::graph::Pair;

/// The number of an agent's state in a [`StateTable`](super::state_table::StateTable).
pub(crate) type StateIndex = u8;
/// Every [`StateIndex`] is below this.
pub(crate) const STATE_INDEX_COUNT: usize = 64;
/// The transition of each pair of states, at [`compute_pair_index`].
pub(crate) type Transitions = [Transition; STATE_INDEX_COUNT * STATE_INDEX_COUNT];

/// The most steps of one call. Their costs sum to less than that of a transition that the loop must not take.
const MAX_STEP_COUNT: u32 = 1 << 14;

/// The effect of a step on one pair of states, if no coin succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transition {
    /// The states of x and y after the step.
    pub new_states: [StateIndex; 2],
    /// What the step takes from the margin.
    cost: u16,
    /// The number of times that the loop has taken it, modulo 2^32.
    pub use_count: u32,
}

impl Transition {
    /// An entry that has not been computed.
    pub const UNKNOWN: Self = Self { new_states: [0; 2], cost: u16::MAX, use_count: 0 };
    /// The entry of a step that the interpreter must execute.
    pub const INTERPRETED: Self = Self { cost: u16::MAX - 1, ..Self::UNKNOWN };

    /// Creates an entry that the loop takes. It `is_observable` if it may change an aggregate.
    pub fn new(new_states: [StateIndex; 2], is_observable: bool) -> Self {
        Self { new_states, cost: is_observable.into(), use_count: 0 }
    }
}

/// Returns the index in [`Transitions`] of the states of x and y.
#[inline(always)]
pub(crate) fn compute_pair_index([x, y]: [StateIndex; 2]) -> usize {
    // The remainder changes nothing, but removes a bounds check.
    (usize::from(x) * STATE_INDEX_COUNT + usize::from(y)) % STATE_INDEX_COUNT.pow(2)
}

/// Executes `arcs` on the agents' `states`, and returns the number of steps. Each observable step decrements `margin`.
/// Stops before one that finds it at 0, and before a transition that is unknown or interpreted.
#[inline(never)]
pub(crate) fn run_table_loop(
    states: &mut [StateIndex],
    transitions: &mut Transitions,
    arcs: &[Pair],
    margin: &mut u32,
) -> usize {
    debug_assert!(arcs.len() <= MAX_STEP_COUNT as usize);
    // One comparison with this detects all three reasons to stop.
    let initial_budget = MAX_STEP_COUNT.min(*margin);
    let mut budget = initial_budget;
    let mut try_step = |arc: &Pair| {
        let [x, y] = arc.map(|agent| agent as usize);
        let transition = &mut transitions[compute_pair_index([states[x], states[y]])];
        let Some(remaining_budget) = budget.checked_sub(transition.cost.into()) else {
            cold_path();
            return false;
        };
        budget = remaining_budget;
        transition.use_count = transition.use_count.wrapping_add(1);
        states[x] = transition.new_states[0];
        states[y] = transition.new_states[1];
        true
    };
    let step_count = arcs.iter().position(|arc| !try_step(arc)).unwrap_or(arcs.len());
    *margin -= initial_budget - budget;
    step_count
}
