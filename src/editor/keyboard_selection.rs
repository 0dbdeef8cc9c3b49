//! Moves the selection from agent to agent, and through the edges of an agent, without a pointer.

use super::hit_test::find_nearest;
use super::selection::Selection;
use super::state::EditorState;
use crate::graph::{Agent, Pair, Point};
use crate::layout::geometry::{distance, dot, sub};

/// The least distance in pixels between the viewport's border and an agent that is scrolled into view.
const SCROLL_MARGIN: f32 = 40.0;

impl EditorState {
    /// Returns the agent that keys move on from: the last selected one, or else an end of the first selected edge.
    fn find_focused_agent(&self) -> Option<Agent> {
        self.selection.agents.last().copied().or_else(|| {
            let edge = self.selection.edges.first()?;
            self.edge_anchor.filter(|anchor| edge.contains(anchor)).or(Some(edge[0]))
        })
    }

    /// Selects the edge of the focused agent that follows the selected one, cyclically. Takes O(m).
    pub(super) fn select_next_edge(&mut self, is_backward: bool) {
        if self.selection.is_empty() {
            self.select_next_agent([0.0; 2], false);
        }
        let Some(anchor) = self.find_focused_agent() else { return };
        let all_edges = self.document.graph().listed_edges().iter().copied();
        let mut edges: Vec<Pair> = all_edges.filter(|edge| edge.contains(&anchor)).collect();
        if is_backward {
            edges.reverse();
        }
        let next_index =
            edges.iter().position(|edge| self.selection.edges.contains(edge)).map_or(0, |index| index + 1);
        if let Some(&edge) = edges.get(next_index).or(edges.first()) {
            self.edge_anchor = Some(anchor);
            self.set_selection(Selection { agents: Vec::new(), edges: [edge].into() });
        }
    }

    /// Selects the next agent along `direction` from the last selected one or, if no agent is selected, the one
    /// nearest to the viewport's centre.
    pub(super) fn select_next_agent(&mut self, direction: Point, extends_selection: bool) {
        let positions = self.positions();
        let last_position = self.find_focused_agent().and_then(|agent| positions.get(agent as usize));
        let view_centre = self.camera.to_world(self.camera.get_viewport_centre());
        let costs = (0..).zip(positions).map(|(agent, &position)| match last_position {
            Some(&origin) => (agent, compute_directional_cost(origin, position, direction)),
            None => (agent, distance(position, view_centre)),
        });
        if let Some(next_agent) = find_nearest(costs, f32::MAX) {
            let mut agents = if extends_selection { self.selection.agents.clone() } else { Vec::new() };
            agents.retain(|&agent| agent != next_agent);
            agents.push(next_agent);
            self.set_selection(Selection::from_agents(agents));
            self.scroll_into_view(next_agent);
        }
    }

    /// Pans by the least distance that puts `agent` `SCROLL_MARGIN` pixels inside the viewport.
    pub(super) fn scroll_into_view(&mut self, agent: Agent) {
        let pixel = self.camera.to_screen(self.positions()[agent as usize]);
        let clamped = [0, 1]
            .map(|axis| pixel[axis].min(self.camera.viewport_size[axis] - SCROLL_MARGIN).max(SCROLL_MARGIN));
        if clamped != pixel {
            self.pan_and_zoom(pixel, clamped, 1.0);
        }
    }
}

/// Returns the distance from `origin` to `target`, divided by the cosine of its angle with the unit vector
/// `direction`. The cost is infinite if that angle is 90° or more.
fn compute_directional_cost(origin: Point, target: Point, direction: Point) -> f32 {
    let projection = dot(sub(target, origin), direction);
    let length = distance(target, origin);
    if projection > 0.0 { length * length / projection } else { f32::INFINITY }
}
