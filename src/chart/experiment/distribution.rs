//! The histogram and the survival curve of the times of one point.

use super::axes::{Axes, choose_scale, format_measure_axis_name};
use crate::chart::axis::round_up_step;
use crate::chart::plot::{Bar, Layer, Plot, Scale, Shape};
use crate::experiment::{Experiment, MeanKind, Measure, Quantity, Summary};
use crate::render::Palette;
use crate::statistics::Bounds;
use crate::statistics::{CensoredSample, SurvivalPoint};

/// The number of bins is about this factor times the cube root of the sample size, within the range below.
const BIN_COUNT_FACTOR: f64 = 2.5;
const MIN_BIN_COUNT: f64 = 8.0;
const MAX_BIN_COUNT: f64 = 40.0;
/// The narrowest bin on a logarithmic axis, in decades.
const MIN_LOG_BIN_WIDTH: f64 = 0.01;
/// A linear axis starts at zero, and has room for at most so many visible bars.
const MAX_LINEAR_AXIS_BINS: f64 = 80.0;
/// The width of a bar, as a fraction of that of its category.
const CATEGORY_BAR_WIDTH: f64 = 0.6;
const BAR_TINT: f32 = 0.7;

/// A survival curve is thinned to about so many steps.
const MAX_CURVE_STEPS: usize = 300;
/// The last steps are the tall ones on a logarithmic axis, so they are never thinned.
const UNTHINNED_TAIL_STEPS: usize = 30;

/// Bins of equal width on a linear or a logarithmic axis. Bin k starts at the coordinate k × `width`.
struct Bins {
    is_log: bool,
    width: f64,
}

impl Bins {
    /// Chooses bins for the times or values of `sample`.
    fn new(sample: &CensoredSample, is_log: bool) -> Self {
        let coordinates = sample.iter_observed().map(|time| to_coordinate(time, is_log));
        let low = coordinates.clone().reduce(f64::min).unwrap_or_default();
        let high = coordinates.reduce(f64::max).unwrap_or_default();
        let bin_count =
            (BIN_COUNT_FACTOR * (sample.count() as f64).cbrt()).clamp(MIN_BIN_COUNT, MAX_BIN_COUNT);
        let visible_width = high.max(-low) / MAX_LINEAR_AXIS_BINS;
        let min_width = if is_log {
            MIN_LOG_BIN_WIDTH
        } else if sample.iter_observed().all(|value| value.fract() == 0.0) {
            visible_width.max(1.0)
        } else {
            visible_width
        };
        Self { is_log, width: round_up_step(((high - low) / bin_count).max(min_width)) }
    }

    fn find_bin(&self, time: f64) -> i64 {
        (to_coordinate(time, self.is_log) / self.width).floor() as i64
    }

    fn get_start_time(&self, bin: i64) -> f64 {
        let coordinate = bin as f64 * self.width;
        if self.is_log { 10f64.powf(coordinate) } else { coordinate }
    }

    fn count_times(&self, sorted_times: &[f64], bin: i64) -> usize {
        sorted_times.partition_point(|&time| self.find_bin(time) <= bin)
            - sorted_times.partition_point(|&time| self.find_bin(time) < bin)
    }

    /// Returns a bar for each bin that has one of `times`, raised by the count of `times_below`. Both are sorted.
    fn build_bars(&self, times: &[f64], times_below: &[f64]) -> Shape {
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else {
            return Shape::Bars(Vec::new());
        };
        let bins =
            (self.find_bin(first)..=self.find_bin(last)).filter(|&bin| self.count_times(times, bin) > 0);
        let build_bar = |bin| {
            let height = self.count_times(times, bin) + self.count_times(times_below, bin);
            let x = Bounds { lower: self.get_start_time(bin), upper: self.get_start_time(bin + 1) };
            Bar { x, height: height as f64 }
        };
        Shape::Bars(bins.map(build_bar).collect())
    }
}

fn to_coordinate(time: f64, is_log: bool) -> f64 {
    if is_log { time.max(1.0).log10() } else { time }
}

/// Plots the histogram of `sample`. Censored trials are stacked on the finished ones, at the time they reached.
pub fn plot_histogram(
    experiment: &Experiment,
    sample: &CensoredSample,
    summary: &Summary,
    is_log_x: bool,
    palette: &Palette,
) -> Plot {
    if summary.quantity == Quantity::Probability {
        return plot_condition_counts(experiment, sample, palette);
    }
    // A value need not be positive.
    let is_log_x = is_log_x && summary.quantity == Quantity::Time;
    let bins = Bins::new(sample, is_log_x);
    let mut layers = Vec::new();
    if !sample.censored().is_empty() {
        let bars = bins.build_bars(sample.censored(), sample.finished());
        layers.push(Layer::new("censored", palette.tint(palette.warning, BAR_TINT), bars));
    }
    let bars = bins.build_bars(sample.finished(), &[]);
    let name = if summary.quantity == Quantity::Time { "finished" } else { "trials" };
    layers.push(Layer::new(name, palette.tint(palette.accent, BAR_TINT), bars));
    if let (Some(mean), MeanKind::Sample) = (summary.mean, summary.mean_kind) {
        layers.push(Layer::new("mean", palette.foreground, Shape::VerticalLine(mean)));
    }
    Plot {
        axis_titles: [format_measure_axis_name(experiment), "Trials".to_owned()],
        scales: [choose_scale(is_log_x), Scale::Linear],
        layers,
    }
}

/// Plots a bar for the trials of `sample` in which the measured condition does not hold, and one for those in which it does.
fn plot_condition_counts(experiment: &Experiment, sample: &CensoredSample, palette: &Palette) -> Plot {
    let build_bar = |value: f64| Bar {
        x: Bounds { lower: value - CATEGORY_BAR_WIDTH / 2.0, upper: value + CATEGORY_BAR_WIDTH / 2.0 },
        height: sample.iter_observed().filter(|&observed| observed == value).count() as f64,
    };
    let bars = Shape::Bars([0.0, 1.0].map(build_bar).to_vec());
    Plot {
        axis_titles: [format_measure_axis_name(experiment), "Trials".to_owned()],
        scales: [Scale::Categorical(vec!["does not hold".to_owned(), "holds".to_owned()]), Scale::Linear],
        layers: vec![Layer::new("trials", palette.tint(palette.accent, BAR_TINT), bars)],
    }
}

/// Plots the Kaplan-Meier estimate of `sample` as a step function.
pub fn plot_survival(
    experiment: &Experiment,
    sample: &CensoredSample,
    axes: Axes,
    palette: &Palette,
) -> Plot {
    let step_count = sample.estimate_survival().count();
    let stride = step_count.div_ceil(MAX_CURVE_STEPS);
    let mut previous = SurvivalPoint { time: 0.0, survival: 1.0 };
    let mut points = vec![[previous.time, previous.survival]];
    for (index, step) in sample.estimate_survival().enumerate() {
        let index_from_end = step_count - 1 - index;
        if index_from_end < UNTHINNED_TAIL_STEPS || index_from_end.is_multiple_of(stride) {
            points.extend([[step.time, previous.survival], [step.time, step.survival]]);
            previous = step;
        }
    }
    if let Some(time) = sample.get_median_censoring_time()
        && time >= previous.time
    {
        points.push([time, previous.survival]);
    }
    let y_name = match experiment.measure {
        Measure::Holding => "Share still holding",
        Measure::Convergence => "Share not yet safe",
        Measure::Stabilization => "Share not yet stable",
        _ => "Share not yet finished",
    };
    Plot {
        axis_titles: [format_measure_axis_name(experiment), y_name.to_owned()],
        scales: [choose_scale(axes.is_log_x), choose_scale(axes.is_log_y)],
        layers: vec![Layer::new("Kaplan–Meier estimate", palette.accent, Shape::Line(points))],
    }
}
