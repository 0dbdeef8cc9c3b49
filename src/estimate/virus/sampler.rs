//! The rate at which a leader dies of its own virus: by direct simulation if that is common, else by importance sampling.

use libm::log;

use super::direct::DirectVirusSampler;
use super::importance::ImportanceTable;
use super::path_sampler::{PathReplicate, VirusPathSampler};
use crate::estimate::bounds::VirusParameters;
use crate::estimate::log_estimate::{LogEstimate, MIN_REPLICATES, compute_critical_value};
use crate::estimate::particle_count::ParticleCount;
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Agent;
use crate::rng::SeededRng;
use crate::statistics::Moments;
use crate::work::WorkMeter;

/// The largest table with lifetimes, in values of 8 bytes,
const MAX_TABLE_VALUES: f64 = 4e6;
/// in edges that solving it visits,
const MAX_TABLE_EDGES: f64 = 1e7;
/// and in the steps of one of its paths.
const MAX_PATH_STEPS_WITH_LIFETIMES: f64 = 50_000.0;
/// Without lifetimes, the simulated shield times the edges is at most this,
const MAX_SHIELD_EDGES: f64 = 200_000.0;
/// and a path has at most this many steps. A higher shield is extrapolated.
const MAX_PATH_STEPS: f64 = 10_000.0;
/// A shorter simulated shield gives no slope to extrapolate with.
const MIN_EXTRAPOLATED_SHIELD: usize = 16;
/// The work of building the tables, for each edge of each row.
const TABLE_EDGE_WORK: u64 = 200;
const INITIAL_PARTICLE_COUNT: ParticleCount = ParticleCount { current: 32, growth_factor: 4, max: 8192 };
/// The spread of the replicates is estimated from this many on.
const MIN_REPLICATES_FOR_GROWTH: usize = 8;
/// The particle count grows if one replicate alone would have a larger error than this.
const MAX_REPLICATE_ERROR: f64 = 2.0;
/// While importance sampling has a larger error than this, direct simulation gets work too,
const MAX_PATH_ERROR: f64 = 1.0;
/// and this many times as much.
const DIRECT_WORK_MULTIPLE: u64 = 3;
/// With a z up to this, copies of the virus merge so seldom that an extrapolation needs no simulation.
const MAX_NEGLIGIBLE_DISCOUNT: f64 = 0.02;
/// The systematic error of a measured slope, as a share of it.
const SLOPE_RELATIVE_ERROR: f64 = 0.002;

/// Estimates the rate of deaths by virus for one leader and one choice of parameters.
pub(in crate::estimate) struct VirusSampler<'a> {
    graph: &'a RootedGraph,
    meter: &'a WorkMeter,
    parameters: VirusParameters,
    rng: SeededRng,
    direct: DirectVirusSampler,
    /// Built when it is first needed.
    table: Option<ImportanceTable<'a>>,
    /// The shield from which paths are simulated.
    simulated_shield: usize,
    particle_count: ParticleCount,
    replicates: Vec<PathReplicate>,
    /// The number of replicates, at the front, that had fewer particles. Each new one replaces one.
    outdated_count: usize,
}

/// Returns whether a table with lifetimes is affordable.
fn can_track_lifetimes(graph: &RootedGraph, parameters: VirusParameters) -> bool {
    let state_count = parameters.tvirus as f64 * parameters.tshld as f64;
    let path_steps = parameters.tshld as f64 * graph.edge_count() / graph.decrement_rate();
    state_count * graph.node_count() as f64 <= MAX_TABLE_VALUES
        && state_count * graph.edge_count() <= MAX_TABLE_EDGES
        && path_steps <= MAX_PATH_STEPS_WITH_LIFETIMES
}

impl<'a> VirusSampler<'a> {
    /// The virus must be able to kill the leader.
    pub fn new(
        graph: &'a RootedGraph,
        parameters: VirusParameters,
        rng: SeededRng,
        meter: &'a WorkMeter,
    ) -> Self {
        let max_shield = if can_track_lifetimes(graph, parameters) {
            f64::INFINITY
        } else {
            MAX_SHIELD_EDGES.min(MAX_PATH_STEPS * graph.decrement_rate()) / graph.edge_count()
        };
        Self {
            graph,
            meter,
            parameters,
            rng,
            direct: DirectVirusSampler::new(parameters),
            table: None,
            simulated_shield: parameters.tshld.min(max_shield as u128) as usize,
            particle_count: INITIAL_PARTICLE_COUNT,
            replicates: Vec::new(),
            outdated_count: 0,
        }
    }

    fn is_shield_truncated(&self) -> bool {
        (self.simulated_shield as u128) < self.parameters.tshld
    }

    /// Returns whether the rate rests on an extrapolation.
    pub fn is_extrapolated(&self) -> bool {
        self.is_shield_truncated() && !self.direct.are_deaths_common()
    }

    /// Returns the agent at which the virus most likely waits, if deaths are rare.
    pub fn find_waiting_agent(&self) -> Option<Agent> {
        self.table.as_ref().map(ImportanceTable::find_best_agent)
    }

    /// Returns 1 over the expected steps until a death. By Wald's identity that holds however likely a death is.
    pub fn estimate_rate(&self) -> LogEstimate {
        let probability = if self.direct.are_deaths_common() {
            self.direct.estimate_death_probability()
        } else {
            self.estimate_from_paths()
        };
        if probability == LogEstimate::UNKNOWN {
            return probability;
        }
        probability.multiply(LogEstimate::exact(self.parameters.log_release_rate(self.graph)))
    }

    /// Runs one more simulation. Returns `false` if none can help.
    pub async fn improve(&mut self) -> bool {
        if self.direct.starts.is_empty() || self.direct.are_deaths_common() {
            self.run_direct_batch().await;
            return true;
        }
        if self.is_shield_truncated() && self.simulated_shield < MIN_EXTRAPOLATED_SHIELD {
            return false;
        }
        if self.table.is_none() {
            self.build_table().await;
            return true;
        }
        if self.is_table_sufficient() {
            return false;
        }
        let initial_work = self.meter.spent();
        self.add_path_replicate().await;
        let count = self.replicates.len();
        let error = self.estimate_from_paths().error;
        if count < MIN_REPLICATES_FOR_GROWTH || self.is_shield_truncated() {
            return true;
        }
        let is_spread = error * (count as f64).sqrt() > MAX_REPLICATE_ERROR;
        if is_spread && self.outdated_count == 0 && self.particle_count.try_grow() {
            self.outdated_count = count;
        }
        // Where copies of the virus keep merging, one path says little, and deaths may be common enough to wait for.
        if error > MAX_PATH_ERROR {
            let work_limit = self.meter.spent() + DIRECT_WORK_MULTIPLE * (self.meter.spent() - initial_work);
            while self.meter.spent() < work_limit {
                self.run_direct_batch().await;
            }
        }
        true
    }

    async fn run_direct_batch(&mut self) {
        self.meter.spend(self.direct.run_batch(self.graph, &mut self.rng)).await;
    }

    async fn build_table(&mut self) {
        let mut table =
            ImportanceTable::without_lifetimes(self.graph, self.parameters, self.simulated_shield);
        if !self.is_shield_truncated() && can_track_lifetimes(self.graph, self.parameters) {
            table = ImportanceTable::with_lifetimes(self.graph, self.parameters, table.discount);
        }
        self.table = Some(table);
        self.meter.spend(TABLE_EDGE_WORK * (self.simulated_shield * self.graph.edges.len()) as u64).await;
    }

    async fn add_path_replicate(&mut self) {
        let table = self.table.as_ref().expect("the table is built first");
        let sampler = VirusPathSampler {
            graph: self.graph,
            table,
            initial_shield: self.simulated_shield,
            is_shield_truncated: self.is_shield_truncated(),
            max_age: self.direct.max_age,
            starts: &self.direct.starts,
        };
        let replicate = sampler.run(self.particle_count.current, &mut self.rng, self.meter).await;
        if self.outdated_count > 0 {
            self.replicates.remove(0);
            self.outdated_count -= 1;
        }
        self.replicates.push(replicate);
    }

    fn collect_results(&self, get_result: fn(&PathReplicate) -> f64) -> Vec<f64> {
        self.replicates.iter().map(get_result).collect()
    }

    /// Returns whether the table alone gives the estimate. It counts every path, and so a death several times if
    /// copies of the virus merge; but each interaction leads to that with a probability below z.
    fn is_table_sufficient(&self) -> bool {
        self.is_shield_truncated()
            && self.table.as_ref().is_some_and(|table| table.discount <= MAX_NEGLIGIBLE_DISCOUNT)
    }

    /// Returns the probability that a release is the leader's last.
    fn estimate_from_paths(&self) -> LogEstimate {
        let Some(table) = &self.table else { return LogEstimate::UNKNOWN };
        if self.replicates.len() <= MIN_REPLICATES && !self.is_table_sufficient() {
            return LogEstimate::UNKNOWN;
        }
        let probability = if self.is_shield_truncated() {
            self.extrapolate(table)
        } else {
            LogEstimate::from_replicates(&self.collect_results(|replicate| replicate.log_death_probability))
        };
        if table.has_lifetimes() {
            return probability;
        }
        if !probability.log.is_finite() || probability.log >= 0.0 {
            return LogEstimate::UNKNOWN;
        }
        // One z cannot favour both a near and a far place to wait, if the journey takes much of the lifetime.
        let journey = 2.0 * f64::from(self.graph.distance(table.find_best_agent()));
        let journey_share = (journey / self.parameters.tvirus as f64).min(1.0);
        probability.widen(-journey * log(table.discount) * journey_share / 2.0)
    }

    /// The saddle-point approximation: Chernoff's bound, times the probability of an age just within the lifetime.
    fn extrapolate(&self, table: &ImportanceTable) -> LogEstimate {
        let discount = table.discount;
        let max_age = (self.parameters.tvirus - 1) as f64;
        let last_ratio = table.get_log_row_ratio(self.simulated_shield);
        let returns;
        let mut slope;
        if self.is_table_sufficient() {
            returns = LogEstimate { log: table.compute_log_start_value(), error: max_age * discount };
            slope = LogEstimate::exact(last_ratio);
        } else {
            returns = LogEstimate::from_replicates(
                &self.collect_results(|replicate| replicate.log_discounted_returns),
            );
            let slopes = Moments::from_slice(&self.collect_results(|replicate| replicate.slope));
            slope = LogEstimate {
                log: slopes.mean,
                error: compute_critical_value(slopes.count) * slopes.standard_error(),
            };
        }
        // The slope may not have reached its limit within the simulated shield.
        slope.error += (last_ratio - table.get_log_row_ratio(self.simulated_shield / 2)).abs();
        slope.error += SLOPE_RELATIVE_ERROR * slope.log.abs();
        let further_shield = (self.parameters.tshld - self.simulated_shield as u128) as f64;
        let age_factor = LogEstimate {
            log: -max_age * log(discount) - log((std::f64::consts::TAU * max_age).sqrt() * (1.0 - discount)),
            error: 1.0 + max_age * discount * discount / 2.0,
        };
        returns.multiply(slope.pow(further_shield)).multiply(age_factor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimate::sampling::create_rng;
    use crate::work::run_to_completion;

    #[test]
    fn extrapolation_agrees_with_the_table_that_has_lifetimes() {
        let cases = [
            ("ring:4", 4, 3000),
            ("path:5", 8, 2000),
            ("star:6", 30, 4000),
            ("ring:6", 60, 1500),
            ("lollipop:3,3", 16, 3000),
        ];
        for (generator, tvirus, tshld) in cases {
            let graph = &RootedGraph::from_generator(generator, 0);
            let parameters = VirusParameters { tvirus, tshld, inverse_p: 1_000_000_000 };
            let [exact, extrapolated] = [false, true].map(|is_truncated| {
                run_to_completion(async |meter| {
                    let mut sampler = VirusSampler::new(graph, parameters, create_rng(1, 0), meter);
                    if is_truncated {
                        sampler.simulated_shield /= 5;
                    }
                    for _ in 0..12 {
                        sampler.improve().await;
                    }
                    sampler.estimate_rate()
                })
            });
            let is_consistent = (exact.log - extrapolated.log).abs() < exact.error + extrapolated.error;
            assert!(
                is_consistent && extrapolated.error < -0.02 * exact.log,
                "{generator}: {exact:?} {extrapolated:?}"
            );
        }
    }

    #[test]
    fn importance_sampling_agrees_with_direct_simulation() {
        let cases = [
            ("ring:6", 0, [9, 14, 1000]),
            ("star:7", 0, [5, 40, 30]),
            ("lollipop:4,3", 0, [12, 24, 1000]),
            ("directed-ring:5", 0, [10, 24, 20]),
            ("grid:3x3", 4, [14, 30, 1000]),
            ("path:2", 0, [9, 8, 3]),
        ];
        for (generator, leader, [tvirus, tshld, inverse_p]) in cases {
            let graph = &RootedGraph::from_generator(generator, leader);
            let parameters = VirusParameters { tvirus, tshld, inverse_p };
            run_to_completion(async |meter| {
                let mut sampler = VirusSampler::new(graph, parameters, create_rng(1, 0), meter);
                while !sampler.direct.are_deaths_common()
                    || sampler.direct.estimate_death_probability().error > 0.13
                {
                    sampler.run_direct_batch().await;
                }
                sampler.build_table().await;
                for _ in 0..200 {
                    sampler.add_path_replicate().await;
                }
                let direct = sampler.direct.estimate_death_probability();
                let sampled = sampler.estimate_from_paths();
                let is_consistent =
                    (direct.log - sampled.log).abs() < libm::hypot(direct.error, sampled.error);
                assert!(is_consistent && sampled.error < 0.5, "{generator}: {direct:?} {sampled:?}");
            });
        }
    }
}
