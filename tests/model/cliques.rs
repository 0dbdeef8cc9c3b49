//! Implicit cliques: they replay the first release's runs, and cost O(n) beyond the size that can be listed.

use serde_json::json;
use tenure::graph::format::EXPORT_FORMATS;
use tenure::graph::{BreadthFirstSearch, DiameterSearch, Graph, GraphError};
use tenure::number_format::parse_count;
use tenure::scenario::{Direction, GraphTransform, Scenario};
use tenure::simulation::{Milestone, StopCondition, StopReason};

use crate::advance_to;
use crate::common::{build_graph, parse_json_lines, parse_json_scenario};
use crate::skipping::compare_skipping;

/// The digests are from the first release, which listed every arc.
#[test]
fn runs_reach_the_released_digests() {
    for case in parse_json_lines(include_str!("released-cliques.jsonl")) {
        let direction = if case["directed"] == true { Direction::Directed } else { Direction::Unchanged };
        let transform = GraphTransform { direction, ..GraphTransform::default() };
        let scenario = transform.apply(parse_json_scenario(&case["scenario"])).unwrap();
        let mut simulation = scenario.create_run().unwrap();
        advance_to(&mut simulation, parse_count(case["steps"].as_str().unwrap()).unwrap());
        assert_eq!(simulation.compute_digest(), case["digest"], "{case}");
    }
}

#[test]
fn listed_pairs_give_the_same_graph_as_the_generator() {
    let clique = build_graph("complete:40");
    let reversed: Vec<_> = clique.iterate_edges().map(|[a, b]| [b, a]).collect();
    assert!(clique.is_implicit_clique() && clique.listed_edges().is_empty());
    assert_eq!(Graph::new(40, reversed.clone(), false).unwrap(), clique);
    assert!(!Graph::new(40, reversed[1..].to_vec(), false).unwrap().is_implicit_clique());
    let directed = Graph::new(40, reversed, true).unwrap();
    assert!(!directed.is_implicit_clique());
    assert_eq!(directed.with_direction(false), clique);
}

#[test]
fn computed_degrees_and_neighbours_equal_those_of_the_arcs() {
    for is_directed in [false, true] {
        let clique = Graph::new_clique(40, is_directed).unwrap();
        let is_present = |agent| agent % 7 != 0;
        let mut expected = vec![[0; 2]; 40];
        for [a, b] in clique.to_arcs().into_iter().filter(|&[a, b]| is_present(a) && is_present(b)) {
            expected[a as usize][0] += 1;
            expected[b as usize][1] += 1;
        }
        assert_eq!(clique.count_arcs_by_role(is_present), expected);
        assert_eq!(clique.count_neighbours(), [39; 40]);
        let adjacency = clique.to_adjacency();
        for agent in 0..40 {
            let mut neighbours = adjacency.neighbours(agent).to_vec();
            neighbours.sort();
            assert!(neighbours.into_iter().eq((0..40).filter(|&other| other != agent)));
        }
    }
}

#[test]
fn million_agents_are_measured_but_not_exported() {
    let graph = build_graph("complete:1e6");
    assert_eq!(graph.arc_count(), 999_999_000_000);
    assert_eq!(graph.count_adjacent_pairs(), 499_999_500_000);
    assert_eq!(graph.compute_max_degree(), 1_999_998);
    assert_eq!(graph.check_runnable(), Ok(()));
    assert!(graph.has_arc([999_999, 0]) && !graph.has_arc([5, 5]) && !graph.has_arc([0, 1_000_000]));
    assert_eq!(DiameterSearch::new(&graph).get_exact_diameter(), Some(1));
    assert_eq!(BreadthFirstSearch::from_agent(&graph.to_adjacency(), 7).depth(), 1);
    for format in EXPORT_FORMATS {
        assert_eq!(format.export(&graph.clone().into()), Err(GraphError::NotListable(499_999_500_000)));
    }
}

#[test]
fn scenario_file_has_all_pairs_in_place_of_edges() {
    let graph = json!({ "nodes": 100_000, "all_pairs": true, "directed": false });
    let scenario = parse_json_scenario(&json!({ "graph": graph }));
    assert_eq!(scenario.graph.clone().into_population().unwrap().graph, build_graph("complete:100000"));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&scenario.to_json()).unwrap()["graph"], graph);
    for invalid in [json!({ "nodes": 3 }), json!({ "nodes": 3, "edges": [], "all_pairs": true })] {
        let error =
            Scenario::from_json(json!({ "graph": invalid }).to_string().as_bytes(), None).unwrap_err();
        assert!(error.to_string().contains("either `edges` or"), "{error}");
    }
}

#[test]
fn skipping_with_crashes_gives_the_executed_states() {
    let events =
        json!([{ "at": 1000, "kind": "crash", "agent": 3 }, { "at": 2000, "kind": "crash", "agent": 99 }]);
    for (protocol, parameters) in [
        ("id", json!({ "tmax": 9000 })),
        ("random", json!({ "tmax": 9000, "tshld": 300, "inverse_p": 100_000 })),
    ] {
        let scenario = parse_json_scenario(&json!({
            "graph": "complete:100", "protocol": protocol, "parameters": parameters, "start": "safe", "events": events,
        }));
        assert!(
            compare_skipping(&scenario, &[300_000, 600_000], 30_000).skipped_steps() > 400_000,
            "{protocol}"
        );
    }
}

#[test]
fn election_on_more_than_2_to_the_32_arcs_converges_and_skips() {
    let mut simulation = crate::start_simulation("graph=complete:66000&start=all-leaders");
    let reason = simulation.advance(StopCondition::at_milestone(Milestone::Safe), u64::MAX);
    assert_eq!(reason, Some(StopReason::Milestone(Milestone::Safe)));
    advance_to(&mut simulation, 10u128.pow(30));
    assert_eq!(simulation.list_leaders(), [0]);
}
