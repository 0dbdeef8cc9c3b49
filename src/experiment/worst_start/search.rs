//! The phases of the search: the baseline starts, hill climbing with restarts, and the measurement of the winner.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::candidate::Candidate;
use super::generator::CandidateGenerator;
use super::report::{StartResult, WorstStartReport};
use super::sampler::{Finding, Sampler, SamplingResult};
use crate::experiment::{Measure, Summary};
use crate::number_format::format_grouped;
use crate::protocol::StartPreset;
use crate::scenario::{Scenario, ScenarioError};
use crate::simulation::{ReusableSimulation, Start};
use crate::work::Task;

/// The limits on a budget.
const MIN_BUDGET: u64 = 1_000_000;
const MAX_BUDGET: u64 = 10u64.pow(15);
/// The most agents. A search keeps dozens of configurations, and its result lists every agent's state.
const MAX_NODE_COUNT: u32 = 100_000;
/// The most values in the candidates of one race, which take 16 bytes each.
const MAX_RACE_VALUE_COUNT: usize = 1 << 22;

/// The race of the baselines may take the budget divided by this,
const BASELINE_DIVISOR: u64 = 4;
/// and one of its trials, or of any other race, the budget divided by this.
const TRIAL_LIMIT_DIVISOR: u64 = 50;
/// The measurement of the winner is reserved the budget divided by this.
const MEASUREMENT_DIVISOR: u64 = 4;
/// The range of the number of trials in the measurement.
const MIN_MEASURED_COUNT: u32 = 4;
const MAX_MEASURED_COUNT: u32 = 100_000;

/// The range of the number of candidates in a race.
const MIN_RACE_SIZE: u64 = 8;
const MAX_RACE_SIZE: u64 = 48;
/// A race has the budget for this many trials for each of its candidates,
const MIN_TRIALS_PER_CANDIDATE: u64 = 16;
/// or for up to this many if [`TARGET_RACE_COUNT`] races still fit in the budget.
const MAX_TRIALS_PER_CANDIDATE: u64 = 4000;
const TARGET_RACE_COUNT: u64 = 150;
/// A climb ends after this many consecutive races without a slower start,
const MAX_FAILED_RACE_COUNT: u32 = 4;
/// and the search after this many consecutive climbs without one.
const MAX_FAILED_CLIMB_COUNT: u32 = 12;

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchProgress {
    /// The share of the budget that is spent, from 0 to 1.
    pub fraction: f64,
    /// The number of starts that have been generated.
    pub candidate_count: u64,
}

/// A search in progress. Its result is a function of the scenario and the budget alone.
///
/// ```
/// use tenure::experiment::WorstStartSearch;
/// use tenure::scenario::Scenario;
///
/// let scenario = Scenario::from_json(br#"{"protocol": "elimination", "graph": "ring:20"}"#, None)?;
/// let mut search = WorstStartSearch::new(&scenario, 10_000_000)?;
/// let report = search.advance(u64::MAX).expect("the search has finished");
/// assert!(report.is_stuck());
/// # Ok::<(), tenure::scenario::ScenarioError>(())
/// ```
pub struct WorstStartSearch {
    task: Task,
    budget: u64,
    output: Rc<RefCell<SearchOutput>>,
}

/// What the task shares with its owner.
#[derive(Default)]
struct SearchOutput {
    progress: SearchProgress,
    report: Option<WorstStartReport>,
}

impl WorstStartSearch {
    /// Prepares a search with about `budget` steps of work. The events of `scenario` are ignored, and its start is one
    /// of the candidates. Takes O(n log n + m).
    pub fn new(scenario: &Scenario, budget: u64) -> Result<Self, ScenarioError> {
        scenario.settings.require_specification()?;
        check_limits(scenario, budget)?;
        let mut scenario = scenario.clone();
        scenario.settings.events.clear();
        scenario.settings.demonstration = None;
        // The protocol may be unable to create a named start. It can always create the random one, to set up the engine.
        let mut starts: Vec<Start> =
            scenario.settings.protocol.list_start_names().into_iter().map(Start::from_name).collect();
        match scenario.settings.start {
            Start::States(_) => starts.push(scenario.settings.start.clone()),
            _ => scenario.settings.start = Start::Preset(StartPreset::Random),
        }
        let population = scenario.graph.build_connected()?;
        let config = scenario.settings.to_simulation_config(&population)?;
        let simulation = ReusableSimulation::new(&config)?;
        let bound = scenario.settings.bind_program(&population)?;

        let output = Rc::new(RefCell::new(SearchOutput::default()));
        let task_output = output.clone();
        let task = Task::new(async move |meter| {
            let mut sampler = Sampler::new(&bound, &population, simulation, &meter);
            let seed = scenario.settings.seed;
            let declared = starts.iter().filter_map(|start| sampler.realize_start(start, seed)).collect();
            let generator = CandidateGenerator::new(&bound, &population, declared, seed);
            let mut search = Search {
                sampler,
                generator,
                budget,
                trial_work: 0,
                comparison_budget: 0,
                output: &task_output,
            };
            let winner = search.find_winner(seed).await.unwrap_or_else(|finding| *finding);

            scenario.settings.start = winner.candidate.to_start(&bound.variables);
            if let StartResult::RuntimeError(_) = winner.result {
                scenario.settings.seed = winner.seed;
            }
            let mut output = task_output.borrow_mut();
            output.report = Some(WorstStartReport {
                scenario,
                result: winner.result,
                candidate_count: output.progress.candidate_count,
                trial_count: search.sampler.trial_count,
                censored_count: search.sampler.censored_count,
            });
        });
        Ok(Self { task, budget, output })
    }

    /// Does about `work` steps of work. Returns the report once the search has finished, after which it must be dropped.
    pub fn advance(&mut self, work: u64) -> Option<WorstStartReport> {
        self.task.advance(work);
        self.output.borrow_mut().report.take()
    }

    /// Returns how far it has come. It may finish before the budget is spent.
    pub fn get_progress(&self) -> SearchProgress {
        let fraction = (self.task.get_spent_work() as f64 / self.budget as f64).min(1.0);
        SearchProgress { fraction, ..self.output.borrow().progress }
    }
}

fn check_limits(scenario: &Scenario, budget: u64) -> Result<(), ScenarioError> {
    if !(MIN_BUDGET..=MAX_BUDGET).contains(&budget) {
        return Err(ScenarioError::for_field("budget", "it must be from 10^6 to 10^15 steps"));
    }
    let node_count = scenario.graph.node_count();
    if node_count > MAX_NODE_COUNT {
        let [actual, limit] = [node_count, MAX_NODE_COUNT].map(|count| format_grouped(count.into()));
        let message =
            format!("it has {actual} agents, and the search for the worst start takes at most {limit}");
        return Err(ScenarioError::for_field("graph", message));
    }
    Ok(())
}

/// The state of the task.
struct Search<'a> {
    sampler: Sampler<'a>,
    generator: CandidateGenerator<'a>,
    budget: u64,
    /// The mean work of a trial in the latest comparison.
    trial_work: u64,
    /// The work of a comparison of two candidates, which is half that of the latest race.
    comparison_budget: u64,
    output: &'a RefCell<SearchOutput>,
}

impl Search<'_> {
    /// Runs every phase. The measurement has the seeds of an experiment with `seed`, which the other phases never use.
    async fn find_winner(&mut self, seed: u64) -> SamplingResult<Finding> {
        self.sampler.base_seed = !seed;
        self.sampler.trial_work_limit = self.budget / TRIAL_LIMIT_DIVISOR;
        let baselines = self.generator.list_baselines();
        self.output.borrow_mut().progress.candidate_count = baselines.len() as u64;
        let race_budget = self.budget / BASELINE_DIVISOR;
        let mut champion = self.sampler.race_candidates(baselines, race_budget).await?;
        self.trial_work = self.sampler.get_spent_work() / self.sampler.trial_count;

        // The first climb begins at the slowest baseline, and each other at the slowest of some regular starts.
        let mut origin = champion.clone();
        let mut failed_climb_count = 0;
        while failed_climb_count < MAX_FAILED_CLIMB_COUNT && self.plan_race().is_some() {
            let local_maximum = self.climb_from(origin).await?;
            failed_climb_count += 1;
            if self.challenge_incumbent(&mut champion, local_maximum).await? {
                failed_climb_count = 0;
            }
            let Some(next_origin) = self.race_new_candidates(None).await? else { break };
            origin = next_origin;
            self.challenge_incumbent(&mut champion, origin.clone()).await?;
        }
        let result = self.measure_candidate(&champion, seed).await?;
        Ok(Finding { candidate: champion, seed, result })
    }

    /// Replaces `current` with slower mutations until none is found, and returns the last.
    async fn climb_from(&mut self, mut current: Candidate) -> SamplingResult<Candidate> {
        let mut failed_race_count = 0;
        while failed_race_count < MAX_FAILED_RACE_COUNT
            && let Some(challenger) = self.race_new_candidates(Some(&current)).await?
        {
            let is_replaced = self.challenge_incumbent(&mut current, challenger).await?;
            failed_race_count = if is_replaced { 0 } else { failed_race_count + 1 };
        }
        Ok(current)
    }

    /// Returns the size and the budget of the next race, or `None` if the remaining work does not suffice for one.
    fn plan_race(&self) -> Option<RacePlan> {
        let search_budget = self.budget - self.budget / MEASUREMENT_DIVISOR;
        // A race is followed by a comparison with half of its budget.
        let available = search_budget.saturating_sub(self.sampler.get_spent_work()) * 2 / 3;
        let load_work = 2 * self.sampler.compute_load_work();
        let min_candidate_work = MIN_TRIALS_PER_CANDIDATE * self.trial_work + load_work;
        let max_candidate_work = MAX_TRIALS_PER_CANDIDATE * self.trial_work + load_work;
        let budget = (search_budget / TARGET_RACE_COUNT)
            .clamp(MIN_RACE_SIZE * min_candidate_work, MAX_RACE_SIZE * max_candidate_work);
        let bound = self.generator.bound;
        let memory_limit = MAX_RACE_VALUE_COUNT / (bound.node_count as usize * bound.variables.len());
        let size = ((budget / min_candidate_work).min(MAX_RACE_SIZE) as usize).min(memory_limit.max(2));
        (budget <= available).then_some(RacePlan { size, budget })
    }

    /// Returns the slowest of some mutations of `parent`, or of some regular starts if there is no parent. Returns
    /// `None` if the remaining work does not suffice.
    async fn race_new_candidates(&mut self, parent: Option<&Candidate>) -> SamplingResult<Option<Candidate>> {
        let Some(plan) = self.plan_race() else { return Ok(None) };
        let mut candidates = Vec::from_iter(self.sampler.censored_configuration.take());
        for _ in 0..plan.size {
            let candidate = match parent {
                Some(parent) => self.generator.sample_mutation(parent),
                None => self.generator.sample_regular_start(),
            };
            if candidates.is_empty() || (parent != Some(&candidate) && !candidates.contains(&candidate)) {
                candidates.push(candidate);
            }
        }
        self.output.borrow_mut().progress.candidate_count += candidates.len() as u64;
        self.comparison_budget = plan.budget / 2;
        Ok(Some(self.sampler.race_candidates(candidates, plan.budget).await?))
    }

    /// Replaces `incumbent` with `challenger` if that is significantly slower, and returns whether it did.
    async fn challenge_incumbent(
        &mut self,
        incumbent: &mut Candidate,
        challenger: Candidate,
    ) -> SamplingResult<bool> {
        if challenger == *incumbent {
            return Ok(false);
        }
        let comparison = self.sampler.compare_pair(incumbent, &challenger, self.comparison_budget).await?;
        self.trial_work = comparison.trial_work;
        if comparison.is_challenger_slower {
            *incumbent = challenger;
        }
        Ok(comparison.is_challenger_slower)
    }

    /// Runs the trials of an experiment with `seed` from `candidate`, with the remaining budget.
    async fn measure_candidate(&mut self, candidate: &Candidate, seed: u64) -> SamplingResult<StartResult> {
        let sampler = &mut self.sampler;
        let budget =
            self.budget.saturating_sub(sampler.get_spent_work()).max(self.budget / MEASUREMENT_DIVISOR);
        let deadline = sampler.get_spent_work() + budget;
        sampler.base_seed = seed;
        sampler.trial_work_limit = budget / u64::from(MIN_MEASURED_COUNT);
        sampler.timeout_distance = None;
        sampler.load_candidate(candidate).await?;
        let mut outcomes = Vec::new();
        for trial in 0..MAX_MEASURED_COUNT {
            if trial >= MIN_MEASURED_COUNT && sampler.get_spent_work() >= deadline {
                break;
            }
            outcomes.push(sampler.run_trial(candidate, trial).await?);
        }
        let summary = Summary::from_slice(&Measure::Convergence, &outcomes);
        Ok(StartResult::Measured { summary, is_awaiting_timeout: sampler.timeout_distance.is_some() })
    }
}

/// The dimensions of one race.
struct RacePlan {
    /// The number of candidates.
    size: usize,
    /// The work, in steps.
    budget: u64,
}
