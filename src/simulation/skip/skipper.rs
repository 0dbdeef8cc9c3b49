//! Plans and computes skips. A skip has four stages, each of which can be interrupted:
//!
//! 1. Find the end of the quiet stretch.
//! 2. Prove that no timeout falls within it.
//! 3. Prove that no countdown outlasts it.
//! 4. Reconstruct the timers at its end from a window of its last steps.
//!
//! If a proof fails, the simulation executes steps, and tries again later.

use std::ops::Range;

use super::leader_distances::LeaderDistances;
use super::lookahead::CoinLookahead;
use super::proof::{compute_timeout_horizon, is_countdown_expiry_proved};
use super::reconstruction::TimerReconstruction;
use crate::graph::{Adjacency, Agent, Graph};
use crate::limits::MAX_COUNT;
use crate::scheduler::{BernoulliProcess, UniformScheduler};
use crate::simulation::engine::{ActiveCountdown, QuietView};

/// A stretch must be this many windows long for a skip to be cheaper than executing it.
const MIN_WINDOWS_PER_SKIP: u128 = 4;
/// The first window has this many steps for each agent.
const INITIAL_WINDOW_PER_AGENT: u128 = 16;
/// The work of following one arc in the breadth-first search, in steps. It tends to miss the cache.
const SEARCH_ARC_COST: u64 = 4;
/// The fixed part of the work of a declined attempt, in steps. The rest is O(n + m).
const ATTEMPT_BASE_COST: u128 = 256;
/// The delay after a declined attempt doubles at most this many times.
const MAX_BACKOFF_EXPONENT: u32 = 10;

/// The result of working on a skip.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::simulation) enum SkipOutcome {
    /// More work is needed.
    InProgress,
    /// The next steps must be executed.
    Declined,
    /// The simulation can jump to `end_step`, at which each timer is tmax minus its entry in `deficits`.
    Ready { end_step: u128, deficits: Vec<u32> },
}

/// The results that stay valid as long as the set of leaders is the same.
struct LeaderSetCache {
    leaders: Vec<Agent>,
    distances: LeaderDistances,
    lookahead: CoinLookahead,
    /// The step at which `leaders` was last compared with the engine's.
    validated_step: u128,
}

/// A skip that has passed both proofs.
struct PendingSkip {
    start_step: u128,
    reconstruction: TimerReconstruction,
}

/// The state of skipping for one simulation.
pub(in crate::simulation) struct Skipper {
    node_count: u32,
    /// The listed edges of the survivors, once an attempt has needed them.
    adjacency: Option<Adjacency>,
    cache: Option<LeaderSetCache>,
    pending_skip: Option<PendingSkip>,
    /// The number of steps that a reconstruction runs. It grows whenever that leaves a timer undetermined.
    window_length: u128,
    /// No skip is attempted before this step.
    next_attempt_step: u128,
    /// The number of consecutive declined attempts.
    declined_count: u32,
}

impl Skipper {
    pub fn new(graph: &Graph) -> Self {
        Self {
            node_count: graph.node_count(),
            adjacency: None,
            cache: None,
            pending_skip: None,
            window_length: compute_initial_window(graph.node_count()),
            next_attempt_step: 0,
            declined_count: 0,
        }
    }

    /// Call this when the set of crashed agents changes. The next attempt rebuilds the graph.
    pub fn invalidate_graph(&mut self) {
        self.adjacency = None;
        self.reset(0);
    }

    /// Discards everything but the window length. Call this after a fault, or after restoring a checkpoint.
    pub fn clear_cache(&mut self) {
        self.cache = None;
        self.pending_skip = None;
        self.next_attempt_step = 0;
        self.declined_count = 0;
    }

    /// Returns to the initial state, with no attempt before `first_attempt_step`.
    pub fn reset(&mut self, first_attempt_step: u128) {
        self.clear_cache();
        self.window_length = compute_initial_window(self.node_count);
        self.next_attempt_step = first_attempt_step;
    }

    /// Returns whether an attempt is due at `step`, and the steps up to `end` are enough for a skip to pay off.
    pub fn is_worth_trying(&self, step: u128, end: u128) -> bool {
        step >= self.next_attempt_step
            && end.saturating_sub(step) >= MIN_WINDOWS_PER_SKIP * self.window_length
    }

    /// Allows no attempt before `step`.
    pub fn postpone_until(&mut self, step: u128) {
        self.next_attempt_step = step;
    }

    /// Spends about `budget` on a skip over the longest quiet prefix of `steps`, which begin at the current step.
    /// Returns the outcome and the work done.
    pub fn advance(
        &mut self,
        configuration: &QuietView,
        scheduler: &mut UniformScheduler,
        coins: &[BernoulliProcess],
        steps: Range<u128>,
        budget: u64,
    ) -> (SkipOutcome, u64) {
        match self.pending_skip.take() {
            Some(skip) if skip.start_step == steps.start && skip.reconstruction.end_step() <= steps.end => {
                self.continue_reconstruction(skip, scheduler, budget)
            }
            _ => self.plan_skip(configuration, scheduler, coins, steps, budget),
        }
    }

    /// Stages 1 to 3. If they succeed, it sets `pending_skip`.
    fn plan_skip(
        &mut self,
        configuration: &QuietView,
        scheduler: &UniformScheduler,
        coins: &[BernoulliProcess],
        Range { start, end }: Range<u128>,
        budget: u64,
    ) -> (SkipOutcome, u64) {
        let node_count = self.node_count;
        let cache = LeaderSetCache::refresh(&mut self.cache, configuration, scheduler, coins, start);
        if !cache.distances.is_done() {
            let adjacency = self
                .adjacency
                .get_or_insert_with(|| Adjacency::from_edges(node_count, &scheduler.list_surviving_edges()));
            let arc_count = cache.distances.advance(adjacency, budget.div_ceil(SEARCH_ARC_COST));
            return (SkipOutcome::InProgress, SEARCH_ARC_COST * arc_count);
        }

        let no_success_probability = cache.lookahead.compute_no_success_probability();
        let end = end.min(compute_timeout_horizon(
            &cache.distances,
            configuration.find_min_timer(),
            no_success_probability,
        ));
        let work = cache.lookahead.advance(scheduler, &cache.leaders, end, budget);
        if !cache.lookahead.has_found() && cache.lookahead.candidate_step() < end {
            return (SkipOutcome::InProgress, work);
        }
        let end = end.min(cache.lookahead.candidate_step());

        if end.saturating_sub(start) < MIN_WINDOWS_PER_SKIP * self.window_length
            || may_countdown_remain(
                &configuration.list_active_countdowns(),
                scheduler,
                no_success_probability,
                start..end,
            )
        {
            // The steps until the next attempt amortize the cost of this one.
            let attempt_cost = u128::from(estimate_attempt_cost(scheduler.graph())) + ATTEMPT_BASE_COST;
            self.next_attempt_step = start + (attempt_cost << self.declined_count.min(MAX_BACKOFF_EXPONENT));
            self.declined_count = self.declined_count.saturating_add(1);
            return (SkipOutcome::Declined, 0);
        }
        let reconstruction = TimerReconstruction::new(
            node_count,
            &cache.leaders,
            scheduler.crashed_agents(),
            end,
            self.window_length,
        );
        self.pending_skip = Some(PendingSkip { start_step: start, reconstruction });
        (SkipOutcome::InProgress, work + u64::from(node_count))
    }

    /// Stage 4. If the window leaves a timer undetermined, the skip is planned again with a longer one.
    fn continue_reconstruction(
        &mut self,
        mut skip: PendingSkip,
        scheduler: &mut UniformScheduler,
        budget: u64,
    ) -> (SkipOutcome, u64) {
        let reconstruction = &mut skip.reconstruction;
        let work = reconstruction.advance(scheduler, budget);
        if !reconstruction.is_done() {
            self.pending_skip = Some(skip);
        } else if let Some(deficits) = reconstruction.get_deficits() {
            self.declined_count = 0;
            return (SkipOutcome::Ready { end_step: reconstruction.end_step(), deficits }, work);
        } else {
            let distances = &self.cache.as_ref().expect("a pending skip has a cache").distances;
            let determined_distance =
                distances.find_min_distance(|agent| reconstruction.is_undetermined(agent));
            self.window_length =
                grow_window(self.window_length, determined_distance, distances.max_distance());
        }
        (SkipOutcome::InProgress, work)
    }

    /// Returns the first step at or after `step` at which a coin's success has an effect, if about `budget` more work
    /// finds it.
    pub fn find_next_effective_success(
        &mut self,
        configuration: &QuietView,
        scheduler: &UniformScheduler,
        coins: &[BernoulliProcess],
        step: u128,
        budget: u64,
    ) -> Option<u128> {
        let cache = LeaderSetCache::refresh(&mut self.cache, configuration, scheduler, coins, step);
        cache.lookahead.advance(scheduler, &cache.leaders, MAX_COUNT, budget);
        cache.lookahead.has_found().then(|| cache.lookahead.candidate_step())
    }
}

impl LeaderSetCache {
    /// Makes `slot` hold a cache that is valid at `step`, reusing what it can, and returns it.
    fn refresh<'a>(
        slot: &'a mut Option<Self>,
        configuration: &QuietView,
        scheduler: &UniformScheduler,
        coins: &[BernoulliProcess],
        step: u128,
    ) -> &'a mut Self {
        let coin_effects = &configuration.proof.coin_effects;
        slot.take_if(|cache| cache.validated_step != step && cache.leaders != configuration.list_leaders());
        let cache = slot.get_or_insert_with(|| {
            let leaders = configuration.list_leaders();
            Self {
                distances: LeaderDistances::new(
                    scheduler.graph(),
                    leaders.clone(),
                    scheduler.crashed_agents().len(),
                ),
                leaders,
                lookahead: CoinLookahead::new(coins, coin_effects),
                validated_step: step,
            }
        });
        cache.validated_step = step;
        if cache.lookahead.candidate_step() < step || cache.lookahead.effects != *coin_effects {
            cache.lookahead = CoinLookahead::new(coins, coin_effects);
        }
        cache
    }
}

/// Returns the work of the pass over the agents and the listed arcs of `graph` with which an attempt begins.
pub(in crate::simulation) fn estimate_attempt_cost(graph: &Graph) -> u64 {
    u64::from(graph.node_count()) + if graph.is_implicit_clique() { 0 } else { graph.arc_count() }
}

/// Returns whether one of `countdowns` is not proved to be at its minimum after `steps`. Takes O(n + m) if there is any.
fn may_countdown_remain(
    countdowns: &[ActiveCountdown],
    scheduler: &UniformScheduler,
    no_success_probability: f64,
    steps: Range<u128>,
) -> bool {
    let Some(max_remaining) = countdowns.iter().map(|countdown| countdown.remaining).max() else {
        return false;
    };
    let arc_counts = scheduler.graph().count_arcs_by_role(|agent| scheduler.is_alive(agent));
    let count_decrementing_arcs = |countdown: &ActiveCountdown| -> u32 {
        let counts = arc_counts[countdown.agent as usize].into_iter().zip(countdown.is_decremented_as);
        counts.map(|(count, is_decremented)| if is_decremented { count } else { 0 }).sum()
    };
    let min_arc_count = countdowns.iter().map(count_decrementing_arcs).min().unwrap_or(0);
    let decrement_probability =
        no_success_probability * f64::from(min_arc_count) / scheduler.graph().arc_count() as f64;
    min_arc_count == 0
        || !is_countdown_expiry_proved(countdowns.len(), max_remaining, decrement_probability, steps)
}

fn compute_initial_window(node_count: u32) -> u128 {
    INITIAL_WINDOW_PER_AGENT * u128::from(node_count)
}

/// Returns the window length to try after `window_length` determined the timers only up to `determined_distance`
/// from the leaders, out of `max_distance`.
fn grow_window(window_length: u128, determined_distance: u32, max_distance: u32) -> u128 {
    /// From this distance on, the speed at which timers become determined is measured well enough to extrapolate.
    const MIN_MEASURED_DISTANCE: u32 = 64;
    /// A dead end of the graph takes up to an eighth longer than that speed predicts.
    const DEAD_END_FACTOR: f64 = 1.125;
    /// The speed has a relative standard error of about 1/√distance, and the margin is this many of those.
    const STANDARD_ERROR_COUNT: f64 = 2.0;
    /// The speed may change further out, so a much longer window is first tried at a fraction of its length.
    const MAX_DIRECT_GROWTH: f64 = 16.0;
    const PROBE_RATIO: f64 = 8.0;
    const MIN_GROWTH: f64 = 1.25;

    if determined_distance < MIN_MEASURED_DISTANCE {
        return 2 * window_length;
    }
    let distance = f64::from(determined_distance);
    let predicted_growth =
        f64::from(max_distance) / distance * (DEAD_END_FACTOR + STANDARD_ERROR_COUNT / distance.sqrt());
    let growth = if predicted_growth > MAX_DIRECT_GROWTH {
        (predicted_growth / PROBE_RATIO).min(PROBE_RATIO)
    } else {
        predicted_growth.max(MIN_GROWTH)
    };
    (window_length as f64 * growth) as u128
}
