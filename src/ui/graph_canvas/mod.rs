//! Connects the graph editor to its canvases. It has no components, so the context can hold its controller.

mod controller;
mod draw;
mod export;
mod highlight;
mod painter;

pub use controller::{EditorMessage, GraphController};
pub use painter::CanvasLayers;
