//! A scenario as JSON. This is the only reader of saved scenarios, for every format version.

mod event;
mod integer;
mod names;
mod read;
mod write;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use event::event_to_json;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use integer::state_to_json;
pub use read::Overrides;

/// N and Δ are the first parameters of every protocol, and have top-level fields of their own.
const BOUND_COUNT: usize = 2;
