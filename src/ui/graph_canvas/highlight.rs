//! Highlights the estimate's failure site with translucent discs behind its agents, on a separate canvas.

use std::f64::consts::TAU;

use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::editor::EditorState;
use crate::graph::Agent;
use crate::render::Palette;

/// Canvas pixels for each CSS pixel.
const PIXEL_RATIO: f64 = 2.0;
/// A disc's radius, as a multiple of an agent's.
const RADIUS_FACTOR: f32 = 1.9;
/// Smaller agents are highlighted as if they had this radius, in CSS pixels.
const MIN_AGENT_RADIUS: f32 = 2.0;
/// The discs' alpha, as the last two digits of a hexadecimal CSS colour.
const ALPHA_HEX: &str = "48";

/// The highlight layer of the graph view.
#[derive(Default)]
pub struct FailureSiteHighlight {
    /// The layer's canvas, or `None` before it is mounted.
    pub canvas: Option<HtmlCanvasElement>,
    /// The agents to highlight.
    pub agents: Vec<Agent>,
}

impl FailureSiteHighlight {
    /// Repaints the layer with the positions and the camera of `editor`.
    pub fn paint(&self, editor: &EditorState, palette: &Palette) {
        let Some(canvas) = &self.canvas else { return };
        if canvas.width() == 0 && self.agents.is_empty() {
            return;
        }
        // Setting the size clears the canvas, and a size of zero releases its memory.
        let pixel_ratio = if self.agents.is_empty() { 0.0 } else { PIXEL_RATIO };
        canvas.set_width((f64::from(canvas.client_width()) * pixel_ratio) as u32);
        canvas.set_height((f64::from(canvas.client_height()) * pixel_ratio) as u32);
        let Ok(Some(context)) = canvas.get_context("2d") else { return };
        let context: CanvasRenderingContext2d = context.unchecked_into();
        let camera = editor.camera();
        let radius = pixel_ratio * f64::from(RADIUS_FACTOR * camera.get_agent_radius().max(MIN_AGENT_RADIUS));
        for &position in self.agents.iter().filter_map(|&agent| editor.positions().get(agent as usize)) {
            let [x, y] = camera.to_screen(position).map(|coordinate| pixel_ratio * f64::from(coordinate));
            context.move_to(x + radius, y);
            context.arc(x, y, radius, 0.0, TAU).ok();
        }
        context.set_fill_style_str(&format!("{}{ALPHA_HEX}", palette.warning));
        context.fill();
    }
}
