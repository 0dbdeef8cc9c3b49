//! What all charts need from plotters: a supersampled SVG backend, the font, and type conversions.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::render::Colour;

/// The result of drawing on backend `B`.
pub(super) type DrawResult<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// The CSS font families of all chart text.
pub(super) const FONT_FAMILY: &str = "Inter, system-ui, sans-serif";

/// Backend pixels per CSS pixel in an exported chart, because plotters has only integer coordinates.
pub(super) const EXPORT_PIXEL_RATIO: f64 = 4.0;

/// Returns an SVG document of `size` CSS pixels, which `draw` fills at `EXPORT_PIXEL_RATIO` times that size.
pub fn render_svg(
    size: [f64; 2],
    draw: impl for<'a> FnOnce(&DrawingArea<SVGBackend<'a>, Shift>) -> DrawResult<SVGBackend<'a>>,
) -> String {
    let backend_size = size.map(|length| (length * EXPORT_PIXEL_RATIO) as u32);
    let mut document = String::new();
    draw(&SVGBackend::with_string(&mut document, backend_size.into()).into_drawing_area())
        .expect("drawing to an SVG string cannot fail");
    // The `viewBox` keeps the backend's size, so this scales the content down.
    let format_size = |[width, height]: [u32; 2]| format!(r#"width="{width}" height="{height}""#);
    document.replacen(&format_size(backend_size), &format_size(size.map(|length| length as u32)), 1)
}

/// Converts a palette colour to the type that plotters takes.
pub(super) fn to_rgb(Colour([red, green, blue]): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}
