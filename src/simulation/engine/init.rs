//! Creates an engine in its initial configuration.

use std::rc::Rc;
use std::sync::Arc;

use super::faults::add_agent_id;
use super::guard_policy::GuardPolicy;
use super::memory::EngineMemory;
use super::program::LoadedProgram;
use super::quiet::QuietState;
use super::state::{Engine, ExecutionMode, Extremes};
use super::status::{Aggregates, LeaderCounters};
use super::table_policy::TablePolicy;
use crate::backend::state_table::StateTable;
use crate::graph::Population;
use crate::protocol::{GraphMetrics, Identifiers, Parameters, ProtocolKind};
use crate::rng::{SeededRng, Stream};
use crate::simulation::leader_status::LeaderStatus;
use crate::simulation::start::{Start, StartError, validate_states};
use crate::statistics::Bounds;

impl Engine {
    /// Creates the engine of `protocol` in the configuration `start`, whose name, if it has one, the protocol must
    /// define. Takes O(n log n + m).
    pub(in crate::simulation) fn new(
        protocol: &ProtocolKind,
        parameters: &Parameters,
        population: &Population,
        start: &Start,
        seed: u64,
        watched_predicates: u32,
    ) -> Result<Self, StartError> {
        let agent_ids = Arc::new(population.collect_ids());
        let ids = Identifiers::new(agent_ids.clone());
        let constants = parameters.to_constants(&GraphMetrics::from_graph(&population.graph));
        let program = LoadedProgram::load(protocol.definition(), constants, &ids, watched_predicates)?;
        let degrees = if program.bound.program().reads_degree() {
            population.graph.count_neighbours()
        } else {
            Vec::new()
        };
        let mut memory = EngineMemory::new(program.clone());
        if let Some(id_field) = program.layout.id_field {
            let mut view = memory.view_mut();
            for (agent, &id) in (0..).zip(&*agent_ids) {
                view.write_field(agent, id_field, id.into());
            }
        }
        let mut engine = Self {
            quiet: QuietState::new(program.bound.node_count),
            table_policy: TablePolicy::new(program.bound.node_count),
            state_column: None,
            program,
            agent_ids,
            degrees: Rc::from(degrees),
            memory,
            ids,
            crashed_agents: Vec::new(),
            needs_recount: false,
            leaders: LeaderCounters::default(),
            status: LeaderStatus::default(),
            conditions: 0,
            aggregates: Aggregates::Stale,
            recount_debt: 0,
            extremes: Extremes { leader_counts: Bounds::default(), min_timer: 0 },
            mode: ExecutionMode::default(),
            guard_policy: GuardPolicy::default(),
            failure: None,
        };
        engine.restart(start, seed)?;
        Ok(engine)
    }

    /// Puts every agent in its state of `start` for `seed`, and undoes every crash. Takes O(n).
    pub(in crate::simulation) fn restart(&mut self, start: &Start, seed: u64) -> Result<(), StartError> {
        if !self.crashed_agents.is_empty() {
            for agent in self.crashed_agents.drain(..) {
                self.memory.view_mut().write_flags(agent, 0);
            }
            self.ids = Identifiers::new(self.agent_ids.clone());
        }
        self.state_column = None;
        self.table_policy = TablePolicy::new(self.node_count());
        let mut column_states = self.uses_table_loop().then(|| Vec::with_capacity(self.agent_ids.len()));
        let bound = &self.program.bound;
        let listed_values = match start {
            Start::States(states) => validate_states(states, &bound.variables, self.agent_ids.len())?,
            _ => Vec::new(),
        };
        let named_start = start.name().map(|name| bound.program().resolve_start(name));
        // For a column, a periodic start is interpreted once for each remainder of the identifier.
        let period =
            if column_states.is_some() { named_start.and_then(|start| start.find_period()) } else { None };
        let mut remainder_states = vec![None; period.map_or(0, usize::from)];
        let rng = &mut SeededRng::new(seed, Stream::Start);
        let mut values = vec![0; bound.variables.len()];
        for (agent, &id) in (0..).zip(self.agent_ids.iter()) {
            let cached_state =
                period.map(|period| &mut remainder_states[id.rem_euclid(period.into()) as usize]);
            if let (Some(states), Some(&Some(state))) = (&mut column_states, cached_state.as_deref()) {
                states.push(state);
                continue;
            }
            match named_start {
                Some(named_start) => bound
                    .apply_resolved_start(named_start, self.get_start_input(agent), rng, &mut values)
                    .map_err(|error| add_agent_id(error, id))?,
                None => values.copy_from_slice(&listed_values[agent as usize]),
            }
            if let Some(states) = &mut column_states {
                let state = StateTable::find_state(bound, &values);
                states.push(state);
                if let Some(cached_state) = cached_state {
                    *cached_state = Some(state);
                }
            } else {
                let mut view = self.memory.view_mut();
                view.write_values(agent, &values);
                view.write_flags(agent, 0);
            }
        }

        self.failure = None;
        self.recount_debt = 0;
        self.quiet.reset();
        match column_states {
            Some(states) => self.install_state_column(states),
            None => self.recount_leaders(),
        }
        self.status = LeaderStatus::default();
        self.update_status()?;
        self.reset_extremes();
        // A random start is seldom quiet, and each trial would pay for the attempt.
        if !start.is_random(self.bound().program()) {
            self.attempt_quiet_proof();
        }
        Ok(())
    }
}
