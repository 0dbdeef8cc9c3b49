//! The plot of a sweep: each series' means with their intervals, its fit, and the shape of the theorem's bound.

use super::axes::{Axes, choose_scale, format_measure_axis_name};
use crate::chart::plot::{DataPoint, Layer, Marker, Plot, Scale, Shape};
use crate::experiment::{ExperimentResults, MeanKind, Row, Series};
use crate::render::{Colour, Palette};
use crate::statistics::Bounds;

/// More series than this get colours from a gradient, and only a few are in the legend.
const MAX_DISTINCT_COLOURS: usize = 12;
/// The legend of such a plot names the series that divide the gradient into so many parts.
const GRADIENT_PART_COUNT: usize = 4;
/// A lower bound is drawn at most so many times higher than the largest mean, so that it flattens no curve.
const MAX_BOUND_RATIO_LOG: f64 = 1000.0;
const MAX_BOUND_RATIO_LINEAR: f64 = 2.0;
/// On an axis of names, the series of one name are spread over this fraction of its width.
const SERIES_SPREAD: f64 = 0.4;
const FIT_SEGMENT_COUNT: u32 = 48;
const FIT_TINT: f32 = 0.45;

/// Plots the sweep of `results`, which must vary something.
pub fn plot_sweep(results: &ExperimentResults, axes: Axes, palette: &Palette) -> Plot {
    let x_variation = &results.experiment.variations[0];
    let all_series = results.build_series();
    let series_count = all_series.len();
    let max_height = compute_max_height(results, axes);
    let mut lines = Vec::new();
    let mut markers = Vec::new();
    let mut bound_formulas = Vec::new();
    for (index, (series, colour)) in all_series.iter().zip(choose_colours(series_count, palette)).enumerate()
    {
        if let Some(fit) = build_fit_line(series, axes.is_log_x) {
            lines.push(Layer::new("", palette.tint(colour, FIT_TINT), fit));
        }
        if x_variation.is_quantity()
            && let Some((formula, guide)) = build_bound_guide(series)
        {
            if !bound_formulas.contains(&formula) {
                bound_formulas.push(formula);
            }
            lines.push(Layer::new("", colour, guide));
        }
        let relative_position = (index as f64 + 0.5) / series_count as f64 - 0.5;
        let x_offset = if x_variation.is_numeric() { 0.0 } else { SERIES_SPREAD * relative_position };
        let name = match series.title.as_str() {
            _ if !is_in_legend(index, series_count) => "",
            "" => "mean, with its 95% interval",
            title => title,
        };
        let data = series.rows.iter().filter_map(|row| build_datum(row, x_offset, max_height));
        markers.push(Layer::new(name, colour, Shape::Points(data.collect())));
    }
    let has_fit = all_series.iter().any(|series| series.growth.is_some());
    let legend = build_legend(results, has_fit, &bound_formulas, palette);
    let x_scale = if !x_variation.is_numeric() {
        Scale::Categorical(x_variation.values.clone())
    } else if axes.is_log_x {
        Scale::Log
    } else {
        Scale::LinearRange
    };
    Plot {
        axis_titles: [format_x_axis_name(results), format_measure_axis_name(results.experiment)],
        scales: [x_scale, choose_scale(axes.is_log_y)],
        layers: [lines, markers, legend].concat(),
    }
}

fn choose_colours(series_count: usize, palette: &Palette) -> Vec<Colour> {
    if series_count > MAX_DISTINCT_COLOURS {
        let mix =
            |index: usize| palette.accent.mix(palette.warning, index as f32 / (series_count - 1) as f32);
        return (0..series_count).map(mix).collect();
    }
    let main_colours = [palette.accent, palette.warning, palette.shield, palette.crown];
    main_colours.into_iter().chain(palette.categorical.into_iter().skip(1)).collect()
}

fn is_in_legend(index: usize, series_count: usize) -> bool {
    series_count <= MAX_DISTINCT_COLOURS
        || (0..=GRADIENT_PART_COUNT).any(|part| index == part * (series_count - 1) / GRADIENT_PART_COUNT)
}

/// Returns the height to which lower bounds are clamped. A smaller lower bound is still true.
fn compute_max_height(results: &ExperimentResults, axes: Axes) -> f64 {
    let estimated_rows = results.iter_rows().filter(|row| row.summary.mean_kind != MeanKind::AtLeast);
    let ratio = if axes.is_log_y { MAX_BOUND_RATIO_LOG } else { MAX_BOUND_RATIO_LINEAR };
    let largest_mean = estimated_rows.filter_map(|row| row.summary.mean).reduce(f64::max);
    largest_mean.map_or(f64::INFINITY, |mean| mean.max(1.0) * ratio)
}

fn choose_marker(kind: MeanKind) -> Marker {
    match kind {
        MeanKind::Sample => Marker::Filled,
        MeanKind::Extrapolated => Marker::Hollow,
        MeanKind::AtLeast => Marker::AtLeast,
    }
}

fn build_datum(row: &Row, x_offset: f64, max_height: f64) -> Option<DataPoint> {
    let summary = row.summary;
    let mean = summary.mean?.min(max_height);
    let interval = match summary.interval {
        Some(interval) if summary.mean_kind != MeanKind::AtLeast => interval,
        _ => Bounds::from_exact(mean),
    };
    Some(DataPoint { position: [row.x + x_offset, mean], interval, marker: choose_marker(summary.mean_kind) })
}

/// Samples the fit of `series` between its first and its last fitted point.
fn build_fit_line(series: &Series, is_log_x: bool) -> Option<Shape> {
    let growth = series.growth?;
    let mut fitted_xs = series.rows.iter().filter(|row| row.fittable_mean().is_some()).map(|row| row.x);
    let first = fitted_xs.next()?;
    let last = fitted_xs.next_back()?;
    let sample_point = |segment: u32| {
        let fraction = f64::from(segment) / f64::from(FIT_SEGMENT_COUNT);
        let x =
            if is_log_x { first * (last / first).powf(fraction) } else { first + (last - first) * fraction };
        [x, growth.evaluate(x)]
    };
    Some(Shape::Line((0..=FIT_SEGMENT_COUNT).map(sample_point).collect()))
}

/// Returns the formula of the theorem's bound, and its curve scaled to pass through the first mean.
fn build_bound_guide<'a>(series: &Series<'a>) -> Option<(&'a str, Shape)> {
    let (anchor, mean) =
        series.rows.iter().find_map(|row| Some((row.metadata.bound.as_ref()?, row.fittable_mean()?)))?;
    let scale_bound = |log_bound: f64| (mean * (log_bound - anchor.log_value).exp()).min(f64::MAX);
    let points = series
        .rows
        .iter()
        .filter_map(|row| Some([row.x, scale_bound(row.metadata.bound.as_ref()?.log_value)]));
    Some((&anchor.formula, Shape::DashedLine(points.collect())))
}

/// Returns layers that draw nothing, and only explain the marks in the legend.
fn build_legend(
    results: &ExperimentResults,
    has_fit: bool,
    bound_formulas: &[&str],
    palette: &Palette,
) -> Vec<Layer> {
    let mut legend = Vec::new();
    for (kind, name) in [(MeanKind::Extrapolated, "extrapolated"), (MeanKind::AtLeast, "at least")] {
        if results.iter_rows().any(|row| row.summary.mean_kind == kind) {
            let invisible = DataPoint {
                position: [f64::NAN; 2],
                interval: Bounds::from_exact(f64::NAN),
                marker: choose_marker(kind),
            };
            legend.push(Layer::new(name, palette.muted, Shape::Points(vec![invisible])));
        }
    }
    if has_fit {
        legend.push(Layer::new("fit", palette.muted, Shape::Line(Vec::new())));
    }
    if !bound_formulas.is_empty() {
        let name = format!("shape of {}, scaled", bound_formulas.join(" and ").replace("e^τ", " exp τ"));
        legend.push(Layer::new(&name, palette.muted, Shape::DashedLine(Vec::new())));
    }
    legend
}

fn format_x_axis_name(results: &ExperimentResults) -> String {
    let outside_count = results.iter_rows().filter(|row| row.metadata.is_outside_theorem).count();
    let caveat = match outside_count {
        0 => "",
        _ if outside_count == results.iter_rows().count() => " (outside the theorems)",
        _ => " (partly outside the theorems)",
    };
    format!("{}{caveat}", results.experiment.variations[0].key.replace("Delta", "Δ"))
}
