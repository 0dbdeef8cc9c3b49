//! The vector glyph of one agent, which encodes its state by shape as well as by colour.
//!
//! The body is a disc, or a star if the agent carries a virus. An arc around it shows the timer, a hexagon a
//! shield, and a crown a leader. Lengths are in screen pixels.

use super::display_list::{DisplayList, Layer, Paint, PathTemplate};
use super::palette::{Colour, Palette};
use crate::graph::Point;
use crate::layout::geometry::multiply;
use crate::protocol::{AgentStyle, Fill, LegendSymbol};

/// The outline of a crown of half-width 1, with the middle of its base at the origin.
const CROWN_VERTICES: [Point; 7] =
    [[-0.8, 0.0], [-1.0, -1.05], [-0.45, -0.55], [0.0, -1.3], [0.45, -0.55], [1.0, -1.05], [0.8, 0.0]];
/// Both diagonals of the square from −1 to 1, as one closed path.
const CROSS_VERTICES: [Point; 6] =
    [[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [1.0, -1.0], [-1.0, 1.0], [0.0, 0.0]];
const VIRUS_SPIKE_COUNT: usize = 11;
/// The level of a variable at half its maximum. A configuration with a timer at or below it is not safe.
const HALF_LEVEL: u8 = 128;
/// The timer level that would be a full turn. It exceeds `u8::MAX`, so that a timer that is not full has a gap.
const FULL_TURN_LEVEL: f32 = 257.0;

/// Returns the radius of the timer arc around a body of `body_radius`.
pub(super) fn compute_ring_radius(body_radius: f32) -> f32 {
    body_radius * 1.2 + 0.6
}

/// The path templates for agents of one radius.
pub(super) struct GlyphSet<'a> {
    palette: &'a Palette,
    stroke_width: f32,
    ring_radius: f32,
    disc: PathTemplate,
    virus: PathTemplate,
    full_ring: PathTemplate,
    shield: PathTemplate,
    crown: PathTemplate,
    cross: PathTemplate,
}

impl<'a> GlyphSet<'a> {
    /// Builds the templates for bodies of `radius`.
    pub fn new(palette: &'a Palette, radius: f32) -> Self {
        let ring_radius = compute_ring_radius(radius);
        let crown_scale = (0.62 * radius).max(5.0);
        let crown_base_y = -ring_radius - 0.16 * radius - 1.0;
        Self {
            palette,
            stroke_width: (radius / 9.0).clamp(0.8, 1.6),
            ring_radius,
            disc: PathTemplate::circle(radius),
            virus: PathTemplate::star(2 * VIRUS_SPIKE_COUNT, &[1.06 * radius, 0.8 * radius]),
            full_ring: PathTemplate::circle(ring_radius),
            shield: PathTemplate::star(6, &[1.24 * ring_radius + 1.5]),
            crown: PathTemplate::polygon(
                CROWN_VERTICES.map(|[x, y]| [x * crown_scale, crown_base_y + y * crown_scale]),
            ),
            cross: PathTemplate::polygon(CROSS_VERTICES.map(|vertex| multiply(vertex, 0.85 * radius))),
        }
    }

    /// Adds the glyph of an agent with `style` to `list`.
    pub fn draw_agent(&self, list: &mut DisplayList, centre: Point, style: AgentStyle) {
        let palette = self.palette;
        let colour = palette.get_agent_colour(style);
        let body = if matches!(style.fill, Fill::Virus(_)) { &self.virus } else { &self.disc };
        let body_colour = palette.tint(colour, get_body_opacity(style));
        list.add_template(Paint::fill(Layer::Backing, palette.background), centre, &self.full_ring);
        list.add_template(Paint::fill(Layer::Body, body_colour), centre, body);

        let stroke = |colour| Paint::stroke(Layer::Outline, colour, self.stroke_width);
        match style.fill {
            Fill::FalseId => list.add_template(stroke(colour).with_dashes(), centre, body),
            Fill::Virus(_) => list.add_template(stroke(colour), centre, body),
            Fill::Crashed => list.add_template(stroke(palette.muted), centre, &self.cross),
            _ => {}
        }
        self.draw_timer(list, centre, style);
        if style.shield_level > 0 {
            // Four widths, from 1 to 2 times the usual one.
            let width = self.stroke_width * (1.0 + f32::from(style.shield_level / 64) / 3.0);
            list.add_template(Paint::stroke(Layer::Outline, palette.shield, width), centre, &self.shield);
        }
        if style.is_leader {
            list.add_template(Paint::stroke(Layer::Rim, palette.background, 2.5), centre, &self.crown);
            list.add_template(Paint::fill(Layer::Badge, palette.crown), centre, &self.crown);
        }
    }

    /// Returns a text colour that contrasts with the body of an agent with `style`.
    pub fn get_text_colour(&self, style: AgentStyle) -> Colour {
        match style.fill {
            Fill::Value(_) => self.palette.choose_text_colour(self.palette.get_agent_colour(style)),
            _ if style.is_leader => self.palette.background,
            _ => self.palette.foreground,
        }
    }

    fn draw_timer(&self, list: &mut DisplayList, centre: Point, style: AgentStyle) {
        let colour = match style.fill {
            _ if style.timer_level <= HALF_LEVEL => self.palette.warning,
            Fill::Virus(_) | Fill::FalseId => self.palette.muted,
            _ => self.palette.get_agent_colour(style),
        };
        let paint = Paint::stroke(Layer::Outline, colour, 1.15 * self.stroke_width);
        match style.timer_level {
            0 => {}
            u8::MAX => list.add_template(paint, centre, &self.full_ring),
            level => list.add_arc(paint, centre, self.ring_radius, f32::from(level) / FULL_TURN_LEVEL),
        }
    }
}

/// Returns the opacity of the body's colour. Levels are quantised, because each colour is a separate path.
fn get_body_opacity(style: AgentStyle) -> f32 {
    match style.fill {
        _ if style.is_leader => 1.0,
        Fill::Value(_) => 1.0,
        Fill::Virus(level) => 0.2 + 0.06 * f32::from(level / 32),
        Fill::Shade(level) => 0.04 + 0.036 * f32::from(level / 16),
        Fill::FalseId => 0.0,
        Fill::Plain => 0.1,
        _ => 0.24,
    }
}

/// Returns an example glyph for `symbol`, within the square from −14 to 14.
pub fn draw_legend_symbol(symbol: LegendSymbol, palette: &Palette) -> DisplayList {
    let plain = AgentStyle { timer_level: u8::MAX, ..AgentStyle::default() };
    let style = match symbol {
        LegendSymbol::Leader => AgentStyle { is_leader: true, fill: Fill::Accent, ..plain },
        LegendSymbol::Fill(fill @ (Fill::FalseId | Fill::Virus(_) | Fill::Value(_) | Fill::Crashed)) => {
            AgentStyle { fill, timer_level: 0, ..plain }
        }
        LegendSymbol::Fill(fill) => AgentStyle { fill, ..plain },
        LegendSymbol::Shield => AgentStyle { shield_level: HALF_LEVEL, ..plain },
        LegendSymbol::Timer => AgentStyle { timer_level: 180, ..plain },
    };
    // The body is smaller if it has a timer arc, and lower if it has a crown.
    let radius = if style.timer_level == 0 { 8.5 } else { 6.5 };
    let centre = [0.0, if style.is_leader { 4.0 } else { 0.0 }];
    let mut list = DisplayList::default();
    GlyphSet::new(palette, radius).draw_agent(&mut list, centre, style);
    list
}
