//! Direct simulation of the time until a deficit first reaches each level.

use super::deficits::Deficits;
use crate::estimate::log_estimate::LogEstimate;
use crate::estimate::rooted_graph::RootedGraph;
use crate::rng::SeededRng;
use crate::statistics::Moments;
use crate::work::WorkMeter;

/// The steps between two checks of the budget.
const CHUNK_STEPS: u64 = 1 << 12;
/// A level is dropped once its trials have taken as long as this many more than there are. With 4, a level whose mean
/// time is half the limit is dropped by mistake about once in 500 samplers.
const SPARE_TRIALS: f64 = 4.0;

/// Runs trials from the `safe` start, each up to the highest level whose mean time is within a limit.
pub(super) struct DirectTimeoutSampler {
    /// The level at which a trial ends. It only falls, so every trial has a time for it and for all lower ones.
    max_level: u32,
    max_mean_steps: f64,
    /// The first-passage times of level `index + 1`.
    sums: Vec<TimeSums>,
    trial_count: usize,
}

#[derive(Clone, Copy, Default)]
struct TimeSums {
    times: f64,
    squares: f64,
}

impl DirectTimeoutSampler {
    /// Creates a sampler for the levels up to `max_level` whose mean time is at most about `max_mean_steps`.
    pub fn new(max_level: u32, max_mean_steps: u64) -> Self {
        Self { max_level, max_mean_steps: max_mean_steps as f64, sums: Vec::new(), trial_count: 0 }
    }

    /// Returns the highest level that has an estimate. There must have been a trial.
    pub fn max_level(&self) -> u32 {
        self.max_level
    }

    /// Runs one trial. `graph` must have an edge between two followers.
    pub async fn add_trial(&mut self, graph: &RootedGraph, rng: &mut SeededRng, meter: &WorkMeter) {
        let mut deficits = Deficits::new(graph);
        let mut times = Vec::new();
        let mut step = 0;
        while times.len() < self.max_level as usize {
            let chunk_start = step;
            let mut reached_level = times.len() as u32;
            while step < chunk_start + CHUNK_STEPS && reached_level < self.max_level {
                step += 1;
                if deficits.step(graph, rng) > reached_level {
                    reached_level += 1;
                    times.push(step as f64);
                }
            }
            self.drop_expensive_levels(reached_level, step as f64);
            meter.spend(step - chunk_start).await;
        }
        self.sums.resize(self.max_level as usize, TimeSums::default());
        for (sums, time) in self.sums.iter_mut().zip(times) {
            sums.times += time;
            sums.squares += time * time;
        }
        self.trial_count += 1;
    }

    /// Lowers `max_level` while its trials exceed their budget. The present one has taken `elapsed_steps`.
    fn drop_expensive_levels(&mut self, reached_level: u32, elapsed_steps: f64) {
        let budget = (self.trial_count as f64 + SPARE_TRIALS) * self.max_mean_steps;
        let lowest_level = reached_level.max(1);
        if self.trial_count == 0 {
            if elapsed_steps > budget {
                self.max_level = lowest_level;
            }
            return;
        }
        while self.max_level > lowest_level
            && self.sums[self.max_level as usize - 1].times + elapsed_steps > budget
        {
            self.max_level -= 1;
        }
    }

    /// Returns the expected number of steps until a deficit reaches `level`, which is from 1 to `max_level`.
    pub fn estimate_time(&self, level: u32) -> LogEstimate {
        let TimeSums { times, squares } = self.sums[level as usize - 1];
        let count = self.trial_count as f64;
        let mean = times / count;
        let variance = (squares - times * mean).max(0.0) / (count - 1.0).max(1.0);
        LogEstimate::from_moments(Moments { count: self.trial_count, mean, variance })
    }

    /// Returns the lowest level whose mean time is at least `steps`, or else `max_level`.
    pub fn find_level(&self, steps: f64) -> u32 {
        let quicker_count = self.sums.partition_point(|sums| sums.times < steps * self.trial_count as f64);
        (quicker_count as u32 + 1).min(self.max_level)
    }
}
