//! Finds the largest instance of a refused check that fits its limits.

use std::sync::Arc;

use super::error::Reduction;
use super::model::Model;
use super::options::CheckLimits;
use super::size::CheckSize;
use crate::graph::{Agent, BreadthFirstSearch, Graph, Population};
use crate::language::ast::{BUILT_IN_CONSTANTS, BinaryOp, Domain, Expr, ExprKind};
use crate::language::{Interpreter, Semantics};
use crate::number_format::format_compact;
use crate::protocol::{GraphMetrics, ParameterKey};
use crate::scenario::{GraphSource, Scenario, Settings};
use crate::simulation::Start;

/// The diameter of a larger graph is not computed. Only a complete one can be checked.
const MAX_MEASURED_NODE_COUNT: u32 = 64;

/// Returns the largest instance of `model` that may be offered under `limits`, if there is one.
///
/// It keeps as many agents as it can while the timers remain long enough to cross the graph and return, since a
/// protocol can fail for no other reason than that they are not. Only on two agents does it go below that.
pub(super) fn find_reduction(model: &Model, limits: CheckLimits) -> Option<Reduction> {
    let graphs = GraphShrinker::new(model);
    let fit_graph = |node_count: u32, min_cap: Option<u128>| {
        let (graph, population) = graphs.shrink(node_count);
        let measure = |settings: &Settings| {
            let scenario = Scenario { graph: graph.clone(), settings: settings.clone() };
            let size =
                CheckSize::estimate(&Model::new(&scenario, population.clone(), model.options).ok()?, limits);
            size.can_be_offered(limits).then_some(size)
        };
        let min_cap = min_cap.unwrap_or_else(|| compute_min_cap(&population.graph));
        let (settings, size) = ParameterCapper::new(model, &population).fit_settings(min_cap, &measure)?;
        let scenario = Scenario { graph, settings };
        Some(Reduction { changes: describe_changes(&model.scenario, &scenario), scenario, size })
    };
    if let Some(reduction) = fit_graph(model.node_count(), None) {
        return Some(reduction);
    }
    let fits = |node_count| fit_graph(node_count as u32, None).is_some();
    let node_count = find_largest(2, u128::from(model.node_count()) - 1, &fits);
    fit_graph(node_count as u32, None).or_else(|| fit_graph(2, Some(1)))
}

/// Returns the largest value from `low` to `high` that satisfies `predicate`, or else `low`.
///
/// `predicate` must be monotonic. It is not called for values above twice the result plus one.
fn find_largest(mut low: u128, mut high: u128, predicate: &dyn Fn(u128) -> bool) -> u128 {
    while low < high {
        let candidate = (low.midpoint(high) + 1).min(2 * low + 1);
        if predicate(candidate) {
            low = candidate;
        } else {
            high = candidate - 1;
        }
    }
    low
}

/// Returns the least cap at which an instance on `graph` is meaningful: max(n, 2d + 2) for the diameter d.
///
/// Half of it outlasts the way across the graph, as P_RD's virus must.
pub(super) fn compute_min_cap(graph: &Graph) -> u128 {
    let node_count = graph.node_count();
    let mut diameter = 0;
    if node_count <= MAX_MEASURED_NODE_COUNT {
        let adjacency = graph.to_adjacency();
        for agent in 0..node_count {
            diameter = diameter.max(BreadthFirstSearch::from_agent(&adjacency, agent).depth());
        }
    }
    node_count.max(2 * diameter + 2).into()
}

/// Makes smaller graphs like that of a model.
struct GraphShrinker<'a> {
    model: &'a Model,
    /// The agents in breadth-first order, so that each prefix is connected.
    order: Vec<Agent>,
}

impl<'a> GraphShrinker<'a> {
    fn new(model: &'a Model) -> Self {
        let search = BreadthFirstSearch::from_agent(&model.population.graph.to_adjacency(), 0);
        Self { model, order: search.order().to_vec() }
    }

    /// Returns a connected graph of `node_count` agents: of the same family if that has one, and else a subgraph.
    fn shrink(&self, node_count: u32) -> (GraphSource, Arc<Population>) {
        let source = &self.model.scenario.graph;
        if node_count == self.model.node_count() {
            return (source.clone(), self.model.population.clone());
        }
        if let Some(generator) = source.as_generator()
            && let Ok(resized) = generator.with_node_count(node_count.into())
            && resized.node_count() == node_count
            && let resized = GraphSource::Generated(resized)
            && let Ok(population) = resized.build_connected()
        {
            return (resized, population);
        }
        let population = Arc::new(self.model.population.select_agents(&self.order[..node_count as usize]));
        (GraphSource::Explicit(population.clone()), population)
    }
}

/// Lowers the parameters that occur in the ranges of variables.
pub(super) struct ParameterCapper<'a> {
    model: &'a Model,
    /// Those of the graph on which the parameters are resolved.
    metrics: GraphMetrics,
    /// The parameters that may be capped, in the order of their declarations.
    names: Vec<&'a str>,
    /// The parameters that an assumption `name = …` determines, and that satisfy it in `model`.
    determined_names: Vec<&'a str>,
}

impl<'a> ParameterCapper<'a> {
    /// Creates the capper for the protocol of `model` on `population`.
    pub fn new(model: &'a Model, population: &Population) -> Self {
        let program = model.bound.program();
        let mut names = Vec::new();
        let mut determined_names = Vec::new();
        for (constant_index, parameter) in (BUILT_IN_CONSTANTS.len()..).zip(&program.parameters) {
            let is_parameter =
                |kind: &ExprKind| matches!(*kind, ExprKind::Constant(index) if index == constant_index);
            let is_satisfied_equation = |expr: &Expr| {
                matches!(&expr.kind, ExprKind::Binary(BinaryOp::Equal, left, _) if is_parameter(&left.kind))
                    && !expr.is_real()
                    && Interpreter::from_constants(&model.bound.constants).evaluate(expr) == Ok(1)
            };
            let bounds_variable = program.variables.iter().any(|variable| match &variable.domain {
                Domain::Range { min, max } => min.contains(&is_parameter) || max.contains(&is_parameter),
                _ => false,
            });
            if program.assumptions.iter().any(|assumption| is_satisfied_equation(&assumption.expr)) {
                determined_names.push(parameter.name.as_str());
            } else if bounds_variable {
                names.push(parameter.name.as_str());
            }
        }
        Self { model, metrics: GraphMetrics::from_graph(&population.graph), names, determined_names }
    }

    /// Returns the settings with the largest caps from `min_cap` for which `measure` returns a size, and that size.
    pub fn fit_settings(
        &self,
        min_cap: u128,
        measure: &dyn Fn(&Settings) -> Option<CheckSize>,
    ) -> Option<(Settings, CheckSize)> {
        let mut settings = self.model.scenario.settings.clone();
        if matches!(settings.start, Start::States(_)) {
            settings.start = Settings::default().start;
        }
        for name in &self.determined_names {
            settings.parameter_overrides.set(name, None).ok()?;
        }
        let mut caps = vec![min_cap; self.names.len()];
        let fits = |settings: &Settings, caps: &[u128]| {
            self.apply_caps(settings, caps).is_some_and(|capped| measure(&capped).is_some())
        };
        if !fits(&settings, &caps) {
            // A range may depend on N or Δ directly.
            for key in [ParameterKey::N, ParameterKey::Delta] {
                settings.parameter_overrides.set(key, None).ok()?;
            }
            if !fits(&settings, &caps) {
                return None;
            }
        }

        // All caps rise together, and then each takes up what is left.
        let max_cap = u128::from(u32::MAX);
        let common_cap = find_largest(min_cap, max_cap, &|cap| fits(&settings, &vec![cap; caps.len()]));
        caps.fill(common_cap);
        for index in 0..caps.len() {
            caps[index] = find_largest(common_cap, max_cap, &|cap| {
                let mut raised_caps = caps.clone();
                raised_caps[index] = cap;
                fits(&settings, &raised_caps)
            });
        }
        let capped = self.apply_caps(&settings, &caps)?;
        let size = measure(&capped)?;
        Some((capped, size))
    }

    /// Returns `settings` with each of `self.names` set to its entry of `caps` if it would be larger.
    fn apply_caps(&self, settings: &Settings, caps: &[u128]) -> Option<Settings> {
        let mut capped = settings.clone();
        for (name, &cap) in self.names.iter().zip(caps) {
            if capped.resolve_parameters(&self.metrics).ok()?.find(name)?.value > cap {
                capped.parameter_overrides.set(name, Some(cap)).ok()?;
            }
        }
        Some(capped)
    }
}

/// Lists the fields in which `reduced` differs from `original`.
fn describe_changes(original: &Scenario, reduced: &Scenario) -> String {
    let mut changes = Vec::new();
    if reduced.graph.node_count() != original.graph.node_count() {
        changes.push(match reduced.graph.as_generator() {
            Some(generator) => format!("graph = {generator}"),
            None => format!("a subgraph of {} agents", reduced.graph.node_count()),
        });
    }
    changes.extend(list_changed_settings(&original.settings, &reduced.settings));
    changes.join(", ")
}

/// Formats each parameter, and the start, that `reduced` sets differently from `original`.
pub(super) fn list_changed_settings(original: &Settings, reduced: &Settings) -> Vec<String> {
    let mut changes = Vec::new();
    for name in reduced.protocol.list_used_parameters() {
        let value = reduced.parameter_overrides.get(name);
        if value != original.parameter_overrides.get(name) {
            changes.push(match value {
                Some(value) => format!("{name} = {}", format_compact(value)),
                None => format!("the default {name}"),
            });
        }
    }
    if reduced.start != original.start {
        changes.extend(reduced.start.name().map(|name| format!("start = {name}")));
    }
    changes
}
