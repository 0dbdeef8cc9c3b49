//! Runs the search for the worst start, and words its result for the Check view.

use super::message::{CheckOutcome, CheckRequest, OutcomeKind, Quantity, QuantityKind};
use super::reporter::Reporter;
use super::witness::WitnessSource;
use crate::experiment::{StartResult, StuckReason, Summary, WorstStartReport, WorstStartSearch};
use crate::number_format::{format_compact, format_count, format_duration};
use crate::scenario::ScenarioError;

/// The work between two reports of progress, in steps.
const SLICE_WORK: u64 = 2_000_000;
/// The work of a search in one second, in steps. It is within a factor of about 3 for the bundled protocols.
const WORK_PER_SECOND: f64 = 1e8;

/// Sends the plan of the search of `request`, and returns its result if its action starts it.
pub(super) fn search_worst_start(
    request: &CheckRequest,
    reporter: &mut Reporter,
) -> Result<Option<CheckOutcome>, ScenarioError> {
    let budget = request.setup.search_budget;
    let mut search = WorstStartSearch::new(&request.scenario, budget)?;
    let duration = format_duration(budget as f64 / WORK_PER_SECOND);
    let steps = format_compact(budget.into());
    let size = format!("The search simulates {steps} steps, besides those that it skips: about {duration}.");
    if !reporter.accept_request(request.action, size, false) {
        return Ok(None);
    }
    loop {
        let progress = search.get_progress();
        let activity =
            || format!("Trying starts: {} so far", format_compact(progress.candidate_count.into()));
        reporter.send_progress(Some(progress.fraction), &activity);
        if let Some(report) = search.advance(SLICE_WORK) {
            return create_outcome(&report, request).map(Some);
        }
    }
}

fn create_outcome(report: &WorstStartReport, request: &CheckRequest) -> Result<CheckOutcome, ScenarioError> {
    let starts = format_count(report.candidate_count, "start");
    let mut source = WitnessSource::new("Counterexample", &report.scenario, request);
    source.sentences.push(report.describe_result());
    let mut quantities = Vec::new();
    let (kind, headline) = match &report.result {
        StartResult::ProvedStuck(reason) => {
            if let StuckReason::PermanentLeaders(agents) = reason {
                source.blocking_agents = agents;
            }
            (OutcomeKind::Fails, "The search found a start that never converges.".to_owned())
        }
        StartResult::RuntimeError(_) => {
            (OutcomeKind::Fails, "The search found a start with a runtime error.".to_owned())
        }
        StartResult::Measured { summary, .. } => {
            source.title = "Slowest start found";
            quantities.push(create_mean_quantity(summary));
            if report.is_stuck() {
                (OutcomeKind::Stuck, "The search found a start from which no trial converged.".to_owned())
            } else {
                (
                    OutcomeKind::Measured,
                    format!("The slowest of {starts} takes {} steps.", summary.format_mean()),
                )
            }
        }
    };
    Ok(CheckOutcome { quantities, ..CheckOutcome::from_witness(kind, headline, source)? })
}

fn create_mean_quantity(summary: &Summary) -> Quantity {
    let trials = format_count(summary.trial_count as u128, "fresh trial");
    Quantity {
        kind: QuantityKind::WorstMean,
        exact: summary.mean.unwrap_or_default().to_string(),
        text: format!("{} steps", summary.format_mean()),
        note: match summary.interval {
            Some(_) => format!("Over {trials}. The 95% interval is {}.", summary.format_interval()),
            None => format!("Over {trials}, which all reached their limit."),
        },
    }
}
