//! Bounds on a leader's death by its own virus: Lemmas 3, 5 and 6 of `docs/estimate.md`.

use libm::{exp, log, log1p};

use super::ROUNDING_MARGIN;
use crate::estimate::minimization::minimize_unimodal;
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Agent;

/// The parameters that P_RD has beside tmax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::estimate) struct VirusParameters {
    pub tvirus: u128,
    pub tshld: u128,
    pub inverse_p: u128,
}

/// The numbers of a graph on which Lemma 3 depends, in edges.
#[derive(Clone, Copy)]
pub(super) struct VirusRates {
    edge_count: f64,
    /// W: see [`RootedGraph::decrement_rate`].
    decrement_rate: f64,
    min_degree: u32,
}

impl VirusRates {
    pub fn new(graph: &RootedGraph) -> Self {
        let min_degree = graph.agents().map(|agent| graph.degree(agent)).min().unwrap_or(1);
        Self { edge_count: graph.edge_count(), decrement_rate: graph.decrement_rate(), min_degree }
    }

    /// Returns the rates of a leader of the greatest degree. Lemma 3's bound grows with the degree.
    pub fn for_any_leader(graph: &RootedGraph) -> Self {
        let max_degree = graph.compute_max_degree();
        Self { decrement_rate: graph.decrement_probability() * f64::from(max_degree), ..Self::new(graph) }
    }
}

/// Returns the leader's neighbour of least degree, if the leader has another neighbour too. A virus can wait there
/// while the leader's other interactions decrement its shield.
pub(in crate::estimate) fn find_carrier(graph: &RootedGraph) -> Option<Agent> {
    let neighbours = graph.neighbours(graph.leader);
    let carrier = neighbours.iter().copied().min_by_key(|&agent| graph.degree(agent))?;
    neighbours.iter().any(|&agent| agent != carrier).then_some(carrier)
}

impl VirusParameters {
    /// Lemma 6: returns whether the sole leader can die of its own virus.
    pub fn can_kill(self, graph: &RootedGraph) -> bool {
        // The interactions that take a virus to an agent that the leader can do without, and back.
        let round_trip = match (find_carrier(graph), graph.node_count()) {
            (Some(_), _) => 2,
            (None, 2) => u128::MAX,
            (None, _) => 4,
        };
        self.tshld.min(round_trip) < self.tvirus && (self.tshld == 0 || self.inverse_p > 1)
    }

    /// Returns the logarithm of the probability that a step releases a virus.
    pub fn log_release_rate(self, graph: &RootedGraph) -> f64 {
        log(graph.decrement_rate() / graph.edge_count() / self.inverse_p as f64)
    }

    /// Returns ln(1 − p).
    pub fn log_no_release(self) -> f64 {
        log1p(-1.0 / self.inverse_p as f64)
    }

    /// Lemma 3: returns the logarithm of an upper bound on the probability that a step releases a virus that outlasts
    /// its shield.
    pub(super) fn bound_risk(self, rates: VirusRates) -> f64 {
        let compute_bound = |log_z: f64| {
            let log_y = log1p((1.0 - 2.0 * exp(log_z)) * f64::from(rates.min_degree) / rates.decrement_rate);
            let max_age = self.tvirus.saturating_sub(1) as f64;
            -(self.tshld as f64) * log_y / ROUNDING_MARGIN - max_age * log_z * ROUNDING_MARGIN
        };
        // The lemma needs z ≤ ½.
        let log_survival = compute_bound(minimize_unimodal(-90.0..=-0.7, 50, compute_bound));
        log(rates.decrement_rate / rates.edge_count / self.inverse_p as f64) + log_survival.min(0.0)
    }

    /// Lemma 5: returns the logarithm of an upper bound on the expected steps until the leader dies.
    pub(super) fn bound_death_time(self, graph: &RootedGraph) -> f64 {
        if !self.can_kill(graph) {
            return f64::INFINITY;
        }
        self.bound_time_without_carrier(graph).min(self.bound_time_with_carrier(graph))
    }

    /// A release is followed by tshld decrementing steps in a row.
    fn bound_time_without_carrier(self, graph: &RootedGraph) -> f64 {
        if self.tshld == 0 {
            return -self.log_release_rate(graph);
        }
        if self.tshld >= self.tvirus {
            return f64::INFINITY;
        }
        let tshld = self.tshld as f64;
        let log_probability =
            tshld * (log(graph.decrement_rate() / graph.edge_count()) + self.log_no_release());
        log(tshld + 1.0) - self.log_release_rate(graph) - log_probability
    }

    /// A released virus goes to the carrier, waits there for tshld decrementing steps, and returns.
    fn bound_time_with_carrier(self, graph: &RootedGraph) -> f64 {
        let Some(carrier) = find_carrier(graph) else { return f64::INFINITY };
        if self.tvirus <= 2 || self.tshld == 0 {
            return f64::INFINITY;
        }
        let tshld = self.tshld as f64;
        let carrier_rate = f64::from(graph.count_pair_edges([graph.leader, carrier]).inner);
        let waiting_rate = graph.decrement_rate() - graph.decrement_probability() * carrier_rate;
        // Steps that decrement the shield or involve the carrier.
        let relevant_rate = waiting_rate + f64::from(graph.degree(carrier));
        let log_probability = log(carrier_rate / graph.edge_count())
            + tshld * log(waiting_rate / relevant_rate)
            + log(carrier_rate / relevant_rate)
            + (tshld + 2.0) * self.log_no_release();
        let attempt_steps = 2.0 + (tshld + 1.0) * graph.edge_count() / relevant_rate;
        log(attempt_steps) - self.log_release_rate(graph) - log_probability
    }
}
