//! Sequential importance sampling of the one path by which a virus outlasts the shield and returns to the leader.
//!
//! A particle counts only if its path has the least age at every interaction and is the first to kill. Each death has
//! exactly one such path, with ties shared, so the estimate is unbiased.

use libm::log;

use super::ages::VirusAges;
use super::importance::{ImportanceTable, PathState, PathStep};
use crate::estimate::rooted_graph::RootedGraph;
use crate::estimate::sampling::resample;
use crate::graph::{Agent, Pair};
use crate::rng::SeededRng;
use crate::statistics::log_domain::{LOG_ZERO, log_add, log_sum};
use crate::work::WorkMeter;

/// A run ends once the remaining particles can add only e⁻¹⁸, about 10⁻⁸, of its result.
const LOG_NEGLIGIBLE_SHARE: f64 = -18.0;
/// The work of one step of a particle.
const STEP_WORK: u64 = 12;
/// A path is dropped when its age exceeds twice the greatest that kills by this much.
const AGE_MARGIN: u32 = 20;

#[derive(Clone)]
struct Particle {
    ages: VirusAges,
    state: PathState,
    /// Includes the value of `state` and the discount so far.
    log_weight: f64,
}

/// The result of one run.
pub(super) struct PathReplicate {
    /// The logarithm of the probability that a release kills the leader.
    pub log_death_probability: f64,
    /// The logarithm of the mean of z^age over returns at any age.
    pub log_discounted_returns: f64,
    /// The growth of that logarithm with each unit of shield, measured in the middle half of the shield.
    pub slope: f64,
}

/// The total weight of the particles when their mean shield first fell to some value.
struct Checkpoint {
    shield: usize,
    log_weight: f64,
}

/// The inputs of a run.
pub(super) struct VirusPathSampler<'a> {
    pub graph: &'a RootedGraph,
    pub table: &'a ImportanceTable<'a>,
    /// The leader's shield at a release.
    pub initial_shield: usize,
    /// Whether that is less than tshld. The ages are then far below `max_age`, and a run measures only returns.
    pub is_shield_truncated: bool,
    /// The greatest age at which the virus still kills.
    pub max_age: u32,
    /// Configurations just after a release.
    pub starts: &'a [VirusAges],
}

impl VirusPathSampler<'_> {
    /// Runs `particle_count` particles from a release until they have all ended.
    pub async fn run(&self, particle_count: usize, rng: &mut SeededRng, meter: &WorkMeter) -> PathReplicate {
        let log_scale = self.table.compute_log_scale(self.initial_shield) - log(particle_count as f64);
        let mut particles: Vec<Particle> =
            (0..particle_count).map(|_| self.draw_particle(log_scale, rng)).collect();
        let mut replicate =
            PathReplicate { log_death_probability: LOG_ZERO, log_discounted_returns: LOG_ZERO, slope: 0.0 };
        let stride = self.graph.edges.len().div_ceil(2).min(self.count_steps_per_checkpoint());
        let mut checkpoints = Vec::new();
        loop {
            meter.spend(STEP_WORK * (stride * particles.len()) as u64).await;
            particles.retain_mut(|particle| (0..stride).all(|_| self.advance(particle, &mut replicate, rng)));
            let log_weights: Vec<f64> = particles.iter().map(|particle| particle.log_weight).collect();
            let log_weight = log_sum(log_weights.iter().copied());
            if log_weight <= replicate.log_discounted_returns + LOG_NEGLIGIBLE_SHARE {
                break;
            }
            let log_effective_count = 2.0 * log_weight - log_sum(log_weights.iter().map(|value| 2.0 * value));
            if log_effective_count < log(particle_count as f64 / 2.0) {
                let resampling = resample(&log_weights, particle_count, rng);
                let copy = |(particle, copy_count)| {
                    std::iter::repeat_n(
                        Particle { log_weight: resampling.log_copy_weight, ..particle },
                        copy_count as usize,
                    )
                };
                particles = particles
                    .into_iter()
                    .zip(resampling.copy_counts.iter().copied())
                    .flat_map(copy)
                    .collect();
            }
            let shield =
                particles.iter().map(|particle| particle.state.shield).sum::<usize>() / particles.len();
            let next_quarter = [3, 1].get(checkpoints.len());
            if next_quarter.is_some_and(|quarter| 4 * shield <= quarter * self.initial_shield) {
                checkpoints.push(Checkpoint {
                    shield,
                    log_weight: log_weight - self.table.compute_log_scale(shield),
                });
            }
        }
        if let [early, late] = &checkpoints[..] {
            replicate.slope =
                (late.log_weight - early.log_weight) / (early.shield - late.shield).max(1) as f64;
        }
        replicate
    }

    /// Returns the steps in which the shield falls by an eighth, so that both checkpoints are met.
    fn count_steps_per_checkpoint(&self) -> usize {
        (self.initial_shield as f64 / 8.0 * self.graph.edge_count() / self.graph.decrement_rate()).ceil()
            as usize
    }

    /// Draws a start, and the agent at which the path begins: the virus of an earlier release may be the one that kills.
    fn draw_particle(&self, log_scale: f64, rng: &mut SeededRng) -> Particle {
        let ages = &self.starts[rng.sample_below(self.starts.len() as u32) as usize];
        let get_state = |agent: Agent| {
            let lifetime =
                if self.table.has_lifetimes() { (self.max_age - ages.get(agent)) as usize } else { 0 };
            PathState { agent, shield: self.initial_shield, lifetime }
        };
        let states: Vec<PathState> =
            self.graph.agents().filter(|&agent| ages.get(agent) <= self.max_age).map(get_state).collect();
        let compute_log_value = |state: &PathState| {
            log(self.table.get_value(*state)) + f64::from(ages.get(state.agent)) * log(self.table.discount)
        };
        let resampling = resample(&states.iter().map(compute_log_value).collect::<Vec<f64>>(), 1, rng);
        let index = resampling.copy_counts.iter().position(|&copy_count| copy_count > 0).unwrap_or(0);
        Particle {
            ages: ages.clone(),
            state: states[index],
            log_weight: resampling.log_copy_weight + log_scale,
        }
    }

    /// Draws a step in proportion to its weight in the table. Returns it with the sum of all weights.
    fn draw_step(&self, state: PathState, rng: &mut SeededRng) -> (PathStep, f64) {
        let mut weight_sum = 0.0;
        self.table.visit_steps(state, |_, weight| weight_sum += weight);
        let mut remainder = weight_sum * rng.sample_unit_interval();
        let mut drawn_step = PathStep::Elsewhere { decrements_shield: false };
        self.table.visit_steps(state, |step, weight| {
            if remainder > 0.0 && weight > 0.0 {
                drawn_step = step;
                remainder -= weight;
            }
        });
        (drawn_step, weight_sum)
    }

    /// Runs one step of a particle, and adds a death to `replicate`. Returns whether the particle goes on.
    fn advance(&self, particle: &mut Particle, replicate: &mut PathReplicate, rng: &mut SeededRng) -> bool {
        let Particle { ages, state, log_weight } = particle;
        let (step, weight_sum) = self.draw_step(*state, rng);
        let likelihood_ratio = weight_sum / (self.graph.edge_count() * self.table.get_value(*state));
        let age = ages.get(state.agent);
        // The share of this path in the virus that the interaction leaves at both agents.
        let compute_share = |partner_age: u32| match age.cmp(&partner_age) {
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => 0.5,
            std::cmp::Ordering::Greater => 0.0,
        };
        match step {
            PathStep::Death { partner } => {
                let log_return = *log_weight + log(likelihood_ratio * compute_share(ages.get(partner)));
                replicate.log_discounted_returns = log_add(replicate.log_discounted_returns, log_return);
                if age < self.max_age {
                    let discount_count = if self.table.has_lifetimes() { self.max_age } else { age + 1 };
                    let log_death = log_return - f64::from(discount_count) * log(self.table.discount);
                    replicate.log_death_probability = log_add(replicate.log_death_probability, log_death);
                }
                false
            }
            PathStep::Interaction { partner, next, damping } => {
                *log_weight += log(likelihood_ratio * compute_share(ages.get(partner)) / damping);
                ages.interact([state.agent, partner]);
                *state = next;
                *log_weight > LOG_ZERO && age <= 2 * self.max_age + AGE_MARGIN
            }
            PathStep::Elsewhere { decrements_shield } => {
                *log_weight += log(likelihood_ratio);
                let edge = self.draw_edge_elsewhere(state.agent, decrements_shield, rng);
                state.shield = state.shield.saturating_sub(decrements_shield.into());
                let is_infected = ages.interact(edge) <= self.max_age;
                let has_another_path_killed =
                    is_infected && state.shield == 0 && edge.contains(&self.graph.leader);
                self.is_shield_truncated || !has_another_path_killed
            }
        }
    }

    /// Draws the edge of a step that does not involve `agent`, given whether the step decrements the shield.
    fn draw_edge_elsewhere(&self, agent: Agent, decrements_shield: bool, rng: &mut SeededRng) -> Pair {
        let graph = self.graph;
        let partners = graph.neighbours(graph.leader);
        loop {
            let edge = if decrements_shield {
                [graph.leader, partners[rng.sample_below(partners.len() as u32) as usize]]
            } else {
                graph.draw_edge(rng)
            };
            if edge.contains(&agent) {
                continue;
            }
            if decrements_shield
                || !edge.contains(&graph.leader)
                || rng.sample_unit_interval() > graph.decrement_probability()
            {
                return edge;
            }
        }
    }
}
