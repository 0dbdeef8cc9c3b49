//! The sample mean and variance.

/// The first two moments of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// The number of values.
    pub count: usize,
    /// The arithmetic mean, which is NaN for an empty sample.
    pub mean: f64,
    /// The unbiased sample variance, which is 0 for fewer than two values.
    pub variance: f64,
}

impl Moments {
    /// Computes the moments of `values` in two passes.
    ///
    /// ```
    /// let moments = tenure::statistics::Moments::from_values([1.0, 2.0, 6.0].into_iter());
    /// assert_eq!((moments.mean, moments.variance), (3.0, 7.0));
    /// ```
    pub fn from_values(values: impl Iterator<Item = f64> + Clone) -> Self {
        let count = values.clone().count();
        let mean = values.clone().sum::<f64>() / count as f64;
        let squared_deviations: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
        let variance = squared_deviations / (count as f64 - 1.0).max(1.0);
        Self { count, mean, variance }
    }

    /// Computes the moments of a slice.
    pub fn from_slice(values: &[f64]) -> Self {
        Self::from_values(values.iter().copied())
    }

    /// Returns the standard error of the mean.
    pub fn standard_error(&self) -> f64 {
        (self.variance / self.count as f64).sqrt()
    }
}
