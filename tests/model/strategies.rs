//! Proptest strategies for populations, scenarios and events.

use std::sync::Arc;

use proptest::prelude::*;
use tenure::graph::{Graph, Population};
use tenure::protocol::{ParameterKey, ProtocolKind};
use tenure::rng::{SeededRng, Stream};
use tenure::scenario::{GraphSource, Scenario, Settings};
use tenure::simulation::{Event, EventKind, Start};

/// The parameters that a parameter strategy yields, in order.
const PARAMETER_KEYS: [ParameterKey; 4] =
    [ParameterKey::Tmax, ParameterKey::Tvirus, ParameterKey::Tshld, ParameterKey::InverseP];

/// Yields a random tree with extra edges, directed or not, with shuffled and non-consecutive identifiers.
pub fn generate_population(max_node_count: u32) -> impl Strategy<Value = Population> {
    let inputs = (2..=max_node_count, 0..2 * max_node_count, any::<bool>(), any::<u64>());
    inputs.prop_map(move |(node_count, density, is_directed, seed)| {
        let rng = &mut SeededRng::new(seed, Stream::Graph);
        let mut edges: Vec<_> = (1..node_count).map(|agent| [rng.sample_below(agent), agent]).collect();
        // Squaring favours sparse graphs.
        let extra_edge_count = density * density / (2 * max_node_count);
        edges.extend(
            (0..extra_edge_count).map(|_| [rng.sample_below(node_count), rng.sample_below(node_count)]),
        );
        for edge in &mut edges {
            rng.shuffle(edge);
        }
        let mut ids: Vec<i64> =
            (0..node_count).map(|agent| i64::from(2 * agent + rng.sample_below(2)) - 3).collect();
        rng.shuffle(&mut ids);
        Population { ids: Some(ids), ..Graph::new(node_count, edges, is_directed).unwrap().into() }
    })
}

/// Yields P_ID or P_RD with any of its starts, and with tmax, tvirus, tshld and 1/p from `parameters`.
pub fn generate_scenario(
    max_node_count: u32,
    parameters: impl Strategy<Value = [u128; 4]>,
) -> impl Strategy<Value = Scenario> {
    // 20 is a multiple of both protocols' numbers of starts.
    let inputs = (
        generate_population(max_node_count),
        prop_oneof![Just("id"), Just("random")],
        0..20usize,
        parameters,
        any::<u64>(),
    );
    inputs.prop_map(|(population, protocol_name, start_index, values, seed)| {
        tenure::cli::register_wasm_runtime();
        let protocol = ProtocolKind::from_name(protocol_name).unwrap();
        let start_names = protocol.list_start_names();
        let start = Start::from_name(start_names[start_index % start_names.len()]);
        let mut settings = Settings { protocol, start, seed, ..Settings::default() };
        for (key, value) in PARAMETER_KEYS.into_iter().zip(values) {
            settings.parameter_overrides.set(key, Some(value)).unwrap();
        }
        Scenario { graph: GraphSource::Explicit(Arc::new(population)), settings }
    })
}

/// Yields tmax, tvirus, tshld and 1/p. Most are so small that timeouts and viruses are frequent, and a few are
/// near 2^32 or 2^64, where the timer width changes.
pub fn generate_small_parameters() -> impl Strategy<Value = [u128; 4]> {
    let generate_value = |min: u128| {
        let near_width_limit = (31..34u32, 0..3u128, any::<bool>())
            .prop_map(|(bits, offset, is_64_bit)| (1u128 << (bits + 32 * u32::from(is_64_bit))) - offset);
        prop_oneof![8 => min..8, 8 => 8..40u128, 3 => 40..400u128, 1 => near_width_limit]
    };
    PARAMETER_KEYS.map(|key| generate_value(key.min_value()))
}

/// Adds to each of `scenarios` up to six valid events of any kind, before `end_step`.
pub fn add_events(
    scenarios: impl Strategy<Value = Scenario>,
    end_step: u32,
) -> impl Strategy<Value = Scenario> {
    (scenarios, 0..7usize, any::<u64>()).prop_map(move |(mut scenario, event_count, seed)| {
        let rng = &mut SeededRng::new(seed, Stream::Graph);
        let graph = scenario.graph.clone().into_population().unwrap().graph;
        for _ in 0..event_count {
            let event = sample_event(&graph, &scenario.settings.protocol, end_step, rng);
            let previous_events = scenario.settings.events.clone();
            scenario.settings.events.push(event);
            scenario.settings.events.sort_by_key(|event| event.step);
            if scenario.create_run().is_err() {
                scenario.settings.events = previous_events;
            }
        }
        scenario
    })
}

/// Returns a random event before `end_step`, which may be invalid. One in five or more is at step 0.
fn sample_event(graph: &Graph, protocol: &ProtocolKind, end_step: u32, rng: &mut SeededRng) -> Event {
    let agent = rng.sample_below(graph.node_count());
    let step = rng.sample_below(5) * rng.sample_below(end_step / 4);
    let kind = match rng.sample_below(7) {
        0 => EventKind::Scramble((rng.sample_below(2) == 0).then(|| vec![agent])),
        1 => {
            let variable = ["lid", "timer", "timerL", "alive"][rng.sample_below(4) as usize];
            EventKind::Set(agent, [(variable.into(), 1)].into())
        }
        2 | 3 => EventKind::Preset(agent, protocol.description().fault_presets[rng.sample_below(2) as usize]),
        4 | 5 => EventKind::Crash(agent),
        _ => EventKind::Interact {
            arc: graph.to_arcs()[rng.sample_below(graph.arc_count() as u32) as usize],
            count: rng.sample_below(end_step / 8).into(),
        },
    };
    Event { step: step.into(), kind }
}

/// Applies [`add_events`] once or four times.
pub fn add_many_events(
    scenarios: impl Strategy<Value = Scenario> + 'static,
    end_step: u32,
) -> impl Strategy<Value = Scenario> {
    let once = add_events(scenarios, end_step).boxed();
    prop_oneof![once.clone(), add_events(add_events(add_events(once, end_step), end_step), end_step)]
}
