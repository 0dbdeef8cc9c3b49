//! Generates the test of whether the configuration is in the safe set.
//!
//! A safe condition usually requires something of `all` agents. One agent that violates that is a *witness*: as long as
//! it does, the configuration is not safe, and no aggregate is needed.

use super::dataflow::{IntegerType, Operator, Value};
use super::function_builder::{BASE, FunctionBuilder};
use super::functions::ModuleFunction;
use super::memory::AgentRecord;
use crate::backend::layout::{HeaderCell, MAX_RECOUNT_DEBT};
use crate::language::Interval;
use crate::language::ast::{Aggregate, BinaryOp, Expr, ExprKind};
use crate::protocol::BoundProgram;

/// A `count` aggregate that is 0 in every safe configuration.
struct Violation<'a> {
    aggregate_index: usize,
    condition: &'a Expr,
}

/// Returns the violations that the top-level conjuncts of the safe condition rule out.
fn list_violations(bound: &BoundProgram) -> Vec<Violation<'_>> {
    let mut conjuncts: Vec<&Expr> = bound.election_safe_condition().into_iter().collect();
    let mut violations = Vec::new();
    while let Some(conjunct) = conjuncts.pop() {
        let ExprKind::Binary(op, left, right) = &conjunct.kind else { continue };
        match (op, &left.kind, &right.kind) {
            (BinaryOp::And, ..) => conjuncts.extend([&**right, &**left]),
            (BinaryOp::Equal, &ExprKind::Aggregate(aggregate_index), ExprKind::Number(0)) => {
                if let Aggregate::Count(condition) = &bound.aggregates[aggregate_index] {
                    violations.push(Violation { aggregate_index, condition });
                }
            }
            _ => {}
        }
    }
    violations
}

/// Returns whether an agent can be a witness under `bound`.
pub(super) fn can_have_witness(bound: &BoundProgram) -> bool {
    !list_violations(bound).is_empty()
}

impl FunctionBuilder<'_> {
    /// Returns the agent in `HeaderCell::Witness`, which need not be a witness any more.
    pub fn select_last_witness(&mut self) -> AgentRecord {
        let index = self.load_cell(HeaderCell::Witness);
        self.select_agent(index)
    }

    /// Returns whether `agent` is a witness, given that it has not crashed.
    pub fn test_violation(&mut self, agent: &AgentRecord) -> Value {
        list_violations(self.bound).iter().fold(Value::FALSE, |any, violation| {
            let is_violated = self.test_agent(violation.condition, &agent.fields);
            self.values.or(any, is_violated)
        })
    }

    pub fn test_is_witness(&mut self, agent: &AgentRecord) -> Value {
        let has_crashed = self.test_has_crashed(agent);
        let has_survived = self.values.not(has_crashed);
        let is_violated = self.test_violation(agent);
        self.values.and(has_survived, is_violated)
    }

    /// Returns whether the aggregates, which must be current, show that there is a witness.
    pub fn test_has_witness(&mut self) -> Value {
        let words = self.load_count_words();
        list_violations(self.bound).iter().fold(Value::FALSE, |any, violation| {
            let count = self.read_aggregate(violation.aggregate_index, &words);
            let is_violated = self.values.test_not_equal(count, 0);
            self.values.or(any, is_violated)
        })
    }

    /// Returns whether recounts and searches have been too frequent for another.
    pub fn test_is_debt_high(&mut self) -> Value {
        let debt = self.load_cell(HeaderCell::RecountDebt);
        self.values.test_less(i64::from(MAX_RECOUNT_DEBT), debt)
    }

    /// Calls `function` on all agents, and leaves its result on the stack.
    fn call_on_all_agents(&mut self, function: ModuleFunction) {
        let node_count = self.bound.node_count as i32;
        self.emit().local_get(BASE).i32_const(0).i32_const(node_count).call(function.to_index());
    }

    /// Returns whether the configuration is safe. If it is not, there is then a witness or the aggregates are current.
    pub fn call_safety_test(&mut self) -> Value {
        if self.bound.election_safe_condition().is_none() {
            return Value::TRUE;
        }
        self.call_on_all_agents(ModuleFunction::SafetyTest);
        let local = self.pop_to_local(IntegerType::I32);
        self.read_local(local, Interval::CONDITION)
    }

    /// Emits the body of the function that [`Self::call_safety_test`] calls.
    pub fn emit_safety_test(&mut self) {
        self.emit_block(|builder, counted| {
            let has_aggregates = builder.load_cell(HeaderCell::HasAggregates);
            builder.jump_if(has_aggregates, counted);
            if can_have_witness(builder.bound) {
                let is_debt_high = builder.test_is_debt_high();
                let may_search = builder.values.not(is_debt_high);
                builder.emit_if(may_search, Self::emit_witness_search);
            }
            builder.call_on_all_agents(ModuleFunction::Recount);
            builder.emit().drop();
            builder.store_cell(HeaderCell::HasAggregates, Value::TRUE);
            builder.add_to_cell(HeaderCell::RecountDebt, Value::Constant(builder.layout.recount_cost.into()));
        });
        let words = self.load_count_words();
        let is_safe = self.test_safe_condition(&words);
        self.push(is_safe, IntegerType::I32);
    }

    /// Tests the agents cyclically from the last witness, and returns 0 from the function at the first that is one.
    /// The cursor counts the agents that were not.
    fn emit_witness_search(&mut self) {
        let first_index = self.load_cell(HeaderCell::Witness);
        self.emit_loop(1, |builder, _| {
            let tested_count = builder.get_agent_at_cursor();
            let sum = builder.values.add(first_index, tested_count);
            let index = builder.values.apply(Operator::Remainder, sum, i64::from(builder.bound.node_count));
            let agent = builder.select_agent(index);
            let is_witness = builder.test_is_witness(&agent);
            builder.emit_if(is_witness, |builder| {
                builder.store_cell(HeaderCell::Witness, index);
                builder.add_to_cell(HeaderCell::RecountDebt, tested_count);
                builder.emit().i32_const(0).return_();
            });
        });
    }
}
