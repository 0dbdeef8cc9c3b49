//! A positive quantity that is known only approximately, held as its natural logarithm with a confidence interval.

use std::f64::consts::LN_10;
use std::sync::LazyLock;

use libm::{exp, hypot, log};

use crate::statistics::log_domain::{LOG_ZERO, log_add, log_sum};
use crate::statistics::{Moments, compute_student_quantile};

/// The number of replicates below which no interval is given. Fewer agree by chance too often.
pub(super) const MIN_REPLICATES: usize = 5;
/// From this many replicates on, their mean needs no correction for skew.
const MANY_REPLICATES: usize = 64;
/// Intervals use Student's two-sided 99% point and claim 95%: replicates are skewed, and sampling stops as soon as
/// an interval is narrow enough.
const QUANTILE_PROBABILITY: f64 = 0.995;
/// Student's quantile changes by less than 1% from this many degrees of freedom on.
const MAX_DEGREES_OF_FREEDOM: usize = 200;

/// Returns the half-width of an interval, in standard errors, for the mean of `sample_count` values.
pub(super) fn compute_critical_value(sample_count: usize) -> f64 {
    static QUANTILES: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let quantile = |degrees| compute_student_quantile(QUANTILE_PROBABILITY, degrees);
        (0..=MAX_DEGREES_OF_FREEDOM).map(quantile).collect()
    });
    QUANTILES[sample_count.saturating_sub(1).min(MAX_DEGREES_OF_FREEDOM)]
}

/// Returns the half-width at which sampling stops, for a time of e^`log_time` steps. In log₁₀ it is 0.07 up to
/// 10¹², and 0.6% of the logarithm from there on.
pub(super) fn compute_target_error(log_time: f64) -> f64 {
    (0.006 * log_time).max(0.07 * LN_10)
}

/// Returns the largest half-width that is reported, for a time of e^`log_time` steps: 0.3 in log₁₀, or 2% of the
/// logarithm.
pub(super) fn compute_max_error(log_time: f64) -> f64 {
    (0.02 * log_time).max(0.3 * LN_10)
}

/// A quantity whose natural logarithm lies within `log ± error`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LogEstimate {
    pub log: f64,
    /// Infinite if there is no interval yet. `log` may still be a rough value.
    pub error: f64,
}

impl LogEstimate {
    /// Exactly 0.
    pub const ZERO: Self = Self::exact(LOG_ZERO);
    /// Nothing is known.
    pub const UNKNOWN: Self = Self { log: 0.0, error: f64::INFINITY };

    /// Exactly e^`log`.
    pub const fn exact(log: f64) -> Self {
        Self { log, error: 0.0 }
    }

    /// Estimates the mean of a positive variable from the `moments` of a sample of it.
    pub fn from_moments(moments: Moments) -> Self {
        // Times are integers, so a small sample can have no variance by chance.
        let relative_error = (moments.standard_error() / moments.mean).max(1.0 / moments.count as f64);
        Self { log: log(moments.mean), error: compute_critical_value(moments.count) * relative_error }
    }

    /// Estimates a quantity from the logarithms of independent, unbiased estimates of it.
    pub fn from_replicates(logs: &[f64]) -> Self {
        let count = logs.len() as f64;
        let log_mean = log_sum(logs.iter().copied()) - log(count);
        if !log_mean.is_finite() {
            return Self::UNKNOWN;
        }
        if logs.len() < MIN_REPLICATES {
            return Self { log: log_mean, error: f64::INFINITY };
        }
        let ratios = Moments::from_values(logs.iter().map(|value| exp(value - log_mean)));
        let sampling_error = compute_critical_value(logs.len()) * ratios.standard_error();

        // The sample mean of widely spread replicates is usually below their expectation. The lognormal model
        // measures by how much.
        let log_moments = Moments::from_values(logs.iter().copied().filter(|value| value.is_finite()));
        let log_deviation = log_moments.variance.sqrt();
        let lognormal_mean = log_moments.mean + log_moments.variance / 2.0;
        let skew_error = if logs.len() < MANY_REPLICATES {
            (lognormal_mean - log_mean).clamp(0.0, 3.0 * log_deviation)
        } else {
            0.0
        };
        let spread_error = (log_deviation - 1.0).max(0.0) * (8.0 / count).min(1.0);
        Self { log: log_mean, error: sampling_error + skew_error + spread_error }
    }

    /// Returns the logarithm of the interval's lower end.
    pub fn lower(self) -> f64 {
        self.log - self.error
    }

    /// Returns the logarithm of the interval's upper end.
    pub fn upper(self) -> f64 {
        self.log + self.error
    }

    /// Returns the same estimate with `error` added to its half-width.
    pub fn widen(self, error: f64) -> Self {
        Self { log: self.log, error: self.error + error }
    }

    /// Returns the product with an independent quantity.
    pub fn multiply(self, other: Self) -> Self {
        Self { log: self.log + other.log, error: hypot(self.error, other.error) }
    }

    /// Returns the quantity to the power `exponent`.
    pub fn pow(self, exponent: f64) -> Self {
        Self { log: self.log * exponent, error: self.error * exponent.abs() }
    }

    /// Returns 1 divided by the quantity.
    pub fn recip(self) -> Self {
        self.pow(-1.0)
    }

    /// Returns the sum with another quantity. The interval covers the sums of the two lower and the two upper ends.
    pub fn add(self, other: Self) -> Self {
        if self.log == LOG_ZERO {
            return other;
        }
        if other.log == LOG_ZERO {
            return self;
        }
        let log = log_add(self.log, other.log);
        let lower = log_add(self.lower(), other.lower());
        let upper = log_add(self.upper(), other.upper());
        let error = if upper.is_finite() { (upper - log).max(log - lower) } else { f64::INFINITY };
        Self { log, error }
    }

    /// Returns how much of the error of `total` is due to this term of it.
    pub fn error_contribution(self, total: Self) -> f64 {
        if self.error.is_infinite() {
            return f64::INFINITY;
        }
        self.error * exp((self.upper() - total.log).min(0.0))
    }
}
