//! Seeks forwards and backwards in a simulation, by replaying from checkpoints.

use serde::{Deserialize, Serialize};

use super::advance::{StopCondition, StopReason};
use super::checkpoint::Checkpoint;
use super::config::{ConfigError, SimulationConfig};
use super::event::Event;
use super::milestone::Milestone;
use super::state::Simulation;

/// The approximate limit on the bytes of all checkpoints. The one at step 0 is kept in any case.
const MAX_CHECKPOINT_BYTES: usize = 32_000_000;
const MAX_CHECKPOINTS: usize = 512;
/// The initial work between two checkpoints is this, plus an amount for each agent that amortizes the copy.
const BASE_CHECKPOINT_INTERVAL: u64 = 100_000;
const CHECKPOINT_INTERVAL_PER_AGENT: u64 = 100;

/// The step that a seek goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeekTarget {
    /// This step.
    Step(u128),
    /// This many steps before the current one, or before the step of an unfinished seek.
    Back(u128),
    /// The first step after the current one that has this milestone.
    Next(Milestone),
    /// The last step before the current one that has this milestone.
    Previous(Milestone),
}

/// The stage of an unfinished seek.
#[derive(Clone, Copy, Debug)]
enum SeekState {
    /// Advancing to a known step.
    ToStep(u128),
    /// Advancing to the next `milestone`. If there is none, it returns to `origin_step`.
    ForwardSearch {
        milestone: Milestone,
        origin_step: u128,
        /// The furthest step before the search, to which the record is cut back.
        furthest_step: u128,
    },
    /// Recording the steps up to `furthest_step` again after a failed search, before it returns to `origin_step`.
    Rerecording {
        origin_step: u128,
        furthest_step: u128,
    },
    BackwardSearch(BackwardSearch),
}

/// A search that replays the intervals between checkpoints, latest first, until one contains `milestone`.
#[derive(Clone, Copy, Debug)]
struct BackwardSearch {
    milestone: Milestone,
    /// The step to return to if no interval does.
    origin_step: u128,
    /// The step of the checkpoint that the current interval starts at.
    interval_start: u128,
    /// The last step of the current interval.
    interval_end: u128,
    /// The latest step with `milestone` in the current interval so far.
    last_match: Option<u128>,
}

/// A simulation with checkpoints. A seek is started, and then continued in slices of bounded work.
pub struct Timeline {
    /// The simulation. After advancing it directly, call [`Self::save_checkpoint_if_due`].
    pub simulation: Simulation,
    /// Sorted by step. When the list is full, every second one is dropped and the interval doubles.
    checkpoints: Vec<Checkpoint>,
    max_checkpoint_count: usize,
    /// The work between two checkpoints.
    checkpoint_interval: u64,
    /// The work at which the next checkpoint is due.
    next_checkpoint_work: u64,
    active_seek: Option<(SeekTarget, SeekState)>,
    failed_search: Option<SeekTarget>,
}

impl Timeline {
    /// Creates a timeline at step 0.
    pub fn new(config: &SimulationConfig) -> Result<Self, ConfigError> {
        let mut simulation = Simulation::new_unstarted(config)?;
        // This checkpoint precedes the events of step 0, so that those can be replaced too.
        let checkpoints = vec![simulation.create_checkpoint()];
        simulation.enter_current_step();
        let node_count = simulation.node_count;
        let checkpoint_interval =
            BASE_CHECKPOINT_INTERVAL + CHECKPOINT_INTERVAL_PER_AGENT * u64::from(node_count);
        let affordable_count =
            MAX_CHECKPOINT_BYTES / simulation.engine.bytes_per_agent() / node_count as usize;
        Ok(Self {
            simulation,
            checkpoints,
            max_checkpoint_count: affordable_count.clamp(1, MAX_CHECKPOINTS),
            checkpoint_interval,
            next_checkpoint_work: checkpoint_interval,
            active_seek: None,
            failed_search: None,
        })
    }

    /// Saves a checkpoint if enough work has been done since the last, and the current step is a new one.
    pub fn save_checkpoint_if_due(&mut self) {
        let is_new_step = self.simulation.step >= self.simulation.recorder.first_unrecorded_step
            && self.checkpoints.last().is_some_and(|last| last.step < self.simulation.step);
        if self.simulation.work < self.next_checkpoint_work || !is_new_step || self.max_checkpoint_count == 1
        {
            return;
        }
        if self.checkpoints.len() == self.max_checkpoint_count {
            self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
            self.checkpoint_interval *= 2;
        }
        self.checkpoints.push(self.simulation.create_checkpoint());
        self.next_checkpoint_work = self.simulation.work + self.checkpoint_interval;
    }

    /// Starts a seek to `target`, or with `None` cancels the active one. [`Self::continue_seek`] carries it out.
    pub fn start_seek(&mut self, target: Option<SeekTarget>) {
        self.failed_search = None;
        self.active_seek = target.map(|target| self.plan_seek(target));
    }

    /// Returns `target`, with a relative step made absolute, and the first stage of the seek to it.
    fn plan_seek(&mut self, target: SeekTarget) -> (SeekTarget, SeekState) {
        let origin_step = self.simulation.step;
        let state = match target {
            SeekTarget::Step(step) => self.prepare_step_seek(step),
            SeekTarget::Back(step_count) => {
                return self.plan_seek(SeekTarget::Step(self.get_pending_step().saturating_sub(step_count)));
            }
            SeekTarget::Next(milestone) => SeekState::ForwardSearch {
                milestone,
                origin_step,
                furthest_step: self.simulation.furthest_step(),
            },
            SeekTarget::Previous(milestone) => {
                self.prepare_backward_search(milestone, origin_step, origin_step.saturating_sub(1))
            }
        };
        (target, state)
    }

    /// Returns the step that the active seek is going to if that is known, and otherwise the current step.
    pub fn get_pending_step(&self) -> u128 {
        if let Some((_, SeekState::ToStep(step))) = self.active_seek { step } else { self.simulation.step }
    }

    /// The target of the active seek, if there is one.
    pub fn seek_target(&self) -> Option<SeekTarget> {
        self.active_seek.map(|(target, _)| target)
    }

    /// The target of the last seek, if that was a search that found nothing and returned to its origin.
    pub fn failed_search(&self) -> Option<SeekTarget> {
        self.failed_search
    }

    /// Returns the index of the last checkpoint before `step`, or 0.
    fn find_checkpoint_before(&self, step: u128) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.step < step).saturating_sub(1)
    }

    /// Returns the last checkpoint before `step`, or the first one.
    pub(super) fn get_checkpoint_before(&self, step: u128) -> &Checkpoint {
        &self.checkpoints[self.find_checkpoint_before(step)]
    }

    /// Restores a checkpoint unless the current step is a better start for reaching `step`. The last step must be
    /// executed by itself, so that its interaction is known.
    fn prepare_step_seek(&mut self, step: u128) -> SeekState {
        let checkpoint = &self.checkpoints[self.find_checkpoint_before(step)];
        let has_arrived =
            self.simulation.step == step && (step == 0 || self.simulation.last_interaction.is_some());
        if !has_arrived && !(checkpoint.step..step).contains(&self.simulation.step) {
            self.simulation.restore_checkpoint(checkpoint);
        }
        SeekState::ToStep(step)
    }

    /// Restores the checkpoint of the interval that ends at `interval_end`. If there is no such interval, the search
    /// has failed, and returns to `origin_step`.
    fn prepare_backward_search(
        &mut self,
        milestone: Milestone,
        origin_step: u128,
        interval_end: u128,
    ) -> SeekState {
        if interval_end == 0 {
            self.failed_search = Some(SeekTarget::Previous(milestone));
            return self.prepare_step_seek(origin_step);
        }
        let checkpoint = &self.checkpoints[self.find_checkpoint_before(interval_end)];
        self.simulation.restore_checkpoint(checkpoint);
        SeekState::BackwardSearch(BackwardSearch {
            milestone,
            origin_step,
            interval_start: checkpoint.step,
            interval_end,
            last_match: None,
        })
    }

    /// Spends about `budget` on the active seek, and returns whether it is still unfinished.
    pub fn continue_seek(&mut self, budget: u64) -> bool {
        let work_limit = self.simulation.work.saturating_add(budget);
        while self.simulation.work < work_limit
            && let Some((target, state)) = self.active_seek
        {
            let condition = match state {
                SeekState::ToStep(step) => StopCondition::at_step(step.saturating_sub(1)),
                SeekState::ForwardSearch { milestone, .. } => StopCondition::at_milestone(milestone),
                SeekState::Rerecording { furthest_step, .. } => StopCondition::at_step(furthest_step),
                SeekState::BackwardSearch(search) => {
                    StopCondition { step: search.interval_end, milestone: Some(search.milestone) }
                }
            };
            let reason = self
                .simulation
                .advance(condition, (work_limit - self.simulation.work).min(self.checkpoint_interval));
            self.save_checkpoint_if_due();
            if let Some(reason) = reason {
                self.active_seek = self.handle_stop(reason, state).map(|next_state| (target, next_state));
            }
        }
        self.active_seek.is_some()
    }

    /// Returns the stage that follows `state` after the simulation stopped for `reason`, or `None` if the seek is over.
    fn handle_stop(&mut self, reason: StopReason, state: SeekState) -> Option<SeekState> {
        let current_step = self.simulation.step;
        match (state, reason) {
            (_, StopReason::Failed) => None,
            (SeekState::ToStep(step), _) => {
                for _ in current_step..step {
                    self.simulation.step_once();
                }
                None
            }
            (SeekState::ForwardSearch { .. }, StopReason::Milestone(_)) => {
                Some(self.prepare_step_seek(current_step))
            }
            (SeekState::ForwardSearch { milestone, origin_step, furthest_step }, StopReason::Step) => {
                self.failed_search = Some(SeekTarget::Next(milestone));
                self.discard_from(furthest_step + 1);
                Some(SeekState::Rerecording { origin_step, furthest_step })
            }
            (SeekState::Rerecording { origin_step, .. }, _) => Some(self.prepare_step_seek(origin_step)),
            (SeekState::BackwardSearch(search), StopReason::Milestone(_)) => {
                Some(SeekState::BackwardSearch(BackwardSearch { last_match: Some(current_step), ..search }))
            }
            (SeekState::BackwardSearch(search), StopReason::Step) => Some(match search.last_match {
                Some(step) => self.prepare_step_seek(step),
                None => {
                    self.prepare_backward_search(search.milestone, search.origin_step, search.interval_start)
                }
            }),
        }
    }

    /// Goes to the last checkpoint before `step`, and discards the record and the checkpoints after that.
    fn discard_from(&mut self, step: u128) {
        let index = self.find_checkpoint_before(step);
        self.checkpoints.truncate(index + 1);
        self.simulation.roll_back_to(&self.checkpoints[index]);
    }

    /// Replaces the events with `events`, which must be valid and sorted. If that changes a step that has been
    /// simulated, it goes back before that step, and starts a seek to where it was.
    pub fn set_events(&mut self, events: Vec<Event>) {
        let common_count =
            self.simulation.events.iter().zip(&events).take_while(|(old, new)| old == new).count();
        let first_differences = [self.simulation.events.get(common_count), events.get(common_count)];
        let first_changed_step = first_differences.into_iter().flatten().map(|event| event.step).min();
        self.simulation.events = events;
        if let Some(step) = first_changed_step
            && step <= self.simulation.furthest_step()
        {
            let pending_step = self.get_pending_step();
            self.discard_from(step);
            self.start_seek(Some(SeekTarget::Step(pending_step)));
        }
    }
}
