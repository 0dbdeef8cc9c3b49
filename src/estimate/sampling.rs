//! Random number streams and resampling, for the particle methods of the estimate.

use libm::{exp, log};

use crate::rng::{SeededRng, Stream};
use crate::statistics::log_domain::LOG_ZERO;

/// Returns the generator of part `index` of an estimate. It is independent of the run with the same `seed`.
pub(super) fn create_rng(seed: u64, index: u64) -> SeededRng {
    SeededRng::from_substream(seed, Stream::Estimate, index.into())
}

/// The result of [`resample`].
pub(super) struct Resampling {
    /// For each item, its number of copies. The expectation is proportional to the item's weight.
    pub copy_counts: Vec<u32>,
    /// The logarithm of the total weight divided by the number of copies.
    pub log_copy_weight: f64,
}

/// Draws `count` copies of items with the weights e^`log_weights`, by systematic resampling.
pub(super) fn resample(log_weights: &[f64], count: usize, rng: &mut SeededRng) -> Resampling {
    let largest = log_weights.iter().copied().fold(LOG_ZERO, f64::max);
    let weights: Vec<f64> = log_weights.iter().map(|log_weight| exp(log_weight - largest)).collect();
    let copy_weight = weights.iter().sum::<f64>() / count as f64;
    let mut position = rng.sample_unit_interval();
    let mut copy_counts = Vec::with_capacity(weights.len());
    for weight in weights {
        let assigned_count = position as u32;
        position += weight / copy_weight;
        copy_counts.push(position as u32 - assigned_count);
    }
    Resampling { copy_counts, log_copy_weight: largest + log(copy_weight) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_is_proportional_to_the_weights() {
        let resampling = resample(&[log(1.0), LOG_ZERO, log(3.0)], 8, &mut create_rng(1, 0));
        assert_eq!(resampling.copy_counts, [2, 0, 6]);
        assert!((resampling.log_copy_weight - log(0.5)).abs() < 1e-12);
    }
}
