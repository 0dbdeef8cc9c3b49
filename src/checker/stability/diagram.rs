//! Sets of configurations as a quasi-reduced multi-valued decision diagram, with a level for each agent.

use std::rc::Rc;

use hashbrown::HashMap;

use super::attempt::{Abort, Attempt};
use crate::checker::states::StateIndex;

/// The index of a node. It stands for a non-empty set of states of the agents from its level to the last.
pub(super) type Node = u32;

/// The node below the last agent.
pub(super) const TERMINAL: Node = 0;
/// The work of computing and storing one node, in compiled steps: a fixed part, and a part for each edge.
const NODE_WORK: u64 = 40;
const EDGE_WORK: u64 = 8;

/// A state of one agent, with the set that can go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Edge {
    pub state: StateIndex,
    pub child: Node,
}

/// The nodes. Equal sets have the same one.
pub(super) struct Diagram {
    /// The edges of each node, in ascending order of their states.
    nodes: Vec<Rc<[Edge]>>,
    indices: HashMap<Rc<[Edge]>, Node>,
    /// The union of each ascending pair of nodes for which it has been computed.
    unions: HashMap<[Node; 2], Node>,
}

impl Diagram {
    /// Creates a diagram that has only [`TERMINAL`].
    pub fn new() -> Self {
        Self { nodes: vec![Rc::default()], indices: HashMap::new(), unions: HashMap::new() }
    }

    pub fn get_edges(&self, node: Node) -> Rc<[Edge]> {
        self.nodes[node as usize].clone()
    }

    /// Returns the node with the sorted `edges`, after adding it if it is new.
    pub fn insert_node(&mut self, edges: &[Edge], attempt: &mut Attempt) -> Result<Node, Abort> {
        attempt.spend_work(NODE_WORK + EDGE_WORK * edges.len() as u64)?;
        if let Some(&node) = self.indices.get(edges) {
            return Ok(node);
        }
        let node = self.nodes.len() as Node;
        let edges: Rc<[Edge]> = edges.into();
        self.nodes.push(edges.clone());
        self.indices.insert(edges, node);
        Ok(node)
    }

    /// Adds the set of `edge` to that of the sorted `edges`, and returns whether it has grown.
    pub fn merge_edge(
        &mut self,
        edges: &mut Vec<Edge>,
        edge: Edge,
        attempt: &mut Attempt,
    ) -> Result<bool, Abort> {
        match edges.binary_search_by_key(&edge.state, |other| other.state) {
            Ok(index) => {
                let old_child = edges[index].child;
                edges[index].child = self.compute_union(old_child, edge.child, attempt)?;
                Ok(edges[index].child != old_child)
            }
            Err(index) => {
                edges.insert(index, edge);
                Ok(true)
            }
        }
    }

    /// Returns the union of two nodes of the same level.
    fn compute_union(&mut self, first: Node, second: Node, attempt: &mut Attempt) -> Result<Node, Abort> {
        if first == second {
            return Ok(first);
        }
        let key = [first.min(second), first.max(second)];
        if let Some(&union) = self.unions.get(&key) {
            return Ok(union);
        }
        let mut edges = self.get_edges(first).to_vec();
        for &edge in &*self.get_edges(second) {
            self.merge_edge(&mut edges, edge, attempt)?;
        }
        let union = self.insert_node(&edges, attempt)?;
        self.unions.insert(key, union);
        Ok(union)
    }
}
