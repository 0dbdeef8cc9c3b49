//! Replays the window of a space-time diagram in slices of bounded work, and samples its columns.

use super::diagram::{Sample, SpaceTimeDiagram};
use super::plan::{SpaceTimeOptions, SpaceTimePlan};
use super::rows::RowOrder;
use super::window::choose_default_length;
use crate::graph::{Agent, Population};
use crate::simulation::advance::{StopCondition, StopReason};
use crate::simulation::config::{ConfigError, SimulationConfig};
use crate::simulation::recorder::Recorder;
use crate::simulation::state::Simulation;
use crate::simulation::timeline::Timeline;

/// The work of reading one cell, in steps.
const CELL_COST: u64 = 16;

/// Samples the diagrams of one timeline. It holds a second simulation, and at most 100,000 cells.
pub struct SpaceTimeSampler {
    replay: Simulation,
    default_window_length: u64,
    rows: RowOrder,
    /// The cells so far, column by column.
    samples: Vec<Sample>,
}

impl SpaceTimeSampler {
    /// Creates a sampler for `timeline`, which must have been created from `config`. Takes O(n log n + m).
    pub fn new(config: &SimulationConfig, timeline: &Timeline) -> Result<Self, ConfigError> {
        let mut replay = Simulation::new_unstarted(config)?;
        // An engine can restore only the checkpoints of its own loaded program.
        replay.engine = timeline.simulation.engine.clone();
        let rows = RowOrder::new(config.population, 0);
        let default_window_length = choose_default_length(replay.node_count, rows.max_distance());
        Ok(Self { replay, default_window_length, rows, samples: Vec::new() })
    }

    /// Returns the plan of the diagram with `options` at the current step of `simulation`. If that is playing,
    /// `previous` is the plan that it replaces.
    pub fn plan_diagram(
        &self,
        simulation: &Simulation,
        options: SpaceTimeOptions,
        previous: Option<SpaceTimePlan>,
    ) -> SpaceTimePlan {
        let window_length = options.window_length.unwrap_or(self.default_window_length);
        SpaceTimePlan::new(simulation, options.variable, window_length, previous)
    }

    /// Discards the samples, and goes to the last state of `timeline` before the window of `plan`.
    pub fn start(&mut self, plan: SpaceTimePlan, timeline: &Timeline) {
        let replay = &mut self.replay;
        replay.events.clone_from(&timeline.simulation.events);
        let checkpoint = timeline.get_checkpoint_before(plan.window.start);
        if (checkpoint.step..plan.window.start).contains(&timeline.simulation.step) {
            replay.restore_checkpoint(&timeline.simulation.copy_state());
        } else {
            replay.restore_checkpoint(checkpoint);
        }
        replay.recorder = Recorder { state: replay.recorder.state, ..Recorder::without_history() };
        self.samples.clear();
    }

    /// Spends about `budget` on `plan`, which must have been started, and returns whether more remains.
    pub fn advance(&mut self, plan: SpaceTimePlan, population: &Population, budget: u64) -> bool {
        let work_limit = self.replay.work.saturating_add(budget);
        let mut values = vec![0; self.replay.engine.variables().len()];
        for column in self.samples.len() / self.rows.agents.len()..plan.window.column_count as usize {
            let condition = StopCondition::at_step(plan.window.get_column_step(column));
            match self.replay.advance(condition, work_limit.saturating_sub(self.replay.work)) {
                None => return true,
                Some(StopReason::Failed) => return false,
                Some(_) => {}
            }
            if column == 0 {
                let origin = plan.origin.unwrap_or_else(|| self.choose_origin(population));
                if origin != self.rows.origin() {
                    self.rows = RowOrder::new(population, origin);
                }
            }
            for &agent in &self.rows.agents {
                self.samples.push(Sample::read(&self.replay.engine, agent, plan.variable, &mut values));
                self.replay.work += CELL_COST;
            }
        }
        false
    }

    /// Returns the leader with the smallest identifier, or without a leader the survivor with the smallest.
    fn choose_origin(&self, population: &Population) -> Agent {
        let engine = &self.replay.engine;
        let mut candidates = engine.list_leaders();
        if candidates.is_empty() {
            candidates.extend((0..self.replay.node_count).filter(|&agent| !engine.has_crashed(agent)));
        }
        candidates.into_iter().min_by_key(|&agent| population.get_id(agent)).unwrap_or(0)
    }

    /// Returns the diagram of `plan`, with the columns that have been sampled so far.
    pub fn build_diagram(&self, plan: SpaceTimePlan) -> SpaceTimeDiagram {
        let is_virus = self.replay.engine.syntax_tree().display.virus == Some(plan.variable);
        SpaceTimeDiagram::new(plan, &self.rows, &self.samples, is_virus)
    }
}
