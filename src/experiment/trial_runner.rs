//! Runs one trial: a run with a seed of its own, up to the step that is measured.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::stabilization::StabilizationSearch;
use super::{Measure, Outcome, Status};
use crate::graph::{DiameterSearch, Generator, Population};
use crate::language::Program;
use crate::limits::MAX_COUNT;
use crate::protocol::{GraphMetrics, Parameters, TheoremBound};
use crate::rng::mix_bits;
use crate::scenario::{Scenario, ScenarioError, Settings};
use crate::simulation::{Engine, Milestone, ReusableSimulation, StopCondition, StopReason, WorkLimit};
use crate::statistics::Bounds;

/// The work of one call of `TrialRunner::advance`, in steps. It is fixed, since it decides the step at which a
/// trial reaches the work limit.
pub(super) const SLICE_WORK: u64 = 1 << 20;
/// The arcs that the search for the diameter may follow. The diameter only labels a point.
const DIAMETER_BUDGET: u64 = 2_000_000;
/// Seeds stay below 10^15, so that a spreadsheet keeps every digit.
const SEED_BITS: u32 = 49;
/// The cost of resetting a run, in steps: a fixed part, and a part for each agent.
const RESET_WORK: u64 = 100;
const RESET_WORK_PER_AGENT: u64 = 4;

/// Returns the seed of `trial`, counted from 0, of a scenario with `scenario_seed`.
///
/// Scenarios with different seeds share no trial, except by rare chance.
pub fn compute_trial_seed(scenario_seed: u64, trial: u32) -> u64 {
    mix_bits(scenario_seed).wrapping_add(trial.into()) & ((1 << SEED_BITS) - 1)
}

/// Returns the work of resetting a run with `node_count` agents, in steps.
pub(super) fn compute_reset_work(node_count: u32) -> u64 {
    RESET_WORK + RESET_WORK_PER_AGENT * u64::from(node_count)
}

/// What is known of a point once its graph is built, without any trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PointMetadata {
    /// The size, degree and diameter of its graph.
    pub metrics: GraphMetrics,
    /// The name and the value of every parameter.
    pub parameters: Vec<(String, u128)>,
    /// Whether an assumption of the protocol's theorem is known to fail.
    pub is_outside_theorem: bool,
    /// The theorem's bound on the measured time, if the protocol has one.
    pub bound: Option<TheoremBound>,
    /// The number of its events, which lacks those of agents that were removed from the graph.
    pub event_count: usize,
}

/// A scenario that is set up for any of its trials.
pub struct TrialRunner {
    population: Arc<Population>,
    known_diameter: Option<u32>,
    settings: Settings,
    parameters: Parameters,
    measure: Measure,
    max_steps: Option<u128>,
    /// What a trial runs to first, unless that is `max_steps`.
    first_milestone: Option<Milestone>,
    simulation: ReusableSimulation,
    /// What runs the trials, if they measure the stabilization time.
    stabilization: Option<StabilizationSearch>,
    /// The index of the current trial.
    trial: u32,
    /// The first safe step of the current trial, once a holding time is being measured.
    safe_step: Option<u128>,
}

impl TrialRunner {
    /// Builds the graph and sets up the run. Takes O(n + m).
    ///
    /// A trial ends at step `max_steps`, or without one at the default work limit.
    pub fn new(
        scenario: &Scenario,
        measure: Measure,
        max_steps: Option<u128>,
    ) -> Result<Self, ScenarioError> {
        let population = scenario.graph.build_connected()?;
        let settings = scenario.settings.clone();
        let program = &settings.protocol.definition().program;
        let first_milestone = choose_first_milestone(&measure, program, max_steps);
        let mut config = settings.to_simulation_config(&population)?;
        config.observation.watched_predicates = first_milestone.map_or(0, Milestone::to_predicate_mask);
        let mut simulation = ReusableSimulation::new(&config)?;
        let plot_names = simulation.simulation_mut().engine().list_plot_names();
        measure
            .check_applicable(program, &plot_names, max_steps.is_some())
            .map_err(|cause| ScenarioError::for_field("measure", cause))?;
        let parameters = config.parameters;
        let mut stabilization = None;
        if measure == Measure::Stabilization {
            stabilization = Some(StabilizationSearch::new(scenario, population.clone(), max_steps)?);
        }
        Ok(Self {
            population,
            known_diameter: scenario.graph.as_generator().and_then(Generator::get_known_diameter),
            settings,
            parameters,
            measure,
            max_steps,
            first_milestone,
            simulation,
            stabilization,
            trial: 0,
            safe_step: None,
        })
    }

    /// Computes the metadata of the scenario, with a search for the diameter of about 10 ms at most.
    pub fn compute_metadata(&self) -> PointMetadata {
        let graph = &self.population.graph;
        let diameter = match self.known_diameter {
            Some(diameter) => Bounds::from_exact(diameter),
            None => {
                let mut search = DiameterSearch::new(graph);
                search.advance(DIAMETER_BUDGET);
                search.bounds()
            }
        };
        let metrics = GraphMetrics { diameter_bounds: diameter, ..GraphMetrics::from_graph(graph) };
        let protocol = &self.settings.protocol;
        let assumptions = protocol.check_assumptions(&self.parameters, &metrics);
        let bounds = protocol.compute_theorem_bounds(&self.parameters, &metrics);
        let bound = match self.measure {
            Measure::Convergence => bounds.convergence,
            Measure::Holding => bounds.holding,
            _ => None,
        };
        let parameters = self.parameters.as_slice().iter();
        PointMetadata {
            metrics,
            parameters: parameters.map(|parameter| (parameter.name.to_string(), parameter.value)).collect(),
            is_outside_theorem: assumptions.iter().any(|assumption| assumption.holds == Some(false)),
            bound,
            event_count: self.settings.events.len(),
        }
    }

    /// Returns the index of the trial that was last begun.
    pub(super) fn trial(&self) -> u32 {
        self.trial
    }

    /// Resets the run to step 0 of `trial`, counted from 0.
    pub fn begin_trial(&mut self, trial: u32) -> Result<(), ScenarioError> {
        self.trial = trial;
        self.safe_step = None;
        let seed = compute_trial_seed(self.settings.seed, trial);
        if let Some(search) = &mut self.stabilization {
            search.begin_trial(seed);
        }
        Ok(self.simulation.restart(seed)?)
    }

    /// Runs the current trial for a few milliseconds at most, or for one decision of stability. Returns its outcome once
    /// it has ended.
    ///
    /// Fails if the protocol has a runtime error, or if stability cannot be decided.
    pub fn advance(&mut self) -> Result<Option<Outcome>, ScenarioError> {
        if let Some(search) = &mut self.stabilization {
            return search.advance(&mut self.simulation).map_err(|cause| self.report_failure(&cause));
        }
        let run = self.simulation.simulation_mut();
        loop {
            let budget = if self.max_steps.is_some() {
                SLICE_WORK
            } else {
                SLICE_WORK.min(WorkLimit::compute_remaining_budget(run))
            };
            let milestone =
                if self.safe_step.is_some() { Some(Milestone::SafeTermEnded) } else { self.first_milestone };
            let goal = StopCondition { step: self.max_steps.unwrap_or(MAX_COUNT), milestone };
            let is_reached = match run.advance(goal, budget) {
                None if budget > 0 => return Ok(None),
                Some(StopReason::Failed) => {
                    let cause = run.failure().map(|failure| failure.to_string()).unwrap_or_default();
                    return Err(self.report_failure(&cause));
                }
                stop => matches!(stop, Some(StopReason::Milestone(_))),
            };
            let step = run.step();
            let status = if is_reached { Status::Finished } else { Status::Censored };
            let (status, start_step) = match (&self.measure, self.safe_step) {
                (Measure::Convergence | Measure::First(_), _) => (status, 0),
                (Measure::FinalCondition(name) | Measure::FinalValue(name), _)
                    if is_reached || milestone.is_none() =>
                {
                    let Some(value) = evaluate_observable(run.engine(), name) else {
                        return Err(
                            self.report_failure(&format!("the plot `{name}` has no value at step {step}"))
                        );
                    };
                    return Ok(Some(Outcome {
                        value: Some(value),
                        ..Outcome::from_time(Status::Finished, step)
                    }));
                }
                (Measure::Holding, Some(safe_step)) => (status, safe_step),
                _ if !is_reached => (Status::NeverSafe, step),
                // An event can end the term at the very step that made it safe.
                _ if run.terms().current.is_none_or(|term| term.safe_step.is_none()) => {
                    (Status::Finished, step)
                }
                _ => {
                    self.safe_step = Some(step);
                    continue;
                }
            };
            return Ok(Some(Outcome { status, start_step, steps: step - start_step, value: None }));
        }
    }

    /// Returns the error of the current trial, which has `cause`.
    fn report_failure(&self, cause: &str) -> ScenarioError {
        let seed = compute_trial_seed(self.settings.seed, self.trial);
        ScenarioError::new(format!("in trial {}, with seed={seed}, {cause}", self.trial + 1))
    }

    /// Returns the work of the current trial so far, in steps. It does not depend on earlier trials.
    pub fn get_work(&self) -> u64 {
        let extra_work = self.stabilization.as_ref().map_or(0, StabilizationSearch::extra_work);
        compute_reset_work(self.population.graph.node_count()) + self.simulation.work() + extra_work
    }
}

/// Returns what a trial of `measure` under `program` runs to first, unless that is the step `max_steps`.
fn choose_first_milestone(
    measure: &Measure,
    program: &Program,
    max_steps: Option<u128>,
) -> Option<Milestone> {
    match measure {
        Measure::First(name) => Some(Milestone::PredicateHolds(program.find_predicate(name)? as u8)),
        Measure::FinalCondition(_) | Measure::FinalValue(_) if max_steps.is_some() => None,
        _ => Some(Milestone::Safe),
    }
}

/// Returns 1 or 0 for the predicate called `name`, or else the value of that plot, unless it has none. Takes O(n).
fn evaluate_observable(engine: &Engine, name: &str) -> Option<f64> {
    if let Some(index) = engine.syntax_tree().find_predicate(name) {
        return Some((engine.evaluate_predicates() >> index & 1).into());
    }
    let index = engine.list_plot_names().iter().position(|&other| other == name)?;
    Some(engine.evaluate_plots()[index]).filter(|value| value.is_finite())
}
