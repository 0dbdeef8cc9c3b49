//! Checks the simulation against reference values, the paper's definitions, and its own alternative code paths.
#![cfg(not(target_arch = "wasm32"))]

mod backends;
mod cliques;
#[path = "../common/mod.rs"]
mod common;
mod engine;
mod events;
mod generators;
mod links;
mod naive_engine;
mod pacer;
mod reference;
mod scenario;
mod scheduler;
mod skipping;
mod space_time;
mod stability;
mod strategies;
mod timeline;

use tenure::simulation::{Simulation, StopCondition};

use common::parse_link_scenario;

/// Returns the simulation of the link `fragment`, at step 0.
fn start_simulation(fragment: &str) -> Simulation {
    parse_link_scenario(fragment).create_run().unwrap()
}

/// Advances `simulation` to `step`, and asserts that it arrives.
fn advance_to(simulation: &mut Simulation, step: u128) {
    simulation.advance(StopCondition::at_step(step), u64::MAX);
    assert_eq!(simulation.step(), step);
}
