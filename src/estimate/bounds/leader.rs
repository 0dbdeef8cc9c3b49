//! The floor and the ceiling of one leader's holding time, from the bounds on its two causes of failure.

use libm::log;

use super::ROUNDING_MARGIN;
use super::timeout::{DistanceBound, TimeoutBounds};
use super::virus::{VirusParameters, VirusRates};
use crate::estimate::rooted_graph::RootedGraph;
use crate::statistics::log_domain::{LOG_ZERO, log_add};

/// Added to the logarithm of a ceiling, against rounding where that logarithm is near 0.
const ABSOLUTE_MARGIN: f64 = 1e-7;

/// The parameters on which the length of a term depends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::estimate) struct TermParameters {
    /// The number of levels from a full timer to a timeout.
    pub tmax: u128,
    /// The value of the protocol's own parameter for that, which the paper's protocols call tmax too.
    pub timer_bound: u128,
    /// The safe set needs every deficit to be below this.
    pub safe_deficit_limit: u128,
    /// `None` if the protocol has no virus.
    pub virus: Option<VirusParameters>,
}

impl TermParameters {
    /// Returns the parameters of P_ID with `tmax`, whose terms end by timeouts alone.
    pub fn for_timeouts(tmax: u128) -> Self {
        Self { tmax, timer_bound: tmax, safe_deficit_limit: tmax.div_ceil(2), virus: None }
    }

    /// Returns whether a virus can reach an agent whose timer reaches zero, and so kill the new leader at once.
    pub fn can_virus_mask_timeout(self) -> bool {
        self.virus.is_some_and(|virus| virus.tvirus > self.tmax + 1)
    }
}

/// The logarithms of proved bounds on an expected holding time. Both are infinite if the term cannot end.
#[derive(Clone, Copy, Debug)]
pub(in crate::estimate) struct ProvedRange {
    pub floor: f64,
    pub ceiling: f64,
}

/// A graph with one leader, prepared so that its bounds for any parameters take microseconds.
pub(in crate::estimate) struct LeaderBounds {
    pub graph: RootedGraph,
    /// `None` if no two followers are neighbours, so that no timer reaches zero.
    timeouts: Option<TimeoutBounds>,
    virus_rates: VirusRates,
}

impl LeaderBounds {
    /// Takes O(m log m), and visits up to `recursion_work` edges for Lemma 1.
    pub fn new(graph: RootedGraph, recursion_work: usize) -> Self {
        Self {
            timeouts: TimeoutBounds::new(&graph, recursion_work),
            virus_rates: VirusRates::new(&graph),
            graph,
        }
    }

    pub fn can_time_out(&self) -> bool {
        self.timeouts.is_some()
    }

    /// Returns the logarithm of an upper bound on the probability that a step releases a virus that kills the leader.
    pub fn bound_virus_risk(&self, virus: VirusParameters) -> f64 {
        if virus.can_kill(&self.graph) { virus.bound_risk(self.virus_rates) } else { LOG_ZERO }
    }

    /// Returns the logarithm of the proved floor.
    pub fn compute_floor(&self, parameters: TermParameters) -> f64 {
        let timeout_risk =
            self.timeouts.as_ref().map_or(LOG_ZERO, |bounds| bounds.bound_risk(parameters.tmax));
        let virus_risk = parameters.virus.map_or(LOG_ZERO, |virus| self.bound_virus_risk(virus));
        convert_risk_to_floor(log_add(timeout_risk, virus_risk))
    }

    /// Returns the proved floor and ceiling.
    pub fn compute_range(&self, parameters: TermParameters) -> ProvedRange {
        let mut meeting_count = parameters.tmax;
        let mut ceiling = f64::INFINITY;
        if let Some(virus) = parameters.virus {
            ceiling = virus.bound_death_time(&self.graph);
            if parameters.can_virus_mask_timeout() {
                meeting_count += virus.tvirus;
            }
        }
        if let Some(bounds) = &self.timeouts {
            ceiling = ceiling.min(bounds.bound_isolation_time(&self.graph, meeting_count));
        }
        ProvedRange {
            floor: self.compute_floor(parameters),
            ceiling: ceiling * ROUNDING_MARGIN + ABSOLUTE_MARGIN,
        }
    }
}

/// Returns the logarithm of a floor that holds whichever agent of `graph` leads. Takes O(n).
///
/// It is weaker than the least of the leaders' own floors, and serves graphs on which those take too long.
pub(in crate::estimate) fn compute_floor_for_any_leader(
    graph: &RootedGraph,
    parameters: TermParameters,
) -> f64 {
    let timeout_risk = DistanceBound::for_any_leader(graph).bound_risk(parameters.tmax);
    let virus_risk =
        parameters.virus.map_or(LOG_ZERO, |virus| virus.bound_risk(VirusRates::for_any_leader(graph)));
    convert_risk_to_floor(log_add(timeout_risk, virus_risk))
}

/// If each step fails with probability at most q, the expected holding time is at least 1/(2q), and at least 1.
fn convert_risk_to_floor(log_risk: f64) -> f64 {
    (-log(2.0 * ROUNDING_MARGIN) - log_risk).max(0.0)
}
