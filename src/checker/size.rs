//! The number of configurations of a check, with estimates of its time and memory.

use serde::{Deserialize, Serialize};

use super::magnitude::Magnitude;
use super::model::Model;
use super::options::CheckLimits;
use crate::number_format::{format_duration, format_grouped, format_rounded};

/// The time of the page's build, relative to the native one.
const SLOWDOWN: f64 = if cfg!(target_arch = "wasm32") { 2.0 } else { 1.0 };
// The native times are fitted to the cases of `benches/check.mjs`.
/// The time to interpret one outcome of an interaction.
const SECONDS_PER_OUTCOME: f64 = 400e-9;
/// The time for one configuration in all phases, apart from its transitions.
const SECONDS_PER_CONFIGURATION: f64 = 40e-9;
/// The time for one transition in all phases, if it is found by adding to a mixed-radix index.
const SECONDS_PER_TRANSITION: f64 = 8e-9;
/// The same if its target is a multiset that must be ranked.
const SECONDS_PER_RANKED_TRANSITION: f64 = 25e-9;
/// The same if its target is found in a hash table.
const SECONDS_PER_STORED_TRANSITION: f64 = 200e-9;

/// The memory of the program itself.
const BASE_BYTES: f64 = 8e6;
/// The value and the status of a configuration.
const BYTES_PER_CONFIGURATION: f64 = 9.0;
/// The further memory of a stored configuration, apart from its agents and transitions.
const BYTES_PER_STORED_CONFIGURATION: f64 = 40.0;
const BYTES_PER_STORED_AGENT: f64 = 8.0;
const BYTES_PER_STORED_TRANSITION: f64 = 16.0;
/// A growing vector or hash table is copied, so for a moment it takes up to this many times its size.
pub(super) const GROWTH_FACTOR: u32 = 2;
const BYTES_PER_TABLE_ENTRY: f64 = 4.0;
const BYTES_PER_TABLE_OUTCOME: f64 = 8.0;

/// The size of a check, before it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckSize {
    /// The number of configurations.
    pub configuration_count: Magnitude,
    /// The number that are enumerated, which is smaller with symmetry.
    pub enumerated_count: Magnitude,
    /// Whether configurations that differ by a permutation of the agents are enumerated once.
    pub uses_symmetry: bool,
    /// Whether these are upper bounds, as for a check from a start.
    pub is_upper_bound: bool,
    /// The estimated time on this platform. It leaves out the solution of large components.
    pub seconds: f64,
    /// The estimated memory, with the same omission.
    pub bytes: f64,
}

impl CheckSize {
    /// Estimates the size of the check of `model`. Takes O(n log n).
    pub(super) fn estimate(model: &Model, limits: CheckLimits) -> Self {
        let node_count = model.node_count();
        let state_count = model.count_states();
        let configuration_count = state_count.pow(node_count);
        let mut size = Self {
            configuration_count,
            enumerated_count: configuration_count,
            uses_symmetry: model.is_symmetric(),
            is_upper_bound: model.options.from_start,
            seconds: 0.0,
            bytes: BASE_BYTES + size_of_val(model.population.graph.listed_edges()) as f64,
        };

        let pair_count = state_count.pow(2).to_f64();
        let mut arc_count = model.population.graph.arc_count() as f64;
        let mut group_count = f64::from(node_count);
        let mut transition_seconds = SECONDS_PER_TRANSITION;
        if size.uses_symmetry {
            size.enumerated_count = count_multisets(state_count, node_count);
            arc_count = arc_count.min(pair_count);
            group_count = group_count.min(state_count.to_f64());
            transition_seconds = SECONDS_PER_RANKED_TRANSITION;
        }
        let outcome_count = model.max_outcome_count as f64;
        let transition_count = arc_count * outcome_count;

        let mut count = size.enumerated_count.to_f64();
        let mut configuration_bytes = BYTES_PER_CONFIGURATION;
        if model.options.from_start {
            let stored_bytes = BYTES_PER_STORED_CONFIGURATION
                + group_count * BYTES_PER_STORED_AGENT
                + transition_count * BYTES_PER_STORED_TRANSITION;
            configuration_bytes += stored_bytes * f64::from(GROWTH_FACTOR);
            transition_seconds = SECONDS_PER_STORED_TRANSITION;
            let max_count = (limits.max_bytes as f64 - size.bytes) / configuration_bytes;
            count = count.min(limits.max_reachable as f64).min(max_count);
        } else {
            let table_outcome_count = count_table_outcomes(model);
            size.seconds += table_outcome_count * SECONDS_PER_OUTCOME;
            size.bytes += count_table_entries(model) * BYTES_PER_TABLE_ENTRY
                + table_outcome_count * BYTES_PER_TABLE_OUTCOME;
        }
        size.seconds += count * (SECONDS_PER_CONFIGURATION + transition_count * transition_seconds);
        size.seconds *= SLOWDOWN;
        size.bytes += count * configuration_bytes;
        size
    }

    /// Returns the sentence that says which of `limits` the check is known to exceed, if any.
    pub(super) fn find_exceeded_limit(&self, limits: CheckLimits) -> Option<String> {
        let counts = describe_counts(self.configuration_count, self.enumerated_count);
        if self.is_upper_bound {
            None
        } else if self.enumerated_count.to_f64() > limits.max_configurations as f64 {
            let limit = format_grouped(limits.max_configurations.into());
            Some(format!("The check has {counts}, and the limit is {limit}."))
        } else if self.bytes > limits.max_bytes as f64 {
            let limit = format_bytes(limits.max_bytes as f64);
            Some(format!(
                "The check of {counts} needs {}, and the limit is {limit}.",
                format_bytes(self.bytes)
            ))
        } else {
            None
        }
    }

    /// Returns whether a refusal under `limits` may offer this check.
    pub(super) fn can_be_offered(&self, limits: CheckLimits) -> bool {
        let max_count = if self.is_upper_bound { limits.max_reachable } else { limits.max_configurations };
        // From a start, `bytes` is capped at the limit, up to rounding.
        self.enumerated_count.to_f64() <= max_count as f64
            && self.bytes + 1.0 < limits.max_bytes as f64
            && limits.offer_seconds.is_none_or(|max_seconds| self.seconds <= max_seconds)
    }

    /// Returns a sentence with the number of configurations, the time and the memory.
    pub fn describe(&self) -> String {
        let counts = describe_counts(self.configuration_count, self.enumerated_count);
        let bytes = format_bytes(self.bytes);
        let time = match self.seconds {
            ..1.0 => "under a second".to_owned(),
            ..1.5 => "about a second".to_owned(),
            seconds => format!("about {}", format_duration(seconds.max(2.0))),
        };
        if self.is_upper_bound {
            format!("The start reaches at most {counts}: {time} and {bytes} at most.")
        } else {
            format!("{counts}: {time} and {bytes}.")
        }
    }
}

/// Returns an upper bound on the entries of the table of outcomes: one for each edge that is unlike the others, value
/// of Ω? and pair of states.
fn count_table_entries(model: &Model) -> f64 {
    let graph = &model.population.graph;
    let edge_count = match (model.is_anonymous, graph.is_directed()) {
        (false, _) => graph.edge_count(),
        // An edge has one arc or two.
        (true, true) => 2,
        (true, false) => 1,
    };
    let oracle_value_count = if model.reads_oracle { 2.0 } else { 1.0 };
    edge_count as f64 * oracle_value_count * model.count_states().pow(2).to_f64()
}

/// Returns an upper bound on the outcomes in that table, up to a lower-order term with symmetry.
pub(super) fn count_table_outcomes(model: &Model) -> f64 {
    let arcs_per_entry = if model.is_symmetric() { 1.0 } else { 2.0 };
    count_table_entries(model) * arcs_per_entry * model.max_outcome_count as f64
}

/// Counts the multisets of `size` elements from `element_count` different ones.
fn count_multisets(element_count: Magnitude, size: u32) -> Magnitude {
    let mut count = Magnitude::ONE;
    for index in 0..size {
        count = count * (element_count + f64::from(index).into()) / f64::from(index + 1).into();
    }
    count.round()
}

/// Formats a number of configurations, with their number up to symmetry if that is smaller.
pub(super) fn describe_counts(configuration_count: Magnitude, enumerated_count: Magnitude) -> String {
    if configuration_count == Magnitude::ONE {
        "1 configuration".to_owned()
    } else if enumerated_count < configuration_count {
        format!("{configuration_count} configurations ({enumerated_count} up to symmetry)")
    } else {
        format!("{configuration_count} configurations")
    }
}

/// Formats `bytes` in decimal megabytes or gigabytes.
pub(super) fn format_bytes(bytes: f64) -> String {
    if bytes < 1e9 {
        format!("{} MB", (bytes / 1e6).round())
    } else {
        format!("{} GB", format_rounded((bytes / 1e7).round() / 100.0))
    }
}
