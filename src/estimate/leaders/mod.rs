//! The agents that a protocol can elect, and the search for the one that holds least long.
//!
//! P_ID elects only the agent with the smallest identifier. P_RD is anonymous, and can elect any.

mod candidates;
mod symmetry;
mod worst;

pub(super) use candidates::LeaderCandidates;
pub(super) use worst::{estimate_leader, find_worst_leader};
