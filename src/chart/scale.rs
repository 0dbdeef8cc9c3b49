//! The scales of a plot, and how an axis with round ticks is fitted to data on each.

use super::axis::{Axis, Tick, format_tick, list_multiples, round_up_step};
use crate::number_format;
use crate::statistics::Bounds;

/// The padding beyond the data at an end of an axis, as a fraction of its range.
const PADDING: f64 = 0.04;
/// The padding at the start of a linear axis that does not start at zero, as a fraction of its range.
const START_PADDING: f64 = 0.05;
/// A logarithmic axis extends at least this many decades to each side of its centre.
const MIN_LOG_HALF_RANGE: f64 = 0.2;
/// A categorical axis may have this many times the ticks of a numeric one.
const CATEGORY_TICK_FACTOR: f64 = 1.5;

/// How data values map to coordinates along an axis.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Linear, including zero.
    Linear,
    /// Linear, over the range of the data only.
    LinearRange,
    /// Logarithmic. Values that are not positive are omitted.
    Log,
    /// Logarithmic, for values given as their log₁₀ because they may exceed the range of `f64`.
    Exponent,
    /// The value k is the category with the k-th of these names.
    Categorical(Vec<String>),
}

impl Scale {
    /// Returns the coordinate of `value`, which is not finite if the scale cannot show it.
    pub(super) fn to_coordinate(&self, value: f64) -> f64 {
        if *self == Self::Log { value.log10() } else { value }
    }

    /// Returns an axis in coordinates that contains `values`, with at most about `max_ticks` ticks.
    pub(super) fn fit_axis(&self, values: impl Iterator<Item = f64>, max_ticks: f64) -> Axis {
        let coordinates: Vec<f64> = values
            .map(|value| self.to_coordinate(value))
            .filter(|coordinate| coordinate.is_finite())
            .collect();
        let min = coordinates.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let max = coordinates.iter().copied().reduce(f64::max).unwrap_or(1.0);
        match self {
            Self::Categorical(names) => create_categorical_axis(names, max_ticks),
            Self::Linear | Self::LinearRange => {
                let mut range = Bounds { lower: min, upper: max };
                let includes_zero = *self == Self::Linear || min == max;
                if includes_zero {
                    range = Bounds { lower: min.min(0.0), upper: max.max(0.0) };
                }
                let start_padding = if includes_zero && min >= 0.0 { 0.0 } else { START_PADDING };
                let is_integral =
                    max.max(-min) > 1.0 && coordinates.iter().all(|coordinate| coordinate.fract() == 0.0);
                create_linear_axis(range, start_padding, is_integral, max_ticks)
            }
            Self::Log | Self::Exponent => {
                let padding = (PADDING * (max - min)).max(MIN_LOG_HALF_RANGE - (max - min) / 2.0);
                create_exponent_axis(min - padding, max + padding, max_ticks)
            }
        }
    }
}

fn create_categorical_axis(names: &[String], max_ticks: f64) -> Axis {
    let step = (names.len() as f64 / (CATEGORY_TICK_FACTOR * max_ticks)).ceil().max(1.0) as usize;
    let ticks =
        names.iter().enumerate().map(|(index, name)| Tick { value: index as f64, label: name.clone() });
    Axis::linear(-0.5, names.len() as f64 - 0.5, ticks.step_by(step).collect())
}

/// Returns an axis from `start_padding` times the length of `range` before it to just beyond it.
///
/// If `is_integral`, its ticks are integers.
fn create_linear_axis(range: Bounds<f64>, start_padding: f64, is_integral: bool, max_ticks: f64) -> Axis {
    let Bounds { lower, upper } = range;
    let start = lower - start_padding * (upper - lower);
    let end = if upper > start { upper + PADDING * (upper - start) } else { 1.0 };
    let min_step = if is_integral { 1.0 } else { 0.0 };
    let step = round_up_step((end - start) / max_ticks).max(min_step);
    // All labels use one notation, with enough digits to distinguish adjacent ticks.
    let max_magnitude = upper.max(-lower);
    let digit_count = (max_magnitude / step).log10().max(1.0) as usize + 1;
    let format_magnitude = |magnitude: f64| {
        if max_magnitude >= 1e6 && magnitude > 0.0 {
            number_format::format_scientific_digits(magnitude, digit_count)
        } else if step >= 1.0 {
            number_format::format_grouped(magnitude as u128)
        } else {
            format_tick(magnitude, false)
        }
    };
    let create_tick = |value: f64| {
        let sign = if value < 0.0 { "−" } else { "" };
        Tick { value, label: format!("{sign}{}", format_magnitude(value.abs())) }
    };
    let first_value = if lower < 0.0 { start } else { start.max(0.0) };
    Axis::linear(start, end, list_multiples(step, first_value, end).map(create_tick).collect())
}

/// Returns an axis over the base-10 exponents from `start` to `end`.
///
/// It has ticks at powers of ten, and also at 2 and 5 times them if the range is short.
fn create_exponent_axis(start: f64, end: f64, max_ticks: f64) -> Axis {
    let uses_decimals = start > -2.0 && end < 5.0;
    let format_label = |exponent: f64, factor: f64| {
        if uses_decimals {
            format_tick(factor * 10f64.powf(exponent), false)
        } else if exponent == 0.0 {
            factor.to_string()
        } else if factor == 1.0 {
            number_format::format_power_of_ten(exponent)
        } else {
            format!("{factor}×{}", number_format::format_power_of_ten(exponent))
        }
    };
    let decade_count = end - start;
    let factors: &[f64] = if 3.0 * decade_count <= max_ticks.max(6.0) { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let exponent_step = round_up_step(decade_count / max_ticks).max(1.0);
    let mut ticks = Vec::new();
    for exponent in list_multiples(exponent_step, start.floor(), end) {
        for &factor in factors {
            let value = exponent + factor.log10();
            if (start..=end).contains(&value) {
                ticks.push(Tick { value, label: format_label(exponent, factor) });
            }
        }
    }
    Axis::linear(start, end, ticks)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_labels(scale: &Scale, values: &[f64]) -> Vec<String> {
        let axis = scale.fit_axis(values.iter().copied(), 5.0);
        assert!(values.iter().all(|&value| (0.0..=1.0).contains(&axis.to_fraction(value))), "{axis:?}");
        axis.ticks.into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn linear_axes_contain_and_label_values_of_either_sign() {
        assert_eq!(list_labels(&Scale::Linear, &[3.0, 40.0]), ["0", "10", "20", "30", "40"]);
        assert_eq!(list_labels(&Scale::Linear, &[-40.0, -3.0]), ["−40", "−30", "−20", "−10", "0"]);
        assert_eq!(list_labels(&Scale::Linear, &[-0.5, 1.25]), ["−0.5", "0", "0.5", "1"]);
        assert_eq!(list_labels(&Scale::LinearRange, &[-4000.0, -2000.0])[..2], ["−4,000", "−3,500"]);
        assert_eq!(list_labels(&Scale::LinearRange, &[-2.0]), ["−2", "−1", "0"]);
    }
}
