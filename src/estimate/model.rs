//! The holding time of one leader: the rates of timeouts and of deaths by virus, added up, within the proved bounds.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;
use std::ops::ControlFlow;

use super::bounds::{LeaderBounds, ProvedRange, TermParameters, VirusParameters};
use super::failure_site::{describe_timeout, describe_virus_death};
use super::input::EstimateInput;
use super::log_estimate::{LogEstimate, compute_max_error, compute_target_error};
use super::protocol_trials::ProtocolTrials;
use super::report::{EstimateResult, FailureSite, HoldingTime, Log10Interval, NoEstimateReason};
use super::sampling::create_rng;
use super::timeouts::{TimeoutBudget, TimeoutSampler};
use super::virus::VirusSampler;
use crate::experiment::Measure;
use crate::work::WorkMeter;

/// A rate that is less than e⁻⁶ of another is left out.
const LOG_NEGLIGIBLE_RATIO: f64 = -6.0;
/// Direct simulation decides where the holding time is at most about this many steps.
const MAX_DIRECT_STEPS: u64 = 1_000_000;
/// The same for a first, rough estimate, and where the floor is above the former.
const ROUGH_DIRECT_STEPS: u64 = 20_000;
/// The work of each round of pilot runs that rank the candidate sets,
const FULL_RANKING_WORK: u64 = 100_000_000;
/// and the same for a rough estimate.
const ROUGH_RANKING_WORK: u64 = 2_000_000;
/// The logarithm of the longest holding time that trials of the protocol itself measure: 2×10⁶ steps.
const MAX_TRIAL_LOG_TIME: f64 = 14.5;
/// One of those trials is cut off after this much work.
const MAX_TRIAL_WORK: u64 = 100_000_000;
/// Trials of the protocol decide if adding the two rates may be off by more than this.
const MAX_OVERLAP_ERROR: f64 = 0.02;
/// Added to every error from rates, for effects that they leave out, such as the first release being special.
const MIN_ERROR: f64 = 0.005;
/// The work for one estimate: this much,
const BASE_WORK: u64 = 1_000_000_000;
/// and this much for each edge,
const WORK_PER_EDGE: u64 = 3_000_000;
/// but at most this much, which is also the limit for an interval that is still too wide to report.
const MAX_WORK: u64 = 6_000_000_000;

/// How much work a [`HoldingModel`] spends on its pilot simulations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    /// Enough to compare leaders, or to guess a tmax.
    Rough,
    /// Enough for an estimate that is reported.
    Full,
}

/// The samplers for one leader. One model serves every tmax up to the one that it was created for.
pub(super) struct HoldingModel<'a> {
    input: &'a EstimateInput,
    leader: &'a LeaderBounds,
    meter: &'a WorkMeter,
    /// `None` if there are no timeouts, or if the graph is too large.
    timeouts: Option<TimeoutSampler<'a>>,
    viruses: Vec<(VirusParameters, VirusSampler<'a>)>,
    /// By the timer's bound, where failures are too frequent for their rates to add.
    trials: BTreeMap<u128, ProtocolTrials>,
}

/// The rates of the two causes of failure, for each step.
struct Rates {
    timeout: LogEstimate,
    virus: LogEstimate,
}

/// Returns the holding time as far as the bounds alone tell it.
pub(super) fn bound_holding_time(leader: &LeaderBounds, parameters: TermParameters) -> HoldingTime {
    report_range(leader, parameters, leader.compute_range(parameters))
}

/// Returns the holding time that has only the proved `range`, with the reason for that.
fn report_range(leader: &LeaderBounds, parameters: TermParameters, range: ProvedRange) -> HoldingTime {
    let ProvedRange { floor, ceiling } = range;
    let result = if floor.is_infinite() {
        EstimateResult::Infinite
    } else if leader.can_time_out() && !TimeoutSampler::is_feasible(&leader.graph) {
        EstimateResult::BoundsOnly(NoEstimateReason::GraphTooLarge)
    } else if leader.can_time_out() && parameters.can_virus_mask_timeout() {
        EstimateResult::BoundsOnly(NoEstimateReason::LongVirus)
    } else {
        EstimateResult::BoundsOnly(NoEstimateReason::WideInterval)
    };
    HoldingTime {
        tmax: parameters.timer_bound,
        result,
        floor: convert_bound(floor),
        ceiling: convert_bound(ceiling),
    }
}

/// Converts the natural logarithm of a bound to log₁₀, or to `None` if it is infinite.
pub(super) fn convert_bound(log: f64) -> Option<f64> {
    log.is_finite().then_some(log / LN_10)
}

impl<'a> HoldingModel<'a> {
    /// Runs the pilot simulations. The result depends on the seed, the leader, `max_tmax` and `precision` alone.
    pub async fn new(
        input: &'a EstimateInput,
        leader: &'a LeaderBounds,
        max_tmax: u128,
        precision: Precision,
        meter: &'a WorkMeter,
    ) -> Self {
        let timeout_floor = leader.compute_floor(TermParameters::for_timeouts(max_tmax));
        let may_be_direct =
            precision == Precision::Full && timeout_floor < libm::log(MAX_DIRECT_STEPS as f64);
        let budget = TimeoutBudget {
            max_direct_steps: if may_be_direct { MAX_DIRECT_STEPS } else { ROUGH_DIRECT_STEPS },
            ranking_work: if precision == Precision::Full { FULL_RANKING_WORK } else { ROUGH_RANKING_WORK },
        };
        let mut timeouts = None;
        if leader.can_time_out() && TimeoutSampler::is_feasible(&leader.graph) {
            timeouts = Some(TimeoutSampler::new(&leader.graph, max_tmax, budget, input.seed(), meter).await);
        }
        Self { input, leader, meter, timeouts, viruses: Vec::new(), trials: BTreeMap::new() }
    }

    /// Returns the sampler of timeouts, if there is one.
    pub fn timeouts(&self) -> Option<&TimeoutSampler<'a>> {
        self.timeouts.as_ref()
    }

    /// Returns the work after which an estimate that can be reported is final.
    pub fn compute_work_limit(&self) -> u64 {
        (BASE_WORK + WORK_PER_EDGE * self.leader.graph.edges.len() as u64).min(MAX_WORK)
    }

    /// Simulates until the interval is narrow enough, or the work limit is reached. Each level of `effort` halves the
    /// target error and allows four times the work. `on_progress` hears each intermediate result, and may stop.
    pub async fn refine(
        &mut self,
        parameters: TermParameters,
        effort: u32,
        mut on_progress: impl FnMut(&Self) -> ControlFlow<()>,
    ) {
        let initial_work = self.meter.spent();
        loop {
            let time = self.estimate_time(parameters);
            let target_error = compute_target_error(time.log) / f64::from(1 << effort);
            let work = ((self.meter.spent() - initial_work) >> (2 * effort)) as f64;
            let max_error = compute_max_error(time.log);
            // While particle counts grow, an error falls at best in proportion to the work.
            let may_become_reportable =
                time.error.is_infinite() || time.error * work < 2.0 * max_error * MAX_WORK as f64;
            let work_limit = if time.error > max_error && may_become_reportable {
                MAX_WORK
            } else {
                self.compute_work_limit()
            };
            if time.error <= target_error || work >= work_limit as f64 {
                return;
            }
            if !self.improve(parameters, target_error).await || on_progress(self).is_break() {
                return;
            }
        }
    }

    /// Simulates until the error is at most `error_multiple` times the usual target, or until `work_limit` is spent
    /// and there is a point estimate. Returns the time, which may have no interval.
    pub async fn refine_roughly(
        &mut self,
        parameters: TermParameters,
        error_multiple: f64,
        work_limit: u64,
    ) -> LogEstimate {
        let initial_work = self.meter.spent();
        loop {
            let time = self.estimate_time(parameters);
            let target_error = error_multiple * compute_target_error(time.log);
            let has_point_estimate = time.log > 0.0;
            let work_limit = if has_point_estimate { work_limit } else { self.compute_work_limit() };
            let is_finished = time.error <= target_error || self.meter.spent() - initial_work >= work_limit;
            if is_finished || !self.improve(parameters, target_error).await {
                return time;
            }
        }
    }

    fn estimate_timeout_rate(&self, tmax: u128) -> LogEstimate {
        match &self.timeouts {
            Some(timeouts) => timeouts.estimate_rate(tmax),
            None if self.leader.can_time_out() => LogEstimate::UNKNOWN,
            None => LogEstimate::ZERO,
        }
    }

    fn are_timeouts_masked(&self, parameters: TermParameters) -> bool {
        self.leader.can_time_out() && parameters.can_virus_mask_timeout()
    }

    /// Returns the parameters of the virus, unless it is proved negligible beside the timeouts.
    fn find_relevant_virus(&self, parameters: TermParameters) -> Option<VirusParameters> {
        let virus = parameters.virus.filter(|virus| virus.can_kill(&self.leader.graph))?;
        let timeout_ceiling = self.leader.compute_range(TermParameters { virus: None, ..parameters }).ceiling;
        let min_timeout_rate = self.estimate_timeout_rate(parameters.tmax).lower().max(-timeout_ceiling);
        let is_negligible = self.leader.bound_virus_risk(virus) <= min_timeout_rate + LOG_NEGLIGIBLE_RATIO;
        (!is_negligible || self.are_timeouts_masked(parameters)).then_some(virus)
    }

    fn find_virus_sampler(&self, virus: VirusParameters) -> Option<&VirusSampler<'a>> {
        self.viruses.iter().find(|(parameters, _)| *parameters == virus).map(|(_, sampler)| sampler)
    }

    fn estimate_rates(&self, parameters: TermParameters) -> Rates {
        let virus = match self.find_relevant_virus(parameters) {
            Some(virus) => {
                self.find_virus_sampler(virus).map_or(LogEstimate::UNKNOWN, VirusSampler::estimate_rate)
            }
            None => LogEstimate::ZERO,
        };
        Rates { timeout: self.estimate_timeout_rate(parameters.tmax), virus }
    }

    /// Returns by how much 1 over the sum of `rates` may differ from the holding time.
    fn compute_overlap_error(&self, parameters: TermParameters, rates: &Rates) -> f64 {
        if self.are_timeouts_masked(parameters)
            && rates.timeout.upper() > rates.virus.log + LOG_NEGLIGIBLE_RATIO
        {
            return f64::INFINITY;
        }
        let Some(virus) = self.find_relevant_virus(parameters) else { return 0.0 };
        // Rates add only if each failure takes little time beside the wait for it.
        let graph = &self.leader.graph;
        let virus_duration = (virus.tshld as f64 / graph.decrement_rate()).min(virus.tvirus as f64);
        let failure_steps = (virus_duration + parameters.tmax as f64) * graph.edge_count();
        (failure_steps * libm::exp(rates.timeout.log.min(rates.virus.log))).min(1.0)
    }

    /// Returns the expected holding time, as far as it is known.
    pub fn estimate_time(&self, parameters: TermParameters) -> LogEstimate {
        let rates = self.estimate_rates(parameters);
        let from_rates = rates
            .timeout
            .add(rates.virus)
            .recip()
            .widen(self.compute_overlap_error(parameters, &rates) + MIN_ERROR);
        match self.trials.get(&parameters.timer_bound).map(ProtocolTrials::estimate_mean) {
            Some(from_trials) if from_trials.error.is_finite() => from_trials,
            _ => from_rates,
        }
    }

    /// Runs the one simulation that helps most. Returns `false` if none can help.
    async fn improve(&mut self, parameters: TermParameters, target_error: f64) -> bool {
        let tmax = parameters.tmax;
        let rates = self.estimate_rates(parameters);
        let total = rates.timeout.add(rates.virus);
        if total.error.is_finite() {
            let overlap_error = self.compute_overlap_error(parameters, &rates);
            if overlap_error > MAX_OVERLAP_ERROR && -total.log <= MAX_TRIAL_LOG_TIME {
                let create_trials = || {
                    ProtocolTrials::new(
                        self.input,
                        self.leader.graph.leader,
                        parameters.timer_bound,
                        Measure::Holding,
                    )
                };
                return self
                    .trials
                    .entry(parameters.timer_bound)
                    .or_insert_with(create_trials)
                    .add_trial(MAX_TRIAL_WORK, self.meter)
                    .await;
            }
            if overlap_error > total.error && total.error < compute_max_error(-total.log) {
                return false;
            }
        }
        if let Some(virus) = self.find_relevant_virus(parameters)
            && rates.timeout.error.is_finite()
            && rates.virus.error_contribution(total) >= rates.timeout.error_contribution(total)
        {
            let index = self.viruses.iter().position(|(known, _)| *known == virus).unwrap_or_else(|| {
                let rng = create_rng(self.input.seed(), 1 + self.viruses.len() as u64);
                self.viruses.push((virus, VirusSampler::new(&self.leader.graph, virus, rng, self.meter)));
                self.viruses.len() - 1
            });
            return self.viruses[index].1.improve().await;
        }
        let Some(timeouts) = &mut self.timeouts else { return false };
        timeouts.improve(tmax, target_error).await;
        true
    }

    /// Returns the sampler of the virus and its parameters, if the virus ends more terms than timeouts do.
    fn find_dominant_virus(
        &self,
        parameters: TermParameters,
    ) -> Option<(VirusParameters, &VirusSampler<'a>)> {
        let rates = self.estimate_rates(parameters);
        let virus = self.find_relevant_virus(parameters)?;
        let sampler = self.find_virus_sampler(virus)?;
        (rates.virus.log > rates.timeout.log).then_some((virus, sampler))
    }

    /// Returns the bounds, with the estimate if its interval is narrow enough to report.
    pub fn report_holding_time(&self, parameters: TermParameters) -> HoldingTime {
        let range @ ProvedRange { floor, ceiling } = self.leader.compute_range(parameters);
        let mut holding = report_range(self.leader, parameters, range);
        let time = self.estimate_time(parameters);
        // An interval that misses the proved range is wrong, and is not reported.
        let is_consistent = time.upper() >= floor && time.lower() <= ceiling;
        if floor.is_finite() && time.error <= compute_max_error(time.log) && is_consistent {
            let to_log10 = |log: f64| log.max(floor).min(ceiling) / LN_10;
            let is_extrapolated = match self.find_dominant_virus(parameters) {
                Some((_, sampler)) => sampler.is_extrapolated(),
                None => {
                    self.timeouts.as_ref().is_some_and(|timeouts| timeouts.is_extrapolated(parameters.tmax))
                }
            };
            let interval = Log10Interval { lower: to_log10(time.lower()), upper: to_log10(time.upper()) };
            holding.result =
                EstimateResult::Estimate { log10: to_log10(time.log), interval, is_extrapolated };
        }
        holding
    }

    /// Returns where the term most likely ends. That is known only together with an estimate.
    pub fn find_failure_site(&self, parameters: TermParameters) -> Option<FailureSite> {
        self.report_holding_time(parameters).log10()?;
        let graph = &self.leader.graph;
        Some(match self.find_dominant_virus(parameters) {
            Some((virus, sampler)) => {
                describe_virus_death(self.input, graph, virus, sampler.find_waiting_agent())
            }
            None => describe_timeout(
                graph,
                self.timeouts.as_ref()?.find_failure_site(parameters.tmax),
                parameters.tmax,
            ),
        })
    }
}
