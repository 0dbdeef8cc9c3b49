//! The expected holding time where no run lasts long enough to measure it, with proved bounds and advice on tmax.
//!
//! [`Estimator`] is the entry point, and `docs/estimate.md` has the method and the proofs. Within this module a
//! name with `log` is a natural logarithm, and one with `log10` a decimal one.

mod advice;
mod bounds;
mod curve;
mod estimator;
mod failure_site;
mod input;
mod leaders;
mod log_estimate;
mod minimization;
mod model;
mod particle_count;
mod protocol_trials;
mod report;
mod rooted_graph;
mod sampling;
pub mod text;
mod timeouts;
mod virus;

pub use advice::{TargetError, parse_log10_steps};
pub use estimator::{Estimator, MAX_EFFORT};
pub use report::{
    EstimateResult, FailureCause, FailureSite, HoldingTime, Log10Interval, NoEstimateReason, Report,
    SimulatedPoint, SimulatedTime, TmaxAdvice, TmaxConstraint, WorstLeader,
};
