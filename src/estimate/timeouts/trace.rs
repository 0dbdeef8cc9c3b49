//! The deficit of one step, traced backwards in time.
//!
//! A step's deficit is the least number of interactions on any path of interactions that leads back from it to one
//! with the leader. Going backwards, each agent that such a path has reached has a *cost*: the least number of
//! interactions on a path to it. Costs follow the same rule as deficits do forwards.

use std::rc::Rc;

use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::{Agent, Pair};
use crate::rng::SeededRng;

/// The cost of an agent that no path has reached. Adding a distance to it does not overflow.
const UNREACHED: u32 = 1 << 30;
/// The work of one call of [`Tracer::extend`], apart from its steps and agents.
const CALL_WORK: u64 = 100;
/// The work of one backward step, in forward steps.
const STEP_WORK: u64 = 2;

/// The counts that identify a set of agents, up to rare coincidences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SetShape {
    pub agent_count: u32,
    /// Edges with both ends in the set.
    pub inner_edge_count: u32,
    /// Edges with at least one end in the set.
    pub incident_edge_count: u32,
}

/// Returns ⌊2·log₂ `agent_count`⌋, which groups sizes that differ by less than a factor of √2.
pub(super) fn compute_size_class(agent_count: usize) -> u32 {
    (agent_count as u64).pow(2).ilog2()
}

/// The agents that a trace has reached. It only grows.
#[derive(Clone, Default)]
pub(super) struct Region {
    /// In the order in which they were reached.
    pub agents: Vec<Agent>,
    /// Each edge at an agent of the region, with that agent as its first end.
    incident_edges: Vec<Pair>,
    inner_edge_count: u32,
}

impl Region {
    /// Adds `agent`. `costs` tells which agents are in the region already.
    fn insert(&mut self, graph: &RootedGraph, agent: Agent, costs: &[u32]) {
        self.agents.push(agent);
        for &neighbour in graph.neighbours(agent) {
            if costs[neighbour as usize] == UNREACHED {
                self.incident_edges.push([agent, neighbour]);
            } else {
                self.inner_edge_count += 1;
            }
        }
    }

    pub fn shape(&self) -> SetShape {
        SetShape {
            agent_count: self.agents.len() as u32,
            inner_edge_count: self.inner_edge_count,
            incident_edge_count: self.incident_edges.len() as u32,
        }
    }
}

/// The state of a backward trace.
#[derive(Clone)]
pub(super) struct Trace {
    pub region: Rc<Region>,
    /// In the order of `region.agents`.
    pub costs: Vec<u32>,
    /// The least cost of a path that has reached the leader. The deficit is at most this.
    pub leader_cost: u32,
}

impl Trace {
    /// Returns whether a path has reached the leader, so that the trace ends within a few levels.
    pub fn has_reached_leader(&self) -> bool {
        self.leader_cost < UNREACHED
    }
}

/// Which edges a trace may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Confinement {
    /// All edges, as in the protocol.
    Free,
    /// Only the edges within its region. This is importance sampling, with a likelihood ratio.
    Confined,
}

/// Extends traces, in time that depends on their regions and not on the size of the graph.
pub(super) struct Tracer<'a> {
    graph: &'a RootedGraph,
    /// By agent. All are [`UNREACHED`] between calls.
    costs: Vec<u32>,
    work: u64,
}

impl<'a> Tracer<'a> {
    pub fn new(graph: &'a RootedGraph) -> Self {
        Self { graph, costs: vec![UNREACHED; graph.node_count()], work: 0 }
    }

    /// Returns the work since the last call of this method.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Returns a trace that has reached the followers `agents`, each at cost 1.
    pub fn begin(&mut self, agents: &[Agent]) -> Trace {
        let mut region = Region::default();
        for &agent in agents {
            region.insert(self.graph, agent, &self.costs);
            self.costs[agent as usize] = 1;
        }
        for &agent in agents {
            self.costs[agent as usize] = UNREACHED;
        }
        Trace { region: Rc::new(region), costs: vec![1; agents.len()], leader_cost: UNREACHED }
    }

    /// Draws earlier steps until it is decided whether the deficit is at least `level`.
    ///
    /// Returns `None` if it is less, and otherwise the logarithm of the likelihood ratio, which is 0 for a free
    /// trace. `on_step` receives each edge that is taken, with the number of agents in the region before it.
    #[inline]
    pub fn extend(
        &mut self,
        trace: &mut Trace,
        level: u32,
        confinement: Confinement,
        rng: &mut SeededRng,
        mut on_step: impl FnMut(Pair, usize),
    ) -> Option<f64> {
        let graph = self.graph;
        let costs = &mut self.costs[..];
        // A path from an agent to the leader has at least distance − 1 further interactions.
        let count_undecided = |agent: Agent, cost: u32| u32::from(cost + graph.distance(agent) <= level);
        let mut undecided_count = 0;
        for (&agent, &cost) in trace.region.agents.iter().zip(&trace.costs) {
            costs[agent as usize] = cost;
            undecided_count += count_undecided(agent, cost);
        }

        let mut draw_count = 0;
        let mut step_count = 0u32;
        while undecided_count > 0 && trace.leader_cost >= level {
            draw_count += 1;
            let edges = &trace.region.incident_edges;
            let [inner, outer] = edges[rng.sample_below(edges.len() as u32) as usize];
            let inner_cost = costs[inner as usize];
            let outer_cost = costs[outer as usize];
            if outer_cost == UNREACHED && confinement == Confinement::Confined {
                continue;
            }
            on_step([inner, outer], trace.region.agents.len());
            if outer_cost == UNREACHED {
                if outer == graph.leader {
                    trace.leader_cost = trace.leader_cost.min(inner_cost);
                    continue;
                }
                Rc::make_mut(&mut trace.region).insert(graph, outer, costs);
            }
            let cost = inner_cost.min(outer_cost) + 1;
            costs[inner as usize] = cost;
            costs[outer as usize] = cost;
            step_count += 1;
            undecided_count += count_undecided(inner, cost) + count_undecided(outer, cost);
            undecided_count -= count_undecided(inner, inner_cost) + count_undecided(outer, outer_cost);
        }

        trace.costs.clear();
        let agents = trace.region.agents.iter();
        trace.costs.extend(agents.map(|&agent| std::mem::replace(&mut costs[agent as usize], UNREACHED)));
        self.work += CALL_WORK + STEP_WORK * draw_count + trace.costs.len() as u64;
        if trace.leader_cost < level {
            return None;
        }
        if confinement == Confinement::Free {
            return Some(0.0);
        }
        let shape = trace.region.shape();
        let inner_share = f64::from(shape.inner_edge_count) / f64::from(shape.incident_edge_count);
        Some(f64::from(step_count) * libm::log(inner_share))
    }
}
