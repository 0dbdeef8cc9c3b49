//! Builds the display lists of a scene: one for the edges, and one for everything above them.

use super::annotation;
use super::display_list::{DisplayList, Layer, Paint, PathTemplate};
use super::figure::Figure;
use super::glyph::GlyphSet;
use super::scene::{Scene, collect_at_most};
use super::segment::clip_segment;
use crate::graph::Agent;

/// With more edges than this in the viewport, all are rasterised.
const MAX_VECTOR_EDGES: usize = 1500;
/// A graph with more edges than this is rasterised without counting the visible ones.
const MAX_CULLED_EDGES: usize = 100 * MAX_VECTOR_EDGES;
/// Edges become thinner above this many visible edges per agent.
const CROWDED_EDGES_PER_AGENT: f32 = 3.0;
/// The radius of the disc behind a highlighted agent, as a multiple of the agent's.
const HIGHLIGHT_RADIUS_FACTOR: f32 = 2.3;
/// The share of the warning colour in that disc.
const HIGHLIGHT_TINT: f32 = 0.22;

impl Scene<'_> {
    /// Returns everything visible as a figure, or `None` if that is more than `limit` agents and edges.
    pub fn to_figure(&self, limit: usize) -> Option<Figure> {
        let agents = self.find_visible_agents(limit)?;
        let mut display_list = self.draw_visible_edges(limit - agents.len())?;
        display_list.append(self.draw_foreground(Some(&agents)));
        Some(Figure { display_list, bounds: self.compute_bounds() })
    }

    /// Adds a tinted disc behind each of `agents` to `figure`, which must be of this scene.
    pub fn highlight_agents(&self, figure: &mut Figure, agents: &[Agent]) {
        let paint =
            Paint::fill(Layer::Halo, self.palette.background.mix(self.palette.warning, HIGHLIGHT_TINT));
        let disc = PathTemplate::circle(HIGHLIGHT_RADIUS_FACTOR * self.glyph_radius());
        for &agent in agents {
            figure.display_list.add_template(paint, self.get_screen_position(agent), &disc);
        }
    }

    /// Returns the visible edges as vector shapes, or `None` if there are so many that they must be rasterised.
    pub fn draw_edges(&self) -> Option<DisplayList> {
        if self.edges().len() > MAX_CULLED_EDGES {
            return None;
        }
        self.draw_visible_edges(MAX_VECTOR_EDGES)
    }

    /// Returns the glyphs of `glyph_agents`, with their labels, the selection and the current interaction.
    ///
    /// If `glyph_agents` is `None`, the agents are rasterised separately, and only the leaders have glyphs.
    pub fn draw_foreground(&self, glyph_agents: Option<&[Agent]>) -> DisplayList {
        let mut list = DisplayList::default();
        if self.agent_count() == 0 {
            return list;
        }
        let glyphs = GlyphSet::new(self.palette, self.glyph_radius());
        for &agent in glyph_agents.unwrap_or(self.leaders) {
            let style = self.get_style(agent);
            glyphs.draw_agent(&mut list, self.get_screen_position(agent), style);
            if self.is_text_legible() {
                annotation::draw_identifier(self, &mut list, agent, glyphs.get_text_colour(style));
            }
        }
        annotation::draw_labels(self, &mut list, glyph_agents.unwrap_or_default());
        if self.is_interactive {
            annotation::draw_selection(self, &mut list);
            annotation::draw_pins(self, &mut list);
            annotation::draw_gesture(self, &mut list);
        }
        if let Some(arc) = self.interaction {
            annotation::draw_interaction(self, &mut list, arc);
        }
        list
    }

    /// Returns the edges that cross the viewport, or `None` if there are more than `limit`.
    fn draw_visible_edges(&self, limit: usize) -> Option<DisplayList> {
        let segments = self.edges().iter().map(|edge| edge.map(|agent| self.get_screen_position(agent)));
        let is_visible = |&segment: &_| clip_segment(segment, self.camera().viewport_size).is_some();
        let visible = collect_at_most(segments.filter(is_visible), limit)?;
        let crowding = (visible.len() as f32 / self.agent_count() as f32 / CROWDED_EDGES_PER_AGENT).max(1.0);
        let width = ((self.glyph_radius() / 9.0).clamp(0.8, 1.4) / crowding.sqrt()).max(0.5);
        let arrow_colour = self.palette.edge.mix(self.palette.muted, 0.4);
        let mut list = DisplayList::default();
        for segment in visible {
            if self.is_directed() {
                list.add_arrow(Layer::Edge, arrow_colour, width, segment, self.ring_radius());
            } else {
                list.add_line(Paint::stroke(Layer::Edge, self.palette.edge, width), segment);
            }
        }
        Some(list)
    }
}
