//! Fits a power law or an exponential to the means of a sweep.

use strum::IntoStaticStr;

use crate::number_format;
use crate::statistics::LinearFit;

/// Two points fit every law exactly.
const MIN_POINT_COUNT: usize = 3;

/// How a time depends on the varied quantity x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum GrowthLaw {
    /// c·x^rate.
    Power,
    /// c·e^(rate·x).
    Exponential,
}

/// A law with its constants, from least squares on the logarithms of the times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GrowthFit {
    /// The form of the function.
    pub law: GrowthLaw,
    /// The exponent of x, or the coefficient of x in the exponent.
    pub rate: f64,
    /// ln c.
    pub log_factor: f64,
    /// The fraction of the variance of the logarithms that the law explains.
    pub r_squared: f64,
}

impl GrowthLaw {
    /// Returns the function of `x` in which the logarithm of the time is linear.
    fn linearize(self, x: f64) -> f64 {
        match self {
            Self::Power => libm::log(x),
            Self::Exponential => x,
        }
    }

    /// Fits this law to `points`, each (x, ln time). Returns `None` if they are too few or degenerate.
    pub(super) fn fit_points(self, points: &[[f64; 2]]) -> Option<GrowthFit> {
        if points.len() < MIN_POINT_COUNT {
            return None;
        }
        let linearized: Vec<[f64; 2]> = points.iter().map(|&[x, y]| [self.linearize(x), y]).collect();
        let LinearFit { slope, intercept, r_squared } = LinearFit::from_points(&linearized)?;
        Some(GrowthFit { law: self, rate: slope, log_factor: intercept, r_squared })
    }
}

impl GrowthFit {
    /// Fits both laws to `points`, each (x, ln time), and returns the closer one.
    pub(super) fn from_points(points: &[[f64; 2]]) -> Option<Self> {
        let fits =
            [GrowthLaw::Exponential, GrowthLaw::Power].into_iter().filter_map(|law| law.fit_points(points));
        fits.max_by(|a, b| a.r_squared.total_cmp(&b.r_squared))
    }

    /// Returns the fitted time at `x`.
    pub(crate) fn evaluate(&self, x: f64) -> f64 {
        libm::exp(self.log_factor + self.rate * self.law.linearize(x))
    }

    /// Formats the law without its factor, as in `n^2.03` or `e^(0.693·tmax)`.
    pub(super) fn format_formula(&self, variable: &str) -> String {
        match self.law {
            GrowthLaw::Power => format!("{variable}^{:.2}", self.rate),
            GrowthLaw::Exponential => {
                format!("e^({}·{variable})", number_format::format_significant(self.rate, 3))
            }
        }
    }
}
