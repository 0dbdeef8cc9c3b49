//! The errors of parsing a generator.

use super::family::list_names;
use crate::graph::GraphError;

/// Why a text names no graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GeneratorError {
    /// No family has this name.
    #[error("`{0}` is not a graph family; try {list}", list = list_names())]
    UnknownFamily(String),
    /// The arguments do not have the form of the family.
    #[error("`{text}` is not understood; write it like `{example}`")]
    Malformed {
        /// The whole input.
        text: String,
        /// A valid member of the family.
        example: &'static str,
    },
    /// This deterministic family was given a seed.
    #[error("`{0}` is not random, so it takes no @seed")]
    UnexpectedSeed(&'static str),
    /// The edge probability of this family is outside [0, 1].
    #[error("the probability in `{0}` must be between 0 and 1")]
    InvalidProbability(&'static str),
    /// No connected regular graph has this agent count and degree.
    #[error(
        "no connected graph has {0} agents with {1} neighbours each: the degree must be below the size, their product even, and the degree at least 2"
    )]
    NoRegularGraph(u32, u32),
    /// The graph would be too small or too large.
    #[error(transparent)]
    Size(#[from] GraphError),
}
