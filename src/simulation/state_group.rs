//! Summarizes a configuration by grouping the agents that have the same state.

use super::state::Simulation;
use crate::graph::{Agent, Population};
use crate::number_format::format_count;
use crate::protocol::Variable;

/// The most groups in a summary.
const MAX_GROUP_COUNT: usize = 12;
/// The most runs of consecutive identifiers that the name of a group lists.
const MAX_LISTED_RUN_COUNT: usize = 6;

/// Agents with the same state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateGroup {
    /// In ascending order.
    pub agents: Vec<Agent>,
    /// The value of each variable. It is empty for the last group if that has all the remaining states.
    pub values: Vec<i128>,
    /// Whether its agents are among those that the caller has marked.
    pub is_marked: bool,
}

impl StateGroup {
    /// Formats the identifiers of its agents in `population` as `0, 2–5`, or as `40 agents` if that would be long.
    pub fn format_agents(&self, population: &Population) -> String {
        let mut ids: Vec<i64> = self.agents.iter().map(|&agent| population.get_id(agent)).collect();
        ids.sort_unstable();
        let runs = ids.chunk_by(|&id, &next| next == id + 1);
        if runs.clone().count() > MAX_LISTED_RUN_COUNT {
            return format_count(self.agents.len() as u128, "agent");
        }
        let format_run = |run: &[i64]| match run {
            [first, second] => format!("{first}, {second}"),
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        };
        runs.map(format_run).collect::<Vec<_>>().join(", ")
    }
}

impl Simulation {
    /// Groups the agents by their first few distinct states, and all others into one last group. An agent of
    /// `marked_agents` shares a state's group only with others of them. Takes O(n).
    pub fn group_states(&self, marked_agents: &[Agent]) -> Vec<StateGroup> {
        let mut marks = vec![false; self.node_count() as usize];
        for &agent in marked_agents {
            marks[agent as usize] = true;
        }
        let mut groups: Vec<StateGroup> = Vec::new();
        let mut other_agents = Vec::new();
        for (agent, is_marked) in (0..).zip(marks) {
            let values = self.get_values(agent);
            match groups.iter().position(|group| group.values == values && group.is_marked == is_marked) {
                Some(index) => groups[index].agents.push(agent),
                None if groups.len() < MAX_GROUP_COUNT => {
                    groups.push(StateGroup { agents: vec![agent], values, is_marked })
                }
                None => other_agents.push(agent),
            }
        }
        if !other_agents.is_empty() {
            groups.push(StateGroup { agents: other_agents, values: Vec::new(), is_marked: false });
        }
        groups
    }

    /// Returns a line for each of [`Self::group_states`], as in `0, 2–5: lid = 0, timer = 8`. It names the agents by
    /// their identifiers in `population`.
    pub fn describe_states(&self, population: &Population) -> Vec<String> {
        let describe_group = |group: &StateGroup| {
            let state = match &group.values[..] {
                [] => "other states".to_owned(),
                values => Variable::format_state(self.engine.variables(), values),
            };
            format!("{}: {state}", group.format_agents(population))
        };
        self.group_states(&[]).iter().map(describe_group).collect()
    }
}
