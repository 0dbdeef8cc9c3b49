//! Simulates one scenario with many seeds, without the cost of setting it up for each.

use super::config::{ConfigError, SimulationConfig};
use super::engine::Engine;
use super::recorder::Recorder;
use super::start::Start;
use super::state::Simulation;

/// No skip is attempted before this step, because an attempt costs as much as a few hundred steps.
const FIRST_SKIP_STEP: u128 = 4096;

/// A simulation that keeps its term statistics but no history or log, and can be restarted with another seed.
pub struct ReusableSimulation {
    simulation: Simulation,
    origin: Origin,
}

/// What a restart goes back to.
enum Origin {
    /// The engine at step 0, which is the same for every seed.
    Engine(Box<Engine>),
    /// A start that depends on the seed.
    RandomStart(Start),
}

impl ReusableSimulation {
    /// Validates `config` and allocates the simulation. Call [`Self::restart`] before advancing it.
    pub fn new(config: &SimulationConfig) -> Result<Self, ConfigError> {
        let simulation = Simulation::new_unstarted(config)?;
        let origin = if config.start.is_random(&config.protocol.definition().program) {
            Origin::RandomStart(config.start.clone())
        } else {
            Origin::Engine(Box::new(simulation.engine.clone()))
        };
        Ok(Self { simulation, origin })
    }

    /// Makes the configuration that `start` has for `seed` the start for every seed. The protocol must define the name
    /// of `start`, if it has one. Call [`Self::restart`] before advancing it.
    pub(crate) fn replace_start(&mut self, start: &Start, seed: u64) -> Result<(), ConfigError> {
        let engine = &mut self.simulation.engine;
        engine.restart(start, seed)?;
        match &mut self.origin {
            Origin::Engine(origin) => (**origin).clone_from(engine),
            Origin::RandomStart(_) => self.origin = Origin::Engine(Box::new(engine.clone())),
        }
        Ok(())
    }

    /// Goes to step 0 with `seed`. Earlier runs have no effect on this one, not even on its work.
    pub fn restart(&mut self, seed: u64) -> Result<(), ConfigError> {
        let simulation = &mut self.simulation;
        match &self.origin {
            Origin::Engine(engine) => simulation.engine.clone_from(engine),
            Origin::RandomStart(start) => simulation.engine.restart(start, seed)?,
        }
        simulation.seed = seed;
        simulation.step = 0;
        simulation.skipped_steps = 0;
        simulation.work = 0;
        simulation.applied_event_count = 0;
        simulation.recorder = Recorder::without_history();
        for coin in &mut simulation.coins {
            coin.reseed(seed);
        }
        simulation.scheduler.reseed(seed);
        simulation.synchronize_with_engine();
        simulation.skipper.reset(FIRST_SKIP_STEP);
        simulation.enter_current_step();
        Ok(())
    }

    /// The [work](Simulation::work) since the last restart.
    pub fn work(&self) -> u64 {
        self.simulation.work
    }

    /// The simulation of the current seed.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}
