//! The statistics of one point as text for people.

use super::trial_count::compute_required_count;
use super::{MeanKind, QUANTILES, Quantity, Summary};
use crate::number_format::{format_grouped, format_rounded, format_significant};
use crate::statistics::Bounds;

/// Stands for a value that does not exist.
const MISSING: &str = "–";
/// An exponential sample rarely has a larger skewness than this, so only a larger one is reported.
const NOTABLE_SKEWNESS: f64 = 4.0;
/// The range of significant digits in a mean.
const MIN_DIGITS: usize = 3;
const MAX_DIGITS: usize = 6;
const MAX_PROBABILITY_DIGITS: usize = 9;

/// Returns the rest of a sentence on trials that were never safe, for a measure of `quantity`, and the advice on them.
pub(super) fn describe_never_safe(quantity: Quantity) -> &'static str {
    if quantity == Quantity::Time {
        "have no holding time. Choose the start `safe`, if the protocol has it, to count from step 0."
    } else {
        "have no value at convergence, and the mean is of the others only. With a step limit, each has its value at that step."
    }
}

impl Summary {
    /// Formats the mean, as in `30.1`, `about 2,040` or `at least 10⁹`.
    pub fn format_mean(&self) -> String {
        let qualifier = match self.mean_kind {
            MeanKind::Sample => "",
            MeanKind::Extrapolated => "about ",
            MeanKind::AtLeast => "at least ",
        };
        self.mean.map_or(MISSING.to_owned(), |mean| format!("{qualifier}{}", self.format_number(mean)))
    }

    /// Formats the confidence interval, as in `29.5 to 30.7` or `940 or more`.
    pub fn format_interval(&self) -> String {
        match self.interval {
            Some(Bounds { lower, upper }) if upper.is_finite() => {
                format!("{} to {}", self.format_number(lower), self.format_number(upper))
            }
            Some(Bounds { lower, .. }) => format!("{} or more", self.format_number(lower)),
            None => MISSING.to_owned(),
        }
    }

    /// Formats the time at each of [`QUANTILES`].
    pub fn format_quantiles(&self) -> [String; QUANTILES.len()] {
        let unknown = if self.censored_count > 0 { "past the limit" } else { MISSING };
        self.quantiles
            .map(|time| time.map_or(unknown.to_owned(), |time| format_significant(time, MIN_DIGITS)))
    }

    /// Formats `number` with enough digits to tell the ends of the interval apart.
    fn format_number(&self, number: f64) -> String {
        let relative_width =
            self.interval.map_or(1.0, |Bounds { lower, upper }| (upper - lower) / upper.max(-lower));
        let digits = (2.0 - relative_width.log10()) as usize;
        // A probability just below 1 must not be rounded to 1.
        let max_digits =
            if self.quantity == Quantity::Probability { MAX_PROBABILITY_DIGITS } else { MAX_DIGITS };
        format_significant(number, digits.clamp(MIN_DIGITS, max_digits))
    }

    /// Returns the trials that the interval needs, if the times are too skewed for the present number.
    pub(super) fn find_required_count(&self) -> Option<u128> {
        let required_count = compute_required_count(self.skewness);
        // The interval of a probability is exact, however skewed the trials are.
        let is_too_skewed = self.quantity != Quantity::Probability
            && self.skewness.abs() > NOTABLE_SKEWNESS
            && (self.trial_count as f64) < required_count;
        is_too_skewed.then(|| required_count.ceil() as u128)
    }

    /// Returns sentences on what limits the result: censoring, skew, or a start that is already safe.
    pub fn format_caveat(&self) -> Option<String> {
        let trial_count = format_grouped(self.trial_count as u128);
        let mut sentences = Vec::new();
        if self.quantity == Quantity::Time && self.mean == Some(0.0) && self.censored_count == 0 {
            sentences
                .push("Every trial was over at its first configuration. Choose another start.".to_owned());
        }
        if self.censored_count > 0 {
            sentences.push(format!(
                "{} of {trial_count} trials reached the step limit.",
                format_grouped(self.censored_count as u128)
            ));
            sentences.push(match (self.mean_kind, self.observed_mean) {
                (MeanKind::Extrapolated, Some(observed_mean)) => format!(
                    "The mean is an estimate, which takes their terms to go on ending at the rate seen late in the trials. Without that it is at least {}.",
                    format_rounded(observed_mean)
                ),
                _ => "The mean is a lower bound, which counts them only as far as they ran.".to_owned(),
            });
        }
        if self.never_safe_count > 0 {
            sentences.push(format!(
                "{} of {trial_count} trials were never safe within the limit, so they {}",
                format_grouped(self.never_safe_count as u128),
                describe_never_safe(self.quantity)
            ));
        }
        if let Some(required_count) = self.find_required_count() {
            sentences.push(format!(
                "A few {} trials decide the mean (skewness {:.1}), so the interval may be too narrow. It needs {} trials or more.",
                if self.quantity == Quantity::Time { "slow" } else { "extreme" },
                self.skewness,
                format_grouped(required_count)
            ));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}
