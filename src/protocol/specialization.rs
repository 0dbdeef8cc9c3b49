//! Specializes a syntax tree to the constants of one scenario: it folds constant expressions, and removes the branches
//! that cannot be taken.

use crate::language::ast::{BinaryOp, Branch, Expr, ExprKind, Guard, Statement};
use crate::language::{Interpreter, Semantics};

/// Returns `expr` with each constant subexpression replaced by its value. One that has no value is kept, because a
/// guard may keep it from being evaluated.
pub(super) fn specialize_expression(expr: &Expr, constants: &[i128]) -> Expr {
    let specialize = |operand| Box::new(specialize_expression(operand, constants));
    let kind = match &expr.kind {
        kind if expr.is_constant => Interpreter::from_constants(constants)
            .evaluate(expr)
            .map_or_else(|_| kind.clone(), ExprKind::Number),
        ExprKind::Unary(op, operand) => ExprKind::Unary(*op, specialize(operand)),
        ExprKind::Binary(op, left, right) => {
            let left = specialize(left);
            match (op, &left.kind) {
                (BinaryOp::And, ExprKind::Number(0)) | (BinaryOp::Or, ExprKind::Number(1)) => return *left,
                (BinaryOp::And | BinaryOp::Or, ExprKind::Number(_)) => return *specialize(right),
                _ => ExprKind::Binary(*op, left, specialize(right)),
            }
        }
        kind => kind.clone(),
    };
    Expr { kind, ..*expr }
}

/// Returns `statements` with their expressions specialized, and without the branches that cannot be taken.
pub(super) fn specialize_statements(statements: &[Statement], constants: &[i128]) -> Vec<Statement> {
    let specialize = |statement: &Statement| match statement {
        Statement::Assign { targets, value } => {
            Statement::Assign { targets: targets.clone(), value: specialize_expression(value, constants) }
        }
        &Statement::Let { index, location, ref value } => {
            Statement::Let { index, location, value: specialize_expression(value, constants) }
        }
        Statement::Conditional(branches) => Statement::Conditional(specialize_branches(branches, constants)),
    };
    statements.iter().map(specialize).collect()
}

fn specialize_branches(branches: &[Branch], constants: &[i128]) -> Vec<Branch> {
    let mut specialized = Vec::new();
    for Branch { location, guard, body } in branches {
        let guard = match guard {
            Guard::If(condition) => match specialize_expression(condition, constants) {
                Expr { kind: ExprKind::Number(0), .. } => continue,
                Expr { kind: ExprKind::Number(_), .. } => Guard::Else,
                condition => Guard::If(condition),
            },
            guard => guard.clone(),
        };
        let is_last = matches!(guard, Guard::Else);
        specialized.push(Branch { location: *location, guard, body: specialize_statements(body, constants) });
        if is_last {
            break;
        }
    }
    specialized
}
