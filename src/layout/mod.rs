//! Graph drawing: computes a position for each agent. `docs/layout.md` describes the method.
//!
//! In world units a typical edge is about 1 long, an agent is a disc of radius 0.2, and y points down.

mod animation;
mod closed_form;
mod coarsening;
mod collision;
mod component;
mod component_list;
mod drag;
mod edge_clearance;
mod embedding;
mod folding;
mod forces;
pub mod geometry;
mod iteration_limits;
mod job;
mod orientation;
mod packing;
mod pipeline;
mod pivot_mds;
mod placement;
mod repulsion;
mod spatial_hash;
mod stress;

pub(crate) use placement::normalize_population;
pub use placement::{complete_positions, normalize_positions};

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::graph::{Agent, Graph, Point};
use crate::rng::{SeededRng, Stream};
use animation::PositionAnimation;
use component_list::ComponentList;
use drag::{DragSimulation, collect_sorted};
use job::Job;
use pipeline::{WarmStart, lay_out_graph};

/// The units of work in one [`Layout::tick`]: a few milliseconds.
const FRAME_BUDGET: u64 = 3_000_000;

/// Returns evenly spaced positions of `node_count` agents in a disc, from its centre outwards.
pub(crate) fn fill_disc(node_count: u32) -> Vec<Point> {
    geometry::generate_spiral().take(node_count as usize).collect()
}

/// An incremental, interactive layout of a graph.
///
/// It is *settled* when no position will change before the next drag, release or relaxation. The settled
/// positions depend only on the graph and the seed, however the work was sliced.
///
/// ```
/// use tenure::graph::Graph;
/// use tenure::layout::Layout;
///
/// let path = Graph::new(3, vec![[0, 1], [1, 2]], false)?;
/// let mut layout = Layout::new(&path, 1);
/// while !layout.is_settled() {
///     layout.advance(1_000_000);
/// }
/// assert_eq!(layout.positions(), [[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]);
/// # Ok::<(), tenure::graph::GraphError>(())
/// ```
pub struct Layout {
    components: Rc<ComponentList>,
    /// Whether the graph is an implicit clique, in which no arrangement is better than another.
    is_implicit_clique: bool,
    seed: u64,
    positions: Vec<Point>,
    /// The agents that only a drag may move, sorted.
    pinned: Vec<Agent>,
    /// The global layout computation, while it runs.
    job: Option<Job>,
    /// Displayed instead of `positions` while [`Self::tick`] animates the result of a job.
    animation: Option<PositionAnimation>,
    /// The agents that were dragged or pinned after the job started. These positions replace the job's.
    overrides: BTreeMap<Agent, Point>,
    drag: Option<DragSimulation>,
}

impl Layout {
    /// Starts a layout of `graph` from scratch, with the agents initially in a disc. Takes O(n + m).
    ///
    /// An implicit clique, whose edges are not drawn, stays in that disc.
    pub fn new(graph: &Graph, seed: u64) -> Self {
        let mut layout = Self { seed, ..Self::from_positions(graph, fill_disc(graph.node_count())) };
        layout.start_job(None);
        layout
    }

    /// Returns a settled layout of `graph` with the given `positions`. Takes O(n + m).
    ///
    /// # Panics
    ///
    /// If `positions` does not have one entry for each agent.
    pub fn from_positions(graph: &Graph, positions: Vec<Point>) -> Self {
        assert_eq!(
            positions.len(),
            graph.node_count() as usize,
            "the position count must equal the node count"
        );
        Self {
            components: Rc::new(ComponentList::new(graph)),
            is_implicit_clique: graph.is_implicit_clique(),
            seed: 0,
            positions,
            pinned: Vec::new(),
            job: None,
            animation: None,
            overrides: BTreeMap::new(),
            drag: None,
        }
    }

    /// Runs a layout of `graph` to completion, and returns the position of each agent.
    pub fn compute_positions(graph: &Graph, seed: u64) -> Vec<Point> {
        let mut layout = Self::new(graph, seed);
        layout.advance(u64::MAX);
        layout.positions
    }

    /// Returns the position at which to display each agent now.
    pub fn positions(&self) -> &[Point] {
        self.animation.as_ref().map_or(&self.positions, |animation| &animation.positions)
    }

    /// Returns whether no position will change before the next drag, release or relaxation.
    pub fn is_settled(&self) -> bool {
        !self.is_global_layout_active() && self.drag.as_ref().is_none_or(DragSimulation::is_at_rest)
    }

    /// Computes without animation for about `budget` units, each one pair interaction or a few nanoseconds.
    pub fn advance(&mut self, budget: u64) {
        self.animation = None;
        self.advance_job(budget);
        let mut spent = 0;
        while spent < budget
            && let Some(work) = self.step_drag()
        {
            spent += work;
        }
    }

    /// Computes and animates one frame. A small graph settles in 75 frames.
    pub fn tick(&mut self) {
        if self.job.is_some() && self.animation.is_none() {
            self.animation = Some(PositionAnimation::new(self.positions.clone()));
        }
        self.advance_job(FRAME_BUDGET);
        if let Some(animation) = &mut self.animation {
            let has_ended = animation.step(&self.positions, self.job.is_none());
            if has_ended {
                self.animation = None;
            }
        }
        self.step_drag();
    }

    /// Holds each agent of `targets` at its point. Nearby agents follow, unless a global layout is in progress.
    pub fn drag(&mut self, targets: &[(Agent, Point)]) {
        if self.is_global_layout_active() {
            for &(agent, position) in targets {
                self.override_position(agent, position);
            }
            return;
        }
        let dragged = collect_sorted(targets.iter().map(|&(agent, _)| agent));
        let drag = match &mut self.drag {
            Some(drag) if drag.dragged() == dragged => drag,
            slot => {
                slot.insert(DragSimulation::new(&self.components, &self.positions, dragged, &self.pinned))
            }
        };
        drag.reset_temperature();
        for &(agent, position) in targets {
            self.positions[agent as usize] = position;
        }
    }

    /// Ends the drag. The dragged agents stay where they are, unless they overlap another agent.
    pub fn release_drag(&mut self) {
        if let Some(drag) = &mut self.drag
            && !drag.dragged().is_empty()
        {
            drag.release(&self.positions, &self.pinned);
        }
    }

    /// Replaces the set of agents that only a drag may move.
    pub fn set_pinned(&mut self, agents: &[Agent]) {
        self.pinned = collect_sorted(agents.iter().copied());
        if self.is_global_layout_active() {
            for &agent in agents {
                self.override_position(agent, self.positions()[agent as usize]);
            }
        }
        if let Some(drag) = &mut self.drag {
            drag.remove_followers(&self.pinned);
        }
    }

    /// Starts a global layout from the current positions, with the pinned agents fixed.
    ///
    /// Does nothing if one is already being computed.
    pub fn relax(&mut self) {
        if self.job.is_some() {
            return;
        }
        if let Some(animation) = self.animation.take() {
            self.positions = animation.positions;
        }
        self.start_job(Some(WarmStart { positions: self.positions.clone(), pinned: self.pinned.clone() }));
    }

    /// Starts a local layout within three hops of the `edited` agents, unless a global layout is in progress.
    pub fn relax_near(&mut self, edited: &[Agent]) {
        if !self.is_global_layout_active() {
            let edited = collect_sorted(edited.iter().copied());
            self.drag =
                Some(DragSimulation::for_edit(&self.components, &self.positions, edited, &self.pinned));
        }
    }

    fn start_job(&mut self, warm_start: Option<WarmStart>) {
        if self.is_implicit_clique {
            return;
        }
        let components = self.components.clone();
        let rng = SeededRng::new(self.seed, Stream::Layout);
        self.job =
            Some(Job::new(async move |context| lay_out_graph(&components, warm_start, rng, context).await));
        self.overrides.clear();
        self.drag = None;
    }

    fn is_global_layout_active(&self) -> bool {
        self.job.is_some() || self.animation.is_some()
    }

    fn advance_job(&mut self, budget: u64) {
        let Some(job) = &mut self.job else { return };
        let has_finished = job.advance(budget, &mut self.positions);
        if has_finished {
            self.job = None;
        }
        for (&agent, &position) in &self.overrides {
            self.positions[agent as usize] = position;
        }
    }

    /// Runs one step of the drag simulation and returns the units of work done, or `None` if it is at rest.
    fn step_drag(&mut self) -> Option<u64> {
        let drag = self.drag.as_mut().filter(|drag| !drag.is_at_rest())?;
        Some(drag.step(&mut self.positions))
    }

    fn override_position(&mut self, agent: Agent, position: Point) {
        self.overrides.insert(agent, position);
        self.positions[agent as usize] = position;
        if let Some(animation) = &mut self.animation {
            animation.positions[agent as usize] = position;
        }
    }
}
