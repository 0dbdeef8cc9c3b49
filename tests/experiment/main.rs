//! Trials and sweeps: against exact values, against single runs, and from the command line.
#![cfg(not(target_arch = "wasm32"))]

mod command_line;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod events;
mod observables;
mod queue;
mod resources;
mod stabilization;
mod statistics;
mod sweeps;
mod trial_count;
mod worst_start;

use tenure::experiment::{BatchRequest, Experiment, Outcome, TrialCount, TrialExecutor};
use tenure::scenario::{Link, ScenarioError};

/// Returns the experiment of a link whose scenario is valid.
fn parse_experiment(fragment: &str) -> Result<Experiment, ScenarioError> {
    let link = Link::parse(fragment);
    Experiment::new(common::unwrap_scenario(link.clone()), &link.view.experiment)
}

/// Runs all trials of `point` as one batch. The experiment must have a fixed count.
fn run_trials(experiment: &Experiment, point: usize) -> Vec<Outcome> {
    let TrialCount::Fixed(count) = experiment.trial_count else { panic!("the trial count is automatic") };
    let request = BatchRequest { point, trials: 0..count };
    let batch = TrialExecutor::default().run_batch(experiment, &request, || false).unwrap().unwrap();
    batch.iter_outcomes().collect()
}
