//! The editor commands that keys and buttons issue, and their execution.

use std::collections::BTreeSet;

use super::document::{GraphDocument, Placement};
use super::edge_text::TextEdit;
use super::selection::Selection;
use super::shared::Shared;
use super::state::{EditorChange, EditorState};
use crate::graph::{Agent, Graph, GraphError, Pair, Point};
use crate::layout::complete_positions;
use crate::layout::geometry::add_scaled;

/// The distance in pixels by which [`Command::Nudge`] moves the selection.
const NUDGE_DISTANCE: f32 = 12.0;
/// The limit on the agents plus edges of all versions that are kept while the edge list is typed.
const MAX_TYPED_ELEMENTS: usize = 500_000;

/// An action on the camera, the selection or the document. One that does not apply has no effect on them.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Cancels the gesture or, without one, clears the selection.
    Escape,
    /// Selects all agents.
    SelectAll,
    /// Selects the next agent in a direction from the most recently selected one.
    SelectNext {
        /// A unit vector along the screen's axes.
        direction: Point,
        /// Whether the agent is added to the selection instead of replacing it.
        extends: bool,
    },
    /// Selects the next edge of the agent that was last selected, in the order of the neighbours' indices.
    SelectNextEdge {
        /// Whether the order is reversed.
        is_backward: bool,
    },
    /// Zooms by this factor about the viewport's centre.
    Zoom(f32),
    /// Fits the camera to the graph and turns auto-fitting on.
    FitView,
    /// Moves the selected agents a few pixels along this unit vector.
    Nudge(Point),
    /// Adds an agent with an edge from each selected agent.
    AddAgent,
    /// Connects the selected agents as a path in the order of selection, or removes that path if it is complete.
    TogglePath,
    /// Reverses the selected arcs of a directed graph.
    ReverseArcs,
    /// Removes the selected agents and edges.
    DeleteSelection,
    /// Pins the selected agents, or unpins them if all are pinned.
    TogglePins,
    /// Sets an agent's identifier. If another agent has that identifier, the two swap.
    SetId(Agent, i64),
    /// Sets an agent's label. The empty label stands for the identifier.
    SetLabel(Agent, String),
    /// Permutes the identifiers at random.
    ShuffleIds {
        /// The seed of the permutation.
        seed: u64,
    },
    /// Makes the graph directed (`true`) or undirected (`false`).
    SetDirected(bool),
    /// Removes all but the largest connected component.
    KeepLargestComponent,
    /// Runs the layout from the current positions.
    RefineLayout,
    /// Discards the positions and pins, and runs the layout from scratch.
    ResetLayout,
}

impl EditorState {
    /// Executes `command`. A command that edits the document first cancels the gesture and finishes the layout.
    pub fn execute_command(&mut self, command: Command) {
        match command {
            Command::Zoom(factor) => {
                let centre = self.camera.get_viewport_centre();
                self.pan_and_zoom(centre, centre, factor);
            }
            Command::FitView => self.fit_view(),
            Command::Escape => {
                let had_gesture = self.cancel_gesture();
                if !had_gesture {
                    self.clear_selection();
                }
            }
            Command::SelectAll => {
                self.set_selection(Selection::from_agents(0..self.positions().len() as Agent))
            }
            Command::SelectNext { direction, extends } => self.select_next_agent(direction, extends),
            Command::SelectNextEdge { is_backward } => self.select_next_edge(is_backward),
            _ if self.is_read_only => {}
            edit => {
                self.prepare_edit();
                self.execute_edit(edit);
            }
        }
    }

    /// Replaces the graph with the edge list `text`, and lays out the surroundings of added agents.
    ///
    /// Returns the error message, and keeps the graph, if `text` is invalid.
    pub fn apply_edge_list(&mut self, text: &str) -> Result<(), String> {
        self.prepare_edit();
        let TextEdit { document: edited, retained_count } =
            self.document.with_text(text, &self.typed_versions).map_err(|error| error.to_string())?;
        if *edited.population == *self.document.population {
            return Ok(());
        }
        let added_agents = retained_count..edited.graph().node_count();
        let is_settled = edited.placement.is_settled();
        let mut versions = std::mem::take(&mut self.typed_versions);
        versions.push(self.document.clone());
        // The first version is kept, since it is the one that a long renaming returns to.
        while versions.len() > 1
            && versions.iter().map(GraphDocument::element_count).sum::<usize>() > MAX_TYPED_ELEMENTS
        {
            versions.remove(1);
        }
        self.clear_selection();
        self.commit_edit(Ok(edited));
        self.typed_versions = versions;
        self.hovered_agent = None;
        if is_settled && !added_agents.is_empty() {
            self.get_or_resume_layout().relax_near(&added_agents.collect::<Vec<Agent>>());
        }
        self.fit_view();
        Ok(())
    }

    fn fit_view(&mut self) {
        self.is_auto_fitting = true;
        self.invalidate_view();
    }

    /// Cancels the gesture and runs the layout to its end, so that an edit starts from final positions.
    fn prepare_edit(&mut self) {
        self.cancel_gesture();
        while self.advance_layout(false) {}
    }

    /// Executes a `command` that edits the document.
    fn execute_edit(&mut self, command: Command) {
        let document = self.document.clone();
        let selection = self.selection.clone();
        let agents = &selection.agents;
        let is_directed = document.graph().is_directed();
        let result = match command {
            Command::Nudge(_) | Command::AddAgent if self.is_waiting_for_layout() => {
                let message = "Agents can be added and moved once the layout is done.";
                return self.pending_changes.push(EditorChange::Rejected(message.to_owned()));
            }
            Command::Nudge(direction) if !agents.is_empty() => return self.nudge_selection(direction),
            Command::AddAgent => return self.add_adjacent_agent(agents),
            Command::TogglePath if agents.len() > 1 => toggle_path(&document, agents),
            Command::ReverseArcs if is_directed && !selection.edges.is_empty() => {
                let reversed: Vec<Pair> = selection.edges.iter().map(|&[tail, head]| [head, tail]).collect();
                self.set_selection(Selection {
                    agents: agents.clone(),
                    edges: reversed.iter().copied().collect(),
                });
                document.with_edges(&selection.edges, &reversed)
            }
            Command::DeleteSelection if !selection.is_empty() => {
                self.clear_selection();
                document.without_selection(&selection)
            }
            Command::TogglePins if !agents.is_empty() => Ok(toggle_pins(document, &selection.to_agent_set())),
            Command::SetId(agent, id) if id != document.population.get_id(agent) => {
                document.with_id(agent, id)
            }
            Command::SetLabel(agent, label) => return self.set_label(agent, label.trim()),
            Command::ShuffleIds { seed } => document.with_shuffled_ids(seed),
            Command::SetDirected(new_is_directed) if new_is_directed != is_directed => {
                self.set_selection(Selection::from_agents(agents.iter().copied()));
                Ok(document.with_direction(new_is_directed))
            }
            Command::KeepLargestComponent => {
                self.commit_edit(Ok(document.to_largest_component()));
                return self.fit_view();
            }
            Command::RefineLayout if document.placement.is_settled() => Ok(GraphDocument {
                placement: Placement::Provisional(self.static_positions.clone()),
                ..document
            }),
            Command::ResetLayout if document.placement.is_settled() => Ok(GraphDocument {
                placement: Placement::Pending,
                pinned: Shared::default(),
                has_manual_layout: false,
                ..document
            }),
            _ => return,
        };
        let was_auto_fitting = self.is_auto_fitting;
        self.commit_edit(result);
        self.is_auto_fitting |= was_auto_fitting;
    }

    /// Names `agent` with `label`, or with its identifier if `label` is empty. A name that is in use is rejected.
    fn set_label(&mut self, agent: Agent, label: &str) {
        let population = self.document.population.clone();
        let name = if label.is_empty() { population.get_id(agent).to_string() } else { label.to_owned() };
        match (0..).zip(self.document.list_names()).find(|(_, other_name)| *other_name == name) {
            Some((owner, _)) if owner == agent => {}
            Some((owner, _)) => {
                let message = format!("Agent {} already has the name “{name}”.", population.get_id(owner));
                self.pending_changes.push(EditorChange::Rejected(message));
            }
            None => {
                let was_auto_fitting = self.is_auto_fitting;
                self.commit_edit(self.document.with_label(agent, name));
                self.is_auto_fitting = was_auto_fitting;
            }
        }
    }

    /// Moves the selected agents by `NUDGE_DISTANCE` pixels along the unit vector `direction`.
    fn nudge_selection(&mut self, direction: Point) {
        let world_distance = NUDGE_DISTANCE / self.camera.scale;
        let compute_target = |&agent: &Agent| {
            (agent, add_scaled(self.static_positions[agent as usize], direction, world_distance))
        };
        let targets: Vec<_> = self.selection.agents.iter().map(compute_target).collect();
        self.is_auto_fitting = false;
        self.set_agent_positions(&targets);
        self.commit_positions();
        self.invalidate_view();
    }

    /// Adds an agent near `neighbours` with an arc from each of them, and selects it.
    fn add_adjacent_agent(&mut self, neighbours: &[Agent]) {
        let new_agent = self.document.graph().node_count();
        let new_edges = neighbours.iter().map(|&neighbour| [neighbour, new_agent]).collect();
        let position = match Graph::new(new_agent + 1, new_edges, false) {
            Ok(star) => {
                let known_positions: Vec<_> = self.static_positions.iter().copied().map(Some).collect();
                complete_positions(&star, &known_positions)[new_agent as usize]
            }
            // `with_agent` fails for the same reason below, and that error is reported.
            Err(_) => [0.0; 2],
        };
        if self.commit_edit(self.document.with_agent(position, neighbours)) {
            self.set_selection(Selection::from_agents([new_agent]));
            self.scroll_into_view(new_agent);
        }
    }
}

/// Adds the missing arcs of the path through `agents`, or removes all its arcs if none is missing.
fn toggle_path(document: &GraphDocument, agents: &[Agent]) -> Result<GraphDocument, GraphError> {
    let graph = document.graph();
    let path_arcs = agents.windows(2).map(|pair| [pair[0], pair[1]]);
    let missing_arcs: Vec<Pair> = path_arcs.clone().filter(|&arc| !graph.has_arc(arc)).collect();
    if missing_arcs.is_empty() {
        document.with_edges(&path_arcs.map(|arc| graph.normalize_edge(arc)).collect(), &[])
    } else {
        document.with_edges(&BTreeSet::new(), &missing_arcs)
    }
}

/// Pins `agents`, or unpins them if all are pinned.
fn toggle_pins(document: GraphDocument, agents: &BTreeSet<Agent>) -> GraphDocument {
    let old_pins = &*document.pinned;
    let new_pins: BTreeSet<Agent> =
        if agents.is_subset(old_pins) { old_pins - agents } else { old_pins | agents };
    GraphDocument { pinned: new_pins.into(), has_manual_layout: true, ..document }
}
