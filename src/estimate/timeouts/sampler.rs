//! The rate of timeouts at any tmax, and the choice of the simulation that improves it most.

use super::candidate_set::CandidateSet;
use super::cluster::ClusterSampler;
use super::deficits::StationaryDeficits;
use super::direct::DirectTimeoutSampler;
use super::edge_class::{EdgeClass, MAX_CLASS_COUNT, partition_edges};
use super::extrapolation::{ExtrapolatedFactor, Extrapolation};
use super::importance::{ConfinedSet, ImportanceFunction};
use super::ranking::{find_ranked_sets, find_weaker_set};
use super::replicate::Replicate;
use super::series::ReplicateSeries;
use super::splitting::SplittingProblem;
use crate::estimate::log_estimate::{LogEstimate, MIN_REPLICATES};
use crate::estimate::rooted_graph::RootedGraph;
use crate::estimate::sampling::create_rng;
use crate::graph::Agent;
use crate::rng::SeededRng;
use crate::work::WorkMeter;

/// The product of edges and levels beyond which one splitting run would take minutes.
const MAX_RUN_SIZE: f64 = 8e6;
/// The logarithm of the longest time that is simulated all the way from the start, if that is cheap. Extrapolation
/// has a fixed error, which is too much for a time with few digits.
const MAX_SHORT_LOG_TIME: f64 = 150.0;
/// The largest product of edges and levels that counts as cheap there.
const MAX_CHEAP_RUN_SIZE: f64 = 4e5;
/// The direct trials that come first, to find the levels that are common.
const PILOT_TRIAL_COUNT: usize = 6;
/// Direct simulation covers at least the levels whose mean time is this many mixing times.
const MIN_DIRECT_MIXING_TIMES: u64 = 4;
/// Clusters can be told apart at levels whose mean time is this many mixing times.
const SEPARATED_MIXING_TIMES: f64 = 30.0;
/// Levels above twice the common ones that are simulated, so that traces reach the regime of their set.
const MIN_CONFINED_LEVELS: u32 = 50;
/// The number of times that a splitting run may overturn the ranking of the candidate sets.
const MAX_REVISION_COUNT: u32 = 2;
/// For a tmax that is this many times the simulated level, the decay alone decides. One replicate is then run, to
/// look for a set that the search has missed.
const DECISIVE_LEVEL_RATIO: u128 = 10_000;
/// The error of the rate of a class whose particles all die out. If that rate matters, it gets more particles.
const EXTINCTION_ERROR: f64 = 5.0;
/// The error of any class but the first is at most this many standard deviations of its replicates' logarithms.
const MINOR_CLASS_DEVIATIONS: f64 = 2.0;
/// Sets whose decays differ by less than this share are rivals.
const RIVAL_DECAY_SHARE: f64 = 0.3;
/// The simulated level is raised if the extrapolation takes more than this share of the target error.
const MAX_MODEL_ERROR_SHARE: f64 = 0.8;

/// The work that a [`TimeoutSampler`] spends before any splitting.
#[derive(Clone, Copy)]
pub(in crate::estimate) struct TimeoutBudget {
    /// Levels with a mean time up to about this are simulated directly.
    pub max_direct_steps: u64,
    /// The work of each round of pilot runs that rank the candidate sets.
    pub ranking_work: u64,
}

/// Estimates the rate of timeouts for one leader. The rate is 1 over the expected steps to the first timeout.
pub(in crate::estimate) struct TimeoutSampler<'a> {
    graph: &'a RootedGraph,
    meter: &'a WorkMeter,
    rng: SeededRng,
    ranking_work: u64,
    direct: DirectTimeoutSampler,
    stationary: StationaryDeficits,
    /// In increasing order of decay.
    sets: Vec<CandidateSet>,
    classes: Vec<EdgeClass>,
    revision_count: u32,
}

/// The rate on the edges of one class, as the product of a simulated and an extrapolated part.
#[derive(Clone, Copy)]
struct ClassRate {
    simulated_level: u32,
    simulated: LogEstimate,
    factor: ExtrapolatedFactor,
}

impl ClassRate {
    fn total(self) -> LogEstimate {
        let error = self.simulated.error + self.factor.decay_error + self.factor.model_error;
        LogEstimate { log: self.simulated.log + self.factor.log, error }
    }
}

impl<'a> TimeoutSampler<'a> {
    /// Returns whether splitting on `graph` takes seconds and not minutes.
    pub fn is_feasible(graph: &RootedGraph) -> bool {
        graph.edge_count() * f64::from(3 * graph.depth + 100) <= MAX_RUN_SIZE
    }

    /// Runs the pilot simulations for values of tmax up to `max_tmax`. `graph` must have an edge between followers.
    pub async fn new(
        graph: &'a RootedGraph,
        max_tmax: u128,
        budget: TimeoutBudget,
        seed: u64,
        meter: &'a WorkMeter,
    ) -> Self {
        let mut rng = create_rng(seed, 0);
        let max_mean_steps = budget.max_direct_steps.max(MIN_DIRECT_MIXING_TIMES * graph.mixing_steps());
        let mut direct = DirectTimeoutSampler::new(max_tmax.min(u32::MAX.into()) as u32, max_mean_steps);
        for _ in 0..PILOT_TRIAL_COUNT {
            direct.add_trial(graph, &mut rng, meter).await;
        }
        let stationary = StationaryDeficits::simulate(graph, &mut rng, meter).await;
        let sets = find_ranked_sets(graph, budget.ranking_work, &mut rng, meter).await;
        let classes = partition_edges(graph, &sets, choose_top_level(graph, direct.max_level()));
        let ranking_work = budget.ranking_work;
        Self { graph, meter, rng, ranking_work, direct, stationary, sets, classes, revision_count: 0 }
    }

    /// Returns the least decay of a candidate set: about how much the logarithm of the time grows with tmax.
    pub fn least_decay(&self) -> f64 {
        self.sets[0].estimate_decay().log
    }

    /// Returns the largest tmax that is simulated directly.
    pub fn max_direct_tmax(&self) -> u128 {
        self.direct.max_level().into()
    }

    fn is_direct(&self, tmax: u128) -> bool {
        tmax <= self.max_direct_tmax()
    }

    /// Returns the rate at `tmax`, as far as it is known.
    pub fn estimate_rate(&self, tmax: u128) -> LogEstimate {
        if self.is_direct(tmax) {
            return self.direct.estimate_time(tmax as u32).recip();
        }
        let mut total = LogEstimate::ZERO;
        for class in &self.classes {
            let Some(rate) = self.estimate_class_rate(class, tmax) else { return LogEstimate::UNKNOWN };
            total = total.add(rate.total());
        }
        // The time is 1 over the rate only as far as the start is forgotten long before the first timeout.
        total.widen((libm::exp(total.log) * self.graph.mixing_steps() as f64).min(1.0))
    }

    /// Returns the rate from the highest level that has an interval, or else from the highest that has a replicate.
    fn estimate_class_rate(&self, class: &EdgeClass, tmax: u128) -> Option<ClassRate> {
        let min_level = tmax.min(choose_top_level(self.graph, self.direct.max_level()).into()) as u32;
        let levels = min_level..=tmax.min(u32::MAX.into()) as u32;
        let rates =
            class.series.range(levels).map(|(&level, series)| self.extrapolate(class, series, level, tmax));
        rates.max_by_key(|rate| rate.total().error.is_finite())
    }

    fn extrapolate(
        &self,
        class: &EdgeClass,
        series: &ReplicateSeries,
        simulated_level: u32,
        tmax: u128,
    ) -> ClassRate {
        if class.set_index > 0
            && let Some(extinction) = series.find_extinction()
        {
            // The rate is below the last probability that was seen, and falls at least as fast as in the first set.
            let log_bound = extinction.log_probability
                - self.least_decay() * (tmax - u128::from(extinction.level)) as f64;
            let simulated = LogEstimate { log: log_bound - EXTINCTION_ERROR, error: EXTINCTION_ERROR };
            return ClassRate { simulated_level, simulated, factor: ExtrapolatedFactor::ONE };
        }
        let mut simulated = series.estimate_rate();
        if class.set_index > 0 && simulated.error.is_finite() {
            // The other edges fail through sets that nothing confines, so their replicates can differ by tens. The
            // usual allowance for skew would keep their error large even where they are far below the first set's rate.
            simulated.error =
                simulated.error.min(MINOR_CLASS_DEVIATIONS * series.compute_log_deviation().max(1.0));
        }
        if tmax == simulated_level.into() {
            return ClassRate { simulated_level, simulated, factor: ExtrapolatedFactor::ONE };
        }
        let replicates = series.replicates();
        let is_decay_decisive = tmax > DECISIVE_LEVEL_RATIO * u128::from(simulated_level);
        // With too few replicates the error is the whole logarithm. Far beyond the simulated level, that can still be
        // negligible, or rule out a set with a larger decay.
        if replicates.len() < MIN_REPLICATES
            && simulated != LogEstimate::UNKNOWN
            && (is_decay_decisive || (class.set_index > 0 && replicates.len() >= 2))
        {
            simulated.error = simulated.log.abs();
        }
        let extrapolation = Extrapolation {
            replicates,
            decay: self.sets[class.set_index].estimate_decay(),
            has_rival: self.has_rival(class.set_index),
            direct_level: self.direct.max_level(),
            level_count: (tmax - u128::from(simulated_level)) as f64,
        };
        let factor = if is_decay_decisive {
            extrapolation.compute_untested_factor()
        } else {
            extrapolation.compute_factor()
        };
        ClassRate { simulated_level, simulated, factor }
    }

    /// Returns whether another set has nearly the decay of this one. The search does not list all sets around a
    /// pair, so a pair is taken to have a rival.
    fn has_rival(&self, set_index: usize) -> bool {
        let decay = self.sets[set_index].estimate_decay().log;
        let is_near =
            |set: &&CandidateSet| (set.estimate_decay().log / decay - 1.0).abs() < RIVAL_DECAY_SHARE;
        self.sets[set_index].is_pair() || self.sets.iter().filter(is_near).count() > 1
    }

    /// Returns the class with the highest rate at `tmax`, with that rate.
    fn find_dominant_class(&self, tmax: u128) -> Option<(&EdgeClass, ClassRate)> {
        let rates =
            self.classes.iter().filter_map(|class| Some((class, self.estimate_class_rate(class, tmax)?)));
        rates.max_by(|(_, left), (_, right)| left.total().log.total_cmp(&right.total().log))
    }

    /// Returns whether the rate at `tmax` rests on an extrapolation.
    pub fn is_extrapolated(&self, tmax: u128) -> bool {
        !self.is_direct(tmax)
            && self.find_dominant_class(tmax).is_some_and(|(_, rate)| tmax > rate.simulated_level.into())
    }

    /// Returns the sorted agents among which a timer most likely reaches zero.
    pub fn find_failure_site(&self, tmax: u128) -> &[Agent] {
        let set_index = self.find_dominant_class(tmax).map_or(0, |(class, _)| class.set_index);
        &self.sets[set_index].instances[0]
    }

    /// Runs the one simulation that most improves the rate at `tmax`, whose error should fall to `target_error`.
    pub async fn improve(&mut self, tmax: u128, target_error: f64) {
        if self.is_direct(tmax) {
            return self.direct.add_trial(self.graph, &mut self.rng, self.meter).await;
        }
        let class_index = self.choose_class(tmax);
        let class = &self.classes[class_index];
        let mut level = self.choose_level(class, tmax);
        if let Some(series) = class.series.get(&level)
            && let ClassRate { simulated, factor, .. } = self.extrapolate(class, series, level, tmax)
        {
            if factor.decay_error > simulated.error.max(factor.model_error) {
                return self.sets[class.set_index]
                    .measure_decay(self.graph, 4, &mut self.rng, self.meter)
                    .await;
            }
            let higher_level = tmax.min(u128::from(2 * level)) as u32;
            let is_affordable = f64::from(higher_level) * self.graph.edge_count() <= MAX_RUN_SIZE;
            let has_settled = series.replicates().len() >= MIN_REPLICATES;
            if has_settled
                && factor.model_error > simulated.error.max(MAX_MODEL_ERROR_SHARE * target_error)
                && is_affordable
            {
                self.classes[class_index].top_level = higher_level;
                level = higher_level;
            }
        }
        self.add_replicate(class_index, level, target_error).await;
    }

    /// Returns the index of the first class that has no rate, or else of the one that adds most to the error.
    fn choose_class(&self, tmax: u128) -> usize {
        let rates: Vec<_> = self.classes.iter().map(|class| self.estimate_class_rate(class, tmax)).collect();
        if let Some(index) = rates.iter().position(Option::is_none) {
            return index;
        }
        let total = self.estimate_rate(tmax);
        let contributions: Vec<f64> =
            rates.iter().flatten().map(|rate| rate.total().error_contribution(total)).collect();
        // Reversed, so that the first of equal ones is chosen.
        (0..rates.len())
            .rev()
            .max_by(|&left, &right| contributions[left].total_cmp(&contributions[right]))
            .unwrap_or(0)
    }

    /// Returns the level up to which `class` is simulated for `tmax`.
    fn choose_level(&self, class: &EdgeClass, tmax: u128) -> u32 {
        let log_time = (tmax - u128::from(self.direct.max_level())) as f64 * self.least_decay();
        let is_cheap = tmax as f64 * self.graph.edge_count().max(100.0) < MAX_CHEAP_RUN_SIZE;
        if log_time < MAX_SHORT_LOG_TIME && is_cheap {
            tmax as u32
        } else {
            tmax.min(class.top_level.into()) as u32
        }
    }

    fn create_importance_function(&self, set_index: usize) -> ImportanceFunction {
        let sets = self.sets.iter().take(MAX_CLASS_COUNT).chain([&self.sets[set_index]]);
        let confined_sets = sets.map(|set| ConfinedSet { shape: set.shape, decay: set.estimate_decay().log });
        ImportanceFunction::new(confined_sets.collect(), &self.stationary.means)
    }

    async fn add_replicate(&mut self, class_index: usize, level: u32, target_error: f64) {
        let importance = self.create_importance_function(self.classes[class_index].set_index);
        let EdgeClass { edges, is_member, series, .. } = &mut self.classes[class_index];
        let is_first = series.is_empty();
        let series = series.entry(level).or_insert_with(|| ReplicateSeries::new(importance));
        if series.needs_more_particles(target_error) {
            let means = &self.stationary.means;
            let start_deficit =
                edges.as_flattened().iter().map(|&agent| means[agent as usize]).fold(1.0, f64::max);
            series.importance.calibrate(&series.pool_log_probabilities(), means, start_deficit);
            series.start_generation();
        }

        let graph = self.graph;
        let ReplicateSeries { importance, particle_count, .. } = &*series;
        let problem =
            SplittingProblem { graph, edges, is_member, importance, particle_count: particle_count.current };
        let min_base_level = self.direct.find_level(SEPARATED_MIXING_TIMES * graph.mixing_steps() as f64);
        let clusters = ClusterSampler::new(graph, level, min_base_level, importance.slope());
        let mut replicate =
            Replicate::run(problem, &clusters, &mut self.stationary.sample, &mut self.rng, self.meter).await;
        let regions = std::mem::take(&mut replicate.regions);
        series.push(replicate);
        if is_first && self.revision_count < MAX_REVISION_COUNT {
            self.revise_ranking(regions).await;
        }
    }

    /// Starts again with a new first set, if one within `regions` has a smaller decay than all that the search found.
    async fn revise_ranking(&mut self, regions: Vec<Vec<Agent>>) {
        let work = self.ranking_work / 2;
        if let Some(set) =
            find_weaker_set(self.graph, regions, &self.sets, work, &mut self.rng, self.meter).await
        {
            self.sets.insert(0, set);
            self.classes = partition_edges(
                self.graph,
                &self.sets,
                choose_top_level(self.graph, self.direct.max_level()),
            );
            self.revision_count += 1;
        }
    }
}

/// Returns the first level from which rates are extrapolated. It is far enough above `direct_level` for a trace to
/// reach the regime of its set, and then to travel to the leader.
fn choose_top_level(graph: &RootedGraph, direct_level: u32) -> u32 {
    direct_level + direct_level.min(graph.depth.max(100)) + MIN_CONFINED_LEVELS
}
