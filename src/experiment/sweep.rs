//! The points of a sweep: one for each combination of the values of its variations.

use super::Variation;
use super::variation::check_point_count;
use crate::graph::Generator;
use crate::graph::generator::{Family, GeneratorError};
use crate::protocol::{ParameterOverrides, ProtocolKind};
use crate::scenario::{GraphSource, Scenario, ScenarioError, Settings};
use crate::simulation::Start;

/// Among the protocols or graphs of a sweep, that of the scenario.
pub const OWN: &str = "own";

/// What can differ between the scenarios of a sweep.
///
/// Events and a listed start are kept once, in the experiment's scenario, so a point takes constant memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// One value for each variation.
    pub values: Vec<String>,
    /// The graph, before the experiment's transform.
    pub graph: GraphSource,
    /// The protocol.
    pub protocol: ProtocolKind,
    /// The seed from which the trials' seeds derive.
    pub seed: u64,
    parameter_overrides: ParameterOverrides,
    /// `None` for that of the scenario. A default start follows the protocol.
    start: Option<Start>,
}

impl Point {
    /// Applies one value of each of `variations` to `base`.
    fn new(base: &Scenario, variations: &[Variation], values: &[String]) -> Result<Self, String> {
        let entries = || variations.iter().zip(values);
        let find_value =
            |key: &str| entries().find(|(variation, _)| variation.key == key).map(|(_, value)| &**value);
        let graph =
            resolve_graph(&base.graph, find_value("graph").filter(|&name| name != OWN), find_value("n"))?;

        let default_start = Start::get_default(&base.settings.protocol);
        let mut settings = Settings {
            protocol: base.settings.protocol.clone(),
            parameter_overrides: base.settings.parameter_overrides.clone(),
            start: default_start.clone(),
            seed: base.settings.seed,
            ..Settings::default()
        };
        let get_message = |error: ScenarioError| error.message;
        // The protocol is set first, since it decides which parameters and starts are valid.
        if let Some(name) = find_value("protocol").filter(|&name| name != OWN) {
            settings.set_field("protocol", name).map_err(get_message)?;
        }
        for (variation, value) in entries() {
            if !["graph", "n", "protocol"].contains(&variation.key.as_str()) {
                settings
                    .set_field(variation.scenario_key(), &variation.to_scenario_value(value)?)
                    .map_err(get_message)?;
            }
        }
        let has_own_start = find_value("start").is_some() || base.settings.start == default_start;
        Ok(Self {
            values: values.to_vec(),
            graph,
            protocol: settings.protocol,
            seed: settings.seed,
            parameter_overrides: settings.parameter_overrides,
            start: has_own_start.then_some(settings.start),
        })
    }

    /// Returns the start of this point of a sweep over `base`.
    pub(super) fn get_start<'a>(&'a self, base: &'a Scenario) -> &'a Start {
        self.start.as_ref().unwrap_or(&base.settings.start)
    }

    /// Completes the point with the events and the start of `base`.
    pub(super) fn to_scenario(&self, base: &Scenario) -> Scenario {
        let settings = Settings {
            protocol: self.protocol.clone(),
            parameter_overrides: self.parameter_overrides.clone(),
            start: self.get_start(base).clone(),
            seed: self.seed,
            events: base.settings.events.clone(),
            demonstration: None,
        };
        Scenario { graph: self.graph.clone(), settings }
    }

    /// Returns whether this point of `base` and the `other` point of `other_base` agree in all but their events.
    pub(super) fn has_same_run(&self, base: &Scenario, other: &Self, other_base: &Scenario) -> bool {
        self.seed == other.seed
            && self.parameter_overrides == other.parameter_overrides
            && self.protocol == other.protocol
            && self.graph == other.graph
            && self.get_start(base) == other.get_start(other_base)
    }
}

/// Returns a point for each combination of values, or one point if nothing is varied.
pub(super) fn build_points(base: &Scenario, variations: &[Variation]) -> Result<Vec<Point>, String> {
    let point_count =
        variations.iter().fold(1, |count: usize, variation| count.saturating_mul(variation.values.len()));
    check_point_count(point_count)?;
    let build_point = |index: usize| {
        let mut remaining_digits = index;
        let mut values = Vec::new();
        for variation in variations {
            values.push(variation.values[remaining_digits % variation.values.len()].clone());
            remaining_digits /= variation.values.len();
        }
        Point::new(base, variations, &values)
            .map_err(|cause| format!("with {}: {cause}", format_values(variations, &values)))
    };
    let points = (0..point_count).map(build_point).collect::<Result<Vec<_>, String>>()?;

    for variation in variations.iter().filter(|variation| variation.is_quantity() && variation.key != "n") {
        let is_used =
            |point: &Point| point.protocol.list_used_parameters().contains(&variation.scenario_key());
        if !points.iter().any(is_used) {
            return Err(format!("this protocol has no parameter {}", variation.key));
        }
    }
    Ok(points)
}

/// Formats one value of each of `variations`, as in `tmax=8, protocol=id`.
pub(super) fn format_values(variations: &[Variation], values: &[String]) -> String {
    let entries =
        variations.iter().zip(values).map(|(variation, value)| format!("{}={value}", variation.key));
    entries.collect::<Vec<_>>().join(", ")
}

/// Returns the graph of a point. `name`, a generator or a bare family, replaces `own`, and `size` resizes it.
fn resolve_graph(own: &GraphSource, name: Option<&str>, size: Option<&str>) -> Result<GraphSource, String> {
    let node_count: Option<u128> = size.map(|size| size.parse().expect("a range expands to integers"));
    let generator = match (name, node_count) {
        (Some(name), _) => resolve_generator(own, name, node_count),
        (None, Some(node_count)) => own
            .as_generator()
            .ok_or("a drawn or imported graph has one size; name a family too, as in graph=ring")?
            .with_node_count(node_count),
        (None, None) => return Ok(own.clone()),
    };
    generator.map(GraphSource::Generated).map_err(|error| error.to_string())
}

/// A bare family takes the arguments of `own` if they fit it. Otherwise it takes those of its example, at the
/// size of `own`.
fn resolve_generator(
    own: &GraphSource,
    name: &str,
    node_count: Option<u128>,
) -> Result<Generator, GeneratorError> {
    let generator: Generator = match Family::from_name(name) {
        None => name.parse()?,
        Some(family) => match own.as_generator().and_then(|own| own.with_family(family)) {
            Some(inherited) => inherited,
            None => {
                let example: Generator = family.example.parse()?;
                return example.with_node_count(node_count.unwrap_or(own.node_count().into()));
            }
        },
    };
    match node_count {
        Some(node_count) => generator.with_node_count(node_count),
        None => Ok(generator),
    }
}
