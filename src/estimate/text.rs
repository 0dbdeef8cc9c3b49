//! The results of an estimate in words, for the page and the command line. Times are given as their log₁₀.

use libm::{exp10, log10};

use super::report::{
    EstimateResult, FailureCause, FailureSite, HoldingTime, NoEstimateReason, SimulatedTime, TmaxAdvice,
    TmaxConstraint, WorstLeader,
};
use crate::graph::Population;
use crate::number_format::{self, SECONDS_PER_YEAR};
use crate::protocol::EstimateCoverage;

/// Stands in the place of a tmax that is proved enough, if there is none.
pub const NO_PROVED_TMAX: &str = "none is proved enough";
/// The interactions a second at which steps are converted to time.
const STEPS_PER_SECOND: f64 = 1e6;
const AGE_OF_UNIVERSE_SECONDS: f64 = 13.8e9 * SECONDS_PER_YEAR;
/// More agents than this are counted, and not named.
const MAX_NAMED_AGENTS: usize = 8;
/// From this log₁₀ on, a number is written as a power of ten alone.
const MIN_BARE_POWER: f64 = 30.0;
/// From this log₁₀ on, the exponent itself is written in scientific notation.
const MIN_NESTED_POWER: f64 = 1e9;

/// The direction in which a bound is rounded, so that it still holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// For a lower bound.
    Down,
    /// For an upper bound.
    Up,
}

/// Formats 10^`exponent` with no more digits than an estimate has: 31, 41,000, 3.4×10¹⁵ or 10¹⁷⁹.
pub fn format_magnitude(exponent: f64) -> String {
    match exponent {
        ..2.0 => number_format::format_rounded(exp10(exponent)),
        ..5.99 => {
            let unit = exp10(exponent.floor() - 1.0).round();
            number_format::format_rounded((exp10(exponent) / unit).round() * unit)
        }
        ..MIN_BARE_POWER => number_format::format_scientific(exp10(exponent)),
        ..MIN_NESTED_POWER => number_format::format_power_of_ten(exponent.round()),
        _ => format!("10^({})", number_format::format_scientific(exponent)),
    }
}

/// Formats 10^`exponent` as a bound or an end of an interval.
pub fn format_bound(exponent: f64, rounding: Rounding) -> String {
    let round = |value: f64| if rounding == Rounding::Up { value.ceil() } else { value.floor() };
    let round_to_two_digits = |exponent: f64| {
        let unit_exponent = exponent.floor() - 1.0;
        log10(round(exp10(exponent - unit_exponent))) + unit_exponent
    };
    match exponent {
        ..2.0 => {
            let decimal_count = 1.0 - exponent.floor();
            let value = round(exp10(exponent + decimal_count)) / exp10(decimal_count);
            format!("{value:.*}", if value.fract() == 0.0 { 0 } else { decimal_count as usize })
        }
        ..MIN_BARE_POWER => format_magnitude(round_to_two_digits(exponent)),
        ..MIN_NESTED_POWER => format_magnitude(round(exponent)),
        _ => format_magnitude(exp10(round_to_two_digits(log10(exponent)))),
    }
}

/// Formats the time that 10^`log10_steps` steps take at a million a second.
pub fn describe_elapsed_time(log10_steps: f64) -> String {
    describe_seconds(log10_steps - log10(STEPS_PER_SECOND))
}

/// Describes the time that 10^`log10_steps` steps take at 10^`log10_rate` steps a second, and names that rate.
pub fn describe_time_at_rate(log10_steps: f64, log10_rate: f64) -> String {
    let rate = match log10_rate {
        // Rounding to millionths removes the error of the logarithm, so that a whole rate has no decimals.
        -3.0..3.0 => number_format::format_significant((exp10(log10_rate) * 1e6).round() / 1e6, 3),
        -300.0..300.0 => number_format::format_scientific_digits(exp10(log10_rate), 3),
        _ => number_format::format_power_of_ten(log10_rate.round()),
    };
    format!("{} at {rate} steps/s", describe_seconds(log10_steps - log10_rate))
}

fn describe_seconds(log10_seconds: f64) -> String {
    let log10_universe_ages = log10_seconds - log10(AGE_OF_UNIVERSE_SECONDS);
    if log10_universe_ages > 1.0 {
        return format!("{} times the age of the universe", format_magnitude(log10_universe_ages));
    }
    number_format::format_duration(exp10(log10_seconds))
}

impl NoEstimateReason {
    /// Returns the reason as a clause.
    pub fn describe(self) -> &'static str {
        match self {
            Self::WideInterval => "its replicates do not agree within the work limit",
            Self::GraphTooLarge => "the graph is too large for it",
            Self::LongVirus => "with tvirus above tmax + 1, a virus can undo a timeout",
            Self::TooManyLeaders => "the graph has too many possible leaders to examine each",
            Self::UnmodelledCoin => "no timer can run out here, and only timeouts are covered",
        }
    }
}

impl EstimateCoverage {
    /// Returns a sentence on why the estimate is only a bound, or `None` if it is the holding time.
    pub fn describe_caveat(&self) -> Option<String> {
        match self {
            Self::Complete => None,
            Self::UpperBound(cause) => Some(format!(
                "Only timeouts are covered, so this is an upper bound on the holding time ({cause})."
            )),
            Self::LowerBound(cause) => Some(format!(
                "A term may outlast its first timeout, so this is a lower bound on the holding time ({cause})."
            )),
        }
    }

    /// Returns the words, with a trailing space, that precede an estimated time: none if it is the holding time.
    pub fn qualifier(&self) -> &'static str {
        match self {
            Self::Complete => "",
            Self::UpperBound(_) => "at most ",
            Self::LowerBound(_) => "at least ",
        }
    }
}

impl HoldingTime {
    /// Returns "at least …, at most …", in units of 10^`log10_unit` steps. It is empty if the time is infinite.
    pub fn describe_bounds(&self, log10_unit: f64) -> String {
        let floor =
            self.floor.map(|floor| format!("at least {}", format_bound(floor - log10_unit, Rounding::Down)));
        let ceiling = self
            .ceiling
            .map(|ceiling| format!("at most {}", format_bound(ceiling - log10_unit, Rounding::Up)));
        floor.into_iter().chain(ceiling).collect::<Vec<_>>().join(", ")
    }
}

impl WorstLeader {
    /// Returns a clause such as "agent 9 holds for about 10¹⁷⁸ steps", in the unit `unit_name` of 10^`log10_unit` steps.
    pub fn describe(&self, population: &Population, log10_unit: f64, unit_name: &str) -> String {
        let duration = match (self.holding.log10(), self.holding.floor) {
            (Some(log10), _) => format!("for about {} {unit_name}", format_magnitude(log10 - log10_unit)),
            (None, Some(floor)) => {
                format!("for at least {} {unit_name}", format_bound(floor - log10_unit, Rounding::Down))
            }
            (None, None) if self.holding.result == EstimateResult::Infinite => "for ever".to_owned(),
            (None, None) => "for an unknown time".to_owned(),
        };
        let scope = if self.is_exhaustive { "" } else { "of those examined, " };
        format!("{scope}agent {} holds {duration}", population.format_id_and_label(self.agent))
    }
}

impl TmaxAdvice {
    /// Returns why there is no advice, why it is larger than the holding time needs, or why a smaller tmax may do.
    pub fn describe_caveat(&self) -> Option<String> {
        if !self.is_done {
            return None;
        }
        if let Some(reason) = self.undecided_reason {
            let subject = match (self.tmax, self.too_small) {
                (None, _) => "no tmax is shown to be enough, and for some".to_owned(),
                (_, None) => "a smaller tmax may do, but for those".to_owned(),
                (_, Some(value)) => format!(
                    "a smaller tmax may do. {} falls short, and in between",
                    number_format::format_compact(value)
                ),
            };
            return Some(format!("{subject} there is no estimate: {}", reason.describe()));
        }
        let caveat = match (self.tmax, self.constraint) {
            (Some(_), Some(TmaxConstraint::Convergence)) => {
                "a smaller tmax may hold long enough, but is not shown to reach the safe set"
            }
            (Some(_), _) => return None,
            (None, Some(TmaxConstraint::Convergence)) => {
                "every tmax that was tried falls short or does not converge, with the other parameters as they are set"
            }
            (None, _) => "every tmax that was tried falls short, with the other parameters as they are set",
        };
        Some(caveat.to_owned())
    }
}

impl SimulatedTime {
    /// Returns "about 41,000 steps" or "more than 4×10⁷ steps".
    pub fn describe(&self) -> String {
        let qualifier = if self.interval.is_some() { "about" } else { "more than" };
        format!("{qualifier} {} steps", format_magnitude(self.log10))
    }
}

impl FailureSite {
    /// Returns a clause that says how the term ends, with the agents' names in `population`.
    pub fn describe(&self, population: &Population) -> String {
        let names: Vec<String> = self
            .agents
            .iter()
            .take(MAX_NAMED_AGENTS)
            .map(|&agent| population.format_id_and_label(agent))
            .collect();
        let agents = match (self.agents.len(), names.split_last()) {
            (1, _) => format!("agent {}", names[0]),
            (2..=MAX_NAMED_AGENTS, Some((last, others))) => {
                format!("agents {} and {last}", others.join(", "))
            }
            (count, _) => number_format::format_count(count as u128, "agent"),
        };
        match self.cause {
            FailureCause::Timeout if self.agents.len() + 1 == population.graph.node_count() as usize => {
                "all the followers interact only with each other, until a timer runs out".to_owned()
            }
            FailureCause::Timeout => {
                format!("{agents} interact only with each other, until a timer runs out")
            }
            FailureCause::Virus => {
                format!("the leader's own virus stays at {agents}, until the shield is gone")
            }
        }
    }
}
