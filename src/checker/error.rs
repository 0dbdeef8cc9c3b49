//! Why a check has no report.

use serde::{Deserialize, Serialize};

use super::size::{CheckSize, format_bytes};
use crate::graph::Pair;
use crate::language::Diagnostic;
use crate::scenario::{Scenario, ScenarioError};

/// Why a check has no report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum CheckError {
    /// The scenario is invalid, or cannot be checked at any size.
    #[error(transparent)]
    Invalid(#[from] ScenarioError),
    /// The check exceeds its limits.
    #[error("{}", .0.reason)]
    TooLarge(Box<Refusal>),
    /// The interaction fails in a configuration that the check covers.
    #[error("{}", .0.message)]
    Runtime(Box<ProtocolFailure>),
}

impl CheckError {
    /// Creates a refusal that offers no reduced instance yet.
    pub(super) fn for_limit(reason: String) -> Self {
        Self::TooLarge(Box::new(Refusal { reason, reduction: None }))
    }

    /// Creates the refusal of a check that has run out of memory. `subject` is the plural noun for what filled it.
    pub(super) fn for_memory(subject: &str, max_bytes: u64) -> Self {
        let limit = format_bytes(max_bytes as f64);
        Self::for_limit(format!("{subject} need more memory than the limit of {limit}."))
    }
}

/// A check that exceeds its limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// A sentence that names the size and the limit.
    pub reason: String,
    /// The largest instance that fits, if any does.
    pub reduction: Option<Reduction>,
}

/// A smaller instance of a refused check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reduction {
    /// The scenario to check instead, with the same options.
    pub scenario: Scenario,
    /// The size of that check.
    pub size: CheckSize,
    /// What differs from the refused scenario, as in `graph = ring:4, tmax = 8`.
    pub changes: String,
}

impl Reduction {
    /// Returns the sentences that offer it.
    pub fn describe(&self) -> String {
        format!("The largest instance that fits has {}. {}", self.changes, self.size.describe())
    }
}

/// A runtime error of the protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProtocolFailure {
    /// The cause, with its location in the source.
    pub error: Diagnostic,
    /// The initiator and the responder.
    pub arc: Pair,
    /// A sentence with the cause and the states of both agents.
    pub message: String,
    /// The scenario that starts in the configuration before that interaction, and forces `arc` at its first step.
    pub scenario: Scenario,
}
