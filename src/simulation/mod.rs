//! Simulates a protocol on a graph: an engine, its scheduler, faults, and the record of what happened.
//!
//! [`Simulation::new`] is the entry point. A simulation is a function of its [`SimulationConfig`] alone: how it is
//! divided into calls, and whether it skips, affects only the time that it takes.

mod advance;
mod checkpoint;
mod config;
mod engine;
mod event;
mod faults;
mod history;
mod init;
mod leader_status;
mod milestone;
mod pacer;
mod recorder;
mod reusable;
mod skip;
mod space_time;
mod start;
mod state;
mod state_group;
mod terms;
mod timeline;
mod work_limit;

pub use advance::{StopCondition, StopReason};
pub use config::{ConfigError, Observation, SimulationConfig};
pub use engine::{AwaitedEvent, Engine, ExecutionMode, WasmInstance, WasmRuntime, register_runtime};
pub use event::{Event, EventError, EventKind};
pub use history::{HistoryBucket, PredicateSummary};
pub use leader_status::{LeaderStatus, Phase};
pub use milestone::Milestone;
pub use pacer::{EventForecast, PaceStatus, Pacer, Speed};
pub use recorder::{LogEntry, LogEntryKind, MAX_LISTED_TERMS, Recovery};
pub use reusable::ReusableSimulation;
pub(crate) use skip::compute_least_nearer_share;
pub use space_time::{
    SpaceTimeDiagram, SpaceTimeOptions, SpaceTimePlan, SpaceTimeSampler, StepWindow, WINDOW_LENGTH_LIMITS,
};
pub use start::{Start, StartError};
pub use state::{Interaction, RuntimeFailure, Simulation};
pub use state_group::StateGroup;
pub use terms::{FinishedTerm, Term, TermStatistics};
pub use timeline::{SeekTarget, Timeline};
pub use work_limit::WorkLimit;
