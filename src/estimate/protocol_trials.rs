//! Trials of the protocol itself, on the engine. They share no code with the rare-event methods.

use libm::log10;

use super::input::EstimateInput;
use super::log_estimate::LogEstimate;
use super::report::SimulatedTime;
use crate::experiment::{Measure, Outcome, Status, Summary, TrialRunner};
use crate::graph::Agent;
use crate::protocol::StartPreset;
use crate::statistics::Moments;
use crate::work::WorkMeter;

/// The number of trials below which their variance says too little.
const MIN_TRIAL_COUNT: usize = 8;
/// The number of trials for a time that is only shown, and decides nothing.
const SHOWN_TRIAL_COUNT: usize = 100;
/// A step takes at most this much work, so an unfinished trial has had at least its work over this in steps.
const MAX_STEP_WORK: f64 = 4.0;

/// Independent trials of one scenario.
pub(super) struct ProtocolTrials {
    measure: Measure,
    /// `None` if the scenario cannot run.
    runner: Option<TrialRunner>,
    outcomes: Vec<Outcome>,
    /// The work of a trial that was cut off. No further trial is run, since dropping it would favour short ones.
    unfinished_work: Option<u64>,
}

impl ProtocolTrials {
    /// Holding is measured from the `safe` start with `leader`, and convergence from the `random` start.
    pub fn new(input: &EstimateInput, leader: Agent, tmax: u128, measure: Measure) -> Self {
        let start = if measure == Measure::Holding { StartPreset::Safe } else { StartPreset::Random };
        let runner = input
            .create_scenario(leader, tmax, start)
            .and_then(|scenario| TrialRunner::new(&scenario, measure.clone(), None).ok());
        Self { measure, runner, outcomes: Vec::new(), unfinished_work: None }
    }

    /// Runs one trial, for at most about `work_limit`. Returns whether it had an outcome.
    pub async fn add_trial(&mut self, work_limit: u64, meter: &WorkMeter) -> bool {
        let Some(runner) = &mut self.runner else { return false };
        if self.unfinished_work.is_some() || runner.begin_trial(self.outcomes.len() as u32).is_err() {
            return false;
        }
        let mut work = 0;
        while work < work_limit {
            let Ok(outcome) = runner.advance() else { return false };
            meter.spend(runner.get_work() - work).await;
            work = runner.get_work();
            if let Some(outcome) = outcome {
                self.outcomes.push(outcome);
                return true;
            }
        }
        self.unfinished_work = Some(work);
        false
    }

    /// Returns the mean, if there are enough trials and all have finished.
    pub fn estimate_mean(&self) -> LogEstimate {
        let are_all_finished = self.unfinished_work.is_none()
            && self.outcomes.iter().all(|outcome| outcome.status == Status::Finished);
        if self.outcomes.len() < MIN_TRIAL_COUNT || !are_all_finished {
            return LogEstimate::UNKNOWN;
        }
        LogEstimate::from_moments(Moments::from_values(
            self.outcomes.iter().map(|outcome| outcome.steps as f64),
        ))
    }

    /// Runs up to 100 trials, and starts none after `work_limit`. Returns their mean, or a lower bound on it.
    pub async fn measure_time(mut self, work_limit: u64, meter: &WorkMeter) -> Option<SimulatedTime> {
        let work_end = meter.spent() + work_limit;
        while self.outcomes.len() < SHOWN_TRIAL_COUNT
            && meter.spent() < work_end
            && self.add_trial(work_limit, meter).await
        {}

        let summary = Summary::from_slice(&self.measure, &self.outcomes);
        let Some(mean) = summary.mean.or(summary.observed_mean) else {
            let work = self.unfinished_work?;
            return Some(SimulatedTime { log10: log10(work as f64 / MAX_STEP_WORK), interval: None });
        };
        let to_log10 = |steps: f64| log10(steps.max(1.0));
        let is_uncensored = summary.censored_count == 0 && self.unfinished_work.is_none();
        let interval =
            if is_uncensored { summary.interval.map(|interval| interval.map(to_log10)) } else { None };
        Some(SimulatedTime { log10: to_log10(mean), interval })
    }
}
