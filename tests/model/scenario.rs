//! Tests of scenario files, plain links, parameter resolution and initial configurations.

use proptest::prelude::*;
use tenure::number_format;
use tenure::protocol::{GraphMetrics, ParameterKey};
use tenure::scenario::{Link, Scenario, View};
use tenure::simulation::{Event, EventKind, Speed};

use crate::common::{collect_states, create_proptest_config, parse_link_scenario};
use crate::start_simulation;
use crate::strategies::{self, generate_small_parameters};

/// Builds the graph of `scenario` and returns its metrics.
fn compute_metrics(scenario: &Scenario) -> GraphMetrics {
    GraphMetrics::from_graph(&scenario.graph.clone().into_population().unwrap().graph)
}

/// Returns the resolved parameter values for the fragment `link`, in the protocol's order.
fn resolve_parameter_values(link: &str) -> Vec<u128> {
    let scenario = parse_link_scenario(link);
    scenario
        .settings
        .resolve_parameters(&compute_metrics(&scenario))
        .unwrap()
        .as_slice()
        .iter()
        .map(|parameter| parameter.value)
        .collect()
}

#[test]
fn default_parameters_derive_from_graph_and_overrides() {
    assert_eq!(resolve_parameter_values("graph=ring:12"), [12, 4, 384]);
    assert_eq!(resolve_parameter_values("protocol=random&graph=ring:12"), [12, 4, 384, 192, 9216, 5_308_416]);
    assert_eq!(
        resolve_parameter_values("protocol=random&graph=ring:12&tmax=41"),
        [12, 4, 41, 20, 984, 566_784]
    );
    assert_eq!(
        resolve_parameter_values("protocol=random&graph=ring:12&N=2&Delta=1&tshld=5"),
        [2, 1, 16, 8, 5, 80]
    );
    assert!(
        resolve_parameter_values("protocol=random&graph=star:1000000")[ParameterKey::Tshld as usize]
            > 1 << 64
    );
}

#[test]
fn parameter_above_the_limit_is_rejected_by_name() {
    let error = parse_link_scenario("protocol=random&graph=ring:12&N=1e12").create_run().err().unwrap();
    assert_eq!(error.key.as_deref(), Some("inverse_p"));
    assert!(error.message.contains("10^36"));
}

#[test]
fn unmet_assumptions_show_both_values() {
    let list_unmet_assumptions = |link, diameter_bounds: [u32; 2]| {
        let scenario = parse_link_scenario(link);
        let metrics = GraphMetrics { diameter_bounds: diameter_bounds.into(), ..compute_metrics(&scenario) };
        let parameters = scenario.settings.resolve_parameters(&metrics).unwrap();
        let assumptions = scenario.settings.protocol.check_assumptions(&parameters, &metrics);
        assumptions
            .into_iter()
            .filter(|assumption| assumption.holds != Some(true))
            .map(|assumption| (assumption.values, assumption.holds))
            .collect::<Vec<_>>()
    };
    assert_eq!(list_unmet_assumptions("graph=ring:12", [6, 6]), []);
    assert_eq!(
        list_unmet_assumptions("protocol=random&graph=ring:8", [4, 4]),
        [("256 < 293".to_owned(), Some(false))]
    );
    assert_eq!(list_unmet_assumptions("graph=ring:12&N=11", [6, 6]), [("11 < 12".to_owned(), Some(false))]);
    assert_eq!(
        list_unmet_assumptions("graph=ring:12&tmax=200", [5, 10]),
        [("200 against 160 to 320".to_owned(), None)]
    );
    assert!(list_unmet_assumptions("graph=directed-ring:12", [6, 6])[0].0.contains("undirected graphs only"));
}

#[test]
fn named_starts_set_expected_states() {
    let collect_initial_states = |protocol: &str, start: &str| {
        let graph = r#"{"nodes": 3, "edges": [[0, 1], [1, 2]], "ids": [7, 4, 9]}"#;
        let text = format!(r#"{{"protocol": "{protocol}", "graph": {graph}, "start": "{start}"}}"#);
        Scenario::from_json(text.as_bytes(), None)
            .unwrap()
            .create_run()
            .map(|simulation| collect_states(&simulation))
    };
    for (name, lids) in
        [("all-leaders", [7, 4, 9]), ("no-leader", [10; 3]), ("false-id", [3; 3]), ("safe", [4; 3])]
    {
        assert_eq!(collect_initial_states("id", name).unwrap(), lids.map(|lid| [lid, 96]));
    }
    for (name, alive) in [("all-leaders", [1; 3]), ("no-leader", [0; 3]), ("safe", [0, 1, 0])] {
        assert_eq!(collect_initial_states("random", name).unwrap(), alive.map(|alive| [alive, 96, 0, 0]));
    }
    assert_eq!(collect_initial_states("random", "false-id").unwrap_err().key.as_deref(), Some("start"));
}

#[test]
fn random_start_covers_each_variable_range() {
    let compute_ranges = |link: &str| {
        let samples: Vec<_> = (0..200)
            .flat_map(|seed| collect_states(&start_simulation(&format!("{link}&start=random&seed={seed}"))))
            .collect();
        let compute_range = |variable: usize| {
            let values = samples.iter().map(|state| state[variable]);
            [values.clone().min().unwrap(), values.max().unwrap()]
        };
        (0..samples[0].len()).map(compute_range).collect::<Vec<_>>()
    };
    assert_eq!(compute_ranges("graph=ring:5&tmax=9"), [[-5, 9], [0, 9]]);
    assert_eq!(
        compute_ranges("protocol=random&graph=ring:5&tmax=9&tshld=6"),
        [[0, 1], [0, 9], [0, 4], [0, 6]]
    );
}

#[test]
fn plain_link_round_trips_with_its_view() {
    let fragment =
        "protocol=random&graph=gnp:9,0.5@3&N=12&tmax=40&start=safe&seed=7&at=5&speed=max&skip=off&embed=1";
    let link = Link::parse(&format!("https://example.org/tenure/#{}", fragment.replace(':', "%3A")));
    assert_eq!(
        link.view,
        View { at: Some(5), speed: Some(Speed::Max), skip: false, embed: true, ..View::default() }
    );
    assert_eq!(
        Link::format_fragment(&Scenario { graph: link.graph.unwrap(), settings: link.settings }, &link.view),
        fragment
    );
}

#[test]
fn invalid_link_value_does_not_affect_other_keys() {
    let link = Link::parse("graph=ring:9&tmax=many&seed=4&tmxa=3&N=1&seed=5");
    assert_eq!(link.graph, Link::parse("graph=ring:9").graph);
    assert_eq!(link.settings.seed, 4);
    let keys: Vec<_> = link.errors.iter().map(|(_, error)| error.key.as_deref()).collect();
    assert_eq!(keys, [Some("tmax"), None, Some("N"), Some("seed")]);
    assert!(link.errors[1].1.message.contains("tmxa"));
}

#[test]
fn invalid_scenario_file_error_names_the_cause() {
    for (text, cause) in [
        ("", "not understood"),
        ("[1]", "JSON object"),
        ("{}", "graph"),
        (r#"{"version": 3, "graph": "ring:5", "new": 1}"#, "newer"),
        (r#"{"graph": "ring:5", "sead": 1}"#, "sead"),
        (r#"{"graph": "ring:5", "parameters": {"tmin": 1}}"#, "tmin"),
        (r#"{"graph": "ring:5", "parameters": {"tmax": 1.5}}"#, "tmax"),
        (r#"{"graph": "ring:5", "parameters": {"tmax": 1e37}}"#, "10^36"),
        (r#"{"graph": {"nodes": 1e12, "edges": []}}"#, "1,000,000"),
        (r#"{"graph": {"nodes": 2, "edges": [[0, 2]]}}"#, "[0, 2]"),
        (r#"{"graph": {"nodes": 3, "edges": [[0, 1]]}}"#, "disconnected"),
        (r#"{"graph": {"nodes": 2, "edges": [[0, 1]], "ids": [3, 3]}}"#, "must differ"),
        (r#"{"graph": "ring:2", "start": [{"lid": 0, "timer": 1}]}"#, "1 states for 2"),
        (
            r#"{"graph": "ring:2", "start": [{"lid": 0, "timer": 1}, {"lid": 0, "timer": 99}]}"#,
            "timer of agent 1",
        ),
        (r#"{"graph": "ring:2", "start": [{"lid": 0}, {"lid": 0}]}"#, "lid, timer"),
    ] {
        let outcome = Scenario::from_json(text.as_bytes(), None).and_then(|scenario| scenario.create_run());
        let message = outcome.err().expect(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn counts_are_parsed_exactly_or_rejected() {
    for (text, value) in
        [("40", 40), ("1e9", 1_000_000_000), ("2.5e3", 2500), ("41,200", 41_200), ("10^36", 10u128.pow(36))]
    {
        assert_eq!(number_format::parse_count(text), Ok(value));
    }
    assert_eq!(
        number_format::parse_count("123456789012345678901234567890"),
        Ok(123456789012345678901234567890)
    );
    for text in ["", "-1", "1.5", "1,5", "1.000", "1e-1", "1e37", "1e999999999", "0x10"] {
        assert!(number_format::parse_count(text).is_err(), "{text}");
    }
}

#[test]
fn duration_uses_largest_unit_with_count_of_at_least_two() {
    assert_eq!(
        [0.2, 119.0, 170.0, 1e5, 1e9].map(number_format::format_duration),
        ["200 milliseconds", "120 seconds", "3 minutes", "28 hours", "32 years"]
    );
}

#[test]
fn only_version_1_migrates_gnp() {
    let read_graph = |version: &str| {
        let text = format!(r#"{{{version} "graph": "gnp:9,0.1@3"}}"#);
        Scenario::from_json(text.as_bytes(), None).unwrap().graph
    };
    let joined = parse_link_scenario("graph=joined-gnp:9,0.1@3");
    let plain = parse_link_scenario("graph=gnp:9,0.1@3");
    assert_eq!(read_graph(r#""version": 1,"#), joined.graph);
    assert_eq!(parse_link_scenario("graph=gnp:9,0.1@3&version=1"), joined);
    assert_eq!(read_graph(r#""version": 2,"#), plain.graph);
    assert_eq!(read_graph(""), plain.graph);
    assert_eq!(Scenario::from_json(plain.to_json().as_bytes(), None).unwrap(), plain);
    assert!(plain.create_run().err().unwrap().message.contains("joined-gnp:9,0.1@3"));
}

#[test]
fn demonstration_is_removed_and_later_edits_are_kept() {
    let create_crash = |step, agent| Event { step, kind: EventKind::Crash(agent) };
    let forced = vec![Event { step: 0, kind: EventKind::Interact { arc: [1, 2], count: 9 } }];
    let mut original = parse_link_scenario("graph=ring:6&start=random");
    original.settings.events = vec![create_crash(50, 1)];
    // A second demonstration replaces the first.
    let settings =
        original.settings.with_demonstration(vec![create_crash(1, 4)]).with_demonstration(forced.clone());
    assert_eq!(settings.get_field("start").unwrap().as_str(), "safe");
    assert_eq!(settings.events, forced);

    let demonstration = Scenario { graph: original.graph.clone(), settings };
    assert_eq!(parse_link_scenario(&Link::format_fragment(&demonstration, &View::default())), demonstration);
    assert_eq!(demonstration.settings.without_demonstration(), original.settings);

    let mut edited = demonstration.settings.clone();
    edited.events.push(create_crash(20, 3));
    edited.set_field("start", "safe").unwrap();
    let restored = edited.without_demonstration();
    assert_eq!(restored.events, [create_crash(20, 3), create_crash(50, 1)]);
    assert_eq!(restored.get_field("start").unwrap(), "safe");

    // The page drops all events when the graph changes. The events that the demonstration replaced are then not restored.
    edited.events = vec![create_crash(7, 2)];
    assert!(!edited.has_demonstration());
    assert_eq!(edited.without_demonstration().events, [create_crash(7, 2)]);
}

proptest! {
    #![proptest_config(create_proptest_config(100))]

    #[test]
    fn scenario_round_trips_through_utf8_and_utf16_json(
        scenario in strategies::generate_scenario(9, generate_small_parameters()),
    ) {
        let text = scenario.to_json();
        prop_assert_eq!(&Scenario::from_json(text.as_bytes(), None).unwrap(), &scenario);
        let utf16: Vec<u8> = format!("\u{feff}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
        prop_assert_eq!(Scenario::from_json(&utf16, None).unwrap(), scenario);
    }
}
