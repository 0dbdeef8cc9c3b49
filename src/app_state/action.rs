//! The input and the output of the reducer.

use std::collections::BTreeMap;

use super::import::ImportAction;
use super::notice::Notice;
use super::pending::{DocumentSource, HistoryTarget};
use super::state::Panel;
use super::storage_client::{LoadedDocument, StoredDrawings};
use crate::editor::{EditorChange, Tool};
use crate::protocol::ProtocolKind;
use crate::render::Palette;
use crate::scenario::{ScenarioError, Tab};
use crate::service::experiment::Replay;
use crate::service::files::FileRequest;
use crate::service::graph::GraphRequest;
use crate::service::leader_fall::FallPlan;
use crate::service::simulation::{ProtocolCheck, SimulationRequest};
use crate::simulation::{Event, SeekTarget, Speed, Start};
use crate::statistics::Bounds;
use crate::storage::{Document, OpenResult, RequestId, StorageRequest};

/// A change to the page's state.
#[derive(Debug)]
pub enum Action {
    /// The URL has changed. [`Self::Navigate`] follows once it has been read.
    StartNavigation,
    /// Opens the current history entry.
    Navigate(Box<HistoryTarget>),
    /// Requests a document, and cancels any pending one.
    Open(DocumentSource),
    /// Delivers the outcome of the request with this ID.
    FinishOpen(RequestId, OpenResult),
    /// Delivers the pending document from storage.
    FinishLoad(Box<LoadedDocument>),
    /// Cancels any pending document, and shows this error.
    AbortOpen(String),
    /// Opens an empty graph with the drawing tool.
    NewDrawing,
    /// Replaces the document, as one undo step.
    SetDocument(Box<Document>),
    /// Parses the text of the field with this key: `graph` or a setting.
    SetField(String, String),
    /// Parses a setting from a slider. Consecutive values are one undo step.
    SlideField(String, String),
    /// Sets a protocol, which need not have a name.
    SetProtocol(ProtocolKind),
    /// Applies the graph editor's changes. Consecutive ones with the same group name are one undo step.
    ApplyEditorChanges(Vec<EditorChange>, Option<&'static str>),
    /// Makes the next change a new undo step.
    EndUndoGroup,
    /// Shows a view.
    ShowTab(Tab),
    /// Opens a protocol's source in the Protocol view, which acknowledges it with `None`.
    OpenProtocolSource(Option<String>),
    /// Sets the fields of the Experiment view.
    SetExperiment(BTreeMap<String, String>),
    /// Sets one field of the Experiment view. Empty text restores its default.
    SetExperimentField(&'static str, String),
    /// Runs the experiment, or with `false` records that the user has cancelled it.
    RequestExperiment(bool),
    /// Shows a trial of the experiment on this document in the Watch view.
    OpenTrial(Box<Document>, Box<Replay>),
    /// Sets the option of the Check view that has this key in a link.
    SetCheckField(&'static str, String),
    /// Shows this start in the Watch view, paused at step 0 and without events, as one undo step.
    WatchStart(Start),
    /// Plays a forced schedule of these events and this many steps.
    StartDemonstration(Vec<Event>, u128),
    /// Removes a forced schedule, and restores what it replaced.
    EndDemonstration,
    /// Plays a scenario in which leaders fall.
    ApplyFallPlan(Box<FallPlan>),
    /// Records whether a protocol can start with the scenario.
    SetProtocolCheck(ProtocolCheck),
    /// Changes the import of a file.
    Import(ImportAction),
    /// Restores the previous document.
    Undo,
    /// Restores the document that the last undo replaced.
    Redo,
    /// Plays or pauses.
    SetPlaying(bool),
    /// Plays if the run is paused, and pauses it otherwise.
    TogglePlaying,
    /// Pauses, and takes one step.
    Step,
    /// Pauses, and seeks to the target, or with `None` cancels the seek.
    Seek(Option<SeekTarget>),
    /// Records the step at which the paused run is idle.
    SetPausedStep(u128),
    /// Replaces the scenario's events, as one undo step.
    SetEvents(Vec<Event>),
    /// Adds events after the others of their step, as one undo step.
    AddEvents(Vec<Event>),
    /// Hides the caption of the example.
    DismissExample,
    /// Starts the run again from step 0.
    Restart,
    /// Sets the playback speed.
    SetSpeed(Speed),
    /// Enables or disables the skipping of quiet steps.
    SetSkipping(bool),
    /// Records why the run cannot start.
    SetRunError(ScenarioError),
    /// Sets the lower and the upper bound on the graph's diameter.
    SetDiameterBounds(Bounds<u32>),
    /// Sets the list of stored documents.
    SetStoredDrawings(StoredDrawings),
    /// Records whether the browser has granted persistent storage.
    SetStoragePersistent(bool),
    /// Sends a request to a worker.
    SendRequest(WorkerRequest),
    /// Replaces the notice, and dismisses the errors that belong to no field.
    SetNotice(Option<Notice>),
    /// Selects a tool of the graph editor.
    SetTool(Tool),
    /// Opens or closes a panel.
    ShowPanel(Panel, bool),
    /// Makes the charts' step axis logarithmic or linear.
    SetLogarithmic(bool),
    /// Shows times as parallel time or as steps.
    SetParallelTime(bool),
    /// Colours agents by the variable with this name. The empty name restores the default.
    SetColour(String),
    /// Opens the space-time diagram with the variable that has this name, or with `None` closes it.
    SetDiagramVariable(Option<String>),
    /// Sets the number of steps across the space-time diagram. `None` restores the default.
    SetWindowLength(Option<u64>),
    /// Shows the bands of the predicates in this mask.
    WatchPredicates(u32),
    /// Sets the light or the dark palette.
    SetPalette(&'static Palette),
}

impl Action {
    /// Returns whether it would change more of the scenario than a setting, or leave the Watch view.
    pub(super) fn needs_full_page(&self) -> bool {
        matches!(
            self,
            Self::Open(_)
                | Self::Import(_)
                | Self::NewDrawing
                | Self::SetEvents(_)
                | Self::AddEvents(_)
                | Self::EndDemonstration
                | Self::Undo
                | Self::Redo
                | Self::SetTool(_)
                | Self::ShowTab(_)
                | Self::WatchStart(_)
                | Self::OpenProtocolSource(_)
        )
    }

    /// Returns the action that sets the field `key` to `text`.
    pub fn set_field(key: impl Into<String>, text: impl ToString) -> Self {
        Self::SetField(key.into(), text.to_string())
    }

    /// Returns the action that shows `text` as information.
    pub fn show_info(text: impl ToString) -> Self {
        Self::SetNotice(Some(Notice::from_info(text)))
    }

    /// Returns the action that shows `text` as an error.
    pub fn show_error(text: impl ToString) -> Self {
        Self::SetNotice(Some(Notice::from_error(text)))
    }
}

/// A request for one of the page's permanent workers.
#[derive(Debug)]
pub enum WorkerRequest {
    /// For the simulation worker.
    Simulation(SimulationRequest),
    /// For the graph worker.
    Graph(GraphRequest),
    /// For the file worker.
    File(FileRequest),
}

impl From<StorageRequest> for WorkerRequest {
    fn from(request: StorageRequest) -> Self {
        Self::Graph(GraphRequest::Storage(request))
    }
}
