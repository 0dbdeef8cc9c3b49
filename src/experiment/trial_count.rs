//! How many trials a point gets when the user gives no count.
//!
//! A point begins with 100 trials. Whenever all that are due have finished, the count may rise to the next of
//! 200, 500, 1,000, 2,000 and so on. That depends only on their outcomes and on their work in steps, never on a
//! clock, so it is a function of the scenario. Records replay these decisions: a change here needs a new record
//! version.

use super::Outcome;
use crate::statistics::compute_skewness;

/// The trials that every point gets.
pub(super) const MIN_TRIAL_COUNT: u32 = 100;
/// The most trials that a point gets.
const MAX_TRIAL_COUNT: u32 = 1_000_000;

/// A sample that lacks a rare slow path shows no skew. So a point goes on to each of these counts whatever its
/// skew, if its work is expected to stay within the steps beside it. One core runs about 2e8 steps a second.
const EXPLORATION_LIMITS: [(u32, f64); 2] = [(500, 5e8), (10_000, 1e8)];
/// The most steps that a skewed point is expected to take: about 20 seconds of one core.
const MAX_WORK: f64 = 4e9;

/// The interval needs no more trials for the skewness of the exponential distribution.
const EXPONENTIAL_SKEWNESS: f64 = 2.0;
/// Cochran's rule asks for 25 trials for each unit of squared skewness. A sample understates its skewness, so
/// this is twice that.
const TRIALS_PER_SQUARED_SKEWNESS: f64 = 50.0;

/// The number of trials at each point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrialCount {
    /// Chosen for each point, from the cost and the skew of its trials.
    Automatic,
    /// The same at every point.
    Fixed(u32),
}

impl TrialCount {
    /// Returns the number of trials that are due before any has run.
    pub(super) fn initial(self) -> u32 {
        match self {
            Self::Automatic => MIN_TRIAL_COUNT,
            Self::Fixed(count) => count,
        }
    }
}

/// Returns the trials that the confidence interval needs to cover a distribution with this sample `skewness`.
pub(super) fn compute_required_count(skewness: f64) -> f64 {
    TRIALS_PER_SQUARED_SKEWNESS * (skewness * skewness - EXPONENTIAL_SKEWNESS * EXPONENTIAL_SKEWNESS)
}

/// Decides whether a point gets more trials, and returns their new total, which is at most `max_count`.
///
/// `outcomes` are its first `count` trials, and `work` is the sum of their work in steps.
pub(super) fn choose_next_count(
    outcomes: impl Iterator<Item = Outcome> + Clone,
    count: u32,
    work: u64,
    max_count: u32,
) -> Option<u32> {
    if count < MIN_TRIAL_COUNT {
        // A shard has only a part of the first trials. It runs the rest until their work rules out any increase.
        let smallest_increase = f64::from(get_next_round_count(MIN_TRIAL_COUNT) / MIN_TRIAL_COUNT);
        let may_increase = work as f64 * smallest_increase <= MAX_WORK;
        return may_increase.then_some(MIN_TRIAL_COUNT.min(2 * count + 1));
    }
    let next_count = get_next_round_count(count);
    let expected_work = work as f64 * (f64::from(next_count) / f64::from(count));
    if next_count > max_count.min(MAX_TRIAL_COUNT) || expected_work > MAX_WORK {
        return None;
    }
    let is_within =
        |&(count_limit, work_limit): &(u32, f64)| next_count <= count_limit && expected_work <= work_limit;
    if EXPLORATION_LIMITS.iter().any(is_within) {
        return Some(next_count);
    }
    let skewness = compute_skewness(outcomes.filter_map(Outcome::measurement));
    (f64::from(count) < compute_required_count(skewness)).then_some(next_count)
}

/// Returns the successor of `count` in the series 1, 2, 5, 10, 20, 50 and so on.
fn get_next_round_count(count: u32) -> u32 {
    let leading_digit = count / 10u32.pow(count.ilog10());
    if leading_digit == 2 { count / 2 * 5 } else { count * 2 }
}
