//! What a check covers, and the resources that it may use.

use serde::{Deserialize, Serialize};

/// Which configurations a check covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckOptions {
    /// Whether it covers only those that the scenario's start can reach.
    pub from_start: bool,
    /// The number of values below the smallest identifier that a variable `in identifiers` ranges over.
    pub false_id_count: u32,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { from_start: false, false_id_count: 1 }
    }
}

/// The limits beyond which a check is refused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckLimits {
    /// The maximum number of configurations, up to symmetry. It must be below 2³².
    pub max_configurations: u64,
    /// The same for a check from a start, which stores its configurations and transitions.
    pub max_reachable: u64,
    /// The maximum memory.
    pub max_bytes: u64,
    /// The maximum estimated time of the reduced instance that a refusal offers. It does not cause a refusal.
    pub offer_seconds: Option<f64>,
}

impl CheckLimits {
    /// The limits of `tenure check`.
    pub const COMMAND_LINE: Self = Self {
        max_configurations: 300_000_000,
        max_reachable: 10_000_000,
        max_bytes: 4_000_000_000,
        offer_seconds: None,
    };

    /// The limits of the page.
    pub const PAGE: Self = Self {
        max_configurations: 20_000_000,
        max_reachable: 2_000_000,
        max_bytes: 1_000_000_000,
        offer_seconds: Some(2.0),
    };
}
