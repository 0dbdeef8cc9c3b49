//! Writes a scenario file. The field names of the types here are a stored format.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::BOUND_COUNT;
use super::event::event_to_json;
use super::integer::{integer_to_json, state_to_json};
use crate::graph::{Pair, Point};
use crate::scenario::migration::CURRENT_VERSION;
use crate::scenario::{GraphSource, Scenario, Settings};
use crate::simulation::{Event, Start};

#[derive(Serialize)]
struct ScenarioJson<'a> {
    version: u32,
    protocol: Value,
    graph: GraphJson<'a>,
    #[serde(flatten)]
    bounds: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    parameters: BTreeMap<String, String>,
    start: Value,
    seed: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_demonstration: Option<Value>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum GraphJson<'a> {
    Generated(String),
    Listed {
        nodes: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        edges: Option<&'a [Pair]>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        all_pairs: bool,
        directed: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        ids: Option<Vec<Value>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        labels: Option<&'a [String]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        positions: Option<&'a [Point]>,
    },
}

impl Scenario {
    /// Returns the scenario file, as one line in the current format version.
    pub fn to_json(&self) -> String {
        let settings = &self.settings;
        let parameter_names = settings.protocol.list_accepted_parameters();
        let demonstration = settings.get_active_demonstration();
        let write_event = |event: &Event| {
            let mut object = event_to_json(event);
            if demonstration.is_some_and(|demonstration| demonstration.contains(event)) {
                object["demonstration"] = true.into();
            }
            object
        };
        let document = ScenarioJson {
            version: CURRENT_VERSION,
            protocol: match settings.get_field("protocol") {
                Some(name) => name.into(),
                None => json!({ "source": settings.protocol.definition().source }),
            },
            graph: graph_to_json(&self.graph),
            bounds: collect_overrides(settings, &parameter_names[..BOUND_COUNT]),
            parameters: collect_overrides(settings, &parameter_names[BOUND_COUNT..]),
            start: start_to_json(&settings.start),
            seed: integer_to_json(settings.seed.into()),
            events: settings.events.iter().map(write_event).collect(),
            before_demonstration: demonstration.map(|demonstration| {
                let events: Value = demonstration.replaced_events.iter().map(event_to_json).collect();
                json!({ "start": start_to_json(&demonstration.replaced_start), "events": events })
            }),
        };
        serde_json::to_string(&document).expect("every map key is a string")
    }
}

/// Returns the values of those of the parameters `names` that are set.
fn collect_overrides(settings: &Settings, names: &[&str]) -> BTreeMap<String, String> {
    names.iter().filter_map(|&name| Some((name.to_owned(), settings.get_field(name)?))).collect()
}

fn start_to_json(start: &Start) -> Value {
    match start {
        Start::States(states) => states.iter().map(state_to_json).collect(),
        named => named.name().into(),
    }
}

fn graph_to_json(graph: &GraphSource) -> GraphJson<'_> {
    match graph {
        GraphSource::Generated(generator) => GraphJson::Generated(generator.to_string()),
        GraphSource::Explicit(population) => GraphJson::Listed {
            nodes: population.graph.node_count(),
            edges: (!population.graph.is_implicit_clique()).then(|| population.graph.listed_edges()),
            all_pairs: population.graph.is_implicit_clique(),
            directed: population.graph.is_directed(),
            ids: population
                .ids
                .as_ref()
                .map(|ids| ids.iter().map(|&id| integer_to_json(id.into())).collect()),
            labels: population.labels.as_deref(),
            positions: population.positions.as_deref(),
        },
    }
}
