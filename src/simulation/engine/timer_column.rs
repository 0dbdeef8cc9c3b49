//! The timers of a quiet configuration, in the form that the timer loop takes.

use super::batch::Batch;
use crate::backend::timer_loop::{AgentTimer, run_timer_loop};
use crate::graph::Agent;
use crate::protocol::analysis::{CoinEffects, Timer};

/// Each agent's timer as a 32-bit deficit, whatever the width of the variable.
#[derive(Clone, Debug)]
pub(super) struct TimerColumn {
    pub timer: Timer,
    /// The level of a timer whose deficit is 0.
    base_level: i128,
    /// The deficit of a timeout, or the largest that the column can hold.
    deficit_limit: u32,
    /// The largest deficit since it was reset.
    max_deficit: u32,
    /// A crashed agent is a leader here, so that a self-loop on it has no effect.
    pub timers: Vec<AgentTimer>,
}

impl TimerColumn {
    /// Returns the deficit from `base_level` that the loop must not reach, if a timeout happens at `timeout_level`.
    pub fn compute_deficit_limit(base_level: i128, timeout_level: i128) -> u32 {
        (base_level - timeout_level).try_into().unwrap_or(u32::MAX)
    }

    /// Each deficit of `timers` must be below `deficit_limit`.
    pub fn new(timer: Timer, base_level: i128, deficit_limit: u32, timers: Vec<AgentTimer>) -> Self {
        let mut column = Self { timer, base_level, deficit_limit, max_deficit: 0, timers };
        column.reset_max_deficit();
        column
    }

    /// Returns a copy that has the allocation of `spare_timers`.
    pub fn copy_into(&self, mut spare_timers: Vec<AgentTimer>) -> Self {
        spare_timers.clone_from(&self.timers);
        Self { timers: spare_timers, ..*self }
    }

    /// Returns the value of the timer variable of the surviving `agent`.
    #[inline]
    pub fn get_value(&self, agent: Agent) -> i128 {
        self.timer.orient(self.base_level - i128::from(self.timers[agent as usize].deficit))
    }

    /// Returns the lowest level of a timer now. Takes O(n).
    pub fn find_min_level(&self) -> i128 {
        self.base_level - i128::from(self.find_max_deficit())
    }

    /// Returns the lowest value that the timer variable has had since the largest deficit was reset. For a timer that
    /// counts up, no step lowers the minimum, so the result is `i128::MAX`.
    pub fn find_min_value(&self) -> i128 {
        if self.timer.counts_up { i128::MAX } else { self.base_level - i128::from(self.max_deficit) }
    }

    fn find_max_deficit(&self) -> u32 {
        self.timers.iter().map(|timer| timer.deficit).max().unwrap_or(0)
    }

    /// Takes O(n).
    pub fn reset_max_deficit(&mut self) {
        self.max_deficit = self.find_max_deficit();
    }

    /// Executes `batch` up to the first step that has a timeout, or a success of one of `coin_effects`. Returns the
    /// number of steps executed.
    #[inline]
    pub fn run_batch(&mut self, batch: &Batch, coin_effects: &CoinEffects) -> usize {
        let effective_success = batch.coin_successes.iter().find(|success| {
            let was_leader =
                batch.arcs[success.step_index as usize].map(|agent| self.timers[agent as usize].is_leader());
            coin_effects.get_mask(was_leader) >> success.coin_index & 1 == 1
        });
        let end = effective_success.map_or(batch.arcs.len(), |success| success.step_index as usize);
        run_timer_loop(&mut self.timers, &batch.arcs[..end], self.deficit_limit, &mut self.max_deficit)
    }
}
