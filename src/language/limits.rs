//! Limits on the size of a program, which the parser enforces.

/// The maximum number of bytes in a source.
pub const MAX_SOURCE_BYTES: usize = 32_000;
/// The maximum number of lines in the interaction, excluding blank lines and comments.
pub(crate) const MAX_INTERACTION_LINES: usize = 250;
/// The maximum number of `with probability` guards. The outcomes of one step must fit a `u32`.
pub(super) const MAX_COINS: usize = 32;
/// The maximum number of uses of `all`, `any`, `count` and `distinct` in all conditions, and again in all plots.
pub(super) const MAX_AGGREGATES: usize = 64;
/// The maximum number of predicates.
pub(crate) const MAX_PREDICATES: usize = 16;
/// The maximum number of plots.
pub(super) const MAX_PLOTS: usize = 16;
/// The maximum number of operations and operands in a predicate that another condition refers to.
pub(super) const MAX_INLINED_NODE_COUNT: usize = 256;
/// The maximum number of variables.
pub(crate) const MAX_VARIABLES: usize = 32;
/// The maximum number of parameters.
pub(super) const MAX_PARAMETERS: usize = 64;
/// The maximum number of characters in the title.
pub(super) const MAX_TITLE_LENGTH: usize = 60;
/// The maximum number of named values of one variable.
pub(super) const MAX_NAMED_VALUES: usize = 64;
