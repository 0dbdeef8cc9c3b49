//! Interval arithmetic on integers, which bounds the value of an expression and tells whether it can fail.

use std::ops::{Add, Mul, Neg, RangeInclusive, Sub};

use super::ast::BinaryOp;

/// The integers from `min` to `max`, inclusive. Operations saturate at the limits of an `i128`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Interval {
    pub min: i128,
    pub max: i128,
}

impl Interval {
    /// The values of a condition.
    pub const CONDITION: Self = Self { min: 0, max: 1 };
    pub const I32: Self = Self { min: i32::MIN as i128, max: i32::MAX as i128 };
    pub const I64: Self = Self { min: i64::MIN as i128, max: i64::MAX as i128 };
    pub const I128: Self = Self { min: i128::MIN, max: i128::MAX };

    /// Returns the interval that contains only `value`.
    pub fn from_exact(value: i128) -> Self {
        Self { min: value, max: value }
    }

    /// Returns the only value of the interval, if its ends are equal.
    pub fn get_exact(self) -> Option<i128> {
        (self.min == self.max).then_some(self.min)
    }

    #[inline]
    pub fn contains(self, value: i128) -> bool {
        self.min <= value && value <= self.max
    }

    /// Counts its values. It must not be all of `i128`.
    #[inline]
    pub fn count_values(self) -> u128 {
        self.max.abs_diff(self.min) + 1
    }

    pub fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    /// Returns the smallest interval that contains both.
    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the interval of |a| for a in `self`.
    pub fn abs(self) -> Self {
        let negated = -self;
        Self { min: self.min.max(negated.min).max(0), max: self.max.max(negated.max) }
    }

    /// Returns an interval that contains every value of `a op b`, for a in `self` and b in `right`.
    pub fn apply_binary(self, op: BinaryOp, right: Self) -> Self {
        match op {
            BinaryOp::Add => self + right,
            BinaryOp::Subtract => self - right,
            BinaryOp::Multiply => self * right,
            BinaryOp::Min => self.map_monotone(right, i128::min),
            BinaryOp::Max => self.map_monotone(right, i128::max),
            BinaryOp::Modulo => {
                Self { min: right.min.saturating_add(1).min(0), max: right.max.saturating_sub(1).max(0) }
            }
            BinaryOp::Divide if self.min >= 0 && right.min >= 0 => {
                Self { min: self.min / right.max.max(1), max: self.max / right.min.max(1) }
            }
            BinaryOp::Divide if right.min >= 0 => self.join(Self::from_exact(0)),
            BinaryOp::Divide if right.contains(-1) => self.join(-self),
            BinaryOp::Divide => {
                let half_magnitude = self.abs().max / 2 + 1;
                Self { min: -half_magnitude, max: half_magnitude }
            }
            BinaryOp::Power | BinaryOp::Random => Self::I128,
            _ => Self::CONDITION,
        }
    }

    /// Returns the interval of `function(a, b)`, which must be non-decreasing in both arguments.
    fn map_monotone(self, other: Self, function: fn(i128, i128) -> i128) -> Self {
        Self { min: function(self.min, other.min), max: function(self.max, other.max) }
    }
}

impl From<RangeInclusive<i128>> for Interval {
    fn from(range: RangeInclusive<i128>) -> Self {
        Self { min: *range.start(), max: *range.end() }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.map_monotone(other, i128::saturating_add)
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { min: self.max.saturating_neg(), max: self.min.saturating_neg() }
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { min: self.min.saturating_sub(other.max), max: self.max.saturating_sub(other.min) }
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let scale = |factor: i128| {
            Self::from_exact(self.min.saturating_mul(factor))
                .join(Self::from_exact(self.max.saturating_mul(factor)))
        };
        scale(other.min).join(scale(other.max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::arithmetic::apply_binary;

    #[test]
    fn interval_of_each_operation_contains_each_of_its_values() {
        use BinaryOp::{Add, Divide, Max, Min, Modulo, Multiply, Subtract};
        let intervals: Vec<Interval> =
            (-5..=5).flat_map(|min| (min..=5).map(move |max| Interval { min, max })).collect();
        for op in [Add, Subtract, Multiply, Divide, Modulo, Min, Max] {
            for &left in &intervals {
                for &right in &intervals {
                    let range = left.apply_binary(op, right);
                    let pairs =
                        (left.min..=left.max).flat_map(|a| (right.min..=right.max).map(move |b| (a, b)));
                    let mut values = pairs.filter_map(|(a, b)| apply_binary(op, a, b).ok());
                    assert!(values.all(|value| range.contains(value)), "{left:?} {op:?} {right:?}");
                }
            }
        }
    }
}
