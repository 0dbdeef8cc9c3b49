//! Pointer samples, and the states of the gesture state machine.

use super::selection::Selection;
use super::shared::Shared;
use crate::graph::{Agent, Point};

/// The hit and drag tolerance of a touch, in pixels.
const TOUCH_TOLERANCE: f32 = 12.0;
/// The hit and drag tolerance of a mouse or pen, in pixels.
const MOUSE_TOLERANCE: f32 = 5.0;

/// The state of a mouse, pen or touch in one pointer event.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    /// The event's `pointerId`, which distinguishes simultaneous touches.
    pub id: i32,
    /// The position in screen coordinates.
    pub position: Point,
    /// Whether the Shift key is down.
    pub is_shift_down: bool,
    /// Whether the pointer is a touch.
    pub is_touch: bool,
    /// Whether the button pans with any tool: the middle or the right one, or the left with Ctrl.
    pub is_pan_button: bool,
}

impl Pointer {
    /// Returns by how many pixels the pointer may miss a target, or move before a press becomes a drag.
    pub(super) fn get_tolerance(self) -> f32 {
        if self.is_touch { TOUCH_TOLERANCE } else { MOUSE_TOLERANCE }
    }
}

/// The pointer gesture in progress.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// No gesture is in progress.
    Idle,
    /// The pointer is down and has not moved beyond its tolerance.
    Press {
        /// The pointer when it went down.
        start: Pointer,
        /// The agent under `start`.
        agent: Option<Agent>,
        /// The agent of the first click, if this press is the second click that draws an edge.
        edge_source: Option<Agent>,
    },
    /// One pointer pans the camera.
    Pan {
        /// The latest pointer sample.
        last: Pointer,
    },
    /// Two pointers pan and zoom the camera.
    Pinch {
        /// The latest sample of each pointer.
        pointers: [Pointer; 2],
    },
    /// The pointer drags agents.
    DragAgents {
        /// The latest pointer sample.
        last: Pointer,
        /// Each dragged agent with its offset from the pointer in world units.
        offsets: Vec<(Agent, Point)>,
    },
    /// The pointer drags a selection rectangle.
    SelectRectangle {
        /// The fixed corner, in screen coordinates.
        start: Point,
        /// The latest pointer sample, which is the opposite corner.
        last: Pointer,
        /// The selection that the agents in the rectangle are added to.
        base_selection: Shared<Selection>,
    },
    /// An edge is being drawn, by a drag or by two clicks.
    DrawEdge {
        /// The agent at which the edge starts.
        from: Agent,
        /// The latest pointer sample.
        last: Pointer,
        /// `true` during a drag, `false` between two clicks.
        is_down: bool,
    },
}

impl Gesture {
    /// Returns the pointer that is down, if there is exactly one.
    pub(super) fn get_active_pointer(&self) -> Option<Pointer> {
        match *self {
            Self::Press { start: pointer, .. }
            | Self::Pan { last: pointer }
            | Self::DragAgents { last: pointer, .. }
            | Self::SelectRectangle { last: pointer, .. }
            | Self::DrawEdge { last: pointer, is_down: true, .. } => Some(pointer),
            _ => None,
        }
    }

    /// Returns whether the gesture's single active pointer is a different one from `pointer`.
    pub(super) fn has_other_pointer(&self, pointer: Pointer) -> bool {
        self.get_active_pointer().is_some_and(|active| active.id != pointer.id)
    }
}
