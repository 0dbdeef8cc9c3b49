//! `tenure worst`: searches for the slowest start, and prints it as text or JSON.

use indicatif::ProgressBar;
use serde_json::json;

use super::error::Error;
use super::input::ScenarioOptions;
use super::text::format_table;
use crate::experiment::{StartResult, WorstStartReport, WorstStartSearch};
use crate::number_format::{format_count, format_grouped, parse_count};
use crate::scenario::{DEFAULT_SEARCH_BUDGET, Link, ScenarioError, View};

/// The work between two updates of the progress bar.
const SLICE_WORK: u64 = 20_000_000;

/// The options of `tenure worst`.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// The work of the whole search, in simulated steps. Skipped steps are not counted
    #[arg(long, value_name = "STEPS", value_parser = parse_count, default_value_t = DEFAULT_SEARCH_BUDGET.into())]
    budget: u128,
}

/// Runs the search, and returns the text for standard output.
pub fn execute(arguments: &Arguments, as_json: bool) -> Result<String, Error> {
    let (scenario, _) = arguments.scenario.read_scenario()?;
    let budget = arguments.budget.try_into().unwrap_or(u64::MAX);
    let mut search = WorstStartSearch::new(&scenario, budget)?;
    if !scenario.settings.events.is_empty() {
        eprintln!("The search ignores the scenario's events.");
    }
    let progress_bar = ProgressBar::new(100);
    let report = loop {
        if let Some(report) = search.advance(SLICE_WORK) {
            break report;
        }
        progress_bar.set_position((100.0 * search.get_progress().fraction) as u64);
    };
    progress_bar.finish_and_clear();

    let fragment = Link::format_fragment(&report.scenario, &View::default());
    if let StartResult::RuntimeError(message) = &report.result {
        let message = format!("from one of the starts {message}; `tenure run '{fragment}'` replays it");
        return Err(ScenarioError::new(message).into());
    }
    Ok(if as_json { format_json(&report, &fragment) } else { format_text(&report, fragment)? })
}

fn format_json(report: &WorstStartReport, fragment: &str) -> String {
    let mut object = json!({
        "fragment": fragment,
        "start": report.scenario.settings.start.name(),
        "stuck": report.is_stuck(),
        "proved_stuck": matches!(report.result, StartResult::ProvedStuck(_)),
        "mean": "infinite",
        "ci95": null,
        "at_least": null,
        "trials": 0,
        "censored": 0,
        "candidates": report.candidate_count,
        "note": report.describe_result(),
    });
    if let StartResult::Measured { summary, .. } = &report.result {
        object["mean"] = json!(summary.reportable_mean());
        object["ci95"] = json!(summary.interval);
        object["at_least"] = json!(summary.observed_mean);
        object["trials"] = json!(summary.trial_count);
        object["censored"] = json!(summary.censored_count);
    }
    format!("{object}\n")
}

fn format_text(report: &WorstStartReport, fragment: String) -> Result<String, Error> {
    let starts = format_count(report.candidate_count, "start");
    let mut rows =
        vec![("Searched", format!("{starts}, with {}", format_count(report.trial_count, "trial")))];
    let mut heading = "Slowest start";
    if let Some(name) = report.scenario.settings.start.name() {
        rows.push((std::mem::take(&mut heading), name.to_owned()));
    }
    let population = report.scenario.graph.build_connected()?;
    for line in report.scenario.settings.create_run(&population)?.describe_states(&population) {
        rows.push((std::mem::take(&mut heading), line));
    }
    match &report.result {
        StartResult::Measured { summary, .. } => {
            rows.push(("Mean convergence", format!("{} steps", summary.format_mean())));
            rows.push(("95% interval", summary.format_interval()));
            rows.push(("Fresh trials", format_grouped(summary.trial_count as u128)));
        }
        _ => rows.push(("Mean convergence", "infinite".to_owned())),
    }
    rows.push(("Fragment", fragment));
    Ok(format!("{}\n{}\n", format_table(&rows), report.describe_result()))
}
