//! Bounds the number of steps in which no condition on the population can change, by interval arithmetic on the aggregates.

use super::bound_program::BoundProgram;
use super::identifiers::Identifiers;
use crate::language::arithmetic::apply_binary;
use crate::language::ast::{BinaryOp, Expr, ExprKind};
use crate::language::{Interpreter, Interval, Semantics};

/// A step changes two agents, and so any aggregate by at most this much.
const MAX_COUNT_CHANGE_PER_STEP: u32 = 2;

impl BoundProgram {
    /// Returns a number of steps after which each of `conditions` still has the value that it has for the aggregates
    /// `totals` of the survivors with `ids`. It is 0, a power of two, or `u32::MAX` if no step can change one.
    pub fn compute_margin(&self, conditions: &[&Expr], ids: &Identifiers, totals: &[i64]) -> u32 {
        let interpreter =
            &mut Interpreter { survivor_count: ids.count(), ..self.create_interpreter(ids.range(), &mut []) };
        let mut margin = 0;
        while i64::from(margin) < ids.count() {
            let step_count = (2 * margin).max(1);
            let radius = i64::from(MAX_COUNT_CHANGE_PER_STEP * step_count);
            let bound_aggregate = |index: usize| Interval {
                min: (totals[index] - radius).max(0).into(),
                max: (totals[index] + radius).min(ids.count()).into(),
            };
            for condition in conditions {
                let value = bound_value(condition, interpreter, &bound_aggregate);
                if value.contains(0) && value.get_exact().is_none() {
                    return margin;
                }
            }
            margin = step_count;
        }
        u32::MAX
    }
}

/// Returns an interval of the values of `expr` while each aggregate is within its `bound_aggregate`.
fn bound_value(
    expr: &Expr,
    interpreter: &mut Interpreter,
    bound_aggregate: &dyn Fn(usize) -> Interval,
) -> Interval {
    match &expr.kind {
        &ExprKind::Aggregate(index) => bound_aggregate(index),
        // Of the unary operators, only `abs` takes an operand that is not constant.
        ExprKind::Unary(_, operand) if !expr.is_constant => {
            bound_value(operand, interpreter, bound_aggregate).abs()
        }
        ExprKind::Binary(op, left, right) if !expr.is_constant => {
            let left = bound_value(left, interpreter, bound_aggregate);
            let right = bound_value(right, interpreter, bound_aggregate);
            match op {
                _ if op.is_logical() && !left.join(right).is_within(Interval::CONDITION) => left.join(right),
                BinaryOp::And => left.apply_binary(BinaryOp::Min, right),
                BinaryOp::Or => left.apply_binary(BinaryOp::Max, right),
                _ if op.is_comparison() => bound_comparison(*op, left - right),
                _ => left.apply_binary(*op, right),
            }
        }
        _ => interpreter.evaluate(expr).map_or(Interval::I128, Interval::from_exact),
    }
}

/// Returns the values of the comparison `a op b` if a − b is in `difference`.
fn bound_comparison(op: BinaryOp, difference: Interval) -> Interval {
    let compare = |sign| apply_binary(op, sign, 0).map_or(Interval::CONDITION, Interval::from_exact);
    let signs = difference.min.signum()..=difference.max.signum();
    signs.map(compare).reduce(Interval::join).expect("an interval is not empty")
}
