//! A set of followers that may interact only with each other until a timer reaches zero, and the probability of that.

use super::importance::compute_confined_level;
use super::trace::{Confinement, SetShape, Trace, Tracer};
use crate::estimate::log_estimate::{LogEstimate, compute_critical_value};
use crate::estimate::particle_count::ParticleCount;
use crate::estimate::rooted_graph::RootedGraph;
use crate::estimate::sampling::resample;
use crate::graph::Agent;
use crate::rng::SeededRng;
use crate::statistics::Moments;
use crate::work::WorkMeter;

const INITIAL_PARTICLE_COUNT: ParticleCount = ParticleCount { current: 24, growth_factor: 4, max: 1536 };
/// The levels in a block, for a set whose agents are all equally far from the leader.
const MIN_BLOCK_LEVELS: u32 = 24;
/// The particle count grows only after this many blocks.
const MIN_BLOCKS_FOR_GROWTH: usize = 8;
/// At this total variance of the blocks, the bias of their mean is about as large as its interval.
const MAX_TOTAL_VARIANCE: f64 = 6.0;

/// A candidate for the place where a term ends, with its *decay*: the amount by which each further level within
/// the set lowers the logarithm of the probability.
pub(super) struct CandidateSet {
    /// Sets of this shape, each sorted, with the farthest from the leader first.
    pub instances: Vec<Vec<Agent>>,
    pub shape: SetShape,
    /// A lower bound on the decay: the agent with the fewest inner edges must interact once for each level.
    pub min_decay: f64,
    /// `None` until the decay is first measured.
    sampler: Option<DecaySampler>,
}

impl CandidateSet {
    pub fn new(instances: Vec<Vec<Agent>>, shape: SetShape, min_decay: f64) -> Self {
        Self { instances, shape, min_decay, sampler: None }
    }

    /// Sorts `sets` by increasing decay, so that the likeliest place of failure is first.
    pub fn sort_by_decay(sets: &mut [Self]) {
        sets.sort_by(|left, right| left.estimate_decay().log.total_cmp(&right.estimate_decay().log));
    }

    /// Returns whether the set has two agents. Its decay is then exactly `min_decay`.
    pub fn is_pair(&self) -> bool {
        self.shape.agent_count == 2
    }

    /// Returns the decay as the field `log`, since e^decay is a ratio of probabilities.
    pub fn estimate_decay(&self) -> LogEstimate {
        if self.is_pair() {
            return LogEstimate::exact(self.min_decay);
        }
        let decay = self.sampler.as_ref().map_or(LogEstimate::UNKNOWN, DecaySampler::estimate_decay);
        LogEstimate { log: decay.log.max(self.min_decay), error: decay.error }
    }

    /// Simulates `block_count` further blocks of levels, to narrow the interval of the decay.
    pub async fn measure_decay(
        &mut self,
        graph: &RootedGraph,
        block_count: u32,
        rng: &mut SeededRng,
        meter: &WorkMeter,
    ) {
        if self.is_pair() {
            return;
        }
        let tracer = &mut Tracer::new(graph);
        let sampler = match &mut self.sampler {
            Some(sampler) => sampler,
            empty => {
                let sampler =
                    empty.insert(DecaySampler::new(graph, tracer, &self.instances[0], self.min_decay));
                sampler.warm_up(tracer, rng, meter).await;
                sampler
            }
        };
        for _ in 0..block_count {
            let log_probability = sampler.run_block(tracer, rng, meter).await;
            sampler.record_block(log_probability);
        }
    }
}

#[derive(Clone)]
struct Particle {
    trace: Trace,
    /// The value of [`compute_confined_level`] for `trace`.
    confined_level: f64,
}

/// A particle system that is confined to one set, and measures its decay in blocks of levels.
struct DecaySampler {
    particles: Vec<Particle>,
    particle_count: ParticleCount,
    level: u32,
    block_levels: u32,
    min_decay: f64,
    /// The decay that the importance function assumes.
    assumed_decay: f64,
    /// For each block, the logarithm of the probability of passing it.
    block_logs: Vec<f64>,
    /// The number of blocks, at the front, that were run with fewer particles. Each new block replaces one.
    outdated_block_count: usize,
}

impl DecaySampler {
    fn new(graph: &RootedGraph, tracer: &mut Tracer, agents: &[Agent], min_decay: f64) -> Self {
        let distances = agents.iter().map(|&agent| graph.distance(agent));
        let min_distance = distances.clone().min().unwrap_or(1);
        let max_distance = distances.max().unwrap_or(1);
        let trace = tracer.begin(agents);
        let particle = Particle { confined_level: compute_confined_level(&trace), trace };
        Self {
            particles: vec![particle; INITIAL_PARTICLE_COUNT.current],
            particle_count: INITIAL_PARTICLE_COUNT,
            level: min_distance,
            block_levels: MIN_BLOCK_LEVELS + 2 * (max_distance - min_distance),
            min_decay,
            assumed_decay: min_decay,
            block_logs: Vec::new(),
            outdated_block_count: 0,
        }
    }

    /// Runs two blocks that are not recorded, since the particles begin with equal costs.
    async fn warm_up(&mut self, tracer: &mut Tracer<'_>, rng: &mut SeededRng, meter: &WorkMeter) {
        let log_probability = self.run_block(tracer, rng, meter).await;
        self.assumed_decay = self.min_decay.max(-log_probability / f64::from(self.block_levels));
        self.run_block(tracer, rng, meter).await;
    }

    fn estimate_decay(&self) -> LogEstimate {
        let moments = Moments::from_slice(&self.block_logs);
        // The logarithm of an unbiased estimate is too low by half its variance.
        let bias = moments.variance / 2.0;
        let sampling_error = compute_critical_value(moments.count) * moments.standard_error();
        let per_block =
            LogEstimate { log: -moments.mean - bias.min(0.5), error: libm::hypot(sampling_error, bias) };
        per_block.pow(1.0 / f64::from(self.block_levels))
    }

    fn record_block(&mut self, log_probability: f64) {
        if self.outdated_block_count > 0 {
            self.block_logs.remove(0);
            self.outdated_block_count -= 1;
        }
        self.block_logs.push(log_probability);
        self.assumed_decay = self.estimate_decay().log.max(self.min_decay);

        // More blocks do not lessen the bias, and more particles do.
        let Moments { count, variance, .. } = Moments::from_slice(&self.block_logs);
        let is_biased = count >= MIN_BLOCKS_FOR_GROWTH && variance * count as f64 > MAX_TOTAL_VARIANCE;
        if is_biased && self.outdated_block_count == 0 && self.particle_count.try_grow() {
            self.outdated_block_count = count;
        }
    }

    /// Runs one block of levels, and returns the logarithm of the probability of passing it.
    async fn run_block(&mut self, tracer: &mut Tracer<'_>, rng: &mut SeededRng, meter: &WorkMeter) -> f64 {
        let mut log_probability = 0.0;
        for _ in 0..self.block_levels {
            log_probability += self.run_level(tracer, rng);
            meter.spend(tracer.take_work()).await;
        }
        log_probability
    }

    fn run_level(&mut self, tracer: &mut Tracer, rng: &mut SeededRng) -> f64 {
        self.level += 1;
        let mut log_weights = Vec::with_capacity(self.particles.len());
        for particle in &mut self.particles {
            let log_ratio = tracer
                .extend(&mut particle.trace, self.level, Confinement::Confined, rng, |_, _| {})
                .expect("a confined trace does not reach the leader");
            let confined_level = compute_confined_level(&particle.trace);
            // The second term telescopes over the levels, so it selects particles without changing the decay.
            log_weights
                .push(log_ratio + self.assumed_decay * (confined_level - particle.confined_level - 1.0));
            particle.confined_level = confined_level;
        }
        let resampling = resample(&log_weights, self.particle_count.current, rng);
        self.particles = (self.particles.drain(..).zip(resampling.copy_counts))
            .flat_map(|(particle, copy_count)| std::iter::repeat_n(particle, copy_count as usize))
            .collect();
        resampling.log_copy_weight + libm::log(self.particles.len() as f64 / log_weights.len() as f64)
    }
}
