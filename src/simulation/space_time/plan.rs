//! Decides which steps a space-time diagram shows when a run is at some step, and which agent comes first.

use serde::{Deserialize, Serialize};

use super::window::StepWindow;
use crate::graph::Agent;
use crate::protocol::FaultPreset;
use crate::simulation::event::EventKind;
use crate::simulation::recorder::LogEntryKind;
use crate::simulation::state::Simulation;

/// A window follows the run for its length divided by this after a virus appears, and then stays.
const VIRUS_FOLLOW_DIVISOR: u128 = 8;

/// What the user has chosen for a diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpaceTimeOptions {
    /// The index of the variable that colours it.
    pub variable: usize,
    /// The number of steps across. With `None` it follows from the graph.
    pub window_length: Option<u64>,
}

/// Everything that determines a diagram, given the scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpaceTimePlan {
    pub(super) variable: usize,
    pub(super) window: StepWindow,
    /// The agent of the first row. With `None` it is chosen at the start of the window.
    pub(super) origin: Option<Agent>,
}

/// A step at which a virus appeared.
#[derive(Clone, Copy)]
struct VirusSource {
    step: u128,
    /// The agent that got it, if there was only one.
    agent: Option<Agent>,
}

impl SpaceTimePlan {
    /// Plans the diagram of `variable` over `window_length` steps, for the current step of `simulation`.
    ///
    /// With the paper's parameters, viruses are millions of windows apart. So the window of a virus stays at the last.
    /// Any other window follows the current step if the run has passed the `previous` one by far, because a window
    /// that is ahead of the run needs no replay from a checkpoint.
    pub(super) fn new(
        simulation: &Simulation,
        variable: usize,
        window_length: u64,
        previous: Option<Self>,
    ) -> Self {
        let mut step = simulation.step;
        let length = u128::from(window_length);
        let mut origin = simulation.engine.leader_status().sole_leader;
        if simulation.engine.syntax_tree().display.virus == Some(variable)
            && let Some(source) = find_last_virus_source(simulation, variable)
        {
            step = step.min(source.step + length / VIRUS_FOLLOW_DIVISOR);
            origin = source.agent.or(origin);
        } else if previous.is_some_and(|previous| step > previous.window.start + 2 * length) {
            step += length;
        }
        Self { variable, window: StepWindow::around(step, window_length), origin }
    }
}

/// Returns the last release in the log, or the last fault that can set `variable`, whichever is later.
fn find_last_virus_source(simulation: &Simulation, variable: usize) -> Option<VirusSource> {
    let name = &simulation.engine.variables()[variable].name;
    let mut past_entries = simulation.log().filter(|entry| entry.step <= simulation.step);
    let release = past_entries
        .rfind(|entry| entry.kind == LogEntryKind::VirusReleased)
        .map(|entry| VirusSource { step: entry.step, agent: entry.agent });
    let past_events = &simulation.events[..simulation.applied_event_count];
    let fault = past_events.iter().rev().find_map(|event| {
        let agent = match &event.kind {
            EventKind::Preset(agent, FaultPreset::Virus) => Some(*agent),
            EventKind::Set(agent, values) if values.contains_key(name) => Some(*agent),
            EventKind::Scramble(_) => None,
            _ => return None,
        };
        Some(VirusSource { step: event.step, agent })
    });
    release.into_iter().chain(fault).max_by_key(|source| source.step)
}
