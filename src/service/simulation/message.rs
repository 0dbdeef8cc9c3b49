//! The messages between the page and the simulation worker.

use serde::{Deserialize, Serialize};

use super::protocol_check::ProtocolCheck;
use super::snapshot::Snapshot;
use crate::editor::Shared;
use crate::graph::{Agent, Population};
use crate::scenario::{ScenarioError, Settings};
use crate::simulation::{Event, SeekTarget, SpaceTimeOptions, Speed};
use crate::storage::RequestId;

/// What the page asks of the simulation worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum SimulationRequest {
    /// Sets the population of later runs, and ends the current run.
    SetPopulation(Shared<Population>),
    /// Replaces the current run.
    Start(Box<RunStart>),
    /// Ends the current run.
    Stop,
    /// Plays, pauses or changes the speed.
    SetPlayback(Playback),
    /// Cancels any seek, and takes one step.
    Step,
    /// Seeks to the target at full speed, or with `None` cancels the seek.
    Seek(Option<SeekTarget>),
    /// Replaces the events of the current run.
    SetEvents(Vec<Event>),
    /// Replaces the mask of the watched predicates. The run is recorded again, up to its current step.
    WatchPredicates(u32),
    /// Downloads a table of the current run as CSV.
    Export(ExportTable),
    /// Checks whether these settings can start on the population. The current run is not affected.
    CheckProtocol(Box<Settings>),
    /// Requests one snapshot, which is sent as soon as there is something new to show.
    RequestSnapshot(SnapshotOptions),
}

/// Everything that a new run depends on. It is one message, because the worker may take a snapshot between any two,
/// and the previous run's `snapshot_options` can name a variable that the new protocol lacks.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunStart {
    /// Identifies the run in every reply.
    pub run_id: RequestId,
    /// The protocol, parameters, start, seed and events.
    pub settings: Settings,
    /// The mask of the watched predicates.
    pub watched_predicates: u32,
    /// The step to seek to at full speed, unless a request to play or to step comes first.
    pub initial_step: Option<u128>,
    /// The initial playback state.
    pub playback: Playback,
    /// What the first snapshot contains. It is sent without a request.
    pub snapshot_options: SnapshotOptions,
}

/// A table that can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportTable {
    /// A row for each term.
    Terms,
    /// A row for each bucket of the history.
    History,
}

/// How a run advances in real time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    /// Whether it advances at all.
    pub is_playing: bool,
    /// The target rate.
    pub speed: Speed,
    /// Whether steps that change nothing visible may be skipped.
    pub allows_skipping: bool,
}

/// The parts of a snapshot that depend on what the page shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SnapshotOptions {
    /// The agent whose variables are shown.
    pub agent: Option<Agent>,
    /// Whether the charts' step axis is logarithmic. With `None` it is if most steps were skipped.
    pub is_logarithmic: Option<bool>,
    /// The index of the variable that colours the agents.
    pub colour_variable: Option<usize>,
    /// The options of the space-time diagram, while it is open.
    pub space_time: Option<SpaceTimeOptions>,
}

/// What the simulation worker replies. Each reply about a run has its ID.
#[derive(Debug, Serialize, Deserialize)]
pub enum SimulationReply {
    /// The current state of the run.
    Snapshot(RequestId, Box<Snapshot>),
    /// The run's settings or new events are invalid, and it has ended.
    Rejected(RequestId, ScenarioError),
    /// The outcome of [`SimulationRequest::CheckProtocol`].
    Checked(ProtocolCheck),
}
