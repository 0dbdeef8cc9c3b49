//! Coins, runtime errors, hash tables and scenarios, for sources that have no built-in equivalent.

use tenure::protocol::ProtocolKind;
use tenure::scenario::{Link, Scenario, View};
use tenure::simulation::{
    Event, EventKind, ReusableSimulation, SeekTarget, StopCondition, StopReason, Timeline,
};

use crate::common::collect_states;
use crate::fuzz::{Outcome, compare_with_interpreter};
use crate::{create_scenario, start_simulation};

/// A protocol whose variable leaves its range when one agent initiates four times in a row.
const COUNTER: &str =
    "parameter top = 3\nvariable c in 0..top\nleader when c = 0\ninteraction\n  y.c <- 0\n  x.c <- x.c + 1\n";

#[test]
fn coins_succeed_independently_with_their_declared_probabilities() {
    let source = "variable a in 0..1e9\nvariable b in 0..1e9\nvariable both in 0..1e9\nvariable rare in 0..1e9\n\
        leader when a = 0\ninteraction\nlet before = x.a\nwith probability 2/3: x.a <- x.a + 1\n\
        with probability 0.25: x.b <- x.b + 1, x.both <- x.both + x.a - before\n\
        with probability 1/10/N: x.rare <- x.rare + 1\nwith probability 1/10^36: x.rare <- 1e9";
    let step_count = 1e6;
    let mut simulation = start_simulation(source, "graph=ring:10");
    simulation.advance(StopCondition::at_step(step_count as u128), u64::MAX);
    for (variable, p) in [2.0 / 3.0, 0.25, 1.0 / 6.0, 0.01f64].into_iter().enumerate() {
        let success_count =
            collect_states(&simulation).iter().map(|state| state[variable]).sum::<i128>() as f64;
        assert!(
            (success_count - step_count * p).abs() < 4.0 * (step_count * p * (1.0 - p)).sqrt(),
            "{success_count} for p = {p}"
        );
    }
}

#[test]
fn runtime_error_stops_before_its_step_and_reports_line_and_states() {
    let mut scenario = create_scenario(Some(COUNTER), "graph=path:2");
    scenario.settings.events.push(Event { step: 0, kind: EventKind::Interact { arc: [1, 0], count: 4 } });
    let population = scenario.graph.clone().into_population().unwrap();
    let mut timeline = Timeline::new(&scenario.settings.to_simulation_config(&population).unwrap()).unwrap();
    let mut seek_to = |step| {
        timeline.start_seek(Some(SeekTarget::Step(step)));
        assert!(!timeline.continue_seek(u64::MAX));
        (timeline.simulation.step(), timeline.simulation.failure().map(|failure| failure.to_string()))
    };
    let expected_message = "the run stopped after step 3, at line 6, column 3: x.c would be 4, outside its range from 0 to 3, \
                when x = agent 1 (c = 3) interacts with y = agent 0 (c = 0)";
    for step in [10u128.pow(30), 4] {
        assert_eq!(seek_to(step), (3, Some(expected_message.to_owned())));
        assert_eq!(seek_to(2), (2, None));
    }
    assert_eq!(timeline.simulation.advance(StopCondition::at_step(9), u64::MAX), Some(StopReason::Failed));
    timeline.simulation.step_once();
    assert_eq!(timeline.simulation.step(), 3);
    assert_eq!(collect_states(&timeline.simulation), [[0], [3]]);
}

#[test]
fn distinct_stays_correct_when_its_table_fills() {
    // Each step creates new values, so the table fills and is rebuilt. They differ only in their high bits.
    let source = "variable stamp in 0..2^62\nleader when id = 0\nsafe when distinct(stamp) = 4 and any(stamp > 2^32 * 30000)\n\
        interaction\nx.stamp <- max(x.stamp, y.stamp) + 2^32\nwith probability 1/2: y.stamp <- x.stamp\nstart zeros: stamp <- 0";
    let scenario = create_scenario(Some(source), "graph=complete:6&start=zeros");
    assert_eq!(compare_with_interpreter(&scenario, 60_000, 5000), Outcome::ReachedSafe);
}

#[test]
fn simulations_that_share_a_module_are_independent() {
    let link = "protocol=ranking&graph=complete:30&start=random&seed=";
    let sequential = [1, 2].map(|seed| {
        let mut simulation = create_scenario(None, &format!("{link}{seed}")).create_run().unwrap();
        simulation.advance(StopCondition::at_step(40_000), u64::MAX);
        (simulation.compute_digest(), *simulation.terms())
    });
    let mut interleaved =
        [1, 2].map(|seed| create_scenario(None, &format!("{link}{seed}")).create_run().unwrap());
    for step in 1..=40 {
        for simulation in &mut interleaved {
            simulation.advance(StopCondition::at_step(1000 * step), u64::MAX);
        }
    }
    assert_eq!(interleaved.map(|simulation| (simulation.compute_digest(), *simulation.terms())), sequential);
}

#[test]
fn start_that_calls_random_is_resampled_for_each_seed() {
    let scenario = create_scenario(
        Some(&format!("{COUNTER}start some: c <- random(2, top)")),
        "graph=ring:40&start=some&top=4",
    );
    let population = scenario.graph.clone().into_population().unwrap();
    let get_config = || scenario.settings.to_simulation_config(&population).unwrap();
    let mut reusable = ReusableSimulation::new(&get_config()).unwrap();
    let [first, second] = [1, 2].map(|seed| {
        reusable.restart(seed).unwrap();
        collect_states(reusable.simulation_mut()).concat()
    });
    assert_ne!(first, second);
    assert_eq!(first.iter().min(), Some(&2));
    assert_eq!(first.iter().max(), Some(&4));
}

#[test]
fn source_round_trips_through_links_and_json_with_parameters_and_start() {
    let source = format!("protocol \"<b>&#é\"\n{COUNTER}start high-2: c <- top");
    let user_defined = create_scenario(Some(&source), "top=9&graph=ring:5&start=high-2");
    assert_eq!(Scenario::from_json(user_defined.to_json().as_bytes(), None).unwrap(), user_defined);
    let link = Link::parse(&format!("{}&top=7", Link::format_fragment(&user_defined, &View::default())));
    assert_eq!(link.settings.protocol, user_defined.settings.protocol);
    assert_eq!(link.errors, []);
    assert_eq!(
        collect_states(&Scenario { settings: link.settings, ..user_defined }.create_run().unwrap()),
        [[7]; 5]
    );

    let bundled = create_scenario(None, "s=5&graph=complete:4&protocol=timer");
    assert_eq!(
        Link::format_fragment(&bundled, &View::default()),
        "protocol=timer&graph=complete:4&s=5&start=all-leaders&seed=1"
    );
    // A value that the protocol would ignore is an error, and is removed by a change of protocol.
    assert!(Link::parse("protocol=timer&tmax=5").errors[0].1.message.contains("`tmax` is not a key"));
    let result =
        Scenario::from_json(br#"{"protocol": "timer", "graph": "ring:4", "parameters": {"tmax": 5}}"#, None);
    assert_eq!(result.unwrap_err().message, "`tmax` is not one of s");
    let mut settings = bundled.settings;
    settings.set_protocol(ProtocolKind::default());
    assert_eq!(settings.get_field("s"), None);
}

#[test]
fn link_key_that_is_also_a_parameter_is_rejected() {
    let source =
        "parameter speed = 3\nvariable v in 0..speed\nleader when v = 0\ninteraction\n  x.v <- y.v\n";
    let link =
        Link::parse_with_protocol("graph=ring:4&speed=5", Some(ProtocolKind::from_source(source).unwrap()));
    assert!(link.errors[0].1.message.contains("both a key of links and a parameter"));
    assert_eq!(link.view.speed, None);
    assert_eq!(link.settings.get_field("speed"), None);
}
