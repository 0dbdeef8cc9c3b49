//! The interpreter, which is the reference semantics of the language. Compiled code and every fast path must agree
//! with it.

use super::arithmetic::{self, Width};
use super::ast::{AGENT_NAMES, BinaryOp, Expr, ExprKind, UnaryOp, VariableDeclaration, VariableRef};
use super::diagnostic::{Diagnostic, SourceLocation};
use super::interval::Interval;
use super::semantics::Semantics;
use crate::rng::SeededRng;

/// The smallest and the largest identifier of a set of agents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct IdRange {
    pub min: i64,
    pub max: i64,
}

impl From<IdRange> for Interval {
    fn from(range: IdRange) -> Self {
        Self { min: range.min.into(), max: range.max.into() }
    }
}

/// The source lines that an execution has reached, in order.
#[derive(Debug, Default)]
pub(crate) struct LineTrace {
    /// The lines of the executed statements and of the branches taken.
    pub executed: Vec<u32>,
    /// The lines of the assignments that changed a value.
    pub effective: Vec<u32>,
}

/// The values of the names in an expression or a statement. The parser admits only names that their scope provides,
/// so the fields for other names can keep their defaults.
#[derive(Default)]
pub(crate) struct Interpreter<'a> {
    pub width: Width,
    /// The built-in constants, followed by the parameters.
    pub constants: &'a [i128],
    /// The declaration of each variable, for its name.
    pub declarations: &'a [VariableDeclaration],
    /// The range of each variable.
    pub ranges: &'a [Interval],
    /// The values of `min_id` and `max_id`.
    pub id_range: IdRange,
    /// The identifier of each agent.
    pub ids: [i64; 2],
    /// The value of `degree`.
    pub degree: u32,
    /// Returns whether a value is the identifier of a surviving agent.
    pub is_true_id: Option<&'a dyn Fn(i64) -> bool>,
    /// The variables of the only agent, or those of x followed by those of y.
    pub values: &'a mut [i128],
    /// The value of Ω?.
    pub has_leader: bool,
    /// Bit k is set if coin k succeeds.
    pub coin_mask: u32,
    /// Bit k is set once the branch of coin k has been taken.
    pub taken_coin_mask: u32,
    /// The value of each aggregate.
    pub aggregates: &'a [i64],
    /// The number of agents that have not crashed.
    pub survivor_count: i64,
    /// The `let` bindings in scope.
    pub locals: Vec<i128>,
    /// The generator for `random`.
    pub rng: Option<&'a mut SeededRng>,
    /// Receives the lines that are executed.
    pub trace: Option<&'a mut LineTrace>,
}

impl<'a> Interpreter<'a> {
    /// Creates an interpreter for constant expressions.
    pub fn from_constants(constants: &'a [i128]) -> Self {
        Self { constants, ..Self::default() }
    }

    fn get_value_index(&self, reference: VariableRef) -> usize {
        reference.agent * self.ranges.len() + reference.variable
    }

    /// Returns `result` as the value of `expr`, unless it is an error or exceeds the width.
    #[inline]
    fn check_result(&self, expr: &Expr, result: Result<i128, String>) -> Result<i128, Diagnostic> {
        match result {
            Ok(value) if expr.is_constant || self.width.limits().contains(value) => Ok(value),
            Ok(_) => Err(expr.location.to_diagnostic(self.width.describe_overflow("the result"))),
            Err(message) => Err(expr.location.to_diagnostic(message)),
        }
    }

    fn sample_between(&mut self, min: i128, max: i128) -> Result<i128, String> {
        if min > max {
            return Err(format!("the range of `random({min}, {max})` is empty"));
        }
        let rng = self.rng.as_mut().expect("`random` is parsed only where there is a generator");
        Ok(min.strict_add_unsigned(rng.sample_up_to(min.abs_diff(max))))
    }
}

impl Semantics for Interpreter<'_> {
    type Value = i128;

    #[inline]
    fn read_leaf(&mut self, leaf: &Expr) -> Result<i128, Diagnostic> {
        Ok(match leaf.kind {
            ExprKind::Number(value) if !self.width.limits().contains(value) => {
                return Err(leaf
                    .location
                    .to_diagnostic(self.width.describe_overflow(&format!("the constant {value}"))));
            }
            ExprKind::Number(value) => value,
            ExprKind::Constant(index) => self.constants[index],
            ExprKind::MinId => self.id_range.min.into(),
            ExprKind::MaxId => self.id_range.max.into(),
            ExprKind::Id(agent) => self.ids[agent].into(),
            ExprKind::Variable(reference) => self.values[self.get_value_index(reference)],
            ExprKind::Degree => self.degree.into(),
            ExprKind::IsTrueId(reference) => {
                let is_true_id =
                    self.is_true_id.expect("`is_id` is parsed only where the identifiers are known");
                self.values[self.get_value_index(reference)].try_into().is_ok_and(is_true_id).into()
            }
            ExprKind::Local(index) => self.locals[index],
            ExprKind::Oracle => self.has_leader.into(),
            ExprKind::Aggregate(index) => self.aggregates[index].into(),
            ExprKind::SurvivorCount => self.survivor_count.into(),
            ExprKind::Diameter | ExprKind::Unary(..) | ExprKind::Binary(..) => {
                unreachable!("{leaf:?} is not an integer leaf")
            }
        })
    }

    fn apply_unary(&mut self, expr: &Expr, op: UnaryOp, operand: i128) -> Result<i128, Diagnostic> {
        self.check_result(expr, arithmetic::apply_unary(op, operand))
    }

    #[inline]
    fn apply_binary(
        &mut self,
        expr: &Expr,
        op: BinaryOp,
        left: i128,
        right: i128,
    ) -> Result<i128, Diagnostic> {
        let result = if op == BinaryOp::Random {
            self.sample_between(left, right)
        } else {
            arithmetic::apply_binary(op, left, right)
        };
        self.check_result(expr, result)
    }

    fn is_true(&mut self, value: i128) -> bool {
        value != 0
    }

    fn flip_coin(&mut self, index: usize) -> bool {
        let success_bit = self.coin_mask & 1 << index;
        self.taken_coin_mask |= success_bit;
        success_bit != 0
    }

    #[inline]
    fn assign(
        &mut self,
        target: VariableRef,
        value: i128,
        location: SourceLocation,
    ) -> Result<(), Diagnostic> {
        let Interval { min, max } = self.ranges[target.variable];
        if value < min || value > max {
            let mut name = self.declarations[target.variable].name.clone();
            if self.values.len() > self.ranges.len() {
                name = format!("{}.{name}", AGENT_NAMES[target.agent]);
            }
            return Err(location
                .to_diagnostic(format!("{name} would be {value}, outside its range from {min} to {max}")));
        }
        let previous = std::mem::replace(&mut self.values[self.get_value_index(target)], value);
        if let Some(trace) = &mut self.trace
            && previous != value
        {
            trace.effective.push(location.line);
        }
        Ok(())
    }

    fn bind_local(&mut self, index: usize, value: i128) {
        self.locals.truncate(index);
        self.locals.push(value);
    }

    fn record_execution(&mut self, location: SourceLocation) {
        if let Some(trace) = &mut self.trace {
            trace.executed.push(location.line);
        }
    }
}
