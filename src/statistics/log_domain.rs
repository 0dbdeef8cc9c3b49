//! Arithmetic on natural logarithms, for probabilities and times beyond the range of `f64`.

use libm::{exp, log, log1p};

/// The logarithm of zero.
pub const LOG_ZERO: f64 = f64::NEG_INFINITY;

/// Returns ln(e^`left` + e^`right`).
pub fn log_add(left: f64, right: f64) -> f64 {
    if left == LOG_ZERO {
        return right;
    }
    left.max(right) + log1p(exp(-(left - right).abs()))
}

/// Returns the logarithm of the sum of the values whose logarithms are `logs`.
pub fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(LOG_ZERO, f64::max);
    if largest == LOG_ZERO {
        return LOG_ZERO;
    }
    largest + log(logs.map(|value| exp(value - largest)).sum())
}
