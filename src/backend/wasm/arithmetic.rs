//! Builds the language's arithmetic, which fails on overflow and rounds down, from WebAssembly's.
//!
//! An operation may be evaluated in a branch that is not taken, so none may trap even where its check does not apply.

use super::dataflow::{Operator, Value};
use super::expression::Environment;
use super::function_builder::FunctionBuilder;
use crate::language::Interval;

impl FunctionBuilder<'_> {
    /// Returns the sum, difference or product of `left` and `right`, and exits if it overflows.
    pub fn apply_checked(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        environment: &Environment,
    ) -> Value {
        let result = self.values.apply(operator, left, right);
        if operator.infer_range(self.values.get_range(left), self.values.get_range(right)) == Interval::I64 {
            let overflows = match operator {
                Operator::Add => self.test_sign_differs(result, [left, right]),
                Operator::Subtract => self.test_sign_differs(left, [result, right]),
                _ => self.test_product_overflows(result, left, right),
            };
            self.exit_if(overflows, environment);
        }
        result
    }

    /// Returns whether the sign of `value` differs from that of both `others`.
    fn test_sign_differs(&mut self, value: Value, others: [Value; 2]) -> Value {
        let [first, second] = others.map(|other| self.test_signs_differ(value, other));
        self.values.and(first, second)
    }

    fn test_signs_differ(&mut self, left: Value, right: Value) -> Value {
        let [left, right] = [left, right].map(|value| self.values.test_less(value, 0));
        self.values.test_not_equal(left, right)
    }

    /// The wrapped `product` is exact if `left` is 0, or if dividing it by `left` gives `right`.
    fn test_product_overflows(&mut self, product: Value, left: Value, right: Value) -> Value {
        let is_zero = self.values.test_equal(left, 0);
        let quotient_overflows = self.test_quotient_overflows(product, left);
        let would_trap = self.values.or(is_zero, quotient_overflows);
        let divisor = self.values.select(would_trap, 1, left);
        let quotient = self.values.apply(Operator::Quotient, product, divisor);
        let is_inexact = self.values.test_not_equal(quotient, right);
        self.values.select(would_trap, quotient_overflows, is_inexact)
    }

    fn test_quotient_overflows(&mut self, dividend: Value, divisor: Value) -> Value {
        let is_min = self.values.test_equal(dividend, i64::MIN);
        let is_negation = self.values.test_equal(divisor, -1);
        self.values.and(is_min, is_negation)
    }

    /// Returns ⌊`dividend` / `divisor`⌋, and exits if that has no value.
    pub fn divide(&mut self, dividend: Value, divisor: Value, environment: &Environment) -> Value {
        let is_zero = self.values.test_equal(divisor, 0);
        let overflows = self.test_quotient_overflows(dividend, divisor);
        let fails = self.values.or(is_zero, overflows);
        self.exit_if(fails, environment);
        let divisor = self.values.select(fails, 1, divisor);
        let quotient = self.values.apply(Operator::Quotient, dividend, divisor);
        let is_rounded_up = self.test_quotient_is_rounded_up(dividend, divisor);
        self.values.subtract(quotient, is_rounded_up)
    }

    /// Returns the remainder of [`Self::divide`], and exits if `divisor` is 0.
    pub fn take_modulo(&mut self, dividend: Value, divisor: Value, environment: &Environment) -> Value {
        let is_zero = self.values.test_equal(divisor, 0);
        self.exit_if(is_zero, environment);
        let divisor = self.values.select(is_zero, 1, divisor);
        let remainder = self.values.apply(Operator::Remainder, dividend, divisor);
        let is_rounded_up = self.test_quotient_is_rounded_up(dividend, divisor);
        let correction = self.values.select(is_rounded_up, divisor, 0);
        self.values.add(remainder, correction)
    }

    /// Rounding towards 0 rounds up if the division is inexact and its quotient is negative.
    fn test_quotient_is_rounded_up(&mut self, dividend: Value, divisor: Value) -> Value {
        let remainder = self.values.apply(Operator::Remainder, dividend, divisor);
        let is_inexact = self.values.test_not_equal(remainder, 0);
        let is_negative = self.test_signs_differ(dividend, divisor);
        self.values.and(is_inexact, is_negative)
    }
}
