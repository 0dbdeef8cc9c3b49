//! What each worker does: its messages and their handlers.
//!
//! The page starts a worker for each [`Service`], so that none blocks another. A service reads the clock and sends
//! its replies through a [`Host`], and so makes no browser calls. Every worker instantiates the page's own
//! WebAssembly module, so both ends of a message come from the same build.

pub mod check;
pub mod estimate;
pub mod experiment;
pub mod files;
pub mod graph;
mod host;
pub mod leader_fall;
pub mod simulation;
#[cfg(test)]
mod test_host;
mod throttle;
pub mod trials;

pub use host::{Clock, Host, NextWork, SLICE_MS, Service};
