//! Compares the table loop with the interpreter: state for state, and in every event at its exact step.

use tenure::rng::{SeededRng, Stream};
use tenure::scenario::Scenario;
use tenure::simulation::{
    Event, EventKind, ExecutionMode, Milestone, Observation, SeekTarget, Simulation, SimulationConfig,
    StopCondition, Timeline,
};

use crate::common::collect_states;
use crate::create_scenario;
use crate::fuzz::list_seeds;
use crate::generator::ProtocolGenerator;

const MAJORITY: &str = include_str!("../../src/protocol/library/majority.protocol");
const EVERYTHING: Observation = Observation { watched_predicates: u32::MAX, records_plots: true };

/// Returns the run of `scenario` in `mode`, or `None` if its program is rejected.
fn start_in_mode(scenario: &Scenario, mode: ExecutionMode) -> Option<Simulation> {
    let population = scenario.graph.clone().into_population().unwrap();
    let mut simulation = scenario.settings.create_observed_run(&population, EVERYTHING).ok()?;
    simulation.set_skipping(false);
    simulation.set_execution_mode(mode);
    Some(simulation)
}

/// Returns everything that a simulation reports. Plots may be NaN, so the history is compared as text.
fn observe_run(simulation: &Simulation) -> impl PartialEq + std::fmt::Debug + use<> {
    let engine = simulation.engine();
    (
        simulation.step(),
        collect_states(simulation),
        engine.leader_status(),
        engine.list_leaders(),
        engine.evaluate_predicates(),
        engine.compute_styles(None),
        *simulation.terms(),
        simulation.failure(),
        simulation.log().copied().collect::<Vec<_>>(),
        format!("{:?}", simulation.downsample_history(200, true)),
    )
}

/// Compares `scenario` in `mode` with the interpreter at each of `stops`. Returns at how many it was tabulated.
fn compare_at_stops(scenario: &Scenario, mode: ExecutionMode, stops: &[StopCondition]) -> usize {
    let Some(mut expected) = start_in_mode(scenario, ExecutionMode::Interpreted) else { return 0 };
    let mut actual = start_in_mode(scenario, mode).unwrap();
    let mut tabulated_count = 0;
    for &stop in stops {
        assert_eq!(actual.advance(stop, u64::MAX), expected.advance(stop, u64::MAX));
        assert!(observe_run(&actual) == observe_run(&expected), "{stop:?} of {}", scenario.to_json());
        tabulated_count += usize::from(actual.engine().is_tabulated());
    }
    tabulated_count
}

fn create_faults(crash_step: u128, scramble_step: u128) -> Vec<Event> {
    vec![
        Event { step: crash_step, kind: EventKind::Crash(1) },
        Event { step: scramble_step, kind: EventKind::Scramble(Some(vec![0, 1, 2])) },
    ]
}

#[test]
fn generated_programs_agree_with_the_interpreter() {
    let mut tabulated_count = 0;
    for seed in list_seeds(300) {
        let mut source = ProtocolGenerator::generate_protocol(SeededRng::new(seed, Stream::Graph), true);
        for (identifier, replacement) in [
            ("id = max_id", "v0 = 0"),
            ("is_id", "0 < abs"),
            ("min_id", "2"),
            ("max_id", "3"),
            ("id(x)", "x.v0"),
            ("y.id", "y.v0"),
            ("id", "v0"),
        ] {
            source = source.replace(identifier, replacement);
        }
        let graph = ["complete:70", "ring:5", "star:30"][seed as usize % 3];
        let mut scenario =
            create_scenario(Some(&source), &format!("graph={graph}&N=70&start=random&seed={seed}"));
        scenario.settings.events = create_faults(100, 300);
        let stops = [1, 99, 200, 600].map(StopCondition::at_step);
        tabulated_count += compare_at_stops(&scenario, ExecutionMode::Tabulated, &stops).min(1);
    }
    assert!(tabulated_count > 80, "only {tabulated_count} generated programs were tabulated");
}

#[test]
fn predicates_change_at_their_exact_steps() {
    for condition in [
        "count(opinion = U) >= 100",
        "count(opinion = A) > count(opinion = B)",
        "not (3 * count(opinion = A) - count(opinion = B) < n / 2)",
        "abs(count(opinion = A) - count(opinion = B)) > 90 and any(opinion = U)",
        "count(opinion = U) / 40 = 1 or min(count(opinion = A), count(opinion = B)) <= 17",
        "count(opinion = A) * count(opinion = B) != 0",
        "distinct(opinion) < 3",
    ] {
        let source = MAJORITY
            .replace("predicate a_wins when all(opinion = A)", &format!("predicate p when {condition}"));
        let scenario = create_scenario(Some(&source), "graph=complete:400");
        let stops = [StopCondition { step: 8000, milestone: Some(Milestone::PredicateChanged(0)) }; 4];
        assert_eq!(compare_at_stops(&scenario, ExecutionMode::Tabulated, &stops), 4, "{condition}");
    }
}

#[test]
fn large_populations_are_tabulated_and_converge_at_the_same_step() {
    for fragment in [
        "protocol=majority&graph=complete:2000",
        "protocol=epidemic&graph=regular:1000,4",
        "protocol=exact-majority&graph=complete:1000",
        "protocol=elimination&graph=complete:1000",
        "protocol=oracle&graph=complete:1000&start=no-leader",
    ] {
        let stops =
            [StopCondition::at_step(2000), StopCondition { step: 50_000, milestone: Some(Milestone::Safe) }];
        let scenario = create_scenario(None, fragment);
        assert!(compare_at_stops(&scenario, ExecutionMode::Automatic, &stops) > 0, "{fragment}");
    }
}

#[test]
fn frequent_evaluations_move_the_run_to_compiled_code() {
    let source = "variable a in 0..1\npredicate even when count(a) mod 2 = 0\ninteraction\nx.a <- 1 - x.a";
    let scenario = create_scenario(Some(source), "graph=complete:1000");
    assert_eq!(
        compare_at_stops(&scenario, ExecutionMode::Automatic, &[10, 5000].map(StopCondition::at_step)),
        1
    );
}

#[test]
fn backward_seeks_over_faults_restore_the_earlier_states() {
    let mut scenario = create_scenario(None, "protocol=majority&graph=complete:20000");
    scenario.settings.events = create_faults(50_000, 60_000);
    let population = scenario.graph.clone().into_population().unwrap();
    let config = scenario.settings.to_simulation_config(&population).unwrap();
    let mut timeline = Timeline::new(&SimulationConfig { observation: EVERYTHING, ..config }).unwrap();
    for step in [1_000_000, 40_000, 55_000, 0, 900_000] {
        timeline.start_seek(Some(SeekTarget::Step(step)));
        while timeline.continue_seek(100_000) {}
        let mut expected = start_in_mode(&scenario, ExecutionMode::Compiled).unwrap();
        expected.advance(StopCondition::at_step(step), u64::MAX);
        assert_eq!(timeline.simulation.compute_digest(), expected.compute_digest(), "{step}");
        assert_eq!(timeline.simulation.terms(), expected.terms(), "{step}");
        assert_eq!(timeline.simulation.engine().is_tabulated(), step != 55_000, "{step}");
    }
}

#[test]
fn periodic_and_other_starts_give_each_agent_its_own_state() {
    type ComputeState = fn(i128) -> i128;
    let cases: [(&str, ComputeState); 4] = [
        ("id mod 5 mod 2", |id| id % 5 % 2),
        ("id mod 2 + id mod 3", |id| id % 2 + id % 3),
        ("id mod 2 + (id = 999)", |id| id % 2 + i128::from(id == 999)),
        ("(degree > 1)", |id| (id == 0).into()),
    ];
    for (expression, compute_expected) in cases {
        let source = format!("variable a in 0..3\ninteraction\nx.a <- y.a\nstart s: a <- {expression}");
        let simulation = crate::start_simulation(&source, "graph=star:1000");
        assert!(simulation.engine().is_tabulated());
        assert!(
            collect_states(&simulation).concat().into_iter().eq((0..1000).map(compute_expected)),
            "{expression}"
        );
    }
}
