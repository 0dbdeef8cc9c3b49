//! Owns the graph editor and paints it. Frames and drags go through here, and cause no Yew render.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use web_sys::{HtmlCanvasElement, MediaQueryList};
use yew::Callback;

use super::export::CapturedFrame;
use super::highlight::FailureSiteHighlight;
use super::painter::{CanvasLayers, Painter};
use crate::app_state::{Action, AppState, EditorLink};
use crate::editor::{Command, EditorState};
use crate::graph::{Agent, Pair};
use crate::platform::browser::{FrameScheduler, match_media};
use crate::render::Palette;
use crate::scenario::Frame;
use crate::simulation::Speed;
use crate::ui::snapshot_store::SnapshotStore;

/// With reduced motion, interactions are marked only up to this many steps per second.
const MAX_REDUCED_MOTION_RATE: f64 = 2.0;

/// What the controller sends to the root component.
pub enum EditorMessage {
    /// The root is to execute this command, in order with the actions that were dispatched before it.
    Command(Command),
    /// The editor has changes for [`GraphController::take_action`].
    Changed,
}

/// A shared handle to the graph editor and the canvases that show it.
#[derive(Clone)]
pub struct GraphController(Rc<ControllerState>);

struct ControllerState {
    link: RefCell<EditorLink>,
    painter: RefCell<Painter>,
    highlight: RefCell<FailureSiteHighlight>,
    palette: Cell<&'static Palette>,
    /// Whether the run is playing at more than [`MAX_REDUCED_MOTION_RATE`].
    is_playing_fast: Cell<bool>,
    reduced_motion: MediaQueryList,
    snapshots: SnapshotStore,
    send: Callback<EditorMessage>,
    next_frame: FrameScheduler,
}

impl GraphController {
    /// Creates an editor for the graph of `state`. It paints the agents' styles from `snapshots`, and
    /// reports its edits to `send`.
    pub fn new(state: &AppState, snapshots: SnapshotStore, send: Callback<EditorMessage>) -> Self {
        Self(Rc::new(ControllerState {
            link: RefCell::new(EditorLink::new(state)),
            painter: RefCell::default(),
            highlight: RefCell::default(),
            palette: Cell::new(state.palette),
            is_playing_fast: Cell::new(false),
            reduced_motion: match_media("(prefers-reduced-motion: reduce)"),
            snapshots,
            send,
            next_frame: FrameScheduler::default(),
        }))
    }

    /// Updates the editor after the application state has changed from `previous` to `state`.
    pub fn sync(&self, previous: &AppState, state: &AppState) {
        let is_playing_fast = state.is_playing
            && !matches!(state.get_playback().speed, Speed::Rate(..=MAX_REDUCED_MOTION_RATE));
        self.0.is_playing_fast.set(is_playing_fast);
        self.0.palette.set(state.palette);
        self.0.link.borrow_mut().sync_state(previous, state);
        self.request_repaint();
    }

    /// Queues `command` for the editor.
    pub fn run_command(&self, command: Command) {
        self.0.send.emit(EditorMessage::Command(command));
    }

    /// Executes `command` now. Only the root component calls this, which then takes the changes.
    pub fn execute_command(&self, command: Command) {
        self.0.link.borrow_mut().execute_command(command);
        self.request_repaint();
    }

    /// Removes and returns the editor's oldest change.
    pub fn take_action(&self) -> Option<Action> {
        self.0.link.borrow_mut().take_action()
    }

    /// Returns the visible rectangle, unless the camera fits the graph.
    pub fn get_manual_frame(&self) -> Option<Frame> {
        self.0.link.borrow().editor().get_manual_frame()
    }

    /// Calls `operation` on the editor, reports the changes that it made, and requests a repaint.
    pub fn with_editor<T>(&self, operation: impl FnOnce(&mut EditorState) -> T) -> T {
        self.with_editor_in_group(None, operation)
    }

    /// Like `with_editor`, but consecutive changes with the same `undo_group` form one undo step.
    pub fn with_editor_in_group<T>(
        &self,
        undo_group: Option<&'static str>,
        operation: impl FnOnce(&mut EditorState) -> T,
    ) -> T {
        let result = self.0.link.borrow_mut().with_editor(undo_group, operation);
        self.announce_changes();
        self.request_repaint();
        result
    }

    fn announce_changes(&self) {
        if self.0.link.borrow().has_pending_actions() {
            self.0.send.emit(EditorMessage::Changed);
        }
    }

    /// Paints every layer anew, after a canvas has lost its pixels.
    pub fn repaint_all(&self) {
        self.0.painter.borrow_mut().invalidate();
        self.request_repaint();
    }

    /// Sets the canvases on which the graph is painted.
    pub fn attach_canvases(&self, canvases: CanvasLayers) {
        self.0.painter.borrow_mut().canvases = Some(canvases);
    }

    /// Sets the canvas on which [`Self::highlight_agents`] paints.
    pub fn attach_highlight_canvas(&self, canvas: Option<HtmlCanvasElement>) {
        self.0.highlight.borrow_mut().canvas = canvas;
    }

    /// Highlights `agents`, instead of those that were highlighted before.
    pub fn highlight_agents(&self, agents: Vec<Agent>) {
        self.0.highlight.borrow_mut().agents = agents;
        self.request_repaint();
    }

    /// Schedules a repaint for the next animation frame.
    pub fn request_repaint(&self) {
        let controller = self.clone();
        self.0.next_frame.request(move || controller.paint());
    }

    /// Returns the arc of the last interaction, unless it was a disabled arc, whose endpoints are equal.
    fn get_last_arc(&self) -> Option<Pair> {
        let [initiator, responder] = self.0.snapshots.get_latest().status?.last_interaction.as_ref()?.arc;
        (initiator != responder).then_some([initiator, responder])
    }

    /// Finishes any layout animation, and returns a copy of the current frame for export.
    pub fn capture_frame(&self) -> CapturedFrame {
        let editor = self.with_editor(|editor| {
            while editor.advance_layout(false) {}
            editor.create_snapshot()
        });
        CapturedFrame::new(editor, self.0.snapshots.get_latest().styles, self.get_last_arc())
    }

    /// Paints one frame, and requests another while the layout is animating or painting is incomplete.
    fn paint(&self) {
        let state = &self.0;
        let palette = state.palette.get();
        let styles = state.snapshots.get_latest().styles;
        let reduces_motion = state.reduced_motion.matches();
        let marked_arc =
            if reduces_motion && state.is_playing_fast.get() { None } else { self.get_last_arc() };
        let is_animating =
            state.link.borrow_mut().with_editor(None, |editor| editor.advance_layout(!reduces_motion));
        let is_complete =
            state.painter.borrow_mut().paint(state.link.borrow().editor(), styles, marked_arc, palette);
        state.highlight.borrow().paint(state.link.borrow().editor(), palette);
        self.announce_changes();
        if is_animating || !is_complete {
            self.request_repaint();
        }
    }
}
