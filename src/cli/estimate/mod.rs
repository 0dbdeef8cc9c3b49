//! `tenure estimate`: runs the estimator, and prints its report as text or JSON.

mod json;
mod text;

use std::sync::Arc;

use indicatif::ProgressBar;

use super::error::Error;
use super::input::ScenarioOptions;
use crate::estimate::text::format_magnitude;
use crate::estimate::{Estimator, MAX_EFFORT, Report, parse_log10_steps};
use crate::number_format::format_compact;
use crate::scenario::{Link, Scenario, ScenarioError, View};

/// The work between two updates of the progress message.
const SLICE_WORK: u64 = 20_000_000;
/// The number of slices, about a second's worth, after which partial results are printed.
const QUIET_SLICE_COUNT: u32 = 12;

/// The options of `tenure estimate`.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// Also give the holding time for other values of tmax, with direct trials where they are feasible
    #[arg(long)]
    curve: bool,
    /// Find the smallest tmax that converges and holds for this long, such as 'a century', '30 days' or '1e15 steps'
    #[arg(long, value_name = "TIME")]
    hold: Option<String>,
    /// Interactions a second, for --hold
    #[arg(long, value_name = "R", default_value = "1e6", requires = "hold")]
    rate: String,
    /// Also give the link to a forced schedule that ends the term at the weak spot
    #[arg(long)]
    failure: bool,
    /// Each level aims at half the interval, with up to four times the work
    #[arg(long, value_name = "LEVEL", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_EFFORT)))]
    sharpen: u32,
}

/// Runs the estimate, and returns the text for standard output.
pub fn report(arguments: &Arguments, as_json: bool) -> Result<String, Error> {
    let target = arguments.hold.as_ref().map(|duration| parse_log10_steps(duration, &arguments.rate));
    let target_log10 = target.transpose().map_err(ScenarioError::new)?;
    let (scenario, _) = arguments.scenario.read_scenario()?;
    let population = Arc::new(scenario.graph.clone().into_population()?);
    let mut estimator = Estimator::new(population.clone(), &scenario.settings)?;
    estimator.set_effort(arguments.sharpen);
    if arguments.curve {
        estimator.request_curve();
    }
    if let Some(target_log10) = target_log10 {
        let report = estimator.report();
        if !report.can_advise() {
            let reason = report
                .coverage
                .describe_caveat()
                .unwrap_or("The range of the timer names no parameter.".to_owned());
            return Err(ScenarioError::new(format!("there is no advice for this protocol. {reason}")).into());
        }
        estimator.request_advice(target_log10);
    }
    run_with_progress(&mut estimator);

    let report = estimator.report();
    let failure_link = if arguments.failure { create_failure_link(scenario, &report) } else { None };
    Ok(if as_json {
        json::format_report(&report, failure_link)
    } else {
        text::format_report(&report, failure_link, &population)
    })
}

/// Does all the work. If that is slow, it prints the bounds and each further result to standard error.
fn run_with_progress(estimator: &mut Estimator) {
    let progress = ProgressBar::new_spinner();
    let mut slice_count = 0;
    let mut printed_lines = Vec::new();
    while !estimator.advance(SLICE_WORK) {
        let report = estimator.report();
        slice_count += 1;
        for line in list_partial_results(&report) {
            if slice_count >= QUIET_SLICE_COUNT && !printed_lines.contains(&line) {
                progress.suspend(|| eprintln!("{line}"));
                printed_lines.push(line);
            }
        }
        progress.set_message(match report.holding.log10() {
            _ if report.is_settled => "computing the other results".to_owned(),
            Some(log10) => format!("about {} steps so far", format_magnitude(log10)),
            None => "estimating".to_owned(),
        });
    }
    progress.finish_and_clear();
}

/// Returns a line for each result of an unfinished report that is final.
fn list_partial_results(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    if report.holding.floor.is_some() {
        lines.push(format!("Proved: {} steps.", report.holding.describe_bounds(0.0)));
    }
    if report.is_settled
        && let Some(log10) = report.holding.log10()
    {
        lines.push(format!(
            "Estimated: {}about {} steps.",
            report.coverage.qualifier(),
            format_magnitude(log10)
        ));
    }
    if let Some(tmax) = report.advice.as_ref().and_then(|advice| advice.proved_tmax) {
        lines.push(format!("Proved enough: tmax = {}.", format_compact(tmax)));
    }
    lines
}

fn create_failure_link(mut scenario: Scenario, report: &Report) -> Option<String> {
    let site = report.failure_site.as_ref().filter(|site| !site.events.is_empty())?;
    scenario.settings = scenario.settings.with_demonstration(site.events.clone());
    Some(Link::format_fragment(&scenario, &View::default()))
}
