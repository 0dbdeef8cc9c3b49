//! The statistics of one point's trials, with censored trials accounted for.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Measure, Outcome, Quantity, Status, collect_sample};
use crate::statistics::{
    Bounds, Moments, compute_mean_interval, compute_probability_interval, compute_skewness,
    compute_value_interval,
};

/// The probabilities at which quantiles are reported.
pub const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// The index of the median in [`QUANTILES`].
pub(super) const MEDIAN_INDEX: usize = 2;

/// How the mean treats censored trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MeanKind {
    /// No trial was censored.
    Sample,
    /// Censored terms are assumed to keep ending at the rate that was seen late in the trials.
    Extrapolated,
    /// Each censored time is taken as exact, so the true mean is larger.
    AtLeast,
}

/// The statistics of a list of outcomes. Times are in steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The kind of number that `mean` is.
    pub quantity: Quantity,
    /// The number of outcomes.
    pub trial_count: usize,
    /// The number with [`Status::Censored`].
    pub censored_count: usize,
    /// The number with [`Status::NeverSafe`].
    pub never_safe_count: usize,
    /// How `mean` treats the censored trials.
    pub mean_kind: MeanKind,
    /// `None` if no trial had a time or a value to measure.
    pub mean: Option<f64>,
    /// The 95% confidence interval of the mean, or `None` if no trial finished. For [`MeanKind::AtLeast`] its upper
    /// end is infinite.
    pub interval: Option<Bounds<f64>>,
    /// The mean with each censored time taken as exact.
    pub observed_mean: Option<f64>,
    /// The sample skewness, with each censored time taken as exact.
    pub skewness: f64,
    /// At [`QUANTILES`]. `None` where too many trials were censored earlier.
    pub quantiles: [Option<f64>; QUANTILES.len()],
    /// The index of the first outcome with the longest time, if a time is measured.
    pub slowest_trial: Option<usize>,
}

impl Summary {
    /// Summarizes `outcomes` of `measure`. Takes O(k log k).
    pub fn from_slice(measure: &Measure, outcomes: &[Outcome]) -> Self {
        Self::from_outcomes(measure, outcomes.iter().copied())
    }

    /// Summarizes `outcomes` of `measure`. Takes O(k log k), and 8 bytes for each.
    pub fn from_outcomes(measure: &Measure, outcomes: impl Iterator<Item = Outcome> + Clone) -> Self {
        let sample = collect_sample(outcomes.clone());
        let observed = (sample.count() > 0).then(|| Moments::from_values(sample.iter_observed()));
        // A term's age does not affect when it ends. Convergence has stages, so its tail cannot be extrapolated.
        let extrapolated =
            if *measure == Measure::Holding { sample.extrapolate_exponential_tail() } else { None };
        let quantity = measure.quantity();
        let kind = match extrapolated {
            Some(_) => MeanKind::Extrapolated,
            None if sample.censored().is_empty() => MeanKind::Sample,
            None => MeanKind::AtLeast,
        };
        let estimate = extrapolated.or(observed);
        let interval = match estimate {
            Some(moments) if !sample.finished().is_empty() => {
                let mut interval = match quantity {
                    Quantity::Time => compute_mean_interval(moments),
                    Quantity::Probability => compute_probability_interval(
                        sample.iter_observed().sum::<f64>() as u64,
                        moments.count as u64,
                    ),
                    Quantity::Value => compute_value_interval(moments),
                };
                if kind == MeanKind::AtLeast {
                    interval.upper = f64::INFINITY;
                }
                Some(interval)
            }
            _ => None,
        };
        let trial_count = outcomes.clone().count();
        let timed = outcomes
            .enumerate()
            .filter(|(_, outcome)| outcome.status != Status::NeverSafe && outcome.value.is_none());
        let slowest = timed.min_by_key(|(_, outcome)| std::cmp::Reverse(outcome.steps));
        Self {
            quantity,
            trial_count,
            censored_count: sample.censored().len(),
            never_safe_count: trial_count - sample.count(),
            mean_kind: kind,
            mean: estimate.map(|moments| moments.mean),
            interval,
            observed_mean: observed.map(|moments| moments.mean),
            skewness: compute_skewness(sample.iter_observed()),
            quantiles: sample.estimate_quantiles(QUANTILES),
            slowest_trial: slowest.map(|(index, _)| index),
        }
    }

    /// Returns the median, unless too many trials were censored before it.
    pub fn median(&self) -> Option<f64> {
        self.quantiles[MEDIAN_INDEX]
    }

    /// Returns the mean if any trial finished. Otherwise the mean is only the step limit.
    pub(crate) fn reportable_mean(&self) -> Option<f64> {
        self.interval.and(self.mean)
    }
}
