//! The errors of building and running a graph, and the check of its size.

use super::Pair;
use crate::limits::{MAX_AGENTS, MAX_EDGES};
use crate::number_format::format_grouped;

/// Why a graph cannot be built, or cannot run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GraphError {
    /// The agent count exceeds [`MAX_AGENTS`].
    #[error("the graph has {0} agents, and the limit is 1,000,000")]
    TooManyAgents(u128),
    /// The edge count exceeds [`MAX_EDGES`].
    #[error("the graph has {0} edges, and the limit is 10,000,000")]
    TooManyEdges(u128),
    /// An operation needs a list of the edges of an implicit clique, and this edge count exceeds [`MAX_EDGES`].
    #[error("the graph has {} edges, and at most 10,000,000 can be listed", format_grouped((*.0).into()))]
    NotListable(u64),
    /// An end of an edge is out of range.
    #[error("the edge [{}, {}] names an agent that is not among the {nodes}, which are numbered from 0", edge[0], edge[1])]
    UnknownAgent {
        /// The invalid edge.
        edge: Pair,
        /// The agent count.
        nodes: u32,
    },
    /// The agent count is below 2.
    #[error("a population needs at least two agents, and this graph has {0}")]
    TooFewAgents(u32),
    /// The graph has this many weakly connected components.
    #[error("the graph is disconnected: it has {0} components, and an election needs one")]
    Disconnected(u32),
    /// A list of a [`super::Population`] does not have one entry for each agent.
    #[error("`{field}` has {found} entries for {nodes} agents")]
    WrongLength {
        /// The name of the list.
        field: &'static str,
        /// Its length.
        found: usize,
        /// The agent count.
        nodes: u32,
    },
    /// This identifier occurs twice.
    #[error("two agents have the identifier {0}, and identifiers must differ")]
    RepeatedId(i64),
    /// The magnitude of this identifier exceeds [`crate::limits::MAX_ID`].
    #[error("the identifier {0} is outside the limit of ±10^18")]
    IdOutOfRange(i64),
}

impl GraphError {
    /// Returns why a graph with these counts is not a population in the paper's sense, if it is not.
    pub(crate) fn from_counts(node_count: u32, component_count: u32) -> Option<Self> {
        if node_count < 2 {
            Some(Self::TooFewAgents(node_count))
        } else if component_count > 1 {
            Some(Self::Disconnected(component_count))
        } else {
            None
        }
    }
}

/// Rejects counts above the limits. Call it before allocating a graph.
pub fn check_size(agent_count: u128, edge_count: u128) -> Result<(), GraphError> {
    if agent_count > u128::from(MAX_AGENTS) {
        Err(GraphError::TooManyAgents(agent_count))
    } else if edge_count > u128::from(MAX_EDGES) {
        Err(GraphError::TooManyEdges(edge_count))
    } else {
        Ok(())
    }
}
