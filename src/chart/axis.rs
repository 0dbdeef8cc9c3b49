//! The axis of every chart: a range, a mapping from values to pixels, and labelled ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::limits::MAX_COUNT;
use crate::number_format;

/// A labelled position on an axis.
#[derive(Clone, Debug)]
pub(super) struct Tick {
    pub value: f64,
    pub label: String,
}

/// An axis from `min` to `max`, usable as a plotters coordinate.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub min: f64,
    pub max: f64,
    pub ticks: Vec<Tick>,
    /// Whether a value v is positioned by log(1 + v), which is defined at zero. If so, `min` is 0.
    is_log1p: bool,
}

impl Axis {
    /// Returns an axis on which position is linear in the value.
    pub fn linear(min: f64, max: f64, ticks: Vec<Tick>) -> Self {
        Self { min, max, ticks, is_log1p: false }
    }

    /// Returns an axis from 0 to `max` with ticks at `tick_values`.
    pub fn from_zero(max: f64, is_log1p: bool, tick_values: impl IntoIterator<Item = f64>) -> Self {
        let create_tick = |value| Tick { value, label: format_tick(value, is_log1p) };
        Self { min: 0.0, max, ticks: tick_values.into_iter().map(create_tick).collect(), is_log1p }
    }

    /// Returns an axis from 0 to `max` with a tick at 0 and at most `interval_count` + 1 further round ticks.
    ///
    /// It is logarithmic if `prefers_log` is true and `max` is at least 10.
    pub fn with_round_ticks(max: f64, prefers_log: bool, interval_count: u32) -> Self {
        let interval_count = f64::from(interval_count);
        let is_log1p = prefers_log && max >= 10.0;
        let step = if is_log1p {
            (max.log10().floor() / interval_count).ceil()
        } else {
            round_up_step(max / (interval_count + 0.9))
        };
        let multiples = (1..).map(|index| f64::from(index) * step);
        let values = multiples.map(|multiple| if is_log1p { 10f64.powf(multiple) } else { multiple });
        Self::from_zero(max, is_log1p, std::iter::once(0.0).chain(values.take_while(|&value| value <= max)))
    }

    /// Returns the position of `value`, from 0 at `min` to 1 at `max`.
    pub fn to_fraction(&self, value: f64) -> f64 {
        if self.is_log1p {
            value.ln_1p() / self.max.ln_1p()
        } else {
            (value - self.min) / (self.max - self.min)
        }
    }

    /// Returns the value at `fraction` of the axis: the inverse of [`Self::to_fraction`].
    pub fn to_value(&self, fraction: f64) -> f64 {
        if self.is_log1p {
            (fraction * self.max.ln_1p()).exp_m1()
        } else {
            self.min + fraction * (self.max - self.min)
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// Clamps a value outside the axis to the nearer end.
    fn map(&self, &value: &f64, (start_pixel, end_pixel): (i32, i32)) -> i32 {
        let fraction = self.to_fraction(value).clamp(0.0, 1.0);
        start_pixel + (fraction * f64::from(end_pixel - start_pixel)).round() as i32
    }

    /// There are no minor ticks, which plotters calls light points.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.iter().map(|tick| tick.value).collect()
        }
    }

    fn range(&self) -> Range<f64> {
        self.min..self.max
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.value == value).map(|tick| tick.label.clone()).unwrap_or_default()
    }
}

/// Returns the smallest number of the form 1, 2 or 5 times a power of ten that is at least `min_step`.
pub(super) fn round_up_step(min_step: f64) -> f64 {
    let power = 10f64.powf(min_step.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= min_step).unwrap_or(10.0) * power
}

/// Returns a short label for `value`, in scientific notation if it is very large or very small.
pub(super) fn format_tick(value: f64, is_logarithmic: bool) -> String {
    if value < 0.0 {
        return format!("−{}", format_tick(-value, is_logarithmic));
    }
    let is_decade_tick = is_logarithmic && value.log10().fract() == 0.0;
    let scientific_threshold = if is_decade_tick { 1e3 } else { 1e5 };
    let decimal = number_format::format_rounded(value);
    let has_fraction = decimal.contains('.');
    if value >= scientific_threshold || (has_fraction && value < 0.01) {
        number_format::format_scientific(value)
    } else if has_fraction {
        decimal.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        decimal
    }
}

/// Returns the integer multiples of `step` from `min` to `max`, inclusive.
pub(super) fn list_multiples(step: f64, min: f64, max: f64) -> impl Iterator<Item = f64> {
    ((min / step).ceil() as i64..=(max / step).floor() as i64).map(move |index| index as f64 * step)
}

/// Formats the finite `value` of a plot: an integer with every digit below 10⁹, and any other to about three digits.
pub fn format_plot_value(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() <= MAX_COUNT as f64 {
        number_format::format_signed(value as i128)
    } else {
        format_tick(value, false)
    }
}
