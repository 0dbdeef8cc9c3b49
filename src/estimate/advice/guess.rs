//! A first guess at the tmax for a target time, from rough estimates of the timeouts alone.

use super::bisection::Bisection;
use crate::estimate::bounds::TermParameters;
use crate::estimate::input::EstimateInput;
use crate::estimate::leaders::LeaderCandidates;
use crate::estimate::log_estimate::compute_target_error;
use crate::estimate::model::{HoldingModel, Precision};
use crate::limits::MAX_COUNT;
use crate::work::WorkMeter;

const MAX_ITERATION_COUNT: usize = 5;
/// The work for the rough estimate of one iteration.
const ITERATION_WORK: u64 = 60_000_000;
/// A rough estimate stops at this many times the error of a full one.
const ROUGH_ERROR_MULTIPLE: f64 = 6.0;

/// Returns about the least tmax at which the leader with the lowest floor has no timeout for e^`log_target` steps.
pub(super) async fn guess_tmax(
    input: &EstimateInput,
    candidates: &LeaderCandidates<'_>,
    log_target: f64,
    meter: &WorkMeter,
) -> u128 {
    let without_virus = TermParameters::for_timeouts;
    let is_proved = |tmax| candidates.compute_floor(without_virus(tmax)) >= log_target;
    let max_tmax = Bisection::around(1).run(is_proved).unwrap_or(MAX_COUNT);
    let leader = candidates.sort_by_floor(without_virus(max_tmax))[0];
    let mut model = HoldingModel::new(input, leader, max_tmax, Precision::Rough, meter).await;
    let Some(timeouts) = model.timeouts() else { return max_tmax };

    // It is the lower end of the interval that has to reach the target.
    let log_goal = log_target + compute_target_error(log_target);
    let slope = timeouts.least_decay();
    let mut tmax = timeouts.max_direct_tmax();
    let mut log_time = model.estimate_time(without_virus(tmax)).log;
    if log_time >= log_goal {
        let is_enough = |value| value >= tmax || model.estimate_time(without_virus(value)).log >= log_goal;
        return Bisection::around(tmax).run(is_enough).unwrap_or(tmax);
    }
    // Newton's method. The least decay is the limit of the slope, which is smaller at low levels.
    for _ in 0..MAX_ITERATION_COUNT {
        let next_tmax = ((tmax as f64 + (log_goal - log_time) / slope).ceil() as u128).clamp(1, max_tmax);
        if std::mem::replace(&mut tmax, next_tmax).abs_diff(next_tmax) <= 1 {
            break;
        }
        log_time = model.refine_roughly(without_virus(tmax), ROUGH_ERROR_MULTIPLE, ITERATION_WORK).await.log;
    }
    tmax
}
