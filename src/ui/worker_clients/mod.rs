//! The page's clients of the simulation, graph and file workers. They turn changes of state into requests, and
//! replies into actions.
//!
//! A worker that has failed is started again when it is next needed.

mod drawing;
mod simulation;
mod storage;

use yew::Callback;

use super::context::AppContext;
use crate::app_state::{Action, AppState, ImportAction, WorkerRequest};
use crate::editor::Tool;
use crate::platform::{Worker, WorkerError};
use crate::service::files::{FileReply, FileService};
use crate::service::graph::{GraphReply, GraphRequest, GraphService};
use crate::storage::{RequestId, SaveTarget, StorageRequest};
use drawing::strip_display_data;
use simulation::{SimulationClient, SimulationEvent};
use storage::{StorageClient, keep_displaced_source};

const CRASH_MESSAGE: &str =
    "The work on that graph stopped, perhaps for lack of memory. Your scenario is intact.";
const UNSAVED_MESSAGE: &str = "A part of Tenure could not be loaded, so your drawing is not stored. Check the connection, \
    or copy its link with Share before you reload the page.";

/// An input of [`WorkerClients::handle_event`].
pub(super) enum WorkerEvent {
    /// An event of the simulation client.
    Simulation(SimulationEvent),
    /// The graph worker has replied or failed.
    Graph(Result<GraphReply, WorkerError>),
    /// The file worker has replied or failed.
    File(Result<FileReply, WorkerError>),
}

/// The workers that the root component owns. The graph and file workers start on demand.
pub(super) struct WorkerClients {
    simulation: SimulationClient,
    graph_worker: Option<Worker<GraphService>>,
    file_worker: Option<Worker<FileService>>,
    /// The unanswered requests to the file worker. At 0 it is terminated, which frees its memory.
    pending_file_count: u32,
    /// The ID of the latest [`GraphRequest::Analyze`].
    analysis_id: RequestId,
    storage: StorageClient,
    on_event: Callback<WorkerEvent>,
}

impl WorkerClients {
    /// Starts the simulation worker.
    pub(super) fn new(on_event: Callback<WorkerEvent>) -> Self {
        Self {
            storage: StorageClient::new(),
            simulation: SimulationClient::new(on_event.reform(WorkerEvent::Simulation)),
            graph_worker: None,
            file_worker: None,
            pending_file_count: 0,
            analysis_id: 0,
            on_event,
        }
    }

    /// Sends `request` to its worker. A storage request waits until those before it have been answered.
    pub(super) fn send_request(&mut self, request: WorkerRequest) {
        match request {
            WorkerRequest::Simulation(request) => self.simulation.send_request(request),
            WorkerRequest::Graph(GraphRequest::Storage(request)) => {
                self.storage.queue.borrow_mut().push_request(request);
                self.send_next_storage_request();
            }
            WorkerRequest::Graph(request) => self.send_to_graph_worker(&request),
            WorkerRequest::File(request) => {
                self.pending_file_count += 1;
                if self.file_worker.is_none() {
                    let on_event = self.on_event.clone();
                    self.file_worker = Worker::start(move |reply| on_event.emit(WorkerEvent::File(reply)));
                }
                if let Some(worker) = &self.file_worker {
                    worker.send(&request);
                }
            }
        }
    }

    fn send_to_graph_worker(&mut self, request: &GraphRequest) {
        if self.graph_worker.is_none() {
            let on_event = self.on_event.clone();
            if let Some(reply) = request.try_handle_inline() {
                return on_event.emit(WorkerEvent::Graph(Ok(reply)));
            }
            self.graph_worker = Worker::start(move |reply| on_event.emit(WorkerEvent::Graph(reply)));
        }
        if let Some(worker) = &self.graph_worker {
            worker.send(request);
        }
    }

    fn send_next_storage_request(&mut self) {
        let request = self.storage.queue.borrow_mut().start_next_request();
        if let Some(request) = request {
            self.send_to_graph_worker(&GraphRequest::Storage(request));
        }
    }

    /// Returns where the drawing of `state` is stored, if it is.
    pub(super) fn find_storage_location(&self, state: &AppState) -> Option<SaveTarget> {
        state.find_storage_location(&self.storage.queue.borrow())
    }

    /// Stores what the action from `before` to `app.state` calls for. An embedded page does not touch storage.
    pub(super) fn save_changes(&mut self, before: &AppState, app: &AppContext) {
        let state = &*app.state;
        if state.is_embedded || !state.is_ready {
            return;
        }
        self.storage.start_listing(app);
        // Starts the graph worker, so that it is ready to save the first edit.
        if state.tool == Tool::Draw && before.tool != state.tool {
            self.send_request(StorageRequest::List.into());
        }
        if let Some(request) = state.create_save_request(js_sys::Date::now() as u64) {
            self.send_request(request.into());
        }
        if let Some(error) = keep_displaced_source(state) {
            app.dispatch.emit(error);
        }
    }

    /// Sends the requests that follow from the differences between `before` and `app.state`.
    pub(super) fn sync_state(&mut self, before: &AppState, app: &AppContext) {
        self.simulation.sync_state(before, app);
        let state = &*app.state;
        let drawing = state.drawing();
        let is_unsettled = before.drawing().placement != drawing.placement && drawing.needs_worker_layout();
        if before.drawing().population != drawing.population || is_unsettled {
            self.analysis_id += 1;
            self.send_request(WorkerRequest::Graph(GraphRequest::Analyze(
                self.analysis_id,
                Box::new(strip_display_data(drawing)),
            )));
        }
    }

    /// Handles `event`, and returns the actions that follow from it.
    pub(super) fn handle_event(&mut self, event: WorkerEvent, app: &AppContext) -> Vec<Action> {
        match event {
            WorkerEvent::Simulation(event) => Vec::from_iter(self.simulation.handle_event(event, app)),
            WorkerEvent::Graph(Ok(reply)) => self.handle_graph_reply(reply, app),
            WorkerEvent::Graph(Err(error)) => vec![self.handle_graph_worker_error(error, &app.state)],
            WorkerEvent::File(reply) => Vec::from_iter(self.handle_file_reply(reply)),
        }
    }

    fn handle_graph_worker_error(&mut self, error: WorkerError, state: &AppState) -> Action {
        self.graph_worker = None;
        self.storage.queue.borrow_mut().abort_requests();
        let is_unsaved = self.find_storage_location(state).is_some() && state.find_open_entry().is_none();
        let message = if error == WorkerError::LoadFailed && is_unsaved {
            UNSAVED_MESSAGE
        } else {
            error.choose_message(CRASH_MESSAGE)
        };
        Action::AbortOpen(message.to_owned())
    }

    fn handle_file_reply(&mut self, reply: Result<FileReply, WorkerError>) -> Option<Action> {
        self.pending_file_count = if reply.is_ok() { self.pending_file_count - 1 } else { 0 };
        if self.pending_file_count == 0 {
            self.file_worker = None;
        }
        match reply {
            Ok(FileReply::Imported(request_id, outcome)) => {
                Some(Action::Import(ImportAction::Finish(request_id, outcome)))
            }
            Ok(FileReply::Previewed(request_id, preview)) => {
                Some(Action::Import(ImportAction::ShowPreview(request_id, preview)))
            }
            Ok(FileReply::Decoded(Ok(source))) => Some(Action::OpenProtocolSource(Some(source))),
            Ok(FileReply::Decoded(Err(message)) | FileReply::ExportFailed(message)) => {
                Some(Action::show_error(message))
            }
            Ok(FileReply::Exported) => None,
            Err(error) => Some(Action::AbortOpen(error.choose_message(CRASH_MESSAGE).to_owned())),
        }
    }

    fn handle_graph_reply(&mut self, reply: GraphReply, app: &AppContext) -> Vec<Action> {
        match reply {
            GraphReply::Opened(request_id, result) => vec![Action::FinishOpen(request_id, result)],
            GraphReply::Positions { request_id, points, is_settled } => {
                // Undo can bring back settled positions while their replacement is still being computed.
                if request_id == self.analysis_id && app.state.drawing().needs_worker_layout() {
                    app.graph_view.with_editor(|editor| editor.receive_positions(points, is_settled));
                }
                Vec::new()
            }
            GraphReply::Diameter(request_id, bounds) if request_id == self.analysis_id => {
                vec![Action::SetDiameterBounds(bounds)]
            }
            GraphReply::Diameter(..) => Vec::new(),
            GraphReply::Storage(reply) => {
                let actions = self.storage.handle_reply(reply, app);
                self.send_next_storage_request();
                actions
            }
        }
    }
}
