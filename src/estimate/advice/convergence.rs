//! Whether the protocol reaches its safe set with a given tmax, whichever agent it elects.
//!
//! Trials cannot tell: under P_RD a run takes about 2/p steps even with the paper's parameters. So the conditions
//! that a small tmax can break are tested one by one:
//!
//! 1. The safe set needs every timer high enough: for the paper's, above tmax/2.
//!    That must happen now and then under a sole leader.
//! 2. Under P_RD a virus must reach every rival within its lifetime now and then,
//! 3. and a rival must have no shield now and then.

use super::bisection::Bisection;
use crate::estimate::bounds::{DistanceBound, TermParameters};
use crate::estimate::leaders::LeaderCandidates;
use crate::estimate::rooted_graph::RootedGraph;
use crate::estimate::sampling::create_rng;
use crate::estimate::timeouts::{Deficits, TimeoutSampler};
use crate::estimate::virus::VirusAges;
use crate::rng::SeededRng;
use crate::work::WorkMeter;

/// A condition holds if it is seen this many times,
const REQUIRED_COUNT: usize = 3;
/// within this many steps for the timers, shared among the leaders,
const MAX_TOTAL_STEPS: u64 = 300_000_000;
/// but at least this many for each leader,
const MIN_LEADER_STEPS: u64 = 30_000_000;
/// and within this many releases for the virus.
const MAX_RELEASE_COUNT: usize = 30;
/// A short target time shortens the wait for the timers, but not below this many mixing times.
const MIN_WINDOW_COUNT: u64 = 100;
/// The least probability with which a leader must be without a shield.
const MIN_UNSHIELDED_PROBABILITY: f64 = 1e-3;
/// The index of the random number stream for the timers. That for the virus is the next.
const RNG_INDEX: u64 = 1 << 32;
/// The work of one step.
const STEP_WORK: u64 = 2;

/// Tests values of tmax. It simulates only as far as the values so far have needed, and its answers do not depend on
/// their order.
pub(super) struct ConvergenceTest<'a> {
    /// The deepest first, since it is the likeliest to fail.
    leaders: Vec<LeaderSamples<'a>>,
    /// On a graph too large to simulate, a proved bound on deficits and on ages of the virus.
    proved_limit: Option<u128>,
    max_steps: u64,
}

/// The simulations for one leader.
struct LeaderSamples<'a> {
    graph: &'a RootedGraph,
    deficits: Deficits,
    timer_rng: SeededRng,
    /// For each window of one mixing time, the least value that the largest deficit had in it.
    window_minima: Vec<u32>,
    virus_rng: SeededRng,
    /// For each release, the greatest age at which its virus first reached an agent.
    release_ages: Vec<u32>,
}

impl<'a> ConvergenceTest<'a> {
    /// `log_target` is the logarithm of the target holding time, which the wait for the timers should not exceed.
    pub fn new(candidates: &'a LeaderCandidates, is_anonymous: bool, log_target: f64, seed: u64) -> Self {
        let create_samples = |graph| LeaderSamples {
            graph,
            deficits: Deficits::new(graph),
            timer_rng: create_rng(seed, RNG_INDEX),
            window_minima: Vec::new(),
            virus_rng: create_rng(seed, RNG_INDEX + 1),
            release_ages: Vec::new(),
        };
        let mut leaders: Vec<LeaderSamples> =
            candidates.iter().map(|leader| create_samples(&leader.graph)).collect();
        leaders.sort_by_key(|samples| std::cmp::Reverse(samples.graph.depth));
        let graph = leaders[0].graph;
        let mut proved_limit = None;
        if !candidates.is_complete || !TimeoutSampler::is_feasible(graph) {
            // Lemma 2 bounds each agent's deficit. With the share of a single edge, it bounds the age of a virus too.
            let bound =
                if is_anonymous { DistanceBound::for_any_leader(graph) } else { DistanceBound::new(graph) };
            let max_log_risk = -libm::log(2.0 * graph.node_count() as f64);
            proved_limit = Bisection::around(1).run(|limit| bound.bound_risk(limit + 1) <= max_log_risk);
        }
        let max_steps =
            (MAX_TOTAL_STEPS / leaders.len() as u64).max(MIN_LEADER_STEPS).min(libm::exp(log_target) as u64);
        Self { leaders, proved_limit, max_steps }
    }

    /// Returns whether the three conditions are shown to hold for every leader.
    pub async fn converges(&mut self, parameters: TermParameters, meter: &WorkMeter) -> bool {
        let deficit_limit = parameters.safe_deficit_limit;
        let age_limit = parameters.virus.map(|virus| virus.tvirus);
        if let Some(virus) = parameters.virus
            && virus.tshld > 0
            && virus.tshld as f64 * virus.log_no_release() < libm::log(MIN_UNSHIELDED_PROBABILITY)
        {
            return false;
        }
        if let Some(limit) = self.proved_limit {
            return deficit_limit >= limit && age_limit.is_none_or(|age_limit| age_limit >= limit);
        }
        for samples in &mut self.leaders {
            if let Some(age_limit) = age_limit
                && !samples.does_virus_reach_all(age_limit, meter).await
            {
                return false;
            }
            if !samples.do_timers_become_safe(deficit_limit, self.max_steps, meter).await {
                return false;
            }
        }
        true
    }
}

fn count_below(values: &[u32], limit: u128) -> usize {
    values.iter().filter(|&&value| u128::from(value) < limit).count()
}

impl LeaderSamples<'_> {
    async fn do_timers_become_safe(
        &mut self,
        deficit_limit: u128,
        max_steps: u64,
        meter: &WorkMeter,
    ) -> bool {
        let window_steps = self.graph.mixing_steps();
        let max_window_count = (max_steps / window_steps).max(MIN_WINDOW_COUNT) as usize;
        if self.window_minima.is_empty() {
            self.deficits.run(self.graph, window_steps, &mut self.timer_rng);
        }
        let mut safe_count = count_below(&self.window_minima, deficit_limit);
        while safe_count < REQUIRED_COUNT && self.window_minima.len() < max_window_count {
            let minimum = self.run_window();
            safe_count += count_below(&[minimum], deficit_limit);
            self.window_minima.push(minimum);
            meter.spend(STEP_WORK * window_steps).await;
        }
        safe_count >= REQUIRED_COUNT
    }

    /// Runs one mixing time, and returns the least value that the largest deficit had.
    fn run_window(&mut self) -> u32 {
        let graph = self.graph;
        let count_at_least = |deficits: &Deficits, level: u32| {
            graph.agents().filter(|&agent| deficits.get(agent) >= level).count()
        };
        let mut minimum = graph.agents().map(|agent| self.deficits.get(agent)).max().unwrap_or(0);
        let mut high_count = count_at_least(&self.deficits, minimum);
        for _ in 0..graph.mixing_steps() {
            let edge = graph.draw_edge(&mut self.timer_rng);
            high_count -= edge.iter().filter(|&&agent| self.deficits.get(agent) >= minimum).count();
            high_count += 2 * usize::from(self.deficits.interact(graph, edge) >= minimum);
            while high_count == 0 {
                minimum -= 1;
                high_count = count_at_least(&self.deficits, minimum);
            }
        }
        minimum
    }

    async fn does_virus_reach_all(&mut self, age_limit: u128, meter: &WorkMeter) -> bool {
        while count_below(&self.release_ages, age_limit) < REQUIRED_COUNT
            && self.release_ages.len() < MAX_RELEASE_COUNT
        {
            let mut ages = VirusAges::after_release(self.graph);
            let mut uninfected_count = self.graph.node_count() - 1;
            let mut max_arrival_age = 0;
            let mut step_count = 0;
            while uninfected_count > 0 {
                step_count += 1;
                let edge = self.graph.draw_edge(&mut self.virus_rng);
                let has_uninfected = edge.iter().any(|&agent| ages.get(agent) == VirusAges::UNINFECTED);
                let age = ages.interact(edge);
                if has_uninfected && age < VirusAges::UNINFECTED {
                    uninfected_count -= 1;
                    max_arrival_age = max_arrival_age.max(age);
                }
            }
            self.release_ages.push(max_arrival_age);
            meter.spend(STEP_WORK * step_count).await;
        }
        count_below(&self.release_ages, age_limit) >= REQUIRED_COUNT
    }
}
