//! The results of an estimate, as plain data. Every time is the log₁₀ of a number of steps.

use serde::{Deserialize, Serialize};

use crate::graph::Agent;
use crate::protocol::EstimateCoverage;
use crate::simulation::Event;
use crate::statistics::Bounds;

/// Everything that an [`Estimator`](super::Estimator) has found so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The leader of the `safe` start.
    pub leader: Agent,
    /// Whether each time in this report is the holding time, or only a bound on it.
    pub coverage: EstimateCoverage,
    /// The name of the parameter that every `tmax` in this report is a value of. Without one, those count levels.
    pub timer_parameter: Option<String>,
    /// That leader's holding time at the scenario's tmax.
    pub holding: HoldingTime,
    /// Whether `holding` is final.
    pub is_settled: bool,
    /// Whether all requested results are final.
    pub is_done: bool,
    /// Where that leader's term most likely ends. `None` without an estimate.
    pub failure_site: Option<FailureSite>,
    /// If the protocol can elect any agent, the one that holds least long. `None` until it is found.
    pub worst_leader: Option<WorstLeader>,
    /// The default tmax, such as 8NΔ, if that is within the limits.
    pub paper_tmax: Option<u128>,
    /// The holding time of `leader` for increasing values of tmax. Empty unless requested.
    pub curve: Vec<HoldingTime>,
    /// Points of the curve that trials of the protocol itself have measured.
    pub simulated_points: Vec<SimulatedPoint>,
    /// `None` unless requested.
    pub advice: Option<TmaxAdvice>,
}

/// The expected holding time of one leader from the `safe` start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HoldingTime {
    /// The value of tmax. Parameters that the scenario does not set follow it.
    pub tmax: u128,
    /// The estimate, or why there is none.
    pub result: EstimateResult,
    /// A proved lower bound. `None` if the time is infinite, or if only an upper bound is covered.
    pub floor: Option<f64>,
    /// A proved upper bound. `None` if the time is infinite, or if only a lower bound is covered.
    pub ceiling: Option<f64>,
}

/// What is known of a holding time, beyond its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EstimateResult {
    /// The term is proved never to end.
    Infinite,
    /// A statistical estimate.
    Estimate {
        /// The point estimate.
        log10: f64,
        /// Covers the true value in at least 95% of cases.
        interval: Log10Interval,
        /// Whether tmax or tshld lies beyond what was simulated.
        is_extrapolated: bool,
    },
    /// There is no estimate.
    BoundsOnly(NoEstimateReason),
}

/// A confidence interval, whose ends are the log₁₀ of step counts.
pub type Log10Interval = Bounds<f64>;

/// Why a holding time has only its bounds, or why a tmax could not be classified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoEstimateReason {
    /// The interval is too wide, so far or within the work limit.
    WideInterval,
    /// One replicate would take minutes.
    GraphTooLarge,
    /// With tvirus > tmax + 1, a virus can kill a new leader in the step of its timeout.
    LongVirus,
    /// Not every agent could be examined as the leader.
    TooManyLeaders,
    /// No timer can run out, and the model does not have the coin that can end a term.
    UnmodelledCoin,
}

/// The agent whose expected holding time is least, under a protocol that can elect any.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorstLeader {
    /// The worst of those that were examined.
    pub agent: Agent,
    /// Its holding time.
    pub holding: HoldingTime,
    /// Whether every agent was examined, up to the symmetries of the graph.
    pub is_exhaustive: bool,
    /// A proved lower bound for every leader, examined or not. `None` if all hold for ever.
    pub floor: Option<f64>,
}

/// How a term ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum FailureCause {
    /// A follower's timer reaches zero.
    Timeout,
    /// The leader meets its own virus without a shield.
    Virus,
}

/// The agents at which a term most likely ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailureSite {
    /// How it ends there.
    pub cause: FailureCause,
    /// Sorted.
    pub agents: Vec<Agent>,
    /// A forced schedule that ends the term there, from the `safe` start. Empty if none can be written.
    pub events: Vec<Event>,
    /// The number of steps of that schedule.
    pub step_count: u128,
}

/// A mean over trials of the protocol itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimulatedTime {
    /// The mean, or a lower bound on it if there is no interval.
    pub log10: f64,
    /// The 95% interval. `None` if a trial was cut off.
    pub interval: Option<Log10Interval>,
}

/// A holding time that trials have measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimulatedPoint {
    /// The value of tmax.
    pub tmax: u128,
    /// The mean of the trials.
    pub time: SimulatedTime,
}

/// What keeps the advised tmax from being smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum TmaxConstraint {
    /// The interval of a leader's holding time reaches below the target.
    Holding,
    /// The protocol is not shown to reach its safe set.
    Convergence,
}

/// The smallest tmax with which the protocol converges, and any leader that it elects holds for a target time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TmaxAdvice {
    /// The target time.
    pub target_log10: f64,
    /// The advice. `None` until the search is done, or if no value is shown to be enough.
    pub tmax: Option<u128>,
    /// The largest value below `tmax` that was classified and rejected.
    pub too_small: Option<u128>,
    /// Why that value was rejected. Without `tmax`, `Convergence` if any value was rejected for that.
    pub constraint: Option<TmaxConstraint>,
    /// Why the values between those two could not be classified. Without `tmax`, why some could not.
    pub undecided_reason: Option<NoEstimateReason>,
    /// The smallest that converges and whose floor reaches the target.
    pub proved_tmax: Option<u128>,
    /// The convergence time from the `random` start, with `tmax`.
    pub convergence: Option<SimulatedTime>,
    /// The same with the default tmax.
    pub paper_convergence: Option<SimulatedTime>,
    /// Whether `tmax` is final.
    pub is_done: bool,
}

impl Report {
    /// Returns whether a tmax can be advised: the timer has a parameter, and the model has every way in which a term ends.
    pub fn can_advise(&self) -> bool {
        self.timer_parameter.is_some() && self.coverage == EstimateCoverage::Complete
    }

    /// Removes the results that hold for the model, but not for the protocol.
    pub(super) fn restrict_to_coverage(&mut self) {
        let worst_holding = self.worst_leader.as_mut().map(|worst| &mut worst.holding);
        for holding in self.curve.iter_mut().chain([&mut self.holding]).chain(worst_holding) {
            match self.coverage {
                EstimateCoverage::Complete => {}
                EstimateCoverage::LowerBound(_) => holding.ceiling = None,
                EstimateCoverage::UpperBound(_) => {
                    holding.floor = None;
                    if holding.result == EstimateResult::Infinite {
                        holding.result = EstimateResult::BoundsOnly(NoEstimateReason::UnmodelledCoin);
                    }
                }
            }
        }
        match (&self.coverage, &mut self.worst_leader) {
            (EstimateCoverage::LowerBound(_), _) => self.failure_site = None,
            (EstimateCoverage::UpperBound(_), Some(worst)) => worst.floor = None,
            _ => {}
        }
    }

    /// Returns the holding time that trials have measured at `tmax`, if that is one of the simulated points.
    pub fn find_simulated_time(&self, tmax: u128) -> Option<SimulatedTime> {
        self.simulated_points.iter().find(|point| point.tmax == tmax).map(|point| point.time)
    }
}

impl HoldingTime {
    /// Returns the point estimate, if there is a finite one.
    pub fn log10(&self) -> Option<f64> {
        match self.result {
            EstimateResult::Estimate { log10, .. } => Some(log10),
            _ => None,
        }
    }

    /// Returns the interval of the estimate, if there is a finite one.
    pub fn interval(&self) -> Option<Log10Interval> {
        match self.result {
            EstimateResult::Estimate { interval, .. } => Some(interval),
            _ => None,
        }
    }

    /// Returns the point estimate, or else the floor. It is infinite if the term never ends.
    pub fn log10_or_floor(&self) -> f64 {
        self.log10().or(self.floor).unwrap_or(f64::INFINITY)
    }

    /// Returns the lower end of the interval, or else the floor. It is infinite if the term never ends.
    pub fn lower_end(&self) -> f64 {
        self.interval().map(|interval| interval.lower).or(self.floor).unwrap_or(f64::INFINITY)
    }
}
