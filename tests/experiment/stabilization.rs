//! Trials of the stabilization time: against exact values, at sizes beyond any enumeration, and where there is none.

use tenure::checker::{CheckLimits, CheckOptions, run_check};
use tenure::experiment::{Experiment, Outcome, Status};
use tenure::scenario::Scenario;

use crate::command_line::{assert_refused, prepare_path, run_json};
use crate::common::{compute_mean_and_standard_error, parse_link_scenario};
use crate::{parse_experiment, run_trials};

fn measure_stabilization(scenario: Scenario, trial_count: u32) -> Vec<Outcome> {
    let fields = [("measure", "stabilization".to_owned()), ("trials", trial_count.to_string())];
    let fields = fields.map(|(key, value)| (key.to_owned(), value)).into();
    run_trials(&Experiment::new(scenario, &fields).unwrap(), 0)
}

#[track_caller]
fn assert_mean(scenario: Scenario, expected: f64) {
    let context = scenario.to_json();
    let outcomes = measure_stabilization(scenario, 4000);
    assert!(outcomes.iter().all(|outcome| outcome.status == Status::Finished), "{context}");
    let times: Vec<f64> = outcomes.iter().map(|outcome| outcome.steps as f64).collect();
    let (mean, error) = compute_mean_and_standard_error(&times);
    assert!((mean - expected).abs() < 4.0 * error && error < 0.02 * expected, "{mean} ± {error}: {context}");
}

#[test]
fn means_are_the_known_values() {
    let cases = [
        ("protocol=tokens&graph=complete:3", 4.375),
        ("protocol=tokens&graph=ring:6", 36.8435),
        ("protocol=leader-minion&graph=complete:5&top=3", 22.0223),
        ("protocol=exact-majority&graph=complete:5", 20.5),
        ("protocol=exact-majority&graph=ring:5", 23.8233),
    ];
    for (link, expected) in cases {
        assert_mean(parse_link_scenario(link), expected);
    }
}

/// In these a term begins before it is stable, and is stable before it is safe or after.
#[test]
fn means_are_those_of_the_check_where_they_differ_from_the_convergence_time() {
    let links = [
        "protocol=bullets&graph=directed-ring:5",
        "protocol=distance&graph=directed-ring:4&start=no-leader",
        "protocol=ranking&graph=complete:6",
        "protocol=id&graph=star:4&tmax=3&start=no-leader",
    ];
    let options = CheckOptions { from_start: true, ..CheckOptions::default() };
    for link in links {
        let scenario = parse_link_scenario(link);
        let start =
            run_check(&scenario, options, CheckLimits::COMMAND_LINE, &mut |_| {}).unwrap().start.unwrap();
        assert_ne!(start.stabilization, start.convergence, "{link}");
        assert_mean(scenario, start.stabilization.to_f64());
    }
}

/// From these starts the first term lasts for ever, and is safe at once.
#[test]
fn large_populations_stabilize_at_the_step_of_their_convergence() {
    tenure::cli::register_wasm_runtime();
    let links = [
        "protocol=tokens&graph=grid:10x10",
        "protocol=leader-minion&graph=complete:100",
        "protocol=walking-leader&graph=ring:60",
        "protocol=exact-majority&graph=regular:100,3",
        "protocol=epidemic&graph=grid:30x30",
    ];
    for link in links {
        let convergence = run_trials(&parse_experiment(&format!("{link}&trials=3")).unwrap(), 0);
        assert_eq!(measure_stabilization(parse_link_scenario(link), 3), convergence, "{link}");
    }
}

#[test]
fn ring_with_exponentially_many_stable_configurations_is_decided() {
    let link = "protocol=bullets&graph=directed-ring:30";
    let convergence = run_trials(&parse_experiment(&format!("{link}&trials=2")).unwrap(), 0);
    for (stable, safe) in measure_stabilization(parse_link_scenario(link), 2).into_iter().zip(convergence) {
        assert!(stable.status == Status::Finished && stable.steps > 0 && stable.steps <= safe.steps);
    }
}

#[test]
fn step_limit_censors_exactly_the_trials_that_need_longer() {
    let link = "protocol=bullets&graph=directed-ring:5&measure=stabilization&trials=200";
    let unlimited = run_trials(&parse_experiment(link).unwrap(), 0);
    let limited = run_trials(&parse_experiment(&format!("{link}&max-steps=30")).unwrap(), 0);
    assert!(limited.iter().any(|outcome| outcome.status == Status::Censored));
    for (limited, unlimited) in limited.into_iter().zip(unlimited) {
        let expected_status = if unlimited.steps > 30 { Status::Censored } else { Status::Finished };
        assert_eq!((limited.status, limited.steps), (expected_status, unlimited.steps.min(30)));
    }
}

#[test]
fn command_line_measures_it_or_says_why_it_cannot() {
    let sweep =
        run_json("sweep protocol=tokens&graph=ring:4 --measure stabilization --vary n=4,6 --trials 50");
    assert_eq!(sweep["measure"], "stabilization");
    for name in ["id", "random", "timer", "same-speed", "anonymous"] {
        assert_refused(
            &format!("trials protocol={name}&graph=ring:12 --measure stabilization"),
            "never stabilizes",
        );
    }
    assert_refused("trials protocol=phase-clock&graph=complete:5 --measure stabilization", "never converges");
    let path = prepare_path("stabilization-with-events.json");
    std::fs::write(
        &path,
        r#"{"protocol": "tokens", "graph": "ring:5", "events": [{"at": 9, "kind": "scramble"}]}"#,
    )
    .unwrap();
    assert_refused(&format!("trials {path} --measure stabilization"), "without events");
}

#[test]
fn undecided_term_is_an_error_and_not_a_number() {
    assert_refused(
        "trials protocol=ranking&graph=complete:80 --measure stabilization --trials 1",
        "cannot be decided",
    );
}
