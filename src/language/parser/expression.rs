//! Parses expressions by precedence climbing, and probabilities.

use super::state::{ParseResult, Parser, Scope};
use crate::language::ast::{BinaryOp, Expr, ExprKind, Fraction};
use crate::language::lexer::TokenKind;
use crate::number_format::{self, Decimal};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Lowest,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negation,
    Power,
}

/// Returns the infix operator with the spelling `canonical`, and its precedence.
fn find_operator(canonical: &str) -> Option<(BinaryOp, Precedence)> {
    Some(match canonical {
        "or" => (BinaryOp::Or, Precedence::Or),
        "and" => (BinaryOp::And, Precedence::And),
        "=" => (BinaryOp::Equal, Precedence::Comparison),
        "≠" => (BinaryOp::NotEqual, Precedence::Comparison),
        "<" => (BinaryOp::Less, Precedence::Comparison),
        "≤" => (BinaryOp::LessOrEqual, Precedence::Comparison),
        ">" => (BinaryOp::Greater, Precedence::Comparison),
        "≥" => (BinaryOp::GreaterOrEqual, Precedence::Comparison),
        "+" => (BinaryOp::Add, Precedence::Sum),
        "−" => (BinaryOp::Subtract, Precedence::Sum),
        "·" => (BinaryOp::Multiply, Precedence::Product),
        "/" => (BinaryOp::Divide, Precedence::Product),
        "mod" => (BinaryOp::Modulo, Precedence::Product),
        "^" => (BinaryOp::Power, Precedence::Power),
        _ => return None,
    })
}

impl Parser<'_> {
    /// Parses an integer expression or a condition.
    pub(super) fn parse_expression(&mut self) -> ParseResult<Expr> {
        self.parse_operators_above(Precedence::Lowest)
    }

    /// Parses an expression that must be a condition.
    pub(super) fn parse_condition(&mut self) -> ParseResult<Expr> {
        let expr = self.parse_expression()?;
        if self.is_at("←") {
            return Err(self.report_expected("a comparison, such as `=`"));
        }
        self.coerce_to_condition(expr)
    }

    /// Returns `expr` as a condition. The only integer that converts is `distinct(v)`: all values of v differ.
    fn coerce_to_condition(&self, expr: Expr) -> ParseResult<Expr> {
        let location = expr.location;
        match expr.kind {
            _ if expr.is_condition => Ok(expr),
            ExprKind::Aggregate(index) if self.is_distinct_count(index) => {
                let survivor_count = Expr::new_leaf(ExprKind::SurvivorCount, location);
                Expr::new_binary(BinaryOp::Equal, location, expr, survivor_count)
            }
            _ => Err(location
                .to_diagnostic("expected a condition, but this is a number; compare it, as in `… > 0`")),
        }
    }

    /// Parses an expression whose infix operators all bind more tightly than `threshold`.
    fn parse_operators_above(&mut self, threshold: Precedence) -> ParseResult<Expr> {
        let mut left = self.parse_nested(Self::parse_operand)?;
        let mut has_comparison = false;
        while let Some((op, precedence)) = find_operator(self.peek().canonical)
            && precedence > threshold
        {
            let location = self.next_token().location;
            if op.is_comparison() && has_comparison {
                return Err(location.to_diagnostic("comparisons do not chain; join them with `and`"));
            }
            has_comparison |= op.is_comparison();
            // `^` is right-associative, so its right operand may contain another.
            let right_threshold = if op == BinaryOp::Power { Precedence::Negation } else { precedence };
            let mut right = self.parse_nested(|parser| parser.parse_operators_above(right_threshold))?;
            if op.is_logical() {
                left = self.coerce_to_condition(left)?;
                right = self.coerce_to_condition(right)?;
            }
            left = Expr::new_binary(op, location, left, right)?;
        }
        Ok(left)
    }

    /// Parses a literal, a name, a call, a parenthesized expression, or a prefix operator with its operand.
    fn parse_operand(&mut self) -> ParseResult<Expr> {
        let token = self.peek();
        let location = token.location;
        if token.kind == TokenKind::Identifier {
            self.parse_named_operand()
        } else if token.kind == TokenKind::Number {
            let value = number_format::parse_count(self.next_token().text);
            let value = value.map_err(|error| location.to_diagnostic(error.to_string()))?;
            Ok(Expr::new_number(value as i128, location))
        } else if self.accept("not") {
            let operand = self.parse_operators_above(Precedence::Not)?;
            Expr::new_is_zero(location, self.coerce_to_condition(operand)?)
        } else if self.accept("−") {
            let operand = self.parse_operators_above(Precedence::Negation)?;
            Expr::new_binary(BinaryOp::Subtract, location, Expr::new_number(0, location), operand)
        } else if self.accept("(") {
            let inner = self.parse_expression()?;
            self.expect(")")?;
            Ok(inner)
        } else if self.accept("true") || self.accept("false") {
            Ok(Expr::new_number((token.canonical == "true").into(), location).with_condition_type(true))
        } else if self.accept("Ω?") {
            if self.scope != Scope::Interaction {
                return Err(location.to_diagnostic("`Ω?` can be used only in the interaction"));
            }
            Ok(Expr::new_leaf(ExprKind::Oracle, location).with_condition_type(true))
        } else {
            Err(self.report_expected("a number, a name or `(`"))
        }
    }

    /// Parses a probability: a quotient of constants such as `1/k` or `2/3`, or a literal such as `0.25`.
    pub(super) fn parse_probability(&mut self) -> ParseResult<Fraction> {
        let token = self.peek();
        let location = token.location;
        let report_invalid =
            || location.to_diagnostic("expected a probability, such as `1/2`, `1/(4 * N)` or `0.25`");
        if token.kind == TokenKind::Number
            && (token.text.contains(['.', '-', '−', '⁻']) || self.peek_nth(1).canonical == ":")
        {
            let (numerator, denominator) =
                parse_decimal(self.next_token().text).ok_or_else(report_invalid)?;
            return Ok(Fraction {
                numerator: Expr::new_number(numerator, location),
                denominator: Expr::new_number(denominator, location),
            });
        }
        // `a / b / c` becomes the fraction of `a` and `b · c`.
        let mut numerator = self.parse_in_scope(Scope::Constant, Self::parse_expression)?;
        let mut denominator = None;
        while let ExprKind::Binary(BinaryOp::Divide, dividend, divisor) = numerator.kind {
            denominator = Some(match denominator {
                Some(factor) => Expr::new_binary(BinaryOp::Multiply, location, *divisor, factor)?,
                None => *divisor,
            });
            numerator = *dividend;
        }
        // An integer division inside the numerator would round it down, often to 0.
        let is_rounded = numerator.contains(&|kind| matches!(kind, ExprKind::Binary(BinaryOp::Divide, ..)));
        match denominator {
            Some(denominator) if !is_rounded => Ok(Fraction { numerator, denominator }),
            None if matches!(numerator.kind, ExprKind::Number(_)) => {
                Ok(Fraction { numerator, denominator: Expr::new_number(1, location) })
            }
            _ => Err(report_invalid()),
        }
    }
}

/// Returns the numerator and the denominator of a literal such as `0.25` or `1e-6`, if both fit an `i128`.
fn parse_decimal(text: &str) -> Option<(i128, i128)> {
    let Decimal { digits, exponent } = Decimal::parse(text)?;
    let decimal_count = u32::try_from(-exponent).ok()?;
    Some((digits.parse().ok()?, 10i128.checked_pow(decimal_count)?))
}
