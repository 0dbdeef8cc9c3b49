//! Searches for the start with the longest expected convergence time, in a population too large to enumerate.
//!
//! [`WorstStartSearch`] is the entry point. `generator` and `mutation` propose starts, `sampler` runs their trials,
//! `selection` compares them on common seeds, and `stuck_proof` proves that one never converges.

mod candidate;
mod generator;
mod landmarks;
mod mutation;
mod report;
mod sampler;
mod search;
mod selection;
mod stuck_proof;

pub use report::{StartResult, StuckReason, WorstStartReport};
pub use search::{SearchProgress, WorstStartSearch};
