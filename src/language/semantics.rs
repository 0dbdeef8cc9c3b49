//! The order in which expressions and statements are evaluated, over any domain of values.
//!
//! The interpreter implements [`Semantics`] on integers, and the static analysis on symbolic values.

use super::ast::{BinaryOp, Expr, ExprKind, Guard, Statement, UnaryOp, VariableRef};
use super::diagnostic::{Diagnostic, SourceLocation};

/// The primitive operations of the language. Each that can fail returns the error at its location.
pub(crate) trait Semantics {
    /// The representation of an integer or a condition.
    type Value: Copy;

    /// Returns the value of `leaf`, which has no operands.
    fn read_leaf(&mut self, leaf: &Expr) -> Result<Self::Value, Diagnostic>;

    /// Returns the value of `expr`, which is `op` applied to `operand`.
    fn apply_unary(
        &mut self,
        expr: &Expr,
        op: UnaryOp,
        operand: Self::Value,
    ) -> Result<Self::Value, Diagnostic>;

    /// Returns the value of `expr`, which is `left op right`. `op` is neither `and` nor `or`.
    fn apply_binary(
        &mut self,
        expr: &Expr,
        op: BinaryOp,
        left: Self::Value,
        right: Self::Value,
    ) -> Result<Self::Value, Diagnostic>;

    /// Returns whether the condition `value` holds.
    fn is_true(&mut self, value: Self::Value) -> bool;

    /// Returns whether the coin with `index` succeeds at this step. It is called when the coin's guard is reached.
    fn flip_coin(&mut self, index: usize) -> bool;

    /// Assigns `value` to `target`, which is written at `location`.
    fn assign(
        &mut self,
        target: VariableRef,
        value: Self::Value,
        location: SourceLocation,
    ) -> Result<(), Diagnostic>;

    /// Binds the local with `index`, and unbinds those after it.
    fn bind_local(&mut self, index: usize, value: Self::Value);

    /// Is called for each statement that is executed, and for each branch that is taken.
    fn record_execution(&mut self, _location: SourceLocation) {}

    /// Returns the value of `expr`, or the error of its first subexpression that has none.
    fn evaluate(&mut self, expr: &Expr) -> Result<Self::Value, Diagnostic> {
        match &expr.kind {
            ExprKind::Unary(op, operand) => {
                let operand = self.evaluate(operand)?;
                self.apply_unary(expr, *op, operand)
            }
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                let left = self.evaluate(left)?;
                let is_decided = self.is_true(left) == (*op == BinaryOp::Or);
                if is_decided { Ok(left) } else { self.evaluate(right) }
            }
            ExprKind::Binary(op, left, right) => {
                let left = self.evaluate(left)?;
                let right = self.evaluate(right)?;
                self.apply_binary(expr, *op, left, right)
            }
            _ => self.read_leaf(expr),
        }
    }

    /// Returns whether `condition` holds.
    fn evaluate_condition(&mut self, condition: &Expr) -> Result<bool, Diagnostic> {
        let value = self.evaluate(condition)?;
        Ok(self.is_true(value))
    }

    /// Executes `statements` in order, up to the first error.
    fn execute(&mut self, statements: &[Statement]) -> Result<(), Diagnostic> {
        for statement in statements {
            match statement {
                Statement::Assign { targets, value } => {
                    let (_, first_location) = targets[0];
                    self.record_execution(first_location);
                    let value = self.evaluate(value)?;
                    for &(target, location) in targets {
                        self.assign(target, value, location)?;
                    }
                }
                Statement::Let { index, location, value } => {
                    self.record_execution(*location);
                    let value = self.evaluate(value)?;
                    self.bind_local(*index, value);
                }
                Statement::Conditional(branches) => {
                    for branch in branches {
                        let is_taken = match &branch.guard {
                            Guard::If(condition) => self.evaluate_condition(condition)?,
                            &Guard::Coin(index) => self.flip_coin(index),
                            Guard::Else => true,
                        };
                        if is_taken {
                            self.record_execution(branch.location);
                            self.execute(&branch.body)?;
                            break;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
