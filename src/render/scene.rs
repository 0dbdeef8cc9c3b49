//! The input of the renderer: the editor's graph and camera, and the state of each agent at one step.

use super::glyph::compute_ring_radius;
use super::palette::Palette;
use crate::editor::{Camera, EditorState};
use crate::graph::{Agent, Pair, Point};
use crate::layout::geometry::BoundingBox;
use crate::protocol::AgentStyle;

/// Agents are drawn as glyphs from this radius, in screen pixels, and otherwise as dots.
const MIN_GLYPH_ZOOM_RADIUS: f32 = 5.5;
/// A graph with at most this many agents has glyphs at any zoom.
const ALWAYS_GLYPH_AGENTS: usize = 250;
/// With more agents than this in the viewport, all are drawn as dots.
pub(super) const MAX_GLYPHS: usize = 900;
/// Among dots, the leaders still have glyphs if there are at most this many.
const MAX_LEADER_GLYPHS: usize = 60;
/// The smallest radius of a glyph, in screen pixels.
const MIN_GLYPH_RADIUS: f32 = 3.0;
/// Identifiers and labels are shown from this radius, in screen pixels.
const MIN_TEXT_RADIUS: f32 = 8.0;
/// The greatest distance from an agent to the edge of its label, in screen pixels.
const LABEL_MARGIN: f32 = 60.0;

/// Everything that one frame shows.
pub struct Scene<'a> {
    /// The graph, its positions, the camera and the selection.
    pub editor: &'a EditorState,
    /// The style of each agent. Empty while no simulation runs.
    pub styles: &'a [AgentStyle],
    /// The agents that have glyphs even among dots, from `Scene::find_highlighted_leaders`.
    pub leaders: &'a [Agent],
    /// The arc of the interaction to highlight.
    pub interaction: Option<Pair>,
    /// The colours.
    pub palette: &'static Palette,
    /// Whether to show the selection, the pointer, pins and gestures. False for an exported figure.
    pub is_interactive: bool,
}

impl Scene<'_> {
    /// Returns the leaders among `styles`, or none if there are too many to draw as glyphs.
    pub fn find_highlighted_leaders(styles: &[AgentStyle]) -> Vec<Agent> {
        let leaders = (0..).zip(styles).filter(|(_, style)| style.is_leader).map(|(agent, _)| agent);
        collect_at_most(leaders, MAX_LEADER_GLYPHS).unwrap_or_default()
    }

    /// Returns the visible agents if they are to be drawn as glyphs, or `None` if as dots. Takes O(n).
    pub fn find_glyph_agents(&self) -> Option<Vec<Agent>> {
        if self.camera().get_agent_radius() >= MIN_GLYPH_ZOOM_RADIUS
            || self.agent_count() <= ALWAYS_GLYPH_AGENTS
        {
            self.find_visible_agents(MAX_GLYPHS)
        } else {
            None
        }
    }

    /// Returns the part of the viewport that the graph covers, including crowns and labels. It is never empty.
    pub fn compute_bounds(&self) -> BoundingBox {
        let centres = BoundingBox::from_points(
            (0..self.agent_count() as Agent).map(|agent| self.get_screen_position(agent)),
        );
        let viewport = self.camera().viewport_size;
        let glyph_margin = 2.4 * self.glyph_radius() + 10.0;
        let horizontal_margin = if self.has_labels() { glyph_margin.max(LABEL_MARGIN) } else { glyph_margin };
        let margin = [horizontal_margin, glyph_margin];
        let low = [0, 1].map(|axis| (centres.low[axis] - margin[axis]).min(viewport[axis] - 1.0).max(0.0));
        let high =
            [0, 1].map(|axis| (centres.high[axis] + margin[axis]).min(viewport[axis]).max(low[axis] + 1.0));
        BoundingBox { low, high }
    }

    /// Returns the agents in or near the viewport, or `None` if there are more than `limit`.
    pub(super) fn find_visible_agents(&self, limit: usize) -> Option<Vec<Agent>> {
        let camera = self.camera();
        let is_visible = |&agent: &Agent| camera.is_visible(self.get_screen_position(agent), LABEL_MARGIN);
        collect_at_most((0..self.agent_count() as Agent).filter(is_visible), limit)
    }

    pub(super) fn camera(&self) -> Camera {
        self.editor.camera()
    }

    /// Returns the number of agents that have positions: 0 before the layout delivers any, and then n.
    pub(super) fn agent_count(&self) -> usize {
        self.editor.positions().len()
    }

    /// Returns the edges to draw: none in an implicit clique, or before the agents have positions.
    pub(super) fn edges(&self) -> &[Pair] {
        if self.agent_count() == 0 { &[] } else { self.editor.document().graph().listed_edges() }
    }

    pub(super) fn is_directed(&self) -> bool {
        self.editor.document().graph().is_directed()
    }

    pub(super) fn has_labels(&self) -> bool {
        self.editor.document().population.labels.is_some()
    }

    #[inline(always)]
    pub(super) fn get_screen_position(&self, agent: Agent) -> Point {
        self.camera().to_screen(self.editor.positions()[agent as usize])
    }

    /// Returns the style of `agent`, which is plain with a full timer while no simulation runs.
    pub(super) fn get_style(&self, agent: Agent) -> AgentStyle {
        self.styles
            .get(agent as usize)
            .copied()
            .unwrap_or(AgentStyle { timer_level: u8::MAX, ..AgentStyle::default() })
    }

    /// Returns the radius of a glyph's body, in screen pixels.
    pub(super) fn glyph_radius(&self) -> f32 {
        self.camera().get_agent_radius().max(MIN_GLYPH_RADIUS)
    }

    /// Returns the radius of a glyph's timer arc, in screen pixels.
    pub(super) fn ring_radius(&self) -> f32 {
        compute_ring_radius(self.glyph_radius())
    }

    /// Returns whether glyphs are large enough for identifiers and labels.
    pub(super) fn is_text_legible(&self) -> bool {
        self.glyph_radius() >= MIN_TEXT_RADIUS
    }
}

/// Collects `items`, or returns `None` as soon as there are more than `limit`.
pub(super) fn collect_at_most<T>(items: impl Iterator<Item = T>, limit: usize) -> Option<Vec<T>> {
    let items: Vec<T> = items.take(limit + 1).collect();
    (items.len() <= limit).then_some(items)
}
