//! From the probability that a step reaches a level to the rate of first timeouts.
//!
//! Steps that reach the target level come in clusters, and a term ends once for each cluster. If a cluster has S such
//! steps, each of them stands for 1/S of it. But rare clusters with a small S then carry most of the rate, and a
//! sample misses them. So steps are also sampled at lower *base levels*, where those clusters have many steps. Each
//! step of a cluster gets a weight, such that the weights of all its steps at all base levels add up to 1: the balance
//! heuristic of multiple importance sampling.

use super::deficits::Deficits;
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Pair;
use crate::rng::SeededRng;

/// The base levels are those at which a step is about e⁰, e² and e⁵ times as likely as at the target.
const BASE_LOG_RATIOS: [f64; BASE_COUNT] = [0.0, 2.0, 5.0];
/// The number of base levels. Some may be equal.
pub(super) const BASE_COUNT: usize = 3;
/// The number of independent continuations of each schedule.
const CONTINUATION_COUNT: u32 = 2;

/// Measures clusters for one target level.
pub(super) struct ClusterSampler<'a> {
    graph: &'a RootedGraph,
    /// The first is the target level.
    pub base_levels: [u32; BASE_COUNT],
    /// For each base level, the assumed probability of the target level divided by its own.
    coefficients: [f64; BASE_COUNT],
}

impl<'a> ClusterSampler<'a> {
    /// `slope` is the fall of the logarithm of the probability for each level. Below `min_level`, clusters are too
    /// frequent to be told apart.
    pub fn new(graph: &'a RootedGraph, target_level: u32, min_level: u32, slope: f64) -> Self {
        let max_offset = target_level.saturating_sub(min_level);
        let offsets = BASE_LOG_RATIOS.map(|log_ratio| ((log_ratio / slope).round() as u32).min(max_offset));
        Self {
            graph,
            base_levels: offsets.map(|offset| target_level - offset),
            coefficients: offsets.map(|offset| libm::exp(-slope * f64::from(offset))),
        }
    }

    /// Returns the work of [`Self::sample_weight`], with that of generating a schedule of `step_count` steps.
    pub fn compute_work(&self, step_count: u64) -> u64 {
        3 * step_count + u64::from(CONTINUATION_COUNT + 1) * self.graph.mixing_steps()
    }

    /// Returns an unbiased sample of the weight of the last step of `schedule`, which reaches the base level with
    /// the index `base_index`. The weight is 0 if its cluster does not reach the target level.
    ///
    /// `stationary` supplies the deficits before the schedule, and is advanced so that the next call gets others.
    pub fn sample_weight(
        &self,
        schedule: &[Pair],
        base_index: usize,
        stationary: &mut Deficits,
        rng: &mut SeededRng,
    ) -> f64 {
        let graph = self.graph;
        stationary.run(graph, graph.mixing_steps() / 4, rng);
        let mut deficits = stationary.clone();
        let mut past_counts = [0; BASE_COUNT];
        for &edge in schedule {
            self.count_step(deficits.interact(graph, edge), &mut past_counts);
        }
        let mut weight_sum = 0.0;
        for _ in 0..CONTINUATION_COUNT {
            let mut deficits = deficits.clone();
            let mut step_counts = past_counts;
            for _ in 0..graph.mixing_steps() {
                self.count_step(deficits.step(graph, rng), &mut step_counts);
            }
            if step_counts[0] > 0 {
                let terms = step_counts.iter().zip(self.coefficients);
                let total: f64 = terms.map(|(&count, coefficient)| f64::from(count) * coefficient).sum();
                weight_sum += self.coefficients[base_index] / total;
            }
        }
        weight_sum / f64::from(CONTINUATION_COUNT)
    }

    /// Adds a step with `deficit` to the count of each base level that it reaches.
    #[inline]
    fn count_step(&self, deficit: u32, step_counts: &mut [u32; BASE_COUNT]) {
        for (count, level) in step_counts.iter_mut().zip(self.base_levels) {
            *count += u32::from(deficit >= level);
        }
    }
}
