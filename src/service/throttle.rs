//! Limits the share of a worker's time that a repeated task takes.

use super::host::Clock;

/// Two lower bounds on the interval between the starts of consecutive runs of a task.
#[derive(Clone, Copy, Debug)]
pub(super) struct ThrottleLimits {
    /// The bound in milliseconds.
    pub min_interval_ms: f64,
    /// The bound as a multiple of the duration of the last run.
    pub cost_ratio: f64,
}

/// Records when a task is next due. The default is due immediately.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Throttle {
    due_at_ms: f64,
}

impl Throttle {
    /// Returns whether the interval after the last run has passed.
    pub(super) fn is_due(self, clock: &impl Clock) -> bool {
        clock.now_ms() >= self.due_at_ms
    }

    /// Runs `task` whether or not it is due, and sets the next due time from `limits`.
    pub(super) fn run<T>(
        &mut self,
        clock: &impl Clock,
        limits: ThrottleLimits,
        task: impl FnOnce() -> T,
    ) -> T {
        let start_ms = clock.now_ms();
        let result = task();
        let duration_ms = clock.now_ms() - start_ms;
        self.due_at_ms = start_ms + (limits.cost_ratio * duration_ms).max(limits.min_interval_ms);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::service::test_host::TestHost;

    #[test]
    fn interval_is_the_larger_of_both_limits() {
        let limits = ThrottleLimits { min_interval_ms: 100.0, cost_ratio: 10.0 };
        for (duration_ms, expected_interval_ms) in [(1.0, 100.0), (50.0, 500.0)] {
            let clock = TestHost::<()>::new();
            let mut throttle = Throttle::default();
            throttle.run(&clock, limits, || clock.time_ms.set(duration_ms));
            clock.time_ms.set(expected_interval_ms - 1.0);
            assert!(!throttle.is_due(&clock));
            clock.time_ms.set(expected_interval_ms);
            assert!(throttle.is_due(&clock));
        }
    }
}
