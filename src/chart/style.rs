//! The strokes, the font and the axes that the charts of a run share. Lengths are in CSS pixels.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::Axis;
use super::backend::{DrawResult, EXPORT_PIXEL_RATIO, FONT_FAMILY, to_rgb};
use crate::render::{Colour, LIGHT, Palette};

const FONT_SIZE: f64 = 10.5;

/// The plotters context of a chart, with time on the x axis.
pub(super) type Context<'a, B> = ChartContext<'a, B, Cartesian2d<Axis, Axis>>;

/// The colours and the resolution of a chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChartStyle {
    /// The colours.
    pub palette: &'static Palette,
    /// Backend pixels per CSS pixel.
    pub pixel_ratio: f64,
}

impl ChartStyle {
    /// The style of a chart that is saved.
    pub const EXPORT: Self = Self { palette: &LIGHT, pixel_ratio: EXPORT_PIXEL_RATIO };

    /// Converts a length in CSS pixels to backend pixels.
    pub(super) fn to_pixels(self, length: f64) -> i32 {
        (length * self.pixel_ratio).round() as i32
    }

    /// Returns the width of `area` in CSS pixels.
    pub(super) fn measure_width<B: DrawingBackend>(self, area: &DrawingArea<B, Shift>) -> f64 {
        let (width, _) = area.dim_in_pixel();
        f64::from(width) / self.pixel_ratio
    }

    pub(super) fn create_stroke(self, colour: Colour, width: f64) -> ShapeStyle {
        to_rgb(colour).stroke_width(self.to_pixels(width) as u32)
    }

    pub(super) fn create_font(self, colour: Colour) -> TextStyle<'static> {
        (FONT_FAMILY, self.to_pixels(FONT_SIZE)).into_font().color(&to_rgb(colour))
    }

    /// Draws both axes with their ticks, and with their titles unless those are empty.
    pub(super) fn draw_axes<B: DrawingBackend>(
        self,
        context: &mut Context<B>,
        x_title: &str,
        y_title: &str,
    ) -> DrawResult<B> {
        let palette = self.palette;
        context
            .configure_mesh()
            .disable_x_mesh()
            .x_desc(x_title)
            .y_desc(y_title)
            .max_light_lines(0)
            .set_all_tick_mark_size(self.to_pixels(3.0))
            .bold_line_style(self.create_stroke(palette.tint(palette.edge, 0.35), 0.5))
            .axis_style(self.create_stroke(palette.edge, 0.5))
            .label_style(self.create_font(palette.muted))
            .draw()
    }
}

/// Returns the name of the unit of time that has `steps_per_unit` steps.
pub(super) fn get_unit_name(steps_per_unit: f64) -> &'static str {
    if steps_per_unit > 1.0 { "parallel time" } else { "steps" }
}
