//! A closed interval: a confidence interval, or the range that is known to contain a value.

use serde::{Deserialize, Serialize};

/// The closed interval from `lower` to `upper`. It is serialized as the array `[lower, upper]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[T; 2]", into = "[T; 2]", bound(serialize = "T: Copy + Serialize"))]
pub struct Bounds<T> {
    /// The lower end, inclusive.
    pub lower: T,
    /// The upper end, inclusive.
    pub upper: T,
}

impl<T: Copy + PartialOrd> Bounds<T> {
    /// Returns the interval that contains only `value`.
    pub fn from_exact(value: T) -> Self {
        Self { lower: value, upper: value }
    }

    /// Returns the only value of the interval, if its ends are equal.
    pub fn get_exact(self) -> Option<T> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// Returns whether `value` is in the interval.
    pub fn contains(self, value: T) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// Applies `transform` to both ends.
    pub fn map<U>(self, transform: impl Fn(T) -> U) -> Bounds<U> {
        Bounds { lower: transform(self.lower), upper: transform(self.upper) }
    }
}

impl<T: Copy + Ord> Bounds<T> {
    /// Widens the interval to contain `value`.
    #[inline(always)]
    pub fn include(&mut self, value: T) {
        self.lower = self.lower.min(value);
        self.upper = self.upper.max(value);
    }
}

impl<T> From<[T; 2]> for Bounds<T> {
    fn from([lower, upper]: [T; 2]) -> Self {
        Self { lower, upper }
    }
}

impl<T> From<Bounds<T>> for [T; 2] {
    fn from(bounds: Bounds<T>) -> Self {
        [bounds.lower, bounds.upper]
    }
}
