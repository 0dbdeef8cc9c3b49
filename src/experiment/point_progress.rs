//! The trials of one point: which are due, which are assigned to a worker, and which have finished.

use std::collections::BTreeMap;
use std::ops::Range;

use super::trial_count::choose_next_count;
use super::{Batch, Outcome};

/// The work that a batch aims at, in steps: about a tenth of a second.
const BATCH_WORK: f64 = 2e7;
/// A point's trials make at least this many batches, so that the workers finish at about the same time.
const MIN_BATCH_COUNT: usize = 32;
/// A few short trials say little about the next, so a batch has at most this multiple of those that were timed.
const MAX_BATCH_GROWTH: f64 = 4.0;

/// The state of one point in a [`super::TrialQueue`].
#[derive(Clone, Debug)]
pub(super) struct PointProgress {
    /// The indices of the trials to run.
    due: Range<u32>,
    /// If the count is chosen automatically here, the most that `due.end` may become.
    max_count: Option<u32>,
    /// The finished batches, by their first trial.
    batches: BTreeMap<u32, Batch>,
    /// The first trial that has not finished.
    first_missing: u32,
    /// The first trial that is neither finished nor assigned.
    first_unassigned: u32,
    finished_count: usize,
    /// Of all finished trials whose work is known.
    cost: Cost,
    /// Of those that were run since the queue was created, rather than taken from an earlier one.
    recent_cost: Cost,
}

/// A number of trials, and the sum of their work in steps.
#[derive(Clone, Copy, Debug, Default)]
struct Cost {
    trial_count: usize,
    work: u64,
}

impl Cost {
    fn add(&mut self, batch: &Batch) {
        if batch.work > 0 {
            self.trial_count += batch.trials().len();
            self.work = self.work.saturating_add(batch.work);
        }
    }

    fn work_per_trial(self) -> Option<f64> {
        (self.trial_count > 0).then(|| self.work as f64 / self.trial_count as f64)
    }
}

impl PointProgress {
    /// Creates a point with no finished trial. If `max_count` is given, `due` must begin at 0.
    pub(super) fn new(due: Range<u32>, max_count: Option<u32>) -> Self {
        let mut progress = Self {
            first_missing: due.start,
            first_unassigned: due.start,
            due,
            max_count,
            batches: BTreeMap::new(),
            finished_count: 0,
            cost: Cost::default(),
            recent_cost: Cost::default(),
        };
        progress.update_due_trials();
        progress
    }

    pub(super) fn due(&self) -> Range<u32> {
        self.due.clone()
    }

    pub(super) fn finished_count(&self) -> usize {
        self.finished_count
    }

    /// Returns the number of finished trials before the first unfinished one.
    pub(super) fn counted_count(&self) -> usize {
        (self.first_missing - self.due.start) as usize
    }

    pub(super) fn is_complete(&self) -> bool {
        self.first_missing == self.due.end
    }

    pub(super) fn has_unassigned_trials(&self) -> bool {
        self.first_unassigned < self.due.end
    }

    /// Returns every finished batch, in the order of the trials.
    pub(super) fn iter_batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches.values()
    }

    /// Returns the outcomes before the first unfinished trial.
    pub(super) fn iter_outcomes(&self) -> impl Iterator<Item = Outcome> + Clone {
        self.batches.range(..self.first_missing).flat_map(|(_, batch)| batch.iter_outcomes())
    }

    /// Returns the work that has been done since the queue was created, in steps.
    pub(super) fn recent_work(&self) -> u64 {
        self.recent_cost.work
    }

    /// Estimates the work of the unfinished trials, or returns `None` if no trial has been timed.
    pub(super) fn estimate_remaining_work(&self) -> Option<f64> {
        match self.due.len() - self.finished_count {
            0 => Some(0.0),
            unfinished_count => Some(unfinished_count as f64 * self.cost.work_per_trial()?),
        }
    }

    /// Returns a key that orders the points by the work that has been assigned to them, and then by the trials.
    ///
    /// Until a trial has been timed, the work of an assigned one counts as infinite.
    pub(super) fn get_scheduling_key(&self) -> (u64, usize) {
        let restored_count = self.finished_count - self.recent_cost.trial_count;
        let assigned_count =
            ((self.first_unassigned - self.due.start) as usize).saturating_sub(restored_count);
        let assigned_work = match self.cost.work_per_trial() {
            Some(work) => (work * assigned_count as f64) as u64,
            None if assigned_count == 0 => 0,
            None => u64::MAX,
        };
        (assigned_work, assigned_count)
    }

    /// Marks the next trials as assigned, and returns them. There must be an unassigned trial.
    pub(super) fn assign_trials(&mut self) -> Range<u32> {
        let max_size = MAX_BATCH_GROWTH * self.cost.trial_count as f64;
        let target_size = self.cost.work_per_trial().map_or(1.0, |work| (BATCH_WORK / work).min(max_size));
        let size = (target_size as usize).clamp(1, self.due.len().div_ceil(MIN_BATCH_COUNT)) as u32;
        let start = self.first_unassigned;
        let next_finished = self.batches.range(start..).next().map_or(self.due.end, |(&first, _)| first);
        let trials = start..next_finished.min(start + size);
        self.first_unassigned = self.skip_finished(trials.end);
        trials
    }

    /// Marks every unfinished trial as unassigned.
    pub(super) fn cancel_assignments(&mut self) {
        self.first_unassigned = self.first_missing;
    }

    /// Adds a batch that a worker has just run. See [`Self::restore_batch`] for the result.
    pub(super) fn add_batch(&mut self, batch: Batch) -> bool {
        let mut recent_cost = self.recent_cost;
        recent_cost.add(&batch);
        let is_accepted = self.restore_batch(batch);
        if is_accepted {
            self.recent_cost = recent_cost;
        }
        is_accepted
    }

    /// Adds a batch. Returns false, and changes nothing, if it is empty, if one of its trials is not due or has
    /// finished before, or if the count is automatic and the batch's work is unknown.
    pub(super) fn restore_batch(&mut self, batch: Batch) -> bool {
        let trials = batch.trials();
        let preceding = self.batches.range(..trials.end).next_back();
        let free_from = preceding.map_or(self.due.start, |(_, preceding)| preceding.trials().end);
        let lacks_work = self.max_count.is_some() && batch.work == 0;
        if trials.is_empty() || trials.start < free_from || trials.end > self.due.end || lacks_work {
            return false;
        }
        self.finished_count += trials.len();
        self.cost.add(&batch);
        self.batches.insert(trials.start, batch);
        self.first_missing = self.skip_finished(self.first_missing);
        self.first_unassigned = self.skip_finished(self.first_unassigned.max(self.first_missing));
        self.update_due_trials();
        true
    }

    /// Adds the trials of `batch` that are due and come after those that count, if they can be added.
    pub(super) fn absorb_batch(&mut self, batch: &Batch, point: usize) {
        let mut clipped = batch.clip(self.first_missing..self.due.end);
        clipped.point = point;
        self.restore_batch(clipped);
    }

    /// Returns the first unfinished trial from `trial` on, which must not lie inside a finished batch.
    fn skip_finished(&self, mut trial: u32) -> u32 {
        while let Some(batch) = self.batches.get(&trial) {
            trial = batch.trials().end;
        }
        trial
    }

    /// Raises an automatic count, if all that is due has finished and the outcomes call for more.
    fn update_due_trials(&mut self) {
        if let Some(max_count) = self.max_count
            && self.is_complete()
        {
            let next_count = choose_next_count(self.iter_outcomes(), self.due.end, self.cost.work, max_count);
            self.due.end = next_count.unwrap_or(self.due.end);
        }
    }
}
