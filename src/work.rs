//! Cooperative scheduling of long computations.
//!
//! Layouts, estimates and searches are written as `async` functions that report their work to a [`WorkMeter`]. The meter suspends
//! the function when the caller's budget is spent. No I/O and no clock is involved, so a result does not depend on
//! the sizes of the budgets.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// Counts the work of one [`Task`]. A unit takes a few nanoseconds, as one simulated step does.
#[derive(Default)]
pub(crate) struct WorkMeter {
    spent: Cell<u64>,
    /// The value of `spent` at which the task is suspended.
    deadline: Cell<u64>,
}

impl WorkMeter {
    /// Returns the work since the task began.
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Adds `work`, and suspends the task if that exhausts its budget.
    pub async fn spend(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
        let poll_budget = |_: &mut Context| {
            if self.spent.get() < self.deadline.get() { Poll::Ready(()) } else { Poll::Pending }
        };
        std::future::poll_fn(poll_budget).await;
    }
}

/// A computation that runs for one budget of work at a time. Dropping it cancels it.
pub(crate) struct Task {
    meter: Rc<WorkMeter>,
    future: Pin<Box<dyn Future<Output = ()>>>,
}

impl Task {
    /// Wraps `body`, which must await nothing but [`WorkMeter::spend`] on the meter that it is given.
    pub fn new(body: impl AsyncFnOnce(Rc<WorkMeter>) + 'static) -> Self {
        let meter = Rc::new(WorkMeter::default());
        let task_meter = meter.clone();
        Self { meter, future: Box::pin(async move { body(task_meter).await }) }
    }

    /// Returns the work since it began.
    pub fn get_spent_work(&self) -> u64 {
        self.meter.spent()
    }

    /// Runs for about `budget` units of work. Returns whether the task has finished, after which it must be dropped.
    pub fn advance(&mut self, budget: u64) -> bool {
        self.meter.deadline.set(self.meter.spent().saturating_add(budget));
        self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }
}

/// Runs `body` to its end, and returns its result.
#[cfg(test)]
pub(crate) fn run_to_completion<T>(body: impl AsyncFnOnce(&WorkMeter) -> T) -> T {
    let meter = WorkMeter { spent: Cell::new(0), deadline: Cell::new(u64::MAX) };
    match std::pin::pin!(body(&meter)).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("the budget is unlimited"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn task_is_suspended_after_each_budget() {
        let mut task = Task::new(async |meter| {
            for _ in 0..10 {
                meter.spend(30).await;
            }
        });
        assert!(!task.advance(100));
        assert_eq!(task.meter.spent(), 120);
        assert!(!task.advance(100));
        assert!(task.advance(100));
        assert_eq!(task.meter.spent(), 300);
    }
}
