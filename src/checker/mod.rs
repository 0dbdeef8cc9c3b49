//! The exact check: expected times from every configuration of a small population. `docs/check.md` has the method.
//!
//! [`plan_check`] gives the size of a check, and [`run_check`] runs it. A `Model` is turned into a `Space` of numbered
//! configurations, `traversal` finds its strongly connected components, and `solver` solves each of them.
//! [`StabilityDecider`] examines one configuration of a population of any size.

mod analysis;
mod arcs;
mod coins;
mod counterexample;
mod entry;
mod error;
mod graphs;
mod isomorphism;
mod magnitude;
mod model;
mod options;
mod outcome_cache;
mod prism;
mod progress;
mod reduction;
mod report;
mod size;
mod solver;
mod space;
mod stability;
mod states;
mod status;
mod traversal;
mod value_table;

pub use counterexample::Counterexample;
pub use entry::{plan_check, run_check};
pub use error::{CheckError, ProtocolFailure, Reduction, Refusal};
pub use graphs::{GraphRange, GraphsPlan, GraphsReport, plan_graphs};
pub use magnitude::Magnitude;
pub use options::{CheckLimits, CheckOptions};
pub use prism::export_prism;
pub use progress::{Phase, Progress};
pub use report::{CheckReport, StartTimes, Time};
pub use size::CheckSize;
pub use stability::{Decision, Stability, StabilityDecider};
