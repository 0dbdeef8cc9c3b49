//! Sends the plan and the progress of a check, which does not return to the worker's event loop until it ends.

use super::message::{CheckAction, CheckPlan, CheckProgress, CheckReply};
use crate::service::Clock;

/// The least interval between two reports of progress.
const PROGRESS_INTERVAL_MS: f64 = 100.0;

/// The reply channel of one request. It is not generic in the host, so that each check is compiled once.
pub(super) struct Reporter<'a> {
    clock: &'a dyn Clock,
    send_reply: &'a dyn Fn(CheckReply),
    progress_due_ms: f64,
}

impl<'a> Reporter<'a> {
    /// Creates a reporter whose first progress is due at once.
    pub fn new(clock: &'a dyn Clock, send_reply: &'a dyn Fn(CheckReply)) -> Self {
        Self { clock, send_reply, progress_due_ms: 0.0 }
    }

    /// Sends `size` as the plan of a request within the limits, and returns whether its `action` starts the check.
    pub fn accept_request(&self, action: CheckAction, size: String, is_quick: bool) -> bool {
        if action != CheckAction::RunReduced {
            self.send_plan(CheckPlan::Accepted(size));
        }
        matches!(action, CheckAction::Run | CheckAction::RunReduced)
            || (action == CheckAction::RunIfQuick && is_quick)
    }

    pub fn send_plan(&self, plan: CheckPlan) {
        (self.send_reply)(CheckReply::Planned(plan));
    }

    /// Sends `fraction` and the result of `describe_activity`, unless the last progress was sent too recently.
    pub fn send_progress(&mut self, fraction: Option<f64>, describe_activity: &dyn Fn() -> String) {
        let now_ms = self.clock.now_ms();
        if now_ms >= self.progress_due_ms {
            self.progress_due_ms = now_ms + PROGRESS_INTERVAL_MS;
            (self.send_reply)(CheckReply::Progress(CheckProgress {
                fraction,
                activity: describe_activity(),
            }));
        }
    }
}
