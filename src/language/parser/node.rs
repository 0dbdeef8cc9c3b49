//! Constructors for expressions, which derive each one's type, constness and depth.

use super::state::{ParseResult, check_depth};
use crate::language::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use crate::language::diagnostic::SourceLocation;

impl Expr {
    /// Creates an integer expression without operands.
    pub(super) fn new_leaf(kind: ExprKind, location: SourceLocation) -> Self {
        let is_constant = matches!(kind, ExprKind::Number(_) | ExprKind::Constant(_) | ExprKind::Diameter);
        Self { kind, location, is_condition: false, is_constant, depth: 0 }
    }

    pub(super) fn new_number(value: i128, location: SourceLocation) -> Self {
        Self::new_leaf(ExprKind::Number(value), location)
    }

    /// Returns this expression, typed as a condition if `is_condition`.
    pub(super) fn with_condition_type(self, is_condition: bool) -> Self {
        Self { is_condition, ..self }
    }

    /// Creates `op(operand)`. Fails if it is nested too deeply.
    pub(super) fn new_unary(op: UnaryOp, location: SourceLocation, operand: Self) -> ParseResult<Self> {
        let is_constant = operand.is_constant;
        let depth = 1 + operand.depth;
        check_depth(depth, location)?;
        let kind = ExprKind::Unary(op, Box::new(operand));
        Ok(Self { kind, location, is_condition: false, is_constant, depth })
    }

    /// Creates `left op right`. Fails if it is nested too deeply, or is a power that is not constant.
    pub(super) fn new_binary(
        op: BinaryOp,
        location: SourceLocation,
        left: Self,
        right: Self,
    ) -> ParseResult<Self> {
        let is_constant = left.is_constant && right.is_constant && op != BinaryOp::Random;
        let depth = 1 + left.depth.max(right.depth);
        check_depth(depth, location)?;
        if op == BinaryOp::Power && !is_constant {
            return Err(
                location.to_diagnostic("`^` takes only parameters and constants; for a variable, multiply")
            );
        }
        let kind = ExprKind::Binary(op, Box::new(left), Box::new(right));
        Ok(Self { kind, location, is_condition: op.yields_condition(), is_constant, depth })
    }

    /// Creates the condition `operand = 0`, which is also `not operand`.
    pub(super) fn new_is_zero(location: SourceLocation, operand: Self) -> ParseResult<Self> {
        Self::new_binary(BinaryOp::Equal, location, operand, Self::new_number(0, location))
    }
}
