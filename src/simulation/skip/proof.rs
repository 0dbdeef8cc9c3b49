//! The probability bounds that permit a skip: no timer expires, and every countdown does. `docs/skipping.md` derives them.

use std::ops::Range;

use super::leader_distances::LeaderDistances;

/// ε: step s, counted from 1, may be wrong with probability ε/s for a timeout, and as much for a countdown. Over 10^36
/// steps the sum is less than 2 · 84 · ε < 10^−9.
const ERROR_ALLOWANCE: f64 = 5e-12;
/// The relative margin against rounding errors, which is applied so that it can only raise a bound.
const ROUNDING_MARGIN: f64 = 1e-9;

/// Returns the last step up to which a timeout is improbable enough to skip. `min_timer` is the lowest timer now,
/// and `no_success_probability` is the probability that no coin succeeds at a step.
pub(super) fn compute_timeout_horizon(
    distances: &LeaderDistances,
    min_timer: u128,
    no_success_probability: f64,
) -> u128 {
    let max_distance = distances.max_distance();
    let nearer_share = distances.least_nearer_share();
    if max_distance <= 1 && nearer_share == 1.0 {
        // No two followers are neighbours, so every interaction resets both timers.
        return u128::MAX;
    }
    let trial_count = min_timer.saturating_sub(1) as f64;
    let log_risk =
        bound_log_lower_tail(trial_count, nearer_share * no_success_probability, max_distance.into());
    libm::exp(libm::log(ERROR_ALLOWANCE) - log_risk) as u128
}

/// Returns whether `countdown_count` countdowns, none above `max_remaining`, are all 0 after `steps` with high enough
/// probability. Each is decremented at a step with at least `decrement_probability`.
pub(super) fn is_countdown_expiry_proved(
    countdown_count: usize,
    max_remaining: u128,
    decrement_probability: f64,
    steps: Range<u128>,
) -> bool {
    let step_count = (steps.end - steps.start) as f64;
    let log_risk = libm::log(countdown_count as f64)
        + bound_log_lower_tail(step_count, decrement_probability, max_remaining as f64);
    log_risk <= libm::log(ERROR_ALLOWANCE * step_count / steps.end as f64)
}

/// Returns Chernoff's upper bound on `ln Pr[Binomial(trial_count, p) < threshold]`, in its relative-entropy form.
fn bound_log_lower_tail(trial_count: f64, p: f64, threshold: f64) -> f64 {
    let p = p * (1.0 - ROUNDING_MARGIN);
    let success_share = (threshold - 1.0) * (1.0 + ROUNDING_MARGIN) / trial_count;
    if trial_count == 0.0 || success_share >= p {
        return 0.0;
    }
    let success_term = if success_share > 0.0 { success_share * libm::log(success_share / p) } else { 0.0 };
    let failure_term = (1.0 - success_share) * (libm::log1p(-success_share) - libm::log1p(-p));
    -trial_count * (success_term + failure_term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tail_bound_is_above_the_exact_tail_and_within_a_factor_of_20() {
        for (trial_count, p, threshold) in
            [(40u32, 0.5, 1), (370, 0.5, 6), (300, 0.1, 9), (90, 0.9, 60), (10, 0.2, 5)]
        {
            let mut mass = (1.0f64 - p).powi(trial_count as i32);
            let mut exact = 0.0;
            for success_count in 0..threshold {
                exact += mass;
                mass *= f64::from(trial_count - success_count) / f64::from(success_count + 1) * p / (1.0 - p);
            }
            let bound = libm::exp(bound_log_lower_tail(trial_count.into(), p, threshold.into()));
            assert!(
                exact <= bound && bound <= 20.0 * exact,
                "{trial_count} {p} {threshold}: {exact} {bound}"
            );
        }
    }

    #[test]
    fn total_error_allowance_is_below_the_documented_limit() {
        let harmonic_bound = 1.0 + libm::log(crate::limits::MAX_COUNT as f64);
        assert!(2.0 * ERROR_ALLOWANCE * harmonic_bound < 1e-9);
    }
}
