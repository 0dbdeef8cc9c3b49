//! An abstraction of a configuration: a few kinds of agents, each with an interval for every variable.

use super::symbolic::Context;
use crate::language::ast::Domain;
use crate::language::{IdRange, Interval};
use crate::protocol::bound_program::BoundProgram;

/// A numeric variable with at most this many values tells kinds apart, as a flag or an enumeration does.
const MAX_DISCRETE_VALUE_COUNT: i128 = 8;
/// Beyond this many kinds, a further agent joins one that has its output.
const MAX_COLLECTED_KIND_COUNT: usize = 24;
/// A proof examines every ordered pair of kinds, so beyond this many they are merged into leaders and followers.
const MAX_KIND_COUNT: usize = 6;

/// A set of agents with the same output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct AgentKind {
    pub is_leader: bool,
    /// For each variable, an interval that contains the value of each agent.
    pub ranges: Vec<Interval>,
    /// An interval that contains each identifier, or only 0 if the program reads none.
    pub ids: Interval,
    /// Whether it has two agents or more, which may then meet each other.
    pub has_several: bool,
}

impl AgentKind {
    /// Adds one or more agents, whose identifiers are in `ids` and whose values are in `ranges`.
    fn include(&mut self, ids: Interval, ranges: impl Iterator<Item = Interval>) {
        for (range, other) in self.ranges.iter_mut().zip(ranges) {
            *range = range.join(other);
        }
        self.ids = self.ids.join(ids);
        self.has_several = true;
    }
}

/// The kinds of the surviving agents of one configuration.
#[derive(Clone, Debug)]
pub(crate) struct ConfigurationSummary {
    id_range: IdRange,
    reads_identifiers: bool,
    /// The indices of the variables whose values tell kinds apart.
    discrete_variables: Vec<usize>,
    pub(super) kinds: Vec<AgentKind>,
}

impl ConfigurationSummary {
    /// Creates a summary without agents. `id_range` is that of the surviving agents.
    pub fn new(bound: &BoundProgram, id_range: IdRange) -> Self {
        let is_discrete = |&index: &usize| {
            let range = bound.ranges[index];
            matches!(bound.program().variables[index].domain, Domain::Enumeration(_))
                || range.max - range.min < MAX_DISCRETE_VALUE_COUNT
        };
        Self {
            id_range,
            reads_identifiers: bound.reads_identifiers,
            discrete_variables: (0..bound.ranges.len()).filter(is_discrete).collect(),
            kinds: Vec::new(),
        }
    }

    /// Adds a surviving agent.
    pub fn add_agent(&mut self, is_leader: bool, id: i64, values: &[i128]) {
        let ids = Interval::from_exact(if self.reads_identifiers { id.into() } else { 0 });
        let ranges = values.iter().map(|&value| Interval::from_exact(value));
        let is_full = self.kinds.len() >= MAX_COLLECTED_KIND_COUNT;
        let has_same_values = |kind: &AgentKind| {
            self.discrete_variables.iter().all(|&index| kind.ranges[index].contains(values[index]))
        };
        match self
            .kinds
            .iter_mut()
            .find(|kind| kind.is_leader == is_leader && (is_full || has_same_values(kind)))
        {
            Some(kind) => kind.include(ids, ranges),
            None => {
                self.kinds.push(AgentKind { is_leader, ranges: ranges.collect(), ids, has_several: false })
            }
        }
    }

    pub(super) fn context(&self) -> Context {
        Context { id_range: self.id_range, has_leader: self.kinds.iter().any(|kind| kind.is_leader) }
    }

    /// Returns an interval of the values of `variable` at the leaders if `is_leader`, and otherwise at the followers.
    /// Returns `None` if there is no such agent.
    pub(crate) fn find_range(&self, variable: usize, is_leader: bool) -> Option<Interval> {
        let kinds = self.kinds.iter().filter(|kind| kind.is_leader == is_leader);
        kinds.map(|kind| kind.ranges[variable]).reduce(Interval::join)
    }

    /// Returns the kinds in a canonical order, after `widen` has changed their ranges and equal ones have been merged.
    pub(super) fn list_widened_kinds(&self, widen: impl Fn(&mut AgentKind)) -> Vec<AgentKind> {
        let mut kinds = self.kinds.clone();
        kinds.iter_mut().for_each(widen);
        let has_same_values = |left: &AgentKind, right: &AgentKind| {
            self.discrete_variables.iter().all(|&index| left.ranges[index] == right.ranges[index])
        };
        let mut kinds = merge_kinds(kinds, has_same_values);
        if kinds.len() > MAX_KIND_COUNT {
            kinds = merge_kinds(kinds, |_, _| true);
        }
        kinds.sort_unstable();
        kinds
    }
}

/// Merges those of `kinds` that have the same output and satisfy `can_merge`.
fn merge_kinds(kinds: Vec<AgentKind>, can_merge: impl Fn(&AgentKind, &AgentKind) -> bool) -> Vec<AgentKind> {
    let mut merged: Vec<AgentKind> = Vec::new();
    for kind in kinds {
        match merged.iter_mut().find(|other| other.is_leader == kind.is_leader && can_merge(other, &kind)) {
            Some(other) => other.include(kind.ids, kind.ranges.into_iter()),
            None => merged.push(kind),
        }
    }
    merged
}
