//! The check of every connected graph up to a size.

use tenure::checker::{CheckError, CheckLimits, GraphRange, plan_graphs};
use tenure::scenario::{Link, Settings};

use crate::support::{EVERY_START, FROM_START, check_graphs, check_scenario, create_scenario};

#[test]
fn correct_protocol_converges_on_every_graph() {
    let settings = Link::parse("protocol=id&tmax=4").settings;
    for (is_directed, expected_count) in [(false, 3), (true, 15)] {
        let report = check_graphs(&settings, 3, is_directed, EVERY_START);
        assert_eq!(report.graph_count, expected_count);
        assert_eq!(report.counterexample, None);
    }
}

#[test]
fn smallest_counterexample_to_ranking_is_a_path_of_three() {
    let report = check_graphs(&Link::parse("protocol=ranking").settings, 5, false, EVERY_START);
    assert_eq!(report.graph_count, 30);
    let (scenario, _) = report.counterexample.unwrap();
    assert_eq!(scenario.graph.clone().into_population().unwrap().graph.edge_count(), 2);
    assert!(!check_scenario(&scenario, FROM_START).start.unwrap().convergence.is_finite());
}

#[test]
fn every_assignment_of_identifiers_is_checked() {
    // It fails only if the agents with the two given identifiers are not adjacent.
    for (first_id, second_id) in [(0, 1), (0, 2), (1, 2)] {
        let source = format!(
            "variable done in 0..1\nleader when id = 0\nsafe when n = 2 or any(done)\n\
             interaction\n if id(x) = {first_id} and id(y) = {second_id} then x.done <- 1"
        );
        let report = check_graphs(&create_scenario(&source, "graph=path:2").settings, 3, false, EVERY_START);
        let graph = report.counterexample.unwrap().0.graph.into_population().unwrap().graph;
        assert!(!graph.has_arc([first_id, second_id]));
    }
}

#[test]
fn refusal_offers_a_range_and_parameters_that_fit() {
    let limits = CheckLimits { max_configurations: 100_000, ..CheckLimits::COMMAND_LINE };
    let range = GraphRange { max_node_count: 5, is_directed: false };
    let Err(CheckError::TooLarge(refusal)) = plan_graphs(&Settings::default(), range, EVERY_START, limits)
    else {
        panic!("there is no refusal");
    };
    assert_eq!(refusal.reduction.unwrap().changes, "up to 3 agents, tmax = 8");
}
