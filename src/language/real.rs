//! Evaluates the expressions of `assume`, `bound` and `plot` in real numbers.
//!
//! The diameter may be known only within bounds, so each value is an interval. A condition that those bounds do not
//! decide has the interval from 0 to 1.

use super::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use crate::statistics::Bounds;

/// The values of the names in a real expression.
pub(crate) struct RealEvaluator<'a> {
    /// The built-in constants, followed by the parameters.
    pub constants: &'a [i128],
    pub diameter: Bounds<u32>,
}

impl RealEvaluator<'_> {
    /// Returns the bounds of `expr`, or `None` if it has no value. Division is not rounded.
    pub fn evaluate(&self, expr: &Expr) -> Option<Bounds<f64>> {
        evaluate_real(expr, self.constants, &|_| self.diameter.map(f64::from))
    }

    /// Returns the natural logarithm of the upper bound of `expr`. Products of `exp` do not overflow.
    pub fn evaluate_log(&self, expr: &Expr) -> Option<f64> {
        Some(match &expr.kind {
            ExprKind::Unary(UnaryOp::Exp, exponent) => self.evaluate(exponent)?.upper,
            ExprKind::Binary(BinaryOp::Multiply, left, right) => {
                self.evaluate_log(left)? + self.evaluate_log(right)?
            }
            ExprKind::Binary(BinaryOp::Divide, left, right) => {
                self.evaluate_log(left)? - self.evaluate_log(right)?
            }
            _ => libm::log(self.evaluate(expr)?.upper),
        })
    }
}

/// Returns the bounds of `expr`, or `None` if it has no value. Division is not rounded. `read_leaf` gives each operand
/// that is neither a literal nor one of `constants`.
pub(crate) fn evaluate_real(
    expr: &Expr,
    constants: &[i128],
    read_leaf: &dyn Fn(&ExprKind) -> Bounds<f64>,
) -> Option<Bounds<f64>> {
    let evaluate = |operand| evaluate_real(operand, constants, read_leaf);
    let bounds = match &expr.kind {
        &ExprKind::Number(value) => Bounds::from_exact(value as f64),
        &ExprKind::Constant(index) => Bounds::from_exact(constants[index] as f64),
        ExprKind::Unary(op, operand) => apply_unary(*op, evaluate(operand)?),
        ExprKind::Binary(op, left, right) => apply_binary(*op, evaluate(left)?, evaluate(right)?)?,
        leaf => read_leaf(leaf),
    };
    // A NaN fails this comparison.
    (bounds.lower <= bounds.upper).then_some(bounds)
}

fn apply_unary(op: UnaryOp, operand: Bounds<f64>) -> Bounds<f64> {
    match op {
        UnaryOp::Abs => Bounds {
            lower: operand.lower.max(-operand.upper).max(0.0),
            upper: operand.upper.max(-operand.lower),
        },
        UnaryOp::CeilLog => operand.map(|value| libm::log(value).ceil()),
        UnaryOp::CeilLog2 => operand.map(|value| libm::log2(value).ceil()),
        UnaryOp::CeilSqrt => operand.map(|value| value.sqrt().ceil()),
        UnaryOp::Log => operand.map(libm::log),
        UnaryOp::Exp => operand.map(libm::exp),
    }
}

fn apply_binary(op: BinaryOp, left: Bounds<f64>, right: Bounds<f64>) -> Option<Bounds<f64>> {
    // Each of these functions is monotone in either argument, so its extremes are at the corners.
    let evaluate_at_corners = |function: fn(f64, f64) -> f64| {
        let corners = [left.lower, left.upper].map(|a| [right.lower, right.upper].map(|b| function(a, b)));
        let values = corners.as_flattened().iter().copied();
        Bounds {
            lower: values.clone().fold(f64::INFINITY, f64::min),
            upper: values.fold(f64::NEG_INFINITY, f64::max),
        }
    };
    Some(match op {
        BinaryOp::Divide | BinaryOp::Modulo if right.contains(0.0) => return None,
        BinaryOp::Add => evaluate_at_corners(|a, b| a + b),
        BinaryOp::Subtract => evaluate_at_corners(|a, b| a - b),
        BinaryOp::Multiply => evaluate_at_corners(|a, b| a * b),
        BinaryOp::Divide => evaluate_at_corners(|a, b| a / b),
        BinaryOp::Power => evaluate_at_corners(libm::pow),
        BinaryOp::Min | BinaryOp::And => evaluate_at_corners(f64::min),
        BinaryOp::Max | BinaryOp::Or => evaluate_at_corners(f64::max),
        BinaryOp::Less => evaluate_at_corners(|a, b| (a < b).into()),
        BinaryOp::LessOrEqual => evaluate_at_corners(|a, b| (a <= b).into()),
        BinaryOp::Greater => evaluate_at_corners(|a, b| (a > b).into()),
        BinaryOp::GreaterOrEqual => evaluate_at_corners(|a, b| (a >= b).into()),
        BinaryOp::Equal | BinaryOp::NotEqual => {
            let is_at_most = apply_binary(BinaryOp::LessOrEqual, left, right)?;
            let is_at_least = apply_binary(BinaryOp::GreaterOrEqual, left, right)?;
            let is_equal = apply_binary(BinaryOp::And, is_at_most, is_at_least)?;
            if op == BinaryOp::Equal {
                is_equal
            } else {
                apply_binary(BinaryOp::Subtract, Bounds::from_exact(1.0), is_equal)?
            }
        }
        BinaryOp::Modulo => {
            let dividend = left.get_exact()?;
            let divisor = right.get_exact()?;
            Bounds::from_exact(dividend - divisor * (dividend / divisor).floor())
        }
        BinaryOp::Random => unreachable!("`random` is allowed only in starts and faults"),
    })
}
