//! Helpers that several test binaries share. Each binary uses only some of them.
#![allow(dead_code)]

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tenure::graph::{Generator, Graph};
use tenure::scenario::{Link, Scenario};
use tenure::simulation::Simulation;

/// Returns a proptest configuration that runs `cases` cases from a fixed seed.
pub fn create_proptest_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2014), failure_persistence: None, ..Config::default() }
}

/// Builds the graph of a `generator` such as `ring:12`.
pub fn build_graph(generator: &str) -> Graph {
    generator.parse::<Generator>().unwrap().build().unwrap().graph
}

/// Returns the scenario of `link`, and lets its protocol be compiled. Panics if `link` has errors or no graph.
pub fn unwrap_scenario(link: Link) -> Scenario {
    tenure::cli::register_wasm_runtime();
    assert_eq!(link.errors, []);
    Scenario { graph: link.graph.unwrap(), settings: link.settings }
}

/// Parses a link's `fragment`, such as `graph=ring:12&seed=3`. Panics if it has errors or no graph.
pub fn parse_link_scenario(fragment: &str) -> Scenario {
    unwrap_scenario(Link::parse(fragment))
}

/// Parses `json` as a scenario file. Panics if it is invalid.
pub fn parse_json_scenario(json: &Value) -> Scenario {
    tenure::cli::register_wasm_runtime();
    Scenario::from_json(json.to_string().as_bytes(), None).unwrap()
}

/// Parses each line of `text` as one JSON value.
pub fn parse_json_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

/// Returns the values of each agent's variables, indexed by agent and then by variable.
pub fn collect_states(simulation: &Simulation) -> Vec<Vec<i128>> {
    (0..simulation.node_count()).map(|agent| simulation.get_values(agent)).collect()
}

/// Returns the mean of `values` and the standard error of that mean.
pub fn compute_mean_and_standard_error(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, (variance / count).sqrt())
}
