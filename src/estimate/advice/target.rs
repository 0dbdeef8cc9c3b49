//! Parses a target holding time, such as `a century` at `1e6` interactions a second.

use libm::log10;

use crate::number_format::{Decimal, SECONDS_PER_YEAR, TIME_UNITS};

/// The units beside [`TIME_UNITS`], in seconds. A plural is matched without its last `s`.
const OTHER_UNITS: [(&str, f64); 9] = [
    ("microsecond", 1e-6),
    ("millisecond", 1e-3),
    ("week", 7.0 * 86_400.0),
    ("month", SECONDS_PER_YEAR / 12.0),
    ("decade", 10.0 * SECONDS_PER_YEAR),
    ("century", 100.0 * SECONDS_PER_YEAR),
    ("centurie", 100.0 * SECONDS_PER_YEAR),
    ("millennium", 1000.0 * SECONDS_PER_YEAR),
    ("millennia", 1000.0 * SECONDS_PER_YEAR),
];

/// Why a target time cannot be parsed. Each variant has the text that was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    /// The duration is invalid.
    #[error("`{0}` is not a length of time, such as `a century`, `30 days` or `1e15 steps`")]
    Duration(String),
    /// The rate is invalid.
    #[error("`{0}` is not a number of interactions a second, such as 1e6")]
    Rate(String),
}

/// Returns the log₁₀ of the steps in `duration`, at `rate` interactions a second.
///
/// ```
/// let log10_steps = tenure::estimate::parse_log10_steps("1000 seconds", "1e6").unwrap();
/// assert!((log10_steps - 9.0).abs() < 1e-12);
/// ```
pub fn parse_log10_steps(duration: &str, rate: &str) -> Result<f64, TargetError> {
    let log10_rate = parse_log10(rate).ok_or_else(|| TargetError::Rate(rate.to_owned()))?;
    parse_duration(&duration.trim().to_lowercase(), log10_rate)
        .ok_or_else(|| TargetError::Duration(duration.to_owned()))
}

fn parse_duration(text: &str, log10_rate: f64) -> Option<f64> {
    let amount = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[amount.len()..];
    if unit.is_empty() {
        return parse_log10(amount);
    }
    let log10_unit = match unit.trim_end_matches('s') {
        "step" | "interaction" => 0.0,
        name => {
            let (_, seconds) = TIME_UNITS.into_iter().chain(OTHER_UNITS).find(|(known, _)| *known == name)?;
            log10(seconds) + log10_rate
        }
    };
    let log10_amount =
        if ["", "a", "an", "one"].contains(&amount.trim()) { 0.0 } else { parse_log10(amount)? };
    Some(log10_amount + log10_unit)
}

/// Returns the log₁₀ of a positive number, which may be beyond the range of `f64`: `2.5`, `1,000`, `3e400` or `10^179`.
fn parse_log10(text: &str) -> Option<f64> {
    let Decimal { digits, exponent } = Decimal::parse(text)?;
    let value = log10(digits.parse().ok()?) + exponent as f64;
    value.is_finite().then_some(value)
}
