//! Translates expressions to values, with a check wherever the intervals allow a runtime error.

use super::dataflow::{Operator, Value};
use super::function_builder::{FunctionBuilder, Label};
use crate::backend::layout::HeaderCell;
use crate::language::Interval;
use crate::language::ast::{BinaryOp, Expr, ExprKind};

/// What an expression can refer to, and where it goes if it has no value.
#[derive(Clone, Debug)]
pub(super) struct Environment {
    /// The current fields of x and of y. A condition on one agent has only the first.
    pub fields: [Vec<Value>; 2],
    /// The `let` bindings in scope.
    pub bindings: Vec<Value>,
    pub aggregates: Vec<Value>,
    /// The condition under which the expression would be evaluated at all.
    pub predicate: Value,
    /// The target of a failed check, or `None` for an expression that has a value in every state.
    pub exit: Option<Label>,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            fields: Default::default(),
            bindings: Vec::new(),
            aggregates: Vec::new(),
            predicate: Value::TRUE,
            exit: None,
        }
    }
}

impl FunctionBuilder<'_> {
    /// Returns whether an agent with `fields` meets `condition`: the leader condition, or that of an aggregate.
    pub fn test_agent(&mut self, condition: &Expr, fields: &[Value]) -> Value {
        self.evaluate(
            condition,
            &mut Environment { fields: [fields.to_vec(), Vec::new()], ..Default::default() },
        )
    }

    /// Jumps to the exit of `environment` if `condition` and its predicate hold.
    pub fn exit_if(&mut self, condition: Value, environment: &Environment) {
        if let Some(exit) = environment.exit {
            let is_reached = self.values.and(environment.predicate, condition);
            self.jump_if(is_reached, exit);
        }
    }

    pub fn evaluate(&mut self, expr: &Expr, environment: &mut Environment) -> Value {
        match expr.kind {
            ExprKind::Number(number) if Interval::I64.contains(number) => Value::Constant(number as i64),
            // A constant without a value is a runtime error, because a guard may keep it from being reached.
            _ if expr.is_constant => {
                self.exit_if(Value::TRUE, environment);
                Value::Constant(0)
            }
            ExprKind::Number(_) | ExprKind::Constant(_) | ExprKind::Diameter => {
                unreachable!("literals and parameters are constant")
            }
            ExprKind::Id(agent) => {
                let field_index = self.layout.id_field.expect("a record has the identifier if it is read");
                environment.fields[agent][field_index]
            }
            ExprKind::Variable(reference) => environment.fields[reference.agent][reference.variable],
            // The host runs this code only while the survivors' identifiers are contiguous.
            ExprKind::IsTrueId(reference) => {
                let value = environment.fields[reference.agent][reference.variable];
                let [min_id, max_id] = [HeaderCell::MinId, HeaderCell::MaxId].map(|cell| self.get_cell(cell));
                let is_below = self.values.test_less(value, min_id);
                let is_above = self.values.test_less(max_id, value);
                let is_outside = self.values.or(is_below, is_above);
                self.values.not(is_outside)
            }
            ExprKind::Degree => unreachable!("`degree` occurs only in starts and faults"),
            ExprKind::Local(index) => environment.bindings[index],
            ExprKind::Aggregate(index) => environment.aggregates[index],
            ExprKind::MinId => self.get_cell(HeaderCell::MinId),
            ExprKind::MaxId => self.get_cell(HeaderCell::MaxId),
            ExprKind::SurvivorCount => self.get_cell(HeaderCell::SurvivorCount),
            ExprKind::Oracle => {
                let leader_count = self.get_cell(HeaderCell::LeaderCount);
                self.values.test_not_equal(leader_count, 0)
            }
            // The parser allows no other function than `abs` of an operand that is not constant.
            ExprKind::Unary(_, ref operand) => {
                let operand = self.evaluate(operand, environment);
                let negation =
                    self.apply_checked(Operator::Subtract, Value::Constant(0), operand, environment);
                let larger = self.values.apply(Operator::Max, operand, negation);
                self.values.apply(Operator::Max, larger, 0)
            }
            ExprKind::Binary(op, ref left, ref right) if op.is_logical() => {
                let left = self.evaluate(left, environment);
                let needs_right = if op == BinaryOp::And { left } else { self.values.not(left) };
                let outer_predicate = environment.predicate;
                environment.predicate = self.values.and(outer_predicate, needs_right);
                let right = self.evaluate(right, environment);
                environment.predicate = outer_predicate;
                self.values.apply(if op == BinaryOp::And { Operator::And } else { Operator::Or }, left, right)
            }
            ExprKind::Binary(op, ref left, ref right) => {
                let left = self.evaluate(left, environment);
                let right = self.evaluate(right, environment);
                self.apply_binary(op, left, right, environment)
            }
        }
    }

    fn apply_binary(&mut self, op: BinaryOp, left: Value, right: Value, environment: &Environment) -> Value {
        match op {
            BinaryOp::Equal => self.values.test_equal(left, right),
            BinaryOp::NotEqual => self.values.test_not_equal(left, right),
            BinaryOp::Less => self.values.test_less(left, right),
            BinaryOp::Greater => self.values.test_less(right, left),
            BinaryOp::LessOrEqual => self.apply_binary(BinaryOp::GreaterOrEqual, right, left, environment),
            BinaryOp::GreaterOrEqual => {
                let is_less = self.values.test_less(left, right);
                self.values.not(is_less)
            }
            BinaryOp::Min => self.values.apply(Operator::Min, left, right),
            BinaryOp::Max => self.values.apply(Operator::Max, left, right),
            BinaryOp::Add => self.apply_checked(Operator::Add, left, right, environment),
            BinaryOp::Subtract => self.apply_checked(Operator::Subtract, left, right, environment),
            BinaryOp::Multiply => self.apply_checked(Operator::Multiply, left, right, environment),
            BinaryOp::Divide => self.divide(left, right, environment),
            BinaryOp::Modulo => self.take_modulo(left, right, environment),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Power | BinaryOp::Random => {
                unreachable!("{op:?} is logical, or does not occur in an interaction")
            }
        }
    }
}
