//! The page's client of the simulation worker. It requests the next snapshot once the last has been painted.

use gloo_timers::callback::Timeout;
use yew::Callback;

use super::drawing::strip_display_data;
use crate::app_state::{Action, AppState};
use crate::limits::MAX_COUNT;
use crate::platform::browser::FrameScheduler;
use crate::platform::{Worker, WorkerError};
use crate::service::simulation::{RunStart, SimulationReply, SimulationRequest, SimulationService, Snapshot};
use crate::ui::context::AppContext;

/// The interval between snapshots while the tab is hidden and has no animation frames.
const HIDDEN_INTERVAL_MS: u32 = 500;
const CRASH_MESSAGE: &str =
    "The simulator stopped, perhaps for lack of memory. Your scenario is intact, at step 0.";

/// An input of [`SimulationClient::handle_event`].
pub enum SimulationEvent {
    /// The worker has replied or failed.
    Reply(Result<SimulationReply, WorkerError>),
    /// The last snapshot has been painted, or [`HIDDEN_INTERVAL_MS`] have passed.
    SnapshotShown,
}

/// Keeps the simulation worker consistent with the page's state.
pub(super) struct SimulationClient {
    worker: Option<Worker<SimulationService>>,
    /// Whether the events have changed since the run started, so that a rejection may be about earlier ones.
    has_new_events: bool,
    /// Whether the worker has the current population.
    has_sent_population: bool,
    on_event: Callback<SimulationEvent>,
    next_frame: FrameScheduler,
    /// Is set from a snapshot until the first `SnapshotShown` after it.
    snapshot_timer: Option<Timeout>,
}

impl SimulationClient {
    /// Starts the worker, so that it loads while the first graph opens.
    pub(super) fn new(on_event: Callback<SimulationEvent>) -> Self {
        let mut client = Self {
            worker: None,
            has_new_events: false,
            has_sent_population: false,
            on_event,
            next_frame: FrameScheduler::default(),
            snapshot_timer: None,
        };
        client.send_request(SimulationRequest::Stop);
        client
    }

    /// Sends `request`, after starting a worker if there is none.
    pub(super) fn send_request(&mut self, request: SimulationRequest) {
        if self.worker.is_none() {
            let on_event = self.on_event.clone();
            self.worker = Worker::start(move |reply| on_event.emit(SimulationEvent::Reply(reply)));
        }
        if let Some(worker) = &self.worker {
            worker.send(&request);
        }
    }

    /// Sends the requests that follow from the differences between `before` and `app.state`.
    pub(super) fn sync_state(&mut self, before: &AppState, app: &AppContext) {
        let state = &*app.state;
        let has_new_graph = before.drawing().population != state.drawing().population;
        self.has_sent_population &= !has_new_graph;
        if before.run_id != state.run_id {
            app.snapshots.reset(has_new_graph);
            return self.start_run(state);
        }
        if before.get_playback() != state.get_playback() {
            self.send_request(SimulationRequest::SetPlayback(state.get_playback()));
        }
        if before.settings().events != state.settings().events {
            self.has_new_events = true;
            self.send_request(SimulationRequest::SetEvents(state.settings().events.clone()));
        }
        if before.get_watched_mask() != state.get_watched_mask() {
            self.send_request(SimulationRequest::WatchPredicates(state.get_watched_mask()));
        }
        if before.get_snapshot_options() != state.get_snapshot_options() {
            self.send_request(SimulationRequest::RequestSnapshot(state.get_snapshot_options()));
        }
    }

    fn start_run(&mut self, state: &AppState) {
        self.has_new_events = false;
        if state.drawing().find_run_error().is_some() {
            return self.send_request(SimulationRequest::Stop);
        }
        if !self.has_sent_population {
            self.send_request(SimulationRequest::SetPopulation(
                strip_display_data(state.drawing()).population,
            ));
            self.has_sent_population = true;
        }
        self.send_request(SimulationRequest::Start(Box::new(RunStart {
            run_id: state.run_id,
            settings: state.settings().clone(),
            watched_predicates: state.get_watched_mask(),
            initial_step: state.get_initial_step(),
            playback: state.get_playback(),
            snapshot_options: state.get_snapshot_options(),
        })));
    }

    /// Handles `event`, and returns the action that follows from it. Replies about an earlier run are dropped.
    pub(super) fn handle_event(&mut self, event: SimulationEvent, app: &AppContext) -> Option<Action> {
        let state = &*app.state;
        match event {
            SimulationEvent::SnapshotShown => {
                if self.snapshot_timer.take().is_some() {
                    self.send_request(SimulationRequest::RequestSnapshot(state.get_snapshot_options()));
                }
                None
            }
            SimulationEvent::Reply(Ok(SimulationReply::Snapshot(run_id, snapshot)))
                if run_id == state.run_id =>
            {
                self.show_snapshot(*snapshot, app)
            }
            SimulationEvent::Reply(Ok(SimulationReply::Rejected(run_id, error)))
                if run_id == state.run_id =>
            {
                app.snapshots.reset(true);
                Some(if self.has_new_events { Action::Restart } else { Action::SetRunError(error) })
            }
            SimulationEvent::Reply(Ok(SimulationReply::Snapshot(..) | SimulationReply::Rejected(..))) => None,
            SimulationEvent::Reply(Ok(SimulationReply::Checked(check))) => {
                Some(Action::SetProtocolCheck(check))
            }
            SimulationEvent::Reply(Err(error)) => Some(self.handle_worker_error(error, app)),
        }
    }

    fn show_snapshot(&mut self, snapshot: Snapshot, app: &AppContext) -> Option<Action> {
        let status = &snapshot.status;
        let action = if app.state.is_playing {
            let has_ended =
                status.step == MAX_COUNT || status.failure.is_some() || snapshot.has_reached_pause;
            has_ended.then_some(Action::SetPlaying(false))
        } else {
            let is_idle = status.digest.is_some();
            (is_idle && app.state.paused_step != Some(status.step))
                .then_some(Action::SetPausedStep(status.step))
        };
        app.snapshots.publish(snapshot);
        app.graph_view.request_repaint();
        let on_event = self.on_event.clone();
        let emit_shown = move || on_event.emit(SimulationEvent::SnapshotShown);
        self.next_frame.request(emit_shown.clone());
        self.snapshot_timer = Some(Timeout::new(HIDDEN_INTERVAL_MS, emit_shown));
        action
    }

    /// Drops the worker. A run that crashed restarts paused, so that it cannot crash in a loop.
    fn handle_worker_error(&mut self, error: WorkerError, app: &AppContext) -> Action {
        self.worker = None;
        self.has_sent_population = false;
        if error == WorkerError::Crashed && app.snapshots.get_latest().status.is_some() {
            app.dispatch.emit(Action::SetPlaying(false));
            app.dispatch.emit(Action::Restart);
        }
        Action::show_error(error.choose_message(CRASH_MESSAGE))
    }
}
