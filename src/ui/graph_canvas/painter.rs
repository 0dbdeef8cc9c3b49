//! Paints the graph incrementally on two canvases: the edges, which seldom change, and the agents above.
//!
//! A layer with few visible elements is drawn as vector shapes. One with many is rasterized over several frames.

use web_sys::HtmlCanvasElement;

use super::draw::DrawTarget;
use crate::editor::{Camera, EditorState, Shared};
use crate::graph::{Agent, Pair};
use crate::platform::browser::window;
use crate::protocol::AgentStyle;
use crate::render::{DisplayList, Palette, Raster, Scene};

/// The maximum number of canvas pixels for each CSS pixel, which limits the cost of rasterizing.
const MAX_PIXEL_RATIO: f32 = 2.5;

/// The two canvases of the graph.
pub struct CanvasLayers {
    /// The lower canvas.
    pub edges: HtmlCanvasElement,
    /// The upper canvas.
    pub agents: HtmlCanvasElement,
}

/// Caches what was last painted, so that a frame repaints only the layers that changed.
#[derive(Default)]
pub struct Painter {
    /// The canvases, or `None` before they are mounted.
    pub canvases: Option<CanvasLayers>,
    view_key: Option<ViewKey>,
    styles: Shared<Vec<AgentStyle>>,
    /// The highlighted leaders of `styles`.
    leaders: Vec<Agent>,
    /// The visible agents if they are drawn as vector glyphs, or `None` if they are rasterized.
    glyph_agents: Option<Vec<Agent>>,
    edge_layer: RasterLayer,
    agent_layer: RasterLayer,
    /// The shapes that are on the upper canvas.
    foreground: DisplayList,
}

/// Everything that determines screen positions and colours. A change invalidates both layers.
#[derive(Clone, Copy, PartialEq)]
struct ViewKey {
    editor_version: u64,
    camera: Camera,
    pixel_ratio: f32,
    palette: &'static Palette,
}

/// A raster that is filled over several frames.
#[derive(Default)]
struct RasterLayer {
    raster: Raster,
    is_pending: bool,
}

impl RasterLayer {
    /// Clears the raster, and gives it `size` pixels if `is_used` and none otherwise.
    fn reset(&mut self, is_used: bool, size: [usize; 2], pixel_ratio: f32) {
        self.raster.clear(if is_used { size } else { [0; 2] }, pixel_ratio);
        self.is_pending = is_used;
    }
}

impl Painter {
    /// Makes the next frame paint both layers.
    pub fn invalidate(&mut self) {
        self.view_key = None;
    }

    /// Paints one frame of `editor`, with each agent in its `styles` and with `marked_arc` as the last
    /// interaction. Returns `false` if rasterizing is incomplete, and another frame is needed.
    pub fn paint(
        &mut self,
        editor: &EditorState,
        styles: Shared<Vec<AgentStyle>>,
        marked_arc: Option<Pair>,
        palette: &'static Palette,
    ) -> bool {
        let Some(canvases) = &self.canvases else { return true };
        let camera = editor.camera();
        let pixel_ratio = (window().device_pixel_ratio() as f32).min(MAX_PIXEL_RATIO);
        let edge_target = DrawTarget::new(&canvases.edges, camera.viewport_size, pixel_ratio);
        let agent_target = DrawTarget::new(&canvases.agents, camera.viewport_size, pixel_ratio);

        let view_key = ViewKey { editor_version: editor.version(), camera, pixel_ratio, palette };
        let has_new_view = self.view_key.replace(view_key) != Some(view_key);
        let has_new_styles = self.styles != styles;
        if has_new_styles {
            self.leaders = Scene::find_highlighted_leaders(&styles);
            self.styles = styles;
        }
        let mut scene =
            Scene { editor, styles: &[], leaders: &[], interaction: None, palette, is_interactive: true };
        // An edit reaches the editor before the simulation, so the styles can belong to the previous graph.
        if self.styles.len() == editor.positions().len() {
            scene.styles = &self.styles;
            scene.leaders = &self.leaders;
            scene.interaction = marked_arc;
        }

        if has_new_view {
            let raster_size = [canvases.edges.width() as usize, canvases.edges.height() as usize];
            let edge_shapes = scene.draw_edges();
            self.glyph_agents = scene.find_glyph_agents();
            self.edge_layer.reset(edge_shapes.is_none(), raster_size, pixel_ratio);
            self.agent_layer.reset(self.glyph_agents.is_none(), raster_size, pixel_ratio);
            if let Some(edge_shapes) = &edge_shapes {
                edge_target.redraw(None, edge_shapes);
            }
        } else if has_new_styles && self.glyph_agents.is_none() {
            self.agent_layer.raster.restart();
            self.agent_layer.is_pending = true;
        }
        let has_new_agent_pixels = self.agent_layer.is_pending;
        if has_new_agent_pixels {
            self.agent_layer.is_pending = !self.agent_layer.raster.draw_agents(&scene);
        }
        if self.edge_layer.is_pending {
            self.edge_layer.is_pending = !self.edge_layer.raster.draw_edges(&scene);
            edge_target.redraw(Some(&self.edge_layer.raster), &DisplayList::default());
        }
        let foreground = scene.draw_foreground(self.glyph_agents.as_deref());
        if has_new_view || has_new_agent_pixels || foreground != self.foreground {
            let agent_raster = self.glyph_agents.is_none().then_some(&self.agent_layer.raster);
            agent_target.redraw(agent_raster, &foreground);
            self.foreground = foreground;
        }
        !self.edge_layer.is_pending && !self.agent_layer.is_pending
    }
}
