//! Classifies configurations by the specification and the safe set.

use super::progress::{Phase, ProgressReporter};
use super::space::{Group, Space};
use super::states::StateSet;
use crate::language::ast::Aggregate;

/// The class of a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// The specification does not hold. In an election there is no leader, or more than one.
    NoTerm,
    /// The specification holds, and the safe condition is false.
    Unsafe,
    /// The specification holds, and the safe condition is true.
    Safe,
}

/// Returns the status of each configuration of `space`.
pub(super) fn classify_configurations(
    space: &dyn Space,
    states: &StateSet,
    progress: &mut ProgressReporter,
) -> Vec<Status> {
    let mut classifier = Classifier::default();
    let mut groups = Vec::new();
    progress.begin_phase(Phase::Classifying, space.configuration_count() as usize);
    let classify = |configuration| {
        space.read_groups(configuration, &mut groups);
        progress.finish_item(groups.len());
        classifier.classify(&groups, states)
    };
    (0..space.configuration_count()).map(classify).collect()
}

/// Counts the leaders in `groups`.
#[inline]
pub(super) fn count_leaders(groups: &[Group], states: &StateSet) -> u32 {
    groups
        .iter()
        .map(|group| u32::from(states.get_properties(group.state).is_leader) * group.agent_count)
        .sum()
}

/// Counts the agents in `groups` that meet the condition of the aggregate with `aggregate_index`.
#[inline]
pub(super) fn count_matching_agents(groups: &[Group], states: &StateSet, aggregate_index: usize) -> u32 {
    let count_group = |group: &Group| {
        (states.get_properties(group.state).condition_mask >> aggregate_index & 1) as u32 * group.agent_count
    };
    groups.iter().map(count_group).sum()
}

/// Evaluates the conditions of one model, unless their aggregates are the same as at the last evaluation.
#[derive(Default)]
pub(super) struct Classifier {
    /// The value of each aggregate at the last evaluation.
    totals: Vec<i64>,
    /// The result of that evaluation.
    status: Option<Status>,
    /// The values of a variable. It is a field so that its allocation is reused.
    values: Vec<i128>,
}

impl Classifier {
    #[inline]
    pub fn classify(&mut self, groups: &[Group], states: &StateSet) -> Status {
        if states.model.is_election() && count_leaders(groups, states) != 1 {
            return Status::NoTerm;
        }
        self.compute_totals(groups, states);
        let bound = &states.model.bound;
        let holds = |condition| {
            bound.test_population(condition, bound.id_range, bound.node_count.into(), &self.totals)
        };
        *self.status.get_or_insert_with(|| {
            if !bound.correct_condition.as_ref().is_none_or(holds) {
                Status::NoTerm
            } else if bound.safe_condition.as_ref().is_none_or(holds) {
                Status::Safe
            } else {
                Status::Unsafe
            }
        })
    }

    /// Returns the value of each aggregate in the configuration with `groups`.
    #[inline]
    pub fn compute_totals(&mut self, groups: &[Group], states: &StateSet) -> &[i64] {
        let aggregates = &states.model.bound.aggregates;
        self.totals.resize(aggregates.len(), 0);
        for (index, aggregate) in aggregates.iter().enumerate() {
            let total = match *aggregate {
                Aggregate::Count(_) => count_matching_agents(groups, states, index).into(),
                Aggregate::Distinct(variable) => self.count_distinct_values(groups, states, variable),
            };
            if self.totals[index] != total {
                self.totals[index] = total;
                self.status = None;
            }
        }
        &self.totals
    }

    fn count_distinct_values(&mut self, groups: &[Group], states: &StateSet, variable: usize) -> i64 {
        self.values.clear();
        self.values.extend(groups.iter().map(|group| states.get_values(group.state)[variable]));
        self.values.sort_unstable();
        self.values.dedup();
        self.values.len() as i64
    }
}
