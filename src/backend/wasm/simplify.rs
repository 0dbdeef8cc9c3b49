//! Adds operations to a [`Dataflow`] in their simplest form.
//!
//! Both branches of a short conditional are evaluated, so these rules mostly remove what the branches have in common.
//! A WebAssembly engine does not: it knows neither the intervals, nor that a selection can be a minimum.

use super::dataflow::{Comparison, Dataflow, Operation, Operator, Value};
use crate::language::Interval;

/// `operand operator constant`.
#[derive(Clone, Copy)]
struct ConstantOperation {
    operand: Value,
    operator: Operator,
    constant: i64,
}

impl Dataflow {
    /// Returns `left operator right`.
    pub fn apply(&mut self, operator: Operator, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        let [left, right] = order_operands(operator, left.into(), right.into());
        let range = operator.infer_range(self.get_range(left), self.get_range(right));
        self.simplify_binary(operator, left, right)
            .unwrap_or_else(|| self.insert(Operation::Binary(operator, left, right), range))
    }

    pub fn add(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.apply(Operator::Add, left, right)
    }

    pub fn subtract(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.apply(Operator::Subtract, left, right)
    }

    pub fn multiply(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.apply(Operator::Multiply, left, right)
    }

    pub fn and(&mut self, left: Value, right: Value) -> Value {
        self.apply(Operator::And, left, right)
    }

    pub fn or(&mut self, left: Value, right: Value) -> Value {
        self.apply(Operator::Or, left, right)
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.test_equal(condition, 0)
    }

    pub fn test_equal(&mut self, left: Value, right: impl Into<Value>) -> Value {
        self.apply(Operator::Compare(Comparison::Equal), left, right)
    }

    pub fn test_not_equal(&mut self, left: Value, right: impl Into<Value>) -> Value {
        self.apply(Operator::Compare(Comparison::NotEqual), left, right)
    }

    pub fn test_less(&mut self, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        self.apply(Operator::Compare(Comparison::Less), left, right)
    }

    /// Returns the `bit_count` bits of `word` from the bit with index `shift`.
    pub fn extract_bits(&mut self, word: Value, shift: u32, bit_count: u32) -> Value {
        let shifted = self.apply(Operator::ShiftRight, word, i64::from(shift));
        self.apply(Operator::And, shifted, (1 << bit_count) - 1)
    }

    /// Returns `if_true` if `condition` holds, and otherwise `if_false`.
    pub fn select(
        &mut self,
        condition: Value,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Value {
        let if_true = if_true.into();
        let if_false = if_false.into();
        let range = self.get_range(if_true).join(self.get_range(if_false));
        self.simplify_selection(condition, if_true, if_false)
            .unwrap_or_else(|| self.insert(Operation::Select { condition, if_true, if_false }, range))
    }

    fn simplify_binary(&mut self, operator: Operator, left: Value, right: Value) -> Option<Value> {
        use Operator::{
            Add, And, Compare, Max, Min, Multiply, Or, Quotient, Remainder, ShiftRight, Subtract,
        };
        let left_range = self.get_range(left);
        let right_range = self.get_range(right);
        Some(match (operator, right) {
            (Add | Or | ShiftRight, Value::Constant(0)) | (Multiply | Quotient, Value::Constant(1)) => left,
            (And, Value::TRUE) if self.is_condition(left) => left,
            (And | Or | Min | Max, _) if left == right => left,
            (And, _) => {
                self.simplify_conjunction(left, right).or_else(|| self.simplify_conjunction(right, left))?
            }
            (Subtract, _) if left == right => Value::Constant(0),
            (Subtract, Value::Constant(constant)) => self.add(left, constant.wrapping_neg()),
            (Min, _) if left_range.max <= right_range.min => left,
            (Min, _) if right_range.max <= left_range.min => right,
            (Max, _) if left_range.max <= right_range.min => right,
            (Max, _) if right_range.max <= left_range.min => left,
            (Min | Max, _) => self.factor_extreme(operator, left, right)?,
            // A counter that wraps around needs no division.
            (Remainder, Value::Constant(modulus @ 1..))
                if left_range.is_within(Interval { min: 0, max: 2 * i128::from(modulus) - 1 }) =>
            {
                let is_reduced = self.test_less(left, modulus);
                let difference = self.subtract(left, modulus);
                self.select(is_reduced, left, difference)
            }
            (Compare(comparison), _) => self.simplify_comparison(comparison, left, right)?,
            _ => return None,
        })
    }

    /// Rewrites `not a and b` as `a < b`.
    fn simplify_conjunction(&mut self, negation: Value, other: Value) -> Option<Value> {
        let Operation::Binary(Operator::Compare(Comparison::Equal), operand, Value::FALSE) =
            self.get_operation(negation)?
        else {
            return None;
        };
        (self.is_condition(operand) && self.is_condition(other)).then(|| self.test_less(operand, other))
    }

    fn simplify_comparison(&mut self, comparison: Comparison, left: Value, right: Value) -> Option<Value> {
        if left == right {
            let holds = matches!(comparison, Comparison::Equal | Comparison::GreaterOrEqual);
            return Some(Value::Constant(holds.into()));
        }
        if let Some(Operation::Binary(Operator::Subtract, a, b)) = self.get_operation(left)
            && matches!((comparison, right), (Comparison::Equal | Comparison::NotEqual, Value::Constant(0)))
        {
            return Some(self.apply(Operator::Compare(comparison), a, b));
        }
        if !self.is_condition(left) {
            return None;
        }
        match (comparison, right) {
            (Comparison::NotEqual, Value::FALSE) | (Comparison::Equal, Value::TRUE) => Some(left),
            (Comparison::NotEqual, Value::TRUE) => Some(self.not(left)),
            (Comparison::Equal, Value::FALSE) => {
                let Operation::Binary(Operator::Compare(inner), a, b) = self.get_operation(left)? else {
                    return None;
                };
                Some(self.apply(Operator::Compare(!inner), a, b))
            }
            _ => None,
        }
    }

    /// Rewrites max(a + k, b + k) as max(a, b) + k, and likewise a minimum, unless a sum can wrap around.
    fn factor_extreme(&mut self, operator: Operator, left: Value, right: Value) -> Option<Value> {
        let [first, second] = self.find_common_operation(left, right)?;
        let can_wrap = [left, right].iter().any(|&sum| self.get_range(sum) == Interval::I64);
        if first.operator != Operator::Add || can_wrap {
            return None;
        }
        let extreme = self.apply(operator, first.operand, second.operand);
        Some(self.add(extreme, first.constant))
    }

    /// Returns the operations of `first` and `second`, if they apply the same total operator with the same constant.
    fn find_common_operation(&self, first: Value, second: Value) -> Option<[ConstantOperation; 2]> {
        let decompose = |value| match self.get_operation(value)? {
            Operation::Binary(
                operator @ (Operator::Add | Operator::Min | Operator::Max),
                operand,
                Value::Constant(constant),
            ) => Some(ConstantOperation { operand, operator, constant }),
            _ => None,
        };
        let first = decompose(first)?;
        let second = decompose(second)?;
        (first.operator == second.operator && first.constant == second.constant).then_some([first, second])
    }

    fn simplify_selection(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        if condition == Value::TRUE || self.resolve(if_true, condition, false) == if_false {
            return Some(if_true);
        }
        if condition == Value::FALSE || self.resolve(if_false, condition, true) == if_true {
            return Some(if_false);
        }
        if let Some(Operation::Binary(Operator::Compare(comparison), a, b)) = self.get_operation(condition) {
            match comparison {
                Comparison::NotEqual | Comparison::GreaterOrEqual => {
                    let negation = self.not(condition);
                    return Some(self.select(negation, if_false, if_true));
                }
                Comparison::Less if [if_true, if_false] == [a, b] => {
                    return Some(self.apply(Operator::Min, a, b));
                }
                Comparison::Less if [if_true, if_false] == [b, a] => {
                    return Some(self.apply(Operator::Max, a, b));
                }
                _ => {}
            }
        }
        match (if_true, if_false) {
            (Value::TRUE, other) if self.is_condition(other) => Some(self.or(condition, other)),
            (other, Value::FALSE) if self.is_condition(other) => Some(self.and(condition, other)),
            _ => self
                .factor_selection(condition, if_true, if_false)
                .or_else(|| self.split_disjunction(condition, if_true, if_false)),
        }
    }

    /// Applies the operation that `if_true` and `if_false` have in common after the selection, and so only once.
    fn factor_selection(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let [first, second] = self.find_common_operation(if_true, if_false)?;
        let operand = self.select(condition, first.operand, second.operand);
        Some(self.apply(first.operator, operand, first.constant))
    }

    /// Selects by each of two comparisons in turn, which takes fewer instructions than their disjunction does.
    fn split_disjunction(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let Operation::Binary(Operator::Or, first, second) = self.get_operation(condition)? else {
            return None;
        };
        let is_comparison =
            |value| matches!(self.get_operation(value), Some(Operation::Binary(Operator::Compare(_), ..)));
        if !is_comparison(first) || !is_comparison(second) {
            return None;
        }
        let inner = self.select(second, if_true, if_false);
        Some(self.select(first, if_true, inner))
    }

    /// Returns two conditions of which `condition` is the disjunction, if it has that form.
    pub fn find_disjuncts(&mut self, condition: Value) -> Option<[Value; 2]> {
        match self.get_operation(condition)? {
            Operation::Binary(Operator::Or, first, second) => Some([first, second]),
            Operation::Binary(Operator::Compare(Comparison::Equal), operand, Value::FALSE) => {
                let Operation::Binary(Operator::And, first, second) = self.get_operation(operand)? else {
                    return None;
                };
                (self.is_condition(first) && self.is_condition(second))
                    .then(|| [self.not(first), self.not(second)])
            }
            _ => None,
        }
    }

    /// Returns the operand that `value` equals if `condition` has the result `holds`, or else `value` itself.
    fn resolve(&self, value: Value, condition: Value, holds: bool) -> Value {
        let Some(Operation::Binary(Operator::Compare(Comparison::Less), a, b)) =
            self.get_operation(condition)
        else {
            return value;
        };
        let [smaller, larger] = if holds { [a, b] } else { [b, a] };
        match self.get_operation(value) {
            Some(Operation::Binary(operator, left, right))
                if [left, right] == order_operands(operator, a, b) =>
            {
                match operator {
                    Operator::Min => smaller,
                    Operator::Max => larger,
                    _ => value,
                }
            }
            _ => value,
        }
    }
}

/// Returns the operands of a commutative `operator` in a canonical order, with a constant last.
fn order_operands(operator: Operator, left: Value, right: Value) -> [Value; 2] {
    use Operator::{Add, And, Compare, Max, Min, Multiply, Or};
    let is_commutative = matches!(
        operator,
        Add | Multiply | Min | Max | And | Or | Compare(Comparison::Equal | Comparison::NotEqual)
    );
    let compute_rank = |value| if let Value::Node(index) = value { index } else { usize::MAX };
    if is_commutative && compute_rank(left) > compute_rank(right) { [right, left] } else { [left, right] }
}
