//! A copy of one frame of the graph view, for export as a figure in the light palette.

use gloo_timers::future::TimeoutFuture;
use web_sys::HtmlCanvasElement;

use super::draw::DrawTarget;
use crate::editor::{EditorState, Shared};
use crate::graph::{Agent, Pair};
use crate::platform::browser::{create_canvas, prepare_canvas};
use crate::protocol::AgentStyle;
use crate::render::{DisplayList, LIGHT, Raster, Scene};

/// Image pixels for each CSS pixel if the whole figure consists of vector shapes.
const VECTOR_PIXEL_RATIO: f32 = 4.0;
/// The same if a layer is rasterized. Its dots and faint lines gain little from more pixels.
const RASTER_PIXEL_RATIO: f32 = 2.5;

/// Rasterizes the next part of a layer of the scene, and returns whether the layer is complete.
type RasterPass = fn(&mut Raster, &Scene) -> bool;

/// One frame, which later edits and simulation steps do not affect.
pub struct CapturedFrame {
    editor: EditorState,
    styles: Shared<Vec<AgentStyle>>,
    leaders: Vec<Agent>,
    marked_arc: Option<Pair>,
}

impl CapturedFrame {
    /// Captures `editor`, with each agent in its `styles` and with `marked_arc` as the last interaction.
    pub fn new(editor: EditorState, styles: Shared<Vec<AgentStyle>>, marked_arc: Option<Pair>) -> Self {
        Self { editor, leaders: Scene::find_highlighted_leaders(&styles), styles, marked_arc }
    }

    /// Returns the frame as a non-interactive scene in the light palette.
    pub fn build_scene(&self) -> Scene<'_> {
        Scene {
            editor: &self.editor,
            styles: &self.styles,
            leaders: &self.leaders,
            interaction: self.marked_arc,
            palette: &LIGHT,
            is_interactive: false,
        }
    }

    /// Returns a new canvas with the frame at print resolution, on white and cropped to the graph.
    ///
    /// It yields to the event loop between raster passes, so the page stays responsive.
    pub async fn rasterize(&self) -> HtmlCanvasElement {
        let scene = &self.build_scene();
        let bounds = scene.compute_bounds();
        let glyph_agents = scene.find_glyph_agents();
        let edge_shapes = scene.draw_edges();
        let is_vector_only = glyph_agents.is_some() && edge_shapes.is_some();
        let pixel_ratio = if is_vector_only { VECTOR_PIXEL_RATIO } else { RASTER_PIXEL_RATIO };

        let output = create_canvas();
        let output_context = prepare_canvas(&output, bounds.size(), pixel_ratio);
        output_context.set_fill_style_str(&LIGHT.background.to_string());
        output_context.fill_rect(0.0, 0.0, output.width().into(), output.height().into());

        // Each layer is drawn at the viewport's size, and then copied to `output` at this offset.
        let [left, top] = bounds.low.map(|coordinate| -f64::from((coordinate * pixel_ratio).round()));
        let layer = create_canvas();
        let layer_target = DrawTarget::new(&layer, self.editor.camera().viewport_size, pixel_ratio);
        let composite_layer = async |raster_pass: Option<RasterPass>, shapes: DisplayList| {
            let mut raster = Raster::default();
            if let Some(raster_pass) = raster_pass {
                raster.clear([layer.width() as usize, layer.height() as usize], pixel_ratio);
                while !raster_pass(&mut raster, scene) {
                    TimeoutFuture::new(0).await;
                }
            }
            layer_target.redraw(raster_pass.is_some().then_some(&raster), &shapes);
            output_context
                .draw_image_with_html_canvas_element(&layer, left, top)
                .expect("the layer's size is not zero");
        };
        composite_layer(edge_shapes.is_none().then_some(Raster::draw_edges), edge_shapes.unwrap_or_default())
            .await;
        let foreground = scene.draw_foreground(glyph_agents.as_deref());
        composite_layer(glyph_agents.is_none().then_some(Raster::draw_agents), foreground).await;
        output
    }
}
