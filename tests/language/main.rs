//! The protocol language: its grammar, its backends, its static analysis, and the bundled library.
#![cfg(not(target_arch = "wasm32"))]

mod analysis;
#[path = "../common/mod.rs"]
mod common;
mod fuzz;
mod generator;
mod grammar;
mod interpreter;
mod library;
mod manual;
mod observables;
mod running;
mod soundness;
mod tabulated;
mod variants;

use tenure::protocol::ProtocolKind;
use tenure::scenario::{Link, Scenario, ScenarioError};
use tenure::simulation::{Simulation, StopCondition};

/// Returns the scenario of the link `fragment`, with `source` as its protocol if there is one.
fn create_scenario(source: Option<&str>, fragment: &str) -> Scenario {
    let protocol = source
        .map(|source| ProtocolKind::from_source(source).unwrap_or_else(|error| panic!("{error}\n{source}")));
    common::unwrap_scenario(Link::parse_with_protocol(fragment, protocol))
}

/// Returns the simulation of `source` with the link `fragment`, at step 0.
fn start_simulation(source: &str, fragment: &str) -> Simulation {
    create_scenario(Some(source), fragment).create_run().unwrap_or_else(|error| panic!("{error}\n{source}"))
}

/// Returns the first error message from parsing `source`, starting it, or running it for 10,000 steps.
fn find_error(source: &str, fragment: &str) -> Option<String> {
    let try_simulate = || -> Result<(), ScenarioError> {
        ProtocolKind::from_source(source)?;
        let mut simulation = create_scenario(Some(source), fragment).create_run()?;
        simulation.advance(StopCondition::at_step(10_000), u64::MAX);
        simulation.failure().map_or(Ok(()), |failure| Err(failure.into()))
    };
    try_simulate().err().map(|error| error.message)
}
