//! 95% confidence intervals for a mean. `docs/experiments.md` has their measured coverage.

use libm::{exp, log, pow};
use statrs::function::beta::beta_reg;

use super::{Bounds, Moments, compute_student_quantile};

const LOWER_PROBABILITY: f64 = 0.025;
const UPPER_PROBABILITY: f64 = 0.975;
/// The upper half is widened by √(1 + scale · count^exponent), which gives about 95% coverage from five values on.
const WIDENING_SCALE: f64 = 2.0;
const WIDENING_EXPONENT: f64 = -0.75;
/// A bisection of the interval from 0 to 1 with this many steps reaches the precision of an `f64` near 1.
const BISECTION_COUNT: usize = 53;
/// The library calls the platform's `exp` and `ln`. Rounding a probability to twelve decimals hides their last bits.
const PROBABILITY_SCALE: f64 = 1e12;

/// Returns the interval for a non-empty sample of waiting times, which are non-negative integers and skewed to the right.
///
/// Student's interval covers the mean of five exponential times in only 88% of samples: a sample without the long
/// tail has both a low mean and a low variance. So the interval is taken on the logarithm of the mean, and its
/// upper half is widened for small samples.
pub(crate) fn compute_mean_interval(Moments { count, mean, variance }: Moments) -> Bounds<f64> {
    if mean == 0.0 {
        return Bounds::from_exact(0.0);
    }
    if count < 2 {
        // One value has no variance, so it is assumed to be exponential.
        return Bounds { lower: LOWER_PROBABILITY, upper: UPPER_PROBABILITY }
            .map(|probability| -mean / log(probability));
    }
    let critical_value = compute_student_quantile(UPPER_PROBABILITY, count - 1);
    let count = count as f64;
    // A few integers can be equal by chance. This is the variance if one of them differed by 1.
    let variance = if variance > 0.0 { variance } else { 1.0 / count };
    let half_width = critical_value * (variance / count).sqrt() / mean;
    let widening = (1.0 + WIDENING_SCALE * pow(count, WIDENING_EXPONENT)).sqrt();
    Bounds { lower: mean * exp(-half_width), upper: mean * exp(half_width * widening) }
}

/// Returns Clopper and Pearson's interval for a probability, from `success_count` of `trial_count` trials. It covers
/// every probability in at least 95% of samples, also near 0 and 1.
pub(crate) fn compute_probability_interval(success_count: u64, trial_count: u64) -> Bounds<f64> {
    let failure_count = trial_count - success_count;
    Bounds {
        lower: compute_lower_end(success_count, failure_count),
        upper: 1.0 - compute_lower_end(failure_count, success_count),
    }
}

/// Returns the probability at which `success_count` or more successes have the chance [`LOWER_PROBABILITY`].
fn compute_lower_end(success_count: u64, failure_count: u64) -> f64 {
    if success_count == 0 {
        return 0.0;
    }
    let mut bounds = Bounds { lower: 0.0, upper: 1.0 };
    for _ in 0..BISECTION_COUNT {
        let middle = f64::midpoint(bounds.lower, bounds.upper);
        if beta_reg(success_count as f64, (failure_count + 1) as f64, middle) < LOWER_PROBABILITY {
            bounds.lower = middle;
        } else {
            bounds.upper = middle;
        }
    }
    (bounds.lower * PROBABILITY_SCALE).round() / PROBABILITY_SCALE
}

/// Returns Student's interval for a non-empty sample of any numbers.
pub(crate) fn compute_value_interval(Moments { count, mean, variance }: Moments) -> Bounds<f64> {
    // Equal values do not show that no other is possible. One that differs by 1 may be as likely as this.
    let half_width = if variance == 0.0 {
        compute_probability_interval(0, count as u64).upper
    } else {
        compute_student_quantile(UPPER_PROBABILITY, count - 1) * (variance / count as f64).sqrt()
    };
    Bounds { lower: mean - half_width, upper: mean + half_width }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probability_interval_has_the_exact_binomial_tails() {
        let compute_tail =
            |counts: std::ops::RangeInclusive<u64>, trial_count: u64, probability: f64| -> f64 {
                let compute_log_mass = |count: u64| {
                    statrs::function::factorial::ln_binomial(trial_count, count)
                        + count as f64 * probability.ln()
                        + (trial_count - count) as f64 * (-probability).ln_1p()
                };
                counts.map(|count| compute_log_mass(count).exp()).sum()
            };
        for (success_count, trial_count) in [(1, 2), (3, 10), (99, 100), (2, 100_000), (400_000, 1_000_000)] {
            let Bounds { lower, upper } = compute_probability_interval(success_count, trial_count);
            let lower_tail = compute_tail(success_count..=trial_count, trial_count, lower);
            let upper_tail = compute_tail(0..=success_count, trial_count, upper);
            for tail in [lower_tail, upper_tail] {
                assert!((tail - 0.025).abs() < 1e-4, "{success_count} of {trial_count}: {tail}");
            }
        }
        let Bounds { lower, upper } = compute_probability_interval(1000, 1000);
        assert!((lower - 0.025f64.powf(0.001)).abs() < 1e-9 && upper == 1.0);
    }
}
