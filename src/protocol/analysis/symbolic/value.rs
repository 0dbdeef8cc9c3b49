//! A symbolic integer: a linear form in at most two symbols, or an interval.

use super::zone::{Symbol, ZERO, Zone};
use crate::language::Interval;

/// The product `coefficient · symbol`. An absent term has the coefficient 0.
#[derive(Clone, Copy, Debug, Default)]
struct Term {
    symbol: Symbol,
    coefficient: i32,
}

/// The sum of two terms and an offset. If the offset is an interval of several values, nothing is known about which it
/// is, so such a value is never proved equal to another.
#[derive(Clone, Copy, Debug)]
pub(in crate::protocol::analysis) struct Value {
    /// An absent term comes last.
    terms: [Term; 2],
    offset: Interval,
}

/// The value `coefficient · (minuend − subtrahend) + offset`, with a positive coefficient.
pub(super) struct ScaledDifference {
    pub minuend: Symbol,
    pub subtrahend: Symbol,
    pub coefficient: i128,
    pub offset: i128,
}

impl Value {
    pub fn from_constant(value: i128) -> Self {
        Self::from_interval(Interval::from_exact(value))
    }

    /// Returns an unknown value in `offset` that is unrelated to every other.
    pub(super) fn from_interval(offset: Interval) -> Self {
        Self { terms: Default::default(), offset }
    }

    /// Returns the value of the symbol with this index, from 1.
    pub fn from_symbol(symbol: Symbol) -> Self {
        Self { terms: [Term { symbol, coefficient: 1 }, Term::default()], offset: Interval::from_exact(0) }
    }

    /// Returns this value plus `constant`.
    pub fn add_constant(self, constant: i128) -> Self {
        Self { offset: self.offset + Interval::from_exact(constant), ..self }
    }

    pub fn negate(self) -> Self {
        let terms = self.terms.map(|term| Term { coefficient: -term.coefficient, ..term });
        Self { terms, offset: -self.offset }
    }

    /// Returns the interval of this value over `zone`.
    pub(super) fn compute_range(self, zone: &Zone) -> Interval {
        let [first, second] = self.terms;
        let scale = |term: Term, subtrahend| {
            Interval::from_exact(term.coefficient.into()) * zone.get_difference(term.symbol, subtrahend)
        };
        if first.coefficient == 0 {
            self.offset
        } else if first.coefficient == -second.coefficient {
            scale(first, second.symbol) + self.offset
        } else {
            scale(first, ZERO) + scale(second, ZERO) + self.offset
        }
    }

    /// Returns this value in the form that a zone can bound, if it has one.
    pub(super) fn to_scaled_difference(self) -> Option<ScaledDifference> {
        let [first, second] = self.terms;
        let other_symbol = match second.coefficient {
            0 => ZERO,
            coefficient if coefficient == -first.coefficient => second.symbol,
            _ => return None,
        };
        let coefficient = i128::from(first.coefficient);
        let offset = self.offset.get_exact()?;
        match coefficient {
            0 => None,
            1.. => Some(ScaledDifference {
                minuend: first.symbol,
                subtrahend: other_symbol,
                coefficient,
                offset,
            }),
            _ => Some(ScaledDifference {
                minuend: other_symbol,
                subtrahend: first.symbol,
                coefficient: -coefficient,
                offset,
            }),
        }
    }

    /// Returns the sum, or `None` if it has more than two terms.
    pub(super) fn checked_add(self, other: Self) -> Option<Self> {
        let mut sums = [self.terms, other.terms];
        let sums = sums.as_flattened_mut();
        for index in 0..sums.len() {
            if let Some(earlier) = sums[..index].iter().position(|term| term.symbol == sums[index].symbol) {
                let coefficient = std::mem::take(&mut sums[index].coefficient);
                sums[earlier].coefficient =
                    check_coefficient(i128::from(sums[earlier].coefficient) + i128::from(coefficient))?;
            }
        }
        let mut present_terms = sums.iter().copied().filter(|term| term.coefficient != 0);
        let terms = std::array::from_fn(|_| present_terms.next().unwrap_or_default());
        present_terms.next().is_none().then_some(Self { terms, offset: self.offset + other.offset })
    }

    /// Returns the product with `factor`, or `None` if a coefficient or the offset would be too large.
    pub(super) fn checked_multiply(self, factor: i128) -> Option<Self> {
        let mut product = Self::from_constant(self.offset.get_exact()?.checked_mul(factor)?);
        product.terms = self.terms;
        for term in &mut product.terms {
            term.coefficient = check_coefficient(factor.checked_mul(term.coefficient.into())?)?;
        }
        Some(product)
    }

    /// Returns the quotient, rounded down, or `None` unless the positive `divisor` divides each coefficient.
    pub(super) fn checked_divide(self, divisor: i128) -> Option<Self> {
        if divisor < 1 || self.terms.iter().any(|term| i128::from(term.coefficient) % divisor != 0) {
            return None;
        }
        let terms = self
            .terms
            .map(|term| Term { coefficient: (i128::from(term.coefficient) / divisor) as i32, ..term });
        Some(Self { terms, offset: Interval::from_exact(self.offset.get_exact()?.div_euclid(divisor)) })
    }
}

/// Symbols are within ±10³⁶, so up to this coefficient no sum of two terms saturates an `i128`.
const MAX_COEFFICIENT: i128 = 16;

fn check_coefficient(coefficient: i128) -> Option<i32> {
    (-MAX_COEFFICIENT..=MAX_COEFFICIENT).contains(&coefficient).then_some(coefficient as i32)
}
