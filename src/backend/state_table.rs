//! Numbers the states of a program that has few of them and reads no identifier, and computes its transitions.

use super::interpreter::{StepInput, interpret_step};
use super::table_loop::{STATE_INDEX_COUNT, StateIndex, Transition};
use crate::language::MAX_VARIABLES;
use crate::language::ast::{Aggregate, Expr, ExprKind, list_expressions};
use crate::protocol::BoundProgram;

/// The state of a crashed agent, which has no values. Every other state has a lower index.
pub(crate) const CRASHED_STATE: StateIndex = STATE_INDEX_COUNT as StateIndex - 1;

/// One combination of values of the variables.
struct State {
    values: Vec<i128>,
    is_leader: bool,
    /// The value of each aggregate's operand.
    operands: Vec<i128>,
}

/// The states of a bound program in mixed radix, with the first variable as the most significant digit.
pub(crate) struct StateTable {
    states: Vec<State>,
}

impl StateTable {
    /// Returns `None` if `bound` has more than 63 states, or if its steps or aggregates depend on identifiers.
    pub fn new(bound: &BoundProgram) -> Option<Self> {
        let state_count =
            bound.ranges.iter().fold(1, |count: u128, range| count.saturating_mul(range.count_values()));
        if state_count > CRASHED_STATE.into() || depends_on_identifiers(bound) {
            return None;
        }
        let states = (0..state_count as i128).map(|index| create_state(bound, index)).collect();
        Some(Self { states })
    }

    /// Returns the index of the state with `values`, which must be within the ranges of `bound`.
    #[inline]
    pub fn find_state(bound: &BoundProgram, values: &[i128]) -> StateIndex {
        let digits = bound.ranges.iter().zip(values);
        digits.fold(0, |index, (range, value)| index * range.count_values() as u8 + (value - range.min) as u8)
    }

    /// Returns the value of each variable in `state`, or `None` for [`CRASHED_STATE`].
    #[inline]
    pub fn get_values(&self, state: StateIndex) -> Option<&[i128]> {
        self.states.get(usize::from(state)).map(|state| state.values.as_slice())
    }

    /// Returns whether an agent in `state` is a leader that has not crashed.
    #[inline]
    pub fn is_leader(&self, state: StateIndex) -> bool {
        self.states.get(usize::from(state)).is_some_and(|state| state.is_leader)
    }

    /// Returns the transition of the `states` of x and y, if Ω? is `has_leader`.
    ///
    /// It is interpreted if it fails, changes the set of leaders, or may lower the minimum of the ring variable.
    pub fn compute_transition(
        &self,
        bound: &BoundProgram,
        has_leader: bool,
        states: [StateIndex; 2],
    ) -> Transition {
        // A crashed agent has only self-loops, which have no effect.
        if states.contains(&CRASHED_STATE) {
            return Transition::new(states, false);
        }
        let [old_x, old_y] = states.map(|state| &self.states[usize::from(state)]);
        let variable_count = bound.variables.len();
        let values = &mut [0; 2 * MAX_VARIABLES][..2 * variable_count];
        values[..variable_count].copy_from_slice(&old_x.values);
        values[variable_count..].copy_from_slice(&old_y.values);
        let input = StepInput { ids: [0; 2], id_range: bound.id_range, has_leader, coin_mask: 0 };
        if interpret_step(bound, input, values, None).is_err() {
            return Transition::INTERPRETED;
        }

        let new_states = [0, variable_count].map(|start| Self::find_state(bound, &values[start..]));
        let [new_x, new_y] = new_states.map(|state| &self.states[usize::from(state)]);
        let changes_leaders = old_x.is_leader != new_x.is_leader || old_y.is_leader != new_y.is_leader;
        let lowers_ring = bound.program().display.ring.is_some_and(|ring| {
            new_x.values[ring].min(new_y.values[ring]) < old_x.values[ring].min(old_y.values[ring])
        });
        if changes_leaders || lowers_ring {
            return Transition::INTERPRETED;
        }
        Transition::new(new_states, old_x.operands != new_x.operands || old_y.operands != new_y.operands)
    }
}

fn depends_on_identifiers(bound: &BoundProgram) -> bool {
    let is_identifier = |kind: &ExprKind| {
        matches!(kind, ExprKind::Id(_) | ExprKind::MinId | ExprKind::MaxId | ExprKind::IsTrueId(_))
    };
    let mut expressions = list_expressions(&bound.interaction);
    expressions.push(&bound.leader_condition);
    expressions.extend(bound.aggregates.iter().filter_map(Aggregate::counted_condition));
    expressions.iter().any(|expr| expr.contains(&is_identifier))
}

/// Returns the state of `bound` with `index`.
fn create_state(bound: &BoundProgram, mut index: i128) -> State {
    let mut values = vec![0; bound.variables.len()];
    for (value, range) in values.iter_mut().zip(&bound.ranges).rev() {
        let radix = range.count_values() as i128;
        *value = range.min + index % radix;
        index /= radix;
    }
    let test_state = |condition: &Expr| bound.test_agent(condition, bound.id_range, 0, &mut values.clone());
    let evaluate_operand = |aggregate: &Aggregate| match aggregate {
        Aggregate::Count(condition) => test_state(condition).into(),
        &Aggregate::Distinct(variable) => values[variable],
    };
    State {
        is_leader: test_state(&bound.leader_condition),
        operands: bound.aggregates.iter().map(evaluate_operand).collect(),
        values,
    }
}
