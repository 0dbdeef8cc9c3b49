//! The replicates for one target level, with a particle count that grows until they agree.

use super::importance::ImportanceFunction;
use super::replicate::Replicate;
use crate::estimate::log_estimate::{LogEstimate, MIN_REPLICATES};
use crate::estimate::particle_count::ParticleCount;
use crate::statistics::Moments;
use crate::statistics::log_domain::log_sum;

/// Its growth is limited by [`MAX_EXTENSION_COUNT`].
const INITIAL_PARTICLE_COUNT: ParticleCount =
    ParticleCount { current: 100, growth_factor: 3, max: usize::MAX };
/// The particle count stops growing before a run has this many extensions, which take 8 bytes each.
const MAX_EXTENSION_COUNT: usize = 6_000_000;
/// With a larger variance of their logarithms, the mean of replicates depends on a few that are seldom seen.
const MAX_LOG_VARIANCE: f64 = 0.7;
/// The spread of the replicates is estimated from this many on.
const MIN_REPLICATES_FOR_GROWTH: usize = 3;
/// A sample variance with k degrees of freedom seldom exceeds the true one by more than this over k times itself.
const VARIANCE_MARGIN: f64 = 6.0;
/// A standard deviation below this share of the acceptable error is harmless, whatever its size.
const HARMLESS_DEVIATION_SHARE: f64 = 0.3;

/// The last level at which a replicate had particles.
pub(super) struct Extinction {
    pub level: u32,
    pub log_probability: f64,
}

/// Independent replicates for one target level. Those with the same particle count form a *generation*.
pub(super) struct ReplicateSeries {
    pub importance: ImportanceFunction,
    pub particle_count: ParticleCount,
    current_generation: Vec<Replicate>,
    /// The last generation that had enough replicates. It is used until the current one has.
    previous_generation: Vec<Replicate>,
}

impl ReplicateSeries {
    pub fn new(importance: ImportanceFunction) -> Self {
        Self {
            importance,
            particle_count: INITIAL_PARTICLE_COUNT,
            current_generation: Vec::new(),
            previous_generation: Vec::new(),
        }
    }

    /// Returns the replicates on which the estimate rests.
    pub fn replicates(&self) -> &[Replicate] {
        if self.current_generation.len() >= MIN_REPLICATES || self.previous_generation.is_empty() {
            &self.current_generation
        } else {
            &self.previous_generation
        }
    }

    pub fn push(&mut self, replicate: Replicate) {
        self.current_generation.push(replicate);
    }

    /// Returns the rate of clusters that reach the target level.
    pub fn estimate_rate(&self) -> LogEstimate {
        let log_rates: Vec<f64> = self.replicates().iter().map(|replicate| replicate.log_rate).collect();
        LogEstimate::from_replicates(&log_rates)
    }

    /// Returns the standard deviation of the logarithms of the rates, over the replicates that did not die out.
    pub fn compute_log_deviation(&self) -> f64 {
        let log_rates = self.replicates().iter().map(|replicate| replicate.log_rate);
        Moments::from_values(log_rates.filter(|log_rate| log_rate.is_finite())).variance.sqrt()
    }

    /// Returns the highest level that any replicate reached, if there are two or more and all died out before the target.
    pub fn find_extinction(&self) -> Option<Extinction> {
        let replicates = self.replicates();
        let survived =
            |replicate: &Replicate| replicate.log_probabilities.last().is_some_and(|last| last.is_finite());
        if replicates.len() < 2 || replicates.iter().any(survived) {
            return None;
        }
        let find_last_level = |replicate: &Replicate| {
            let index = replicate.log_probabilities.iter().rposition(|value| value.is_finite())?;
            Some(Extinction { level: index as u32 + 1, log_probability: replicate.log_probabilities[index] })
        };
        replicates.iter().filter_map(find_last_level).max_by_key(|extinction| extinction.level)
    }

    /// Returns whether the current generation is too widely spread for an estimate within `acceptable_error`, and a
    /// larger one fits in memory.
    pub fn needs_more_particles(&self, acceptable_error: f64) -> bool {
        let replicates = &self.current_generation;
        // The first generation runs until it has an interval, which may show that this rate is negligible.
        let min_count =
            if self.previous_generation.is_empty() { MIN_REPLICATES } else { MIN_REPLICATES_FOR_GROWTH };
        if replicates.len() < min_count
            || self.particle_count.growth_factor * replicates[0].extension_count > MAX_EXTENSION_COUNT
        {
            return false;
        }
        let harmless_deviation = HARMLESS_DEVIATION_SHARE * acceptable_error;
        let margin = 1.0 + VARIANCE_MARGIN / (replicates.len() - 1) as f64;
        let max_variance = margin * MAX_LOG_VARIANCE.max(harmless_deviation * harmless_deviation);
        // The variance is NaN if the particles of a replicate died out.
        let variance = Moments::from_values(replicates.iter().map(|replicate| replicate.log_rate)).variance;
        variance.is_nan() || variance > max_variance
    }

    /// Returns the logarithm of the current generation's mean probability, for each level from 1.
    pub fn pool_log_probabilities(&self) -> Vec<f64> {
        let replicates = &self.current_generation;
        let log_count = libm::log(replicates.len() as f64);
        (0..replicates[0].log_probabilities.len())
            .map(|index| {
                log_sum(replicates.iter().map(|replicate| replicate.log_probabilities[index])) - log_count
            })
            .collect()
    }

    /// Starts a generation with more particles.
    pub fn start_generation(&mut self) {
        self.particle_count.try_grow();
        let replicates = std::mem::take(&mut self.current_generation);
        if replicates.len() >= MIN_REPLICATES {
            self.previous_generation = replicates;
        }
    }
}
