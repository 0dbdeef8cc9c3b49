//! The holding time as a function of tmax, with points from trials of the protocol where those are feasible.

use super::input::EstimateInput;
use super::model::{HoldingModel, Precision, bound_holding_time};
use super::protocol_trials::ProtocolTrials;
use super::report::{HoldingTime, SimulatedPoint};
use crate::experiment::Measure;
use crate::limits::MAX_COUNT;
use crate::work::WorkMeter;

/// The curve reaches at least this tmax.
const MIN_LAST_TMAX: u128 = 16;
/// Each tmax is about a sixth larger than the one before, if the last is below this. Otherwise it is twice as large.
const MAX_FINE_TMAX: u128 = 1 << 24;
/// A point stops at this many times the error of the main estimate,
const ERROR_MULTIPLE: f64 = 2.5;
/// or at the work limit of the main estimate divided by this.
const WORK_DIVISOR: u64 = 8;
const MAX_SIMULATED_POINT_COUNT: usize = 6;
/// The work for the trials of one point.
const POINT_WORK: u64 = 40_000_000;
/// A point is simulated if that work is enough for this many trials.
const MIN_POINT_TRIALS: f64 = 20.0;

/// Returns the curve with its bounds alone. It has a point at the scenario's tmax and at 8NΔ.
pub(super) fn bound_curve(input: &EstimateInput) -> Vec<HoldingTime> {
    let marked_values = [input.parameters.timer_bound, input.paper_tmax.unwrap_or(1)];
    let last = (marked_values[0].max(marked_values[1]) * 5 / 4).clamp(MIN_LAST_TMAX, MAX_COUNT);
    let divisor = if last < MAX_FINE_TMAX { 6 } else { 1 };
    let grid =
        std::iter::successors(Some(1), |&tmax| (tmax < last).then(|| (tmax + 1 + tmax / divisor).min(last)));
    let mut values: Vec<u128> = grid.chain(marked_values).collect();
    values.sort_unstable();
    values.dedup();
    let parameters = values.into_iter().filter_map(|tmax| input.derive_parameters(tmax));
    parameters.map(|parameters| bound_holding_time(&input.default_leader, parameters)).collect()
}

/// Estimates each point of `curve`, and calls `publish` with its index and result.
pub(super) async fn estimate_curve(
    input: &EstimateInput,
    curve: &[HoldingTime],
    meter: &WorkMeter,
    publish: impl Fn(usize, HoldingTime),
) {
    let Some(last) = curve.last().and_then(|point| input.derive_parameters(point.tmax)) else { return };
    let mut model = HoldingModel::new(input, &input.default_leader, last.tmax, Precision::Full, meter).await;
    // From the top, since all extrapolated points share their replicates.
    for (index, point) in curve.iter().enumerate().rev() {
        if point.floor.is_some()
            && let Some(parameters) = input.derive_parameters(point.tmax)
        {
            model.refine_roughly(parameters, ERROR_MULTIPLE, model.compute_work_limit() / WORK_DIVISOR).await;
            publish(index, model.report_holding_time(parameters));
        }
    }
}

/// Runs trials of the protocol at a few points of the estimated `curve`, and calls `publish` with each result.
pub(super) async fn simulate_points(
    input: &EstimateInput,
    curve: &[HoldingTime],
    meter: &WorkMeter,
    publish: impl Fn(SimulatedPoint),
) {
    let max_log10 = libm::log10(POINT_WORK as f64 / MIN_POINT_TRIALS);
    let feasible: Vec<&HoldingTime> =
        curve.iter().filter(|point| point.log10().is_some_and(|log10| log10 < max_log10)).collect();
    let stride = feasible.len().div_ceil(MAX_SIMULATED_POINT_COUNT).max(1);
    for point in feasible.into_iter().rev().step_by(stride).rev() {
        let trials =
            ProtocolTrials::new(input, input.default_leader.graph.leader, point.tmax, Measure::Holding);
        if let Some(time) = trials.measure_time(POINT_WORK, meter).await
            && time.interval.is_some()
        {
            publish(SimulatedPoint { tmax: point.tmax, time });
        }
    }
}
