//! The fields of the page's state.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::import::ImportState;
use super::notice::Notice;
use super::pending::PendingOpen;
use super::storage_client::StoredDrawings;
use super::trial::OpenTrial;
use crate::editor::{GraphDocument, Selection, Shared, Tool, UndoStack};
use crate::graph::Population;
use crate::protocol::ProtocolKind;
use crate::render::{LIGHT, Palette};
use crate::scenario::{CheckSetup, Example, ObservableSetup, ScenarioError, Settings, Tab, View};
use crate::service::simulation::ProtocolCheck;
use crate::simulation::Speed;
use crate::statistics::Bounds;
use crate::storage::{Document, RequestId, SaveCause};

/// A part of the Watch view that can be opened and closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Panel {
    /// The graph as editable text.
    EdgeList,
    /// The event log, in place of the pseudocode.
    EventLog,
    /// The details of the estimate.
    Estimate,
}

/// A bundled example, with the scenario that its description is about.
#[derive(Debug)]
pub(super) struct OpenExample {
    pub example: &'static Example,
    pub document: Document,
}

/// Everything that the page shows, apart from the run's snapshots and the camera. Large parts are shared, so a clone
/// is cheap.
#[derive(Clone, Debug)]
pub struct AppState {
    /// The graph and its settings.
    pub document: Document,
    /// The documents that undo and redo restore.
    pub undo_stack: UndoStack<Document>,
    /// Whether the first document has opened, or has failed to.
    pub is_ready: bool,
    /// The document that has been requested.
    pub pending_open: Option<PendingOpen>,
    /// Whether the page has yet to open what its URL names.
    pub is_navigating: bool,
    /// Whether the last navigation ended on what the URL names, or on its error. An edit can cancel it first.
    pub has_followed_url: bool,
    /// Why the last action calls for a save of the document, if it does.
    pub(super) save_cause: Option<SaveCause>,
    /// The source of a received protocol that the last action replaced. The page stores it as a draft.
    pub displaced_source: Option<String>,
    /// The protocol that came with the document as a source, which the user may have no other copy of.
    pub(super) received_protocol: Option<ProtocolKind>,
    /// Incrementing it scrolls the graph into view.
    pub reveal_count: u32,
    /// The view of the last link. Each link makes a new value, which compares unequal to the one before.
    pub linked_view: Shared<View>,
    /// The view that is shown.
    pub tab: Tab,
    /// The fields of the Experiment view, by their keys in a link.
    pub experiment: BTreeMap<String, String>,
    /// Incrementing it makes the Experiment view run its experiment.
    pub experiment_run_id: RequestId,
    /// Whether the experiment has been run, and not cancelled since.
    pub(super) is_experiment_requested: bool,
    /// The options of the Check view.
    pub check: CheckSetup,
    /// The trial that the Watch view shows.
    pub(super) trial: Option<Shared<OpenTrial>>,
    /// The latest check of the source in the Protocol view.
    pub protocol_check: Option<ProtocolCheck>,
    /// A protocol's source that the Protocol view has yet to open.
    pub pending_protocol_source: Option<String>,
    /// The bundled example that is open.
    pub(super) example: Option<Shared<OpenExample>>,
    /// Identifies the run. Incrementing it starts a new one.
    pub run_id: RequestId,
    /// The step that the run opens at, or is paused at.
    pub paused_step: Option<u128>,
    /// The step that the run seeks to before it plays.
    pub(super) resumed_step: Option<u128>,
    /// Whether the user wants the run to play.
    pub is_playing: bool,
    /// The playback speed. With `None` it follows from the size of the graph.
    pub speed: Option<Speed>,
    /// Whether quiet steps may be skipped.
    pub allows_skipping: bool,
    /// Whether the page has the reduced layout for an iframe.
    pub is_embedded: bool,
    /// The invalid values from fields or from a link, each as it was written.
    pub rejected_inputs: Vec<(String, ScenarioError)>,
    /// Why the run cannot start.
    pub run_error: Option<ScenarioError>,
    /// The message for the user.
    pub notice: Option<Notice>,
    /// The lower and the upper bound on the graph's diameter.
    pub diameter_bounds: Bounds<u32>,
    /// The stored documents.
    pub stored: Shared<StoredDrawings>,
    /// Whether the browser keeps the stored documents until the user removes them, once that is known.
    pub is_storage_persistent: Option<bool>,
    /// The last graph file, and its import dialog.
    pub import: ImportState,
    /// The tool of the graph editor.
    pub tool: Tool,
    /// The selection of the graph editor.
    pub selection: Shared<Selection>,
    /// The panels that are open.
    pub open_panels: BTreeSet<Panel>,
    /// Whether the charts' step axis is logarithmic. With `None` the run decides.
    pub is_logarithmic: Option<bool>,
    /// Whether times are shown as parallel time, not as steps.
    pub shows_parallel_time: bool,
    /// The name of the variable that colours the agents.
    pub colour_variable: Option<String>,
    /// The space-time diagram and the predicates that are shown.
    pub observables: ObservableSetup,
    /// The light or the dark palette.
    pub palette: &'static Palette,
    /// The source of document keys and request IDs.
    pub(super) generate_key: fn() -> u64,
}

impl AppState {
    /// Creates the state before the first navigation. `generate_key` must return a new random value at each call.
    pub fn new(generate_key: fn() -> u64) -> Self {
        Self {
            document: Document {
                drawing: create_empty_drawing(generate_key()),
                settings: Settings::default(),
            },
            undo_stack: UndoStack::default(),
            is_ready: false,
            pending_open: None,
            is_navigating: true,
            has_followed_url: false,
            save_cause: None,
            displaced_source: None,
            received_protocol: None,
            reveal_count: 0,
            linked_view: Shared::default(),
            tab: Tab::Watch,
            experiment: BTreeMap::new(),
            experiment_run_id: 0,
            is_experiment_requested: false,
            check: CheckSetup::default(),
            trial: None,
            protocol_check: None,
            pending_protocol_source: None,
            example: None,
            run_id: 0,
            paused_step: None,
            resumed_step: None,
            is_playing: true,
            speed: None,
            allows_skipping: true,
            is_embedded: false,
            rejected_inputs: Vec::new(),
            run_error: None,
            notice: None,
            diameter_bounds: Bounds::default(),
            stored: Shared::default(),
            is_storage_persistent: None,
            import: ImportState::default(),
            tool: Tool::Move,
            selection: Shared::default(),
            open_panels: BTreeSet::new(),
            is_logarithmic: None,
            shows_parallel_time: false,
            colour_variable: None,
            observables: ObservableSetup::default(),
            palette: &LIGHT,
            generate_key,
        }
    }
}

/// Returns an untitled graph with no agents.
pub(super) fn create_empty_drawing(key: u64) -> GraphDocument {
    GraphDocument::new(key, String::new(), Population::default())
}
