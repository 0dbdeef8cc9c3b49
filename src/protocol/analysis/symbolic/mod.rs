//! Symbolic execution of one interaction.
//!
//! An unknown value is a symbol. A text has no loops, so it has finitely many paths, and `executor` follows each. The
//! conditions of a path are kept as bounds on symbols and on their differences (`zone`). Values are linear in the
//! symbols, or else known only by an interval (`value`). What those cannot decide is followed both ways, so every
//! execution that is possible lies on some path.

mod executor;
mod value;
mod zone;

pub(super) use executor::{
    Context, MAX_OPERATION_COUNT, Path, SymbolicAgent, WorkLimitExceeded, explore_paths,
};
pub(super) use value::Value;
pub(super) use zone::Zone;
