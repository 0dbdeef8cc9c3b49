//! Vector shapes as SVG path data, batched by paint so that a thousand agents take a few draw calls.
//!
//! Lengths are in screen pixels.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::fmt::{self, Write};

use super::palette::Colour;
use super::segment::ArrowHead;
use crate::graph::Point;
use crate::layout::geometry::{add, distance, multiply, multiply_complex, sub, unit_vector};

/// Stroke widths are rounded up to a multiple of 1 / this, so that similar strokes share a batch.
const WIDTH_STEPS_PER_PIXEL: f32 = 10.0;
/// The control-point distance, 4(√2 − 1) / 3, of the cubic Bézier curve closest to a quarter of the unit circle.
const BEZIER_CIRCLE_CONSTANT: f32 = 0.5523;
/// An arc is split into pieces of at most 1 / this of a turn, because TikZ misreads arcs near half a turn.
const ARC_PIECES_PER_TURN: f32 = 3.0;

/// The stacking order of shapes, from bottom to top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    /// The circle behind a hovered or interacting agent.
    Halo,
    /// The edges of the graph.
    Edge,
    /// A selected edge, or the arc of the current interaction.
    Highlight,
    /// The disc of background colour that hides the edges behind an agent.
    Backing,
    /// The filled body of an agent.
    Body,
    /// An agent's outline, timer and shield.
    Outline,
    /// The circle around a selected agent, and the border of a crown.
    Rim,
    /// Crowns, pins and the selection rectangle.
    Badge,
}

/// How a path is filled or stroked. Paints are ordered from the bottom layer to the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paint {
    layer: Layer,
    /// The colour of the fill or the stroke.
    pub colour: Colour,
    /// The stroke width in steps of 1 / [`WIDTH_STEPS_PER_PIXEL`], or 0 for a fill.
    width_steps: u16,
    is_dashed: bool,
}

impl Paint {
    pub(super) fn fill(layer: Layer, colour: Colour) -> Self {
        Self { layer, colour, width_steps: 0, is_dashed: false }
    }

    pub(super) fn stroke(layer: Layer, colour: Colour, width: f32) -> Self {
        Self { width_steps: (width * WIDTH_STEPS_PER_PIXEL).ceil() as u16, ..Self::fill(layer, colour) }
    }

    pub(super) fn with_dashes(self) -> Self {
        Self { is_dashed: true, ..self }
    }

    /// Returns the lengths of a dash and a gap, or an empty slice for a solid line.
    pub fn dash_pattern(self) -> &'static [f32] {
        if self.is_dashed { &[3.5, 2.5] } else { &[] }
    }

    /// Returns the stroke width, or `None` for a fill.
    pub fn stroke_width(self) -> Option<f32> {
        (self.width_steps > 0).then(|| f32::from(self.width_steps) / WIDTH_STEPS_PER_PIXEL)
    }

    /// Returns the names and values of the equivalent SVG presentation attributes.
    pub fn to_svg_attributes(self) -> Vec<(&'static str, String)> {
        let Some(width) = self.stroke_width() else { return vec![("fill", self.colour.to_string())] };
        let mut attributes = vec![
            ("fill", "none".to_owned()),
            ("stroke", self.colour.to_string()),
            ("stroke-width", width.to_string()),
        ];
        if let [dash, gap] = self.dash_pattern() {
            attributes.push(("stroke-dasharray", format!("{dash} {gap}")));
        }
        attributes
    }
}

/// One line of text, drawn above all paths.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// The centre of the line.
    pub centre: Point,
    /// The characters, unescaped.
    pub text: String,
    /// The font size in pixels.
    pub font_size: f32,
    /// The fill colour.
    pub colour: Colour,
    /// Whether to use an italic serif font, as for the name of a variable.
    pub is_italic: bool,
}

/// The paths and texts of an image.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DisplayList {
    /// The SVG path data for each paint, in drawing order. Each subpath starts with `M`.
    pub paths: BTreeMap<Paint, String>,
    /// The texts, drawn after the paths.
    pub texts: Vec<Text>,
}

impl DisplayList {
    /// Adds all paths and texts of `other`.
    pub(super) fn append(&mut self, other: Self) {
        for (paint, path_data) in other.paths {
            *self.paths.entry(paint).or_default() += &path_data;
        }
        self.texts.extend(other.texts);
    }

    /// Adds `template` with its origin at `[x, y]`.
    pub(super) fn add_template(&mut self, paint: Paint, [x, y]: Point, template: &PathTemplate) {
        self.write_path_data(paint, format_args!("M{x:.1} {y:.1}{}", template.0));
    }

    /// Adds a line segment.
    pub(super) fn add_line(&mut self, paint: Paint, [[x1, y1], [x2, y2]]: [Point; 2]) {
        self.write_path_data(paint, format_args!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}"));
    }

    /// Adds a closed polygon.
    pub(super) fn add_polygon(&mut self, paint: Paint, vertices: &[Point]) {
        for (index, [x, y]) in vertices.iter().enumerate() {
            let command = if index == 0 { 'M' } else { 'L' };
            self.write_path_data(paint, format_args!("{command}{x:.1} {y:.1}"));
        }
        self.write_path_data(paint, format_args!("z"));
    }

    /// Adds an arrow along `segment`, whose tip is just outside `end_radius` around the end of the segment.
    pub(super) fn add_arrow(
        &mut self,
        layer: Layer,
        colour: Colour,
        width: f32,
        segment: [Point; 2],
        end_radius: f32,
    ) {
        let [start, end] = segment;
        let head_length = (0.25 * end_radius + 2.2 * width + 1.0).min(distance(start, end) / 3.0);
        let head = ArrowHead::new(segment, end_radius, head_length);
        let head_base = multiply(add(head.left, head.right), 0.5);
        self.add_line(Paint::stroke(layer, colour, width), [start, head_base]);
        self.add_polygon(Paint::fill(layer, colour), &[head.tip, head.left, head.right]);
    }

    /// Adds the fraction `turns` of the circle around `[x, y]`, clockwise from the top.
    pub(super) fn add_arc(&mut self, paint: Paint, [x, y]: Point, radius: f32, turns: f32) {
        self.write_path_data(paint, format_args!("M{x:.1} {:.1}", y - radius));
        let piece_count = (ARC_PIECES_PER_TURN * turns).ceil();
        for piece in 1..=piece_count as u32 {
            let [dx, dy] = multiply(get_clock_direction(turns * piece as f32 / piece_count), radius);
            self.write_path_data(
                paint,
                format_args!("A{radius:.1} {radius:.1} 0 0 1 {:.1} {:.1}", x + dx, y + dy),
            );
        }
    }

    fn write_path_data(&mut self, paint: Paint, data: fmt::Arguments) {
        self.paths.entry(paint).or_default().write_fmt(data).expect("writing to a String cannot fail");
    }
}

/// A closed shape as relative SVG path commands, formatted once and then added at any position.
#[derive(Clone, Debug)]
pub(super) struct PathTemplate(String);

impl PathTemplate {
    /// Returns a circle around the origin. It is four cubic curves, because TikZ misreads half-turn arcs.
    pub fn circle(radius: f32) -> Self {
        let handle = BEZIER_CIRCLE_CONSTANT * radius;
        let control_points = [[handle, 0.0], [radius, radius - handle], [radius, radius]];
        let mut path_data = format!("m0 -{radius:.2}");
        for rotation in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
            let rotated = control_points.map(|point| multiply_complex(point, rotation));
            path_data += &format!("c{}", rotated.map(|[x, y]| format!("{x:.2} {y:.2}")).join(" "));
        }
        Self(path_data + "z")
    }

    /// Returns the polygon with `vertices`, which are relative to the origin.
    pub fn polygon(vertices: impl IntoIterator<Item = Point>) -> Self {
        let mut path_data = String::new();
        let mut previous = [0.0; 2];
        for vertex in vertices {
            let command = if path_data.is_empty() { 'm' } else { 'l' };
            let [dx, dy] = sub(vertex, previous);
            path_data += &format!("{command}{dx:.2} {dy:.2}");
            previous = vertex;
        }
        Self(path_data + "z")
    }

    /// Returns a polygon with `vertex_count` vertices at equal angles from the top, whose radii cycle through `radii`.
    pub fn star(vertex_count: usize, radii: &[f32]) -> Self {
        Self::polygon((0..vertex_count).map(|index| {
            multiply(get_clock_direction(index as f32 / vertex_count as f32), radii[index % radii.len()])
        }))
    }
}

/// Returns the unit vector that is the fraction `turns` of a full turn clockwise from the top.
fn get_clock_direction(turns: f32) -> Point {
    unit_vector(f64::from(turns - 0.25) * TAU)
}
