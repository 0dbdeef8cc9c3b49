//! Saves the state of a simulation at one step, and restores it.

use std::collections::VecDeque;

use super::engine::Engine;
use super::recorder::{LogEntry, RecorderState};
use super::state::Simulation;
use crate::scheduler::{BernoulliProcess, ForcedArc};

/// A copy of everything in a simulation that changes from step to step.
pub(super) struct Checkpoint {
    pub step: u128,
    engine: Engine,
    coins: Vec<BernoulliProcess>,
    forced_arc: Option<ForcedArc>,
    applied_event_count: usize,
    skipped_steps: u128,
    recorder_state: RecorderState,
    log: VecDeque<LogEntry>,
    /// The number of history buckets up to `step`.
    bucket_count: usize,
}

impl Simulation {
    /// Saves the current step, which must be the furthest that it has reached. Takes O(n).
    pub(super) fn create_checkpoint(&mut self) -> Checkpoint {
        self.close_history_bucket();
        self.copy_state()
    }

    /// Returns a checkpoint of the current step, which can be restored but not rolled back to. Takes O(n).
    pub(super) fn copy_state(&self) -> Checkpoint {
        Checkpoint {
            step: self.step,
            engine: self.engine.clone(),
            coins: self.coins.clone(),
            forced_arc: self.scheduler.forced_arc,
            applied_event_count: self.applied_event_count,
            skipped_steps: self.skipped_steps,
            recorder_state: self.recorder.state,
            log: self.recorder.log.clone(),
            bucket_count: self.recorder.history.bucket_count(),
        }
    }

    /// Goes to `checkpoint`, and keeps the record of the steps after it.
    pub(super) fn restore_checkpoint(&mut self, checkpoint: &Checkpoint) {
        self.close_history_bucket();
        self.recorder.first_unrecorded_step = self.furthest_step() + 1;
        self.load_state(checkpoint);
    }

    /// Goes to `checkpoint`, and discards the record of the steps after it.
    pub(super) fn roll_back_to(&mut self, checkpoint: &Checkpoint) {
        let recorder = &mut self.recorder;
        // The checkpoint at step 0 precedes that step's events and log entries.
        recorder.first_unrecorded_step = if checkpoint.step == 0 { 0 } else { checkpoint.step + 1 };
        recorder.log.clone_from(&checkpoint.log);
        let term_count = checkpoint.recorder_state.terms.finished_count;
        recorder.finished_terms.truncate(term_count.try_into().unwrap_or(usize::MAX));
        recorder.history.truncate(checkpoint.bucket_count, checkpoint.step);
        self.load_state(checkpoint);
    }

    fn load_state(&mut self, checkpoint: &Checkpoint) {
        self.step = checkpoint.step;
        self.engine.clone_from(&checkpoint.engine);
        self.coins.clone_from(&checkpoint.coins);
        self.scheduler.forced_arc = checkpoint.forced_arc;
        self.applied_event_count = checkpoint.applied_event_count;
        self.skipped_steps = checkpoint.skipped_steps;
        self.recorder.state = checkpoint.recorder_state;
        self.recorder.history.open_bucket_at(self.step);
        self.last_interaction = None;
        self.synchronize_with_engine();
        self.enter_current_step();
    }
}
