//! Compares transitions and mean times with the values of an independent implementation in `tests/reference`.

use serde_json::{Value, json};
use tenure::simulation::{Milestone, StopCondition};

use crate::common::{collect_states, compute_mean_and_standard_error, parse_json_lines, parse_json_scenario};

#[test]
fn every_reference_transition_matches() {
    let mut checked_count = 0;
    for row in parse_json_lines(include_str!("../reference/transitions.jsonl")) {
        let create_pair_scenario = |start: Value| {
            let graph =
                json!({"nodes": 2, "edges": [[0, 1]], "directed": row["directed"], "ids": row["ids"]});
            parse_json_scenario(
                &json!({"protocol": row["protocol"], "graph": graph, "parameters": row["parameters"], "start": start}),
            )
        };
        let before = create_pair_scenario(json!([row["x"], row["y"]]));
        let population = before.graph.clone().into_population().unwrap();
        let mut engine = before.settings.to_simulation_config(&population).unwrap().create_engine().unwrap();
        engine.interact([0, 1], (0..2).map(|index| u32::from(row["coins"][index] == true) << index).sum());
        for (agent, expected) in
            (0..).zip(collect_states(&create_pair_scenario(row["after"].clone()).create_run().unwrap()))
        {
            let mut values = vec![0; expected.len()];
            engine.read_values(agent, &mut values);
            assert_eq!(values, expected, "{row}");
        }
        checked_count += 1;
    }
    assert_eq!(checked_count, 1000);
}

#[test]
fn means_are_within_four_standard_errors_of_the_exact_values() {
    let mut checked_count = 0;
    for row in parse_json_lines(include_str!("../reference/expected-times.jsonl")) {
        let Some(exact) = row["expected_steps"].as_f64().filter(|&steps| steps < 1e6) else { continue };
        let milestone = if row["measure"] == "holding" { Milestone::SafeTermEnded } else { Milestone::Safe };
        let mut scenario = parse_json_scenario(&row["scenario"]);
        let trial_count = (2e8 / exact).min(2e4) as u64;
        let mut measure_time = |seed| {
            scenario.settings.seed = seed;
            let mut simulation = scenario.create_run().unwrap();
            simulation.advance(StopCondition::at_milestone(milestone), u64::MAX);
            simulation.step() as f64
        };
        let times: Vec<f64> = (1..=trial_count).map(&mut measure_time).collect();
        let (mean, error) = compute_mean_and_standard_error(&times);
        println!(
            "{}: {mean:.2} against {exact}, {:+.2} standard errors",
            row["name"],
            (mean - exact) / error
        );
        assert!((mean - exact).abs() <= 4.0 * error, "{}: {mean} ± {error} against {exact}", row["name"]);
        assert!(error < 0.04 * exact, "{}: too few trials to detect a bias", row["name"]);
        checked_count += 1;
    }
    assert_eq!(checked_count, 21);
}
