//! Assigns the trials of an experiment to workers, and keeps their outcomes.
//!
//! A point's results are its first k trials, for the greatest k that leaves no gap. Trials that finish before an
//! earlier one do not count until it has finished, so stopping at any moment does not favour short trials.

use serde::{Deserialize, Serialize};

use super::point_progress::PointProgress;
use super::{Batch, BatchRequest, Experiment, MAX_TRIALS, Outcome, Shard, TrialCount};

/// Numbers of trials, over all points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Those that the statistics include: the finished ones before each point's first gap.
    pub counted: usize,
    /// Those that have finished, with those after a gap.
    pub finished: usize,
    /// Those that are known to be needed. An automatic count can raise this.
    pub due: usize,
}

/// The trials of one shard of an experiment.
#[derive(Clone, Debug)]
pub struct TrialQueue {
    points: Vec<PointProgress>,
}

impl TrialQueue {
    /// Creates the queue of `shard`, with no finished trial.
    ///
    /// With an automatic count, the shards divide each point's first 100 trials. The shard with the first part
    /// also decides on further trials, and runs them.
    pub fn new(experiment: &Experiment, shard: Shard) -> Self {
        let max_count = (MAX_TRIALS / experiment.points.len() as u64) as u32;
        let create_point = |point| {
            let decides_count = experiment.trial_count == TrialCount::Automatic && shard.get_part(point) == 0;
            let due = shard.get_trials(point, experiment.trial_count.initial());
            PointProgress::new(due, decides_count.then_some(max_count))
        };
        Self { points: (0..experiment.points.len()).map(create_point).collect() }
    }

    /// Combines the complete queues of all shards of one experiment. There must be at least one.
    pub(super) fn merge(shards: &[&Self]) -> Self {
        let merge_point = |point: usize| {
            let mut parts: Vec<&PointProgress> = shards.iter().map(|shard| &shard.points[point]).collect();
            parts.sort_by_key(|part| part.due().start);
            let trial_count = parts.iter().map(|part| part.due().end).max().unwrap_or(0);
            let mut merged = PointProgress::new(0..trial_count, None);
            for batch in parts.into_iter().flat_map(PointProgress::iter_batches) {
                merged.absorb_batch(batch, point);
            }
            merged
        };
        Self { points: (0..shards[0].points.len()).map(merge_point).collect() }
    }

    /// Assigns the next trials. They are of the point with the least work so far, so a slow point delays no other.
    ///
    /// Returns `None` if all due trials are assigned. More can become due when a batch is added.
    pub fn assign_batch(&mut self) -> Option<BatchRequest> {
        let candidates =
            self.points.iter_mut().enumerate().filter(|(_, point)| point.has_unassigned_trials());
        let (point, progress) = candidates.min_by_key(|(_, point)| point.get_scheduling_key())?;
        Some(BatchRequest { point, trials: progress.assign_trials() })
    }

    /// Makes the unfinished trials available again, after their workers have been stopped.
    pub fn cancel_assignments(&mut self) {
        for point in &mut self.points {
            point.cancel_assignments();
        }
    }

    /// Adds a batch that a worker has run. Returns false, and changes nothing, if one of its trials is not due or
    /// has finished before.
    #[must_use]
    pub fn add_batch(&mut self, batch: Batch) -> bool {
        self.points.get_mut(batch.point).is_some_and(|point| point.add_batch(batch))
    }

    /// Adds a batch of a record, as [`Self::add_batch`] does. Its work does not count as time taken.
    #[must_use]
    pub(super) fn restore_batch(&mut self, batch: Batch) -> bool {
        self.points.get_mut(batch.point).is_some_and(|point| point.restore_batch(batch))
    }

    /// Copies the outcomes of `source_point` in `source` that are due at `point`, which must have the same trials
    /// and none finished.
    pub fn copy_outcomes(&mut self, point: usize, source: &Self, source_point: usize) {
        for batch in source.points[source_point].iter_batches() {
            self.points[point].absorb_batch(batch, point);
        }
    }

    /// Returns the outcomes of `point` that count, from its first due trial on.
    pub fn iter_outcomes(&self, point: usize) -> impl Iterator<Item = Outcome> + Clone {
        self.points[point].iter_outcomes()
    }

    /// Returns the length of [`Self::iter_outcomes`] in O(1).
    pub fn count_outcomes(&self, point: usize) -> usize {
        self.points[point].counted_count()
    }

    /// Returns every finished batch, whether it counts yet or not, in the order of points and trials.
    pub(super) fn iter_batches(&self) -> impl Iterator<Item = &Batch> {
        self.points.iter().flat_map(PointProgress::iter_batches)
    }

    /// Returns the numbers of trials, summed over the points.
    pub fn get_progress(&self) -> Progress {
        Progress {
            counted: self.points.iter().map(PointProgress::counted_count).sum(),
            finished: self.points.iter().map(PointProgress::finished_count).sum(),
            due: self.points.iter().map(|point| point.due().len()).sum(),
        }
    }

    /// Returns whether `point` needs no further trial.
    pub fn is_point_complete(&self, point: usize) -> bool {
        self.points[point].is_complete()
    }

    /// Returns whether no point needs a further trial.
    pub fn is_complete(&self) -> bool {
        self.points.iter().all(PointProgress::is_complete)
    }

    /// Estimates the time that the due trials still need, from the `elapsed` time that the added batches took.
    ///
    /// Returns `None` until each unfinished point has had a trial.
    pub fn estimate_remaining_time(&self, elapsed: f64) -> Option<f64> {
        let recent_work: f64 = self.points.iter().map(|point| point.recent_work() as f64).sum();
        let remaining_work: f64 =
            self.points.iter().map(PointProgress::estimate_remaining_work).sum::<Option<_>>()?;
        (recent_work > 0.0).then(|| elapsed * remaining_work / recent_work)
    }
}
