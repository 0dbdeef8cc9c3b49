//! Applies faults to the agents of an engine.

use super::state::Engine;
use super::status::Aggregates;
use crate::backend::layout::CRASHED_FLAGS;
use crate::backend::wasm::EntryPoint;
use crate::graph::Agent;
use crate::language::Diagnostic;
use crate::protocol::{FaultPreset, StartPreset};
use crate::rng::SeededRng;

/// The effect of a fault on one agent.
pub(in crate::simulation) enum AgentFault<'a> {
    /// Gives it a state as the `random` start does.
    Scramble(&'a mut SeededRng),
    /// Sets all its variables. The values are within their ranges.
    Set(&'a [i128]),
    /// Applies a fault that the protocol defines.
    Preset(FaultPreset, &'a mut SeededRng),
    /// Freezes its state, and excludes it from every count.
    Crash,
}

/// Returns `error` with the identifier of the agent that it occurred for.
pub(super) fn add_agent_id(error: Diagnostic, id: i64) -> Diagnostic {
    error.location.to_diagnostic(format!("for agent {id}, {}", error.message))
}

impl Engine {
    /// Applies `fault` to `agent`, unless it has crashed. Call [`Self::finish_faults`] before the next step.
    pub(in crate::simulation) fn apply_fault(&mut self, agent: Agent, fault: AgentFault) {
        self.leave_state_column();
        if self.failure.is_none() && !self.memory.view().has_crashed(agent) {
            self.leave_quiet_configuration();
            self.quiet.reset();
            self.failure = self.alter_agent(agent, fault).err();
        }
    }

    fn alter_agent(&mut self, agent: Agent, fault: AgentFault) -> Result<(), Diagnostic> {
        let id = self.agent_ids[agent as usize];
        let old_id_range = self.ids.range();
        let mut values = vec![0; self.variables().len()];
        self.read_values(agent, &mut values);
        let is_crash = matches!(fault, AgentFault::Crash);
        match fault {
            AgentFault::Scramble(rng) => self.bound().apply_start(
                StartPreset::Random.name(),
                self.get_start_input(agent),
                rng,
                &mut values,
            )?,
            AgentFault::Set(new_values) => values.copy_from_slice(new_values),
            AgentFault::Preset(preset, rng) => {
                self.bound()
                    .apply_fault(preset, self.get_start_input(agent), rng, &mut values)
                    .map_err(|error| add_agent_id(error, id))?;
            }
            AgentFault::Crash => {
                self.uncount_agent(agent);
                self.ids.remove(id);
                self.crashed_agents.push(agent);
                self.memory.view_mut().write_flags(agent, CRASHED_FLAGS);
            }
        }
        if !is_crash {
            self.store_agent(agent, &mut values);
        }

        // Any agent's conditions can depend on the set of identifiers, and only a step can remove a value from a table.
        self.needs_recount |= self.ids.range() != old_id_range
            || (is_crash && self.tests_true_ids())
            || !self.program.layout.tables.is_empty();
        if self.needs_recount {
            self.aggregates = Aggregates::Stale;
        } else if matches!(self.aggregates, Aggregates::Compiled) {
            self.call_recount(EntryPoint::RecountAgent, agent..agent + 1)?;
        }
        Ok(())
    }

    /// Updates the status after the faults of one step. It is then safe only if this configuration is.
    ///
    /// Returns whether every agent had to be recounted, as it must after a crash of the smallest identifier.
    pub(in crate::simulation) fn finish_faults(&mut self) -> bool {
        self.leave_state_column();
        let needs_recount = self.needs_recount;
        if needs_recount {
            self.recount_leaders();
        }
        if self.status.is_safe || self.bound().has_watched_conditions() {
            self.leave_quiet_configuration();
            self.status.is_safe = false;
        }
        // The status is updated even after a failure, because earlier faults of this step have taken effect.
        let error = self.update_status().err();
        self.failure = self.failure.take().or(error);
        needs_recount
    }
}
