//! Generates the function that executes a batch of steps.
//!
//! ```text
//! until the end of the batch:
//!     call the fast loop that suits the status, which runs up to a step that it cannot execute
//!     if it has lost its witness, test whether the term has become safe
//!     otherwise execute that step as a general step
//! ```

use super::dataflow::{IntegerType, Location, Operation, Value};
use super::fast_loop::{FastLoop, LeaderPolicy, SafetyPolicy};
use super::function_builder::{BASE, CURSOR, END, FunctionBuilder, Label};
use super::functions::ModuleFunction;
use super::interface::TimeoutWatch;
use super::memory::locate_cell;
use crate::backend::layout::{ARC_SIZE, HeaderCell, I64_SIZE};
use crate::language::Interval;
use crate::scheduler::BLOCK_SIZE;

/// The targets of the jumps within one iteration.
#[derive(Clone, Copy)]
struct Labels {
    /// The end of the iteration.
    handled: Label,
    /// The return to the host.
    done: Label,
}

impl FunctionBuilder<'_> {
    /// Emits the body of `EntryPoint::Steps`.
    pub fn emit_driver(&mut self, timeout_watch: Option<TimeoutWatch>) {
        for local in [CURSOR, END] {
            self.emit().local_get(local).i32_const(ARC_SIZE as i32).i32_mul();
            self.emit().local_get(BASE).i32_add().local_set(local);
        }
        self.emit_block(|builder, done| {
            builder.emit_repeatable(|builder, start| {
                let leader_count = builder.load_cell(HeaderCell::LeaderCount);
                let is_in_term = builder.values.test_equal(leader_count, 1);
                builder.emit_block(|builder, handled| {
                    builder.call_suitable_loop(is_in_term, Labels { handled, done });
                    builder.emit().local_get(CURSOR).local_get(END).i32_eq();
                    builder.pop_and_jump(done);
                    builder.execute_next_step(is_in_term, timeout_watch, Labels { handled, done });
                });
                builder.jump_unless_at_end(start);
            });
        });
        let step_index = self.compute_step_index();
        self.push(step_index, IntegerType::I32);
    }

    /// Returns the index in the batch of the step at [`CURSOR`].
    pub fn compute_step_index(&mut self) -> Value {
        self.emit().local_get(CURSOR).local_get(BASE).i32_sub();
        self.emit().i32_const(ARC_SIZE.ilog2() as i32).i32_shr_u();
        let local = self.pop_to_local(IntegerType::I32);
        self.read_local(local, Interval { min: 0, max: BLOCK_SIZE as i128 })
    }

    /// Calls a fast loop, and moves [`CURSOR`] to where it has returned.
    fn call_suitable_loop(&mut self, is_in_term: Value, labels: Labels) {
        let [in_term_flag, out_of_term_flag] =
            [true, false].map(|is_in_term| self.get_cell(HeaderCell::IsGuarded { is_in_term }));
        let is_guarded = self.values.select(is_in_term, in_term_flag, out_of_term_flag);
        if self.bound.has_watched_conditions() {
            return self.call_loop_with_constant_leaders(is_guarded, SafetyPolicy::Aggregates);
        }
        self.emit_block(|builder, called| {
            if builder.bound.election_safe_condition().is_some() {
                let awaits_safe_set = builder.load_cell(HeaderCell::AwaitsSafeSet);
                let has_aggregates = builder.load_cell(HeaderCell::HasAggregates);
                builder.emit_if(has_aggregates, |builder| {
                    let must_keep = builder.test_needs_aggregates(awaits_safe_set);
                    builder.store_cell(HeaderCell::HasAggregates, must_keep);
                    builder.emit_if(must_keep, |builder| {
                        builder.call_loop_with_constant_leaders(is_guarded, SafetyPolicy::Aggregates);
                        builder.jump_if(Value::TRUE, called);
                    });
                });
                builder.emit_if(awaits_safe_set, |builder| {
                    builder.call_loop_with_constant_leaders(is_guarded, SafetyPolicy::Witness);
                    let witness = builder.select_last_witness();
                    let is_witness = builder.test_is_witness(&witness);
                    builder.jump_if(is_witness, called);
                    builder.replace_witness(labels);
                });
            }
            let reports_timeouts = builder.get_cell(HeaderCell::ReportsTimeouts);
            let may_report_change = builder.values.or(is_in_term, reports_timeouts);
            let keeps_leaders = builder.values.or(may_report_change, is_guarded);
            builder.emit_if_else(keeps_leaders, |builder, keeps_leaders| {
                if keeps_leaders {
                    builder.call_loop_with_constant_leaders(is_guarded, SafetyPolicy::Ignored);
                } else {
                    builder.call_loop(LeaderPolicy::Counted, SafetyPolicy::Ignored);
                }
            });
        });
    }

    /// Returns whether the current aggregates must be maintained.
    fn test_needs_aggregates(&mut self, awaits_safe_set: Value) -> Value {
        let has_witness = self.test_has_witness();
        let is_undecided = self.values.select(has_witness, 0, awaits_safe_set);
        let is_debt_high = self.test_is_debt_high();
        self.values.or(is_undecided, is_debt_high)
    }

    fn call_loop_with_constant_leaders(&mut self, is_guarded: Value, safety_policy: SafetyPolicy) {
        self.emit_if_else(is_guarded, |builder, is_guarded| {
            builder.call_loop(
                if is_guarded { LeaderPolicy::Guarded } else { LeaderPolicy::Constant },
                safety_policy,
            )
        });
    }

    fn call_loop(&mut self, leader_policy: LeaderPolicy, safety_policy: SafetyPolicy) {
        let function = ModuleFunction::FastLoop(FastLoop { leader_policy, safety_policy });
        self.emit().local_get(BASE).local_get(CURSOR).local_get(END);
        self.emit().call(function.to_index()).local_set(CURSOR);
    }

    /// Tests the safe condition, records an event if the last step has made it hold, and ends the iteration.
    fn replace_witness(&mut self, labels: Labels) {
        let is_safe = self.call_safety_test();
        self.emit_if(is_safe, |builder| {
            builder.store_cell(HeaderCell::AwaitsSafeSet, Value::FALSE);
            builder.append_event(Value::Constant(0), Value::TRUE);
        });
        self.end_iteration(is_safe, labels);
    }

    /// Executes the step at [`CURSOR`] as a general step, and ends the iteration.
    fn execute_next_step(&mut self, was_in_term: Value, timeout_watch: Option<TimeoutWatch>, labels: Labels) {
        self.emit_block(|builder, failure| {
            let has_event = builder.emit_general_step(timeout_watch, failure);
            builder.count_needless_exit(was_in_term, has_event);
            builder.end_iteration(has_event, labels);
        });
        self.store_cell(HeaderCell::HasFailed, Value::TRUE);
        self.jump_if(Value::TRUE, labels.done);
    }

    fn end_iteration(&mut self, has_event: Value, labels: Labels) {
        let stops_at_event = self.get_cell(HeaderCell::StopsAtEvent);
        let should_stop = self.values.and(has_event, stops_at_event);
        self.jump_if(should_stop, labels.done);
        self.jump_if(Value::TRUE, labels.handled);
    }

    /// Counts a general step that has no event, for the status in which its fast loop was called.
    fn count_needless_exit(&mut self, was_in_term: Value, has_event: Value) {
        let is_needless = self.values.not(has_event);
        let out_of_term_cell = locate_cell(HeaderCell::NeedlessExitCount { is_in_term: false });
        // The cell for a term is the next one.
        let location =
            Location { address_local: self.compute_address(was_in_term, I64_SIZE), ..out_of_term_cell };
        let old_count = self.values.insert(Operation::Load(location), Interval::I64);
        let new_count = self.values.add(old_count, is_needless);
        self.store_all(&[(location, new_count)]);
    }
}
