//! Reads a scenario file. The field names of the types here are a stored format.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::BOUND_COUNT;
use super::event::EventJson;
use super::integer::{Integer, StateJson, state_from_json};
use super::names::normalize_field_names;
use crate::graph::format::json::check_syntax;
use crate::graph::format::text::decode;
use crate::graph::{Agent, Graph, Pair, Point, Population, check_size};
use crate::language::migrate_source;
use crate::limits::MAX_BYTES;
use crate::protocol::ProtocolKind;
use crate::scenario::error::parse_choice;
use crate::scenario::migration::{CURRENT_VERSION, migrate_graph, parse_version};
use crate::scenario::{Demonstration, Direction, GraphSource, Scenario, ScenarioError, Settings};
use crate::simulation::{Event, Start};

/// What replaces parts of a scenario file while it is read.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Replaces the graph, which the file then need not have.
    pub graph: Option<GraphSource>,
    /// Replaces the protocol, and decides which parameters and starts are valid.
    pub protocol: Option<ProtocolKind>,
    /// Replaces the `directed` of a listed graph. An arc keeps the order in which its ends are written.
    pub direction: Direction,
}

/// The top-level fields. They stay raw until their form is known, which also keeps every digit of a large number.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scenario, which is a JSON object")]
struct ScenarioJson<'a> {
    #[serde(rename = "version")]
    _version: Option<&'a RawValue>,
    #[serde(borrow)]
    protocol: Option<&'a RawValue>,
    graph: Option<&'a RawValue>,
    #[serde(rename = "N")]
    size_bound: Option<&'a RawValue>,
    #[serde(rename = "Delta")]
    degree_bound: Option<&'a RawValue>,
    parameters: Option<BTreeMap<String, &'a RawValue>>,
    start: Option<&'a RawValue>,
    seed: Option<&'a RawValue>,
    events: Option<Vec<&'a RawValue>>,
    before_demonstration: Option<ReplacedJson<'a>>,
}

/// The start and the events that a demonstration replaced.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `start` and `events`")]
struct ReplacedJson<'a> {
    #[serde(borrow)]
    start: &'a RawValue,
    events: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a scenario, which is a JSON object")]
struct VersionJson<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a generator such as \"ring:12\", or an object with nodes and edges"
)]
struct GraphJson {
    nodes: Integer<u128>,
    edges: Option<Vec<[Integer<Agent>; 2]>>,
    /// Stands for the edges `[a, b]` with `a < b`.
    #[serde(default)]
    all_pairs: bool,
    #[serde(default)]
    directed: bool,
    ids: Option<Vec<Integer<i64>>>,
    labels: Option<Vec<String>>,
    positions: Option<Vec<Point>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a protocol's name, or an object with its `source`")]
struct ProtocolJson {
    source: String,
}

impl Scenario {
    /// Returns whether the file `bytes` is meant as a scenario, rather than as a graph.
    pub fn is_scenario_file(bytes: &[u8]) -> bool {
        let text = decode(bytes).unwrap_or_default().text;
        if !text.trim_start().starts_with('{') {
            return false;
        }
        let text = normalize_field_names(&text);
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(&text).unwrap_or_default();
        let Some(graph) = fields.get("graph") else { return false };
        let mut scenario_keys = Settings::list_standard_keys().chain(["version", "parameters", "events"]);
        let has_settings = scenario_keys.any(|key| fields.contains_key(key));
        !fields.contains_key("nodes") && (has_settings || graph.get().starts_with('"'))
    }

    /// Reads a scenario file in any supported encoding. `graph`, if given, replaces the file's own.
    pub fn from_json(bytes: &[u8], graph: Option<GraphSource>) -> Result<Self, ScenarioError> {
        Self::from_json_with(bytes, Overrides { graph, ..Overrides::default() })
    }

    /// Reads a scenario file in any supported encoding, with `overrides` in place of its own values.
    pub fn from_json_with(bytes: &[u8], overrides: Overrides) -> Result<Self, ScenarioError> {
        if bytes.len() > MAX_BYTES {
            return Err(ScenarioError::new("the scenario is larger than the limit of 100 MB"));
        }
        let text = decode(bytes).map_err(ScenarioError::new)?.text;
        read_scenario(&normalize_field_names(&text), overrides)
    }

    /// Reads a scenario that is already decoded, such as one inside a link or a record.
    pub(crate) fn from_json_text(text: &str) -> Result<Self, ScenarioError> {
        read_scenario(text, Overrides::default())
    }
}

fn read_scenario(text: &str, overrides: Overrides) -> Result<Scenario, ScenarioError> {
    let malformed = |error: serde_json::Error| {
        let cause =
            check_syntax(text).map_or_else(|syntax_error| syntax_error.to_string(), |()| error.to_string());
        ScenarioError::new(format!("the scenario is not understood: {cause}"))
    };
    // The version is checked first, since it explains the unknown fields of a newer file.
    let VersionJson { version } = serde_json::from_str(text).map_err(malformed)?;
    let version = version.map_or(Ok(CURRENT_VERSION), |raw| parse_version(&unquote(raw)))?;
    let document: ScenarioJson = serde_json::from_str(text).map_err(malformed)?;

    let settings = read_settings(&document, version, overrides.protocol)?;
    if let Some(graph) = overrides.graph {
        return Ok(Scenario { graph, settings });
    }
    let raw_graph =
        document.graph.ok_or_else(|| ScenarioError::for_field("graph", "the scenario has none"))?;
    let mut graph = read_graph(raw_graph, overrides.direction)?;
    if version == 1 {
        migrate_graph(&mut graph);
    }
    Ok(Scenario { graph, settings })
}

fn read_settings(
    document: &ScenarioJson,
    version: u32,
    protocol: Option<ProtocolKind>,
) -> Result<Settings, ScenarioError> {
    let mut settings = Settings::default();
    match (protocol, document.protocol) {
        (Some(protocol), _) => settings.set_protocol(protocol),
        (None, Some(raw)) if raw.get().starts_with('{') => {
            let ProtocolJson { source } = parse_field("protocol", raw)?;
            let source = if version == 1 { migrate_source(&source) } else { source };
            settings.set_protocol(ProtocolKind::from_source(&source)?);
        }
        (None, Some(raw)) => settings.set_field("protocol", &unquote(raw))?,
        (None, None) => {}
    }
    for (key, raw) in [("N", document.size_bound), ("Delta", document.degree_bound), ("seed", document.seed)]
    {
        if let Some(raw) = raw {
            settings.set_field(key, &unquote(raw))?;
        }
    }
    for (key, raw) in document.parameters.iter().flatten() {
        let names = &settings.protocol.list_accepted_parameters()[BOUND_COUNT..];
        if names.is_empty() {
            let message = format!("the protocol has none, so `{key}` cannot be set");
            return Err(ScenarioError::for_field("parameters", message));
        }
        parse_choice("parameters", key, names, |name| name)?;
        settings.set_field(key, &unquote(raw))?;
    }
    if let Some(raw) = document.start {
        settings.start = read_start(raw, &settings)?;
    }
    let EventList { all, demonstrated } =
        read_events(document.events.as_deref().unwrap_or_default(), &settings)?;
    settings.events = all;
    if !demonstrated.is_empty() {
        let mut demonstration = Demonstration {
            events: demonstrated,
            replaced_start: settings.start.clone(),
            replaced_events: Vec::new(),
        };
        if let Some(replaced) = &document.before_demonstration {
            demonstration.replaced_start = read_start(replaced.start, &settings)?;
            demonstration.replaced_events = read_events(&replaced.events, &settings)?.all;
        }
        settings.demonstration = Some(Box::new(demonstration));
    }
    Ok(settings)
}

fn read_start(raw: &RawValue, settings: &Settings) -> Result<Start, ScenarioError> {
    if !raw.get().starts_with('[') {
        return settings.parse_start(unquote(raw).trim());
    }
    let states: Vec<StateJson> = parse_field("start", raw)?;
    Ok(Start::States(states.into_iter().map(|state| state_from_json(state, &settings.protocol)).collect()))
}

/// Events in the order of their steps. Those of one step keep the order of the file.
#[derive(Default)]
struct EventList {
    all: Vec<Event>,
    /// Those that are marked as part of a demonstration.
    demonstrated: Vec<Event>,
}

fn read_events(raw_events: &[&RawValue], settings: &Settings) -> Result<EventList, ScenarioError> {
    let mut list = EventList::default();
    for raw in raw_events {
        let fields: EventJson = parse_field("events", raw)?;
        let is_demonstration = fields.is_demonstration;
        let event = fields.into_event(&settings.protocol)?;
        if is_demonstration {
            list.demonstrated.push(event.clone());
        }
        list.all.push(event);
    }
    list.all.sort_by_key(|event| event.step);
    list.demonstrated.sort_by_key(|event| event.step);
    Ok(list)
}

fn read_graph(raw: &RawValue, direction: Direction) -> Result<GraphSource, ScenarioError> {
    if raw.get().starts_with('"') {
        return Ok(GraphSource::Generated(unquote(raw).parse()?));
    }
    let listed: GraphJson = parse_field("graph", raw)?;
    if listed.edges.is_some() == listed.all_pairs {
        return Err(ScenarioError::for_field(
            "graph",
            "it needs either `edges` or `\"all_pairs\": true`, and not both",
        ));
    }
    let edges: Vec<Pair> = listed.edges.unwrap_or_default().into_iter().map(|[a, b]| [a.0, b.0]).collect();
    check_size(listed.nodes.0, edges.len() as u128)?;
    if let Some([agent, _]) = edges.iter().find(|[a, b]| a == b) {
        return Err(ScenarioError::for_field(
            "graph",
            format!("the edge [{agent}, {agent}] joins an agent to itself"),
        ));
    }
    if listed.positions.iter().flatten().flatten().any(|coordinate| !coordinate.is_finite()) {
        return Err(ScenarioError::for_field("graph", "a position is too far out to draw"));
    }
    let is_directed = direction.to_flag().unwrap_or(listed.directed);
    let node_count = listed.nodes.0 as u32;
    let population = Population {
        graph: if listed.all_pairs {
            Graph::new_clique(node_count, is_directed)?
        } else {
            Graph::new(node_count, edges, is_directed)?
        },
        ids: listed.ids.map(|ids| ids.into_iter().map(|id| id.0).collect()),
        labels: listed.labels,
        positions: listed.positions,
    };
    population.validate()?;
    Ok(GraphSource::Explicit(Arc::new(population)))
}

/// Returns the content of a string, or the source text of any other value.
fn unquote(raw: &RawValue) -> String {
    serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().to_owned())
}

/// Deserializes the field `key`. The line and column of an error count from the start of that field.
fn parse_field<'a, T: Deserialize<'a>>(key: &str, raw: &'a RawValue) -> Result<T, ScenarioError> {
    serde_json::from_str(raw.get())
        .map_err(|error| ScenarioError::for_field(key, format!("{error} of this field")))
}
