//! Finds the first step of a trial whose configuration is stable, which is its stabilization time.
//!
//! Every configuration after a stable one is stable. So the run is probed at growing steps until one is proved stable,
//! and the first is then found by bisection, with replays.

use std::sync::Arc;

use super::trial_runner::SLICE_WORK;
use super::{Outcome, Status};
use crate::checker::{Stability, StabilityDecider};
use crate::graph::Population;
use crate::limits::MAX_COUNT;
use crate::number_format::format_grouped;
use crate::scenario::{Scenario, ScenarioError};
use crate::simulation::{ReusableSimulation, Simulation, StopCondition, StopReason, WorkLimit};

/// From one probe to the next, the step grows by at least itself divided by this.
const PROBE_GROWTH_DIVISOR: u128 = 4;
/// After an undecided probe, the step grows by this factor. If the term lasts and that is undecided too, the trial fails.
const RETRY_FACTOR: u128 = 16;

/// Measures the stabilization times of the trials of one scenario.
pub(super) struct StabilizationSearch {
    decider: StabilityDecider,
    max_steps: Option<u128>,
    trial: TrialState,
}

/// What is known about the current trial.
#[derive(Default)]
struct TrialState {
    seed: u64,
    /// The configurations before this step are proved unstable.
    first_candidate_step: u128,
    /// The earliest step whose configuration is proved stable.
    stable_step: Option<u128>,
    /// The step of the next probe.
    next_probe_step: u128,
    previous_probe_step: u128,
    /// The step of the latest undecided probe.
    undecided_step: Option<u128>,
    /// The work of the decisions, and of the runs before the latest replay.
    extra_work: u64,
}

impl StabilizationSearch {
    /// Prepares the trials of `scenario`, whose connected graph is `population`, up to step `max_steps` or the default work
    /// limit. Fails if it has events or no specification, or is proved never to stabilize.
    pub fn new(
        scenario: &Scenario,
        population: Arc<Population>,
        max_steps: Option<u128>,
    ) -> Result<Self, ScenarioError> {
        if !scenario.settings.events.is_empty() {
            let message =
                "a fault can end any term, so the stabilization time needs a scenario without events";
            return Err(ScenarioError::for_field("measure", message));
        }
        let decider = StabilityDecider::new(scenario, population)?;
        if decider.prove_none_stable() {
            let message = "this protocol never stabilizes on this graph: two followers in any states create a leader if \
                they meet only each other for long enough; measure convergence or holding";
            return Err(ScenarioError::for_field("measure", message));
        }
        Ok(Self { decider, max_steps, trial: TrialState::default() })
    }

    /// Forgets the previous trial. The simulation must be at step 0 with `seed`.
    pub fn begin_trial(&mut self, seed: u64) {
        self.trial = TrialState { seed, ..TrialState::default() };
    }

    /// The work of the current trial that its simulation does not count, in steps.
    pub fn extra_work(&self) -> u64 {
        self.trial.extra_work
    }

    /// Continues the trial on `simulation` for about [`SLICE_WORK`], or one decision. Returns its outcome once it has
    /// ended. Fails, with the cause as a clause, at a runtime error or if stability cannot be decided.
    pub fn advance(&mut self, simulation: &mut ReusableSimulation) -> Result<Option<Outcome>, String> {
        let slice_end = self.trial.extra_work + simulation.work() + SLICE_WORK;
        while self.trial.extra_work + simulation.work() < slice_end {
            if simulation.simulation_mut().step() > self.trial.next_probe_step {
                self.trial.extra_work += simulation.work();
                simulation.restart(self.trial.seed).map_err(|error| error.to_string())?;
            }
            let run = simulation.simulation_mut();
            let mut budget = SLICE_WORK;
            if self.max_steps.is_none() && self.trial.stable_step.is_none() {
                budget = budget.min(WorkLimit::compute_remaining_budget(run));
            }
            let is_last_probe = match run.advance(StopCondition::at_step(self.trial.next_probe_step), budget)
            {
                Some(StopReason::Failed) => return Err(run.failure().expect("it has failed").to_string()),
                Some(_) => run.step() >= self.max_steps.unwrap_or(MAX_COUNT),
                None if budget == 0 => true,
                None => continue,
            };
            if self.trial.stable_step.is_some() {
                self.bisect_steps(run)?;
            } else {
                self.probe_run(run, is_last_probe)?;
            }
            match self.trial.stable_step {
                Some(step) if step == self.trial.first_candidate_step => {
                    return Ok(Some(Outcome::from_time(Status::Finished, step)));
                }
                None if is_last_probe => return Ok(Some(Outcome::from_time(Status::Censored, run.step()))),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Examines the current step of `run`, before any is proved stable, and chooses the next probe.
    fn probe_run(&mut self, run: &Simulation, is_last_probe: bool) -> Result<(), String> {
        let step = run.step();
        let mut next_step = step + (step / PROBE_GROWTH_DIVISOR).max(run.node_count().into());
        if let Some(term) = run.terms().current {
            self.trial.first_candidate_step = self.trial.first_candidate_step.max(term.start_step);
            // Most unstable terms end before the next probe, which costs less than a decision.
            let is_decision_due = is_last_probe || term.start_step <= self.trial.previous_probe_step;
            if is_decision_due && self.decide_step(run)? == Stability::Undecided {
                let is_retry = self.trial.undecided_step.is_some_and(|earlier| earlier >= term.start_step);
                if is_retry || is_last_probe {
                    return Err(self.describe_undecided(step));
                }
                self.trial.undecided_step = Some(step);
                next_step *= RETRY_FACTOR;
            }
        }
        self.trial.previous_probe_step = step;
        self.trial.next_probe_step = match self.trial.stable_step {
            // A term is usually stable from its first step.
            Some(_) => self.trial.first_candidate_step,
            None => next_step.min(self.max_steps.unwrap_or(MAX_COUNT)),
        };
        Ok(())
    }

    /// Decides the current step of `run`, which is before a stable one, and chooses the middle of the steps that are left.
    fn bisect_steps(&mut self, run: &Simulation) -> Result<(), String> {
        if self.decide_step(run)? == Stability::Undecided {
            return Err(self.describe_undecided(run.step()));
        }
        let stable_step = self.trial.stable_step.expect("a later step is stable");
        self.trial.next_probe_step = self.trial.first_candidate_step.midpoint(stable_step);
        Ok(())
    }

    /// Decides the current step of `run`, and narrows the candidates by the result.
    fn decide_step(&mut self, run: &Simulation) -> Result<Stability, String> {
        let decision = self.decider.decide_current(run).map_err(|error| {
            format!("the configuration of step {} can reach a runtime error. {error}", run.step())
        })?;
        self.trial.extra_work += decision.work;
        match decision.stability {
            Stability::Stable => self.trial.stable_step = Some(run.step()),
            Stability::Unstable => self.trial.first_candidate_step = run.step() + 1,
            Stability::Undecided => {}
        }
        Ok(decision.stability)
    }

    fn describe_undecided(&self, step: u128) -> String {
        let lower_bound = format_grouped(self.trial.first_candidate_step);
        let known = match self.trial.stable_step {
            Some(upper_bound) => format!("from {lower_bound} to {}", format_grouped(upper_bound)),
            None => format!("at least {lower_bound}, and may be infinite"),
        };
        format!(
            "it cannot be decided whether the term can still end at step {}, since too many configurations are reachable. \
             The stabilization time is {known}. Use a smaller graph or smaller parameters, or measure convergence",
            format_grouped(step)
        )
    }
}
