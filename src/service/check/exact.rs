//! Plans and runs an exact check, and turns a refusal into the offer of a reduced instance.

use super::message::{CheckAction, CheckOutcome, CheckPlan, CheckRequest, ReducedInstance};
use super::outcome::{create_failure_outcome, create_graphs_outcome, create_report_outcome};
use super::reporter::Reporter;
use crate::checker::{
    CheckError, CheckLimits, CheckOptions, GraphRange, Reduction, Refusal, plan_check, plan_graphs, run_check,
};
use crate::scenario::{CheckMode, CheckSetup, Link, ScenarioError, Tab, View};

const LIMITS: CheckLimits = CheckLimits::PAGE;
/// A check is quick if its estimated time is at most this.
const MAX_QUICK_SECONDS: f64 = 3.0;

/// Returns the options of the checker for `setup`.
pub(super) fn to_options(setup: CheckSetup) -> CheckOptions {
    CheckOptions { from_start: setup.mode == CheckMode::Start, false_id_count: setup.false_id_count }
}

/// Sends the plan or the refusal of `request`, and returns the result if its action starts a check that ends.
pub(super) fn check_exactly(
    request: &CheckRequest,
    reporter: &mut Reporter,
) -> Result<Option<CheckOutcome>, ScenarioError> {
    let result = if request.setup.mode.enumerates_graphs() {
        check_graphs(request, reporter)
    } else {
        check_scenario(request, reporter)
    };
    let Refusal { reason, reduction } = match result {
        Ok(outcome) => return Ok(outcome),
        Err(CheckError::Invalid(error)) => return Err(error),
        Err(CheckError::Runtime(failure)) => return create_failure_outcome(&failure, request).map(Some),
        Err(CheckError::TooLarge(refusal)) => *refusal,
    };
    let is_quick = reduction.as_ref().is_some_and(|reduction| reduction.size.seconds <= MAX_QUICK_SECONDS);
    let offer = reduction.map(|reduction| Box::new(create_offer(reduction, request.setup)));
    reporter.send_plan(CheckPlan::Refused { reason, offer: offer.clone() });
    match offer {
        Some(offer) if is_quick && request.action == CheckAction::RunIfQuick => {
            check_exactly(&offer.to_request(), reporter)
        }
        _ => Ok(None),
    }
}

fn check_scenario(
    request: &CheckRequest,
    reporter: &mut Reporter,
) -> Result<Option<CheckOutcome>, CheckError> {
    let options = to_options(request.setup);
    let size = plan_check(&request.scenario, options, LIMITS)?;
    let is_quick = size.seconds <= MAX_QUICK_SECONDS;
    if !reporter.accept_request(request.action, size.describe(), is_quick) {
        return Ok(None);
    }
    let report = run_check(&request.scenario, options, LIMITS, &mut |progress| {
        reporter.send_progress(progress.fraction, &|| progress.describe());
    })?;
    Ok(Some(create_report_outcome(&report, request)?))
}

fn check_graphs(request: &CheckRequest, reporter: &mut Reporter) -> Result<Option<CheckOutcome>, CheckError> {
    let setup = request.setup;
    let range = GraphRange {
        max_node_count: setup.max_node_count,
        is_directed: setup.mode == CheckMode::DirectedGraphs,
    };
    let plan = plan_graphs(&request.scenario.settings, range, to_options(setup), LIMITS)?;
    let is_quick = plan.size().seconds <= MAX_QUICK_SECONDS;
    if !reporter.accept_request(request.action, plan.describe(), is_quick) {
        return Ok(None);
    }
    let report = plan.run(&mut |fraction| {
        reporter.send_progress(Some(fraction), &|| "Checking the graphs, from the smallest".to_owned());
    })?;
    Ok(Some(create_graphs_outcome(&report, request)?))
}

fn create_offer(reduction: Reduction, mut setup: CheckSetup) -> ReducedInstance {
    if setup.mode.enumerates_graphs() {
        setup.max_node_count = reduction.scenario.graph.node_count();
    }
    let view = View { tab: Tab::Check, check: setup, ..View::default() };
    ReducedInstance {
        changes: reduction.changes,
        size: reduction.size.describe(),
        fragment: Link::format_fragment(&reduction.scenario, &view),
        scenario: reduction.scenario,
        setup,
    }
}
