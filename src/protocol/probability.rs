//! Exact probabilities.

/// The probability `numerator / denominator`, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probability {
    /// At most `denominator`.
    pub numerator: u128,
    /// At least 1.
    pub denominator: u128,
}

impl Probability {
    /// Returns 1 minus it, exactly.
    pub fn complement(self) -> Self {
        Self { numerator: self.denominator - self.numerator, ..self }
    }

    /// The probability of a coin that never succeeds.
    pub const ZERO: Self = Self { numerator: 0, denominator: 1 };
}
