//! Skips quiet stretches of steps, and ends in exactly the state that executing them would give.
//!
//! A configuration is quiet if it has a leader, and only timers and countdowns change until a timeout or the
//! effective success of a coin. `skipper` has the stages of a skip, and `docs/skipping.md` has the argument.

mod leader_distances;
mod lookahead;
mod proof;
mod reconstruction;
mod skipper;

pub(crate) use leader_distances::compute_least_nearer_share;
pub(super) use skipper::{SkipOutcome, Skipper, estimate_attempt_cost};
