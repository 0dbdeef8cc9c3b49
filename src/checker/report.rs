//! The result of a check, and the sentences that show it.

use serde::{Deserialize, Serialize};

use super::counterexample::Counterexample;
use super::magnitude::Magnitude;
use super::size::describe_counts;
use crate::language::Specification;
use crate::scenario::Scenario;

/// An expected number of steps.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Time {
    /// The event has probability 1.
    Finite(Magnitude),
    /// With a positive probability the event never occurs.
    Infinite,
}

impl Time {
    /// Returns whether the event has probability 1.
    pub fn is_finite(self) -> bool {
        self != Self::Infinite
    }

    /// Converts to `f64`, which is also infinite for a finite time beyond 1.8×10³⁰⁸.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Finite(steps) => steps.to_f64(),
            Self::Infinite => f64::INFINITY,
        }
    }

    /// Formats it as `30.3693 steps` or `infinite`.
    pub fn describe(self) -> String {
        let Self::Finite(steps) = self else { return "infinite".to_owned() };
        match steps.to_string().as_str() {
            "1" => "1 step".to_owned(),
            number => format!("{number} steps"),
        }
    }
}

/// The expected times from the scenario's own start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartTimes {
    /// The time until the first safe configuration.
    pub convergence: Time,
    /// The time from there to the end of that term. It is `None` if `convergence` is infinite.
    pub holding: Option<Time>,
    /// The time until the first configuration whose term cannot end.
    pub stabilization: Time,
}

/// The result of a check. Its maxima and minima are over the configurations that the check covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    /// What must hold throughout a term.
    pub specification: Specification,
    /// The number of configurations. With symmetry it includes every permutation of the agents.
    pub configuration_count: Magnitude,
    /// The number that were enumerated.
    pub enumerated_count: u64,
    /// Whether configurations that differ by a permutation of the agents were enumerated once.
    pub uses_symmetry: bool,
    /// The largest expected time until the safe set is reached, which is the paper's α.
    pub worst_convergence: Time,
    /// The least expected holding time of a safe configuration, which is the paper's β. It is infinite if none is safe.
    pub least_holding: Time,
    /// The largest expected time until a configuration whose term cannot end.
    pub worst_stabilization: Time,
    /// The number of configurations from which the safe set is unreachable.
    pub never_safe_count: Magnitude,
    /// The times of the start, for a check from the start.
    pub start: Option<StartTimes>,
    /// The scenario that starts in the configuration of `counterexample`, or else in one with `worst_convergence`.
    pub witness: Scenario,
    /// The scenario that starts in a safe configuration with `least_holding`, unless none is safe.
    pub weakest_safe: Option<Scenario>,
    /// Why `witness` never converges, if it does not.
    pub counterexample: Option<Counterexample>,
}

impl CheckReport {
    /// Returns whether every configuration reaches the safe set with probability 1.
    pub fn converges(&self) -> bool {
        self.worst_convergence.is_finite()
    }

    /// Returns whether every configuration reaches, with probability 1, one whose term cannot end.
    pub fn stabilizes(&self) -> bool {
        self.worst_stabilization.is_finite()
    }

    /// Returns the sentence that says whether the protocol converges.
    pub fn describe_convergence(&self) -> String {
        let scope = if self.start.is_some() { " that the start reaches" } else { "" };
        let total = self.configuration_count;
        if self.converges() {
            let counts = describe_counts(total, (self.enumerated_count as f64).into());
            return if total == Magnitude::ONE {
                format!("The only configuration{scope} is safe.")
            } else {
                format!("All {counts}{scope} converge with probability 1.")
            };
        }
        match self.never_safe_count {
            _ if total == Magnitude::ONE => format!("The only configuration{scope} is not safe."),
            _ if self.weakest_safe.is_none() => format!("None of the {total} configurations{scope} is safe."),
            Magnitude::ONE => format!("1 of the {total} configurations{scope} never becomes safe."),
            count => format!("{count} of the {total} configurations{scope} never become safe."),
        }
    }

    /// Returns the name and the text of each expected time.
    pub fn list_rows(&self) -> Vec<(&'static str, String)> {
        let least_holding = match self.weakest_safe {
            Some(_) => self.least_holding.describe(),
            None => "no configuration is safe".to_owned(),
        };
        let stabilization = if self.stabilizes() {
            format!("yes, in {} from the worst start", self.worst_stabilization.describe())
        } else {
            "no".to_owned()
        };
        let mut rows = vec![
            ("Worst convergence time", self.worst_convergence.describe()),
            ("Least holding time", least_holding),
            ("Stabilizes", stabilization),
        ];
        if let Some(start) = self.start {
            rows.extend([
                ("Convergence time of the start", start.convergence.describe()),
                (
                    "Holding time of the start",
                    start.holding.map_or("it may never be safe".to_owned(), Time::describe),
                ),
                ("Stabilization time of the start", start.stabilization.describe()),
            ]);
        }
        rows
    }

    /// Returns what `witness` is.
    pub fn witness_title(&self) -> &'static str {
        if self.converges() { "Worst start" } else { "Counterexample" }
    }
}
