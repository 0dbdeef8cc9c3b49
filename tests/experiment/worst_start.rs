//! The search for the worst start: against exact worst times, against known slow starts, and on stuck protocols.

use serde_json::{Value, json};
use tenure::checker::{CheckLimits, CheckOptions, run_check};
use tenure::experiment::{StartResult, StuckReason, Summary, WorstStartReport, WorstStartSearch};
use tenure::scenario::Scenario;
use tenure::simulation::{Milestone, StopCondition, StopReason};

use crate::command_line::{assert_refused, run_json, run_text};
use crate::common::{parse_json_lines, parse_json_scenario, parse_link_scenario};

/// A hundredth of the default.
const SMALL_BUDGET: u64 = 10_000_000;

fn run_search(scenario: &Scenario, budget: u64) -> WorstStartReport {
    WorstStartSearch::new(scenario, budget).unwrap().advance(u64::MAX).unwrap()
}

fn unwrap_summary(report: &WorstStartReport) -> &Summary {
    match &report.result {
        StartResult::Measured { summary, .. } => summary,
        other => panic!("the start was not measured: {other:?}"),
    }
}

fn create_text_scenario(source: &str, graph: &str) -> Scenario {
    parse_json_scenario(&json!({ "protocol": { "source": source }, "graph": graph }))
}

#[test]
fn search_reaches_nine_tenths_of_each_exact_worst_time() {
    for case in parse_json_lines(include_str!("../reference/checks.jsonl")) {
        let report = run_search(&parse_json_scenario(&case["scenario"]), SMALL_BUDGET);
        let name = &case["name"];
        match case["worst_convergence"].as_f64() {
            Some(exact) => {
                let ratio = unwrap_summary(&report).mean.unwrap() / exact;
                assert!((0.9..1.05).contains(&ratio), "{name}: {ratio}");
            }
            None => assert!(matches!(report.result, StartResult::ProvedStuck(_)), "{name}"),
        }
    }
}

#[test]
fn search_reaches_nine_tenths_of_the_checked_worst_time_of_other_texts() {
    let walking_leader = "variable leader in 0..1\nleader when leader = 1\n\
        interaction\n  if not Ω? then x.leader <- 1 else if x.leader then x.leader <- 0, y.leader <- 1\n";
    let voter = "variable bit in 0..1\nvariable opinion in 0..1\nleader when id = min_id\n\
        safe when all(opinion = 0) or all(opinion = 1)\n\
        interaction\n  if x.bit != y.bit then y.opinion <- x.opinion\n  x.bit <- 1 - x.bit\n";
    let scenarios = [
        create_text_scenario(walking_leader, "lollipop:4,4"),
        create_text_scenario(voter, "path:6"),
        parse_link_scenario("protocol=ranking&graph=complete:8"),
        parse_link_scenario("protocol=timer&graph=complete:4&s=6"),
        parse_link_scenario("graph=directed-ring:3&tmax=5"),
    ];
    for scenario in scenarios {
        let checked = run_check(&scenario, CheckOptions::default(), CheckLimits::COMMAND_LINE, &mut |_| {});
        let mean = unwrap_summary(&run_search(&scenario, 5 * SMALL_BUDGET)).mean.unwrap();
        let ratio = mean / checked.unwrap().worst_convergence.to_f64();
        assert!((0.9..1.05).contains(&ratio), "{}: {ratio}", scenario.to_json());
    }
}

#[test]
fn search_finds_a_slow_start_that_the_text_does_not_declare() {
    // Only an agent with `a = 0, b = 1, c = 0` and a running timer is unsafe.
    let source = "variable a in 0..1\nvariable b in 0..1\nvariable c in 0..1\nvariable timer in 0..30\n\
        leader when id = min_id\nsafe when all(a = 1 or b = 0 or c = 1 or timer = 0)\n\
        interaction\n  if x.timer > 0 then x.timer <- x.timer - 1\n";
    let report = run_search(&create_text_scenario(source, "star:10"), SMALL_BUDGET);
    // A leaf initiates with probability 1/18, so one leaf alone takes 30 · 18 steps on average.
    assert!(unwrap_summary(&report).interval.unwrap().lower > 540.0);
}

#[test]
fn winner_is_at_least_as_slow_as_the_known_slow_starts() {
    let state =
        |agent: u32| json!({ "alive": agent.is_multiple_of(6), "timerL": 384, "timerV": 0, "timerS": 0 });
    let distant_leaders: Value = (0..12).map(state).collect();
    let known_starts = [
        json!({ "graph": "grid:4x5", "start": "false-id" }),
        json!({ "protocol": "random", "graph": "ring:12", "start": distant_leaders }),
    ];
    for mut known in known_starts {
        let scenario = parse_json_scenario(&known);
        let known_path = crate::command_line::prepare_path("known-slow-start.json");
        std::fs::write(&known_path, scenario.to_json()).unwrap();
        let known_lower = run_json(&format!("trials {known_path} --trials 500"))["ci95"][0].as_f64().unwrap();
        known["start"] = "all-leaders".into();
        let report = run_search(&parse_json_scenario(&known), 4 * SMALL_BUDGET);
        assert!(unwrap_summary(&report).interval.unwrap().upper >= known_lower, "{known}");
    }
}

#[test]
fn report_does_not_depend_on_the_slices_or_on_earlier_searches() {
    let scenario = parse_link_scenario("protocol=ranking&graph=complete:6&seed=5");
    let expected = run_search(&scenario, SMALL_BUDGET);
    let mut search = WorstStartSearch::new(&scenario, SMALL_BUDGET).unwrap();
    let mut fraction = 0.0;
    let report = loop {
        if let Some(report) = search.advance(77_777) {
            break report;
        }
        assert!(search.get_progress().fraction >= fraction);
        fraction = search.get_progress().fraction;
    };
    assert!(fraction > 0.9);
    assert_eq!(report, expected);
}

#[test]
fn proved_stuck_starts_never_converge() {
    let no_leader = "variable leader in 0..1\nleader when leader = 1\n\
        interaction\n  if x.leader = 1 then y.leader <- 0\n";
    let cases = [
        (create_text_scenario(no_leader, "complete:30"), Some(StuckReason::NoLeader)),
        (
            parse_link_scenario("protocol=ranking&graph=complete:9&states=8"),
            Some(StuckReason::UnreachableSafeCondition),
        ),
        (parse_link_scenario("protocol=oracle&graph=ring:40"), None),
        (parse_link_scenario("protocol=ranking&graph=grid:3x4"), None),
    ];
    for (scenario, expected_reason) in cases {
        let report = run_search(&scenario, SMALL_BUDGET);
        let StartResult::ProvedStuck(reason) = &report.result else { panic!("{:?}", report.result) };
        assert!(expected_reason.is_none_or(|expected| expected == *reason), "{reason:?}");
        assert!(report.is_stuck());
        let condition = StopCondition { step: 100_000, milestone: Some(Milestone::Safe) };
        assert_eq!(
            report.scenario.create_run().unwrap().advance(condition, u64::MAX),
            Some(StopReason::Step)
        );
    }
}

#[test]
fn erratum_is_proved_with_long_timers_and_its_correction_is_not() {
    let edges: Vec<_> = (1..20).map(|agent| [(agent - 1) / 2, agent]).collect();
    let search_tree = |protocol: &str| {
        let graph = json!({ "nodes": 20, "edges": edges, "directed": true });
        run_search(&parse_json_scenario(&json!({ "protocol": protocol, "graph": graph })), 5 * SMALL_BUDGET)
    };
    let result = search_tree("random-as-printed").result;
    let StartResult::ProvedStuck(StuckReason::PermanentLeaders(leaders)) = result else {
        panic!("{result:?}")
    };
    // The agents from 10 on are the leaves, which never initiate.
    assert!(leaders.iter().all(|&agent| agent >= 10), "{leaders:?}");
    assert!(!search_tree("random").is_stuck());
}

#[test]
fn false_identifier_wins_where_no_trial_converges() {
    let report = run_search(&parse_link_scenario("graph=ring:800"), SMALL_BUDGET);
    assert_eq!(report.scenario.settings.start.name(), Some("false-id"));
}

#[test]
fn slow_start_is_not_called_proved_stuck() {
    let report = run_search(&parse_link_scenario("graph=ring:8&tmax=1e9"), SMALL_BUDGET);
    assert!(report.is_stuck());
    assert_eq!(report.scenario.settings.start.name(), Some("false-id"));
    assert!(report.describe_result().contains("probably only slow"), "{}", report.describe_result());
}

#[test]
fn runtime_error_is_reported_with_a_start_that_replays_it() {
    let source = "variable level in 0..50\nleader when id = min_id\nsafe when all(level = 0)\n\
        interaction\n  if x.level = 50 then x.level <- x.level + 1 else x.level <- 0\n";
    let report = run_search(&create_text_scenario(source, "ring:20"), SMALL_BUDGET);
    let StartResult::RuntimeError(message) = &report.result else { panic!("{:?}", report.result) };
    let mut run = report.scenario.create_run().unwrap();
    run.advance(StopCondition::at_milestone(Milestone::Safe), u64::MAX);
    assert_eq!(run.failure().unwrap().to_string(), *message);
}

#[test]
fn trials_of_the_fragment_reproduce_the_measurement() {
    let worst = run_json("worst protocol=random&graph=path:4&tmax=8&tshld=12&inverse_p=40 --budget 1e7");
    assert_eq!(worst["stuck"], false);
    let trials =
        run_json(&format!("trials {} --trials {}", worst["fragment"].as_str().unwrap(), worst["trials"]));
    assert_eq!(worst["mean"], trials["mean"]);
    assert_eq!(worst["ci95"], trials["ci95"]);
}

#[test]
fn command_reports_a_stuck_start_and_refuses_bad_input() {
    let stuck = run_json("worst protocol=elimination&graph=ring:50");
    assert_eq!(stuck["stuck"], true);
    assert_eq!(stuck["proved_stuck"], true);
    assert_eq!(stuck["mean"], "infinite");
    assert!(run_text("worst protocol=elimination&graph=ring:50").contains("never converges"));
    assert_refused("worst graph=ring:8 --budget 5", "from 10^6");
    assert_refused("worst graph=ring:100001", "at most 100,000");
}

#[test]
fn search_follows_a_specification_that_is_a_condition() {
    let find_result = |link: &str| run_search(&parse_link_scenario(link), SMALL_BUDGET).result;
    for link in ["protocol=majority&graph=complete:30", "protocol=epidemic&graph=ring:30"] {
        assert_eq!(
            find_result(link),
            StartResult::ProvedStuck(StuckReason::UnreachableSafeCondition),
            "{link}"
        );
    }
    // Leaders that never change are what this text asks for, so only their absence makes it stuck.
    let source = "variable a in 0..1\nleader when a\ncorrect when count(a) >= 2\n\
        interaction\n  if x.a then with probability 1/100000: y.a <- 1\n";
    let report = run_search(&create_text_scenario(source, "ring:8"), SMALL_BUDGET);
    assert_eq!(report.result, StartResult::ProvedStuck(StuckReason::UnreachableSpecification));

    let scenario = parse_link_scenario("protocol=walking-leader&graph=path:7");
    let checked = run_check(&scenario, CheckOptions::default(), CheckLimits::COMMAND_LINE, &mut |_| {});
    let mean = unwrap_summary(&run_search(&scenario, SMALL_BUDGET)).mean.unwrap();
    assert!((0.9..1.05).contains(&(mean / checked.unwrap().worst_convergence.to_f64())), "{mean}");
    assert_refused("worst protocol=phase-clock&graph=complete:9", "no specification");
}
