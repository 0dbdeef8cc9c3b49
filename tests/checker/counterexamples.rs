//! The explanations of counterexamples, and runtime errors.

use serde_json::json;
use tenure::checker::{CheckError, Counterexample};
use tenure::scenario::Scenario;
use tenure::simulation::StopCondition;

use crate::common::{parse_json_scenario, parse_link_scenario};
use crate::support::{EVERY_START, FROM_START, check_scenario, create_scenario, try_check};

fn find_counterexample(scenario: &Scenario) -> Counterexample {
    check_scenario(scenario, EVERY_START).counterexample.unwrap()
}

#[test]
fn erratum_is_found_with_its_two_shielded_sinks() {
    let create_vee = |protocol: &str| {
        parse_json_scenario(&json!({
            "protocol": protocol,
            "graph": { "nodes": 3, "edges": [[1, 0], [1, 2]], "directed": true },
            "parameters": { "tmax": 3, "tvirus": 3, "tshld": 1, "inverse_p": 10 },
        }))
    };
    assert!(check_scenario(&create_vee("random"), EVERY_START).converges());

    let report = check_scenario(&create_vee("random-as-printed"), EVERY_START);
    assert_eq!(report.describe_convergence(), "16,384 of the 262,144 configurations never become safe.");
    let counterexample = report.counterexample.unwrap();
    assert_eq!(counterexample.blocking_agents, [0, 2]);
    assert_eq!(
        counterexample.sentences[1..],
        ["Agents 0 and 2 lead for ever.", "Agents 0 and 2 keep alive = 1, timerL = 3, timerS = 1."]
    );

    let mut simulation = report.witness.create_run().unwrap();
    simulation.advance(StopCondition::at_step(10_000), u64::MAX);
    assert_eq!(simulation.list_leaders(), [0, 2]);
}

#[test]
fn configuration_without_a_leader_names_all_agents() {
    let counterexample = find_counterexample(&parse_link_scenario("protocol=elimination&graph=complete:9"));
    assert_eq!(
        counterexample.sentences,
        [
            "No step changes this configuration.",
            "No agent ever leads.",
            "Agents 0, 1, 2, 3, 4, 5 and 3 others keep leader = 0."
        ]
    );
}

#[test]
fn moving_leaders_are_counted_and_not_called_permanent() {
    let source = "variable token in 0..1\nleader when token\nstart pair: token <- id < 2\n\
                  interaction\n let held = x.token\n x.token <- y.token\n y.token <- held";
    for graph in ["ring:4", "complete:4"] {
        let report =
            check_scenario(&create_scenario(source, &format!("graph={graph}&start=pair")), FROM_START);
        assert_eq!(report.start.unwrap().holding, None);
        assert_eq!(report.counterexample.unwrap().sentences[1..], ["There are always at least 2 leaders."]);
    }
}

#[test]
fn agents_that_violate_the_safe_condition_are_named() {
    let cases = [("all(mark = 0)", vec![2]), ("any(mark = 0) and distinct(mark)", vec![0, 1])];
    for (condition, expected_agents) in cases {
        let source = format!(
            "variable mark in 0..2\nleader when id = 0\nsafe when {condition}\n\
             interaction\n x.mark <- id(x) / 2"
        );
        let counterexample = find_counterexample(&create_scenario(&source, "graph=path:3"));
        assert_eq!(counterexample.blocking_agents, expected_agents);
        assert_eq!(
            counterexample.sentences[1],
            "There is always exactly one leader, but `safe when` never holds."
        );
    }
}

#[test]
fn runtime_error_has_a_scenario_that_fails_at_once() {
    let source = "variable wins in 0..2\nleader when wins = 0\ninteraction\n  x.wins <- x.wins + 1";
    for graph in ["graph=path:3", "graph=complete:3"] {
        for options in [EVERY_START, FROM_START] {
            let Err(CheckError::Runtime(failure)) = try_check(&create_scenario(source, graph), options)
            else {
                panic!("there is no runtime error with {graph}");
            };
            assert!(failure.message.contains("line 4, column 3: x.wins would be 3"), "{}", failure.message);
            assert!(failure.message.contains(&format!("x = agent {} (wins = 2)", failure.arc[0])));
            let mut simulation = failure.scenario.create_run().unwrap();
            simulation.advance(StopCondition::at_step(1), u64::MAX);
            assert_eq!(simulation.failure().unwrap().step, 0);
        }
    }
}

#[test]
fn error_under_an_impossible_oracle_value_is_not_reported() {
    let source = "variable boss in 0..1\nleader when boss\n\
                  interaction\n if Ω? != (x.boss or y.boss) then x.boss <- 2";
    assert!(try_check(&create_scenario(source, "graph=path:2"), EVERY_START).is_ok());
    let Err(CheckError::Runtime(failure)) = try_check(&create_scenario(source, "graph=path:3"), EVERY_START)
    else {
        panic!("a third agent can be the leader");
    };
    assert_eq!(failure.scenario.create_run().unwrap().list_leaders(), [2]);
}

#[test]
fn identifier_outside_the_domain_is_rejected_unless_the_check_is_from_a_start() {
    let source = "variable lid in identifiers\nleader when lid = id\ninteraction\n x.lid <- max_id + 5";
    let scenario = create_scenario(source, "graph=path:3");
    let message = try_check(&scenario, EVERY_START).unwrap_err().to_string();
    assert!(message.contains("an agent gets lid = 7"), "{message}");
    assert_eq!(check_scenario(&scenario, FROM_START).enumerated_count, 8);
}

#[test]
fn counterexample_of_a_condition_names_it_and_no_leader() {
    let cases = [
        ("safe when all(level = 2)", "`safe when` never holds."),
        ("correct when all(level = 2)", "`correct when` never holds."),
        (
            "correct when any(level >= 0)\nsafe when all(level = 2)",
            "`safe when` never holds while `correct when` does.",
        ),
        ("leader when level = 0\ncorrect when all(level = 2)", "`correct when` never holds."),
    ];
    for (declarations, expected_cause) in cases {
        let source = format!(
            "variable level in 0..2\n{declarations}\nstart ends-low: level <- degree\n\
             interaction\n if x.level = 0 then x.level <- 2"
        );
        let report = check_scenario(&create_scenario(&source, "graph=path:4&start=ends-low"), FROM_START);
        let counterexample = report.counterexample.unwrap();
        assert_eq!(counterexample.blocking_agents, [0, 3]);
        assert_eq!(counterexample.sentences[1..], [expected_cause, "Agents 0 and 3 keep level = 1."]);
    }
}
