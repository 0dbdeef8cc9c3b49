//! The scenario that is estimated, and its parameters as functions of the bound of its timer.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::bounds::{LeaderBounds, TermParameters, VirusParameters};
use super::rooted_graph::RootedGraph;
use crate::graph::{Agent, Population};
use crate::language::Diagnostic;
use crate::protocol::analysis::TermModel;
use crate::protocol::{BoundProgram, GraphMetrics, Identifiers, Parameters, StartPreset};
use crate::scenario::{GraphSource, Scenario, ScenarioError, Settings};
use crate::simulation::Start;

/// The edges that the recursion of the floor may visit for the scenario's own leader.
const FLOOR_WORK: usize = 10_000_000;
/// The number of identifiers that stand for all, if the followers have equal states.
const SAMPLE_SIZE: usize = 4;

/// A scenario without its start and events, with the premises that the analysis has proved for it.
pub(super) struct EstimateInput {
    population: Arc<Population>,
    settings: Settings,
    metrics: GraphMetrics,
    ids: Identifiers,
    pub model: TermModel,
    /// The name of the parameter that plays the part of tmax, if there is one.
    pub timer_parameter: Option<String>,
    /// For the leader of the `safe` start.
    pub default_leader: LeaderBounds,
    pub parameters: TermParameters,
    /// The default of the timer's parameter, such as 8NΔ, if that is within the limits.
    pub paper_tmax: Option<u128>,
    /// The results of [`Self::derive_parameters`].
    derived_parameters: RefCell<BTreeMap<u128, Option<TermParameters>>>,
}

impl EstimateInput {
    /// Validates the scenario, analyses its protocol, and proves the bounds of its leader.
    pub fn new(population: Arc<Population>, settings: &Settings) -> Result<Self, ScenarioError> {
        population.graph.check_listable().map_err(|error| {
            ScenarioError::for_field("graph", format!("there is no estimate, because {error}"))
        })?;
        let settings =
            Settings { start: Start::Preset(StartPreset::Safe), events: Vec::new(), ..settings.clone() };
        let parameters = settings.to_simulation_config(&population)?.parameters;
        let metrics = GraphMetrics::from_graph(&population.graph);
        let ids = Identifiers::new(population.collect_ids());
        let model = analyse_term(&settings, &parameters, &metrics, &ids, population.collect_ids()).map_err(
            |error| ScenarioError::for_field("protocol", format!("there is no estimate, because of {error}")),
        )?;
        let timer_parameter = settings
            .protocol
            .definition()
            .program
            .find_timer_parameter(model.timer)
            .and_then(|name| parameters.find(name));
        Ok(Self {
            default_leader: LeaderBounds::new(
                RootedGraph::new(&population.graph, model.leader as Agent),
                FLOOR_WORK,
            ),
            paper_tmax: timer_parameter.and_then(|parameter| parameter.default_value),
            parameters: to_term_parameters(
                &model,
                timer_parameter.map_or(model.level_count, |parameter| parameter.value),
            ),
            timer_parameter: timer_parameter.map(|parameter| parameter.name.to_string()),
            derived_parameters: RefCell::default(),
            model,
            metrics,
            ids,
            population,
            settings,
        })
    }

    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// Returns whether the protocol reads no identifier, so that it can elect any agent.
    pub fn is_anonymous(&self) -> bool {
        !self.settings.protocol.definition().program.reads_identifiers()
    }

    /// Returns the name of the variable with `index`.
    pub fn get_variable_name(&self, index: usize) -> &str {
        &self.settings.protocol.definition().program.variables[index].name
    }

    /// Returns the settings in which the timer's parameter is `timer_bound`, unless that is invalid.
    fn derive_settings(&self, timer_bound: u128) -> Option<Settings> {
        let mut settings = self.settings.clone();
        if timer_bound != self.parameters.timer_bound {
            settings.parameter_overrides.set(self.timer_parameter.as_ref()?, Some(timer_bound)).ok()?;
        }
        Some(settings)
    }

    /// Returns the parameters with another `timer_bound`, which those that the scenario does not set follow. Returns
    /// `None` if one of them would exceed its limit, or if the same premises are not proved for them.
    pub fn derive_parameters(&self, timer_bound: u128) -> Option<TermParameters> {
        let derive = || {
            let settings = self.derive_settings(timer_bound)?;
            let parameters = settings.resolve_parameters(&self.metrics).ok()?;
            let model = analyse_term(
                &settings,
                &parameters,
                &self.metrics,
                &self.ids,
                self.list_representative_ids(),
            )
            .ok()?;
            let has_same_coverage =
                std::mem::discriminant(&model.coverage) == std::mem::discriminant(&self.model.coverage);
            has_same_coverage.then(|| to_term_parameters(&model, timer_bound))
        };
        *self.derived_parameters.borrow_mut().entry(timer_bound).or_insert_with(derive)
    }

    /// Returns the identifiers of agents whose kinds are those of the whole `safe` start.
    fn list_representative_ids(&self) -> Vec<i64> {
        if !self.model.are_followers_alike {
            return self.population.collect_ids();
        }
        let leader_id = self.population.get_id(self.default_leader.graph.leader);
        let mut ids = self.ids.list_extremes(SAMPLE_SIZE);
        if !ids.contains(&leader_id) {
            ids.push(leader_id);
        }
        ids
    }

    /// Returns the scenario with another `timer_bound` and `start`, in which `leader` has the identifier of the `safe`
    /// start's leader.
    pub fn create_scenario(&self, leader: Agent, timer_bound: u128, start: StartPreset) -> Option<Scenario> {
        let mut ids = self.population.collect_ids();
        ids.swap(leader as usize, self.default_leader.graph.leader as usize);
        let population = Population { ids: Some(ids), ..self.population.without_display_attributes() };
        let settings = Settings { start: Start::Preset(start), ..self.derive_settings(timer_bound)? };
        Some(Scenario { graph: GraphSource::Explicit(Arc::new(population)), settings })
    }
}

/// Analyses the `safe` start of the agents `agent_ids`, which are among `ids`.
fn analyse_term(
    settings: &Settings,
    parameters: &Parameters,
    metrics: &GraphMetrics,
    ids: &Identifiers,
    agent_ids: Vec<i64>,
) -> Result<TermModel, Diagnostic> {
    let bound = BoundProgram::from_parameters(settings.protocol.definition(), parameters, metrics, ids)?;
    TermModel::new(&bound, agent_ids, ids, metrics.is_directed)
}

fn to_term_parameters(model: &TermModel, timer_bound: u128) -> TermParameters {
    let virus = model.virus.map(|rule| VirusParameters {
        tvirus: rule.tvirus,
        tshld: rule.tshld,
        inverse_p: rule.inverse_p,
    });
    TermParameters { tmax: model.level_count, timer_bound, safe_deficit_limit: model.safe_level_count, virus }
}
