//! Quantiles of Student's t distribution.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The quantile changes by less than 10⁻⁴ beyond this, and the library's iteration loses accuracy.
const MAX_DEGREES_OF_FREEDOM: usize = 100_000;
/// The library calls the platform's `exp` and `ln`. Rounding to six decimals hides their last bits.
const ROUNDING_SCALE: f64 = 1e6;

/// Returns the value below which Student's t lies with `probability`. It is infinite for 0 degrees of freedom.
///
/// ```
/// let quantile = tenure::statistics::compute_student_quantile(0.975, 4);
/// assert!((quantile - 2.7764).abs() < 1e-4);
/// ```
pub fn compute_student_quantile(probability: f64, degrees_of_freedom: usize) -> f64 {
    let degrees_of_freedom = degrees_of_freedom.min(MAX_DEGREES_OF_FREEDOM) as f64;
    match StudentsT::new(0.0, 1.0, degrees_of_freedom) {
        Ok(distribution) => (distribution.inverse_cdf(probability) * ROUNDING_SCALE).round() / ROUNDING_SCALE,
        Err(_) => f64::INFINITY,
    }
}
