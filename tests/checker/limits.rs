//! Sizes, refusals, and the reduced instances that they offer.

use serde_json::json;
use tenure::checker::{CheckError, CheckLimits, CheckOptions, Reduction, Refusal, plan_check, run_check};
use tenure::scenario::Scenario;

use crate::common::{parse_json_scenario, parse_link_scenario};
use crate::support::{EVERY_START, FROM_START, create_scenario, try_check};

const SMALL_LIMITS: CheckLimits =
    CheckLimits { max_configurations: 300_000, max_reachable: 10_000, ..CheckLimits::COMMAND_LINE };

fn expect_refusal(scenario: &Scenario, options: CheckOptions, limits: CheckLimits) -> Refusal {
    match run_check(scenario, options, limits, &mut |_| {}) {
        Err(CheckError::TooLarge(refusal)) => *refusal,
        other => panic!("there is no refusal: {other:?}"),
    }
}

fn find_reduction(link: &str, limits: CheckLimits) -> Reduction {
    expect_refusal(&parse_link_scenario(link), EVERY_START, limits).reduction.unwrap()
}

#[test]
fn size_counts_configurations_with_and_without_symmetry() {
    let scenario = parse_link_scenario("protocol=ranking&graph=complete:12");
    let size = plan_check(&scenario, EVERY_START, CheckLimits::PAGE).unwrap();
    assert_eq!(size.configuration_count.to_exact_count(), Some(12u64.pow(12)));
    assert_eq!(size.enumerated_count.to_exact_count(), Some(1_352_078));
}

#[test]
fn stated_sizes_are_within_the_limits() {
    let cases = [
        ("graph=ring:4&tmax=16", CheckLimits::COMMAND_LINE, 1e8),
        ("graph=path:2&tmax=2500", CheckLimits::COMMAND_LINE, 1e8),
        ("protocol=oracle&graph=ring:27", CheckLimits::COMMAND_LINE, 1e8),
        ("graph=ring:4&tmax=9", CheckLimits::PAGE, 1e7),
    ];
    for (link, limits, min_count) in cases {
        let size = plan_check(&parse_link_scenario(link), EVERY_START, limits).unwrap();
        assert!(size.enumerated_count.to_f64() >= min_count, "{link}");
    }
}

#[test]
fn refusal_offers_the_largest_parameter_that_fits() {
    let limits = CheckLimits::COMMAND_LINE;
    assert_eq!(find_reduction("graph=ring:4", limits).changes, "tmax = 20");
    let refusal = expect_refusal(&parse_link_scenario("graph=ring:4&tmax=21"), EVERY_START, limits);
    assert_eq!(refusal.reason, "The check has 303,595,776 configurations, and the limit is 300,000,000.");
}

#[test]
fn reduced_instances_of_correct_protocols_converge() {
    let cases = [
        ("graph=ring:12", 300_000, "graph = ring:3, tmax = 12"),
        ("graph=ring:12&N=1000&tmax=1e30", 100_000, "graph = ring:3, tmax = 8"),
        ("protocol=random&graph=ring:12", 600_000, "graph = ring:3, tmax = 4, tshld = 4"),
        ("protocol=ranking&graph=complete:50&states=50", 100_000, "graph = complete:10, the default states"),
        ("protocol=timer&graph=complete:100", 100_000, "graph = complete:6, s = 7"),
    ];
    for (link, max_configurations, expected_changes) in cases {
        let limits = CheckLimits { max_configurations, ..CheckLimits::COMMAND_LINE };
        let reduction = find_reduction(link, limits);
        assert_eq!(reduction.changes, expected_changes);
        assert!(
            run_check(&reduction.scenario, EVERY_START, limits, &mut |_| {}).unwrap().converges(),
            "{link}"
        );
    }
}

#[test]
fn offer_keeps_to_its_time() {
    let limits = CheckLimits { offer_seconds: Some(0.1), ..CheckLimits::COMMAND_LINE };
    assert!(find_reduction("graph=grid:100x100", limits).size.seconds <= 0.1);
}

#[test]
fn listed_graph_shrinks_to_a_connected_subgraph() {
    let edges: Vec<[u32; 2]> = (1..40).map(|agent| [agent * 7 % 40, (agent - 1) * 7 % 40]).collect();
    let scenario =
        parse_json_scenario(&json!({ "protocol": "oracle", "graph": { "nodes": 40, "edges": edges } }));
    let reduction = expect_refusal(&scenario, EVERY_START, SMALL_LIMITS).reduction.unwrap();
    assert_eq!(reduction.changes, "a subgraph of 18 agents");
    assert_eq!(reduction.scenario.create_run().unwrap().node_count(), 18);
}

#[test]
fn range_that_no_parameter_narrows_has_no_offer() {
    let source = "variable wide in 0..10^30\nleader when wide = 0\ninteraction\n x.wide <- 0";
    let scenario = create_scenario(source, "graph=path:3");
    assert_eq!(expect_refusal(&scenario, EVERY_START, SMALL_LIMITS).reduction, None);
    assert!(try_check(&scenario, FROM_START).is_ok());
}

#[test]
fn exploration_stops_at_its_limits_and_offers_an_instance_that_runs() {
    let scenario = parse_link_scenario("graph=ring:6&start=random");
    let small_memory = CheckLimits { max_bytes: 12_000_000, ..CheckLimits::COMMAND_LINE };
    for (limits, expected_reason) in [(SMALL_LIMITS, "more than 10,000"), (small_memory, "limit of 12 MB")] {
        let refusal = expect_refusal(&scenario, FROM_START, limits);
        assert!(refusal.reason.contains(expected_reason), "{}", refusal.reason);
        run_check(&refusal.reduction.unwrap().scenario, FROM_START, limits, &mut |_| {}).unwrap();
    }
}

#[test]
fn component_beyond_the_memory_limit_is_refused() {
    let source = "variable phase in 0..3\nleader when phase = 0\nsafe when all(phase <= 1)\n\
                  interaction\n y.phase <- (y.phase + 1) mod 4";
    let limits = CheckLimits { max_bytes: 10_000_000, ..CheckLimits::COMMAND_LINE };
    let refusal = expect_refusal(&create_scenario(source, "graph=ring:8"), EVERY_START, limits);
    assert!(refusal.reason.contains("reach one another"), "{}", refusal.reason);
    run_check(&refusal.reduction.unwrap().scenario, EVERY_START, limits, &mut |_| {}).unwrap();
}

#[test]
fn too_many_coin_outcomes_are_rejected() {
    let coins = "with probability 1/2: x.bit <- 1 - x.bit\n".repeat(13);
    let source = format!("variable bit in 0..1\nleader when bit\ninteraction\n{coins}");
    let message = try_check(&create_scenario(&source, "graph=path:2"), EVERY_START).unwrap_err().to_string();
    assert!(message.contains("up to 8,192 outcomes"), "{message}");
}
