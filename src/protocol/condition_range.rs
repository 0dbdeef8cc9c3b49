//! Decides a condition on the whole population from intervals of its aggregates.

use super::bound_program::BoundProgram;
use crate::language::arithmetic::apply_binary;
use crate::language::ast::{BinaryOp, Expr, ExprKind};
use crate::language::{Interpreter, Interval, Semantics};

impl BoundProgram {
    /// Returns the value that `condition` has whenever each aggregate is within its entry of `aggregate_ranges` and no
    /// agent has crashed, or `None` if interval arithmetic does not show that there is only one.
    pub fn decide_within(&self, condition: &Expr, aggregate_ranges: &[Interval]) -> Option<bool> {
        self.evaluate_range(condition, aggregate_ranges).get_exact().map(|value| value != 0)
    }

    fn evaluate_range(&self, expr: &Expr, aggregate_ranges: &[Interval]) -> Interval {
        let reads_aggregate = expr.contains(&|kind| matches!(kind, ExprKind::Aggregate(_)));
        match &expr.kind {
            &ExprKind::Aggregate(index) => aggregate_ranges[index],
            // The parser allows no function but `abs` of an operand that is not constant.
            ExprKind::Unary(_, operand) if reads_aggregate => {
                self.evaluate_range(operand, aggregate_ranges).abs()
            }
            ExprKind::Binary(op, left, right) if reads_aggregate => combine_ranges(
                *op,
                self.evaluate_range(left, aggregate_ranges),
                self.evaluate_range(right, aggregate_ranges),
            ),
            _ => {
                let survivor_count = self.node_count.into();
                let mut interpreter =
                    Interpreter { survivor_count, ..self.create_interpreter(self.id_range, &mut []) };
                interpreter.evaluate(expr).map_or(Interval::I128, Interval::from_exact)
            }
        }
    }
}

/// Returns an interval of `a op b`, for a in `left` and b in `right`. That of a comparison is as narrow as possible.
fn combine_ranges(op: BinaryOp, left: Interval, right: Interval) -> Interval {
    let apply_exactly = |a, b| apply_binary(op, a, b).map_or(Interval::I128, Interval::from_exact);
    match (op, left.get_exact(), right.get_exact()) {
        (BinaryOp::And, ..) => left.apply_binary(BinaryOp::Min, right),
        (BinaryOp::Or, ..) => left.apply_binary(BinaryOp::Max, right),
        (_, Some(a), Some(b)) => apply_exactly(a, b),
        _ if op.is_comparison() => {
            // A comparison depends only on the sign of a − b.
            let difference = left - right;
            let signs = difference.min.signum()..=difference.max.signum();
            signs.map(|sign| apply_exactly(sign, 0)).reduce(Interval::join).expect("an interval is not empty")
        }
        _ => left.apply_binary(op, right),
    }
}
