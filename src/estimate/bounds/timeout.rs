//! Bounds on the probability and the time of a timeout: Lemmas 1, 2 and 4 of `docs/estimate.md`.

use libm::{expm1, log, log1p};

use super::ROUNDING_MARGIN;
use crate::estimate::minimization::minimize_unimodal;
use crate::estimate::rooted_graph::{PairEdgeCounts, RootedGraph};
use crate::simulation::compute_least_nearer_share;

/// The most rounds of Lemma 1's recursion. Its ratio has long converged by then.
const MAX_ROUND_COUNT: usize = 50_000;
/// The recursion's values are raised to this share of the largest, so that none underflows.
const MIN_SCALED_VALUE: f64 = 1e-280;

/// Lemma 2, which needs only two numbers of the graph.
#[derive(Clone, Copy)]
pub(in crate::estimate) struct DistanceBound {
    /// r: the least share, over followers, of the edges that lead nearer to the leader.
    nearer_share: f64,
    /// d: the greatest distance from the leader.
    depth: u32,
}

impl DistanceBound {
    /// Takes O(n + m).
    pub fn new(graph: &RootedGraph) -> Self {
        Self {
            nearer_share: compute_least_nearer_share(&graph.adjacency, &graph.distances),
            depth: graph.depth,
        }
    }

    /// Returns a bound that holds whichever agent leads: every follower has an edge that leads nearer, and no
    /// distance exceeds twice the depth.
    pub fn for_any_leader(graph: &RootedGraph) -> Self {
        let max_degree = graph.compute_max_degree();
        Self {
            nearer_share: 1.0 / f64::from(max_degree),
            depth: (2 * graph.depth).min(graph.node_count() as u32 - 1),
        }
    }

    /// Returns the logarithm of an upper bound on the probability that a given agent's deficit is `tmax` − 1 or more,
    /// and so on the probability that a given step is a timeout.
    pub fn bound_risk(self, tmax: u128) -> f64 {
        let compute_bound = |log_x: f64| {
            let log_ratio = log1p(self.nearer_share / ROUNDING_MARGIN * expm1(log_x));
            (tmax - 1) as f64 * log_ratio - f64::from(self.depth - 1) * log_x * ROUNDING_MARGIN
        };
        compute_bound(minimize_unimodal(-90.0..=0.0, 50, compute_bound))
    }
}

/// The bounds on timeouts for one leader.
pub(super) struct TimeoutBounds {
    /// Lemma 1's bound on the logarithm of the probability that a step is a timeout, for tmax = `index + 1`.
    log_risks: Vec<f64>,
    /// That logarithm falls by at least this for each further unit of tmax.
    min_decay: f64,
    distance_bound: DistanceBound,
    /// Of the two followers that have the largest share of their edges in common.
    closest_pair: PairEdgeCounts,
}

impl TimeoutBounds {
    /// Returns `None` if no two followers are neighbours. The recursion visits up to `recursion_work` edges.
    pub fn new(graph: &RootedGraph, recursion_work: usize) -> Option<Self> {
        let compute_share = |counts: &PairEdgeCounts| f64::from(counts.inner) / f64::from(counts.incident);
        let closest_pair = (graph.follower_edges().map(|edge| graph.count_pair_edges(edge)))
            .max_by(|left, right| compute_share(left).total_cmp(&compute_share(right)))?;
        let mut bounds = Self {
            log_risks: Vec::new(),
            min_decay: 0.0,
            distance_bound: DistanceBound::new(graph),
            closest_pair,
        };
        bounds.run_recursion(graph, (recursion_work / graph.edges.len()).clamp(1, MAX_ROUND_COUNT));
        Some(bounds)
    }

    /// Computes f₀, f₁, … of Lemma 1. Each is held as e^`log_scale` times values whose largest is 1.
    fn run_recursion(&mut self, graph: &RootedGraph, round_count: usize) {
        let mut values = vec![1.0f64; graph.node_count()];
        values[graph.leader as usize] = 0.0;
        let mut log_scale = 0.0;
        for _ in 0..round_count {
            let mut next_values = vec![0.0; graph.node_count()];
            let mut edge_sum = 0.0;
            for &[first, second] in graph.edges.iter() {
                let smaller_value = values[first as usize].min(values[second as usize]);
                next_values[first as usize] += smaller_value;
                next_values[second as usize] += smaller_value;
                edge_sum += smaller_value;
            }
            self.log_risks.push(log_scale + log(edge_sum / graph.edge_count() * ROUNDING_MARGIN.powi(3)));

            let mut max_value = 0.0f64;
            let mut max_ratio = 0.0f64;
            for agent in graph.followers() {
                let next_value = &mut next_values[agent as usize];
                *next_value *= ROUNDING_MARGIN / f64::from(graph.degree(agent));
                max_value = max_value.max(*next_value);
                max_ratio = max_ratio.max(*next_value / values[agent as usize]);
            }
            self.min_decay = -log(max_ratio * ROUNDING_MARGIN).min(0.0);
            log_scale += log(max_value * ROUNDING_MARGIN);
            for agent in graph.followers() {
                values[agent as usize] = (next_values[agent as usize] / max_value).max(MIN_SCALED_VALUE);
            }
        }
    }

    /// Returns the logarithm of an upper bound on the probability that a given step is a timeout.
    pub fn bound_risk(&self, tmax: u128) -> f64 {
        let computed_tmax = tmax.min(self.log_risks.len() as u128);
        let further_decay = (tmax - computed_tmax) as f64 * self.min_decay / ROUNDING_MARGIN;
        let recursion_bound = self.log_risks[computed_tmax as usize - 1] - further_decay;
        recursion_bound.min(self.distance_bound.bound_risk(tmax))
    }

    /// Lemma 4: returns the logarithm of the expected steps until two followers have met `meeting_count` times, with
    /// no other interaction of either in between.
    pub fn bound_isolation_time(&self, graph: &RootedGraph, meeting_count: u128) -> f64 {
        let inner = f64::from(self.closest_pair.inner);
        let incident = f64::from(self.closest_pair.incident);
        let log_power = meeting_count as f64 * log(incident / inner);
        log(graph.edge_count() / (incident - inner)) + log_power + log(-expm1(-log_power))
    }
}
