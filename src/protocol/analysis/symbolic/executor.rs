//! Follows every path through an interaction.
//!
//! A path is a list of decisions. Each run of the caller's closure replays the decisions of the previous path up to its
//! last untried alternative, so the closure is ordinary sequential code, and may make decisions of its own.

use std::ops::ControlFlow;

use super::value::Value;
use super::zone::Zone;
use crate::language::arithmetic::{DIVISION_BY_ZERO, apply_binary};
use crate::language::ast::{AGENT_NAMES, BinaryOp, Expr, ExprKind, UnaryOp, VariableRef};
use crate::language::{Diagnostic, IdRange, Interval, Semantics, SourceLocation};
use crate::protocol::bound_program::BoundProgram;

/// The operations of one proof, over all its paths. They take some tens of milliseconds.
pub(in crate::protocol::analysis) const MAX_OPERATION_COUNT: u64 = 1_000_000;
/// Updating this many bounds of a zone takes as long as one operation.
const BOUNDS_PER_OPERATION: usize = 32;

/// A proof has more paths than [`MAX_OPERATION_COUNT`] allows.
#[derive(Clone, Copy, Debug)]
pub(in crate::protocol::analysis) struct WorkLimitExceeded {
    /// The last condition that was followed both ways.
    pub location: SourceLocation,
}

/// What an interaction can read beside its two agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::protocol::analysis) struct Context {
    pub id_range: IdRange,
    /// The value of Ω?.
    pub has_leader: bool,
}

/// One agent on a path.
#[derive(Clone, Debug)]
pub(in crate::protocol::analysis) struct SymbolicAgent {
    pub id: Value,
    pub values: Vec<Value>,
    /// For each variable, where it was last assigned.
    pub assignments: Vec<Option<SourceLocation>>,
}

impl SymbolicAgent {
    /// Creates an agent with a new symbol for its identifier and for each variable. Their ranges go to `symbol_ranges`.
    pub fn from_ranges(id: Interval, ranges: &[Interval], symbol_ranges: &mut Vec<Interval>) -> Self {
        let mut create_symbol = |range: Interval| {
            symbol_ranges.push(range);
            Value::from_symbol(symbol_ranges.len())
        };
        Self {
            id: create_symbol(id),
            values: ranges.iter().copied().map(create_symbol).collect(),
            assignments: vec![None; ranges.len()],
        }
    }
}

/// The state of the execution on one path.
pub(in crate::protocol::analysis) struct Path<'a> {
    bound: &'a BoundProgram,
    context: Context,
    zone: Zone,
    /// The initiator and the responder.
    pub agents: [SymbolicAgent; 2],
    /// The agent that the agent index 0 of an expression refers to.
    first_agent: usize,
    locals: Vec<Value>,
    /// Bit k is set once coin k has been decided.
    decided_coin_mask: u32,
    /// Bit k is set if coin k has been decided, and succeeds.
    pub lucky_coin_mask: u32,
    decisions: Vec<bool>,
    /// The number of `decisions` that this run has used.
    decision_count: usize,
    operation_count: u64,
    /// The location of the last operation.
    location: SourceLocation,
}

/// Calls `visit` once for each path from `agents`, whose symbols are those of `zone`, until it breaks. Returns the value
/// that it broke with. The operations are added to `operation_count`.
pub(in crate::protocol::analysis) fn explore_paths<B>(
    bound: &BoundProgram,
    context: Context,
    zone: &Zone,
    agents: &[SymbolicAgent; 2],
    operation_count: &mut u64,
    mut visit: impl FnMut(&mut Path) -> ControlFlow<B>,
) -> Result<Option<B>, WorkLimitExceeded> {
    let mut decisions = Vec::new();
    loop {
        let mut path = Path {
            bound,
            context,
            zone: zone.clone(),
            agents: agents.clone(),
            first_agent: 0,
            locals: Vec::new(),
            decided_coin_mask: 0,
            lucky_coin_mask: 0,
            decisions,
            decision_count: 0,
            operation_count: 0,
            location: SourceLocation::START,
        };
        let flow = visit(&mut path);
        *operation_count += path.operation_count;
        if let ControlFlow::Break(value) = flow {
            return Ok(Some(value));
        }
        if *operation_count > MAX_OPERATION_COUNT {
            return Err(WorkLimitExceeded { location: path.location });
        }
        // Each decision is tried as `false`, and then as `true`.
        decisions = path.decisions;
        let Some(index) = decisions.iter().rposition(|&decision| !decision) else { return Ok(None) };
        decisions.truncate(index);
        decisions.push(true);
    }
}

impl Path<'_> {
    fn make_decision(&mut self) -> bool {
        if self.decision_count == self.decisions.len() {
            self.decisions.push(false);
        }
        self.decision_count += 1;
        self.decisions[self.decision_count - 1]
    }

    /// Returns the interval of `value` on this path so far.
    pub fn compute_range(&self, value: Value) -> Interval {
        value.compute_range(&self.zone)
    }

    fn add(&self, left: Value, right: Value) -> Value {
        left.checked_add(right)
            .unwrap_or_else(|| Value::from_interval(self.compute_range(left) + self.compute_range(right)))
    }

    /// Returns the interval of `left − right` on this path so far.
    pub fn compute_difference(&self, left: Value, right: Value) -> Interval {
        self.compute_range(self.add(left, right.negate()))
    }

    /// Returns whether `left ≤ right`. If both are possible, this path takes one, and a later path the other.
    pub fn is_at_most(&mut self, left: Value, right: Value) -> bool {
        self.operation_count += 1;
        let difference = self.add(left, right.negate());
        let range = self.compute_range(difference);
        if range.max <= 0 || range.min > 0 {
            return range.max <= 0;
        }
        let is_at_most = self.make_decision();
        if let Some(form) = difference.to_scaled_difference() {
            self.operation_count += (self.zone.count_bounds() / BOUNDS_PER_OPERATION) as u64;
            let limit = (-form.offset).div_euclid(form.coefficient);
            if is_at_most {
                self.zone.constrain(form.minuend, form.subtrahend, limit);
            } else {
                self.zone.constrain(form.subtrahend, form.minuend, -limit - 1);
            }
        }
        is_at_most
    }

    /// Returns whether `left = right`, as [`Self::is_at_most`] decides it.
    pub fn is_equal(&mut self, left: Value, right: Value) -> bool {
        self.is_at_most(left, right) && self.is_at_most(right, left)
    }

    /// Returns the larger value, as [`Self::is_at_most`] decides it.
    pub fn choose_max(&mut self, left: Value, right: Value) -> Value {
        if self.is_at_most(left, right) { right } else { left }
    }

    /// Returns whether `agent` meets the leader condition in its current state.
    pub fn is_leader(&mut self, agent: usize) -> bool {
        self.first_agent = agent;
        let bound = self.bound;
        let is_leader = self.evaluate_condition(&bound.leader_condition);
        self.first_agent = 0;
        // The condition has a value in every state, so no execution lies on a path on which it fails.
        is_leader.unwrap_or_else(|_| self.make_decision())
    }

    /// Executes the interaction, and returns the error that it may have on this path.
    pub fn interact(&mut self) -> Result<(), Diagnostic> {
        let bound = self.bound;
        self.execute(&bound.interaction)
    }

    /// Returns `left op right` for an operation that is neither a comparison nor a choice.
    fn compute_arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Result<Value, String> {
        if matches!(op, BinaryOp::Divide | BinaryOp::Modulo) && self.is_equal(right, Value::from_constant(0))
        {
            return Err(DIVISION_BY_ZERO.to_owned());
        }
        let left_range = self.compute_range(left);
        let right_range = self.compute_range(right);
        let linear_result = match (op, left_range.get_exact(), right_range.get_exact()) {
            (_, Some(left), Some(right)) => Some(Value::from_constant(apply_binary(op, left, right)?)),
            (BinaryOp::Add, ..) => left.checked_add(right),
            (BinaryOp::Subtract, ..) => left.checked_add(right.negate()),
            (BinaryOp::Multiply, Some(factor), _) => right.checked_multiply(factor),
            (BinaryOp::Multiply, _, Some(factor)) => left.checked_multiply(factor),
            (BinaryOp::Divide, _, Some(divisor)) => left.checked_divide(divisor),
            _ => None,
        };
        Ok(linear_result.unwrap_or_else(|| Value::from_interval(left_range.apply_binary(op, right_range))))
    }

    /// Returns `value` as the result of `expr`, unless it may exceed the width of the run.
    fn check_width(&self, expr: &Expr, value: Value) -> Result<Value, Diagnostic> {
        if self.compute_range(value).is_within(self.bound.width.limits()) {
            Ok(value)
        } else {
            Err(expr.location.to_diagnostic(self.bound.width.describe_overflow("the result")))
        }
    }

    /// Returns the error of a constant `expr` that specialization has left, because it has no value.
    fn report_invalid_constant(expr: &Expr) -> Diagnostic {
        expr.location.to_diagnostic("this constant has no value")
    }
}

impl Semantics for Path<'_> {
    type Value = Value;

    fn read_leaf(&mut self, leaf: &Expr) -> Result<Value, Diagnostic> {
        self.operation_count += 1;
        Ok(match leaf.kind {
            ExprKind::Number(value) => self.check_width(leaf, Value::from_constant(value))?,
            ExprKind::MinId => Value::from_constant(self.context.id_range.min.into()),
            ExprKind::MaxId => Value::from_constant(self.context.id_range.max.into()),
            ExprKind::Oracle => Value::from_constant(self.context.has_leader.into()),
            ExprKind::Id(agent) => self.agents[self.first_agent + agent].id,
            ExprKind::Variable(reference) => {
                self.agents[self.first_agent + reference.agent].values[reference.variable]
            }
            ExprKind::Local(index) => self.locals[index],
            _ => return Err(Self::report_invalid_constant(leaf)),
        })
    }

    fn apply_unary(&mut self, expr: &Expr, _op: UnaryOp, operand: Value) -> Result<Value, Diagnostic> {
        if expr.is_constant {
            return Err(Self::report_invalid_constant(expr));
        }
        // The parser allows no function but `abs` of an operand that is not constant.
        let magnitude = self.choose_max(operand, operand.negate());
        self.check_width(expr, magnitude)
    }

    fn apply_binary(
        &mut self,
        expr: &Expr,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Result<Value, Diagnostic> {
        if expr.is_constant {
            return Err(Self::report_invalid_constant(expr));
        }
        self.location = expr.location;
        let holds = match op {
            BinaryOp::Equal => self.is_equal(left, right),
            BinaryOp::NotEqual => !self.is_equal(left, right),
            BinaryOp::Less => !self.is_at_most(right, left),
            BinaryOp::LessOrEqual => self.is_at_most(left, right),
            BinaryOp::Greater => !self.is_at_most(left, right),
            BinaryOp::GreaterOrEqual => self.is_at_most(right, left),
            BinaryOp::Max => return Ok(self.choose_max(left, right)),
            BinaryOp::Min => return Ok(if self.is_at_most(left, right) { left } else { right }),
            _ => {
                let result = self
                    .compute_arithmetic(op, left, right)
                    .map_err(|message| expr.location.to_diagnostic(message))?;
                return self.check_width(expr, result);
            }
        };
        Ok(Value::from_constant(holds.into()))
    }

    fn is_true(&mut self, value: Value) -> bool {
        !self.is_at_most(value, Value::from_constant(0))
    }

    fn flip_coin(&mut self, index: usize) -> bool {
        let bit = 1 << index;
        if self.decided_coin_mask & bit == 0 && self.bound.coins[index].numerator > 0 && self.make_decision()
        {
            self.lucky_coin_mask |= bit;
        }
        self.decided_coin_mask |= bit;
        self.lucky_coin_mask & bit != 0
    }

    fn assign(
        &mut self,
        target: VariableRef,
        value: Value,
        location: SourceLocation,
    ) -> Result<(), Diagnostic> {
        let Interval { min, max } = self.bound.ranges[target.variable];
        if !self.is_at_most(Value::from_constant(min), value)
            || !self.is_at_most(value, Value::from_constant(max))
        {
            let name = &self.bound.variables[target.variable].name;
            return Err(
                location.to_diagnostic(format!("{}.{name} leaves its range", AGENT_NAMES[target.agent]))
            );
        }
        let agent = &mut self.agents[target.agent];
        agent.values[target.variable] = value;
        agent.assignments[target.variable] = Some(location);
        Ok(())
    }

    fn bind_local(&mut self, index: usize, value: Value) {
        self.locals.truncate(index);
        self.locals.push(value);
    }
}
