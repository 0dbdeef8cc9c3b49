//! The worst leader under P_RD, which can elect any agent.

use tenure::estimate::Report;
use tenure::scenario::Scenario;

use crate::common::parse_link_scenario;
use crate::support::{choose_leader, create_estimator, run_until, simulate_holding};

fn estimate_all(scenario: &Scenario) -> Report {
    run_until(create_estimator(scenario), |report| report.is_done)
}

#[test]
fn protocol_with_identifiers_has_no_other_leader() {
    assert_eq!(estimate_all(&parse_link_scenario("graph=path:5&tmax=12")).worst_leader, None);
}

#[test]
fn worst_leader_is_the_one_that_trials_find() {
    for graph in ["star:7&tmax=7", "lollipop:4,3&tmax=12", "tree:9@2&tmax=10"] {
        let scenario = parse_link_scenario(&format!("protocol=random&graph={graph}&inverse_p=1e9"));
        let worst = estimate_all(&scenario).worst_leader.unwrap();
        // The hub of the star holds too long for trials.
        let node_count = scenario.graph.clone().into_population().unwrap().graph.node_count();
        let agents = u32::from(graph.starts_with("star"))..node_count;
        let times: Vec<f64> =
            agents.map(|agent| simulate_holding(&choose_leader(&scenario, agent), 300)).collect();
        let least_time = times.iter().copied().fold(f64::INFINITY, f64::min);
        assert!(worst.is_exhaustive);
        assert!((worst.holding.log10().unwrap() - least_time).abs() < 0.15, "{graph}: {worst:?} {times:?}");
        assert!(worst.floor.unwrap() < least_time, "{graph}");
    }
}

#[test]
fn graph_with_too_many_leaders_has_a_floor_for_all() {
    let report = estimate_all(&parse_link_scenario("protocol=random&graph=path:6000"));
    let worst = report.worst_leader.unwrap();
    assert!(!worst.is_exhaustive);
    assert!(worst.floor.unwrap() > 100.0 && worst.floor <= report.holding.floor, "{worst:?}");
}
