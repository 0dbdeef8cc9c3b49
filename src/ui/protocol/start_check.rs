//! Has the simulation worker check whether the open source can start with the scenario.

use gloo_timers::callback::Timeout;

use crate::app_state::{Action, WorkerRequest};
use crate::language::Diagnostic;
use crate::protocol::ProtocolKind;
use crate::service::simulation::SimulationRequest;
use crate::ui::AppContext;

/// The time for which the source must be unchanged before it is checked. A check compiles it, and takes O(n).
const DEBOUNCE_MS: u32 = 150;

/// What is known of a source's start.
pub(super) enum StartCheck<'a> {
    Pending,
    Passed,
    Failed(&'a Diagnostic),
}

/// Schedules the check of `protocol` with the scenario of `app`. Dropping the timer cancels it.
pub(super) fn schedule_check(app: &AppContext, protocol: &ProtocolKind) -> Timeout {
    let app = app.clone();
    let protocol = protocol.clone();
    Timeout::new(DEBOUNCE_MS, move || {
        let settings = app.state.with_protocol(protocol).document.settings;
        let request = SimulationRequest::CheckProtocol(Box::new(settings));
        app.dispatch.emit(Action::SendRequest(WorkerRequest::Simulation(request)));
    })
}

/// Returns the outcome of the latest check, if that was of `protocol`. On a graph that cannot run, nothing can fail.
pub(super) fn get_check<'a>(app: &'a AppContext, protocol: &ProtocolKind) -> StartCheck<'a> {
    match &app.state.protocol_check {
        _ if app.state.drawing().find_run_error().is_some() => StartCheck::Passed,
        Some(check) if check.protocol == *protocol => {
            check.error.as_ref().map_or(StartCheck::Passed, StartCheck::Failed)
        }
        _ => StartCheck::Pending,
    }
}
