//! The ancestry of the traces of one splitting run, from which a trace's steps can be generated again.

use super::trace::{Confinement, Tracer};
use crate::estimate::rooted_graph::RootedGraph;
use crate::estimate::sampling::create_rng;
use crate::graph::Pair;
use crate::rng::SeededRng;

/// The index of a node in a [`Genealogy`].
pub(super) type NodeIndex = u32;

#[derive(Clone, Copy)]
enum Node {
    /// A trace begins at the edge with this index.
    Root { edge_index: u32 },
    /// The trace of `parent` is extended by one level.
    Extension { parent: NodeIndex, confinement: Confinement },
}

/// A tree with a node for each extension of a trace by one level. It stores no steps: each node has a random number
/// stream of its own.
pub(super) struct Genealogy<'a> {
    /// The edges at which traces begin.
    edges: &'a [Pair],
    seed: u64,
    nodes: Vec<Node>,
}

/// Returns the deficit that a step on `edge` has at least, once the start is forgotten.
pub(super) fn compute_min_deficit(graph: &RootedGraph, [first, second]: Pair) -> u32 {
    graph.distance(first).min(graph.distance(second))
}

impl<'a> Genealogy<'a> {
    pub fn new(edges: &'a [Pair], seed: u64) -> Self {
        Self { edges, seed, nodes: Vec::new() }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Records that a trace begins at `edges[edge_index]`.
    pub fn add_root(&mut self, edge_index: usize) -> NodeIndex {
        self.nodes.push(Node::Root { edge_index: edge_index as u32 });
        self.nodes.len() as NodeIndex - 1
    }

    /// Records that the trace of `parent` is extended by one level, with the generator of the returned node.
    pub fn add_extension(&mut self, parent: NodeIndex, confinement: Confinement) -> NodeIndex {
        self.nodes.push(Node::Extension { parent, confinement });
        self.nodes.len() as NodeIndex - 1
    }

    pub fn create_rng(&self, node: NodeIndex) -> SeededRng {
        create_rng(self.seed, node.into())
    }

    /// Returns the edges of consecutive steps that end with the traced step of `node`, oldest first. Steps that do
    /// not touch the trace's region are drawn from `rng`.
    pub fn generate_schedule(
        &self,
        graph: &RootedGraph,
        tracer: &mut Tracer,
        mut node: NodeIndex,
        rng: &mut SeededRng,
    ) -> Vec<Pair> {
        let mut extensions = Vec::new();
        let last_edge = loop {
            match self.nodes[node as usize] {
                Node::Root { edge_index } => break self.edges[edge_index as usize],
                Node::Extension { parent, confinement } => {
                    extensions.push((node, confinement));
                    node = parent;
                }
            }
        };

        let mut trace = tracer.begin(&last_edge);
        let mut traced_steps = Vec::new();
        let levels = compute_min_deficit(graph, last_edge) + 1..;
        for (level, (node, confinement)) in levels.zip(extensions.into_iter().rev()) {
            let on_step = |edge, region_size| traced_steps.push((edge, region_size));
            tracer.extend(&mut trace, level, confinement, &mut self.create_rng(node), on_step);
        }

        let mut region_indices = vec![usize::MAX; graph.node_count()];
        for (index, &agent) in trace.region.agents.iter().enumerate() {
            region_indices[agent as usize] = index;
        }
        let mut schedule = vec![last_edge];
        for (edge, region_size) in traced_steps {
            let is_outside =
                |edge: &Pair| edge.iter().all(|&agent| region_indices[agent as usize] >= region_size);
            schedule.extend(std::iter::repeat_with(|| graph.draw_edge(rng)).take_while(is_outside));
            schedule.push(edge);
        }
        schedule.reverse();
        schedule
    }
}
