//! Checks the effect of each kind of event against its definition.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;
use tenure::graph::{Agent, Pair, Population};
use tenure::protocol::ProtocolKind;
use tenure::scenario::{Scenario, Settings};
use tenure::scheduler::UniformScheduler;
use tenure::simulation::{Event, EventKind, Milestone, Phase, Simulation, StopCondition};

use crate::advance_to;
use crate::common::{collect_states, create_proptest_config};
use crate::strategies::{add_many_events, generate_scenario, generate_small_parameters};

/// Returns the simulation of the JSON `scenario` with `events`, or the error message.
fn start_with_events(
    mut scenario: serde_json::Value,
    events: serde_json::Value,
) -> Result<Simulation, String> {
    scenario["events"] = events;
    Scenario::from_json(scenario.to_string().as_bytes(), None)
        .and_then(|scenario| scenario.create_run())
        .map_err(|error| error.to_string())
}

/// An agent that has not crashed.
struct Survivor<'a> {
    agent: Agent,
    id: i128,
    /// lid and timer under P_ID; alive, timerL, timerV and timerS under P_RD.
    values: &'a [i128],
}

fn list_survivors<'a>(
    population: &Population,
    states: &'a [Vec<i128>],
    crashed: &BTreeSet<Agent>,
) -> Vec<Survivor<'a>> {
    let survivors = (0..).zip(states).filter(|(agent, _)| !crashed.contains(agent));
    survivors.map(|(agent, values)| Survivor { agent, id: population.get_id(agent).into(), values }).collect()
}

/// Returns the leaders among `survivors`, and whether the survivors are in the safe set.
fn evaluate_survivors(survivors: &[Survivor], settings: &Settings) -> (Vec<Agent>, bool) {
    let tmax = settings.parameter_overrides.get("tmax").unwrap() as i128;
    let tshld = settings.parameter_overrides.get("tshld").unwrap() as i128;
    let is_p_id = settings.protocol == ProtocolKind::default();
    let is_leader = |survivor: &&Survivor| survivor.values[0] == if is_p_id { survivor.id } else { 1 };
    let leaders: Vec<&Survivor> = survivors.iter().filter(is_leader).collect();
    let has_high_timers = survivors.iter().all(|survivor| 2 * survivor.values[1] > tmax);
    let is_safe = match leaders[..] {
        [leader] if has_high_timers && is_p_id => {
            let min_id = survivors.iter().map(|survivor| survivor.id).min().unwrap();
            survivors.iter().all(|survivor| survivor.values[0] == min_id) && leader.values[1] == tmax
        }
        [leader] if has_high_timers => {
            survivors.iter().all(|survivor| survivor.values[2] == 0) || 2 * leader.values[3] > tshld
        }
        _ => false,
    };
    (leaders.iter().map(|leader| leader.agent).collect(), is_safe)
}

/// Returns the arc that the latest `interact` of `past_events` forces at `step`, if it is still in effect.
fn find_forced_arc(past_events: &[Event], step: u128) -> Option<Pair> {
    for event in past_events.iter().rev() {
        if let EventKind::Interact { arc, count } = event.kind {
            return (step < event.step + count).then_some(arc);
        }
    }
    None
}

proptest! {
    #![proptest_config(create_proptest_config(800))]

    #[test]
    fn crashed_agents_are_frozen_and_not_counted(scenario in add_many_events(generate_scenario(9, generate_small_parameters()), 400)) {
        let settings = &scenario.settings;
        let population = scenario.graph.clone().into_population().unwrap();
        let mut simulation = scenario.create_run().unwrap();
        let mut scheduler = UniformScheduler::new(&population.graph, settings.seed);
        let mut is_term_safe = false;
        let mut previous_leaders = Vec::new();
        for step in 0..700 {
            let past_events = &settings.events[..settings.events.partition_point(|event| event.step <= step)];
            let crashes = past_events.iter().filter(|event| matches!(event.kind, EventKind::Crash(_)));
            let crashed: BTreeSet<Agent> = crashes.map(|event| event.kind.agents()[0]).collect();
            let states_before = collect_states(&simulation);
            let survivors = list_survivors(&population, &states_before, &crashed);
            let (leaders, is_in_safe_set) = evaluate_survivors(&survivors, settings);
            let has_fault = past_events.iter().any(|event| event.step == step && event.kind.is_fault());
            is_term_safe = is_in_safe_set || (is_term_safe && !has_fault && previous_leaders == leaders);
            prop_assert_eq!(&simulation.list_leaders(), &leaders, "step {}", step);
            prop_assert_eq!(simulation.engine().leader_status().is_safe, is_term_safe, "step {}", step);
            previous_leaders = leaders;

            let arc = find_forced_arc(past_events, step).unwrap_or(scheduler.get_arcs(step, step + 1)[0]);
            simulation.step_once();
            let interaction = simulation.last_interaction().unwrap();
            if arc.iter().any(|agent| crashed.contains(agent)) {
                prop_assert!(UniformScheduler::is_disabled_arc(interaction.arc), "step {}", step);
                prop_assert_eq!(&interaction.before, &interaction.after, "step {}", step);
            } else {
                prop_assert_eq!(interaction.arc, arc, "step {}", step);
            }
            prop_assert!(crashed.iter().all(|&agent| simulation.get_values(agent) == states_before[agent as usize]));
        }
        let mut batched = scenario.create_run().unwrap();
        advance_to(&mut batched, 700);
        prop_assert_eq!(collect_states(&batched), collect_states(&simulation));
        prop_assert_eq!(batched.terms(), simulation.terms());
        prop_assert_eq!(batched.recovery(), simulation.recovery());
    }
}

#[test]
fn each_fault_sets_the_documented_values() {
    let create_scenario = |protocol| json!({"protocol": protocol, "graph": "ring:4", "start": "safe", "parameters": {"tmax": 90}});
    let apply_event = |protocol, event| {
        collect_states(&start_with_events(create_scenario(protocol), json!([event])).unwrap())
    };
    assert_eq!(apply_event("id", json!({"at": 0, "kind": "leader", "agent": 2}))[2], [2, 90]);
    assert_eq!(apply_event("id", json!({"at": 0, "kind": "false-id", "agent": 2}))[2], [-1, 90]);
    assert_eq!(
        apply_event("id", json!({"at": 0, "kind": "set", "agent": 2, "state": {"timer": 7}}))[2],
        [0, 7]
    );
    assert_eq!(apply_event("random", json!({"at": 0, "kind": "leader", "agent": 2}))[2], [1, 90, 0, 0]);
    assert_eq!(apply_event("random", json!({"at": 0, "kind": "virus", "agent": 2}))[2], [0, 90, 45, 0]);
    let flag_changed_agents =
        |states: Vec<Vec<i128>>| states.iter().map(|state| state != &[0, 90]).collect::<Vec<_>>();
    assert_eq!(
        flag_changed_agents(apply_event("id", json!({"at": 0, "kind": "scramble", "agents": [1]}))),
        [false, true, false, false]
    );
    assert_eq!(flag_changed_agents(apply_event("id", json!({"at": 0, "kind": "scramble"}))), [true; 4]);
}

#[test]
fn forcing_an_arc_tmax_times_ends_a_safe_term() {
    let events = json!([{"at": 0, "kind": "interact", "arc": [5, 6], "count": 1000}]);
    let mut simulation = start_with_events(json!({"graph": "ring:12", "start": "safe"}), events).unwrap();
    simulation.advance(StopCondition::at_milestone(Milestone::SafeTermEnded), u64::MAX);
    assert_eq!(simulation.step(), 384);
    assert_eq!(simulation.list_leaders(), [0, 5]);
}

#[test]
fn next_identifier_becomes_leader_after_the_leader_crashes() {
    let start_with_crash = |graph| {
        start_with_events(
            json!({"graph": graph, "start": "safe"}),
            json!([{"at": "1e20", "kind": "crash", "agent": 0}]),
        )
        .unwrap()
    };
    let mut simulation = start_with_crash("ring:12");
    simulation.advance(StopCondition::at_milestone(Milestone::SafeTermEnded), u64::MAX);
    assert_eq!(simulation.step(), 10u128.pow(20));
    assert_eq!(simulation.engine().leader_status().phase(), Phase::NoLeader);
    simulation.advance(StopCondition::at_milestone(Milestone::Safe), u64::MAX);
    assert_eq!(simulation.list_leaders(), [1]);
    assert_eq!(simulation.recovery().unwrap().step_count(), Some(simulation.step() - 10u128.pow(20)));
    advance_to(&mut simulation, 10u128.pow(30));
    assert!(!simulation.is_disconnected());

    let mut simulation = start_with_crash("star:5");
    advance_to(&mut simulation, 10u128.pow(20) + 50);
    assert!(simulation.is_disconnected());
}

#[test]
fn fault_does_not_recount_the_whole_population() {
    tenure::cli::register_wasm_runtime();
    for protocol in ["id", "random", "id-text"] {
        let events = (1..=200)
            .map(|agent| json!({"at": 10 * agent, "kind": (["crash", "leader"][agent % 2]), "agent": agent}));
        let scenario = json!({"protocol": protocol, "graph": "star:20000", "start": "safe"});
        let mut simulation = start_with_events(scenario, events.collect()).unwrap();
        advance_to(&mut simulation, 2000);
        assert_eq!(simulation.engine().crashed_agents().len(), 100);
        assert!(simulation.work() < 100_000, "{protocol}: {}", simulation.work());
    }
}

#[test]
fn connectivity_is_recomputed_after_each_crash() {
    let crashes = [0, 3, 1, 2]
        .into_iter()
        .zip(1..)
        .map(|(agent, at)| json!({"at": at, "kind": "crash", "agent": agent}));
    let mut simulation = start_with_events(json!({"graph": "ring:8"}), crashes.collect()).unwrap();
    for expected in [false, true, true, false] {
        simulation.step_once();
        assert_eq!(simulation.is_disconnected(), expected, "step {}", simulation.step());
    }
}

#[test]
fn invalid_event_is_rejected_with_its_cause() {
    let cases = [
        (json!([{"at": 5, "kind": "crash", "agent": 3}]), "step 5 names agent 3, but the last is 2"),
        (
            json!([{"at": 5, "kind": "crash", "agent": 0}, {"at": 6, "kind": "crash", "agent": 1}]),
            "fewer than two",
        ),
        (json!([{"at": 5, "kind": "virus", "agent": 0}]), "`id` does not have"),
        (json!([{"at": 5, "kind": "interact", "arc": [0, 2]}]), "arc from 0 to 2"),
        (json!([{"at": 5, "kind": "set", "agent": 0, "state": {"timer": 97}}]), "range from 0 to 96"),
        (json!([{"at": 5, "kind": "set", "agent": 0, "state": {"timr": 1}}]), "`timr`"),
        (json!([{"at": 5, "kind": "scramble", "agent": 0}]), "`scramble` takes `agents`"),
        (json!([{"at": 5, "kind": "crash", "agnet": 0}]), "unknown field `agnet`"),
    ];
    for (events, cause) in cases {
        let error = start_with_events(json!({"graph": "path:3"}), events).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
