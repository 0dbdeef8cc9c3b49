//! The symbolic meetings of every ordered pair of kinds, on which each proof of this module is built.

use std::ops::ControlFlow;

use super::summary::{AgentKind, ConfigurationSummary};
use super::symbolic::{Context, Path, SymbolicAgent, Value, WorkLimitExceeded, Zone, explore_paths};
use super::timer::Timer;
use crate::language::ast::{AGENT_NAMES, BOTH_AGENTS, INITIATOR, RESPONDER};
use crate::language::{Diagnostic, Interval, SourceLocation};
use crate::protocol::bound_program::BoundProgram;

/// A variable at all leaders, or at all followers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RoleVariable {
    pub variable: usize,
    pub is_leader: bool,
}

/// A set of configurations: those whose agents each belong to one of `kinds`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ConfigurationSet {
    context: Context,
    pub timer: Timer,
    /// The level of each leader's timer.
    pub full_level: i128,
    /// The range of the timer variable holds levels here, not values.
    pub kinds: Vec<AgentKind>,
    /// The variables that may have any value of their ranges, in ascending order.
    pub free_variables: Vec<RoleVariable>,
}

impl ConfigurationSet {
    /// Returns the configurations that differ from `summary` in `free_variables`, and in the followers' timers, whose
    /// levels may be anywhere in `levels`. Each leader's timer has the highest of those.
    pub fn new(
        bound: &BoundProgram,
        summary: &ConfigurationSummary,
        timer: Timer,
        levels: Interval,
        mut free_variables: Vec<RoleVariable>,
    ) -> Self {
        free_variables.sort_unstable();
        let kinds = summary.list_widened_kinds(|kind| {
            for free in free_variables.iter().filter(|free| free.is_leader == kind.is_leader) {
                kind.ranges[free.variable] = bound.ranges[free.variable];
            }
            kind.ranges[timer.variable] =
                if kind.is_leader { Interval::from_exact(levels.max) } else { levels };
        });
        Self { context: summary.context(), timer, full_level: levels.max, kinds, free_variables }
    }

    /// Calls `visit` before the interaction on each path of each pair of agents, until it breaks. Returns the value that
    /// it broke with. The operations are added to `operation_count`.
    pub fn explore<B>(
        &self,
        bound: &BoundProgram,
        operation_count: &mut u64,
        mut visit: impl FnMut(&mut Meeting) -> ControlFlow<B>,
    ) -> Result<Option<B>, Diagnostic> {
        for initiator in &self.kinds {
            for responder in &self.kinds {
                if std::ptr::eq(initiator, responder) && !initiator.has_several {
                    continue;
                }
                let mut symbol_ranges = Vec::new();
                let before = &[initiator, responder].map(|kind| self.create_agent(kind, &mut symbol_ranges));
                let was_leader = [initiator.is_leader, responder.is_leader];
                let visit_path = |path: &mut Path| {
                    // The intervals of a kind may include states with the other output.
                    if BOTH_AGENTS.into_iter().any(|agent| path.is_leader(agent) != was_leader[agent]) {
                        return ControlFlow::Continue(());
                    }
                    visit(&mut Meeting { bound, set: self, path, before, was_leader })
                };
                let zone = Zone::new(&symbol_ranges);
                match explore_paths(bound, self.context, &zone, before, operation_count, visit_path) {
                    Ok(None) => {}
                    Ok(result) => return Ok(result),
                    Err(WorkLimitExceeded { location }) => {
                        return Err(
                            location.to_diagnostic("the interaction has too many cases to examine each")
                        );
                    }
                }
            }
        }
        Ok(None)
    }

    /// Returns an agent of `kind`, with a new symbol for each value that is not known exactly.
    fn create_agent(&self, kind: &AgentKind, symbol_ranges: &mut Vec<Interval>) -> SymbolicAgent {
        let mut create_value = |range: Interval| match range.get_exact() {
            Some(value) => Value::from_constant(value),
            None => {
                symbol_ranges.push(range);
                Value::from_symbol(symbol_ranges.len())
            }
        };
        let id = create_value(kind.ids);
        let mut values: Vec<Value> = kind.ranges.iter().map(|&range| create_value(range)).collect();
        values[self.timer.variable] = self.orient(values[self.timer.variable]);
        SymbolicAgent { id, assignments: vec![None; values.len()], values }
    }

    /// Converts a value of the timer to a level, or a level to a value.
    fn orient(&self, value: Value) -> Value {
        if self.timer.counts_up { value.negate() } else { value }
    }
}

/// One path of the meeting of two agents. A parameter named `agent` is 0 for x and 1 for y.
pub(super) struct Meeting<'a, 'b> {
    pub bound: &'a BoundProgram,
    pub set: &'a ConfigurationSet,
    /// Holds the agents' current states.
    pub path: &'a mut Path<'b>,
    /// The agents before the interaction.
    pub before: &'a [SymbolicAgent; 2],
    pub was_leader: [bool; 2],
}

impl Meeting<'_, '_> {
    /// Returns whether either agent was a leader.
    pub fn involves_leader(&self) -> bool {
        self.was_leader.contains(&true)
    }

    /// Returns whether the path implies that both agents have the same identifier, so that no execution lies on it.
    pub fn is_impossible(&self) -> bool {
        let difference = self.path.compute_difference(self.before[INITIATOR].id, self.before[RESPONDER].id);
        self.bound.reads_identifiers && difference.get_exact() == Some(0)
    }

    /// Returns the level of the timer of `agent` before the interaction.
    pub fn get_old_level(&self, agent: usize) -> Value {
        self.set.orient(self.before[agent].values[self.set.timer.variable])
    }

    /// Returns the current level of the timer of `agent`.
    pub fn get_new_level(&self, agent: usize) -> Value {
        self.set.orient(self.path.agents[agent].values[self.set.timer.variable])
    }

    /// Returns the level that the timer rule gives both agents.
    pub fn apply_timer_rule(&mut self) -> Value {
        if self.involves_leader() {
            return Value::from_constant(self.set.full_level);
        }
        self.path.choose_max(self.get_old_level(INITIATOR), self.get_old_level(RESPONDER)).add_constant(-1)
    }

    /// Returns an upper bound, over this path, on the lowest of both old levels and `ruled_level`.
    pub fn bound_lowest_level(&self, ruled_level: Value) -> i128 {
        let [x_level, y_level] =
            BOTH_AGENTS.map(|agent| self.path.compute_range(self.get_old_level(agent)).max);
        x_level.min(y_level).min(self.path.compute_range(ruled_level).max)
    }

    /// Returns an agent whose output has changed.
    pub fn find_changed_output(&mut self) -> Option<usize> {
        BOTH_AGENTS.into_iter().find(|&agent| self.path.is_leader(agent) != self.was_leader[agent])
    }

    /// Returns an agent whose timer does not have `ruled_level`.
    pub fn find_deviating_timer(&mut self, ruled_level: Value) -> Option<usize> {
        BOTH_AGENTS.into_iter().find(|&agent| !self.path.is_equal(self.get_new_level(agent), ruled_level))
    }

    /// Returns whether `variable` of `agent` now has its old value plus `change`.
    pub fn has_changed_by(&mut self, agent: usize, variable: usize, change: i128) -> bool {
        let current = self.path.agents[agent].values[variable];
        self.path.is_equal(current, self.before[agent].values[variable].add_constant(change))
    }

    /// Returns each variable but the timer, with each agent.
    pub fn list_other_variables(&self) -> impl Iterator<Item = (usize, RoleVariable)> + use<> {
        let timer_variable = self.set.timer.variable;
        let was_leader = self.was_leader;
        let variables = (0..self.bound.ranges.len()).filter(move |&variable| variable != timer_variable);
        variables.flat_map(move |variable| {
            BOTH_AGENTS.map(|agent| (agent, RoleVariable { variable, is_leader: was_leader[agent] }))
        })
    }

    /// Returns a diagnostic at the last assignment to `variable` of `agent`, or else at the variable's declaration. Its
    /// message is the variable's name, `predicate`, and the kind of meeting.
    pub fn describe_variable(&self, agent: usize, variable: usize, predicate: &str) -> Diagnostic {
        let declaration = &self.bound.program().variables[variable];
        let location = self.path.agents[agent].assignments[variable].unwrap_or(declaration.location);
        self.describe(location, &format!("{}.{} {predicate}", AGENT_NAMES[agent], declaration.name))
    }

    /// Returns a diagnostic for the changed output of `agent`, at an assignment that the leader condition depends on.
    pub fn describe_changed_output(&self, agent: usize) -> Diagnostic {
        let condition = &self.bound.leader_condition;
        let assignments = self.path.agents[agent].assignments.iter().enumerate();
        let locations = assignments
            .filter(|&(variable, _)| condition.reads_variable(variable))
            .filter_map(|(_, &location)| location);
        let location = locations.max_by_key(|location| location.line).unwrap_or(condition.location);
        let change = if self.was_leader[agent] { "cease to be" } else { "become" };
        self.describe(location, &format!("{} can {change} a leader", AGENT_NAMES[agent]))
    }

    /// Returns a diagnostic for the runtime `error` of this path.
    pub fn describe_error(&self, error: &Diagnostic) -> Diagnostic {
        self.describe(error.location, &format!("the interaction may fail ({})", error.message))
    }

    fn describe(&self, location: SourceLocation, clause: &str) -> Diagnostic {
        let meeting = match self.was_leader {
            [true, true] => "two leaders meet",
            [false, false] => "two followers meet",
            _ => "a leader and a follower meet",
        };
        location.to_diagnostic(format!("{clause} when {meeting}"))
    }
}
