//! Runs batches of trials on one thread or worker.

use super::{Batch, BatchRequest, Experiment, TrialRunner};
use crate::scenario::ScenarioError;

/// Runs the batches of one experiment, and caches the runner of the last point.
#[derive(Default)]
pub struct TrialExecutor {
    cached: Option<CachedRunner>,
}

struct CachedRunner {
    point: usize,
    runner: TrialRunner,
}

impl TrialExecutor {
    /// Returns the runner of `point`. It is set up in O(n + m) unless it was the last one used.
    pub fn prepare_runner(
        &mut self,
        experiment: &Experiment,
        point: usize,
    ) -> Result<&mut TrialRunner, ScenarioError> {
        // Another point's runner is dropped first, so that two graphs are never in memory at once.
        let cached = match self.cached.take().filter(|cached| cached.point == point) {
            Some(cached) => cached,
            None => CachedRunner { point, runner: experiment.create_runner(point)? },
        };
        Ok(&mut self.cached.insert(cached).runner)
    }

    /// Returns the point and the index of the trial that was last begun.
    pub fn get_last_trial(&self) -> Option<(usize, u32)> {
        self.cached.as_ref().map(|cached| (cached.point, cached.runner.trial()))
    }

    /// Runs the trials of `request`. Returns `None` if `is_cancelled`, which is polled during long trials.
    pub fn run_batch(
        &mut self,
        experiment: &Experiment,
        request: &BatchRequest,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Option<Batch>, ScenarioError> {
        let runner = self.prepare_runner(experiment, request.point)?;
        let add_context = |error| experiment.add_point_context(request.point, error);
        let mut batch = Batch::new(request.point, request.trials.start, []);
        for trial in request.trials.clone() {
            runner.begin_trial(trial).map_err(add_context)?;
            let outcome = loop {
                match runner.advance().map_err(add_context)? {
                    Some(outcome) => break outcome,
                    None if is_cancelled() => return Ok(None),
                    None => {}
                }
            };
            batch.push(outcome);
            batch.work += runner.get_work();
        }
        Ok(Some(batch))
    }
}
