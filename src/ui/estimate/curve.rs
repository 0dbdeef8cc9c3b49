//! The plot of the expected holding time against tmax.

use yew::prelude::*;

use crate::chart::plot::{BandSample, DataPoint, Layer, Marker, Plot, Scale, Shape};
use crate::estimate::{EstimateResult, HoldingTime, Report};
use crate::render::Palette;
use crate::statistics::Bounds;
use crate::ui::widgets::render_plot;

/// The plot's width and height, in CSS pixels.
const PLOT_SIZE: [f64; 2] = [320.0, 190.0];

/// Renders the curve of `report` against the timer's `parameter`. If `is_zoomed`, it ends at twice the largest
/// simulated value.
pub fn render_curve(
    report: &Report,
    parameter: &str,
    default_title: &str,
    is_zoomed: bool,
    palette: &Palette,
) -> Html {
    let tmax_limit = match report.simulated_points.last() {
        Some(point) if is_zoomed => 2 * point.tmax,
        _ => u128::MAX,
    };
    let curve: Vec<&HoldingTime> = report.curve.iter().filter(|holding| holding.tmax <= tmax_limit).collect();
    let mut layers = build_curve_layers(&curve, palette);
    if !report.simulated_points.is_empty() {
        layers.push(build_simulated_layer(report, palette));
    }
    let mut mark_tmax = |name, colour, tmax: u128| {
        if tmax <= tmax_limit {
            layers.push(Layer::new(name, colour, Shape::VerticalLine(tmax as f64)));
        }
    };
    if let Some(paper_tmax) = report.paper_tmax {
        mark_tmax(default_title, palette.crown, paper_tmax);
    }
    if Some(report.holding.tmax) != report.paper_tmax {
        mark_tmax("this run", palette.warning, report.holding.tmax);
    }
    let axis_titles = [parameter, "steps"].map(str::to_owned);
    let svg =
        Plot { axis_titles, scales: [Scale::Linear, Scale::Exponent], layers }.to_svg(PLOT_SIZE, palette);
    let label = format!("The expected holding time against {parameter}, within its proved range");
    render_plot("estimate-curve", &label, &svg)
}

/// Returns the band of proved bounds and the line of estimates, which is dashed where it is extrapolated.
fn build_curve_layers(curve: &[&HoldingTime], palette: &Palette) -> Vec<Layer> {
    let bounds = curve.iter().filter_map(|holding| {
        let y = Bounds { lower: holding.floor?, upper: holding.ceiling? };
        Some(BandSample { x: holding.tmax as f64, y })
    });
    let estimates: Vec<[f64; 2]> =
        curve.iter().filter_map(|holding| Some([holding.tmax as f64, holding.log10()?])).collect();
    let first_extrapolated_tmax = curve
        .iter()
        .find(|holding| matches!(holding.result, EstimateResult::Estimate { is_extrapolated: true, .. }))
        .map_or(f64::INFINITY, |holding| holding.tmax as f64);
    let solid_count = estimates.partition_point(|&[tmax, _]| tmax < first_extrapolated_tmax);
    let mut layers = vec![
        Layer::new("proved range", palette.muted, Shape::Band(bounds.collect())),
        Layer::new("estimate", palette.accent, Shape::Line(estimates[..solid_count].to_vec())),
    ];
    if solid_count < estimates.len() {
        // The dashed line starts at the last solid point, so that the two are connected.
        let dashed_points = estimates[solid_count.saturating_sub(1)..].to_vec();
        layers.push(Layer::new("extrapolated", palette.accent, Shape::DashedLine(dashed_points)));
    }
    layers
}

/// Returns the directly simulated holding times that have a confidence interval.
fn build_simulated_layer(report: &Report, palette: &Palette) -> Layer {
    let points = report.simulated_points.iter().filter_map(|point| {
        let interval = point.time.interval?;
        Some(DataPoint { position: [point.tmax as f64, point.time.log10], interval, marker: Marker::Hollow })
    });
    Layer::new("simulated", palette.foreground, Shape::Points(points.collect()))
}
