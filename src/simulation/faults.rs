//! Applies a simulation's scheduled events: faults and forced interactions.

use super::engine::AgentFault;
use super::event::EventKind;
use super::milestone::MilestoneSet;
use super::skip::estimate_attempt_cost;
use super::state::Simulation;
use crate::rng::{SeededRng, Stream};
use crate::scheduler::ForcedArc;

/// The work of interrupting a batch for a fault, in steps.
const FAULT_COST: u64 = 256;

impl Simulation {
    /// The step of the first event that has not been applied, or `u128::MAX`.
    pub(super) fn next_event_step(&self) -> u128 {
        self.events.get(self.applied_event_count).map_or(u128::MAX, |event| event.step)
    }

    /// Applies the events of the current step, and returns the milestones that they cause.
    pub(super) fn apply_due_events(&mut self) -> MilestoneSet {
        let first_index = self.applied_event_count;
        let mut has_fault = false;
        let mut altered_count = 0;
        while self.next_event_step() == self.step {
            let kind = match &self.events[self.applied_event_count].kind {
                EventKind::Scramble(None) => EventKind::Scramble(Some((0..self.node_count).collect())),
                kind => kind.clone(),
            };
            has_fault |= kind.is_fault();
            altered_count += kind.agents().len() as u64;
            self.apply_event(kind, (self.applied_event_count - first_index) as u32);
            self.applied_event_count += 1;
        }
        if has_fault { self.finish_faults(altered_count) } else { MilestoneSet::EMPTY }
    }

    /// Applies the event with `index_in_step` among those of the current step. A scramble must list its agents.
    fn apply_event(&mut self, kind: EventKind, index_in_step: u32) {
        let rng = &mut SeededRng::from_substream(self.seed, Stream::Fault(index_in_step), self.step);
        match kind {
            EventKind::Scramble(agents) => {
                for agent in agents.unwrap_or_default() {
                    self.engine.apply_fault(agent, AgentFault::Scramble(rng));
                }
            }
            EventKind::Set(agent, new_values) => {
                let mut values = self.get_values(agent);
                for (value, variable) in values.iter_mut().zip(self.engine.variables()) {
                    if let Some(&new_value) = new_values.get(&variable.name) {
                        *value = new_value;
                    }
                }
                self.engine.apply_fault(agent, AgentFault::Set(&values));
            }
            EventKind::Preset(agent, fault) => self.engine.apply_fault(agent, AgentFault::Preset(fault, rng)),
            EventKind::Crash(agent) => {
                self.engine.apply_fault(agent, AgentFault::Crash);
                self.scheduler.crash_agent(agent);
                self.skipper.invalidate_graph();
            }
            EventKind::Interact { arc, count } => {
                self.scheduler.forced_arc = Some(ForcedArc { arc, end_step: self.step + count });
            }
        }
    }

    /// Updates the counters, the skipper and the record after faults on `altered_count` agents at one step, and returns
    /// the milestones.
    fn finish_faults(&mut self, altered_count: u64) -> MilestoneSet {
        let node_count = u64::from(self.node_count);
        let has_recounted = self.engine.finish_faults();
        let counted_agents = if has_recounted { node_count } else { altered_count };
        self.work += (FAULT_COST + counted_agents).min(node_count);
        self.skipper.clear_cache();
        // The next attempt to skip begins with a pass over the graph, which fewer steps would not amortize.
        let next_event_step = self.next_event_step();
        if next_event_step - self.step < estimate_attempt_cost(self.scheduler.graph()).into() {
            self.skipper.postpone_until(next_event_step);
        }
        self.recorder.record_fault(self.step, self.engine.leader_status())
    }

    /// Makes the scheduler and the skipper consistent with an engine that has just been replaced.
    pub(super) fn synchronize_with_engine(&mut self) {
        let crashed_agents = self.engine.crashed_agents();
        if crashed_agents != self.scheduler.crashed_agents() {
            self.scheduler.clear_crashes();
            for &agent in crashed_agents {
                self.scheduler.crash_agent(agent);
            }
            self.skipper.invalidate_graph();
        }
        self.skipper.clear_cache();
    }
}
