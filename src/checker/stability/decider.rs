//! Applies the methods in turn to the configurations of one scenario, and remembers the decisions about small ones.

use std::sync::Arc;

use hashbrown::HashMap;

use super::attempt::{Abort, Attempt};
use super::counting::{MAX_TRACKED_COUNT, prove_by_counting};
use super::saturation::prove_by_saturation;
use super::search::search_term_end;
use crate::checker::error::CheckError;
use crate::checker::model::Model;
use crate::checker::options::CheckOptions;
use crate::checker::space::{Group, collect_groups};
use crate::checker::states::{StateIndex, StateSet};
use crate::checker::status::{Classifier, Status};
use crate::graph::Population;
use crate::scenario::{Scenario, ScenarioError};
use crate::simulation::Simulation;

/// The most work of one method in each round, in compiled steps. The last is about a second, and at most about 200 MB.
const ROUND_WORK_LIMITS: [u64; 3] = [100_000, 3_000_000, 100_000_000];
/// The work of reading the state of one agent.
const READ_WORK: u64 = 10;
/// The most values in a configuration whose decision is remembered, and the most such decisions.
const MAX_CACHED_VALUE_COUNT: usize = 64;
const MAX_CACHE_LENGTH: usize = 20_000;

/// What is proved about a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stability {
    /// A term is in progress, and no execution ends it.
    Stable,
    /// No term is in progress, or some execution ends it.
    Unstable,
    /// Every method has failed, or reached its limit.
    Undecided,
}

/// The answer for one configuration. It is a function of that configuration and the scenario alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// What is proved.
    pub stability: Stability,
    /// The work of the proof in compiled steps, even if it was remembered.
    pub work: u64,
}

/// A way to decide stability.
#[derive(Clone, Copy)]
pub(super) enum Method {
    /// The counter abstraction, which begins by tracking the groups of up to this many agents.
    Counting(u32),
    Saturation,
    Search,
}

/// The methods, in the order in which a round tries them.
const METHODS: [Method; 4] =
    [Method::Counting(0), Method::Counting(MAX_TRACKED_COUNT), Method::Saturation, Method::Search];

/// Decides the stability of the configurations of one protocol on one graph.
pub struct StabilityDecider {
    model: Model,
    /// The decisions so far, by the values of all agents in turn.
    cache: HashMap<Vec<i128>, Decision>,
}

impl StabilityDecider {
    /// Binds the protocol of `scenario`, whose connected graph is `population`. Fails if it has no specification.
    pub fn new(scenario: &Scenario, population: Arc<Population>) -> Result<Self, ScenarioError> {
        Ok(Self { model: Model::new(scenario, population, CheckOptions::default())?, cache: HashMap::new() })
    }

    /// Returns whether it is proved that no configuration is stable, because any two followers that meet only each
    /// other come to create a leader. Takes up to some tens of milliseconds.
    pub fn prove_none_stable(&self) -> bool {
        let graph = &self.model.population.graph;
        let has_hub = u64::from(graph.compute_max_degree()) == graph.arc_count();
        self.model.is_election() && !has_hub && self.model.bound.prove_follower_timeout()
    }

    /// Decides the current configuration of `simulation`, which is of this scenario and has had no crash. Takes O(n),
    /// and up to a few seconds more. Fails if it reaches a runtime error of the protocol.
    pub fn decide_current(&mut self, simulation: &Simulation) -> Result<Decision, CheckError> {
        let node_count = self.model.node_count();
        let variable_count = self.model.bound.variables.len();
        if node_count as usize * variable_count > MAX_CACHED_VALUE_COUNT {
            return self.apply_methods(simulation);
        }
        let key: Vec<i128> = (0..node_count).flat_map(|agent| simulation.get_values(agent)).collect();
        if let Some(&decision) = self.cache.get(&key) {
            return Ok(decision);
        }
        let decision = self.apply_methods(simulation)?;
        if self.cache.len() < MAX_CACHE_LENGTH {
            self.cache.insert(key, decision);
        }
        Ok(decision)
    }

    fn apply_methods(&self, simulation: &Simulation) -> Result<Decision, CheckError> {
        // The states are numbered afresh, so that no earlier decision affects the work of this one.
        let states = &mut StateSet::new(&self.model);
        let mut values = vec![0; self.model.bound.variables.len()];
        let mut configuration = Vec::new();
        for agent in 0..self.model.node_count() {
            simulation.engine().read_values(agent, &mut values);
            configuration.push(states.insert(self.model.get_class(agent), &mut values));
        }
        let groups = collect_groups(&configuration);
        let mut work = READ_WORK * configuration.len() as u64;
        if Classifier::default().classify(&groups, states) == Status::NoTerm {
            return Ok(Decision { stability: Stability::Unstable, work });
        }
        let mut methods = METHODS.to_vec();
        for work_limit in ROUND_WORK_LIMITS {
            for method in std::mem::take(&mut methods) {
                let decision = apply_method(method, work_limit, states, &configuration, &groups)?;
                work += decision.work;
                if decision.stability != Stability::Undecided {
                    return Ok(Decision { work, ..decision });
                }
                // Only a method that has reached its limit can do better in the next round.
                if decision.work >= work_limit {
                    methods.push(method);
                }
            }
        }
        Ok(Decision { stability: Stability::Undecided, work })
    }
}

/// Applies `method` for about `work_limit` steps of work to `configuration`, the state of each agent, whose sorted
/// groups are `groups`.
pub(super) fn apply_method(
    method: Method,
    work_limit: u64,
    states: &mut StateSet,
    configuration: &[StateIndex],
    groups: &[Group],
) -> Result<Decision, CheckError> {
    let is_symmetric = states.model.is_symmetric();
    let mut attempt = Attempt::new(states, groups, work_limit);
    let result = match method {
        Method::Search => return search_term_end(states, configuration, work_limit),
        // A change that the abstraction allows may be impossible.
        Method::Counting(max_tracked_count) => {
            prove_by_counting(&mut attempt, groups, max_tracked_count).map_err(|_| Abort::Inconclusive)
        }
        // The search has multisets there, which are fewer than the nodes of a diagram.
        Method::Saturation if is_symmetric => Err(Abort::Inconclusive),
        Method::Saturation => prove_by_saturation(&mut attempt, configuration),
    };
    let stability = match result {
        Ok(()) => Stability::Stable,
        Err(Abort::LeaderChange) => Stability::Unstable,
        Err(Abort::Inconclusive) => Stability::Undecided,
    };
    Ok(Decision { stability, work: attempt.work })
}
