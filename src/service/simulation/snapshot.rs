//! What the simulation worker reports of a run.

use serde::{Deserialize, Serialize};

use crate::graph::Agent;
use crate::protocol::{AgentStyle, PlotChart, Variable};
use crate::simulation::{
    EventForecast, HistoryBucket, Interaction, LeaderStatus, LogEntry, Recovery, RuntimeFailure, SeekTarget,
    SpaceTimeDiagram, TermStatistics,
};

/// A run at one step. The costly parts are `None` if they are unchanged or throttled.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// The values of the readouts.
    pub status: SimulationStatus,
    /// The style of each agent.
    pub styles: Option<Vec<AgentStyle>>,
    /// The data of the charts and the log.
    pub history: Option<RunHistory>,
    /// The charts of the plots, in the first snapshot of a run.
    pub plot_charts: Option<Vec<PlotChart>>,
    /// The space-time diagram.
    pub diagram: Option<SpaceTimeDiagram>,
    /// Whether the run has just paused itself at the end of a demonstration.
    pub has_reached_pause: bool,
}

/// A run up to the furthest step that it has reached.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RunHistory {
    /// The history, downsampled for the charts.
    pub buckets: Vec<HistoryBucket>,
    /// The entries of the log.
    pub log: Vec<LogEntry>,
    /// The value of each plot at the current step.
    pub plot_values: Vec<f64>,
}

/// The values of the readouts at one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimulationStatus {
    /// The number of steps taken.
    pub step: u128,
    /// The leaders of the current configuration.
    pub leader_status: LeaderStatus,
    /// The mask of the predicates that `leader_status` reports.
    pub watched_predicates: u32,
    /// The statistics of the terms so far.
    pub terms: TermStatistics,
    /// The interaction of the last step, if it was recorded.
    pub last_interaction: Option<Interaction>,
    /// What a playing run is waiting for.
    pub forecast: Option<EventForecast>,
    /// Whether the pacer exceeds the chosen speed to reach that event.
    pub is_fast_forwarding: bool,
    /// The furthest step so far.
    pub furthest_step: u128,
    /// The target of the seek in progress.
    pub seek_target: Option<SeekTarget>,
    /// The target of the last search, if it found nothing.
    pub failed_search: Option<SeekTarget>,
    /// The recovery from the last fault, until the term that completed it ends.
    pub recovery: Option<Recovery>,
    /// Whether crashes have disconnected the surviving agents.
    pub is_disconnected: bool,
    /// The runtime error that has stopped the run.
    pub failure: Option<RuntimeFailure>,
    /// The variables of the protocol.
    pub variables: Vec<Variable>,
    /// The recent speed of a playing run, in steps a second.
    pub steps_per_second: Option<f64>,
    /// The digest of the configuration. It is present exactly when the run is idle.
    pub digest: Option<String>,
    /// Whether the history is downsampled for a logarithmic axis.
    pub is_logarithmic: bool,
    /// The selected agent, with the value of each of its variables.
    pub selected_agent: Option<(Agent, Vec<i128>)>,
}

impl SimulationStatus {
    /// Returns whether the predicate with `index` holds, if it is watched.
    pub fn test_predicate(&self, index: usize) -> Option<bool> {
        (self.watched_predicates >> index & 1 == 1).then_some(self.leader_status.predicates >> index & 1 == 1)
    }

    /// Returns the step that the run is seeking to, or else its current step.
    pub fn get_target_step(&self) -> u128 {
        if let Some(SeekTarget::Step(step)) = self.seek_target { step } else { self.step }
    }
}
