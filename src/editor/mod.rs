//! The graph editor, independent of the browser.
//!
//! A `GraphDocument` is one immutable version of a graph with its node positions. `EditorState` displays a
//! document, handles pointer input and commands, and queues an `EditorChange` for each result. The application
//! applies those changes and keeps earlier versions in an `UndoStack`.

mod camera;
mod command;
mod document;
mod edge_text;
mod edits;
mod gesture;
mod hit_test;
mod keyboard_selection;
mod name_matching;
mod pointer_input;
mod selection;
mod shared;
mod state;
mod storage;
mod undo_stack;

pub use camera::Camera;
pub use command::Command;
pub use document::{GraphDocument, Placement};
pub use gesture::{Gesture, Pointer};
pub use selection::Selection;
pub use shared::Shared;
pub use state::{EditorChange, EditorState, Tool};
pub use undo_stack::UndoStack;
