//! The static analysis: finds the timer rule and the quiet configurations of a protocol from what its text does.
//!
//! A configuration is abstracted to a few kinds of agents (`summary`), and the interaction is executed symbolically for
//! each pair of kinds (`meeting`, `symbolic`). `quiet_prover` derives what skipping and the timer loop need, and
//! `term_model` what the estimate needs. What cannot be proved is not assumed. `docs/analysis.md` has the argument.

mod features;
mod follower_timeout;
mod meeting;
mod permanent_leader;
mod probe;
mod quiet;
mod quiet_prover;
mod reference;
mod summary;
mod symbolic;
mod term_model;
mod timeout_bound;
mod timer;
mod virus_rule;

pub use features::{ProtocolFeatures, TimerDescription};
pub(crate) use permanent_leader::{AgentDescription, prove_permanent_leader};
pub(crate) use quiet::{CoinEffects, Countdown, QuietProof};
pub(crate) use quiet_prover::{QuietAttempt, QuietProver};
pub(crate) use reference::prove_reference_quiet;
pub(crate) use summary::ConfigurationSummary;
pub use term_model::EstimateCoverage;
pub(crate) use term_model::TermModel;
pub(crate) use timer::Timer;
