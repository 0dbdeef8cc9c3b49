//! The importance function of the splitting: how much a trace is expected to contribute at the target level.
//!
//! It decides only which traces are copied. A poor one raises the variance of the estimate, and does not bias it.

use super::trace::{SetShape, Trace};

/// With a steeper slope, small errors in the predicted deficit would decide which traces are copied.
const MAX_SLOPE: f64 = 1.2;
/// The slope is measured over the last levels in which the logarithm of the probability falls by this much.
const SLOPE_WINDOW: f64 = 8.0;
/// The remaining costs are at most this many times the mean deficits.
const MAX_COST_SCALE: f64 = 3.0;

/// A set of followers in which traces are confined by importance sampling.
#[derive(Clone, Copy)]
pub(super) struct ConfinedSet {
    pub shape: SetShape,
    /// The logarithm of the probability falls by this much for each level within the set.
    pub decay: f64,
}

/// An exponential tilt: the logarithm of a trace's importance is `slope` times the deficit that is predicted for it.
#[derive(Clone)]
pub(super) struct ImportanceFunction {
    /// In increasing order of decay.
    pub confined_sets: Vec<ConfinedSet>,
    /// For each agent, the predicted cost of the rest of a path from it to the leader.
    remaining_costs: Vec<u32>,
    slope: f64,
}

impl ImportanceFunction {
    /// Creates the function for a first run, which predicts the stationary `mean_deficits` and has the slope of the
    /// first of `confined_sets`.
    pub fn new(confined_sets: Vec<ConfinedSet>, mean_deficits: &[f64]) -> Self {
        let slope = confined_sets[0].decay.min(MAX_SLOPE);
        Self { confined_sets, remaining_costs: scale_deficits(mean_deficits, 1.0), slope }
    }

    /// Fits the function to `log_probabilities`, the result of earlier runs for each level from 1 to the target.
    ///
    /// The slope becomes that of the probabilities at the target. Traces that reach the target have higher costs
    /// than typical ones all along their paths, so the mean deficits are scaled: the traced edges, whose mean deficit
    /// is `start_deficit`, get the cost (1/slope)·ln E[e^(slope·deficit)].
    pub fn calibrate(&mut self, log_probabilities: &[f64], mean_deficits: &[f64], start_deficit: f64) {
        let last_index = log_probabilities.len() - 1;
        let last = log_probabilities[last_index];
        let Some(first_index) = log_probabilities.iter().rposition(|&value| value > last + SLOPE_WINDOW)
        else {
            return;
        };
        if !last.is_finite() {
            return;
        }
        let measured_slope = (log_probabilities[first_index] - last) / (last_index - first_index) as f64;
        let decay = self.confined_sets[0].decay;
        self.slope = measured_slope.min(decay).min(MAX_SLOPE);
        let tilted_cost = (1..)
            .zip(log_probabilities)
            .map(|(level, value)| f64::from(level) + (value - log_probabilities[0]) / self.slope)
            .fold(0.0, f64::max);
        let scale = (tilted_cost / start_deficit).clamp(1.0, MAX_COST_SCALE);
        self.remaining_costs = scale_deficits(mean_deficits, scale);
    }

    /// Returns the fall of the logarithm of the probability for each level, near the target.
    pub fn slope(&self) -> f64 {
        self.slope
    }

    /// Returns the index in `confined_sets` of the set that has the shape of the trace's region.
    pub fn find_confined_set(&self, trace: &Trace) -> Option<usize> {
        if trace.has_reached_leader() {
            return None;
        }
        let shape = trace.region.shape();
        self.confined_sets.iter().position(|set| set.shape == shape)
    }

    /// Returns the logarithm of the importance of a trace that is free to leave its region.
    pub fn evaluate(&self, trace: &Trace) -> f64 {
        let agents = trace.region.agents.iter();
        let deficits =
            agents.zip(&trace.costs).map(|(&agent, &cost)| cost + self.remaining_costs[agent as usize]);
        self.slope * compute_soft_minimum(deficits).min(trace.leader_cost.into())
    }
}

fn scale_deficits(mean_deficits: &[f64], scale: f64) -> Vec<u32> {
    mean_deficits.iter().map(|mean| (mean * scale).round() as u32).collect()
}

/// Returns the level that a trace has effectively reached if its region cannot grow.
pub(super) fn compute_confined_level(trace: &Trace) -> f64 {
    compute_soft_minimum(trace.costs.iter().copied())
}

/// Returns −log₂ Σ 2^−value, which is the minimum less a term for the values near it.
///
/// Each of those values has yet to rise too. With the plain minimum, decays on a grid are several percent off.
fn compute_soft_minimum(values: impl Iterator<Item = u32> + Clone) -> f64 {
    const FRACTION_BITS: u32 = 40;
    let minimum = values.clone().min().unwrap_or(0);
    let scaled_sum: u64 = values.map(|value| (1 << FRACTION_BITS) >> (value - minimum).min(63)).sum();
    f64::from(minimum + FRACTION_BITS) - libm::log2(scaled_sum as f64)
}
