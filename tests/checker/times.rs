//! Expected times against reference values, closed forms and trials.

use serde_json::Value;
use tenure::checker::{CheckLimits, CheckOptions, Phase, Time, run_check};
use tenure::experiment::{Measure, Summary, TrialRunner};

use crate::common::{parse_json_lines, parse_json_scenario, parse_link_scenario};
use crate::support::{EVERY_START, FROM_START, assert_time, check_scenario, create_scenario};

/// These take seconds each. `scripts/bench check` verifies them.
const SLOW_CASES: [&str; 3] = ["id-complete4-tmax192", "id-ring5-tmax40", "random-path3-rare-own-virus"];

fn read_time(value: &Value) -> f64 {
    if value == "infinite" { f64::INFINITY } else { value.as_f64().unwrap() }
}

#[test]
fn extremes_match_the_reference_values() {
    let files = [include_str!("../reference/checks.jsonl"), include_str!("../reference/large-checks.jsonl")];
    for row in files.into_iter().flat_map(parse_json_lines) {
        let name = row["name"].as_str().unwrap();
        let report = check_scenario(&parse_json_scenario(&row["scenario"]), EVERY_START);
        assert_eq!(report.configuration_count.to_exact_count(), row["configurations"].as_u64(), "{name}");
        assert_eq!(report.converges(), row["converges"], "{name}");
        assert_time(report.worst_convergence, read_time(&row["worst_convergence"]), 1e-6, name);
        assert_time(report.least_holding, read_time(&row["least_holding"]), 1e-6, name);
    }
}

#[test]
fn times_of_a_start_match_the_reference_values() {
    for row in parse_json_lines(include_str!("../reference/expected-times.jsonl")) {
        let name = row["name"].as_str().unwrap();
        if !SLOW_CASES.contains(&name) {
            let start = check_scenario(&parse_json_scenario(&row["scenario"]), FROM_START).start.unwrap();
            let time = if row["measure"] == "holding" { start.holding.unwrap() } else { start.convergence };
            assert_time(time, read_time(&row["expected_steps"]), 1e-8, name);
        }
    }
}

#[test]
fn holding_time_beyond_f64_has_its_closed_form() {
    for tmax in [820, 830, 1020, 1030, 20_000] {
        let scenario = parse_link_scenario(&format!("graph=path:3&tmax={tmax}&start=safe"));
        let Some(Time::Finite(steps)) = check_scenario(&scenario, FROM_START).start.unwrap().holding else {
            panic!("the holding time is not finite at tmax = {tmax}");
        };
        // It is 2^(tmax + 1) − 2.
        assert!((steps.log10() - f64::from(tmax + 1) * 2f64.log10()).abs() < 1e-9, "{tmax}: {steps}");
    }
}

#[test]
fn elimination_on_a_large_complete_graph_takes_its_closed_form() {
    let report = check_scenario(&parse_link_scenario("protocol=elimination&graph=complete:300"), FROM_START);
    let start = report.start.unwrap();
    assert_time(start.convergence, 299.0 * 299.0, 1e-12, "convergence");
    assert_time(start.stabilization, 299.0 * 299.0, 1e-12, "stabilization");
    assert_eq!(start.holding, Some(Time::Infinite));
    assert_eq!(report.enumerated_count, 300);
    assert!((report.configuration_count.log10() - 300.0 * 2f64.log10()).abs() < 1e-9);
}

#[test]
fn symmetry_changes_no_result() {
    // A protocol that reads an identifier is checked without symmetry.
    for (name, fragment) in [("timer", "graph=complete:4&s=5"), ("ranking", "graph=complete:5&states=4")] {
        let symmetric_scenario = parse_link_scenario(&format!("protocol={name}&{fragment}"));
        let source = &symmetric_scenario.settings.protocol.definition().source;
        let source = source.replace("\ninteraction\n", "\ninteraction\nlet unused = id(x)\n");
        let symmetric = check_scenario(&symmetric_scenario, EVERY_START);
        let plain = check_scenario(&create_scenario(&source, fragment), EVERY_START);
        assert!(symmetric.uses_symmetry && !plain.uses_symmetry);
        assert_eq!(symmetric.never_safe_count, plain.never_safe_count);
        assert_time(symmetric.worst_convergence, plain.worst_convergence.to_f64(), 1e-9, name);
        assert_time(symmetric.least_holding, plain.least_holding.to_f64(), 1e-9, name);
    }
}

#[test]
fn handover_between_symmetric_agents_ends_a_term() {
    let source = "variable token in 0..1\nleader when token\n\
                  interaction\n if x.token and not y.token then x.token <- 0, y.token <- 1";
    let report = check_scenario(&create_scenario(source, "graph=complete:6&start=safe"), FROM_START);
    assert_eq!(report.enumerated_count, 1);
    assert_time(report.least_holding, 6.0, 1e-12, "the leader initiates one step in six");
    assert!(!report.stabilizes());
}

#[test]
fn rare_coin_keeps_its_precision() {
    let source = "variable boss in 0..1\nleader when boss\n\
                  interaction\n if x.boss and y.boss then\n with probability 1/10^36: y.boss <- 0\n end";
    let start = check_scenario(&create_scenario(source, "graph=complete:10"), FROM_START).start.unwrap();
    assert_time(start.convergence, 81e36, 1e-12, "elimination, slowed by the coin");
}

#[test]
fn witnesses_have_the_reported_times_in_the_check_and_in_trials() {
    for link in ["graph=path:3&tmax=5", "protocol=timer&graph=complete:4&s=4"] {
        let report = check_scenario(&parse_link_scenario(link), EVERY_START);
        let weakest = report.weakest_safe.unwrap();
        let worst_start = check_scenario(&report.witness, FROM_START).start.unwrap();
        let weakest_start = check_scenario(&weakest, FROM_START).start.unwrap();
        assert_time(worst_start.convergence, report.worst_convergence.to_f64(), 1e-9, link);
        assert_time(weakest_start.holding.unwrap(), report.least_holding.to_f64(), 1e-9, link);

        let cases = [
            (&report.witness, Measure::Convergence, report.worst_convergence),
            (&report.witness, Measure::Holding, worst_start.holding.unwrap()),
            (&weakest, Measure::Holding, report.least_holding),
        ];
        for (scenario, measure, time) in cases {
            let mut runner = TrialRunner::new(scenario, measure.clone(), None).unwrap();
            let run_trial = |index| {
                runner.begin_trial(index).unwrap();
                std::iter::repeat_with(|| runner.advance().unwrap()).flatten().next().unwrap()
            };
            let outcomes: Vec<_> = (0..10_000).map(run_trial).collect();
            assert_time(time, Summary::from_slice(&measure, &outcomes).mean.unwrap(), 0.05, link);
        }
    }
}

#[test]
fn false_identifiers_widen_the_domain_and_lengthen_the_worst_start() {
    let scenario = parse_link_scenario("graph=path:3&tmax=4");
    let reports = [0, 1, 3]
        .map(|false_id_count| check_scenario(&scenario, CheckOptions { false_id_count, ..EVERY_START }));
    let counts = reports.each_ref().map(|report| report.configuration_count.to_exact_count().unwrap());
    assert_eq!(counts, [20u64.pow(3), 25u64.pow(3), 35u64.pow(3)]);
    assert!(reports[0].worst_convergence < reports[1].worst_convergence);
    assert!(reports[1].worst_convergence <= reports[2].worst_convergence);
}

#[test]
fn progress_passes_through_the_phases_in_order() {
    let mut reports = Vec::new();
    let scenario = parse_link_scenario("graph=star:4&tmax=3");
    run_check(&scenario, EVERY_START, CheckLimits::PAGE, &mut |progress| reports.push(progress)).unwrap();
    assert!(reports.iter().map(|progress| progress.fraction.unwrap()).is_sorted());
    assert!(reports.iter().any(|progress| progress.count > 0));
    reports.dedup_by_key(|progress| progress.phase);
    assert_eq!(
        reports.iter().map(|progress| progress.phase).collect::<Vec<_>>(),
        [Phase::Tabulating, Phase::Classifying, Phase::Convergence, Phase::Holding, Phase::Stabilization]
    );
}
