//! The rate of timeouts beyond the highest simulated level.
//!
//! Far above the usual deficits, the rate on the edges of a candidate set falls by that set's decay for each level.
//! The last levels of the replicates test whether they have reached that regime.

use super::replicate::Replicate;
use crate::estimate::log_estimate::{LogEstimate, MIN_REPLICATES, compute_critical_value};
use crate::statistics::Moments;
use crate::statistics::log_domain::{LOG_ZERO, log_sum};

/// A drift of the logarithm over the test window that is always put down to noise.
const NEGLIGIBLE_DRIFT: f64 = 0.2;
/// A positive drift is significant beyond this many critical values, since a false alarm is expensive.
const POSITIVE_DRIFT_MARGIN: f64 = 1.5;
/// Beyond its measured lead, the most that another set's constant factor can exceed this one's, as a logarithm.
const MAX_HIDDEN_LEAD: f64 = 3.0;
/// The error that is added for a set with no rival.
const MIN_ERROR: f64 = 0.1;

/// The inputs of an extrapolation.
pub(super) struct Extrapolation<'a> {
    /// All reach the same level.
    pub replicates: &'a [Replicate],
    /// The decay of the candidate set.
    pub decay: LogEstimate,
    /// Whether another set may have nearly the same decay.
    pub has_rival: bool,
    /// The highest level that direct simulation reaches.
    pub direct_level: u32,
    /// The number of levels beyond that of the replicates.
    pub level_count: f64,
}

/// The factor by which the rate changes beyond the simulated level, with its errors by source.
#[derive(Clone, Copy)]
pub(super) struct ExtrapolatedFactor {
    pub log: f64,
    /// Longer pilot runs of the set reduce this.
    pub decay_error: f64,
    /// Simulating to a higher level reduces this.
    pub model_error: f64,
}

impl ExtrapolatedFactor {
    /// The factor for no further levels.
    pub const ONE: Self = Self { log: 0.0, decay_error: 0.0, model_error: 0.0 };
}

impl Extrapolation<'_> {
    /// Returns the factor that the decay predicts, without a look at the replicates.
    pub fn compute_untested_factor(&self) -> ExtrapolatedFactor {
        let factor = self.decay.pow(-self.level_count);
        ExtrapolatedFactor { log: factor.log, decay_error: factor.error, model_error: 0.0 }
    }

    /// Returns the factor, corrected and widened by how far the replicates disagree with the decay.
    pub fn compute_factor(&self) -> ExtrapolatedFactor {
        let ExtrapolatedFactor { log, decay_error, .. } = self.compute_untested_factor();
        let top_index = self.replicates[0].log_probabilities.len() - 1;
        let window = (top_index.saturating_sub(self.direct_level as usize) / 3).max(1);
        let window_count = self.level_count / window as f64;

        // A drift is a replicate's change over the window, less the change that the decay predicts. A replicate
        // whose particles died out has none.
        let compute_drift = |replicate: &Replicate| {
            let logs = &replicate.log_probabilities;
            logs[top_index] - logs[top_index - window] + self.decay.log * window as f64
        };
        let drifts = self.replicates.iter().map(compute_drift).filter(|drift| drift.is_finite());
        let moments = Moments::from_values(drifts.clone());
        if moments.count < 2 {
            return ExtrapolatedFactor { log, decay_error, model_error: f64::INFINITY };
        }
        let compute_excess = |standard_errors: f64| {
            let noise = standard_errors * moments.standard_error() + self.decay.error * window as f64;
            (moments.mean.abs() - noise - NEGLIGIBLE_DRIFT).max(0.0) * window_count
        };
        let shift = if moments.mean > 0.0 {
            // The rate falls more slowly than in the set: either a weaker set is at work, or the regime is not reached.
            compute_excess(POSITIVE_DRIFT_MARGIN * compute_critical_value(moments.count))
        } else {
            // A set with a larger decay still dominates, and any part of its lead may be lost yet.
            -compute_excess(1.0).min(self.compute_lead(top_index) + MAX_HIDDEN_LEAD) / 2.0
        };

        // A trace can move between sets of nearly equal decay at any level, which adds a factor of up to the number
        // of windows.
        let rival_error = if self.has_rival { 0.5 * libm::log1p(window_count) } else { MIN_ERROR };
        // While there are too few replicates to tell drift from noise, the largest drift may be the true one.
        let untested_error = if moments.count < MIN_REPLICATES {
            drifts.fold(LOG_ZERO, f64::max).max(0.0) * window_count
        } else {
            0.0
        };
        let drift_error = if moments.mean > 0.0 { moments.mean } else { moments.mean.abs().min(1.0) };
        let model_error = shift.abs() + drift_error + rival_error + untested_error;
        ExtrapolatedFactor { log: log + shift, decay_error, model_error }
    }

    /// Returns by how much the logarithm of the probability at the top level exceeds that of the decay alone.
    fn compute_lead(&self, top_index: usize) -> f64 {
        let logs = self.replicates.iter().map(|replicate| replicate.log_probabilities[top_index]);
        let log_probability = log_sum(logs) - libm::log(self.replicates.len() as f64);
        (log_probability + self.decay.log * (top_index + 1) as f64).max(0.0)
    }
}
