//! Writes a constant expression as a paper would: `2 * Delta * tmax * ceil_log(N)` becomes `2Δ·t_max·⌈log N⌉`.

use super::parameters::ParameterKey;
use crate::language::Program;
use crate::language::ast::{BUILT_IN_CONSTANTS, BinaryOp, Expr, ExprKind, UnaryOp};
use crate::number_format::format_signed;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

/// Returns the symbol of the comparison `op`.
pub(super) fn get_comparison_symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Equal => "=",
        BinaryOp::NotEqual => "≠",
        BinaryOp::Less => "<",
        BinaryOp::LessOrEqual => "≤",
        BinaryOp::Greater => ">",
        BinaryOp::GreaterOrEqual => "≥",
        _ => unreachable!("{op:?} is not a comparison"),
    }
}

fn get_precedence(expr: &Expr) -> Precedence {
    match expr.kind {
        ExprKind::Binary(BinaryOp::Or, ..) => Precedence::Or,
        ExprKind::Binary(BinaryOp::And, ..) => Precedence::And,
        ExprKind::Binary(op, ..) if op.is_comparison() => Precedence::Comparison,
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, ..) => Precedence::Sum,
        ExprKind::Binary(BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Modulo, ..) => Precedence::Product,
        _ => Precedence::Atom,
    }
}

/// Returns the paper's symbol for the parameter `name`, or else `name`.
pub fn get_parameter_symbol(name: &str) -> &str {
    ParameterKey::from_name(name).map_or(name, |key| key.symbol())
}

impl Program {
    /// Returns the constant `expr` in mathematical notation, in which `_` starts a subscript.
    pub(super) fn typeset(&self, expr: &Expr) -> String {
        match &expr.kind {
            &ExprKind::Number(value) => format_signed(value),
            &ExprKind::Constant(index) => self.get_symbol(index).to_owned(),
            ExprKind::Diameter => "d".to_owned(),
            ExprKind::Unary(op, operand) => self.typeset_call(*op, operand),
            ExprKind::Binary(op, left, right) => self.typeset_binary(*op, get_precedence(expr), left, right),
            _ => unreachable!("{expr:?} is not constant"),
        }
    }

    fn get_symbol(&self, constant_index: usize) -> &str {
        let name = match constant_index.checked_sub(BUILT_IN_CONSTANTS.len()) {
            Some(parameter_index) => &self.parameters[parameter_index].name,
            None if BUILT_IN_CONSTANTS[constant_index] == "delta" => "δ",
            None => BUILT_IN_CONSTANTS[constant_index],
        };
        get_parameter_symbol(name)
    }

    /// Typesets `operand`, in parentheses if `needs_parentheses`.
    fn typeset_operand(&self, operand: &Expr, needs_parentheses: bool) -> String {
        let text = self.typeset(operand);
        if needs_parentheses { format!("({text})") } else { text }
    }

    fn typeset_call(&self, op: UnaryOp, operand: &Expr) -> String {
        let is_compound = operand.depth > 0;
        let argument = self.typeset_operand(operand, is_compound);
        let space = if is_compound { "" } else { " " };
        match op {
            UnaryOp::Abs => format!("|{}|", self.typeset(operand)),
            UnaryOp::CeilLog => format!("⌈log{space}{argument}⌉"),
            UnaryOp::CeilLog2 => format!("⌈log₂{space}{argument}⌉"),
            UnaryOp::CeilSqrt => format!("⌈√{argument}⌉"),
            UnaryOp::Log => format!("log{space}{argument}"),
            UnaryOp::Exp => format!("exp{space}{argument}"),
        }
    }

    fn typeset_binary(&self, op: BinaryOp, precedence: Precedence, left: &Expr, right: &Expr) -> String {
        let left_text = self.typeset_operand(left, get_precedence(left) < precedence);
        let right_text = self.typeset_operand(right, get_precedence(right) <= precedence);
        let typeset_base = || self.typeset_operand(left, left.depth > 0);
        match (op, &left.kind, &right.kind) {
            (BinaryOp::Equal, _, ExprKind::Number(0)) if left.is_condition => {
                format!("not {}", typeset_base())
            }
            (BinaryOp::Subtract, ExprKind::Number(0), _) => format!("−{right_text}"),
            (BinaryOp::Power, _, ExprKind::Number(2)) => format!("{}²", typeset_base()),
            (BinaryOp::Power, ..) => {
                format!("{}^{}", typeset_base(), self.typeset_operand(right, right.depth > 0))
            }
            (BinaryOp::Min, ..) => format!("min({}, {})", self.typeset(left), self.typeset(right)),
            (BinaryOp::Max, ..) => format!("max({}, {})", self.typeset(left), self.typeset(right)),
            (BinaryOp::Multiply, ..) if self.is_monomial(left) && self.can_follow_monomial(right) => {
                left_text + &right_text
            }
            (BinaryOp::Multiply, ..) => format!("{left_text}·{right_text}"),
            (BinaryOp::Divide, ..) => format!("{left_text}/{right_text}"),
            (BinaryOp::Modulo, ..) => format!("{left_text} mod {right_text}"),
            (BinaryOp::Add, ..) => format!("{left_text} + {right_text}"),
            (BinaryOp::Subtract, ..) => format!("{left_text} − {right_text}"),
            (BinaryOp::And, ..) => format!("{left_text} and {right_text}"),
            (BinaryOp::Or, ..) => format!("{left_text} or {right_text}"),
            _ => format!("{left_text} {} {right_text}", get_comparison_symbol(op)),
        }
    }

    /// Returns whether `expr` is a built-in constant of one letter, or the square of one.
    fn is_letter(&self, expr: &Expr) -> bool {
        match &expr.kind {
            &ExprKind::Constant(index) => {
                index < BUILT_IN_CONSTANTS.len() && self.get_symbol(index).chars().count() == 1
            }
            ExprKind::Binary(BinaryOp::Power, base, exponent) => {
                self.is_letter(base) && matches!(exponent.kind, ExprKind::Number(2))
            }
            _ => false,
        }
    }

    /// Returns whether `expr` is written without operators, as `8NΔ` is.
    fn is_monomial(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Number(_) => true,
            ExprKind::Binary(BinaryOp::Multiply, left, right) => {
                self.is_monomial(left) && self.is_letter(right)
            }
            _ => self.is_letter(expr),
        }
    }

    fn can_follow_monomial(&self, factor: &Expr) -> bool {
        self.is_letter(factor)
            || matches!(
                factor.kind,
                ExprKind::Unary(UnaryOp::CeilLog | UnaryOp::CeilLog2 | UnaryOp::CeilSqrt, _)
            )
    }
}
