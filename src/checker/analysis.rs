//! Runs the traversals of a check, and collects their extremes into a report.

use super::counterexample::{Counterexample, explain_closed_component};
use super::error::CheckError;
use super::magnitude::Magnitude;
use super::model::Model;
use super::options::CheckLimits;
use super::progress::{Phase, ProgressReporter};
use super::report::{CheckReport, StartTimes, Time};
use super::space::{
    ConfigurationIndex, MultisetSpace, PermutationCounter, ProductSpace, ReachableSpace, Space, expand_groups,
};
use super::states::StateSet;
use super::status::{Status, classify_configurations};
use super::traversal::{Query, Traversal};
use super::value_table::Slot;
use crate::scenario::Scenario;

/// The index of the start in a check from the start, and otherwise of an arbitrary configuration.
const START: ConfigurationIndex = 0;
/// The expected number of steps until a target.
const HITTING_TIME: Query = Query { step_reward: 1.0, stops_at_leader_change: false, computes_values: true };
/// The expected value of the first target that is reached.
const TARGET_VALUE: Query = Query { step_reward: 0.0, ..HITTING_TIME };

/// Checks `model`, whose size must be within `limits` unless it is checked from its start.
pub(super) fn analyse_model(
    model: &Model,
    limits: CheckLimits,
    progress: &mut ProgressReporter,
) -> Result<CheckReport, CheckError> {
    let mut states = create_states(model);
    let mut space = build_space(&mut states, limits, progress)?;
    Analysis::new(&mut *space, states, limits, progress).create_report()
}

/// Returns the start of a configuration of `model` that never converges, and its explanation, if there is one. It
/// computes no times.
pub(super) fn find_counterexample(
    model: &Model,
    limits: CheckLimits,
    progress: &mut ProgressReporter,
) -> Result<Option<(Scenario, Counterexample)>, CheckError> {
    let mut states = create_states(model);
    let mut space = build_space(&mut states, limits, progress)?;
    let mut analysis = Analysis::new(&mut *space, states, limits, progress);
    let closed_component =
        analysis.compute_convergence_times(Query { computes_values: false, ..HITTING_TIME })?;
    Ok(closed_component
        .map(|members| (analysis.create_scenario(members[0]), analysis.explain_component(&members))))
}

fn create_states(model: &Model) -> StateSet<'_> {
    if model.options.from_start { StateSet::new(model) } else { StateSet::enumerate(model) }
}

fn build_space(
    states: &mut StateSet,
    limits: CheckLimits,
    progress: &mut ProgressReporter,
) -> Result<Box<dyn Space>, CheckError> {
    Ok(if states.model.options.from_start {
        Box::new(ReachableSpace::explore(states, limits, progress)?)
    } else if let Some(arc_probability) = states.model.symmetric_probability {
        Box::new(MultisetSpace::new(states, arc_probability, progress)?)
    } else {
        Box::new(ProductSpace::new(states, progress)?)
    })
}

/// A configuration with its expected time.
#[derive(Clone, Copy)]
struct TimedConfiguration {
    configuration: ConfigurationIndex,
    time: Time,
}

/// The state that the traversals of one check share.
struct Analysis<'a, 'callback> {
    traversal: Traversal<'a, 'callback>,
    states: StateSet<'a>,
    statuses: Vec<Status>,
}

impl<'a, 'callback> Analysis<'a, 'callback> {
    fn new(
        space: &'a mut dyn Space,
        states: StateSet<'a>,
        limits: CheckLimits,
        progress: &'a mut ProgressReporter<'callback>,
    ) -> Self {
        let statuses = classify_configurations(space, &states, progress);
        Self { traversal: Traversal::new(space, limits.max_bytes, progress), states, statuses }
    }

    fn create_report(mut self) -> Result<CheckReport, CheckError> {
        let model = self.states.model;
        let closed_component = self.compute_convergence_times(HITTING_TIME)?;
        let worst = self.find_slowest_configuration();
        let start_convergence = self.get_time(START);
        let never_safe_count = match closed_component {
            Some(_) => self.count_configurations(|slot| slot == Slot::Unreachable),
            None => Magnitude::ZERO,
        };
        let counterexample = closed_component.as_deref().map(|members| self.explain_component(members));
        let witness = closed_component.map_or(worst.configuration, |members| members[0]);

        let recurrent_configuration = self.find_recurrent_configuration()?;
        let weakest = self.compute_holding_times()?;
        // Most protocols that do not stabilize show it in any closed component, which saves two traversals.
        let mut stable_configurations = None;
        if self.is_stable(recurrent_configuration)? {
            stable_configurations = Some(self.find_stable_configurations()?);
        }
        let mut start_holding = None;
        if model.options.from_start && start_convergence.is_finite() {
            start_holding = Some(self.compute_start_holding_time()?);
        }
        let mut worst_stabilization = Time::Infinite;
        let mut start_stabilization = Time::Infinite;
        if let Some(stable_configurations) = stable_configurations {
            worst_stabilization = self.compute_stabilization_times(&stable_configurations)?;
            start_stabilization = self.get_time(START);
        }

        let start = model.options.from_start.then_some(StartTimes {
            convergence: start_convergence,
            holding: start_holding,
            stabilization: start_stabilization,
        });
        Ok(CheckReport {
            specification: model.bound.specification,
            configuration_count: if model.options.from_start {
                self.count_configurations(|_| true)
            } else {
                model.count_states().pow(model.node_count())
            },
            enumerated_count: self.statuses.len() as u64,
            uses_symmetry: model.is_symmetric(),
            worst_convergence: worst.time,
            least_holding: weakest.map_or(Time::Infinite, |weakest| weakest.time),
            worst_stabilization,
            never_safe_count,
            start,
            witness: self.create_scenario(witness),
            weakest_safe: weakest.map(|weakest| self.create_scenario(weakest.configuration)),
            counterexample,
        })
    }

    fn list_configurations(&self) -> std::ops::Range<ConfigurationIndex> {
        0..self.statuses.len() as ConfigurationIndex
    }

    fn get_status(&self, configuration: ConfigurationIndex) -> Status {
        self.statuses[configuration as usize]
    }

    fn get_time(&self, configuration: ConfigurationIndex) -> Time {
        self.traversal.values.get_finite(configuration).map_or(Time::Infinite, Time::Finite)
    }

    fn create_scenario(&self, configuration: ConfigurationIndex) -> Scenario {
        let mut groups = Vec::new();
        self.traversal.space().read_groups(configuration, &mut groups);
        self.states.create_scenario(&expand_groups(&groups))
    }

    fn explain_component(&mut self, members: &[ConfigurationIndex]) -> Counterexample {
        let has_term = members.iter().any(|&member| self.get_status(member) != Status::NoTerm);
        explain_closed_component(members, has_term, self.traversal.space(), &mut self.states)
    }

    /// Counts the configurations whose slots satisfy `predicate`, with every permutation of the agents.
    fn count_configurations(&self, predicate: fn(Slot) -> bool) -> Magnitude {
        let model = self.states.model;
        let matches = self.list_configurations().filter(|&index| predicate(self.traversal.values.get(index)));
        if !model.is_symmetric() {
            return (matches.count() as f64).into();
        }
        let counter = PermutationCounter::new(model.node_count());
        let mut groups = Vec::new();
        matches.fold(Magnitude::ZERO, |count, configuration| {
            self.traversal.space().read_groups(configuration, &mut groups);
            count + counter.count_permutations(&groups)
        })
    }

    /// Returns the first configuration with the largest time.
    fn find_slowest_configuration(&self) -> TimedConfiguration {
        let mut slowest = TimedConfiguration { configuration: 0, time: self.get_time(0) };
        for configuration in self.list_configurations() {
            let time = self.get_time(configuration);
            if time > slowest.time {
                slowest = TimedConfiguration { configuration, time };
            }
        }
        slowest
    }

    /// Evaluates `query` with the safe set as the targets. Returns a closed component outside it, if there is one.
    ///
    /// Of several, it prefers one that never has a term, and then a small one.
    fn compute_convergence_times(
        &mut self,
        query: Query,
    ) -> Result<Option<Vec<ConfigurationIndex>>, CheckError> {
        let mut unsafe_count = 0;
        for configuration in self.list_configurations() {
            if self.get_status(configuration) == Status::Safe {
                self.traversal.values.set(configuration, Slot::Small(0.0));
            } else {
                unsafe_count += 1;
            }
        }
        self.traversal.progress.begin_phase(Phase::Convergence, unsafe_count);

        let configurations = self.list_configurations();
        let mut best_component = None;
        let mut best_rank = None;
        let mut keep_best = |members: &[ConfigurationIndex]| {
            let has_term = members.iter().any(|&member| self.statuses[member as usize] != Status::NoTerm);
            let rank = (has_term, members.len());
            if best_rank.is_none_or(|best_rank| rank < best_rank) {
                best_rank = Some(rank);
                best_component = Some(members.to_vec());
            }
        };
        for configuration in configurations {
            self.traversal.evaluate(configuration, query, &mut keep_best)?;
        }
        Ok(best_component)
    }

    /// Returns a member of a closed component that [`START`] reaches.
    fn find_recurrent_configuration(&mut self) -> Result<ConfigurationIndex, CheckError> {
        self.traversal.values.clear();
        self.traversal.find_closed_component(START)
    }

    /// Returns the query for the expected number of steps until the term ends. An election's ends at any change of the
    /// leaders. For a condition, the configurations without a term must be the targets.
    fn create_holding_query(&self) -> Query {
        Query { stops_at_leader_change: self.states.model.is_election(), ..HITTING_TIME }
    }

    /// Computes the holding time of every safe configuration, and returns the first with the least.
    fn compute_holding_times(&mut self) -> Result<Option<TimedConfiguration>, CheckError> {
        let term_count = self.statuses.iter().filter(|&&status| status != Status::NoTerm).count();
        self.traversal.progress.begin_phase(Phase::Holding, term_count);
        self.traversal.values.clear();
        if !self.states.model.is_election() {
            for configuration in self.list_configurations() {
                if self.get_status(configuration) == Status::NoTerm {
                    self.traversal.values.set(configuration, Slot::Small(0.0));
                }
            }
        }
        let query = self.create_holding_query();
        let mut weakest: Option<TimedConfiguration> = None;
        for configuration in self.list_configurations() {
            if self.get_status(configuration) == Status::Safe {
                self.traversal.evaluate(configuration, query, &mut |_| {})?;
                let time = self.get_time(configuration);
                if weakest.is_none_or(|weakest| time < weakest.time) {
                    weakest = Some(TimedConfiguration { configuration, time });
                }
            }
        }
        Ok(weakest)
    }

    /// Continues [`Self::compute_holding_times`], and returns whether `configuration` has a term that cannot end.
    fn is_stable(&mut self, configuration: ConfigurationIndex) -> Result<bool, CheckError> {
        if self.get_status(configuration) == Status::NoTerm {
            return Ok(false);
        }
        self.traversal.evaluate(
            configuration,
            Query { computes_values: false, ..self.create_holding_query() },
            &mut |_| {},
        )?;
        Ok(self.traversal.values.get(configuration) == Slot::Unreachable)
    }

    /// Returns the bit set of the configurations for which [`Self::is_stable`] is true.
    fn find_stable_configurations(&mut self) -> Result<Vec<u64>, CheckError> {
        let mut words = vec![0; self.statuses.len().div_ceil(u64::BITS as usize)];
        for configuration in self.list_configurations() {
            let bit = u64::from(self.is_stable(configuration)?) << (configuration % u64::BITS);
            words[(configuration / u64::BITS) as usize] |= bit;
        }
        Ok(words)
    }

    /// Returns the expected holding time of the first safe configuration from the start, which must converge. The
    /// safe configurations must have their holding times.
    fn compute_start_holding_time(&mut self) -> Result<Time, CheckError> {
        for configuration in self.list_configurations() {
            if self.get_status(configuration) != Status::Safe {
                self.traversal.values.set(configuration, Slot::Unvisited);
            }
        }
        self.traversal.evaluate(START, TARGET_VALUE, &mut |_| {})?;
        Ok(self.get_time(START))
    }

    /// Returns the largest expected time until one of the bit set `stable_configurations`.
    ///
    /// It stops at the first infinite time. The start, which is first, has been evaluated by then.
    fn compute_stabilization_times(&mut self, stable_configurations: &[u64]) -> Result<Time, CheckError> {
        let stable_count: u32 = stable_configurations.iter().map(|word| word.count_ones()).sum();
        self.traversal
            .progress
            .begin_phase(Phase::Stabilization, self.statuses.len() - stable_count as usize);
        self.traversal.values.clear();
        for configuration in self.list_configurations() {
            if stable_configurations[(configuration / u64::BITS) as usize] >> (configuration % u64::BITS) & 1
                == 1
            {
                self.traversal.values.set(configuration, Slot::Small(0.0));
            }
        }
        for configuration in self.list_configurations() {
            self.traversal.evaluate(configuration, HITTING_TIME, &mut |_| {})?;
            if matches!(self.traversal.values.get(configuration), Slot::Infinite | Slot::Unreachable) {
                return Ok(Time::Infinite);
            }
        }
        Ok(self.find_slowest_configuration().time)
    }
}
