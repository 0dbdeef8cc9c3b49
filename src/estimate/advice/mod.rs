//! The advice on tmax: the smallest value with which the protocol converges and any leader holds for a target time.

mod bisection;
mod convergence;
mod guess;
mod search;
mod target;

pub(super) use search::advise_tmax;
pub use target::{TargetError, parse_log10_steps};
