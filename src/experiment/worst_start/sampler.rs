//! Runs the trials of candidates, and accounts for their work.

use std::ops::Range;

use super::candidate::Candidate;
use super::report::StartResult;
use super::stuck_proof::StuckProof;
use crate::experiment::trial_runner::{SLICE_WORK, compute_reset_work};
use crate::experiment::{Outcome, Status, compute_trial_seed};
use crate::graph::Population;
use crate::protocol::BoundProgram;
use crate::simulation::{Milestone, ReusableSimulation, Start, StopCondition, StopReason};
use crate::work::WorkMeter;

/// The cost of generating and loading a candidate, in steps: a fixed part, and a part for each agent.
const LOAD_WORK: u64 = 10_000;
const LOAD_WORK_PER_AGENT: u64 = 200;
/// A trial is suspected of being stuck once its work exceeds this, and [`PROOF_BACKOFF_FACTOR`] times that of every
/// trial that has converged.
const MIN_SUSPECT_WORK: u64 = 100_000;
/// After a failed proof, the next is attempted when the trial's work has grown by this factor.
const PROOF_BACKOFF_FACTOR: u64 = 4;
/// The most work of one proof, which cannot be suspended.
const MAX_PROOF_WORK: u64 = 20_000_000;

/// A start, with what is known about it.
pub(super) struct Finding {
    pub candidate: Candidate,
    /// The seed of the trial that gave the result, or of the measurement.
    pub seed: u64,
    pub result: StartResult,
}

/// The result of any part of the search that runs trials. An `Err` ends the search early, with a start that is
/// proved stuck or has a runtime error.
pub(super) type SamplingResult<T> = Result<T, Box<Finding>>;

/// Runs trials from any start on one simulation.
pub(super) struct Sampler<'a> {
    bound: &'a BoundProgram,
    population: &'a Population,
    meter: &'a WorkMeter,
    simulation: ReusableSimulation,
    /// Trial k has the seed that it has in an experiment with this seed.
    pub base_seed: u64,
    /// The work at which a trial is censored.
    pub trial_work_limit: u64,
    /// The number of trials so far.
    pub trial_count: u64,
    /// The most work that a trial has needed to converge.
    max_finished_work: u64,
    /// The last configuration of the latest censored trial. It may be stuck where its start is so only by chance.
    pub censored_configuration: Option<Candidate>,
    /// The decrements until a timeout at the end of the latest censored trial, if its timers were counting down.
    pub timeout_distance: Option<u128>,
    /// The number of trials so far that were censored.
    pub censored_count: u64,
}

impl<'a> Sampler<'a> {
    /// Creates a sampler on `simulation`, which must be of `bound` and `population`, and have no events.
    pub fn new(
        bound: &'a BoundProgram,
        population: &'a Population,
        simulation: ReusableSimulation,
        meter: &'a WorkMeter,
    ) -> Self {
        Self {
            bound,
            population,
            meter,
            simulation,
            base_seed: 0,
            trial_work_limit: u64::MAX,
            trial_count: 0,
            max_finished_work: 0,
            censored_configuration: None,
            timeout_distance: None,
            censored_count: 0,
        }
    }

    /// Returns the work of the whole search so far.
    pub fn get_spent_work(&self) -> u64 {
        self.meter.spent()
    }

    /// Returns the work that [`Self::load_candidate`] accounts for.
    pub fn compute_load_work(&self) -> u64 {
        LOAD_WORK
            + LOAD_WORK_PER_AGENT * u64::from(self.bound.node_count)
            + self.population.graph.listed_edges().len() as u64
    }

    /// Returns the configuration of `start` for `seed`, or `None` if the protocol cannot create it.
    pub fn realize_start(&mut self, start: &Start, seed: u64) -> Option<Candidate> {
        self.simulation.replace_start(start, seed).ok()?;
        let mut candidate = Candidate::from_simulation(self.simulation.simulation_mut());
        candidate.name =
            start.name().filter(|name| !self.bound.program().is_start_random(name)).map(str::to_owned);
        Some(candidate)
    }

    /// Makes `candidate` the start of the following trials.
    pub async fn load_candidate(&mut self, candidate: &Candidate) -> SamplingResult<()> {
        let start = candidate.to_start(&self.bound.variables);
        if let Err(error) = self.simulation.replace_start(&start, self.base_seed) {
            return Err(create_failure(candidate, self.base_seed, error.to_string()));
        }
        self.meter.spend(self.compute_load_work()).await;
        Ok(())
    }

    /// Loads `candidate`, and returns the sum of the steps of its `trials`.
    pub async fn sum_steps(&mut self, candidate: &Candidate, trials: Range<u32>) -> SamplingResult<f64> {
        self.load_candidate(candidate).await?;
        let mut total_steps = 0.0;
        for trial in trials {
            total_steps += self.estimate_steps(candidate, trial).await?;
        }
        Ok(total_steps)
    }

    /// Runs `trial` of the loaded `candidate`, and returns its steps. If it is censored during a countdown, they
    /// include n/2 for each remaining decrement, in which every agent interacts about once.
    pub async fn estimate_steps(&mut self, candidate: &Candidate, trial: u32) -> SamplingResult<f64> {
        let outcome = self.run_trial(candidate, trial).await?;
        let mut steps = outcome.steps as f64;
        if outcome.status == Status::Censored
            && let Some(distance) = self.timeout_distance
        {
            steps += distance as f64 * f64::from(self.bound.node_count) / 2.0;
        }
        Ok(steps)
    }

    /// Runs `trial` of `candidate`, which must be loaded, until it converges or is censored.
    pub async fn run_trial(&mut self, candidate: &Candidate, trial: u32) -> SamplingResult<Outcome> {
        let seed = compute_trial_seed(self.base_seed, trial);
        self.simulation.restart(seed).map_err(|error| create_failure(candidate, seed, error.to_string()))?;
        self.trial_count += 1;
        self.meter.spend(compute_reset_work(self.bound.node_count)).await;
        let mut proof_due_work = MIN_SUSPECT_WORK.max(PROOF_BACKOFF_FACTOR * self.max_finished_work);
        loop {
            let run = self.simulation.simulation_mut();
            let previous_work = run.work();
            let budget = SLICE_WORK.min(proof_due_work.min(self.trial_work_limit) - previous_work);
            let stop = run.advance(StopCondition::at_milestone(Milestone::Safe), budget);
            let work = run.work();
            let steps = run.step();
            self.meter.spend(work - previous_work).await;
            if let Some(failure) = run.failure() {
                return Err(create_failure(candidate, seed, failure.to_string()));
            }
            if let Some(StopReason::Milestone(_)) = stop {
                self.max_finished_work = self.max_finished_work.max(work);
                return Ok(Outcome::from_time(Status::Finished, steps));
            }
            let is_censored = stop.is_some() || work >= self.trial_work_limit;
            if is_censored || work >= proof_due_work {
                let current = Candidate::from_simulation(run);
                self.attempt_stuck_proof(candidate, &current, seed, work).await?;
                if is_censored {
                    self.timeout_distance = self.simulation.simulation_mut().find_timeout_distance();
                    self.censored_count += 1;
                    self.censored_configuration = Some(current);
                    return Ok(Outcome::from_time(Status::Censored, steps));
                }
                proof_due_work = PROOF_BACKOFF_FACTOR * work;
            }
        }
    }

    /// Ends the search if `current`, which a trial from `start` reached with `trial_work`, is proved stuck. It reports
    /// `start` if that is proved stuck too.
    async fn attempt_stuck_proof(
        &self,
        start: &Candidate,
        current: &Candidate,
        seed: u64,
        trial_work: u64,
    ) -> SamplingResult<()> {
        let work_limit = trial_work.clamp(MIN_SUSPECT_WORK, MAX_PROOF_WORK);
        let mut finding = None;
        for candidate in [current, start] {
            let mut proof = StuckProof::new(self.bound, self.population, candidate, work_limit);
            let reason = proof.find_reason();
            self.meter.spend(proof.work).await;
            let Some(reason) = reason else { break };
            let result = StartResult::ProvedStuck(reason);
            finding = Some(Box::new(Finding { candidate: candidate.clone(), seed, result }));
        }
        finding.map_or(Ok(()), Err)
    }
}

fn create_failure(candidate: &Candidate, seed: u64, message: String) -> Box<Finding> {
    Box::new(Finding { candidate: candidate.clone(), seed, result: StartResult::RuntimeError(message) })
}
