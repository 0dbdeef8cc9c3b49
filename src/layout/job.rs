//! A [`Task`] that computes positions, and publishes them to its caller as it goes.

use std::cell::RefCell;
use std::rc::Rc;

use crate::graph::{Agent, Point};
use crate::work::{Task, WorkMeter};

/// The state that a running [`Job`] shares with its caller.
pub(super) struct JobContext {
    meter: Rc<WorkMeter>,
    /// The caller's position of each agent, moved here for the duration of [`Job::advance`].
    positions: Rc<RefCell<Vec<Point>>>,
}

impl JobContext {
    /// Deducts `work` from the budget, and suspends the job if none remains.
    ///
    /// A unit is one pair interaction, or a few nanoseconds. Callers pass rough estimates of their cost, which
    /// affect only where the job is suspended.
    pub async fn spend(&self, work: usize) {
        self.meter.spend(work as u64).await;
    }

    /// Sets the caller's position of `agents[i]` to `positions[i]`, for each `i`.
    pub async fn publish_positions(&self, agents: &[Agent], positions: &[Point]) {
        // The copy is never suspended, so that the caller cannot see a partial update.
        self.spend(3 * agents.len()).await;
        let mut published = self.positions.borrow_mut();
        for (&agent, &position) in agents.iter().zip(positions) {
            published[agent as usize] = position;
        }
    }
}

/// A suspended computation of positions.
pub(super) struct Job {
    task: Task,
    /// Shared with the [`JobContext`].
    positions: Rc<RefCell<Vec<Point>>>,
}

impl Job {
    /// Wraps `compute`, which does not run before the first [`Self::advance`].
    pub fn new(compute: impl AsyncFnOnce(&JobContext) + 'static) -> Self {
        let positions = Rc::new(RefCell::default());
        let shared_positions = positions.clone();
        let task =
            Task::new(async move |meter| compute(&JobContext { meter, positions: shared_positions }).await);
        Self { task, positions }
    }

    /// Runs for about `budget` units, during which the job may update `positions`.
    ///
    /// Returns whether the job has finished, after which it must not be advanced again.
    pub fn advance(&mut self, budget: u64, positions: &mut Vec<Point>) -> bool {
        self.positions.replace(std::mem::take(positions));
        let has_finished = self.task.advance(budget);
        *positions = self.positions.take();
        has_finished
    }
}
