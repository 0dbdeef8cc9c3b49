//! The editor's mutable state: the displayed document, its running layout, the camera and the selection.

use std::sync::Arc;

use super::camera::Camera;
use super::document::{GraphDocument, Placement};
use super::gesture::Gesture;
use super::selection::Selection;
use super::shared::Shared;
use crate::graph::{Agent, GraphError, Point};
use crate::layout::Layout;
use crate::scenario::Frame;

/// The active tool, which determines what a drag does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    /// Dragging an agent moves it and its neighbours follow. Dragging the background pans.
    #[default]
    Move,
    /// Dragging an agent moves only it or the selection. Dragging the background selects a rectangle.
    Select,
    /// Dragging from an agent adds an edge. Clicking the background adds an agent.
    Draw,
}

/// A result of user input or of the layout, which the application applies to its own state.
#[derive(Clone, Debug, PartialEq)]
pub enum EditorChange {
    /// The selection changed to this value.
    Selected(Shared<Selection>),
    /// An edit produced this document. It is one undo step.
    Edited(Box<GraphDocument>),
    /// The layout finished. This is not an undo step.
    Settled {
        /// The document's previous placement.
        from: Placement,
        /// The final positions.
        to: Placement,
    },
    /// An edit failed with this error message.
    Rejected(String),
}

/// The interactive view of one graph document. Input methods queue their results for [`Self::take_changes`].
pub struct EditorState {
    pub(super) document: GraphDocument,
    /// The agents' positions while `layout` is `None`. Empty until a worker's layout sends its first result.
    pub(super) static_positions: Shared<Vec<Point>>,
    /// The layout that runs on this thread, if any.
    pub(super) layout: Option<Layout>,
    pub(super) selection: Shared<Selection>,
    pub(super) camera: Camera,
    /// Whether the camera is refitted to the graph whenever positions change. Manual panning turns this off.
    pub(super) is_auto_fitting: bool,
    /// The visible rectangle that a link requested. It is reapplied on resize until the camera is moved.
    requested_frame: Option<Frame>,
    pub(super) gesture: Gesture,
    pub(super) hovered_agent: Option<Agent>,
    pub(super) tool: Tool,
    /// Whether input can only move the camera and select.
    pub(super) is_read_only: bool,
    /// The agent among whose edges the selection last moved by a command.
    pub(super) edge_anchor: Option<Agent>,
    pub(super) pending_changes: Vec<EditorChange>,
    /// The versions before each of the latest edits, while those are all edits of the edge list. Oldest first.
    pub(super) typed_versions: Vec<GraphDocument>,
    /// Incremented whenever agents move or are replaced.
    version: u64,
}

impl EditorState {
    /// Creates an editor for `document`, and starts its layout if it needs one on this thread.
    pub fn new(document: GraphDocument) -> Self {
        let mut editor = Self {
            document,
            static_positions: Shared::default(),
            layout: None,
            selection: Shared::default(),
            camera: Camera::default(),
            is_auto_fitting: true,
            requested_frame: None,
            gesture: Gesture::Idle,
            hovered_agent: None,
            tool: Tool::default(),
            is_read_only: false,
            edge_anchor: None,
            pending_changes: Vec::new(),
            typed_versions: Vec::new(),
            version: 0,
        };
        editor.reset_positions();
        editor
    }

    /// Returns a copy with the current positions and camera, and no layout, selection or gesture.
    pub fn create_snapshot(&self) -> Self {
        let placement = Placement::Settled(self.positions().to_vec().into());
        Self { camera: self.camera, ..Self::new(GraphDocument { placement, ..self.document.clone() }) }
    }

    /// Displays `document`, for example after an undo or when a file is opened.
    pub fn set_document(&mut self, document: &GraphDocument) {
        let previous = std::mem::replace(&mut self.document, document.clone());
        self.is_auto_fitting |= previous.key != document.key;
        if previous.population != document.population || previous.placement != document.placement {
            self.typed_versions.clear();
        }
        if previous.population != document.population {
            self.clear_selection();
            self.hovered_agent = None;
        } else if previous.placement == document.placement {
            return;
        }
        self.gesture = Gesture::Idle;
        self.reset_positions();
    }

    /// Restores the document's positions, and starts its layout if it needs one on this thread.
    fn reset_positions(&mut self) {
        let placement = &self.document.placement;
        self.static_positions = placement.positions().cloned().unwrap_or_default();
        let needs_local_layout = !placement.is_settled() && !self.is_waiting_for_layout();
        self.layout = needs_local_layout.then(|| self.document.start_layout());
        self.invalidate_view();
    }

    /// Displays `positions` from a worker's layout. `is_settled` says whether they are final.
    pub fn receive_positions(&mut self, positions: Vec<Point>, is_settled: bool) {
        self.static_positions = positions.into();
        self.invalidate_view();
        if is_settled {
            self.settle_layout();
        }
    }

    /// Returns whether a worker is computing the positions. Agents cannot be added or moved until it finishes.
    pub(super) fn is_waiting_for_layout(&self) -> bool {
        self.document.needs_worker_layout()
    }

    /// Advances the layout by one frame if `is_animated` or during a drag, and otherwise to its end.
    /// Returns whether another call is needed.
    pub fn advance_layout(&mut self, is_animated: bool) -> bool {
        let is_dragging = matches!(self.gesture, Gesture::DragAgents { .. });
        let Some(layout) = &mut self.layout else { return false };
        if !layout.is_settled() {
            if is_animated || is_dragging {
                layout.tick();
            } else {
                layout.advance(u64::MAX);
            }
            self.invalidate_view();
            return true;
        }
        if !is_dragging {
            self.settle_layout();
        }
        false
    }

    /// Stops the layout, stores the current positions in the document as final, and queues the change.
    pub(super) fn settle_layout(&mut self) {
        if let Some(layout) = self.layout.take() {
            self.static_positions = layout.positions().to_vec().into();
        }
        let to = Placement::Settled(self.static_positions.clone());
        let from = std::mem::replace(&mut self.document.placement, to.clone());
        if from != to {
            self.pending_changes.push(EditorChange::Settled { from, to });
        }
    }

    /// Returns the running layout, after creating one at the current positions if there is none.
    pub(super) fn get_or_resume_layout(&mut self) -> &mut Layout {
        self.layout.get_or_insert_with(|| self.document.resume_layout(&self.static_positions))
    }

    /// Moves each agent of `targets` to its world position, and no other agent. No layout may be running.
    pub(super) fn set_agent_positions(&mut self, targets: &[(Agent, Point)]) {
        let positions = Arc::make_mut(&mut self.static_positions.0);
        for &(agent, position) in targets {
            positions[agent as usize] = position;
        }
    }

    /// Increments the version and, while auto-fitting, refits the camera. Call it after positions change.
    pub(super) fn invalidate_view(&mut self) {
        self.version += 1;
        if self.is_auto_fitting {
            let mut camera = self.camera;
            camera.fit_points(self.positions(), !self.is_read_only);
            self.camera = camera;
            self.requested_frame = None;
        }
    }

    /// Displays the edited document and queues it as an undo step, or queues the error. Returns `result.is_ok()`.
    pub(super) fn commit_edit(&mut self, result: Result<GraphDocument, GraphError>) -> bool {
        match result {
            Ok(document) => {
                if document.graph().node_count() < self.document.graph().node_count() {
                    self.clear_selection();
                    self.hovered_agent = None;
                }
                self.pending_changes.push(EditorChange::Edited(Box::new(document.clone())));
                self.is_auto_fitting = !document.placement.is_settled();
                self.document = document;
                self.typed_versions.clear();
                self.reset_positions();
                true
            }
            Err(error) => {
                self.pending_changes.push(EditorChange::Rejected(error.to_string()));
                false
            }
        }
    }

    /// Stores the current positions in the document as a manual layout, and queues it as an undo step.
    pub(super) fn commit_positions(&mut self) {
        self.static_positions = self.positions().to_vec().into();
        self.document.placement = Placement::Settled(self.static_positions.clone());
        self.document.has_manual_layout = true;
        self.typed_versions.clear();
        self.pending_changes.push(EditorChange::Edited(Box::new(self.document.clone())));
    }

    /// Replaces the selection, and queues the change if `selection` differs from it.
    pub(super) fn set_selection(&mut self, selection: Selection) {
        if *self.selection != selection {
            self.selection = selection.into();
            self.pending_changes.push(EditorChange::Selected(self.selection.clone()));
        }
    }

    /// Deselects all agents and edges.
    pub(super) fn clear_selection(&mut self) {
        self.set_selection(Selection::default());
    }

    /// Cancels the gesture and reverts its effect on positions and selection. Returns whether there was one.
    pub fn cancel_gesture(&mut self) -> bool {
        self.hovered_agent = None;
        match std::mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Idle => return false,
            Gesture::DragAgents { .. } => self.reset_positions(),
            Gesture::SelectRectangle { base_selection, .. } => {
                self.set_selection(Selection::clone(&base_selection))
            }
            _ => {}
        }
        true
    }

    /// Removes and returns the queued changes, oldest first.
    pub fn take_changes(&mut self) -> Vec<EditorChange> {
        std::mem::take(&mut self.pending_changes)
    }

    /// Sets the viewport's width and height to `size_in_pixels`.
    pub fn resize_viewport(&mut self, size_in_pixels: Point) {
        self.camera.viewport_size = size_in_pixels;
        if let Some(frame) = self.requested_frame {
            self.camera.set_frame(frame);
        }
        self.invalidate_view();
    }

    /// Returns the visible world rectangle as `[centre_x, centre_y, width, height]`, or `None` while auto-fitting.
    pub fn get_manual_frame(&self) -> Option<Frame> {
        (!self.is_auto_fitting).then(|| self.camera.get_frame())
    }

    /// Applies a link's view: shows the rectangle `frame`, or else the whole graph, and selects `agent` if it exists.
    pub fn restore_view(&mut self, frame: Option<Frame>, agent: Option<Agent>) {
        self.is_auto_fitting = frame.is_none();
        self.requested_frame = frame;
        self.resize_viewport(self.camera.viewport_size);
        let node_count = self.document.graph().node_count();
        self.set_selection(Selection::from_agents(agent.filter(|&agent| agent < node_count)));
    }

    /// Activates `tool`. A change of tool cancels the gesture.
    pub fn set_tool(&mut self, tool: Tool) {
        if self.tool != tool {
            self.tool = tool;
            self.cancel_gesture();
        }
    }

    /// Permits or forbids edits. A read-only editor has no toolbar above the graph.
    pub fn set_read_only(&mut self, is_read_only: bool) {
        if self.is_read_only != is_read_only {
            self.is_read_only = is_read_only;
            self.cancel_gesture();
            self.invalidate_view();
        }
    }

    /// Returns whether edits are forbidden.
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// Zooms by `zoom_factor`, pans so that the point at pixel `from` moves to pixel `to`, and ends auto-fitting.
    pub fn pan_and_zoom(&mut self, from: Point, to: Point, zoom_factor: f32) {
        self.is_auto_fitting = false;
        self.requested_frame = None;
        self.camera.pan_and_zoom(from, to, zoom_factor);
    }

    /// Returns each agent's current world position. Empty until a worker's layout sends its first result.
    pub fn positions(&self) -> &[Point] {
        self.layout.as_ref().map_or(&self.static_positions, Layout::positions)
    }

    /// Returns the displayed document.
    pub fn document(&self) -> &GraphDocument {
        &self.document
    }

    /// Returns the selected agents and edges.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Returns the current transform from world to screen coordinates.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Returns the gesture in progress.
    pub fn gesture(&self) -> &Gesture {
        &self.gesture
    }

    /// Returns the active tool.
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// Returns the agent under the pointer.
    pub fn hovered_agent(&self) -> Option<Agent> {
        self.hovered_agent
    }

    /// Returns a counter that increases whenever agents move or are replaced, for use in a render cache's key.
    pub fn version(&self) -> u64 {
        self.version
    }
}
