//! Executes one step with the language's interpreter, and counts aggregates with it.

use std::collections::BTreeMap;

use crate::language::ast::Aggregate;
use crate::language::{Diagnostic, IdRange, Interpreter, LineTrace, Semantics};
use crate::protocol::{BoundProgram, Identifiers};

/// What one step reads beside the variables of its two agents.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepInput {
    /// The identifiers of x and y.
    pub ids: [i64; 2],
    /// The smallest and the largest identifier of a surviving agent.
    pub id_range: IdRange,
    /// The value of Ω?.
    pub has_leader: bool,
    /// Bit k is set if coin k succeeds.
    pub coin_mask: u32,
}

/// Applies the interaction to `values`, which are those of x and then of y. Returns whether x, and whether y, released
/// a virus. After an error, `values` are those of an incomplete step.
pub(crate) fn interpret_step(
    bound: &BoundProgram,
    input: StepInput,
    values: &mut [i128],
    trace: Option<&mut LineTrace>,
) -> Result<[bool; 2], Diagnostic> {
    let StepInput { ids, id_range, has_leader, coin_mask } = input;
    let mut interpreter =
        Interpreter { ids, has_leader, coin_mask, ..bound.create_interpreter(id_range, values) };
    interpreter.trace = trace.map(|trace| &mut *trace);
    interpreter.execute(&bound.interaction)?;
    Ok(bound.releasing_coins.map(|mask| interpreter.taken_coin_mask & mask != 0))
}

/// The value of each aggregate, over the agents that have been added.
#[derive(Clone, Debug)]
pub(crate) struct AggregateCounts {
    pub totals: Vec<i64>,
    /// The number of agents with each value, by the index of a `distinct` aggregate and that value.
    value_counts: BTreeMap<(usize, i128), u32>,
}

impl AggregateCounts {
    /// Creates the counts of no agents.
    pub fn new(bound: &BoundProgram) -> Self {
        Self { totals: vec![0; bound.aggregates.len()], value_counts: BTreeMap::new() }
    }

    /// Adds `agent_count` agents with `id` and `values`, or removes them if it is negative.
    pub fn count_agent(
        &mut self,
        bound: &BoundProgram,
        ids: &Identifiers,
        id: i64,
        values: &mut [i128],
        agent_count: i32,
    ) {
        for (index, aggregate) in bound.aggregates.iter().enumerate() {
            let change = match *aggregate {
                Aggregate::Count(ref condition) => {
                    i32::from(bound.evaluate_operand(condition, ids, id, values) != 0) * agent_count
                }
                Aggregate::Distinct(variable) => {
                    let key = (index, values[variable]);
                    let old_count = self.value_counts.remove(&key).unwrap_or(0);
                    let new_count = old_count.strict_add_signed(agent_count);
                    if new_count > 0 {
                        self.value_counts.insert(key, new_count);
                    }
                    i32::from(new_count > 0) - i32::from(old_count > 0)
                }
            };
            self.totals[index] += i64::from(change);
        }
    }
}
