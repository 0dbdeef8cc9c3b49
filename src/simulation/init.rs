//! Creates a simulation from its configuration.

use super::config::{ConfigError, SimulationConfig};
use super::history::History;
use super::recorder::Recorder;
use super::skip::Skipper;
use super::state::Simulation;
use crate::scheduler::{BernoulliProcess, UniformScheduler};

impl Simulation {
    /// Creates a simulation at step 0, after that step's events, with skipping enabled. Takes O(n log n + m).
    ///
    /// ```
    /// use tenure::graph::{Graph, Population};
    /// use tenure::protocol::{GraphMetrics, ParameterOverrides, ProtocolKind, StartPreset};
    /// use tenure::simulation::{Milestone, Simulation, SimulationConfig, Start, StopCondition, StopReason};
    ///
    /// let path = Population::from(Graph::new(4, vec![[0, 1], [1, 2], [2, 3]], false)?);
    /// let protocol = ProtocolKind::default();
    /// let metrics = GraphMetrics::from_graph(&path.graph);
    /// let mut simulation = Simulation::new(&SimulationConfig {
    ///     population: &path,
    ///     protocol: &protocol,
    ///     parameters: protocol.resolve_parameters(&ParameterOverrides::default(), &metrics)?,
    ///     start: &Start::Preset(StartPreset::AllLeaders),
    ///     seed: 1,
    ///     events: &[],
    ///     observation: Default::default(),
    /// })?;
    ///
    /// let reason = simulation.advance(StopCondition::at_milestone(Milestone::Safe), u64::MAX);
    /// assert_eq!(reason, Some(StopReason::Milestone(Milestone::Safe)));
    /// assert_eq!(simulation.list_leaders(), [0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(config: &SimulationConfig) -> Result<Self, ConfigError> {
        let mut simulation = Self::new_unstarted(config)?;
        simulation.enter_current_step();
        Ok(simulation)
    }

    /// Creates a simulation on which [`Self::enter_current_step`] has yet to be called.
    pub(super) fn new_unstarted(config: &SimulationConfig) -> Result<Self, ConfigError> {
        let graph = &config.population.graph;
        let engine = config.create_engine()?;
        config.validate_events(engine.variables())?;
        let coins = (0..)
            .zip(engine.coins())
            .map(|(coin_index, &probability)| BernoulliProcess::new(config.seed, coin_index, probability))
            .collect();
        let records_plots = config.observation.records_plots && !engine.list_plot_names().is_empty();
        let plot_cost = records_plots.then(|| engine.estimate_plot_cost());
        Ok(Self {
            engine,
            scheduler: UniformScheduler::new(graph, config.seed),
            coins,
            coin_successes: Vec::new(),
            skipper: Skipper::new(graph),
            is_skipping_enabled: true,
            events: config.events.to_vec(),
            applied_event_count: 0,
            node_count: graph.node_count(),
            seed: config.seed,
            step: 0,
            skipped_steps: 0,
            work: 0,
            recorder: Recorder::new(History::new(graph.node_count(), plot_cost)),
            last_interaction: None,
        })
    }

    /// Records the status of a new or restored engine, and applies the pending events of the current step.
    pub(super) fn enter_current_step(&mut self) {
        self.recorder.record_status(self.step, self.engine.leader_status());
        self.apply_due_events();
        self.record_initial_plots();
    }
}
