//! Every configuration up to permutations of the agents, which is a multiset of states.

use std::cmp::Ordering;

use super::group::{Group, replace_pair, visit_group_pairs};
use super::interface::{ConfigurationIndex, Space, Transition};
use super::table::OutcomeTable;
use crate::checker::arcs::ScheduledEdge;
use crate::checker::error::CheckError;
use crate::checker::progress::ProgressReporter;
use crate::checker::states::StateSet;

/// A bijection between the multisets of a fixed size and the integers from 0, in colexicographic order.
///
/// The sorted states s₁ ≤ … ≤ sₙ have the rank Σ C(sₖ + k − 1, k). The terms of a group telescope, so ranking takes
/// time for each group and not for each agent.
struct MultisetRanking {
    node_count: usize,
    state_count: usize,
    /// C(s + k, k), the number of multisets of k states up to s, at index s·(n + 1) + k.
    counts: Vec<u32>,
}

impl MultisetRanking {
    /// There must be fewer than 2³² multisets.
    fn new(state_count: usize, node_count: usize) -> Self {
        let row_length = node_count + 1;
        let mut counts = vec![1; state_count * row_length];
        for index in row_length..counts.len() {
            if index % row_length > 0 {
                counts[index] = counts[index - 1] + counts[index - row_length];
            }
        }
        Self { node_count, state_count, counts }
    }

    /// Returns the entries of `counts` for `state`, by size.
    #[inline]
    fn get_row(&self, state: usize) -> &[u32] {
        &self.counts[state * (self.node_count + 1)..][..=self.node_count]
    }

    fn multiset_count(&self) -> u32 {
        self.get_row(self.state_count - 1)[self.node_count]
    }

    #[inline]
    fn rank(&self, groups: &[Group]) -> u32 {
        let mut rank = 0;
        let mut start = 0;
        for group in groups {
            let row = self.get_row(group.state as usize);
            let end = start + group.agent_count as usize;
            rank += row[end] - row[start];
            start = end;
        }
        rank
    }

    /// Replaces `groups` with those of the multiset with `rank`.
    fn unrank(&self, mut rank: u32, groups: &mut Vec<Group>) {
        groups.clear();
        let mut end = self.node_count;
        let mut max_state = self.state_count - 1;
        while end > 0 {
            // The largest of the first `end` states is the least with more than `rank` multisets up to it.
            let mut state = 0;
            while state < max_state {
                let middle = state.midpoint(max_state);
                if self.get_row(middle)[end] > rank {
                    max_state = middle;
                } else {
                    state = middle + 1;
                }
            }
            let row = self.get_row(state);
            let start = row[..end].partition_point(|&count| row[end] - count > rank);
            rank -= row[end] - row[start];
            groups.push(Group { state: state as u32, agent_count: (end - start) as u32 });
            end = start;
        }
        groups.reverse();
    }
}

/// The multisets of n states, for an anonymous protocol on a complete graph.
pub struct MultisetSpace {
    table: OutcomeTable,
    ranking: MultisetRanking,
    /// The groups of the configuration whose transitions are generated.
    groups: Vec<Group>,
    /// The groups of one of its successors.
    successor: Vec<Group>,
}

impl MultisetSpace {
    /// Tabulates the interaction on the enumerated `states`. There must be fewer than 2³² multisets.
    pub fn new(
        states: &mut StateSet,
        arc_probability: f64,
        progress: &mut ProgressReporter,
    ) -> Result<Self, CheckError> {
        let edge = ScheduledEdge {
            agents: [0, 1],
            forward_probability: arc_probability,
            backward_probability: arc_probability,
        };
        let table = OutcomeTable::build(states, &[edge], progress)?;
        let ranking = MultisetRanking::new(table.state_count as usize, states.model.node_count() as usize);
        Ok(Self { table, ranking, groups: Vec::new(), successor: Vec::new() })
    }
}

impl Space for MultisetSpace {
    fn configuration_count(&self) -> u32 {
        self.ranking.multiset_count()
    }

    fn count_bytes(&self) -> usize {
        self.table.count_bytes()
    }

    fn read_groups(&self, configuration: ConfigurationIndex, groups: &mut Vec<Group>) {
        self.ranking.unrank(configuration, groups);
    }

    fn append_transitions(&mut self, configuration: ConfigurationIndex, transitions: &mut Vec<Transition>) {
        self.ranking.unrank(configuration, &mut self.groups);
        let groups = &self.groups;
        let oracle_index = self.table.compute_oracle_index(groups.iter().map(|group| group.state));
        visit_group_pairs(groups, |group_indices, arc_count| {
            let edge_count = match group_indices[0].cmp(&group_indices[1]) {
                Ordering::Less => arc_count,
                Ordering::Equal => arc_count / 2,
                Ordering::Greater => return,
            };
            let pair = group_indices.map(|index| groups[index].state);
            for outcome in self.table.get_outcomes(0, oracle_index, pair) {
                replace_pair(groups, group_indices, outcome.states, &mut self.successor);
                transitions.push(Transition {
                    target: self.ranking.rank(&self.successor),
                    changes_leaders: outcome.changes_leaders,
                    probability: edge_count as f64 * outcome.probability,
                });
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranking_is_a_bijection_onto_sorted_groups() {
        for (state_count, node_count, expected_count) in [(1, 5, 1), (2, 40, 41), (5, 4, 70), (30, 2, 465)] {
            let ranking = MultisetRanking::new(state_count, node_count);
            assert_eq!(ranking.multiset_count(), expected_count);
            let mut groups = Vec::new();
            for rank in 0..expected_count {
                ranking.unrank(rank, &mut groups);
                assert!(groups.is_sorted_by(|left, right| left.state < right.state), "{groups:?}");
                assert_eq!(groups.iter().map(|group| group.agent_count as usize).sum::<usize>(), node_count);
                assert_eq!(ranking.rank(&groups), rank);
            }
        }
    }
}
