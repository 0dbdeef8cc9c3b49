//! A plot of one quantity against another, with a legend, rendered as SVG. Lengths are in CSS pixels.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::backend::{DrawResult, EXPORT_PIXEL_RATIO, FONT_FAMILY, render_svg, to_rgb};
pub use super::scale::Scale;
use crate::render::{Colour, Palette};
use crate::statistics::Bounds;

const FONT_SIZE: f64 = 11.5;
/// The SVG backend of plotters divides each font size by this.
const PLOTTERS_FONT_DIVISOR: f64 = 1.24;
/// The approximate width of a character at [`FONT_SIZE`].
const CHARACTER_WIDTH: f64 = 6.3;
/// The minimum distance between the ticks of the x axis and of the y axis.
const TICK_SPACING: [f64; 2] = [80.0, 42.0];

const LEGEND_ROW_HEIGHT: f64 = 17.0;
const LEGEND_LEFT_MARGIN: f64 = 8.0;
/// The width of a legend entry without its text.
const LEGEND_SYMBOL_WIDTH: f64 = 22.0;
const LEGEND_ENTRY_GAP: f64 = 12.0;

const LINE_WIDTH: f64 = 1.5;
const THIN_LINE_WIDTH: f64 = 1.0;
const BAND_OPACITY: f64 = 0.15;
/// An error bar no longer than this would be hidden by its marker, and is omitted.
const MIN_ERROR_BAR_LENGTH: f64 = 4.0;
const ERROR_BAR_CAP_HALF_WIDTH: f64 = 2.5;

/// A two-dimensional plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// The title of each axis, x first.
    pub axis_titles: [String; 2],
    /// The scale of each axis, x first.
    pub scales: [Scale; 2],
    /// The data, in drawing order.
    pub layers: Vec<Layer>,
}

/// One data series of a plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The text of the legend entry. If it is empty, the layer has no entry.
    pub name: String,
    /// The colour of the shape.
    pub colour: Colour,
    /// The data, and how it is drawn.
    pub shape: Shape,
}

/// The geometry of a layer, in data values.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A solid line through these points.
    Line(Vec<[f64; 2]>),
    /// A dashed line through these points. It does not extend the axes, and is clipped to the y axis.
    DashedLine(Vec<[f64; 2]>),
    /// A translucent area through these samples.
    Band(Vec<BandSample>),
    /// Bars from y = 0.
    Bars(Vec<Bar>),
    /// Markers with error bars.
    Points(Vec<DataPoint>),
    /// A vertical line at this x.
    VerticalLine(f64),
}

/// The vertical extent of a band at one x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandSample {
    /// The x value.
    pub x: f64,
    /// The y values of the band's edges.
    pub y: Bounds<f64>,
}

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    /// The x values of its sides.
    pub x: Bounds<f64>,
    /// The y value of its top.
    pub height: f64,
}

/// A point with a vertical error bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DataPoint {
    /// The x and y values.
    pub position: [f64; 2],
    /// The y values of the two ends of the error bar, lower first.
    pub interval: Bounds<f64>,
    /// The symbol of the point.
    pub marker: Marker,
}

/// The symbol of a data point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// A disc.
    Filled,
    /// A ring.
    Hollow,
    /// An upward triangle, for a lower bound.
    AtLeast,
}

/// A position in backend pixels.
type Pixel = (i32, i32);

/// A named layer and the left end of the centre line of its legend entry.
struct LegendEntry<'a> {
    layer: &'a Layer,
    position: [f64; 2],
}

impl Plot {
    /// Returns an SVG document of `width` by `height` CSS pixels, plus the height of the legend.
    pub fn to_svg(&self, [width, height]: [f64; 2], palette: &Palette) -> String {
        let legend = self.lay_out_legend(width);
        let legend_height = legend.last().map_or(0.0, |entry| entry.position[1] + LEGEND_ROW_HEIGHT / 2.0);
        render_svg([width, height + legend_height], |area| {
            area.fill(&to_rgb(palette.background))?;
            for entry in &legend {
                LayerPainter { area, layer: entry.layer, palette }.draw_legend_entry(entry.position)?;
            }
            self.draw(area, [width, height], legend_height, palette)
        })
    }

    /// Arranges the entries of the named layers in rows that wrap at `width`.
    fn lay_out_legend(&self, width: f64) -> Vec<LegendEntry<'_>> {
        let mut entries = Vec::new();
        let mut x = LEGEND_LEFT_MARGIN;
        let mut y = LEGEND_ROW_HEIGHT / 2.0 + 2.0;
        for layer in self.layers.iter().filter(|layer| !layer.name.is_empty()) {
            let entry_width = LEGEND_SYMBOL_WIDTH + CHARACTER_WIDTH * layer.name.chars().count() as f64;
            if x > LEGEND_LEFT_MARGIN && x + entry_width > width {
                x = LEGEND_LEFT_MARGIN;
                y += LEGEND_ROW_HEIGHT;
            }
            entries.push(LegendEntry { layer, position: [x, y] });
            x = x + entry_width + LEGEND_ENTRY_GAP;
        }
        entries
    }

    /// Draws the axes and the layers in a rectangle of `size` below the legend.
    fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        size: [f64; 2],
        legend_height: f64,
        palette: &Palette,
    ) -> DrawResult<B> {
        let points: Vec<[f64; 2]> =
            self.layers.iter().flat_map(|layer| layer.shape.list_extreme_points()).collect();
        let [x_axis, y_axis] = [0, 1].map(|axis| {
            let max_ticks = (size[axis] / TICK_SPACING[axis]).max(3.0);
            self.scales[axis].fit_axis(points.iter().map(|point| point[axis]), max_ticks)
        });
        let max_label_length = y_axis.ticks.iter().map(|tick| tick.label.chars().count()).max().unwrap_or(0);
        let mut chart = ChartBuilder::on(area)
            .margin_top(to_pixels(legend_height + 10.0))
            .margin_left(to_pixels(4.0))
            .margin_right(to_pixels(18.0))
            .margin_bottom(to_pixels(4.0))
            .y_label_area_size(to_pixels(26.0 + CHARACTER_WIDTH * max_label_length as f64))
            .x_label_area_size(to_pixels(35.0))
            .build_cartesian_2d(x_axis, y_axis.clone())?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .x_desc(&self.axis_titles[0])
            .y_desc(&self.axis_titles[1])
            .max_light_lines(0)
            .set_all_tick_mark_size(to_pixels(3.0))
            .bold_line_style(create_stroke(palette.tint(palette.edge, 0.35), 0.5))
            .axis_style(create_stroke(palette.edge, 0.75))
            .label_style(create_font(palette.muted))
            .axis_desc_style(create_font(palette.foreground))
            .draw()?;
        for layer in &self.layers {
            let painter = LayerPainter { area, layer, palette };
            painter.draw_shape(&self.scales, &y_axis, |[x, y]| chart.backend_coord(&(x, y)))?;
        }
        Ok(())
    }
}

impl Layer {
    /// Returns a layer, which has no legend entry if `name` is empty.
    pub fn new(name: impl Into<String>, colour: Colour, shape: Shape) -> Self {
        Self { name: name.into(), colour, shape }
    }
}

impl Shape {
    /// Returns the points that the axes must contain. A NaN does not constrain its axis.
    fn list_extreme_points(&self) -> Vec<[f64; 2]> {
        match self {
            Self::Line(points) => points.clone(),
            Self::DashedLine(_) => Vec::new(),
            Self::Band(band) => {
                band.iter().flat_map(|&BandSample { x, y }| [[x, y.lower], [x, y.upper]]).collect()
            }
            Self::Bars(bars) => {
                bars.iter().flat_map(|&Bar { x, height }| [[x.lower, height], [x.upper, height]]).collect()
            }
            Self::Points(points) => points
                .iter()
                .flat_map(|&DataPoint { position: [x, y], interval: Bounds { lower, upper }, .. }| {
                    [[x, y], [x, lower], [x, upper]]
                })
                .collect(),
            Self::VerticalLine(x) => vec![[*x, f64::NAN]],
        }
    }
}

/// Draws one layer.
struct LayerPainter<'a, B: DrawingBackend> {
    area: &'a DrawingArea<B, Shift>,
    layer: &'a Layer,
    palette: &'a Palette,
}

impl<B: DrawingBackend> LayerPainter<'_, B> {
    /// Draws the layer's data. `scales` map values to coordinates, and `to_pixel` maps those to the backend.
    fn draw_shape(
        &self,
        scales: &[Scale; 2],
        y_axis: &Axis,
        to_pixel: impl Fn([f64; 2]) -> Pixel,
    ) -> DrawResult<B> {
        let to_coordinates = |point: [f64; 2]| [0, 1].map(|axis| scales[axis].to_coordinate(point[axis]));
        let project = |point: [f64; 2]| to_pixel(to_coordinates(point));
        let is_finite = |coordinates: &[f64; 2]| coordinates.iter().all(|coordinate| coordinate.is_finite());
        let to_polyline = |points: &[[f64; 2]]| -> Vec<[f64; 2]> {
            points.iter().copied().map(to_coordinates).filter(is_finite).collect()
        };
        let colour = to_rgb(self.layer.colour);
        match &self.layer.shape {
            Shape::Line(points) => self.draw_line(to_polyline(points).into_iter().map(&to_pixel), LINE_WIDTH),
            Shape::DashedLine(points) => {
                let polyline = to_polyline(points);
                let segments =
                    polyline.array_windows().filter_map(|&segment| clip_to_y_axis(segment, y_axis));
                self.draw_dashed_line(segments.flatten().map(&to_pixel).collect())
            }
            Shape::Band(band) => {
                let lower_edge = band.iter().map(|sample| [sample.x, sample.y.lower]);
                let upper_edge = band.iter().map(|sample| [sample.x, sample.y.upper]);
                let outline: Vec<Pixel> = lower_edge.chain(upper_edge.rev()).map(project).collect();
                self.area.draw(&Polygon::new(outline, colour.mix(BAND_OPACITY)))
            }
            Shape::Bars(bars) => {
                let inset = to_pixels(0.5);
                for bar in bars.iter().filter(|bar| bar.height > 0.0) {
                    let (left, top) = project([bar.x.lower, bar.height]);
                    let (right, bottom) = project([bar.x.upper, 0.0]);
                    self.area.draw(&Rectangle::new(
                        [(left + inset, top), (right - inset, bottom)],
                        colour.filled(),
                    ))?;
                }
                Ok(())
            }
            Shape::Points(points) => {
                for point in points.iter().filter(|point| is_finite(&to_coordinates(point.position))) {
                    self.draw_error_bar(point.interval.map(|y| project([point.position[0], y])).into())?;
                    self.draw_marker(project(point.position), point.marker)?;
                }
                Ok(())
            }
            &Shape::VerticalLine(x) => {
                let x = scales[0].to_coordinate(x);
                self.draw_line([to_pixel([x, y_axis.min]), to_pixel([x, y_axis.max])], THIN_LINE_WIDTH)
            }
        }
    }

    /// Draws a sample of the shape and the layer's name, starting at `[x, y]`.
    fn draw_legend_entry(&self, [x, y]: [f64; 2]) -> DrawResult<B> {
        let offset = |dx: f64, dy: f64| (to_pixels(x + dx), to_pixels(y + dy));
        let draw_swatch = |opacity| {
            let style = to_rgb(self.layer.colour).mix(opacity).filled();
            self.area.draw(&Rectangle::new([offset(2.0, -4.0), offset(14.0, 4.0)], style))
        };
        let horizontal_line = [offset(1.0, 0.0), offset(15.0, 0.0)];
        match &self.layer.shape {
            Shape::Line(_) => self.draw_line(horizontal_line, LINE_WIDTH)?,
            Shape::DashedLine(_) => self.draw_dashed_line(horizontal_line.to_vec())?,
            Shape::Band(_) => draw_swatch(BAND_OPACITY)?,
            Shape::Bars(_) => draw_swatch(1.0)?,
            Shape::VerticalLine(_) => {
                self.draw_line([offset(8.0, -5.0), offset(8.0, 5.0)], THIN_LINE_WIDTH)?
            }
            Shape::Points(points) => {
                let marker = match points.first() {
                    Some(first) if points.iter().all(|point| point.marker == first.marker) => first.marker,
                    _ => Marker::Filled,
                };
                // The triangle stands on its position, so it is lowered to be centred.
                let dy = if marker == Marker::AtLeast { 3.5 } else { 0.0 };
                self.draw_marker(offset(8.0, dy), marker)?;
            }
        }
        let font = create_font(self.palette.foreground).pos(Pos::new(HPos::Left, VPos::Center));
        self.area.draw(&Text::new(self.layer.name.as_str(), offset(20.0, 0.0), font))
    }

    fn draw_line(&self, points: impl IntoIterator<Item = Pixel>, width: f64) -> DrawResult<B> {
        self.area.draw(&PathElement::new(Vec::from_iter(points), create_stroke(self.layer.colour, width)))
    }

    fn draw_dashed_line(&self, mut points: Vec<Pixel>) -> DrawResult<B> {
        points.dedup();
        let stroke = create_stroke(self.layer.colour, THIN_LINE_WIDTH);
        self.area.draw(&DashedPathElement::new(points, to_pixels(5.0), to_pixels(3.0), stroke))
    }

    fn draw_error_bar(&self, [(x, bottom), (_, top)]: [Pixel; 2]) -> DrawResult<B> {
        if bottom - top > to_pixels(MIN_ERROR_BAR_LENGTH) {
            self.draw_line([(x, bottom), (x, top)], THIN_LINE_WIDTH)?;
            let half_width = to_pixels(ERROR_BAR_CAP_HALF_WIDTH);
            for y in [bottom, top] {
                self.draw_line([(x - half_width, y), (x + half_width, y)], THIN_LINE_WIDTH)?;
            }
        }
        Ok(())
    }

    fn draw_marker(&self, (x, y): Pixel, marker: Marker) -> DrawResult<B> {
        let colour = to_rgb(self.layer.colour);
        if marker == Marker::AtLeast {
            let triangle = [(x - to_pixels(4.5), y), (x + to_pixels(4.5), y), (x, y - to_pixels(7.5))];
            return self.area.draw(&Polygon::new(triangle, colour));
        }
        self.area.draw(&Circle::new((x, y), to_pixels(3.25), colour.filled()))?;
        if marker == Marker::Hollow {
            self.area.draw(&Circle::new((x, y), to_pixels(2.0), to_rgb(self.palette.background).filled()))?;
        }
        Ok(())
    }
}

/// Returns the part of a segment whose y is within `y_axis`, if any.
fn clip_to_y_axis(segment: [[f64; 2]; 2], y_axis: &Axis) -> Option<[[f64; 2]; 2]> {
    let [[x1, y1], [x2, y2]] = segment;
    let clip_end = |[x, y]: [f64; 2]| {
        let clipped_y = y.clamp(y_axis.min, y_axis.max);
        if clipped_y == y { [x, y] } else { [x1 + (x2 - x1) * (clipped_y - y1) / (y2 - y1), clipped_y] }
    };
    (y1.max(y2) >= y_axis.min && y1.min(y2) <= y_axis.max).then(|| segment.map(clip_end))
}

/// Converts a length in CSS pixels to backend pixels.
fn to_pixels(length: f64) -> i32 {
    (length * EXPORT_PIXEL_RATIO).round() as i32
}

fn create_stroke(colour: Colour, width: f64) -> ShapeStyle {
    to_rgb(colour).stroke_width(to_pixels(width) as u32)
}

fn create_font(colour: Colour) -> TextStyle<'static> {
    (FONT_FAMILY, PLOTTERS_FONT_DIVISOR * FONT_SIZE * EXPORT_PIXEL_RATIO).into_font().color(&to_rgb(colour))
}
