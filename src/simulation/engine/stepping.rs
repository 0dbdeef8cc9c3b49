//! Executes a batch of steps, on the backend that suits the configuration.

use super::batch::{Batch, CoinSuccess, StepEvent};
use super::state::{Engine, ExecutionMode};
use super::status::Aggregates;
use crate::graph::Pair;
use crate::language::ast::Aggregate;

/// A program is compiled once the interpreter has processed this many steps and agents, which take about as long as
/// compiling does.
const MAX_INTERPRETED_COUNT: u64 = 10_000;

impl Engine {
    /// Chooses the backends for the steps from now on.
    pub(in crate::simulation) fn set_mode(&mut self, mode: ExecutionMode) {
        if mode == ExecutionMode::Interpreted {
            self.leave_quiet_configuration();
        }
        self.mode = mode;
        self.aggregates = Aggregates::Stale;
    }

    pub(super) fn uses_compiled_code(&self) -> bool {
        let is_worthwhile = match self.mode {
            ExecutionMode::Automatic | ExecutionMode::Tabulated => {
                self.program.interpreted_count.get() >= MAX_INTERPRETED_COUNT
            }
            ExecutionMode::Interpreted => false,
            ExecutionMode::Compiled => true,
        };
        // Compiled code evaluates `is_id` as a test of the range.
        is_worthwhile && self.program.can_compile() && (self.ids.is_contiguous() || !self.tests_true_ids())
    }

    /// Returns whether one of its aggregates has `is_id`.
    pub(super) fn tests_true_ids(&self) -> bool {
        self.bound().aggregates.iter().any(Aggregate::tests_true_ids)
    }

    /// Executes `batch`, and calls `observer` with each event. Returns the number of steps executed, which is less than
    /// the batch has after a failure, or if `observer` stops it by returning `true`.
    #[inline]
    pub(in crate::simulation) fn run_batch(
        &mut self,
        batch: &Batch,
        mut observer: impl FnMut(StepEvent) -> bool,
    ) -> usize {
        if self.failure.is_some() {
            return 0;
        }
        let quiet_step_count = self.run_quiet_steps(batch);
        if quiet_step_count == batch.arcs.len() {
            return quiet_step_count;
        }
        let mut position = quiet_step_count;
        let uses_table_loop = self.uses_table_loop();
        if !uses_table_loop {
            self.leave_state_column();
        }
        let result = if uses_table_loop {
            self.run_tabulated_steps(batch, &mut position, &mut observer)
        } else if self.uses_compiled_code() {
            self.run_compiled_steps(batch, &mut position, &mut observer)
        } else {
            self.run_interpreted_steps(batch, &mut position, &mut observer)
        };
        self.failure = result.err();
        self.table_policy.record_steps(position - quiet_step_count);
        self.quiet.record_active_steps(position - quiet_step_count);
        position
    }

    /// Executes one step on `arc`. Bit k of `coin_mask` is set if coin k succeeds.
    pub fn interact(&mut self, arc: Pair, coin_mask: u32) {
        let lucky_coins = (0..u32::BITS).filter(|index| coin_mask >> index & 1 == 1);
        let coin_successes: Vec<CoinSuccess> =
            lucky_coins.map(|coin_index| CoinSuccess { step_index: 0, coin_index }).collect();
        let batch =
            Batch { arcs: &[arc], coin_successes: &coin_successes, may_stop: false, reports_timeouts: false };
        self.run_batch(&batch, |_| false);
    }
}
