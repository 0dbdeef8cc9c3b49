//! Multilevel splitting on backward traces: an unbiased estimate of the probability that a step's deficit reaches
//! each level.
//!
//! Particles are resampled within strata of similar regions. Without strata, traces that spread would displace those
//! that stay in a weakly connected set, which have less weight at low levels and more at high ones.

use std::collections::BTreeMap;

use super::genealogy::{Genealogy, NodeIndex, compute_min_deficit};
use super::importance::{ImportanceFunction, compute_confined_level};
use super::trace::{Confinement, Trace, Tracer, compute_size_class};
use crate::estimate::rooted_graph::RootedGraph;
use crate::estimate::sampling::resample;
use crate::graph::{Agent, Pair};
use crate::rng::SeededRng;
use crate::statistics::log_domain::{log_add, log_sum};

/// Each stratum has at least this many particles,
const MIN_STRATUM_SIZE: usize = 12;
/// and at least this fraction of the particle count, in case the importance function underrates it.
const MIN_STRATUM_FRACTION: usize = 32;
/// New traces begin with this many times the least size of a stratum, since they fill several strata.
const ROOT_MULTIPLE: usize = 4;
/// Within a stratum, the logarithm of the ratio of the copies that go by weight alone to those that go by importance.
/// The former bound the weight of a particle that the importance function underrates.
const LOG_DEFENSIVE_RATIO: f64 = -1.4;

/// The inputs of a splitting run.
#[derive(Clone, Copy)]
pub(super) struct SplittingProblem<'a> {
    pub graph: &'a RootedGraph,
    /// The edges whose steps are counted, in increasing order of [`compute_min_deficit`].
    pub edges: &'a [Pair],
    /// By agent, whether it belongs to the candidate set that these edges are in.
    pub is_member: &'a [bool],
    pub importance: &'a ImportanceFunction,
    /// The number of particles that the strata share by importance, beyond those that each has anyway.
    pub particle_count: usize,
}

impl SplittingProblem<'_> {
    fn min_stratum_size(&self) -> usize {
        MIN_STRATUM_SIZE.max(self.particle_count / MIN_STRATUM_FRACTION)
    }
}

#[derive(Clone)]
struct Particle {
    trace: Trace,
    log_weight: f64,
    /// The logarithm of the weight times the importance.
    log_value: f64,
    node: NodeIndex,
    /// Whether its region has only members of the candidate set.
    is_inside: bool,
}

/// Particles compete only within their stratum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stratum {
    /// The region is the confined set with this index.
    Confined(usize),
    Open {
        size_class: u32,
        is_inside: bool,
    },
    /// A path has reached the leader.
    Bounded {
        size_class: u32,
    },
}

/// One run of the particle system, level by level.
pub(super) struct SplittingRun<'a> {
    problem: SplittingProblem<'a>,
    tracer: Tracer<'a>,
    genealogy: Genealogy<'a>,
    /// Grouped by stratum. Each has a deficit of at least `level`.
    particles: Vec<Particle>,
    /// The number of edges at which traces have begun. A step on any other is certain to reach `level`.
    begun_edge_count: usize,
    level: u32,
}

impl<'a> SplittingRun<'a> {
    /// Creates a run at level 0.
    pub fn new(problem: SplittingProblem<'a>, rng: &mut SeededRng) -> Self {
        Self {
            problem,
            tracer: Tracer::new(problem.graph),
            genealogy: Genealogy::new(problem.edges, rng.next_u64()),
            particles: Vec::new(),
            begun_edge_count: 0,
            level: 0,
        }
    }

    /// Returns the work since the last call of this method.
    pub fn take_work(&mut self) -> u64 {
        self.tracer.take_work()
    }

    /// Returns the number of extensions so far, to which the memory is proportional.
    pub fn extension_count(&self) -> usize {
        self.genealogy.node_count()
    }

    /// Moves to the next level. Returns the logarithm of the probability that a step is on one of the problem's
    /// edges and has a deficit of at least that level.
    pub fn advance_level(&mut self, rng: &mut SeededRng) -> f64 {
        self.begin_traces(rng);
        self.level += 1;
        let mut strata: BTreeMap<Stratum, Vec<Particle>> = BTreeMap::new();
        for particle in std::mem::take(&mut self.particles) {
            for child in self.branch(particle).into_iter().flatten() {
                strata.entry(self.classify(&child)).or_default().push(child);
            }
        }
        let certain_edge_count = self.problem.edges.len() - self.begun_edge_count;
        let mut log_total = libm::log(certain_edge_count as f64);
        let log_total_value = log_sum(strata.values().flatten().map(|particle| particle.log_value));
        for (stratum, particles) in strata {
            log_total = log_add(log_total, log_sum(particles.iter().map(|particle| particle.log_weight)));
            let value_share =
                libm::exp(log_sum(particles.iter().map(|particle| particle.log_value)) - log_total_value);
            let count =
                self.problem.min_stratum_size() + (value_share * self.problem.particle_count as f64) as usize;
            self.resample_stratum(stratum, particles, count, rng);
        }
        log_total - libm::log(self.problem.graph.edge_count())
    }

    /// Begins traces at the edges whose steps are no longer certain to reach the next level.
    fn begin_traces(&mut self, rng: &mut SeededRng) {
        let SplittingProblem { graph, edges, is_member, .. } = self.problem;
        let first_index = self.begun_edge_count;
        let new_edge_count =
            edges[first_index..].partition_point(|&edge| compute_min_deficit(graph, edge) <= self.level);
        if new_edge_count == 0 {
            return;
        }
        self.begun_edge_count += new_edge_count;
        let resampling =
            resample(&vec![0.0; new_edge_count], ROOT_MULTIPLE * self.problem.min_stratum_size(), rng);
        for (edge_index, copy_count) in (first_index..).zip(resampling.copy_counts) {
            if copy_count == 0 {
                continue;
            }
            let particle = Particle {
                trace: self.tracer.begin(&edges[edge_index]),
                log_weight: resampling.log_copy_weight,
                log_value: resampling.log_copy_weight,
                node: self.genealogy.add_root(edge_index),
                is_inside: edges[edge_index].iter().all(|&agent| is_member[agent as usize]),
            };
            self.particles.extend(std::iter::repeat_n(particle, copy_count as usize));
        }
    }

    /// Extends a particle to the present level, and returns its surviving children.
    ///
    /// Staying in a confined set is too rare to wait for. So there one child stays by importance sampling, and a
    /// free one counts only if it leaves.
    fn branch(&mut self, particle: Particle) -> [Option<Particle>; 2] {
        if self.problem.importance.find_confined_set(&particle.trace).is_none() {
            return [self.extend(particle, Confinement::Free), None];
        }
        let region_size = particle.trace.costs.len();
        let has_left =
            |child: &Particle| child.trace.has_reached_leader() || child.trace.costs.len() > region_size;
        let confined_child = self.extend(particle.clone(), Confinement::Confined);
        let free_child = self.extend(particle, Confinement::Free).filter(has_left);
        [confined_child, free_child]
    }

    fn extend(&mut self, mut particle: Particle, confinement: Confinement) -> Option<Particle> {
        let region_size = particle.trace.costs.len();
        particle.node = self.genealogy.add_extension(particle.node, confinement);
        let rng = &mut self.genealogy.create_rng(particle.node);
        particle.log_weight +=
            self.tracer.extend(&mut particle.trace, self.level, confinement, rng, |_, _| {})?;
        particle.log_value = particle.log_weight + self.problem.importance.evaluate(&particle.trace);
        let new_agents = &particle.trace.region.agents[region_size..];
        particle.is_inside &= new_agents.iter().all(|&agent| self.problem.is_member[agent as usize]);
        Some(particle)
    }

    fn classify(&self, particle: &Particle) -> Stratum {
        let size_class = compute_size_class(particle.trace.costs.len());
        match self.problem.importance.find_confined_set(&particle.trace) {
            Some(index) => Stratum::Confined(index),
            None if particle.trace.has_reached_leader() => Stratum::Bounded { size_class },
            None => Stratum::Open { size_class, is_inside: particle.is_inside },
        }
    }

    /// Appends `count` copies of a stratum's `particles` to the population, with the same total weight in expectation.
    fn resample_stratum(
        &mut self,
        stratum: Stratum,
        mut particles: Vec<Particle>,
        count: usize,
        rng: &mut SeededRng,
    ) {
        if let Stratum::Confined(index) = stratum {
            let decay = self.problem.importance.confined_sets[index].decay;
            for particle in &mut particles {
                particle.log_value = particle.log_weight + decay * compute_confined_level(&particle.trace);
            }
        }
        let log_weight = log_sum(particles.iter().map(|particle| particle.log_weight));
        let log_value = log_sum(particles.iter().map(|particle| particle.log_value));
        let compute_log_share = |particle: &Particle| {
            log_add(particle.log_weight - log_weight + LOG_DEFENSIVE_RATIO, particle.log_value - log_value)
        };
        let log_shares: Vec<f64> = particles.iter().map(compute_log_share).collect();
        let resampling = resample(&log_shares, count, rng);
        for ((mut particle, copy_count), log_share) in
            particles.into_iter().zip(resampling.copy_counts).zip(log_shares)
        {
            particle.log_weight += resampling.log_copy_weight - log_share;
            self.particles.extend(std::iter::repeat_n(particle, copy_count as usize));
        }
    }

    /// Returns the region of one particle of each stratum that has not reached the leader.
    pub fn list_regions(&self) -> Vec<Vec<Agent>> {
        let strata = self.particles.chunk_by(|left, right| self.classify(left) == self.classify(right));
        let traces = strata.map(|particles| &particles[particles.len() - 1].trace);
        traces.filter(|trace| !trace.has_reached_leader()).map(|trace| trace.region.agents.clone()).collect()
    }

    /// Returns the nodes of `count` particles, drawn in proportion to their weights, in random order.
    pub fn sample_nodes(&self, count: usize, rng: &mut SeededRng) -> Vec<NodeIndex> {
        if self.particles.is_empty() {
            return Vec::new();
        }
        let log_weights: Vec<f64> = self.particles.iter().map(|particle| particle.log_weight).collect();
        let copy_counts = resample(&log_weights, count, rng).copy_counts;
        let mut nodes: Vec<NodeIndex> = (self.particles.iter().zip(copy_counts))
            .flat_map(|(particle, copy_count)| std::iter::repeat_n(particle.node, copy_count as usize))
            .collect();
        rng.shuffle(&mut nodes);
        nodes
    }

    /// Returns consecutive steps that end with the traced step of `node`, oldest first.
    pub fn generate_schedule(&mut self, node: NodeIndex, rng: &mut SeededRng) -> Vec<Pair> {
        self.genealogy.generate_schedule(self.problem.graph, &mut self.tracer, node, rng)
    }
}
