//! Explains why a closed set of configurations never becomes safe.

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::space::{ConfigurationIndex, Space, expand_groups, visit_group_pairs};
use super::states::{StateIndex, StateSet};
use super::status::count_leaders;
use crate::graph::Agent;
use crate::language::Interval;
use crate::language::ast::{Aggregate, BinaryOp, Expr, ExprKind};
use crate::number_format::{format_count, format_grouped};
use crate::protocol::VariableKind;
use crate::statistics::Bounds;

/// The maximum number of agents that one sentence names.
const MAX_NAMED_AGENTS: usize = 6;
/// The maximum number of sentences about the states of agents.
const MAX_STATE_SENTENCES: usize = 6;

/// Why a configuration never converges.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counterexample {
    /// The agents whose states keep it from converging, in ascending order. It is all of them if none stands out.
    pub blocking_agents: Vec<Agent>,
    /// What holds in every configuration that it can reach.
    pub sentences: Vec<String>,
}

/// Explains the first of `members`, which are a closed component of `space` without a safe configuration. `has_term` is
/// whether the specification holds in any of them.
pub(super) fn explain_closed_component(
    members: &[ConfigurationIndex],
    has_term: bool,
    space: &dyn Space,
    states: &mut StateSet,
) -> Counterexample {
    let invariants = if states.model.is_symmetric() {
        find_symmetric_invariants(members, space, states)
    } else {
        find_invariants(members, space, states)
    };
    let explainer = Explainer { states, invariants };
    let Cause { sentence, mut blocking_agents } = if states.model.is_election() {
        explainer.explain_election(bound_leader_count(members, space, states))
    } else {
        explainer.explain_condition(has_term)
    };
    if blocking_agents.is_empty() {
        blocking_agents = explainer.select_agents(|_| true);
    }

    let mut sentences = vec![explainer.describe_size(members.len()), sentence];
    sentences.extend(explainer.describe_states(&blocking_agents));
    Counterexample { blocking_agents, sentences }
}

/// Returns the least and the largest number of leaders in `members`.
fn bound_leader_count(members: &[ConfigurationIndex], space: &dyn Space, states: &StateSet) -> Bounds<u32> {
    let mut groups = Vec::new();
    let mut bounds = Bounds { lower: u32::MAX, upper: 0 };
    for &member in members {
        space.read_groups(member, &mut groups);
        let leader_count = count_leaders(&groups, states);
        bounds.lower = bounds.lower.min(leader_count);
        bounds.upper = bounds.upper.max(leader_count);
    }
    bounds
}

/// The requirement of the safe set that is never met.
struct Cause {
    sentence: String,
    /// The agents that violate it. It is empty if none stands out.
    blocking_agents: Vec<Agent>,
}

/// What holds in all the states that one agent takes.
#[derive(Clone)]
struct Invariant {
    always_leads: bool,
    can_lead: bool,
    /// Bit k is set if aggregate k counts all of the states.
    permanent_conditions: u64,
    /// The least and the largest value of each variable.
    ranges: Vec<Interval>,
}

impl Invariant {
    fn from_state(state: StateIndex, states: &StateSet) -> Self {
        let properties = states.get_properties(state);
        Self {
            always_leads: properties.is_leader,
            can_lead: properties.is_leader,
            permanent_conditions: properties.condition_mask,
            ranges: states.get_values(state).iter().map(|&value| Interval::from_exact(value)).collect(),
        }
    }

    fn include_state(&mut self, state: StateIndex, states: &StateSet) {
        let properties = states.get_properties(state);
        self.always_leads &= properties.is_leader;
        self.can_lead |= properties.is_leader;
        self.permanent_conditions &= properties.condition_mask;
        for (range, &value) in self.ranges.iter_mut().zip(states.get_values(state)) {
            range.min = range.min.min(value);
            range.max = range.max.max(value);
        }
    }
}

/// Returns the invariant of each agent over `members`, in a space without symmetry.
fn find_invariants(members: &[ConfigurationIndex], space: &dyn Space, states: &StateSet) -> Vec<Invariant> {
    let mut groups = Vec::new();
    space.read_groups(members[0], &mut groups);
    let mut invariants: Vec<Invariant> =
        groups.iter().map(|group| Invariant::from_state(group.state, states)).collect();
    for &member in members {
        space.read_groups(member, &mut groups);
        for (invariant, group) in invariants.iter_mut().zip(&groups) {
            invariant.include_state(group.state, states);
        }
    }
    invariants
}

/// Returns an invariant of each agent of the first of `members`, in a space with symmetry.
///
/// That does not track agents, so the invariant covers every state that the agent's own can turn into, by the
/// interactions that occur in `members`.
fn find_symmetric_invariants(
    members: &[ConfigurationIndex],
    space: &dyn Space,
    states: &mut StateSet,
) -> Vec<Invariant> {
    let mut groups = Vec::new();
    let mut outcomes = Vec::new();
    let mut seen_interactions = HashSet::new();
    let mut next_states: Vec<Vec<StateIndex>> = vec![Vec::new(); states.len()];
    for &member in members {
        space.read_groups(member, &mut groups);
        let has_leader = count_leaders(&groups, states) > 0;
        visit_group_pairs(&groups, |group_indices, _| {
            let pair = group_indices.map(|index| groups[index].state);
            if seen_interactions.insert((pair, has_leader)) {
                states
                    .compute_outcomes(pair, has_leader, &mut outcomes)
                    .expect("the space has no runtime error");
                for (state, next_state) in
                    outcomes.iter().flat_map(|outcome| pair.into_iter().zip(outcome.states))
                {
                    next_states[state as usize].push(next_state);
                }
            }
        });
    }

    space.read_groups(members[0], &mut groups);
    let compute_invariant = |first_state: StateIndex| {
        let mut invariant = Invariant::from_state(first_state, states);
        let mut is_reached = vec![false; next_states.len()];
        let mut pending_states = vec![first_state];
        while let Some(state) = pending_states.pop() {
            if !std::mem::replace(&mut is_reached[state as usize], true) {
                invariant.include_state(state, states);
                pending_states.extend(&next_states[state as usize]);
            }
        }
        invariant
    };
    expand_groups(&groups).into_iter().map(compute_invariant).collect()
}

/// Turns the invariants of the agents into sentences.
struct Explainer<'a> {
    states: &'a StateSet<'a>,
    invariants: Vec<Invariant>,
}

impl Explainer<'_> {
    /// Returns the cause in an election whose number of leaders stays within `leader_counts`.
    fn explain_election(&self, leader_counts: Bounds<u32>) -> Cause {
        if leader_counts.upper == 0 {
            return Cause { sentence: "No agent ever leads.".to_owned(), blocking_agents: Vec::new() };
        }
        let permanent_leaders = self.select_agents(|invariant| invariant.always_leads);
        if permanent_leaders.len() > 1 {
            let sentence = format!("{} lead for ever.", self.name_agents(&permanent_leaders));
            return Cause { sentence, blocking_agents: permanent_leaders };
        }
        if leader_counts.lower > 1 {
            let sentence =
                format!("There are always at least {} leaders.", format_grouped(leader_counts.lower.into()));
            return Cause { sentence, blocking_agents: self.select_agents(|invariant| invariant.can_lead) };
        }
        let sentence = if leader_counts.lower == leader_counts.upper {
            "There is always exactly one leader, but `safe when` never holds."
        } else {
            "There is never exactly one leader while `safe when` holds."
        };
        self.create_cause(sentence, self.states.model.bound.safe_condition.as_ref())
    }

    /// Returns the cause under a specification that is a condition. `has_term` is whether that ever holds.
    fn explain_condition(&self, has_term: bool) -> Cause {
        let bound = &self.states.model.bound;
        if bound.program().correct_condition.is_none() {
            self.create_cause("`safe when` never holds.", bound.safe_condition.as_ref())
        } else if has_term {
            self.create_cause(
                "`safe when` never holds while `correct when` does.",
                bound.safe_condition.as_ref(),
            )
        } else {
            self.create_cause("`correct when` never holds.", bound.correct_condition.as_ref())
        }
    }

    /// Returns the cause with `sentence`, and with the agents that for ever violate `condition`.
    fn create_cause(&self, sentence: &str, condition: Option<&Expr>) -> Cause {
        let blocking_agents =
            condition.map(|condition| self.find_violating_agents(condition)).unwrap_or_default();
        Cause { sentence: sentence.to_owned(), blocking_agents }
    }

    fn select_agents(&self, predicate: impl Fn(&Invariant) -> bool) -> Vec<Agent> {
        (0..)
            .zip(&self.invariants)
            .filter(|(_, invariant)| predicate(invariant))
            .map(|(agent, _)| agent)
            .collect()
    }

    /// Returns the agents that for ever violate the first `all(…)` or `distinct(…)` in the conjunction `condition`
    /// that any agent does.
    fn find_violating_agents(&self, condition: &Expr) -> Vec<Agent> {
        let ExprKind::Binary(op, left, right) = &condition.kind else { return Vec::new() };
        match (op, &left.kind, &right.kind) {
            (BinaryOp::And, ..) => {
                let agents = self.find_violating_agents(left);
                if agents.is_empty() { self.find_violating_agents(right) } else { agents }
            }
            // The parser writes `all(c)` as `count(not c) = 0`.
            (BinaryOp::Equal, &ExprKind::Aggregate(index), ExprKind::Number(0)) => {
                self.select_agents(|invariant| invariant.permanent_conditions >> index & 1 == 1)
            }
            (BinaryOp::Equal, &ExprKind::Aggregate(index), ExprKind::SurvivorCount) => {
                let Aggregate::Distinct(variable) = self.states.model.bound.aggregates[index] else {
                    return Vec::new();
                };
                self.select_agents(|invariant| {
                    let range = invariant.ranges[variable];
                    let mut equals = self.invariants.iter().filter(|other| other.ranges[variable] == range);
                    range.min == range.max && equals.nth(1).is_some()
                })
            }
            _ => Vec::new(),
        }
    }

    /// Formats `agents` as the subject of a sentence, by their identifiers.
    fn name_agents(&self, agents: &[Agent]) -> String {
        let population = &self.states.model.population;
        let mut names: Vec<String> = agents
            .iter()
            .take(MAX_NAMED_AGENTS)
            .map(|&agent| population.format_id_and_label(agent))
            .collect();
        if agents.len() > MAX_NAMED_AGENTS {
            names.push(format_count((agents.len() - MAX_NAMED_AGENTS) as u128, "other"));
        }
        let last_name = names.pop().expect("there is an agent");
        if names.is_empty() {
            format!("Agent {last_name}")
        } else {
            format!("Agents {} and {last_name}", names.join(", "))
        }
    }

    fn describe_size(&self, member_count: usize) -> String {
        let is_frozen = |invariant: &Invariant| invariant.ranges.iter().all(|range| range.min == range.max);
        if self.invariants.iter().all(is_frozen) {
            return "No step changes this configuration.".to_owned();
        }
        let qualifier = if self.states.model.is_symmetric() { " up to symmetry" } else { "" };
        format!(
            "It stays for ever within {}{qualifier}.",
            format_count(member_count as u128, "configuration")
        )
    }

    /// Returns a sentence for each set of `agents` that keep the same values.
    fn describe_states(&self, agents: &[Agent]) -> Vec<String> {
        let mut descriptions: Vec<(String, Vec<Agent>)> = Vec::new();
        for &agent in agents {
            let description = self.describe_ranges(&self.invariants[agent as usize].ranges);
            if let Some((_, alike)) = descriptions.iter_mut().find(|(other, _)| *other == description) {
                alike.push(agent);
            } else if !description.is_empty() && descriptions.len() < MAX_STATE_SENTENCES {
                descriptions.push((description, vec![agent]));
            }
        }
        let format_sentence = |(description, alike): (String, Vec<Agent>)| {
            let verb = if alike.len() == 1 { "keeps" } else { "keep" };
            format!("{} {verb} {description}.", self.name_agents(&alike))
        };
        descriptions.into_iter().map(format_sentence).collect()
    }

    /// Formats those of `ranges` that are narrower than their variables' own.
    fn describe_ranges(&self, ranges: &[Interval]) -> String {
        let bound = &self.states.model.bound;
        let mut clauses = Vec::new();
        for ((variable, declared), range) in bound.variables.iter().zip(&bound.ranges).zip(ranges) {
            let is_ordered = variable.kind != VariableKind::Identifier && variable.value_names.is_empty();
            let min = variable.format_value(range.min);
            if range.min == range.max {
                clauses.push(format!("{} = {min}", variable.name));
            } else if is_ordered && range != declared {
                clauses.push(format!("{} from {min} to {}", variable.name, variable.format_value(range.max)));
            }
        }
        clauses.join(", ")
    }
}
