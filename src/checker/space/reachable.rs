//! The configurations that one start can reach, stored with their transitions.
//!
//! The newest configuration is expanded first. Most of its successors are new, so a limit is reached soon if at all.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::group::{Group, collect_groups, expand_groups, replace_pair, visit_group_pairs};
use super::interface::{ConfigurationIndex, Space, Transition};
use crate::checker::arcs::list_edges;
use crate::checker::error::CheckError;
use crate::checker::options::CheckLimits;
use crate::checker::outcome_cache::OutcomeCache;
use crate::checker::progress::{Phase, ProgressReporter};
use crate::checker::size::GROWTH_FACTOR;
use crate::checker::states::{StateIndex, StateSet};
use crate::graph::{Graph, Pair};
use crate::number_format::format_grouped;
use crate::rng::GOLDEN_RATIO_64;

/// The work of finding one successor in the hash table, in transitions of an enumerated space.
const WORK_PER_SUCCESSOR: usize = 10;
/// The memory of one pair of groups, with its entry in the cache of outcomes.
const BYTES_PER_ENCOUNTER: usize = 64;

/// The reachable configurations. The start has index 0. The limit on memory keeps all indices below 2³².
#[derive(Default)]
pub struct ReachableSpace {
    configurations: Vec<StoredConfiguration>,
    groups: Vec<Group>,
    transitions: Vec<Transition>,
}

/// Where the parts of a configuration are in its [`ReachableSpace`].
struct StoredConfiguration {
    groups: Range<u32>,
    /// It is empty until the configuration has been expanded.
    transitions: Range<u32>,
}

fn get_slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

/// Appends `new_items` to `items`, and returns their indices.
fn append_slice<T: Copy>(items: &mut Vec<T>, new_items: &[T]) -> Range<u32> {
    let start = items.len() as u32;
    items.extend_from_slice(new_items);
    start..items.len() as u32
}

impl ReachableSpace {
    /// Explores from the start of the model of `states`, and inserts the states that it finds.
    ///
    /// Fails at a runtime error in a reachable configuration, or as soon as `limits` are exceeded.
    pub fn explore(
        states: &mut StateSet,
        limits: CheckLimits,
        progress: &mut ProgressReporter,
    ) -> Result<Self, CheckError> {
        let model = states.model;
        let mut start = Vec::new();
        for (agent, values) in (0..).zip(&model.start_values) {
            start.push(states.insert(model.get_class(agent), &mut values.clone()));
        }
        let mut explorer = Explorer::new(states, &start, limits)?;
        progress.begin_phase(Phase::Exploring, 0);
        while let Some(work) = explorer.expand_next()? {
            progress.set_finished_count(explorer.space.configuration_count());
            progress.add_work(work);
        }
        Ok(explorer.space)
    }

    fn get_groups(&self, configuration: ConfigurationIndex) -> &[Group] {
        get_slice(&self.groups, &self.configurations[configuration as usize].groups)
    }
}

impl Space for ReachableSpace {
    fn configuration_count(&self) -> u32 {
        self.configurations.len() as u32
    }

    fn count_bytes(&self) -> usize {
        size_of_val(&*self.configurations) + size_of_val(&*self.groups) + size_of_val(&*self.transitions)
    }

    fn read_groups(&self, configuration: ConfigurationIndex, groups: &mut Vec<Group>) {
        groups.clear();
        groups.extend_from_slice(self.get_groups(configuration));
    }

    fn append_transitions(&mut self, configuration: ConfigurationIndex, transitions: &mut Vec<Transition>) {
        transitions.extend_from_slice(get_slice(
            &self.transitions,
            &self.configurations[configuration as usize].transitions,
        ));
    }
}

/// An ordered pair of groups, with the probability that a step draws its initiator and its responder from them.
struct Encounter {
    group_indices: [usize; 2],
    probability: f64,
}

/// Returns the arcs of `graph` as encounters of single agents, each next to its reverse.
fn list_encounters(graph: &Graph) -> Vec<Encounter> {
    let mut encounters = Vec::new();
    for edge in list_edges(graph) {
        let [first, second] = edge.agents.map(|agent| agent as usize);
        encounters.push(Encounter { group_indices: [first, second], probability: edge.forward_probability });
        if edge.backward_probability > 0.0 {
            encounters
                .push(Encounter { group_indices: [second, first], probability: edge.backward_probability });
        }
    }
    encounters
}

/// A configuration with half of its hash, so that the table grows without reading any groups.
#[derive(Clone, Copy)]
struct IndexEntry {
    configuration: ConfigurationIndex,
    short_hash: u32,
}

impl IndexEntry {
    /// Spreads `short_hash` over 64 bits, since the table uses both the low and the high ones.
    fn compute_hash(&self) -> u64 {
        u64::from(self.short_hash).wrapping_mul(GOLDEN_RATIO_64)
    }
}

/// A search for the configurations that one can reach.
pub struct Explorer<'a, 'model> {
    /// The configurations that it has found.
    pub space: ReachableSpace,
    /// The configurations that have yet to be expanded.
    pending: Vec<ConfigurationIndex>,
    indices: HashTable<IndexEntry>,
    hasher: DefaultHashBuilder,
    cache: OutcomeCache,
    pub states: &'a mut StateSet<'model>,
    limits: CheckLimits,
    /// The groups of the latest successor.
    successor: Vec<Group>,
    /// The groups of the latest configuration that was expanded.
    groups: Vec<Group>,
    /// Its pairs of groups. Without symmetry they are the same for every configuration.
    encounters: Vec<Encounter>,
    /// Its transitions.
    pub transitions: Vec<Transition>,
}

impl<'a, 'model> Explorer<'a, 'model> {
    /// Begins a search at `start`, which has the state of each agent.
    pub fn new(
        states: &'a mut StateSet<'model>,
        start: &[StateIndex],
        limits: CheckLimits,
    ) -> Result<Self, CheckError> {
        let model = states.model;
        let mut explorer = Self {
            space: ReachableSpace::default(),
            pending: Vec::new(),
            indices: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            cache: OutcomeCache::default(),
            states,
            limits,
            successor: Vec::new(),
            groups: Vec::new(),
            encounters: Vec::new(),
            transitions: Vec::new(),
        };
        if model.is_symmetric() {
            explorer.successor = collect_groups(start);
        } else {
            if let Err(error) = model.population.graph.check_listable() {
                return Err(CheckError::for_limit(format!("The check needs each arc, but {error}.")));
            }
            explorer.successor = start.iter().copied().map(Group::from_single).collect();
            explorer.encounters = list_encounters(&model.population.graph);
        }
        explorer.insert_successor()?;
        Ok(explorer)
    }

    /// Returns whether every reachable configuration has been expanded.
    pub fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    /// Expands one configuration, and returns the work in transitions of an enumerated space, or `None` if none is left.
    ///
    /// Fails at a runtime error in that configuration, or as soon as the limits are exceeded.
    pub fn expand_next(&mut self) -> Result<Option<usize>, CheckError> {
        let Some(configuration) = self.pending.pop() else { return Ok(None) };
        let mut groups = std::mem::take(&mut self.groups);
        let mut encounters = std::mem::take(&mut self.encounters);
        self.space.read_groups(configuration, &mut groups);
        if let Some(arc_probability) = self.states.model.symmetric_probability {
            if groups.len().saturating_pow(2).saturating_mul(BYTES_PER_ENCOUNTER) as u64
                > self.limits.max_bytes
            {
                return Err(self.create_memory_error());
            }
            encounters.clear();
            visit_group_pairs(&groups, |group_indices, arc_count| {
                encounters.push(Encounter { group_indices, probability: arc_count as f64 * arc_probability });
            });
        }
        self.expand_configuration(configuration, &groups, &encounters)?;
        let work = encounters.len() * WORK_PER_SUCCESSOR + self.transitions.len() * groups.len();
        self.groups = groups;
        self.encounters = encounters;
        Ok(Some(work))
    }

    /// Stores the transitions of `configuration`, which has `groups`, and inserts their targets.
    fn expand_configuration(
        &mut self,
        configuration: ConfigurationIndex,
        groups: &[Group],
        encounters: &[Encounter],
    ) -> Result<(), CheckError> {
        let model = self.states.model;
        let has_leader = model.reads_oracle
            && groups.iter().any(|group| self.states.get_properties(group.state).is_leader);
        self.transitions.clear();
        for &Encounter { group_indices, probability } in encounters {
            let pair = group_indices.map(|index| groups[index].state);
            let outcome_indices =
                self.cache.find_outcomes(self.states, pair, has_leader).map_err(|error| {
                    self.states.create_failure(
                        error,
                        &expand_groups(groups),
                        choose_arc(groups, group_indices),
                    )
                })?;
            for outcome_index in outcome_indices {
                let outcome = self.cache.get_outcome(outcome_index);
                if model.is_symmetric() {
                    replace_pair(groups, group_indices, outcome.states, &mut self.successor);
                } else {
                    self.successor.copy_from_slice(groups);
                    for (index, state) in group_indices.into_iter().zip(outcome.states) {
                        self.successor[index].state = state;
                    }
                }
                let target = self.insert_successor()?;
                self.add_transition(Transition {
                    target,
                    changes_leaders: outcome.changes_leaders,
                    probability: probability * outcome.probability,
                });
            }
        }
        self.space.configurations[configuration as usize].transitions =
            append_slice(&mut self.space.transitions, &self.transitions);
        self.check_limits()
    }

    /// Adds `transition`, or its probability to an equal one.
    fn add_transition(&mut self, transition: Transition) {
        let is_equal = |other: &&mut Transition| {
            other.target == transition.target && other.changes_leaders == transition.changes_leaders
        };
        match self.transitions.iter_mut().find(is_equal) {
            Some(other) => other.probability += transition.probability,
            None => self.transitions.push(transition),
        }
    }

    /// Returns the index of `self.successor`, after adding it if it is new.
    fn insert_successor(&mut self) -> Result<ConfigurationIndex, CheckError> {
        let space = &mut self.space;
        // The two arcs of an edge often have the same result.
        if let Some(last) = self.transitions.last()
            && space.get_groups(last.target) == self.successor
        {
            return Ok(last.target);
        }
        let index = space.configuration_count();
        let entry =
            IndexEntry { configuration: index, short_hash: self.hasher.hash_one(&*self.successor) as u32 };
        let is_equal = |other: &IndexEntry| {
            other.short_hash == entry.short_hash && space.get_groups(other.configuration) == self.successor
        };
        if let Some(other) = self.indices.find(entry.compute_hash(), is_equal) {
            return Ok(other.configuration);
        }
        let groups = append_slice(&mut space.groups, &self.successor);
        space.configurations.push(StoredConfiguration { groups, transitions: 0..0 });
        self.indices.insert_unique(entry.compute_hash(), entry, IndexEntry::compute_hash);
        self.pending.push(index);
        self.check_limits()?;
        Ok(index)
    }

    fn check_limits(&self) -> Result<(), CheckError> {
        if u64::from(self.space.configuration_count()) > self.limits.max_reachable {
            let limit = format_grouped(self.limits.max_reachable.into());
            return Err(CheckError::for_limit(format!(
                "The start reaches more than {limit} configurations, which is the limit."
            )));
        }
        let bytes = self.space.count_bytes()
            + self.states.count_bytes()
            + self.indices.allocation_size()
            + self.cache.count_bytes();
        if bytes as u64 * u64::from(GROWTH_FACTOR) > self.limits.max_bytes {
            return Err(self.create_memory_error());
        }
        Ok(())
    }

    fn create_memory_error(&self) -> CheckError {
        CheckError::for_memory("The configurations that the start reaches", self.limits.max_bytes)
    }
}

/// Returns an arc between the groups with `group_indices`, with the agents numbered as by [`expand_groups`].
fn choose_arc(groups: &[Group], group_indices: [usize; 2]) -> Pair {
    let [initiator, responder] =
        group_indices.map(|index| groups[..index].iter().map(|group| group.agent_count).sum::<u32>());
    [initiator, responder + u32::from(initiator == responder)]
}
