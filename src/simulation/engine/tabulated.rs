//! Executes steps with the table loop, and moves the agents between memory and its column.
//!
//! The loop evaluates no condition. It runs for a *margin* of observable steps, within which the status cannot change.
//! The interpreter executes the step after those, and each that has a coin's success or changes a leader.

use super::batch::{Batch, StepEvent};
use super::program::LoadedProgram;
use super::state::{Engine, ExecutionMode};
use super::state_column::StateColumn;
use super::status::{Aggregates, LeaderCounters};
use super::table_policy::{EVALUATION_COST, INTERPRETATION_COST};
use crate::backend::layout::LEADER_FLAGS;
use crate::backend::state_table::{CRASHED_STATE, StateTable};
use crate::backend::table_loop::StateIndex;
use crate::graph::Pair;
use crate::language::Diagnostic;
use crate::language::ast::Expr;

impl LoadedProgram {
    /// Returns the state table, which an engine with a state column has.
    #[inline]
    pub(super) fn get_state_table(&self) -> &StateTable {
        self.state_table.as_ref().expect("a program with a state column has a state table")
    }
}

impl Engine {
    /// Returns whether its agents are in the column of the table loop now.
    pub fn is_tabulated(&self) -> bool {
        self.state_column.is_some()
    }

    /// Returns whether the next steps should run in the table loop.
    #[inline]
    pub(super) fn uses_table_loop(&self) -> bool {
        let is_preferred = match self.mode {
            ExecutionMode::Automatic => self.table_policy.prefers_table(),
            ExecutionMode::Tabulated => true,
            ExecutionMode::Interpreted | ExecutionMode::Compiled => false,
        };
        is_preferred && self.program.state_table.is_some()
    }

    /// Executes `batch` from `position`, and updates that.
    pub(super) fn run_tabulated_steps(
        &mut self,
        batch: &Batch,
        position: &mut usize,
        observer: &mut dyn FnMut(StepEvent) -> bool,
    ) -> Result<(), Diagnostic> {
        if self.state_column.is_none() {
            self.move_states_to_column();
        }
        self.drop_aggregates();
        let mut should_stop = false;
        while !should_stop {
            let mut coin_steps = batch.coin_successes.iter().map(|success| success.step_index as usize);
            let end = coin_steps.find(|&step_index| step_index >= *position).unwrap_or(batch.arcs.len());
            *position += self.run_table_steps(&batch.arcs[*position..end]);
            if *position == batch.arcs.len() {
                break;
            }

            let had_leader = self.leaders.count > 0;
            let single_step = Batch { arcs: &batch.arcs[..=*position], ..*batch };
            self.run_interpreted_steps(&single_step, position, &mut |event| {
                should_stop = observer(event);
                should_stop
            })?;
            self.prepare_table_steps(had_leader);
        }
        Ok(())
    }

    /// Executes the longest prefix of `arcs` that the loop can, after computing the transitions that it lacks. Returns
    /// the length of that prefix.
    fn run_table_steps(&mut self, arcs: &[Pair]) -> usize {
        let column = self.state_column.as_mut().expect("the states are in the column");
        let mut step_count = column.run_steps(arcs);
        while let Some(states) = arcs.get(step_count).and_then(|&arc| column.find_unknown_pair(arc)) {
            let table = self.program.get_state_table();
            column.insert_transition(
                states,
                table.compute_transition(&self.program.bound, self.leaders.count > 0, states),
            );
            self.table_policy.record_return(INTERPRETATION_COST);
            step_count += column.run_steps(&arcs[step_count..]);
        }
        step_count
    }

    /// Updates the margin and the transitions after an interpreted step, before which Ω? was `had_leader`.
    fn prepare_table_steps(&mut self, had_leader: bool) {
        let margin = if self.needs_aggregates() {
            self.table_policy.record_return(EVALUATION_COST);
            self.compute_margin()
        } else {
            self.table_policy.record_return(INTERPRETATION_COST);
            u32::MAX
        };
        let column = self.state_column.as_mut().expect("the states are in the column");
        column.margin = margin;
        if had_leader != (self.leaders.count > 0) {
            column.clear_transitions();
        }
        self.drop_aggregates();
    }

    /// Returns a number of observable steps that cannot change the status, if they change no leader.
    fn compute_margin(&self) -> u32 {
        let bound = self.bound();
        let mut conditions: Vec<&Expr> =
            bound.watched_conditions.iter().map(|watched| &watched.condition).collect();
        if self.awaits_safe_set() {
            conditions.extend(&bound.safe_condition);
        }
        bound.compute_margin(&conditions, &self.ids, &self.get_totals())
    }

    /// The loop does not maintain the aggregates, and a recount from the column's counts needs no amortization.
    fn drop_aggregates(&mut self) {
        self.aggregates = Aggregates::Stale;
        self.recount_debt = 0;
    }

    fn move_states_to_column(&mut self) {
        let mut states = vec![CRASHED_STATE; self.node_count() as usize];
        self.visit_survivors(|agent, _, values| {
            states[agent as usize] = StateTable::find_state(self.bound(), values)
        });
        self.install_state_column(states);
    }

    /// Makes `states` the configuration, and recounts the leaders. Takes O(n).
    pub(super) fn install_state_column(&mut self, states: Vec<StateIndex>) {
        self.leaders = LeaderCounters::default();
        if self.syntax_tree().has_leader() {
            let table = self.program.get_state_table();
            for (agent, &state) in (0..).zip(&states) {
                self.leaders.count_leader(&self.program.layout, agent, table.is_leader(state).into());
            }
        }
        self.state_column = Some(StateColumn::new(states));
        self.drop_aggregates();
    }

    /// Moves the states of the column, if there is one, back into memory. Takes O(n) if so.
    #[inline]
    pub(super) fn leave_state_column(&mut self) {
        if let Some(column) = self.state_column.take() {
            self.write_states_to_memory(column.states());
            self.table_policy.record_switch();
            self.drop_aggregates();
        }
    }

    fn write_states_to_memory(&mut self, states: &[StateIndex]) {
        let table = self.program.get_state_table();
        let mut view = self.memory.view_mut();
        for (agent, &state) in (0..).zip(states) {
            if let Some(values) = table.get_values(state) {
                view.write_values(agent, values);
                view.write_flags(agent, if table.is_leader(state) { LEADER_FLAGS } else { 0 });
            }
        }
    }
}
