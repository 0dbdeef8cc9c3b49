//! One unbiased estimate of the rate of timeouts: a splitting run, and a sample of the clusters that it finds.

use super::cluster::{BASE_COUNT, ClusterSampler};
use super::deficits::Deficits;
use super::splitting::{SplittingProblem, SplittingRun};
use crate::graph::Agent;
use crate::rng::SeededRng;
use crate::statistics::log_domain::{LOG_ZERO, log_add};
use crate::work::WorkMeter;

/// The least number of clusters that are sampled at each base level.
const MIN_CLUSTER_SAMPLES: u64 = 2;
/// Sampling clusters takes about this share of the work of the splitting.
const CLUSTER_WORK_SHARE: f64 = 0.5;

/// The result of one replicate.
pub(super) struct Replicate {
    /// The logarithm of the probability that a step reaches level `index + 1`.
    pub log_probabilities: Vec<f64>,
    /// The logarithm of the number of clusters that reach the target level, for each step.
    pub log_rate: f64,
    /// The number of times that a trace was extended, to which the memory is proportional.
    pub extension_count: usize,
    /// One region of each stratum at the target level.
    pub regions: Vec<Vec<Agent>>,
}

impl Replicate {
    /// Runs the splitting up to the target level of `clusters`.
    pub async fn run(
        problem: SplittingProblem<'_>,
        clusters: &ClusterSampler<'_>,
        stationary: &mut Deficits,
        rng: &mut SeededRng,
        meter: &WorkMeter,
    ) -> Self {
        let initial_work = meter.spent();
        let target_level = clusters.base_levels[0];
        let mut run = SplittingRun::new(problem, rng);
        let mut log_probabilities = Vec::new();
        let mut base_nodes: [Vec<_>; BASE_COUNT] = Default::default();
        for level in 1..=target_level {
            log_probabilities.push(run.advance_level(rng));
            for (nodes, base_level) in base_nodes.iter_mut().zip(clusters.base_levels) {
                if base_level == level {
                    *nodes = run.sample_nodes(problem.particle_count, rng);
                }
            }
            meter.spend(run.take_work()).await;
        }

        // A trace takes about one interaction of each edge for each level.
        let sample_work = clusters.compute_work(u64::from(target_level) * problem.graph.edges.len() as u64);
        let cluster_work = (CLUSTER_WORK_SHARE * (meter.spent() - initial_work) as f64) as u64;
        let sample_count = (cluster_work / sample_work / BASE_COUNT as u64).max(MIN_CLUSTER_SAMPLES);
        let mut log_rate = LOG_ZERO;
        for (base_index, mut nodes) in base_nodes.into_iter().enumerate() {
            nodes.truncate(sample_count as usize);
            let mut mean_weight = 0.0;
            for &node in &nodes {
                let schedule = run.generate_schedule(node, rng);
                mean_weight +=
                    clusters.sample_weight(&schedule, base_index, stationary, rng) / nodes.len() as f64;
                meter.spend(run.take_work() + clusters.compute_work(schedule.len() as u64)).await;
            }
            let log_probability = log_probabilities[clusters.base_levels[base_index] as usize - 1];
            log_rate = log_add(log_rate, log_probability + libm::log(mean_weight));
        }
        Self {
            log_probabilities,
            log_rate,
            extension_count: run.extension_count(),
            regions: run.list_regions(),
        }
    }
}
