//! The entry points for the check of one scenario.

use super::analysis::analyse_model;
use super::error::CheckError;
use super::model::Model;
use super::options::{CheckLimits, CheckOptions};
use super::progress::{Progress, ProgressReporter};
use super::reduction::find_reduction;
use super::report::CheckReport;
use super::size::CheckSize;
use crate::scenario::Scenario;

/// If a check runs out of memory, the offered instance has at most the configurations of this one divided by this.
const SHRINK_FACTOR: f64 = 16.0;

/// Returns the size of the check of `scenario`, without enumerating anything.
///
/// Beyond `limits` it returns a refusal with the largest instance that fits. A check from the start is never refused
/// here, since its size is not known in advance.
pub fn plan_check(
    scenario: &Scenario,
    options: CheckOptions,
    limits: CheckLimits,
) -> Result<CheckSize, CheckError> {
    plan_model(&Model::from_scenario(scenario, options)?, limits)
}

/// Checks `scenario`, whose events are ignored, and calls `on_progress` about every 10 ms.
///
/// ```
/// use tenure::checker::{CheckLimits, CheckOptions, run_check};
/// use tenure::scenario::Scenario;
///
/// let scenario = Scenario::from_json(br#"{"graph": "path:3", "parameters": {"tmax": 8}}"#, None)?;
/// let report = run_check(&scenario, CheckOptions::default(), CheckLimits::COMMAND_LINE, &mut |_| {})?;
/// assert_eq!(report.describe_convergence(), "All 91,125 configurations converge with probability 1.");
/// assert_eq!(report.worst_convergence.describe(), "23.5 steps");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run_check(
    scenario: &Scenario,
    options: CheckOptions,
    limits: CheckLimits,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<CheckReport, CheckError> {
    let model = Model::from_scenario(scenario, options)?;
    let size = plan_model(&model, limits)?;
    analyse_model(&model, limits, &mut ProgressReporter::new(on_progress)).map_err(|error| {
        let max_count = (size.enumerated_count.to_f64() / SHRINK_FACTOR) as u64;
        let lower_limits = CheckLimits {
            max_configurations: limits.max_configurations.min(max_count),
            max_reachable: limits.max_reachable.min(max_count),
            ..limits
        };
        add_reduction(error, &model, lower_limits)
    })
}

fn plan_model(model: &Model, limits: CheckLimits) -> Result<CheckSize, CheckError> {
    let size = CheckSize::estimate(model, limits);
    match size.find_exceeded_limit(limits) {
        Some(reason) => Err(add_reduction(CheckError::for_limit(reason), model, limits)),
        None => Ok(size),
    }
}

/// If `error` is a refusal, adds the largest instance of `model` that fits `limits`.
fn add_reduction(mut error: CheckError, model: &Model, limits: CheckLimits) -> CheckError {
    if let CheckError::TooLarge(refusal) = &mut error {
        refusal.reduction = find_reduction(model, limits);
    }
    error
}
