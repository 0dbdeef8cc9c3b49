//! The state of an engine, and the queries on it.

use std::rc::Rc;
use std::sync::Arc;

use super::guard_policy::GuardPolicy;
use super::memory::{EngineMemory, MemoryView};
use super::program::LoadedProgram;
use super::quiet::QuietState;
use super::state_column::StateColumn;
use super::status::{Aggregates, LeaderCounters};
use super::table_policy::TablePolicy;
use crate::backend::timer_loop::AgentTimer;
use crate::graph::Agent;
use crate::language::{Diagnostic, Program};
use crate::protocol::{BoundProgram, Identifiers, Probability, StartInput, Variable};
use crate::simulation::leader_status::LeaderStatus;
use crate::statistics::Bounds;

/// Which backends an engine uses. The states that it reaches are the same in each mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExecutionMode {
    /// Whichever is fastest.
    #[default]
    Automatic,
    /// The interpreter alone, which is the reference. Nothing is skipped.
    Interpreted,
    /// As `Automatic`, but compiled from the first step.
    Compiled,
    /// As `Automatic`, but in the table loop at any size and cost, if the program has a state table.
    Tabulated,
}

/// The extreme values over some steps, which charts show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::simulation) struct Extremes {
    /// The range of the number of leaders.
    pub leader_counts: Bounds<u32>,
    /// The lowest value of the ring variable at any agent, or 0 if there is no such variable.
    pub min_timer: i128,
}

/// A configuration of agents under one protocol. The caller supplies the arcs and the coin outcomes.
pub struct Engine {
    pub(super) program: Rc<LoadedProgram>,
    /// The identifier of each agent.
    pub(super) agent_ids: Arc<Vec<i64>>,
    /// The number of neighbours of each agent. It is empty unless the protocol reads that.
    pub(super) degrees: Rc<[u32]>,
    /// While `quiet` has a timer column, the timers in here are stale. With `state_column`, only the crashes are not.
    pub(super) memory: EngineMemory,
    /// The configuration, while the table loop runs it.
    pub(super) state_column: Option<StateColumn>,
    pub(super) table_policy: TablePolicy,
    /// The identifiers of the survivors.
    pub(super) ids: Identifiers,
    /// In the order of their crashes.
    pub(super) crashed_agents: Vec<Agent>,
    /// Whether a fault has invalidated every agent's flags and contribution to the aggregates.
    pub(super) needs_recount: bool,
    pub(super) leaders: LeaderCounters,
    pub(super) status: LeaderStatus,
    /// The mask of the watched conditions that hold.
    pub(super) conditions: u32,
    pub(super) aggregates: Aggregates,
    /// The cost of the recounts of `aggregates` that steps have not yet amortized.
    pub(super) recount_debt: u64,
    /// Without the steps of the current timer column.
    pub(super) extremes: Extremes,
    pub(super) quiet: QuietState,
    pub(super) mode: ExecutionMode,
    pub(super) guard_policy: GuardPolicy,
    pub(super) failure: Option<Diagnostic>,
}

impl Clone for Engine {
    fn clone(&self) -> Self {
        Self {
            program: self.program.clone(),
            agent_ids: self.agent_ids.clone(),
            degrees: self.degrees.clone(),
            memory: if self.uses_memory() {
                self.memory.clone()
            } else {
                EngineMemory::new(self.program.clone())
            },
            state_column: self.state_column.clone(),
            ids: self.ids.clone(),
            crashed_agents: self.crashed_agents.clone(),
            aggregates: self.copy_aggregates(),
            quiet: self.quiet.clone(),
            failure: self.failure.clone(),
            ..*self
        }
    }

    /// Reuses this engine's memory, which is what makes a short trial cheap. `source` must be of the same scenario.
    fn clone_from(&mut self, source: &Self) {
        debug_assert!(Rc::ptr_eq(&self.program, &source.program));
        if source.uses_memory() || !self.crashed_agents.is_empty() {
            self.memory.copy_from(&source.memory);
        }
        self.state_column.clone_from(&source.state_column);
        self.table_policy = source.table_policy;
        if self.crashed_agents != source.crashed_agents {
            self.ids = source.ids.clone();
            self.crashed_agents = source.crashed_agents.clone();
        }
        self.needs_recount = source.needs_recount;
        self.leaders = source.leaders;
        self.status = source.status;
        self.conditions = source.conditions;
        self.aggregates = source.copy_aggregates();
        self.recount_debt = source.recount_debt;
        self.extremes = source.extremes;
        self.quiet.copy_from(&source.quiet);
        self.failure.clone_from(&source.failure);
    }
}

impl Engine {
    pub(super) fn bound(&self) -> &BoundProgram {
        &self.program.bound
    }

    /// Returns whether `memory` has the state of any agent.
    fn uses_memory(&self) -> bool {
        self.state_column.is_none() || !self.crashed_agents.is_empty()
    }

    /// The syntax tree of its protocol.
    pub fn syntax_tree(&self) -> &Program {
        self.bound().program()
    }

    /// Returns what a start or a fault knows of `agent`.
    pub(super) fn get_start_input(&self, agent: Agent) -> StartInput<'_> {
        let degree = self.degrees.get(agent as usize).copied().unwrap_or(0);
        StartInput { id: self.agent_ids[agent as usize], degree, ids: &self.ids }
    }

    pub(super) fn node_count(&self) -> u32 {
        self.bound().node_count
    }

    /// The current leaders. Takes O(1).
    pub fn leader_status(&self) -> LeaderStatus {
        self.status
    }

    /// The runtime error that stopped it, such as a value outside its range. The failed step had no effect, and no
    /// further step is executed.
    pub fn failure(&self) -> Option<&Diagnostic> {
        self.failure.as_ref()
    }

    /// The crashed agents, in the order of their crashes.
    pub fn crashed_agents(&self) -> &[Agent] {
        &self.crashed_agents
    }

    /// The success probability of each coin, in the order of their streams.
    pub fn coins(&self) -> &[Probability] {
        &self.bound().coins
    }

    /// The variables of an agent, in the order of their declaration.
    pub fn variables(&self) -> &[Variable] {
        &self.bound().variables
    }

    /// Copies the values of `agent` to `values`, which has an entry for each of [`Self::variables`].
    #[inline]
    pub fn read_values(&self, agent: Agent, values: &mut [i128]) {
        if let Some(column) = &self.state_column
            && let Some(state_values) =
                self.program.get_state_table().get_values(column.states()[agent as usize])
        {
            values.copy_from_slice(state_values);
            return;
        }
        let view = self.memory.view();
        view.read_values(agent, values);
        if let Some(column) = self.quiet.column()
            && !view.has_crashed(agent)
        {
            values[column.timer.variable] = column.get_value(agent);
        }
    }

    /// Returns the surviving leaders, in ascending order. Takes O(n).
    pub fn list_leaders(&self) -> Vec<Agent> {
        let view = self.memory.view();
        (0..self.node_count()).filter(|&agent| self.is_leader(&view, agent)).collect()
    }

    /// Returns whether `agent` is a leader that has not crashed. `view` is of this engine's memory.
    #[inline]
    pub(super) fn is_leader(&self, view: &MemoryView<&[u8]>, agent: Agent) -> bool {
        match &self.state_column {
            Some(column) => self.program.get_state_table().is_leader(column.states()[agent as usize]),
            None => view.is_leader(agent),
        }
    }

    /// Calls `visit` with each surviving agent, whether it is a leader, and its values. Takes O(n).
    #[inline]
    pub(super) fn visit_survivors(&self, mut visit: impl FnMut(Agent, bool, &mut [i128])) {
        let view = self.memory.view();
        let column = self.quiet.column();
        let mut values = vec![0; self.variables().len()];
        for agent in 0..self.node_count() {
            let is_leader = if let Some(state_column) = &self.state_column {
                let table = self.program.get_state_table();
                let state = state_column.states()[agent as usize];
                let Some(state_values) = table.get_values(state) else { continue };
                values.copy_from_slice(state_values);
                table.is_leader(state)
            } else if view.has_crashed(agent) {
                continue;
            } else {
                view.read_values(agent, &mut values);
                if let Some(column) = column {
                    values[column.timer.variable] = column.get_value(agent);
                }
                view.is_leader(agent)
            };
            visit(agent, is_leader, &mut values);
        }
    }

    /// Calls `visit` with the identifier, the values and the size of each group in some partition of the survivors into
    /// agents with equal values. Unless `needs_id`, the identifier may be 0, and a state column takes O(1).
    pub(super) fn visit_groups(&self, needs_id: bool, visit: &mut dyn FnMut(i64, &mut [i128], u32)) {
        match &self.state_column {
            Some(column) if !needs_id => {
                let mut values = vec![0; self.variables().len()];
                for (state, agent_count) in (0..).zip(column.count_states()) {
                    if agent_count > 0
                        && let Some(state_values) = self.program.get_state_table().get_values(state)
                    {
                        values.copy_from_slice(state_values);
                        visit(0, &mut values, agent_count);
                    }
                }
            }
            _ => self.visit_survivors(|agent, _, values| visit(self.agent_ids[agent as usize], values, 1)),
        }
    }

    /// The approximate size of a copy, divided by the number of agents.
    pub(in crate::simulation) fn bytes_per_agent(&self) -> usize {
        self.program.layout.record_size as usize + size_of::<AgentTimer>()
    }

    /// The extremes over every configuration since [`Self::reset_extremes`].
    pub(in crate::simulation) fn extremes(&self) -> Extremes {
        let mut extremes = self.extremes;
        if let Some(column) = self.quiet.column()
            && self.bound().program().display.ring == Some(column.timer.variable)
        {
            extremes.min_timer = extremes.min_timer.min(column.find_min_value());
        }
        extremes
    }

    /// Sets the extremes to those of the current configuration. Takes O(n).
    pub(in crate::simulation) fn reset_extremes(&mut self) {
        let ring = self.bound().program().display.ring;
        let view = self.memory.view();
        let min_timer = match (ring, self.quiet.column_mut()) {
            (Some(ring), None) if self.state_column.is_some() => {
                let mut min_value = i128::MAX;
                self.visit_groups(false, &mut |_, values, _| min_value = min_value.min(values[ring]));
                min_value
            }
            (Some(ring), Some(column)) if ring == column.timer.variable && !column.timer.counts_up => {
                column.reset_max_deficit();
                column.find_min_value()
            }
            (Some(ring), column) => {
                let column = column.filter(|column| column.timer.variable == ring);
                let survivors = (0..self.program.bound.node_count).filter(|&agent| !view.has_crashed(agent));
                let values = survivors.map(|agent| {
                    column
                        .as_ref()
                        .map_or_else(|| view.read_field(agent, ring), |column| column.get_value(agent))
                });
                values.min().unwrap_or(0)
            }
            (None, _) => 0,
        };
        self.extremes = Extremes { leader_counts: Bounds::from_exact(self.leaders.count), min_timer };
    }
}
