//! Estimates and bounds against values that are known by other means.

use serde_json::{Value, json};
use tenure::checker::{CheckLimits, CheckOptions, run_check};
use tenure::estimate::{EstimateResult, NoEstimateReason};

use crate::common::{parse_json_lines, parse_json_scenario, parse_link_scenario};
use crate::support::{
    choose_leader, create_estimator, create_scenario, estimate_holding, get_interval, list_clique_edges,
    list_ring_edges, run_until, simulate_holding,
};

/// Reference values are rounded to this.
const ROUNDING: f64 = 0.0005;

fn compute_allowed_error(log10: f64) -> f64 {
    (0.01 * log10).max(0.15)
}

/// Checks each row's estimate and bounds, and that at least 90% of the intervals cover.
fn check_rows(rows: impl Iterator<Item = Value>) {
    let mut row_count = 0;
    let mut missed_names = Vec::new();
    for row in rows {
        let name = &row["name"];
        let report = estimate_holding(&parse_json_scenario(&row["scenario"]));
        let Some(expected) = row["log10_steps"].as_f64().or(row["expected_steps"].as_f64().map(f64::log10))
        else {
            assert_eq!(report.holding.result, EstimateResult::Infinite, "{name}");
            continue;
        };
        let interval = get_interval(&report);
        let log10 = report.holding.log10().unwrap();
        assert!(
            (log10 - expected).abs() <= compute_allowed_error(expected),
            "{name}: {log10}, expected {expected}"
        );

        let noise = ROUNDING + 3.0 * row["spread"].as_f64().unwrap_or(0.0);
        assert!(report.holding.floor.unwrap() <= expected + noise, "{name}: the floor is too high");
        assert!(report.holding.ceiling.unwrap() >= expected - noise, "{name}: the ceiling is too low");
        row_count += 1;
        if !(interval.lower - ROUNDING..=interval.upper + ROUNDING).contains(&expected) {
            missed_names.push(name.clone());
        }
    }
    assert!(10 * missed_names.len() <= row_count, "of {row_count} intervals, these miss: {missed_names:?}");
}

#[test]
fn estimates_match_the_reference_values() {
    let files = [
        include_str!("../reference/expected-times.jsonl"),
        include_str!("../reference/rare-holding-times.jsonl"),
        include_str!("../reference/virus-holding-times.jsonl"),
    ];
    check_rows(files.into_iter().flat_map(parse_json_lines).filter(|row| row["measure"] != "convergence"));
}

#[test]
fn estimates_match_the_values_of_the_checker() {
    let cases = [
        json!({ "graph": "path:3", "parameters": { "tmax": 700 } }),
        json!({ "graph": "path:4", "parameters": { "tmax": 45 } }),
        json!({ "graph": "path:5", "parameters": { "tmax": 14 } }),
        json!({ "graph": "ring:4", "parameters": { "tmax": 33 } }),
        json!({ "graph": "ring:5", "parameters": { "tmax": 13 } }),
        json!({ "graph": "complete:4", "parameters": { "tmax": 25 } }),
        json!({ "graph": "lollipop:3,1", "parameters": { "tmax": 21 } }),
        json!({ "graph": "lollipop:3,2", "parameters": { "tmax": 12 } }),
        json!({ "graph": "directed-ring:5", "parameters": { "tmax": 11 } }),
        json!({ "graph": "complete:4", "protocol": "timer", "parameters": { "s": 20 } }),
        json!({ "graph": "complete:5", "protocol": "timer", "parameters": { "s": 9 } }),
        json!({
            "graph": "complete:3",
            "protocol": "random",
            "parameters": { "tmax": 14, "tvirus": 5, "tshld": 9, "inverse_p": 40 },
        }),
    ];
    let options = CheckOptions { from_start: true, ..CheckOptions::default() };
    check_rows(cases.into_iter().map(|mut scenario| {
        scenario["start"] = json!("safe");
        let report =
            run_check(&parse_json_scenario(&scenario), options, CheckLimits::COMMAND_LINE, &mut |_| {});
        let steps = report.unwrap().start.unwrap().holding.unwrap().to_f64();
        json!({ "name": scenario.to_string(), "scenario": scenario, "expected_steps": steps })
    }));
}

/// `scripts/bench estimate` checks them all.
#[test]
fn estimates_match_every_fifth_generated_case() {
    check_rows(parse_json_lines(include_str!("../reference/generated-holding-times.jsonl")).step_by(5));
}

#[test]
fn virus_that_must_travel_far_has_its_exact_time_with_every_seed() {
    for seed in 1..=5 {
        let link =
            format!("protocol=random&graph=path:5&tmax=4000&inverse_p=1e6&tvirus=8&tshld=120&seed={seed}");
        let log10 = estimate_holding(&parse_link_scenario(&link)).holding.log10().unwrap();
        assert!((log10 - 85.27).abs() < 0.15, "seed {seed}: {log10}");
    }
}

#[test]
fn direct_simulation_decides_on_a_star_with_a_leaf_as_leader() {
    let scenario = choose_leader(&parse_link_scenario("graph=star:55&tmax=12"), 1);
    let interval = get_interval(&estimate_holding(&scenario));
    assert!(
        interval.lower < 4.61 && 4.61 < interval.upper && interval.upper - interval.lower < 0.15,
        "{interval:?}"
    );

    let scenario = choose_leader(&parse_link_scenario("graph=star:100&tmax=12"), 1);
    let log10 = estimate_holding(&scenario).holding.log10().unwrap();
    assert!((log10 - simulate_holding(&scenario, 400)).abs() < 0.12, "{log10}");
}

#[test]
fn splitting_agrees_with_trials_of_the_protocol() {
    let ring_with_clique = [list_ring_edges(8), list_clique_edges(8..12), vec![[1, 8]]].concat();
    let links =
        ["graph=grid:3x4&tmax=17", "protocol=random&graph=ring:6&tmax=14&tvirus=8&tshld=14&inverse_p=40"];
    for scenario in links.map(parse_link_scenario).into_iter().chain([create_scenario(&ring_with_clique, 27)])
    {
        let log10 = estimate_holding(&scenario).holding.log10().unwrap();
        let simulated = simulate_holding(&scenario, 200);
        assert!((log10 - simulated).abs() < 0.15, "{log10}, simulated {simulated}: {:?}", scenario.settings);
    }
}

#[test]
fn paths_and_trees_have_an_estimate_with_the_papers_parameters() {
    for graph in ["path:14", "path:18", "path:19", "path:20", "tree:20@4", "tree:24@1"] {
        let report = estimate_holding(&parse_link_scenario(&format!("graph={graph}")));
        // Each has an edge at a leaf whose other agent has degree 2, which costs log₁₀ 2 for each level.
        let share = report.holding.log10().unwrap() / (report.holding.tmax as f64 * 2f64.log10());
        assert!((0.9..1.01).contains(&share), "{graph}: {share}");
    }
}

#[test]
fn noisy_edges_with_a_negligible_rate_do_not_prevent_an_estimate() {
    // The leader's own clique has widely spread replicates, at e⁻²⁵⁰ times the rate of the other.
    let log10 = estimate_holding(&parse_link_scenario("graph=barbell:5&tmax=203")).holding.log10().unwrap();
    // The reference value at tmax = 800 is 145.8, and the slope is nearly constant.
    assert!((log10 / 203.0 - 145.8 / 800.0).abs() < 0.002, "{log10}");
}

#[test]
fn particles_that_die_out_do_not_spoil_the_estimate() {
    // Most traces that begin in the leader's clique reach it at once. The tail's last pair costs log₁₀ 2 a level.
    let interval = get_interval(&estimate_holding(&parse_link_scenario("graph=lollipop:32,20&tmax=20000")));
    let expected = 20_000.0 * 2f64.log10();
    assert!(interval.lower > 0.98 * expected && interval.upper < 1.01 * expected, "{interval:?}");
}

#[test]
fn only_a_term_that_nothing_can_end_is_infinite() {
    let is_infinite = |link: &str| {
        create_estimator(&parse_link_scenario(link)).report().holding.result == EstimateResult::Infinite
    };
    for link in [
        "graph=star:9",
        "protocol=random&graph=path:2",
        "protocol=random&graph=star:4&tvirus=2&tshld=2",
        "protocol=random&graph=star:4&inverse_p=1",
    ] {
        assert!(is_infinite(link), "{link}");
    }
    for link in [
        "protocol=random&graph=star:4",
        "protocol=random&graph=star:4&tvirus=2&tshld=1",
        "protocol=random&graph=star:4&tvirus=3",
        "protocol=random&graph=path:2&tvirus=9&tshld=8",
    ] {
        assert!(!is_infinite(link), "{link}");
    }
}

#[test]
fn bounds_hold_for_a_hub_and_its_virus() {
    for parameters in [
        "tvirus=3&tshld=6&inverse_p=5",
        "tvirus=9&tshld=2&inverse_p=50",
        "tvirus=1&tshld=0&inverse_p=20",
        "tvirus=6&tshld=20&inverse_p=30",
    ] {
        let scenario = parse_link_scenario(&format!("protocol=random&graph=star:5&{parameters}"));
        let holding = estimate_holding(&scenario).holding;
        let simulated = simulate_holding(&scenario, 1000);
        // The trials have a standard error of 0.014.
        assert!(
            holding.floor.unwrap() <= simulated && simulated <= holding.ceiling.unwrap() + 0.04,
            "{parameters}"
        );
        assert!((holding.log10().unwrap() - simulated).abs() < 0.15, "{parameters}: {simulated} {holding:?}");
    }
}

#[test]
fn scenario_without_an_estimate_has_bounds_and_a_reason() {
    let cases = [
        ("graph=ring:20000", NoEstimateReason::GraphTooLarge),
        ("protocol=random&graph=ring:5&tmax=60&tvirus=90&tshld=1e6&inverse_p=2", NoEstimateReason::LongVirus),
    ];
    for (link, reason) in cases {
        let holding = estimate_holding(&parse_link_scenario(link)).holding;
        assert_eq!(holding.result, EstimateResult::BoundsOnly(reason));
        assert!(holding.floor.unwrap() > 1.0 && holding.floor < holding.ceiling);
    }
}

#[test]
fn curve_matches_the_closed_form_of_a_path_of_three() {
    let mut estimator = create_estimator(&parse_link_scenario("graph=path:3&tmax=5"));
    estimator.request_curve();
    let report = run_until(estimator, |report| report.is_done);
    let compute_exact = |tmax: u128| (2f64.powi(tmax as i32 + 1) - 2.0).log10();
    assert!(report.curve.iter().any(|point| Some(point.tmax) == report.paper_tmax));
    for point in &report.curve {
        assert!((point.log10().unwrap() - compute_exact(point.tmax)).abs() < 0.2, "{point:?}");
    }
    assert!(report.simulated_points.len() >= 4);
    for point in &report.simulated_points {
        assert!((point.time.log10 - compute_exact(point.tmax)).abs() < 0.15, "{point:?}");
    }
}

#[test]
fn result_depends_on_neither_the_budgets_nor_the_other_requests() {
    let scenario = parse_link_scenario("graph=grid:3x3&tmax=30");
    let mut estimator = create_estimator(&scenario);
    estimator.request_curve();
    while !estimator.advance(u64::MAX) {}
    assert_eq!(estimator.report().holding, estimate_holding(&scenario).holding);
}

#[test]
fn more_effort_narrows_the_interval() {
    let scenario = parse_link_scenario("graph=path:4&tmax=16");
    let [usual_width, sharpened_width] = [0, 1].map(|effort| {
        let mut estimator = create_estimator(&scenario);
        estimator.set_effort(effort);
        let interval = get_interval(&run_until(estimator, |report| report.is_done));
        interval.upper - interval.lower
    });
    assert!(sharpened_width < 0.6 * usual_width, "{sharpened_width} {usual_width}");
}
