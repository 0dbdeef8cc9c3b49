//! A search for the least tmax that passes a test, which begins at a guess.

use crate::limits::MAX_COUNT;

/// Probes away from the guess, twice as far each time, until the result changes. Then it bisects.
#[derive(Clone, Copy)]
pub(super) struct Bisection {
    guess: u128,
    /// The largest value that has failed, or 0.
    failed: u128,
    /// The least value that has passed.
    passed: Option<u128>,
}

impl Bisection {
    /// Searches from 1 to [`MAX_COUNT`].
    pub fn around(guess: u128) -> Self {
        Self { guess, failed: 0, passed: None }
    }

    /// Searches from `min_value` on, which must be at least 1.
    pub fn from_minimum(min_value: u128) -> Self {
        Self { guess: min_value, failed: min_value - 1, passed: None }
    }

    /// Returns the next value to test, or `None` once the search is over.
    pub fn find_probe(&self) -> Option<u128> {
        let probe = match self.passed {
            None if self.failed < self.guess => self.guess,
            None => (2 * self.failed - self.guess + 1).min(MAX_COUNT),
            Some(passed) if self.failed == 0 => {
                passed.saturating_sub(self.guess - passed + 1).max(passed / 2)
            }
            Some(passed) => self.failed.midpoint(passed),
        };
        (probe > self.failed).then_some(probe)
    }

    /// Records the result of a test.
    pub fn record(&mut self, value: u128, has_passed: bool) {
        if has_passed {
            self.passed = Some(value);
        } else {
            self.failed = value;
        }
    }

    /// Returns the least value that has passed.
    pub fn result(&self) -> Option<u128> {
        self.passed
    }

    /// Runs the whole search with `test`, and returns the least value that passes.
    pub fn run(mut self, test: impl Fn(u128) -> bool) -> Option<u128> {
        while let Some(value) = self.find_probe() {
            self.record(value, test(value));
        }
        self.passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bisection_finds_the_threshold_from_either_side() {
        for guess in [1, 2, 7, 40, 1000, MAX_COUNT] {
            for threshold in [1, 2, 6, 7, 8, 41, 999, MAX_COUNT] {
                assert_eq!(Bisection::around(guess).run(|value| value >= threshold), Some(threshold));
                assert_eq!(
                    Bisection::from_minimum(guess).run(|value| value >= threshold),
                    Some(threshold.max(guess))
                );
            }
            assert_eq!(Bisection::around(guess).run(|_| false), None);
        }
    }
}
