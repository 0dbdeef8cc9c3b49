//! The random choices of a simulation: the arc of each step, and the steps at which a coin succeeds.

mod arc_set;
mod bernoulli;
mod uniform;

pub use bernoulli::BernoulliProcess;
pub use uniform::UniformScheduler;
pub(crate) use uniform::{BLOCK_SIZE, ForcedArc};
