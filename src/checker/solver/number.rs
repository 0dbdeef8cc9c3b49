//! The two types in which a system is solved: `f64` for speed, and [`Magnitude`] where that would overflow.

use std::ops::{Add, Div, Mul};

use crate::checker::magnitude::Magnitude;

/// Below this, a probability that underflows changes no expected value by a relative 10⁻⁵⁰.
const MAX_F64_VALUE: f64 = 1e250;

/// A value has left the range of its [`Number`] type.
#[derive(Debug, PartialEq, Eq)]
pub struct OutOfRange;

/// A non-negative floating-point number.
pub trait Number:
    Copy + PartialOrd + From<f64> + Into<Magnitude> + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const ZERO: Self;
    const ONE: Self;

    /// Converts `value`. The result may not be in range.
    fn from_magnitude(value: Magnitude) -> Self;

    /// Returns whether results up to this value are accurate.
    fn is_in_range(self) -> bool;

    /// Returns `self` if it is in range.
    fn require_in_range(self) -> Result<Self, OutOfRange> {
        if self.is_in_range() { Ok(self) } else { Err(OutOfRange) }
    }

    fn select_max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline]
    fn from_magnitude(value: Magnitude) -> Self {
        value.to_f64()
    }

    #[inline]
    fn is_in_range(self) -> bool {
        self < MAX_F64_VALUE
    }
}

impl Number for Magnitude {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    fn from_magnitude(value: Magnitude) -> Self {
        value
    }

    fn is_in_range(self) -> bool {
        true
    }
}
