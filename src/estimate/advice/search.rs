//! The search for the tmax to advise.
//!
//! A value is classified by the very computation that estimates a scenario with that tmax, and the scenario's own tmax
//! plays no part. So a scenario that takes the advice gets an interval above the target, and the same advice again.

use std::f64::consts::LN_10;

use super::bisection::Bisection;
use super::convergence::ConvergenceTest;
use super::guess::guess_tmax;
use crate::estimate::bounds::TermParameters;
use crate::estimate::input::EstimateInput;
use crate::estimate::leaders::{LeaderCandidates, estimate_leader, find_worst_leader};
use crate::estimate::protocol_trials::ProtocolTrials;
use crate::estimate::report::{EstimateResult, HoldingTime, NoEstimateReason, TmaxAdvice, TmaxConstraint};
use crate::experiment::Measure;
use crate::graph::Agent;
use crate::work::WorkMeter;

/// After this much work no further value is estimated, and only the bounds decide.
const MAX_SEARCH_WORK: u64 = 20_000_000_000;
/// The same after this many values in a row have fallen short.
const MAX_REJECTION_COUNT: u32 = 12;
/// The work for the trials that measure one convergence time.
const CONVERGENCE_WORK: u64 = 160_000_000;

/// The result of judging one tmax.
#[derive(Clone, Copy)]
enum TmaxClass {
    Enough,
    Rejected(TmaxConstraint),
    Unknown(NoEstimateReason),
}

struct TmaxSearch<'a> {
    input: &'a EstimateInput,
    candidates: &'a LeaderCandidates<'a>,
    meter: &'a WorkMeter,
    convergence: ConvergenceTest<'a>,
    target_log10: f64,
    /// The worst leader at the last value. It is tried first, since it is the likeliest to reject the next.
    suspected_leader: Option<Agent>,
    /// The number of estimates that have fallen short since a value was last enough.
    rejection_count: u32,
    /// Why no further value is estimated, once one could not be classified for a reason that holds for all.
    obstacle: Option<NoEstimateReason>,
}

/// Searches for the smallest tmax that holds for 10^`target_log10` steps. `publish` receives each partial result.
pub(in crate::estimate) async fn advise_tmax(
    input: &EstimateInput,
    target_log10: f64,
    meter: &WorkMeter,
    publish: impl Fn(&TmaxAdvice),
) {
    let log_target = target_log10 * LN_10;
    let candidates = &LeaderCandidates::new(input, meter).await;
    let convergence = ConvergenceTest::new(candidates, input.is_anonymous(), log_target, input.seed());
    let mut search = TmaxSearch {
        input,
        candidates,
        meter,
        convergence,
        target_log10,
        suspected_leader: None,
        rejection_count: 0,
        obstacle: None,
    };
    let mut advice = TmaxAdvice {
        target_log10,
        tmax: None,
        too_small: None,
        constraint: None,
        undecided_reason: None,
        proved_tmax: search.find_proved_tmax().await,
        convergence: None,
        paper_convergence: None,
        is_done: false,
    };
    publish(&advice);

    let guess = find_timer_bound(input, guess_tmax(input, candidates, log_target, meter).await);
    let guess = search.find_converging_tmax(guess).await.unwrap_or(guess);
    search.bisect(guess, &mut advice).await;
    publish(&advice);

    let leader = input.default_leader.graph.leader;
    let measure_convergence = async |tmax: Option<u128>| {
        ProtocolTrials::new(input, leader, tmax?, Measure::Convergence)
            .measure_time(CONVERGENCE_WORK, meter)
            .await
    };
    advice.convergence = measure_convergence(advice.tmax).await;
    publish(&advice);
    advice.paper_convergence = measure_convergence(input.paper_tmax).await;
    publish(&advice);
}

/// Returns the least value of the timer's parameter that gives `level_count` levels or more.
fn find_timer_bound(input: &EstimateInput, level_count: u128) -> u128 {
    let is_enough =
        |bound| input.derive_parameters(bound).is_none_or(|parameters| parameters.tmax >= level_count);
    Bisection::around(level_count).run(is_enough).unwrap_or(level_count)
}

impl TmaxSearch<'_> {
    fn is_proved(&self, parameters: TermParameters) -> bool {
        self.candidates.compute_floor(parameters) / LN_10 >= self.target_log10
    }

    /// Returns the least tmax that converges and whose floor reaches the target for every leader.
    async fn find_proved_tmax(&mut self) -> Option<u128> {
        let is_proved =
            |tmax| self.input.derive_parameters(tmax).is_some_and(|parameters| self.is_proved(parameters));
        // A virus whose lifetime follows tmax may leave only a few values, just above those of the timeouts alone.
        let for_timeouts =
            Bisection::around(1).run(|tmax| self.is_proved(TermParameters::for_timeouts(tmax)))?;
        let for_holding =
            Bisection::from_minimum(find_timer_bound(self.input, for_timeouts)).run(is_proved)?;
        let tmax = self.find_converging_tmax(for_holding).await?;
        self.is_proved(self.input.derive_parameters(tmax)?).then_some(tmax)
    }

    /// Returns the least tmax from `min_tmax` on that converges.
    async fn find_converging_tmax(&mut self, min_tmax: u128) -> Option<u128> {
        let mut bisection = Bisection::from_minimum(min_tmax);
        while let Some(tmax) = bisection.find_probe() {
            let parameters = self.input.derive_parameters(tmax)?;
            bisection.record(tmax, self.convergence.converges(parameters, self.meter).await);
        }
        bisection.result()
    }

    /// Judges values around `guess`, and writes the result into `advice`.
    async fn bisect(&mut self, guess: u128, advice: &mut TmaxAdvice) {
        let mut bisection = Bisection::around(guess);
        let mut classes = Vec::new();
        while let Some(tmax) = bisection.find_probe() {
            let class = self.classify_tmax(tmax).await;
            bisection.record(tmax, matches!(class, TmaxClass::Enough));
            classes.push((tmax, class));
        }
        advice.tmax = bisection.result().into_iter().chain(advice.proved_tmax).min();
        advice.is_done = true;
        // Values that are not enough were classified in increasing order.
        classes.retain(|&(tmax, _)| advice.tmax.is_none_or(|advised_tmax| tmax < advised_tmax));
        for (tmax, class) in classes {
            match class {
                TmaxClass::Rejected(constraint) if advice.tmax.is_some() => {
                    advice.too_small = Some(tmax);
                    advice.constraint = Some(constraint);
                    advice.undecided_reason = None;
                }
                TmaxClass::Rejected(TmaxConstraint::Convergence) => {
                    advice.constraint = Some(TmaxConstraint::Convergence)
                }
                TmaxClass::Unknown(reason) => advice.undecided_reason = Some(reason),
                TmaxClass::Rejected(TmaxConstraint::Holding) | TmaxClass::Enough => {}
            }
        }
    }

    async fn classify_tmax(&mut self, tmax: u128) -> TmaxClass {
        let too_short = TmaxClass::Rejected(TmaxConstraint::Holding);
        let Some(parameters) = self.input.derive_parameters(tmax) else { return too_short };
        if self
            .candidates
            .iter()
            .any(|leader| leader.compute_range(parameters).ceiling / LN_10 < self.target_log10)
        {
            return too_short;
        }
        if !self.convergence.converges(parameters, self.meter).await {
            return TmaxClass::Rejected(TmaxConstraint::Convergence);
        }
        if self.is_proved(parameters) {
            return TmaxClass::Enough;
        }
        if !self.candidates.is_complete {
            return TmaxClass::Unknown(NoEstimateReason::TooManyLeaders);
        }
        if let Some(reason) = self.obstacle {
            return TmaxClass::Unknown(reason);
        }
        if self.rejection_count >= MAX_REJECTION_COUNT {
            return too_short;
        }
        if self.meter.spent() > MAX_SEARCH_WORK {
            return TmaxClass::Unknown(NoEstimateReason::WideInterval);
        }
        let class = self.classify_by_estimates(parameters).await;
        match class {
            TmaxClass::Enough => self.rejection_count = 0,
            TmaxClass::Rejected(_) => self.rejection_count += 1,
            TmaxClass::Unknown(reason @ NoEstimateReason::TooManyLeaders) => self.obstacle = Some(reason),
            TmaxClass::Unknown(_) => {}
        }
        class
    }

    async fn classify_by_estimates(&mut self, parameters: TermParameters) -> TmaxClass {
        let Self { input, candidates, meter, target_log10, .. } = *self;
        let is_clearly_short =
            |holding: &HoldingTime| holding.interval().is_some_and(|interval| interval.upper < target_log10);
        let classify_holding = |holding: HoldingTime| match holding.result {
            _ if holding.lower_end() >= target_log10 => TmaxClass::Enough,
            EstimateResult::BoundsOnly(reason) => TmaxClass::Unknown(reason),
            _ => TmaxClass::Rejected(TmaxConstraint::Holding),
        };

        let suspect = (candidates.iter().find(|leader| Some(leader.graph.leader) == self.suspected_leader))
            .unwrap_or_else(|| candidates.sort_by_floor(parameters)[0]);
        if suspect.graph.leader != input.default_leader.graph.leader {
            let is_decided =
                |holding: &HoldingTime| is_clearly_short(holding) || holding.lower_end() >= target_log10;
            let class =
                classify_holding(estimate_leader(input, suspect, parameters, 0, is_decided, meter).await);
            if !matches!(class, TmaxClass::Enough) {
                return class;
            }
        }
        let default_holding =
            estimate_leader(input, &input.default_leader, parameters, 0, is_clearly_short, meter).await;
        if default_holding.lower_end() < target_log10 {
            return classify_holding(default_holding);
        }
        let worst = find_worst_leader(input, candidates, parameters, default_holding, 0, meter).await;
        self.suspected_leader = Some(worst.agent);
        match classify_holding(worst.holding) {
            TmaxClass::Enough if !worst.is_exhaustive => TmaxClass::Unknown(NoEstimateReason::TooManyLeaders),
            class => class,
        }
    }
}
