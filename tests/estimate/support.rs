//! Builds scenarios, and runs the estimator or direct trials on them.

use std::sync::Arc;

use serde_json::json;
use tenure::estimate::{Estimator, Log10Interval, Report};
use tenure::experiment::{Measure, Summary, TrialRunner};
use tenure::graph::{Agent, Pair};
use tenure::protocol::StartPreset;
use tenure::scenario::{GraphSource, Scenario};
use tenure::simulation::Start;

use crate::common::parse_json_scenario;

pub fn create_scenario(edges: &[Pair], tmax: u32) -> Scenario {
    let graph = json!({ "nodes": edges.as_flattened().iter().max().unwrap() + 1, "edges": edges });
    parse_json_scenario(&json!({ "version": 1, "graph": graph, "parameters": { "tmax": tmax } }))
}

pub fn list_ring_edges(node_count: u32) -> Vec<Pair> {
    (0..node_count).map(|agent| [agent, (agent + 1) % node_count]).collect()
}

pub fn list_clique_edges(agents: std::ops::Range<u32>) -> Vec<Pair> {
    agents.clone().flat_map(|first| (first + 1..agents.end).map(move |second| [first, second])).collect()
}

/// Returns the scenario with the identifiers of agent 0 and `leader` exchanged.
pub fn choose_leader(scenario: &Scenario, leader: Agent) -> Scenario {
    let mut population = scenario.graph.clone().into_population().unwrap();
    let mut ids = population.collect_ids();
    ids.swap(0, leader as usize);
    population.ids = Some(ids);
    Scenario { graph: GraphSource::Explicit(Arc::new(population)), settings: scenario.settings.clone() }
}

pub fn create_estimator(scenario: &Scenario) -> Estimator {
    Estimator::new(Arc::new(scenario.graph.clone().into_population().unwrap()), &scenario.settings).unwrap()
}

pub fn run_until(mut estimator: Estimator, is_finished: impl Fn(&Report) -> bool) -> Report {
    while !estimator.advance(1_000_000) && !is_finished(&estimator.report()) {}
    estimator.report()
}

/// Estimates the holding time of the scenario's own leader.
pub fn estimate_holding(scenario: &Scenario) -> Report {
    run_until(create_estimator(scenario), |report| report.is_settled)
}

pub fn get_interval(report: &Report) -> Log10Interval {
    report.holding.interval().unwrap_or_else(|| panic!("no estimate: {report:?}"))
}

/// Runs trials on the engine: of holding from the `safe` start, or of convergence from the `random` one.
pub fn run_trials(scenario: &Scenario, measure: Measure, trial_count: u32) -> Summary {
    let mut scenario = scenario.clone();
    scenario.settings.start =
        Start::Preset(if measure == Measure::Holding { StartPreset::Safe } else { StartPreset::Random });
    let mut runner = TrialRunner::new(&scenario, measure.clone(), None).unwrap();
    let run_trial = |index| {
        runner.begin_trial(index).unwrap();
        std::iter::repeat_with(|| runner.advance().unwrap()).flatten().next().unwrap()
    };
    Summary::from_slice(&measure, &(0..trial_count).map(run_trial).collect::<Vec<_>>())
}

/// Returns the log₁₀ of the mean holding time in direct trials.
pub fn simulate_holding(scenario: &Scenario, trial_count: u32) -> f64 {
    run_trials(scenario, Measure::Holding, trial_count).mean.unwrap().log10()
}
