//! The properties of a graph that parameter formulas and theorems refer to.

use serde::{Deserialize, Serialize};

use crate::graph::Graph;
use crate::statistics::Bounds;

/// The size, degree and diameter of a graph. Experiment records store it under the serialized field names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphMetrics {
    /// n, the number of agents.
    #[serde(rename = "nodes")]
    pub node_count: u32,
    /// m, the number of arcs. An undirected edge is two arcs.
    #[serde(rename = "arcs")]
    pub arc_count: u64,
    /// δ, the largest sum of an agent's in-degree and out-degree.
    #[serde(rename = "delta")]
    pub max_degree: u32,
    /// Whether the graph is marked as directed.
    #[serde(rename = "directed")]
    pub is_directed: bool,
    /// A lower and an upper bound on the diameter d, inclusive.
    #[serde(rename = "diameter")]
    pub diameter_bounds: Bounds<u32>,
}

impl GraphMetrics {
    /// Measures `graph` in O(n + m). The diameter is not computed: its bounds are the trivial ones.
    pub fn from_graph(graph: &Graph) -> Self {
        Self {
            node_count: graph.node_count(),
            arc_count: graph.arc_count(),
            max_degree: graph.compute_max_degree(),
            is_directed: graph.is_directed(),
            diameter_bounds: Bounds { lower: 1, upper: graph.bound_diameter().max(1) },
        }
    }
}
