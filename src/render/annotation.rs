//! Draws what accompanies the agents' glyphs: text, the editor's feedback, and the current interaction.
//!
//! Lengths are in screen pixels.

use super::display_list::{DisplayList, Layer, Paint, PathTemplate, Text};
use super::palette::Colour;
use super::scene::{MAX_GLYPHS, Scene};
use super::segment::compute_normal;
use crate::editor::Gesture;
use crate::graph::{Agent, Pair, Point};
use crate::layout::geometry::{add, add_scaled, multiply};

/// The number of digits that fit in a glyph when the font size equals its radius.
const DIGITS_PER_GLYPH: f32 = 2.9;
/// An identifier that would need a smaller font is omitted.
const MIN_IDENTIFIER_FONT_SIZE: f32 = 7.0;
const MAX_IDENTIFIER_FONT_SIZE: f32 = 13.0;

const LABEL_FONT_SIZE: f32 = 11.0;
/// A label is truncated after this many characters.
const MAX_LABEL_LENGTH: usize = 20;
/// The distance from the timer ring to the centre of the label below it.
const LABEL_OFFSET: f32 = 10.0;
/// The approximate half-width and half-height of one character of a label.
const CHARACTER_HALF_SIZE: Point = [3.0, 5.0];

/// The font size of the names `x` and `y` of the interacting agents.
const ROLE_FONT_SIZE: f32 = 15.0;
const OUTLINE_WIDTH: f32 = 1.5;
const SELECTED_EDGE_WIDTH: f32 = 2.5;
/// A selection outline or a pin is drawn if its agent is within this distance of the viewport.
const VIEWPORT_MARGIN: f32 = 30.0;
/// The limit on the number of selection outlines, and on the number of pins.
const MAX_MARKERS: usize = 2 * MAX_GLYPHS;

/// Writes the identifier of `agent` inside its glyph, if it fits.
pub(super) fn draw_identifier(scene: &Scene, list: &mut DisplayList, agent: Agent, colour: Colour) {
    let text = scene.editor.document().population.get_id(agent).to_string();
    let fitting_size = scene.glyph_radius() * (DIGITS_PER_GLYPH / text.len() as f32).min(1.0);
    let size = fitting_size.min(MAX_IDENTIFIER_FONT_SIZE).floor();
    if size >= MIN_IDENTIFIER_FONT_SIZE {
        list.texts.push(Text {
            centre: scene.get_screen_position(agent),
            text,
            font_size: size,
            colour,
            is_italic: false,
        });
    }
}

/// The rectangle that a glyph or a label covers.
struct Footprint {
    centre: Point,
    half_size: Point,
}

impl Footprint {
    fn is_disjoint(&self, other: &Self) -> bool {
        (0..2).any(|axis| {
            (self.centre[axis] - other.centre[axis]).abs() > self.half_size[axis] + other.half_size[axis]
        })
    }
}

/// Writes the label of the hovered agent, and each label of `agents` that overlaps no glyph or earlier label.
pub(super) fn draw_labels(scene: &Scene, list: &mut DisplayList, agents: &[Agent]) {
    let population = &scene.editor.document().population;
    let hovered = if scene.is_interactive { scene.editor.hovered_agent() } else { None };
    let mut labels: Vec<(Agent, String)> = Vec::new();
    if scene.is_text_legible() {
        let others = agents.iter().copied().filter(|&agent| Some(agent) != hovered);
        for agent in hovered.into_iter().chain(others) {
            if let Some(label) = population.get_distinct_label(agent) {
                labels.push((agent, truncate_label(label)));
            }
        }
    } else if let Some(agent) = hovered {
        // The glyph shows no identifier at this size, so an agent without a label still needs a name.
        labels.push((agent, truncate_label(&population.format_id_and_label(agent))));
    }

    let get_glyph_footprint = |&agent: &Agent| Footprint {
        centre: scene.get_screen_position(agent),
        half_size: [scene.glyph_radius(); 2],
    };
    let mut occupied: Vec<Footprint> = agents.iter().map(get_glyph_footprint).collect();
    for (agent, text) in labels {
        let centre = add(scene.get_screen_position(agent), [0.0, scene.ring_radius() + LABEL_OFFSET]);
        let [half_width, half_height] = CHARACTER_HALF_SIZE;
        let footprint =
            Footprint { centre, half_size: [half_width * text.chars().count() as f32, half_height] };
        let is_hovered = Some(agent) == hovered;
        if is_hovered || occupied.iter().all(|other| footprint.is_disjoint(other)) {
            let colour = if is_hovered { scene.palette.foreground } else { scene.palette.muted };
            occupied.push(footprint);
            list.texts.push(Text { centre, text, font_size: LABEL_FONT_SIZE, colour, is_italic: false });
        }
    }
}

fn truncate_label(label: &str) -> String {
    match label.char_indices().nth(MAX_LABEL_LENGTH) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label.to_owned(),
    }
}

/// Outlines the hovered agent, and highlights the selected agents and edges.
pub(super) fn draw_selection(scene: &Scene, list: &mut DisplayList) {
    let palette = scene.palette;
    let selection = scene.editor.selection();
    let outline = create_outline(scene);
    for centre in find_visible_positions(scene, scene.editor.hovered_agent().iter()) {
        list.add_template(Paint::stroke(Layer::Halo, palette.edge, OUTLINE_WIDTH), centre, &outline);
    }
    for centre in find_visible_positions(scene, selection.agents.iter()) {
        list.add_template(Paint::stroke(Layer::Rim, palette.foreground, OUTLINE_WIDTH), centre, &outline);
    }
    for edge in &selection.edges {
        let segment = edge.map(|agent| scene.get_screen_position(agent));
        if scene.is_directed() {
            list.add_arrow(
                Layer::Highlight,
                palette.foreground,
                SELECTED_EDGE_WIDTH,
                segment,
                scene.ring_radius(),
            );
        } else {
            list.add_line(Paint::stroke(Layer::Highlight, palette.foreground, SELECTED_EDGE_WIDTH), segment);
        }
    }
}

/// Draws a pin at the top right of each pinned agent.
pub(super) fn draw_pins(scene: &Scene, list: &mut DisplayList) {
    let ring_radius = scene.ring_radius();
    let diagonal = [ring_radius, -ring_radius];
    let head = PathTemplate::circle((0.18 * ring_radius).max(2.0));
    for centre in find_visible_positions(scene, scene.editor.document().pinned.iter()) {
        let tip = add_scaled(centre, diagonal, 0.6);
        let head_centre = add_scaled(centre, diagonal, 1.1);
        list.add_line(Paint::stroke(Layer::Badge, scene.palette.foreground, 1.3), [tip, head_centre]);
        list.add_template(Paint::fill(Layer::Badge, scene.palette.foreground), head_centre, &head);
    }
}

/// Draws the selection rectangle or the new edge that the pointer is dragging out.
pub(super) fn draw_gesture(scene: &Scene, list: &mut DisplayList) {
    let create_paint = |layer| Paint::stroke(layer, scene.palette.accent, OUTLINE_WIDTH).with_dashes();
    match *scene.editor.gesture() {
        Gesture::SelectRectangle { start, last, .. } => {
            let end = last.position;
            list.add_polygon(
                create_paint(Layer::Badge),
                &[start, [start[0], end[1]], end, [end[0], start[1]]],
            );
        }
        Gesture::DrawEdge { from, last, .. } => {
            let end =
                scene.editor.hovered_agent().map_or(last.position, |agent| scene.get_screen_position(agent));
            list.add_line(create_paint(Layer::Edge), [scene.get_screen_position(from), end]);
            list.add_template(create_paint(Layer::Rim), end, &create_outline(scene));
        }
        _ => {}
    }
}

/// Highlights both agents of `arc`, with an arrow from the initiator `x` to the responder `y`.
pub(super) fn draw_interaction(scene: &Scene, list: &mut DisplayList, arc: Pair) {
    let palette = scene.palette;
    let ring_radius = scene.ring_radius();
    let segment = arc.map(|agent| scene.get_screen_position(agent));
    list.add_arrow(
        Layer::Highlight,
        palette.foreground,
        (ring_radius / 8.0).clamp(1.5, 2.2),
        segment,
        ring_radius,
    );

    let halo = PathTemplate::circle(ring_radius * 1.25 + 3.0);
    let normal = compute_normal(segment);
    let downward_sign = if normal[1] < 0.0 { -1.0 } else { 1.0 };
    let role_offset = multiply(normal, (ring_radius * 1.25 + 11.0) * downward_sign);
    for (centre, role) in segment.into_iter().zip(["x", "y"]) {
        list.add_template(Paint::fill(Layer::Halo, palette.tint(palette.crown, 0.35)), centre, &halo);
        if scene.is_text_legible() && !scene.has_labels() {
            list.texts.push(Text {
                centre: add(centre, role_offset),
                text: role.to_owned(),
                font_size: ROLE_FONT_SIZE,
                colour: palette.foreground,
                is_italic: true,
            });
        }
    }
}

/// Returns the circle that marks an agent as hovered, selected or the target of a new edge.
fn create_outline(scene: &Scene) -> PathTemplate {
    PathTemplate::circle(scene.ring_radius() * 1.15 + 3.0)
}

/// Returns the screen positions of up to [`MAX_MARKERS`] of `agents` that are in or near the viewport.
fn find_visible_positions<'a>(
    scene: &Scene,
    agents: impl Iterator<Item = &'a Agent>,
) -> impl Iterator<Item = Point> {
    let positions = agents.map(|&agent| scene.get_screen_position(agent));
    positions.filter(|&position| scene.camera().is_visible(position, VIEWPORT_MARGIN)).take(MAX_MARKERS)
}
