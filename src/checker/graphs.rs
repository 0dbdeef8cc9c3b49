//! Checks convergence on every connected graph up to a number of agents.

use std::sync::Arc;

use super::analysis::find_counterexample;
use super::counterexample::Counterexample;
use super::error::{CheckError, Reduction, Refusal};
use super::isomorphism::{IsomorphismClass, MAX_NODE_COUNT, SmallGraph, extend_classes};
use super::magnitude::Magnitude;
use super::model::Model;
use super::options::{CheckLimits, CheckOptions};
use super::progress::{Progress, ProgressReporter};
use super::reduction::{ParameterCapper, compute_min_cap, list_changed_settings};
use super::size::CheckSize;
use crate::graph::{Graph, Population};
use crate::number_format::{format_count, format_duration};
use crate::scenario::{GraphSource, Scenario, ScenarioError, Settings};

/// The maximum number of agents in a directed graph. With one more there are 1,530,843 classes.
const MAX_DIRECTED_NODE_COUNT: u32 = 5;
/// The maximum estimated time of all graphs together.
const MAX_TOTAL_SECONDS: f64 = 3600.0;
/// The time to set up the check of one graph.
const SECONDS_PER_INSTANCE: f64 = 30e-6;

/// The connected graphs of 2 to `max_node_count` agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GraphRange {
    /// From 2 to 8, or to 5 if `is_directed`.
    pub max_node_count: u32,
    /// Whether they are the weakly connected directed graphs.
    pub is_directed: bool,
}

/// The result of the check of a [`GraphRange`].
#[derive(Clone, Debug, PartialEq)]
pub struct GraphsReport {
    /// The graphs that it covers.
    pub range: GraphRange,
    /// Their number, up to isomorphism.
    pub graph_count: u64,
    /// The start of a configuration that never converges, and its explanation. No graph with fewer agents, or with
    /// as many and fewer arcs, has one.
    pub counterexample: Option<(Scenario, Counterexample)>,
}

impl GraphsReport {
    /// Returns the sentence that says whether the protocol converges on all the graphs.
    pub fn describe_convergence(&self) -> String {
        let noun = if self.range.is_directed { "connected directed graph" } else { "connected graph" };
        let graphs = format!(
            "the {} of up to {} agents",
            format_count(self.graph_count, noun),
            self.range.max_node_count
        );
        match &self.counterexample {
            None => format!("It converges with probability 1 on {graphs}."),
            Some((scenario, _)) => {
                format!(
                    "Among {graphs}, the smallest counterexample has {} agents.",
                    scenario.graph.node_count()
                )
            }
        }
    }
}

/// The check of a [`GraphRange`], which is within its limits.
pub struct GraphsPlan {
    settings: Settings,
    family: GraphFamily,
    size: CheckSize,
    /// The number of graphs to check, with each assignment of identifiers that matters.
    instance_count: u64,
}

/// Returns the check of `settings` on the graphs of `range`, or a refusal with the largest instance that fits.
///
/// The scenario of that instance has the settings to use, and a path with the number of agents to use.
pub fn plan_graphs(
    settings: &Settings,
    range: GraphRange,
    options: CheckOptions,
    limits: CheckLimits,
) -> Result<GraphsPlan, CheckError> {
    let max_node_count = if range.is_directed { MAX_DIRECTED_NODE_COUNT } else { MAX_NODE_COUNT };
    if !(2..=max_node_count).contains(&range.max_node_count) {
        let message = format!(
            "the number of agents must be from 2 to {MAX_NODE_COUNT}, or to {MAX_DIRECTED_NODE_COUNT} for directed graphs"
        );
        return Err(ScenarioError::for_field("graphs", message).into());
    }
    let family = GraphFamily::new(range, options, limits);
    match family.measure(settings) {
        Ok((size, instance_count)) => {
            Ok(GraphsPlan { settings: settings.clone(), family, size, instance_count })
        }
        Err(CheckError::TooLarge(refusal)) => {
            let reduction = family.find_reduction(settings);
            Err(CheckError::TooLarge(Box::new(Refusal { reduction, ..*refusal })))
        }
        Err(error) => Err(error),
    }
}

impl GraphsPlan {
    /// The total size of the checks of all its graphs.
    pub fn size(&self) -> &CheckSize {
        &self.size
    }

    /// Returns the sentences with the numbers of graphs and configurations, the time and the memory.
    pub fn describe(&self) -> String {
        let graph_count = self.family.classes.len() as u64;
        let mut graphs = format_count(graph_count, "graph");
        if self.instance_count > graph_count {
            graphs += &format!(", with {} of identifiers", format_count(self.instance_count, "assignment"));
        }
        format!("{graphs}. {}", self.size.describe())
    }

    /// Checks the graphs from the smallest, up to the first counterexample. `on_progress` receives the finished fraction.
    pub fn run(&self, on_progress: &mut dyn FnMut(f64)) -> Result<GraphsReport, CheckError> {
        let family = &self.family;
        let mut report = GraphsReport {
            range: family.range,
            graph_count: family.classes.len() as u64,
            counterexample: None,
        };
        let mut finished_seconds = 0.0;
        for class in &family.classes {
            let model = family.create_model(&self.settings, class.representative)?;
            let seconds = CheckSize::estimate(&model, family.limits).seconds + SECONDS_PER_INSTANCE;
            let graphs = if depends_on_labelling(&model) {
                class.representative.list_labellings()
            } else {
                vec![class.representative]
            };
            for graph in graphs {
                let mut report_progress = |progress: Progress| {
                    on_progress(
                        (finished_seconds + progress.fraction.unwrap_or(0.0) * seconds) / self.size.seconds,
                    );
                };
                let model = family.create_model(&self.settings, graph)?;
                let progress = &mut ProgressReporter::new(&mut report_progress);
                report.counterexample = find_counterexample(&model, family.limits, progress)?;
                if report.counterexample.is_some() {
                    return Ok(report);
                }
                finished_seconds += seconds;
            }
        }
        Ok(report)
    }
}

/// Returns whether isomorphic graphs can give different results, since the protocol or a start reads identifiers.
fn depends_on_labelling(model: &Model) -> bool {
    !model.is_anonymous || model.options.from_start
}

/// The graphs of a range, with the options and limits of their checks.
struct GraphFamily {
    range: GraphRange,
    /// In the order of their numbers of agents, and then of arcs.
    classes: Vec<IsomorphismClass>,
    options: CheckOptions,
    limits: CheckLimits,
}

impl GraphFamily {
    fn new(range: GraphRange, options: CheckOptions, limits: CheckLimits) -> Self {
        let mut classes = Vec::new();
        let mut largest_classes = vec![IsomorphismClass::SINGLE_AGENT];
        for _ in 2..=range.max_node_count {
            largest_classes = extend_classes(&largest_classes, range.is_directed);
            classes.extend(&largest_classes);
        }
        Self { range, classes, options, limits }
    }

    fn create_model(&self, settings: &Settings, graph: SmallGraph) -> Result<Model, ScenarioError> {
        Model::from_scenario(&create_scenario(settings, graph.to_graph(self.range.is_directed)), self.options)
    }

    /// Returns the total size and the number of instances, or the first limit that is exceeded.
    fn measure(&self, settings: &Settings) -> Result<(CheckSize, u64), CheckError> {
        let mut total = CheckSize {
            configuration_count: Magnitude::ZERO,
            enumerated_count: Magnitude::ZERO,
            uses_symmetry: false,
            is_upper_bound: self.options.from_start,
            seconds: 0.0,
            bytes: 0.0,
        };
        let mut instance_count = 0;
        for class in &self.classes {
            let model = self.create_model(settings, class.representative)?;
            let size = CheckSize::estimate(&model, self.limits);
            if let Some(reason) = size.find_exceeded_limit(self.limits) {
                let node_count = model.node_count();
                return Err(CheckError::for_limit(format!(
                    "A graph of {node_count} agents is too large. {reason}"
                )));
            }
            let labelling_count = if depends_on_labelling(&model) { class.labelling_count } else { 1 };
            let weight = labelling_count as f64;
            instance_count += labelling_count;
            total.configuration_count = total.configuration_count + size.configuration_count * weight.into();
            total.enumerated_count = total.enumerated_count + size.enumerated_count * weight.into();
            total.uses_symmetry |= size.uses_symmetry;
            total.seconds += (size.seconds + SECONDS_PER_INSTANCE) * weight;
            total.bytes = total.bytes.max(size.bytes);
            if total.seconds > MAX_TOTAL_SECONDS {
                let limit = format_duration(MAX_TOTAL_SECONDS);
                return Err(CheckError::for_limit(format!(
                    "The graphs would take more than the limit of {limit}."
                )));
            }
        }
        Ok((total, instance_count))
    }

    /// Returns the largest range on which some meaningful parameters fit, with the largest of those.
    fn find_reduction(mut self, settings: &Settings) -> Option<Reduction> {
        let requested_count = self.range.max_node_count;
        for node_count in (2..=requested_count).rev() {
            let is_directed = self.range.is_directed;
            self.classes
                .retain(|class| class.representative.to_graph(is_directed).node_count() <= node_count);
            // A path has the largest diameter, and the complete graph the largest default parameters.
            let edges = (1..node_count).map(|agent| [agent - 1, agent]).collect();
            let path = Graph::new(node_count, edges, is_directed).ok()?;
            let complete = self.create_model(settings, self.classes.last()?.representative).ok()?;
            let capper = ParameterCapper::new(&complete, &complete.population);
            let measure = |settings: &Settings| {
                let (size, _) = self.measure(settings).ok()?;
                self.limits
                    .offer_seconds
                    .is_none_or(|max_seconds| size.seconds <= max_seconds)
                    .then_some(size)
            };
            let Some((reduced, size)) = capper.fit_settings(compute_min_cap(&path), &measure) else {
                continue;
            };

            let mut changes = list_changed_settings(settings, &reduced);
            if node_count < requested_count {
                changes.insert(0, format!("up to {node_count} agents"));
            }
            return Some(Reduction {
                scenario: create_scenario(&reduced, path),
                size,
                changes: changes.join(", "),
            });
        }
        None
    }
}

fn create_scenario(settings: &Settings, graph: Graph) -> Scenario {
    Scenario { graph: GraphSource::Explicit(Arc::new(Population::from(graph))), settings: settings.clone() }
}
