//! A reference interpreter. It walks the syntax tree at every step, and evaluates aggregates by scanning all agents.

use std::collections::BTreeSet;

use tenure::language::Specification;
use tenure::language::ast::{Aggregate, BinaryOp, Expr, ExprKind, Guard, Program, Statement, UnaryOp};
use tenure::protocol::{ExecutedLines, Variable};
use tenure::simulation::LeaderStatus;

pub struct Interpreter<'a> {
    pub program: &'a Program,
    /// The built-in constants, followed by the parameters.
    pub constants: Vec<i128>,
    pub variables: Vec<Variable>,
    /// Each agent's identifier.
    pub ids: Vec<i64>,
    /// Each agent's values.
    pub states: Vec<Vec<i128>>,
    /// The indices of the agents that have not crashed.
    pub survivors: Vec<usize>,
}

/// The error is the number of the source line that failed.
type LineResult<T> = Result<T, u32>;

/// The state of one interaction, or of one evaluation of a condition.
#[derive(Default)]
struct Frame {
    /// The indices of x and y.
    agents: [usize; 2],
    locals: Vec<i128>,
    /// The value of Ω?.
    has_leader: bool,
    coin_outcomes: Vec<bool>,
    executed_lines: BTreeSet<u32>,
}

impl Interpreter<'_> {
    /// Returns the status of the current configuration, given that of the `previous` step.
    pub fn compute_status(&self, previous: LeaderStatus) -> LeaderStatus {
        let leaders = self.filter_survivors(&self.program.leader_condition);
        let leader = (leaders.len() == 1).then(|| leaders[0] as u32);
        let program = self.program;
        let is_in_safe_set =
            program.safe_condition.as_ref().is_none_or(|condition| self.is_true(condition, 0));
        let (specification, is_correct) = match (&program.correct_condition, &program.safe_condition) {
            (Some(condition), _) => (Specification::Condition, self.is_true(condition, 0)),
            (None, _) if program.has_leader() => (Specification::Election, leader.is_some()),
            (None, Some(_)) => (Specification::Condition, is_in_safe_set),
            (None, None) => (Specification::Absent, false),
        };
        let stays_safe =
            previous.is_safe && (specification != Specification::Election || leader == previous.sole_leader);
        let predicates =
            program.predicates.iter().rev().map(|predicate| self.is_true(&predicate.condition, 0));
        LeaderStatus {
            leader_count: leaders.len() as u32,
            sole_leader: leader,
            specification,
            is_correct,
            is_safe: is_correct && (stays_safe || is_in_safe_set),
            predicates: predicates.fold(0, |mask, holds| mask << 1 | u32::from(holds)),
        }
    }

    /// Returns the survivors that satisfy `condition`.
    fn filter_survivors(&self, condition: &Expr) -> Vec<usize> {
        self.survivors.iter().copied().filter(|&agent| self.is_true(condition, agent)).collect()
    }

    fn is_true(&self, condition: &Expr, agent: usize) -> bool {
        self.evaluate(condition, &Frame { agents: [agent; 2], ..Frame::default() }) == Ok(1)
    }

    /// Executes one interaction, and returns the numbers of its executed lines. If it fails, it changes nothing.
    pub fn interact(&mut self, agents: [usize; 2], coin_outcomes: Vec<bool>) -> LineResult<BTreeSet<u32>> {
        let has_leader = !self.filter_survivors(&self.program.leader_condition).is_empty();
        let mut frame = Frame { agents, coin_outcomes, has_leader, ..Frame::default() };
        let previous_states = self.states.clone();
        if let Err(line) = self.execute(&self.program.interaction, &mut frame) {
            self.states = previous_states;
            return Err(line);
        }
        Ok(frame.executed_lines)
    }

    /// Returns the source line numbers of `executed`.
    pub fn to_line_numbers(&self, executed: ExecutedLines) -> BTreeSet<u32> {
        self.program
            .listing
            .iter()
            .filter(|line| executed.contains(line.bit_index))
            .map(|line| line.line)
            .collect()
    }

    fn execute(&mut self, statements: &[Statement], frame: &mut Frame) -> LineResult<()> {
        for statement in statements {
            match statement {
                Statement::Assign { targets, value } => {
                    let value = self.evaluate_in_64_bits(value, frame)?;
                    for (target, location) in targets {
                        if !self.variables[target.variable].kind.range().contains(&value) {
                            return Err(location.line);
                        }
                        self.states[frame.agents[target.agent]][target.variable] = value;
                        frame.executed_lines.insert(location.line);
                    }
                }
                Statement::Let { index, location, value } => {
                    let value = self.evaluate_in_64_bits(value, frame)?;
                    frame.locals.resize(index + 1, 0);
                    frame.locals[*index] = value;
                    frame.executed_lines.insert(location.line);
                }
                Statement::Conditional(branches) => {
                    for branch in branches {
                        let is_taken = match &branch.guard {
                            Guard::If(condition) => self.evaluate_in_64_bits(condition, frame)? == 1,
                            Guard::Coin(index) => frame.coin_outcomes[*index],
                            Guard::Else => true,
                        };
                        if is_taken {
                            frame.executed_lines.insert(branch.location.line);
                            self.execute(&branch.body, frame)?;
                            break;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Evaluates `expr`, and fails if its value does not fit an `i64`.
    fn evaluate_in_64_bits(&self, expr: &Expr, frame: &Frame) -> LineResult<i128> {
        i64::try_from(self.evaluate(expr, frame)?).map(i128::from).map_err(|_| expr.location.line)
    }

    fn evaluate(&self, expr: &Expr, frame: &Frame) -> LineResult<i128> {
        // The operands of a constant expression may be wider than 64 bits.
        let evaluate_operand = |operand| {
            if expr.is_constant {
                self.evaluate(operand, frame)
            } else {
                self.evaluate_in_64_bits(operand, frame)
            }
        };
        let mut survivor_ids = self.survivors.iter().map(|&agent| i128::from(self.ids[agent]));
        Ok(match &expr.kind {
            ExprKind::Number(value) => *value,
            ExprKind::Constant(index) => self.constants[*index],
            ExprKind::MinId => survivor_ids.min().unwrap(),
            ExprKind::MaxId => survivor_ids.max().unwrap(),
            ExprKind::Id(agent) => self.ids[frame.agents[*agent]].into(),
            ExprKind::Variable(reference) => self.states[frame.agents[reference.agent]][reference.variable],
            ExprKind::Local(index) => frame.locals[*index],
            ExprKind::Diameter => unreachable!("only a theorem has the diameter"),
            ExprKind::Degree => unreachable!("only starts and faults have the degree"),
            ExprKind::IsTrueId(reference) => survivor_ids
                .any(|id| id == self.states[frame.agents[reference.agent]][reference.variable])
                .into(),
            ExprKind::Oracle => frame.has_leader.into(),
            ExprKind::SurvivorCount => self.survivors.len() as i128,
            ExprKind::Aggregate(index) => self.evaluate_aggregate(&self.program.aggregates[*index]) as i128,
            ExprKind::Unary(op, operand) => {
                assert_eq!(*op, UnaryOp::Abs);
                evaluate_operand(operand)?.checked_abs().ok_or(expr.location.line)?
            }
            ExprKind::Binary(op, left, right) => match (op, evaluate_operand(left)?) {
                (BinaryOp::And, 0) => 0,
                (BinaryOp::Or, 1) => 1,
                (_, left) => apply_operator(*op, left, evaluate_operand(right)?).ok_or(expr.location.line)?,
            },
        })
    }

    fn evaluate_aggregate(&self, aggregate: &Aggregate) -> usize {
        match aggregate {
            Aggregate::Count(condition) => self.filter_survivors(condition).len(),
            Aggregate::Distinct(variable) => self
                .survivors
                .iter()
                .map(|&agent| self.states[agent][*variable])
                .collect::<BTreeSet<_>>()
                .len(),
        }
    }
}

/// Returns `left op right`, if it has a 128-bit value. For `and` and `or`, `left` does not short-circuit.
fn apply_operator(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    let divide_floored =
        || if right < 0 { (-left).checked_div_euclid(-right) } else { left.checked_div_euclid(right) };
    Some(match op {
        BinaryOp::And | BinaryOp::Or => right,
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::NotEqual => (left != right).into(),
        BinaryOp::Less => (left < right).into(),
        BinaryOp::LessOrEqual => (left <= right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::GreaterOrEqual => (left >= right).into(),
        BinaryOp::Add => left.checked_add(right)?,
        BinaryOp::Subtract => left.checked_sub(right)?,
        BinaryOp::Multiply => left.checked_mul(right)?,
        BinaryOp::Divide => divide_floored()?,
        BinaryOp::Modulo => left - right * divide_floored()?,
        BinaryOp::Min => left.min(right),
        BinaryOp::Max => left.max(right),
        BinaryOp::Power => left.checked_pow(right.try_into().ok()?)?,
        BinaryOp::Random => unreachable!("`random` occurs only in starts and faults"),
    })
}
