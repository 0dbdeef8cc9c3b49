//! The sample skewness.

use super::Moments;

/// Returns the third central moment of `values` over the cube of their standard deviation, or 0 if all are equal.
///
/// It uses only correctly rounded operations, so every platform gets the same bits.
pub(crate) fn compute_skewness(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let Moments { count, mean, variance } = Moments::from_values(values.clone());
    if variance == 0.0 {
        return 0.0;
    }
    let standard_deviation = variance.sqrt();
    let scores = values.map(|value| (value - mean) / standard_deviation);
    scores.map(|score| score * score * score).sum::<f64>() / count as f64
}
