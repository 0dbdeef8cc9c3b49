//! The `assume` declarations of a protocol, each evaluated for one graph and one set of parameters.

use super::graph_metrics::GraphMetrics;
use super::kind::ProtocolKind;
use super::parameters::Parameters;
use super::typeset::get_comparison_symbol;
use crate::language::ast::{BinaryOp, Expr, ExprKind, Formula};
use crate::language::{Interpreter, RealEvaluator, Semantics};
use crate::number_format::{format_scientific, format_signed};

/// One assumption, and whether it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    /// The sentence or formula, in which `_` starts a subscript.
    pub claim: String,
    /// The values of both sides, with the relation that actually holds between them.
    pub values: String,
    /// Whether it holds. It is `None` if the bounds on the diameter do not decide it, or if it has no value.
    pub holds: Option<bool>,
}

impl ProtocolKind {
    /// Evaluates each `assume` declaration.
    pub fn check_assumptions(&self, parameters: &Parameters, metrics: &GraphMetrics) -> Vec<Assumption> {
        let program = &self.definition().program;
        let evaluator = &RealEvaluator {
            constants: &parameters.to_constants(metrics),
            diameter: metrics.diameter_bounds,
        };
        let check = |Formula { text, expr, .. }: &Formula| {
            let holds = decide_condition(expr, evaluator);
            let mut values = format_comparison(expr, holds, evaluator).unwrap_or_default();
            let claim = match text.as_str() {
                "complete" => "The graph is complete".to_owned(),
                "not directed" => {
                    if metrics.is_directed && self.has_theorem() {
                        values = "the theorems are proved for undirected graphs only".to_owned();
                    }
                    "The graph is undirected".to_owned()
                }
                _ => program.typeset(expr),
            };
            Assumption { claim, values, holds }
        };
        program.assumptions.iter().map(check).collect()
    }
}

/// Returns the value of `expr` if it is an integer expression that has one.
fn evaluate_exactly(expr: &Expr, evaluator: &RealEvaluator) -> Option<i128> {
    if expr.is_real() {
        return None;
    }
    Interpreter::from_constants(evaluator.constants).evaluate(expr).ok()
}

fn decide_condition(condition: &Expr, evaluator: &RealEvaluator) -> Option<bool> {
    match evaluate_exactly(condition, evaluator) {
        Some(value) => Some(value == 1),
        None => Some(evaluator.evaluate(condition)?.get_exact()? == 1.0),
    }
}

/// If `condition` compares two numbers that both have a value, formats them with the relation between them.
fn format_comparison(condition: &Expr, holds: Option<bool>, evaluator: &RealEvaluator) -> Option<String> {
    let ExprKind::Binary(op, left, right) = &condition.kind else { return None };
    if !op.is_comparison() || left.is_condition {
        return None;
    }
    let relation = match holds {
        Some(true) => get_comparison_symbol(*op),
        Some(false) => get_comparison_symbol(negate_comparison(*op)),
        None => "against",
    };
    // A real side is rounded so that its comparison with an integer has the same result.
    let rounds_right_up = matches!(op, BinaryOp::GreaterOrEqual | BinaryOp::Less);
    Some(format!(
        "{} {relation} {}",
        format_side(left, !rounds_right_up, evaluator)?,
        format_side(right, rounds_right_up, evaluator)?
    ))
}

fn negate_comparison(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Equal => BinaryOp::NotEqual,
        BinaryOp::NotEqual => BinaryOp::Equal,
        BinaryOp::Less => BinaryOp::GreaterOrEqual,
        BinaryOp::LessOrEqual => BinaryOp::Greater,
        BinaryOp::Greater => BinaryOp::LessOrEqual,
        _ => BinaryOp::Less,
    }
}

/// Formats the value of `side` as an integer, or as a range if the diameter is not known exactly.
fn format_side(side: &Expr, rounds_up: bool, evaluator: &RealEvaluator) -> Option<String> {
    if let Some(value) = evaluate_exactly(side, evaluator) {
        return Some(format_signed(value));
    }
    let texts = evaluator.evaluate(side)?.map(|value| {
        let rounded = if rounds_up { value.ceil() } else { value.floor() };
        if rounded.abs() < i128::MAX as f64 {
            format_signed(rounded as i128)
        } else {
            format_scientific(rounded)
        }
    });
    Some(if texts.lower == texts.upper { texts.lower } else { format!("{} to {}", texts.lower, texts.upper) })
}
