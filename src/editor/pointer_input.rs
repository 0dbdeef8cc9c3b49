//! Pointer event handlers: the transitions of the gesture state machine. A gesture is at most one undo step.

use std::collections::BTreeSet;

use super::gesture::{Gesture, Pointer};
use super::selection::Selection;
use super::shared::Shared;
use super::state::{EditorState, Tool};
use crate::graph::{Agent, Point};
use crate::layout::geometry::{add, distance, mean, sub};

impl EditorState {
    /// Handles `pointer` going down. A second pointer cancels the gesture and starts a pinch; a third is ignored.
    pub fn handle_pointer_down(&mut self, pointer: Pointer) {
        if matches!(self.gesture, Gesture::Pinch { .. }) {
            return;
        }
        if let Some(first) = self.gesture.get_active_pointer()
            && first.id != pointer.id
        {
            self.cancel_gesture();
            self.gesture = Gesture::Pinch { pointers: [first, pointer] };
        } else if pointer.is_pan_button || self.is_read_only || self.is_waiting_for_layout() {
            self.gesture = Gesture::Pan { last: pointer };
        } else {
            let edge_source = match self.gesture {
                Gesture::DrawEdge { from, .. } => Some(from),
                _ => None,
            };
            self.gesture = Gesture::Press { start: pointer, agent: self.find_agent_at(pointer), edge_source };
        }
    }

    /// Handles a move of `pointer`: continues the gesture or, without one, updates the hovered agent.
    pub fn handle_pointer_move(&mut self, pointer: Pointer) {
        if self.gesture.has_other_pointer(pointer) {
            return;
        }
        if let Gesture::Press { start, agent, .. } = self.gesture
            && distance(start.position, pointer.position) > pointer.get_tolerance()
        {
            self.gesture = self.start_drag(start, agent);
        }
        let mut gesture = std::mem::replace(&mut self.gesture, Gesture::Idle);
        match &mut gesture {
            Gesture::Idle if pointer.is_touch => self.hovered_agent = None,
            Gesture::Idle => self.hovered_agent = self.find_agent_at(pointer),
            Gesture::Press { .. } => {}
            Gesture::Pan { last } => {
                self.pan_and_zoom(last.position, pointer.position, 1.0);
                *last = pointer;
            }
            Gesture::Pinch { pointers } => self.update_pinch(pointers, pointer),
            Gesture::DragAgents { last, offsets } => {
                *last = pointer;
                self.drag_agents(offsets, pointer);
            }
            Gesture::SelectRectangle { start, last, base_selection } => {
                *last = pointer;
                self.select_rectangle([*start, pointer.position], base_selection);
            }
            Gesture::DrawEdge { last, .. } => {
                *last = pointer;
                self.hovered_agent = self.find_agent_at(pointer);
            }
        }
        self.gesture = gesture;
    }

    /// Handles `pointer` going up, which completes a click or a drag.
    pub fn handle_pointer_up(&mut self, pointer: Pointer) {
        if self.gesture.has_other_pointer(pointer) {
            return;
        }
        match std::mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Press { start, edge_source: Some(source), .. } => self.finish_edge(source, start),
            Gesture::Press { start, agent, edge_source: None } => self.handle_click(start, agent),
            Gesture::Pinch { pointers } => {
                let remaining = pointers.into_iter().find(|other| other.id != pointer.id);
                self.gesture = remaining.map_or(Gesture::Idle, |last| Gesture::Pan { last });
            }
            Gesture::DragAgents { .. } => {
                self.commit_positions();
                if let Some(layout) = &mut self.layout {
                    layout.release_drag();
                }
            }
            Gesture::DrawEdge { from, is_down: true, .. }
                if self.camera.is_visible(pointer.position, 0.0) =>
            {
                self.finish_edge(from, pointer);
            }
            _ => {}
        }
    }

    /// Adds an agent if `pointer` hits nothing. Does nothing with [`Tool::Draw`], where one click adds an agent.
    pub fn handle_double_click(&mut self, pointer: Pointer) {
        let hits_nothing = self.find_agent_at(pointer).is_none() && self.find_edge_at(pointer).is_none();
        let can_edit = !pointer.is_pan_button && !self.is_read_only && !self.is_waiting_for_layout();
        if self.tool != Tool::Draw && hits_nothing && can_edit {
            self.add_agent_at(pointer, &[]);
        }
    }

    /// Handles the pointer leaving the viewport: clears the hovered agent.
    pub fn handle_pointer_leave(&mut self) {
        self.hovered_agent = None;
    }

    /// Returns the gesture for a drag that began at `start`, on `agent` or on the background.
    fn start_drag(&mut self, start: Pointer, agent: Option<Agent>) -> Gesture {
        match agent {
            Some(from) if self.tool == Tool::Draw => Gesture::DrawEdge { from, last: start, is_down: true },
            Some(agent) => {
                self.is_auto_fitting = false;
                if self.tool == Tool::Select {
                    self.settle_layout();
                }
                let is_selected = self.selection.agents.contains(&agent);
                let agents = if is_selected { &self.selection.agents[..] } else { &[agent] };
                let origin = self.camera.to_world(start.position);
                let offsets =
                    agents.iter().map(|&agent| (agent, sub(self.positions()[agent as usize], origin)));
                Gesture::DragAgents { last: start, offsets: offsets.collect() }
            }
            None if start.is_shift_down || self.tool == Tool::Select => {
                let base_selection =
                    if start.is_shift_down { self.selection.clone() } else { Shared::default() };
                Gesture::SelectRectangle { start: start.position, last: start, base_selection }
            }
            None => Gesture::Pan { last: start },
        }
    }

    /// Stores `moved` in `pointers`, pans by the motion of their midpoint and zooms by the change of their distance.
    fn update_pinch(&mut self, pointers: &mut [Pointer; 2], moved: Pointer) {
        let old_positions = pointers.map(|pointer| pointer.position);
        for pointer in pointers.iter_mut() {
            if pointer.id == moved.id {
                *pointer = moved;
            }
        }
        let new_positions = pointers.map(|pointer| pointer.position);
        let measure_span = |[first, second]: [Point; 2]| distance(first, second).max(1.0);
        let zoom_factor = measure_span(new_positions) / measure_span(old_positions);
        self.pan_and_zoom(mean(old_positions), mean(new_positions), zoom_factor);
    }

    /// Moves each agent of `offsets` to its offset from `pointer`. With [`Tool::Move`] its neighbours follow.
    fn drag_agents(&mut self, offsets: &[(Agent, Point)], pointer: Pointer) {
        let origin = self.camera.to_world(pointer.position);
        let targets: Vec<_> = offsets.iter().map(|&(agent, offset)| (agent, add(origin, offset))).collect();
        if self.tool == Tool::Move {
            self.get_or_resume_layout().drag(&targets);
        } else {
            self.set_agent_positions(&targets);
        }
        self.invalidate_view();
    }

    /// Selects `base_selection` and the agents in the rectangle with the opposite screen `corners`.
    fn select_rectangle(&mut self, corners: [Point; 2], base_selection: &Selection) {
        let [first, second] = corners.map(|corner| self.camera.to_world(corner));
        let is_inside =
            |point: &Point| (0..2).all(|axis| (first[axis] < point[axis]) != (second[axis] < point[axis]));
        let agents =
            (0..).zip(self.positions()).filter(|(_, point)| is_inside(point)).map(|(agent, _)| agent);
        self.set_selection(base_selection.with_agents(agents));
    }

    /// Selects `agent` or else the edge under `pointer`. With [`Tool::Draw`], also starts an edge at `agent`, or
    /// adds an agent if nothing was hit.
    fn handle_click(&mut self, pointer: Pointer, agent: Option<Agent>) {
        let is_drawing = self.tool == Tool::Draw && !pointer.is_shift_down;
        if is_drawing && let Some(from) = agent {
            self.gesture = Gesture::DrawEdge { from, last: pointer, is_down: false };
        }
        let hit = match agent {
            Some(agent) => Selection::from_agents([agent]),
            None => Selection { agents: Vec::new(), edges: self.find_edge_at(pointer).into_iter().collect() },
        };
        if is_drawing && hit.is_empty() {
            self.add_agent_at(pointer, &[]);
        }
        self.set_selection(if pointer.is_shift_down {
            self.selection.symmetric_difference(&hit)
        } else {
            hit
        });
    }

    /// Adds an edge from `source` to the agent under `pointer`, or to a new agent there.
    fn finish_edge(&mut self, source: Agent, pointer: Pointer) {
        self.clear_selection();
        match self.find_agent_at(pointer) {
            None => self.add_agent_at(pointer, &[source]),
            Some(target) if target == source || self.document.graph().has_arc([source, target]) => {}
            Some(target) => {
                self.settle_layout();
                self.commit_edit(self.document.with_edges(&BTreeSet::new(), &[[source, target]]));
            }
        }
    }

    /// Adds an agent under `pointer`, with an arc from each of `sources`.
    fn add_agent_at(&mut self, pointer: Pointer, sources: &[Agent]) {
        let position = self.camera.to_world(pointer.position);
        self.settle_layout();
        self.commit_edit(self.document.with_agent(position, sources));
    }
}
