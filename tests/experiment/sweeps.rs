//! Tests of how a sweep's variations are parsed, and that each trial equals the simulation of its seed.

use tenure::experiment::{BatchRequest, Experiment, Measure, Status, TrialExecutor};
use tenure::protocol::ProtocolKind;
use tenure::scenario::{GraphSource, Link, View};
use tenure::simulation::{Event, EventKind, Milestone, StopCondition};

use crate::command_line::{run_json, run_text};
use crate::{parse_experiment, run_trials};

/// Returns the value of the setting `key` at each point of `sweep`.
fn list_settings(sweep: &Experiment, key: &str) -> Vec<String> {
    (0..sweep.points.len())
        .map(|point| sweep.build_scenario(point).unwrap().settings.get_field(key).unwrap())
        .collect()
}

#[test]
fn every_trial_matches_a_fresh_simulation_of_its_seed() {
    tenure::cli::register_wasm_runtime();
    let fragments = [
        "graph=ring:5&vary=start=all-leaders,random,false-id&compare=tmax=6,160",
        "graph=ring:5&tmax=8&measure=holding&vary=start=safe,random&max-steps=400",
        "protocol=random&graph=directed-ring:6&vary=start=random,no-leader&compare=p=1/50,1e-7",
        "protocol=timer&graph=complete:5&vary=start=random,no-leader&compare=s=3,9",
        "protocol=random&graph=path:3&tmax=14&tshld=4&inverse_p=20&measure=holding",
    ];
    for (fragment, has_events) in fragments.iter().flat_map(|fragment| [(fragment, false), (fragment, true)])
    {
        let mut experiment = parse_experiment(&format!("{fragment}&trials=12")).unwrap();
        if has_events {
            experiment.scenario.settings.events = vec![
                Event { step: 3, kind: EventKind::Scramble(None) },
                Event { step: 7, kind: EventKind::Crash(0) },
            ];
        }
        for point in 0..experiment.points.len() {
            let relies_on_skipping = experiment.format_point(point).contains("1e-7");
            experiment.max_steps.get_or_insert(if relies_on_skipping { 200_000_000 } else { 100_000 });
            let outcomes = run_trials(&experiment, point);
            for (trial, outcome) in (0..).zip(&outcomes) {
                let mut simulation =
                    experiment.build_trial_scenario(point, trial).unwrap().create_run().unwrap();
                let step = experiment.max_steps.unwrap();
                let mut stop_reason =
                    simulation.advance(StopCondition { step, milestone: Some(Milestone::Safe) }, u64::MAX);
                if experiment.measure == Measure::Holding {
                    assert_eq!(outcome.start_step, simulation.step());
                    stop_reason = simulation
                        .advance(StopCondition { step, milestone: Some(Milestone::SafeTermEnded) }, u64::MAX);
                }
                let is_finished = matches!(stop_reason, Some(tenure::simulation::StopReason::Milestone(_)));
                assert_eq!(outcome.last_step(), simulation.step(), "{fragment}");
                assert_eq!(outcome.status == Status::Finished, is_finished, "{fragment}");
            }
            let measure_work = |trials| {
                TrialExecutor::default()
                    .run_batch(&experiment, &BatchRequest { point, trials }, || false)
                    .unwrap()
                    .unwrap()
                    .work
            };
            assert_eq!(measure_work(0..5) + measure_work(5..12), measure_work(0..12), "{fragment}");
        }
    }
}

#[test]
fn variations_parse_lists_and_ranges() {
    let expand_values = |vary: &str| {
        parse_experiment(&format!("protocol=random&graph=ring:6&vary={vary}")).unwrap().variations[0]
            .values
            .join(" ")
    };
    assert_eq!(expand_values("tmax=8..11"), "8 9 10 11");
    assert_eq!(expand_values("tmax=8..30:8, 1e3"), "8 16 24 1000");
    assert_eq!(expand_values("Δ=4..64x4"), "4 16 64");
    assert_eq!(expand_values("graph=regular:8,3,ring,gnp:9,0.5@2"), "regular:8,3 ring gnp:9,0.5@2");
    let sweep = parse_experiment("protocol=random&graph=ring:6&vary=p=0.05,1/30,1e-20").unwrap();
    assert_eq!(list_settings(&sweep, "inverse_p"), ["20", "30", "100000000000000000000"]);
}

#[test]
fn custom_protocol_parameter_takes_precedence_over_reserved_names() {
    for name in ["p", "size", "family", "delta"] {
        let source = format!("parameter {name} = 1\nvariable a in 0..1\nleader when a\ninteraction");
        let mut scenario = parse_experiment("graph=ring:6").unwrap().scenario;
        scenario.settings.set_protocol(ProtocolKind::from_source(&source).unwrap());
        let sweep = Experiment::new(scenario, &[("vary".to_owned(), format!("{name}=2,3"))].into()).unwrap();
        assert_eq!(list_settings(&sweep, name), ["2", "3"], "{name}");
    }
}

#[test]
fn families_are_generated_at_the_nearest_size() {
    let list_graphs = |fragment: &str| {
        let format_generator = |graph: &GraphSource| {
            if let GraphSource::Generated(generator) = graph {
                generator.to_string()
            } else {
                panic!("expected a generated graph")
            }
        };
        parse_experiment(fragment)
            .unwrap()
            .points
            .iter()
            .map(|point| format_generator(&point.graph))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(list_graphs("graph=grid:2x2&vary=n=16,32"), "grid:4x4 grid:6x5");
    assert_eq!(
        list_graphs("graph=ring:18&vary=graph=own,Star,hypercube,lollipop,tree:5"),
        "ring:18 star:18 hypercube:4 lollipop:10,8 tree:5"
    );
    assert_eq!(
        list_graphs("graph=ring:6&vary=graph=regular:8,4@7,barbell&compare=n=10"),
        "regular:10,4@7 barbell:5"
    );
    for (fragment, expected) in [
        ("gnp:30,0.5@2&vary=graph=own,gnp,joined-gnp", "gnp:30,0.5@2 gnp:30,0.5@2 joined-gnp:30,0.5@2"),
        ("regular:20,6&vary=graph=regular,ring&compare=n=8,10", "regular:8,6 ring:8 regular:10,6 ring:10"),
        ("grid:2x10&vary=graph=grid,torus", "grid:2x10 torus:2x10"),
        ("lollipop:3,9&vary=graph=lollipop", "lollipop:3,9"),
    ] {
        assert_eq!(list_graphs(&format!("graph={fragment}")), expected);
    }
}

#[test]
fn invalid_experiment_error_names_the_cause() {
    let cases = [
        ("vary=tmax", "is not like"),
        ("vary=tmax=9..8", "does not rise"),
        ("vary=tmax=0..8x2", "does not rise"),
        ("vary=tmax=1..1e30", "at most 1000 points"),
        ("vary=tmax=1..100&compare=seed=1..100", "at most 1000 points"),
        ("vary=tmax=0,1", "with tmax=0: tmax must be at least 1"),
        ("vary=tmax=1,000", "without them"),
        ("vary=tmax=4,4", "listed twice"),
        ("vary=tmax=4&compare=tmax=5", "varied twice"),
        ("vary=p=0.1", "no parameter p"),
        ("protocol=random&vary=p=0.3", "one over a whole number"),
        ("vary=tmx=4", "tmx"),
        ("vary=graph=blob", "not a graph family"),
        ("vary=n=1e9", "1,000,000"),
        ("trials=0", "at least one"),
        ("trials=1e6&vary=tmax=1..11", "at most 10,000,000"),
        ("measure=speed", "not one of convergence, holding"),
        ("direction=up", "not one of directed"),
        ("component=first", "neither largest"),
    ];
    for (fields, cause) in cases {
        let message = parse_experiment(&format!("graph=ring:6&{fields}")).unwrap_err().to_string();
        assert!(message.contains(cause), "{fields}: {message}");
    }
}

#[test]
fn experiment_round_trips_through_its_link() {
    let experiment =
        parse_experiment("graph=ring:6&vary=n=4..8:2&compare=graph=regular:8,3,ring;start=safe&max-steps=1e4&direction=directed&component=largest").unwrap();
    let fragment = Link::format_fragment(
        &experiment.scenario,
        &View { experiment: experiment.to_fields(), ..View::default() },
    );
    assert_eq!(parse_experiment(&fragment).unwrap(), experiment);
}

#[test]
fn direction_applies_to_every_graph() {
    let list_arc_counts = |arguments: &str| -> Vec<u64> {
        let result = run_json(&format!("sweep {arguments} --trials 2"));
        result["rows"].as_array().unwrap().iter().map(|row| row["arcs"].as_u64().unwrap()).collect()
    };
    assert_eq!(list_arc_counts("graph=grid:3x4 --directed --vary graph=own,grid:3x4,path"), [17, 17, 11]);
    assert_eq!(list_arc_counts("graph=ring:4 --directed --vary n=4,9"), [4, 9]);
    assert_eq!(list_arc_counts("graph=directed-ring:4 --vary graph=own,ring"), [4, 8]);
    assert_eq!(list_arc_counts("graph=path:4 --undirected --vary graph=own,directed-ring"), [6, 8]);
    // The page represents a directed graph as an explicit arc list, as this link does.
    let link = run_json("link graph=grid:3x4 --directed")["fragment"].as_str().unwrap().to_owned();
    assert_eq!(list_arc_counts(&format!("{link} --vary graph=own,grid:3x4,path")), [17, 17, 11]);
    assert_eq!(list_arc_counts(&format!("{link}&direction=unchanged --vary graph=own,path")), [17, 22]);
}

#[test]
fn table_shows_sizes_that_differ_and_arguments_that_were_not_given() {
    let list_leading_cells = |arguments: &str| -> Vec<String> {
        let text = run_text(&format!("sweep graph=ring:12 {arguments} --trials 2"));
        let take_cells = |line: &str| line.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
        text.lines().skip(1).take(4).map(take_cells).collect()
    };
    assert_eq!(
        list_leading_cells("--vary graph=ring,hypercube,regular"),
        ["graph n", "ring 12", "hypercube 16", "regular:12,3 12"]
    );
    assert_eq!(list_leading_cells("--vary graph=ring,path")[0], "graph mean");
}
