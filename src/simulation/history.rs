//! The history of a simulation for charts: buckets of steps that grow geometrically, each with its extremes.

use serde::{Deserialize, Serialize};

use crate::statistics::Bounds;

/// A bucket is about 2^−7 as long as the steps before it. So 10^36 steps take about 15,000 buckets, and as many
/// again for skips.
const RESOLUTION_BITS: u32 = 7;
/// Opening a bucket scans every timer, so a bucket has at least one step for this many agents.
const AGENTS_PER_BUCKET_STEP: u32 = 16;

/// If sampling the plots costs more steps than this, a bucket has at least that cost divided by [`PLOT_COST_DIVISOR`].
const MAX_UNAMORTIZED_PLOT_COST: u64 = 20_000;
const PLOT_COST_DIVISOR: u64 = 2;

/// What is known of the watched predicates over some steps. Each mask has the bit of a predicate's index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PredicateSummary {
    /// Those that held in a configuration that was not skipped.
    pub has_held: u32,
    /// Those that did not hold in a configuration that was not skipped.
    pub has_failed: u32,
    /// Those that may have changed within a skip.
    pub is_undecided: u32,
}

/// A summary of the configurations from one step to another, inclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryBucket {
    /// The first step.
    pub start: f64,
    /// The last step, which is also the first of the next bucket.
    pub end: f64,
    /// The minimum and the maximum of the number of leaders.
    pub leader_count_range: Bounds<u32>,
    /// The number of leaders at `end`.
    pub final_leader_count: u32,
    /// The lowest timer in any configuration that was not skipped.
    pub min_timer: f64,
    /// The length of the current term at `end`, or 0.
    pub holding_time: f64,
    /// The length of the longest term that ended in this bucket, or 0.
    pub max_finished_term: f64,
    /// The number of its steps that were skipped.
    pub skipped_steps: f64,
    /// The value of each plot at `end`, if plots are recorded.
    pub plots: Vec<f64>,
    /// The watched predicates.
    pub predicates: PredicateSummary,
}

impl HistoryBucket {
    /// Extends this bucket by the one that follows it.
    fn merge(&mut self, next: &Self) {
        let leader_count_range = Bounds {
            lower: self.leader_count_range.lower.min(next.leader_count_range.lower),
            upper: self.leader_count_range.upper.max(next.leader_count_range.upper),
        };
        let predicates = PredicateSummary {
            has_held: self.predicates.has_held | next.predicates.has_held,
            has_failed: self.predicates.has_failed | next.predicates.has_failed,
            is_undecided: self.predicates.is_undecided | next.predicates.is_undecided,
        };
        let mut plots = std::mem::take(&mut self.plots);
        plots.clone_from(&next.plots);
        *self = Self {
            plots,
            predicates,
            start: self.start,
            leader_count_range,
            min_timer: self.min_timer.min(next.min_timer),
            max_finished_term: self.max_finished_term.max(next.max_finished_term),
            skipped_steps: self.skipped_steps + next.skipped_steps,
            ..*next
        };
    }

    /// Returns whether more than half of its steps were skipped.
    pub fn is_mostly_skipped(&self) -> bool {
        self.skipped_steps > 0.5 * (self.end - self.start)
    }
}

/// The closed buckets from step 0 on, and the open one. While a simulation replays recorded steps, the open bucket
/// lies within the closed ones, and is discarded when it closes.
#[derive(Clone, Debug)]
pub(super) struct History {
    closed_buckets: Vec<HistoryBucket>,
    /// The step at which the last closed bucket ends.
    end_step: u128,
    /// The number of skipped steps in the closed buckets.
    skipped_steps: f64,
    min_bucket_length: u128,
    /// Whether each bucket has the values of the plots. The first bucket then has no steps.
    pub records_plots: bool,
    pub open_bucket: OpenBucket,
}

/// The bucket that is being filled. The engine holds its extremes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OpenBucket {
    pub start: u128,
    /// The step at which it is due to close. A skip may pass it.
    pub due_step: u128,
    /// The step that not even a skip may pass: the end of the recorded steps during a replay, or `u128::MAX`.
    pub limit_step: u128,
    /// The length of the longest term that has ended in it, or 0.
    pub max_finished_term: u128,
    pub skipped_steps: u128,
    /// The mask of the watched predicates that have changed in it.
    pub changed_predicates: u32,
    /// The mask of the watched predicates that may have changed within one of its skips.
    pub undecided_predicates: u32,
}

impl History {
    /// Creates an empty history. It records plots if there is a `plot_cost`, which is that of one sample in steps.
    pub fn new(node_count: u32, plot_cost: Option<u64>) -> Self {
        let amortizing_length = match plot_cost {
            Some(cost) if cost > MAX_UNAMORTIZED_PLOT_COST => 1 << (cost / PLOT_COST_DIVISOR).ilog2(),
            _ => 1,
        };
        let scan_length = u128::from(node_count / AGENTS_PER_BUCKET_STEP).next_power_of_two();
        let mut history = Self {
            closed_buckets: Vec::new(),
            end_step: 0,
            skipped_steps: 0.0,
            min_bucket_length: scan_length.max(amortizing_length),
            records_plots: plot_cost.is_some(),
            open_bucket: OpenBucket::default(),
        };
        history.open_bucket_at(0);
        history
    }

    /// The step at which the last closed bucket ends.
    pub fn end_step(&self) -> u128 {
        self.end_step
    }

    /// The number of closed buckets.
    pub fn bucket_count(&self) -> usize {
        self.closed_buckets.len()
    }

    /// Returns the number of skipped steps up to `current_step` or [`Self::end_step`], whichever is later.
    pub fn count_skipped_steps(&self, current_step: u128) -> f64 {
        let in_open_bucket = if current_step > self.end_step { self.open_bucket.skipped_steps } else { 0 };
        self.skipped_steps + in_open_bucket as f64
    }

    /// Closes the open bucket as `bucket`, which ends at `step`, and opens the next.
    pub fn close_bucket(&mut self, bucket: HistoryBucket, step: u128) {
        if step > self.end_step || self.closed_buckets.is_empty() {
            self.end_step = step;
            self.skipped_steps += bucket.skipped_steps;
            self.closed_buckets.push(bucket);
        }
        self.open_bucket_at(step);
    }

    /// Replaces the open bucket with an empty one that starts at `step`.
    pub fn open_bucket_at(&mut self, step: u128) {
        let (due_step, limit_step) = if step < self.end_step {
            (self.end_step, self.end_step)
        } else {
            let length = self.min_bucket_length.max(1 << step.max(1).ilog2().saturating_sub(RESOLUTION_BITS));
            ((step / length + 1) * length, u128::MAX)
        };
        self.open_bucket = OpenBucket { start: step, due_step, limit_step, ..OpenBucket::default() };
    }

    /// Keeps the first `bucket_count` closed buckets, which end at `end_step`.
    pub fn truncate(&mut self, bucket_count: usize, end_step: u128) {
        self.closed_buckets.truncate(bucket_count);
        self.end_step = end_step;
        self.skipped_steps = self.closed_buckets.iter().map(|bucket| bucket.skipped_steps).sum();
    }

    /// Returns the closed buckets followed by `open_bucket`, merged so that about one remains for each of
    /// `column_count` equal columns of a linear or logarithmic time axis.
    pub fn downsample(
        &self,
        open_bucket: Option<HistoryBucket>,
        column_count: u32,
        is_logarithmic: bool,
    ) -> Vec<HistoryBucket> {
        let to_position = |step: f64| if is_logarithmic { libm::log1p(step) } else { step };
        let last_step = open_bucket.as_ref().map_or(self.end_step as f64, |bucket| bucket.end);
        let exact_width = to_position(last_step) / f64::from(column_count);
        // With a power of two as the width, column boundaries stay fixed while the axis grows.
        let width = libm::pow(2.0, libm::log2(exact_width).ceil());
        let mut columns: Vec<HistoryBucket> = Vec::new();
        let mut boundary_step = 0.0;
        for bucket in self.closed_buckets.iter().chain(&open_bucket) {
            match columns.last_mut() {
                Some(column) if bucket.end < boundary_step && column.end > 0.0 => column.merge(bucket),
                _ => {
                    columns.push(bucket.clone());
                    let end_position = to_position(bucket.end);
                    // A skip that spans several columns stays alone, so that what follows it is not drawn across it.
                    let is_wide = end_position - to_position(bucket.start) > width;
                    let boundary = if is_wide { 0.0 } else { ((end_position / width).floor() + 1.0) * width };
                    boundary_step = if is_logarithmic { libm::expm1(boundary) } else { boundary };
                }
            }
        }
        columns
    }
}
