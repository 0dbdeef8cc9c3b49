//! Draws a raster and a display list on a 2D canvas.

use js_sys::Array;
use wasm_bindgen::{Clamped, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData, Path2d};

use crate::graph::Point;
use crate::platform::browser::prepare_canvas;
use crate::render::{DisplayList, Raster};

/// A canvas's 2D context with its dimensions.
pub struct DrawTarget {
    /// The context.
    pub context: CanvasRenderingContext2d,
    /// The width and height, in CSS pixels.
    pub size: Point,
    /// Canvas pixels for each CSS pixel.
    pub pixel_ratio: f32,
}

impl DrawTarget {
    /// Resizes `canvas` to `size` CSS pixels at `pixel_ratio`, and returns it as a target.
    pub fn new(canvas: &HtmlCanvasElement, size: Point, pixel_ratio: f32) -> Self {
        Self { context: prepare_canvas(canvas, size, pixel_ratio), size, pixel_ratio }
    }

    /// Clears the canvas, and draws `raster`, if any, with `shapes` on top of it.
    pub fn redraw(&self, raster: Option<&Raster>, shapes: &DisplayList) {
        self.try_redraw(raster, shapes).expect("the raster's size and the path data are valid");
    }

    fn try_redraw(&self, raster: Option<&Raster>, shapes: &DisplayList) -> Result<(), JsValue> {
        let context = &self.context;
        let scale = f64::from(self.pixel_ratio);
        let [width, height] = self.size.map(f64::from);
        context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0)?;
        context.clear_rect(0.0, 0.0, width + 1.0, height + 1.0);
        if let Some(raster) = raster {
            let bytes = Clamped(raster.pixels.as_flattened());
            let image = ImageData::new_with_u8_clamped_array(bytes, raster.width as u32)?;
            context.put_image_data(&image, 0.0, 0.0)?;
        }
        draw_paths(context, shapes)?;
        draw_texts(context, shapes)
    }
}

fn draw_paths(context: &CanvasRenderingContext2d, shapes: &DisplayList) -> Result<(), JsValue> {
    context.set_line_join("round");
    for (paint, path_data) in &shapes.paths {
        let path = Path2d::new_with_path_string(path_data)?;
        let colour = paint.colour.to_string();
        if let Some(stroke_width) = paint.stroke_width() {
            let dash_pattern: Array =
                paint.dash_pattern().iter().map(|&length| JsValue::from(length)).collect();
            context.set_stroke_style_str(&colour);
            context.set_line_width(stroke_width.into());
            context.set_line_dash(&dash_pattern)?;
            context.stroke_with_path(&path);
        } else {
            context.set_fill_style_str(&colour);
            context.fill_with_path_2d(&path);
        }
    }
    Ok(())
}

fn draw_texts(context: &CanvasRenderingContext2d, shapes: &DisplayList) -> Result<(), JsValue> {
    context.set_text_align("center");
    context.set_text_baseline("middle");
    // Setting a font is slow, so the texts are grouped by style.
    let mut texts: Vec<_> = shapes.texts.iter().collect();
    texts.sort_by_key(|text| (text.is_italic, text.font_size as u32, text.colour));
    let groups =
        texts.chunk_by(|a, b| (a.is_italic, a.font_size, a.colour) == (b.is_italic, b.font_size, b.colour));
    for group in groups {
        let style = group[0];
        let font = if style.is_italic {
            format!("italic {}px Charter, Georgia, serif", style.font_size)
        } else {
            format!("500 {}px Inter, system-ui, sans-serif", style.font_size)
        };
        context.set_font(&font);
        context.set_fill_style_str(&style.colour.to_string());
        for text in group {
            let [x, y] = text.centre.map(f64::from);
            context.fill_text(&text.text, x, y + 0.5)?;
        }
    }
    Ok(())
}
