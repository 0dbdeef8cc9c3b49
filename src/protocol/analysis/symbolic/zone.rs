//! A conjunction of constraints `a − b ≤ c` on integer symbols, as a closed difference-bound matrix.

use crate::language::Interval;

/// The index of an unknown integer in a [`Zone`].
pub(super) type Symbol = usize;

/// The symbol whose value is 0, so that a bound on `a − ZERO` is a bound on `a`.
pub(super) const ZERO: Symbol = 0;

/// A non-empty set of valuations of the symbols. Every bound is attained by some valuation.
#[derive(Clone, Debug)]
pub(in crate::protocol::analysis) struct Zone {
    symbol_count: usize,
    /// The largest value of `a − b` is at the index `a * symbol_count + b`.
    max_differences: Vec<i128>,
}

impl Zone {
    /// Creates the zone in which the symbol `i + 1` is anywhere in `ranges[i]`.
    pub fn new(ranges: &[Interval]) -> Self {
        let all_ranges = || [Interval::from_exact(0)].into_iter().chain(ranges.iter().copied()).enumerate();
        let mut max_differences = Vec::new();
        for (a, a_range) in all_ranges() {
            max_differences
                .extend(all_ranges().map(|(b, b_range)| if a == b { 0 } else { a_range.max - b_range.min }));
        }
        Self { symbol_count: ranges.len() + 1, max_differences }
    }

    /// Returns the number of bounds that a constraint updates.
    pub(super) fn count_bounds(&self) -> usize {
        self.max_differences.len()
    }

    fn get_max_difference(&self, a: Symbol, b: Symbol) -> i128 {
        self.max_differences[a * self.symbol_count + b]
    }

    /// Returns the range of `a − b`.
    pub(super) fn get_difference(&self, a: Symbol, b: Symbol) -> Interval {
        Interval { min: -self.get_max_difference(b, a), max: self.get_max_difference(a, b) }
    }

    /// Adds the constraint `a − b ≤ limit`, which some valuation must meet. Takes time quadratic in the symbols.
    pub(super) fn constrain(&mut self, a: Symbol, b: Symbol, limit: i128) {
        for first in 0..self.symbol_count {
            for second in 0..self.symbol_count {
                let through_constraint =
                    self.get_max_difference(first, a) + limit + self.get_max_difference(b, second);
                let max_difference = &mut self.max_differences[first * self.symbol_count + second];
                *max_difference = through_constraint.min(*max_difference);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_are_transitive() {
        let mut zone = Zone::new(&[Interval { min: 0, max: 9 }; 3]);
        zone.constrain(1, 2, -1);
        zone.constrain(2, 3, -2);
        assert_eq!(zone.get_difference(1, 3), Interval { min: -9, max: -3 });
        assert_eq!(zone.get_difference(1, ZERO), Interval { min: 0, max: 6 });
        assert_eq!(zone.get_difference(2, ZERO), Interval { min: 1, max: 7 });
    }
}
