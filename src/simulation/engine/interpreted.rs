//! Executes steps with the interpreter, and explains single steps with it.

use super::batch::{Batch, StepEvent};
use super::state::Engine;
use super::status::Aggregates;
use crate::backend::interpreter::{StepInput, interpret_step};
use crate::backend::layout::LEADER_FLAGS;
use crate::backend::state_table::StateTable;
use crate::graph::{Agent, Pair};
use crate::language::{Diagnostic, LineTrace, MAX_VARIABLES};
use crate::scheduler::UniformScheduler;

impl Engine {
    fn create_step_input(&self, arc: Pair, coin_mask: u32) -> StepInput {
        StepInput {
            ids: arc.map(|agent| self.agent_ids[agent as usize]),
            id_range: self.ids.range(),
            has_leader: self.leaders.count > 0,
            coin_mask,
        }
    }

    /// Copies the values of x and then of y to `values`.
    fn read_pair(&self, arc: Pair, values: &mut [i128]) {
        for (agent, agent_values) in arc.into_iter().zip(values.chunks_mut(self.variables().len())) {
            self.read_values(agent, agent_values);
        }
    }

    /// Returns the lines that a step on `arc` would execute, or else its error with the states of both agents. It
    /// changes nothing. Bit k of `coin_mask` is set if coin k succeeds.
    pub(in crate::simulation) fn trace_step(
        &self,
        arc: Pair,
        coin_mask: u32,
    ) -> (LineTrace, Option<Diagnostic>) {
        let mut trace = LineTrace::default();
        if UniformScheduler::is_disabled_arc(arc) {
            return (trace, None);
        }
        let mut values = vec![0; 2 * self.variables().len()];
        self.read_pair(arc, &mut values);
        let result = interpret_step(
            self.bound(),
            self.create_step_input(arc, coin_mask),
            &mut values,
            Some(&mut trace),
        );
        (trace, result.err().map(|error| self.add_agent_states(error, arc)))
    }

    fn add_agent_states(&self, Diagnostic { location, message }: Diagnostic, arc: Pair) -> Diagnostic {
        let mut values = vec![0; self.variables().len()];
        let [x, y] = arc.map(|agent| {
            self.read_values(agent, &mut values);
            format!("agent {} ({})", self.agent_ids[agent as usize], self.bound().format_state(&values))
        });
        location.to_diagnostic(format!("{message}, when x = {x} interacts with y = {y}"))
    }

    /// Executes `batch` from `position`, and updates that.
    pub(super) fn run_interpreted_steps(
        &mut self,
        batch: &Batch,
        position: &mut usize,
        observer: &mut dyn FnMut(StepEvent) -> bool,
    ) -> Result<(), Diagnostic> {
        if matches!(self.aggregates, Aggregates::Compiled) {
            self.aggregates = Aggregates::Stale;
        }
        if self.bound().has_watched_conditions() && matches!(self.aggregates, Aggregates::Stale) {
            self.recount_interpreted_aggregates();
        }
        let timeout_watch = if batch.reports_timeouts { self.program.find_timeout_watch() } else { None };
        let variable_count = self.variables().len();
        let values = &mut [0; 2 * MAX_VARIABLES][..2 * variable_count];
        while let Some(&arc) = batch.arcs.get(*position) {
            if UniformScheduler::is_disabled_arc(arc) {
                *position += 1;
                continue;
            }
            self.read_pair(arc, values);
            let was_timer_low = timeout_watch.is_some_and(|watch| {
                values
                    .chunks(variable_count)
                    .any(|state| watch.timer.orient(state[watch.timer.variable]) <= watch.max_level)
            });
            let input = self.create_step_input(arc, batch.find_coin_mask(*position));
            let releases = interpret_step(self.bound(), input, values, None)
                .map_err(|error| self.add_agent_states(error, arc))?;
            let mut has_new_leader = false;
            for (agent, state) in arc.into_iter().zip(values.chunks_mut(variable_count)) {
                has_new_leader |= self.store_agent(agent, state);
            }
            *position += 1;
            self.program.interpreted_count.update(|count| count + 1);

            let has_status_changed = self.update_status()?;
            self.repay_recount_debt(1);
            let is_timeout = was_timer_low && has_new_leader;
            if has_status_changed || is_timeout || releases.contains(&true) {
                let should_stop =
                    observer(StepEvent { step_count: *position, status: self.status, is_timeout, releases });
                if should_stop {
                    break;
                }
            }
            // The status may have been evaluated by compiled code, whose aggregates these steps do not maintain.
            if matches!(self.aggregates, Aggregates::Compiled) {
                return self.run_compiled_steps(batch, position, observer);
            }
        }
        Ok(())
    }

    /// Gives the surviving `agent` the state `values`, and updates the counters, the interpreter's aggregates and the
    /// lowest timer. Returns whether it has become a leader.
    pub(super) fn store_agent(&mut self, agent: Agent, values: &mut [i128]) -> bool {
        self.uncount_agent(agent);
        let bound = &self.program.bound;
        let id_range = self.ids.range();
        let id = self.agent_ids[agent as usize];
        let is_leader = bound.test_agent(&bound.leader_condition, id_range, id, values);
        if let Aggregates::Interpreted(counts) = &mut self.aggregates {
            counts.count_agent(bound, &self.ids, id, values, 1);
        }
        if let Some(ring) = bound.program().display.ring {
            self.extremes.min_timer = self.extremes.min_timer.min(values[ring]);
        }
        let was_leader = self.is_leader(&self.memory.view(), agent);
        if let Some(column) = &mut self.state_column {
            column.set_state(agent, StateTable::find_state(bound, values));
        } else {
            let mut view = self.memory.view_mut();
            view.write_values(agent, values);
            view.write_flags(agent, if is_leader { LEADER_FLAGS } else { 0 });
        }
        self.leaders.count_leader(&self.program.layout, agent, is_leader.into());
        is_leader && !was_leader
    }

    /// Removes the surviving `agent` from the counters and from the interpreter's aggregates.
    pub(super) fn uncount_agent(&mut self, agent: Agent) {
        if self.is_leader(&self.memory.view(), agent) {
            self.leaders.count_leader(&self.program.layout, agent, -1);
        }
        if matches!(self.aggregates, Aggregates::Interpreted(_)) {
            let values = &mut [0; MAX_VARIABLES][..self.variables().len()];
            self.read_values(agent, values);
            if let Aggregates::Interpreted(counts) = &mut self.aggregates {
                counts.count_agent(
                    &self.program.bound,
                    &self.ids,
                    self.agent_ids[agent as usize],
                    values,
                    -1,
                );
            }
        }
    }
}
