//! The rate of timeouts while one leader holds, for every tmax.
//!
//! An agent's *deficit* is tmax − timer. Deficits evolve independently of tmax, and a timeout is a step whose deficit
//! reaches the *level* tmax. Levels that are reached often are simulated directly, and the others by splitting.

mod candidate_search;
mod candidate_set;
mod cluster;
mod deficits;
mod direct;
mod edge_class;
mod extrapolation;
mod genealogy;
mod importance;
mod ranking;
mod replicate;
mod sampler;
mod series;
mod splitting;
mod trace;

pub(super) use deficits::Deficits;
pub(super) use sampler::{TimeoutBudget, TimeoutSampler};
