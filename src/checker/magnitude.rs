//! A floating-point number with a wide exponent, for counts and times beyond the range of `f64`.

use std::fmt;
use std::ops::{Add, Div, Mul};

use serde::{Deserialize, Serialize};

use crate::number_format::{format_grouped, format_power_of_ten};

/// One unit of the exponent multiplies by 2 to this power.
const BITS_PER_UNIT: i32 = 256;
/// 2¹²⁸. A mantissa is below this, and at least its reciprocal.
const MANTISSA_LIMIT: f64 = u128::MAX as f64;
/// 2²⁵⁶.
const UNIT: f64 = MANTISSA_LIMIT * MANTISSA_LIMIT;
/// Counts below this are exact, also after a few multiplications and divisions.
const MAX_EXACT_COUNT: f64 = 1e14;
/// A value that is not an exact count is displayed in scientific notation from here on.
const MIN_SCIENTIFIC_VALUE: f64 = 1e9;
/// The significant digits that are displayed.
const DISPLAYED_DIGIT_COUNT: usize = 6;

/// A non-negative number with the precision of `f64`, which neither overflows nor underflows.
///
/// ```
/// use tenure::checker::Magnitude;
///
/// let product = Magnitude::from(3e200) * Magnitude::from(5e300);
/// assert_eq!(product.to_string(), "1.5×10⁵⁰¹");
/// ```
// The representation is unique, so the derived comparison is the numeric one.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Magnitude {
    exponent: i32,
    mantissa: f64,
}

impl Magnitude {
    /// 0. Its exponent is below any other, and can be added to one without overflow.
    pub const ZERO: Self = Self { exponent: i32::MIN / 4, mantissa: 0.0 };
    /// 1.
    pub const ONE: Self = Self { exponent: 0, mantissa: 1.0 };

    /// Normalizes `mantissa`, which must be finite and not negative.
    #[inline]
    fn new(mut mantissa: f64, mut exponent: i32) -> Self {
        if mantissa == 0.0 {
            return Self::ZERO;
        }
        while mantissa >= MANTISSA_LIMIT {
            assert!(mantissa.is_finite(), "a magnitude is finite");
            mantissa /= UNIT;
            exponent += 1;
        }
        while mantissa < 1.0 / MANTISSA_LIMIT {
            mantissa *= UNIT;
            exponent -= 1;
        }
        Self { exponent, mantissa }
    }

    /// Converts to `f64`, which is infinite beyond 1.8×10³⁰⁸.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.exponent {
            0 => self.mantissa,
            exponent => libm::scalbn(self.mantissa, exponent.saturating_mul(BITS_PER_UNIT)),
        }
    }

    /// Returns the decimal logarithm, which is −∞ for 0.
    pub fn log10(self) -> f64 {
        libm::log10(self.mantissa)
            + f64::from(self.exponent) * f64::from(BITS_PER_UNIT) * std::f64::consts::LOG10_2
    }

    /// Returns `self` to the power `exponent`. Takes O(log `exponent`).
    pub(super) fn pow(self, exponent: u32) -> Self {
        if exponent == 0 {
            return Self::ONE;
        }
        let root = self.pow(exponent / 2);
        if exponent % 2 == 1 { root * root * self } else { root * root }
    }

    /// Removes the rounding error of a count that was computed with divisions.
    pub(super) fn round(self) -> Self {
        if self.exponent == 0 { self.mantissa.round().into() } else { self }
    }

    /// Returns the value if it is an integer that is small enough to be exact.
    pub fn to_exact_count(self) -> Option<u64> {
        let value = self.to_f64();
        (value < MAX_EXACT_COUNT && value.fract() == 0.0).then_some(value as u64)
    }

    /// Formats a positive value with `digit_count` significant digits, as `1.50e501`.
    pub fn format_exponential(self, digit_count: usize) -> String {
        let shift = self.log10().floor().max(0.0) as u32;
        let scaled = (self / Self::from(10.0).pow(shift)).to_f64();
        let text = format!("{scaled:.*e}", digit_count - 1);
        let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
        let exponent: i64 = exponent.parse().expect("the exponent is an integer");
        format!("{digits}e{}", exponent + i64::from(shift))
    }
}

impl From<f64> for Magnitude {
    /// Converts `value`, which must be finite and not negative.
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Add for Magnitude {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        match self.exponent - other.exponent {
            0 => Self::new(self.mantissa + other.mantissa, self.exponent),
            1 => Self::new(self.mantissa + other.mantissa / UNIT, self.exponent),
            -1 => Self::new(self.mantissa / UNIT + other.mantissa, other.exponent),
            2.. => self,
            _ => other,
        }
    }
}

impl Mul for Magnitude {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Div for Magnitude {
    type Output = Self;

    /// Panics if `other` is 0.
    #[inline]
    fn div(self, other: Self) -> Self {
        assert!(other.mantissa > 0.0, "division by zero");
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

impl fmt::Display for Magnitude {
    /// Writes an exact count in full, and any other value with six significant digits.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(count) = self.to_exact_count() {
            return formatter.write_str(&format_grouped(count.into()));
        }
        let value = self.to_f64();
        if value < MIN_SCIENTIFIC_VALUE {
            let integer_digit_count = (value as u64).max(1).ilog10() as usize + 1;
            let text = format!("{value:.*}", DISPLAYED_DIGIT_COUNT.saturating_sub(integer_digit_count));
            let (integer, decimals) = text.split_once('.').unwrap_or((&text, ""));
            let integer = format_grouped(integer.parse().expect("these are digits"));
            return match decimals.trim_end_matches('0') {
                "" => formatter.write_str(&integer),
                decimals => write!(formatter, "{integer}.{decimals}"),
            };
        }
        let text = self.format_exponential(DISPLAYED_DIGIT_COUNT);
        let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
        let digits = digits.trim_end_matches('0').trim_end_matches('.');
        write!(formatter, "{digits}×{}", format_power_of_ten(exponent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_equals_that_of_f64_within_its_range() {
        let values = [0.0, 3e-140, 2e-39, 4e-39, 0.3, 1.0, 7.0, 3e38, 4e38, 5e115, 6e150];
        for left in values {
            for right in values {
                let wide_left = Magnitude::from(left);
                let wide_right = Magnitude::from(right);
                assert_eq!((wide_left + wide_right).to_f64(), left + right);
                assert_eq!((wide_left * wide_right).to_f64(), left * right);
                assert_eq!(wide_left.partial_cmp(&wide_right), left.partial_cmp(&right));
                if right > 0.0 {
                    assert_eq!((wide_left / wide_right).to_f64(), left / right);
                }
            }
        }
    }

    #[test]
    fn display_has_six_digits_without_trailing_zeros() {
        let cases = [
            (23.5, "23.5"),
            (495.999_999_99, "496"),
            (2644.2346, "2,644.23"),
            (7_967_969.5, "7,967,970"),
            (8_916_100_448_256.0, "8,916,100,448,256"),
            (1.048_177_62e126, "1.04818×10¹²⁶"),
        ];
        for (value, expected) in cases {
            assert_eq!(Magnitude::from(value).to_string(), expected);
        }
    }

    #[test]
    fn power_beyond_f64_keeps_its_digits() {
        let power = Magnitude::from(2.0).pow(10_000);
        assert_eq!(power.format_exponential(12), "1.99506311688e3010");
        assert_eq!(power.to_string(), "1.99506×10³⁰¹⁰");
        assert_eq!(power.to_f64(), f64::INFINITY);
        assert_eq!((Magnitude::ONE / power * power).to_exact_count(), Some(1));
    }
}
