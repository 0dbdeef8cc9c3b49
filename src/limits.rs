//! Limits on input size. A larger input is rejected before memory is allocated for it.

/// The maximum number of agents in a graph.
pub const MAX_AGENTS: u64 = 1_000_000;
/// The maximum number of edges in a list. A complete graph, whose edges are not listed, may have more.
pub const MAX_EDGES: u64 = 10_000_000;
/// The maximum number of bytes in a file, or in a decompressed link.
pub const MAX_BYTES: usize = 100_000_000;
/// The maximum number of characters in a generated link. Browsers accept more, but mail and chat programs often do not.
pub const MAX_LINK_LENGTH: usize = 16_000;
/// The maximum nesting depth in a graph file or a protocol source.
pub const MAX_NESTING_DEPTH: usize = 100;
/// The last step of a simulation, and the maximum value of a parameter.
pub const MAX_COUNT: u128 = 10u128.pow(36);
/// The maximum magnitude of an identifier. It leaves room in an `i64` for false identifiers on both sides.
pub const MAX_ID: i64 = 10i64.pow(18);
