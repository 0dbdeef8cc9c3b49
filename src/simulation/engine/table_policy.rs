//! Decides whether a program with a state table runs in the table loop, which is the fastest unless it often returns.
//!
//! Costs are in steps of the loop.

/// In a smaller population the counts are always near a value at which the status changes.
const MIN_NODE_COUNT: u32 = 1000;
/// Evaluating the aggregates and the margin costs about half of this, so a third of the time may go into that.
pub(super) const EVALUATION_COST: u64 = 600;
/// The cost of interpreting a step, or of computing a transition.
pub(super) const INTERPRETATION_COST: u64 = 40;
/// Changing to another backend and back costs this much for each agent,
const SWITCH_COST_PER_AGENT: u64 = 8;
/// and this much more.
const SWITCH_BASE_COST: u64 = 100_000;
/// A loop that has returned too often is tried again after this many times that cost.
const RETRY_FACTOR: u64 = 32;

/// The recent costs of the table loop.
#[derive(Clone, Copy, Debug)]
pub(super) struct TablePolicy {
    is_population_large: bool,
    switch_cost: u64,
    /// The cost of the returns that steps have not yet amortized.
    debt: u64,
    /// The number of further steps on other backends.
    delay: u64,
}

impl TablePolicy {
    pub fn new(node_count: u32) -> Self {
        Self {
            is_population_large: node_count >= MIN_NODE_COUNT,
            switch_cost: SWITCH_BASE_COST + SWITCH_COST_PER_AGENT * u64::from(node_count),
            debt: 0,
            delay: 0,
        }
    }

    /// Returns whether the next steps should run in the table loop.
    #[inline]
    pub fn prefers_table(self) -> bool {
        self.is_population_large && self.delay == 0
    }

    /// Accounts for `step_count` steps on any backend.
    #[inline]
    pub fn record_steps(&mut self, step_count: usize) {
        self.debt = self.debt.saturating_sub(step_count as u64);
        self.delay = self.delay.saturating_sub(step_count as u64);
    }

    /// Accounts for a return from the loop that has `cost`.
    pub fn record_return(&mut self, cost: u64) {
        self.debt += cost;
        if self.debt > self.switch_cost {
            self.delay = RETRY_FACTOR * self.switch_cost;
        }
    }

    /// Postpones the loop until steps have amortized a change of the backend.
    pub fn record_switch(&mut self) {
        self.delay = self.delay.max(self.switch_cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_frequent_returns_suspend_the_loop() {
        assert!(!TablePolicy::new(MIN_NODE_COUNT - 1).prefers_table());
        for (steps_per_return, expected) in [(1000, true), (100, false)] {
            let mut policy = TablePolicy::new(MIN_NODE_COUNT);
            for _ in 0..1000 {
                policy.record_steps(steps_per_return);
                policy.record_return(EVALUATION_COST);
            }
            assert_eq!(policy.prefers_table(), expected);
            policy.record_steps(10_000_000);
            assert!(policy.prefers_table());
        }
    }
}
