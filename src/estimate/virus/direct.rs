//! Direct simulation of releases, which leaves out the steps in which there is no virus.

use super::ages::VirusAges;
use crate::estimate::bounds::VirusParameters;
use crate::estimate::log_estimate::{LogEstimate, compute_critical_value};
use crate::estimate::rooted_graph::RootedGraph;
use crate::rng::SeededRng;

/// The steps of one batch of releases.
const BATCH_STEPS: u64 = 400_000;
/// A batch ends within a release after this many steps, and that release is not counted.
const MAX_BATCH_STEPS: u64 = 20 * BATCH_STEPS;
/// The work of one step.
const STEP_WORK: u64 = 2;
/// The number of ages, over all agents, that are kept as starting configurations.
const MAX_STORED_AGES: usize = 100_000;
/// Deaths are common enough to wait for once there have been this many,
const COMMON_DEATH_COUNT: u64 = 10;
/// or once one release in this many has killed.
const COMMON_DEATH_INTERVAL: u64 = 50;

/// How the life of one release ends.
enum ReleaseOutcome {
    Death,
    /// The virus has expired, or the leader has released another.
    Survival,
    Unfinished,
}

/// Counts the releases that kill the leader.
pub(super) struct DirectVirusSampler {
    parameters: VirusParameters,
    /// The greatest age at which the virus still kills.
    pub max_age: u32,
    release_count: u64,
    death_count: u64,
    /// Configurations just after a release, which may still have the virus of an earlier one.
    pub starts: Vec<VirusAges>,
}

impl DirectVirusSampler {
    /// tvirus must be at least 1.
    pub fn new(parameters: VirusParameters) -> Self {
        let max_age = (parameters.tvirus - 1).min((VirusAges::UNINFECTED / 4).into()) as u32;
        Self { parameters, max_age, release_count: 0, death_count: 0, starts: Vec::new() }
    }

    /// Returns whether deaths are common enough for direct simulation.
    pub fn are_deaths_common(&self) -> bool {
        self.death_count >= COMMON_DEATH_COUNT
            || COMMON_DEATH_INTERVAL * self.death_count > self.release_count
    }

    /// Returns the probability that a release is the leader's last. There must have been a death.
    pub fn estimate_death_probability(&self) -> LogEstimate {
        let death_count = self.death_count as f64;
        let share = death_count / self.release_count as f64;
        let relative_variance = (1.0 - share + 1.0 / death_count) / death_count;
        let error = compute_critical_value(self.death_count as usize) * relative_variance.sqrt();
        LogEstimate { log: libm::log(share), error }
    }

    /// Simulates one batch of consecutive releases, and returns the work.
    pub fn run_batch(&mut self, graph: &RootedGraph, rng: &mut SeededRng) -> u64 {
        let mut ages = VirusAges::after_release(graph);
        let mut step_count = 0;
        while step_count < BATCH_STEPS {
            if self.starts.len() * graph.node_count() < MAX_STORED_AGES {
                self.starts.push(ages.clone());
            }
            step_count += graph.node_count() as u64;
            match self.run_release(graph, &mut ages, &mut step_count, rng) {
                ReleaseOutcome::Death => {
                    self.death_count += 1;
                    ages = VirusAges::after_release(graph);
                }
                ReleaseOutcome::Survival => ages.release(graph.leader, self.max_age),
                ReleaseOutcome::Unfinished => break,
            }
            self.release_count += 1;
        }
        STEP_WORK * step_count
    }

    fn run_release(
        &self,
        graph: &RootedGraph,
        ages: &mut VirusAges,
        step_count: &mut u64,
        rng: &mut SeededRng,
    ) -> ReleaseOutcome {
        let mut shield = self.parameters.tshld;
        if shield == 0 {
            return ReleaseOutcome::Death;
        }
        let mut infected_count = ages.as_slice().iter().filter(|&&age| age <= self.max_age).count();
        while infected_count > 0 {
            *step_count += 1;
            if *step_count > MAX_BATCH_STEPS {
                return ReleaseOutcome::Unfinished;
            }
            let edge = graph.draw_edge(rng);
            infected_count -= edge.iter().filter(|&&agent| ages.get(agent) <= self.max_age).count();
            let is_infected = ages.interact(edge) <= self.max_age;
            infected_count += 2 * usize::from(is_infected);
            if !edge.contains(&graph.leader) {
                continue;
            }
            if rng.sample_unit_interval() < graph.decrement_probability() {
                shield = shield.saturating_sub(1);
                if rng.sample_unit_interval() * (self.parameters.inverse_p as f64) < 1.0 {
                    break;
                }
            }
            if is_infected && shield == 0 {
                return ReleaseOutcome::Death;
            }
        }
        ReleaseOutcome::Survival
    }
}
