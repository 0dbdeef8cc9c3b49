//! Tests of the graph generators and of graph metrics.

use proptest::prelude::*;
use tenure::graph::generator::FAMILIES;
use tenure::graph::{BreadthFirstSearch, Components, DiameterSearch, Generator, Graph};

use crate::common::{build_graph, create_proptest_config};
use crate::strategies::generate_population;

/// Returns the exact diameter of `graph`, by a breadth-first search from every agent.
fn compute_diameter(graph: &Graph) -> u32 {
    let adjacency = graph.to_adjacency();
    (0..graph.node_count())
        .map(|agent| BreadthFirstSearch::from_agent(&adjacency, agent).depth())
        .max()
        .unwrap()
}

#[test]
fn each_family_has_expected_node_count_arc_count_delta_and_diameter() {
    for (text, expected) in [
        ("ring:12", [12, 24, 4, 6]),
        ("ring:2", [2, 2, 2, 1]),
        ("path:12", [12, 22, 4, 11]),
        ("star:12", [12, 22, 22, 2]),
        ("complete:12", [12, 132, 22, 1]),
        ("grid:4x5", [20, 62, 8, 7]),
        ("torus:4x5", [20, 80, 8, 4]),
        ("torus:1x2", [2, 2, 2, 1]),
        ("hypercube:4", [16, 64, 8, 4]),
        ("barbell:5", [10, 42, 10, 3]),
        ("lollipop:5,4", [9, 28, 10, 5]),
        ("directed-ring:13", [13, 13, 2, 6]),
        ("regular:9,2", [9, 18, 4, 4]),
    ] {
        let graph = build_graph(text);
        assert_eq!(
            [
                graph.node_count(),
                graph.arc_count() as u32,
                graph.compute_max_degree(),
                compute_diameter(&graph)
            ],
            expected,
            "{text}"
        );
        let [.., expected_diameter] = expected;
        let known_diameter = text.parse::<Generator>().unwrap().get_known_diameter();
        assert!(known_diameter.is_none_or(|known| known == expected_diameter), "{text}");
    }
    assert!(build_graph("grid:4x5").has_arc([0, 5]));
    assert!(build_graph("star:12").has_arc([11, 0]));
}

#[test]
fn family_examples_round_trip() {
    for text in FAMILIES.map(|family| family.example).into_iter().chain(["tree:50@7"]) {
        assert_eq!(text.parse::<Generator>().unwrap().to_string(), text);
    }
}

#[test]
fn invalid_generator_error_names_the_cause() {
    for (text, cause) in [
        ("rnig:12", "not a graph family"),
        ("ring", "like `ring:12`"),
        ("grid:4", "like `grid:4x5`"),
        ("ring:1", "at least two"),
        ("ring:1000001", "1,000,000"),
        ("hypercube:40", "1,000,000"),
        ("barbell:5000", "10,000,000"),
        ("gnp:1000000,0.5", "10,000,000"),
        ("gnp:10,2", "between 0 and 1"),
        ("gnp:10,NaN", "between 0 and 1"),
        ("regular:7,3", "even"),
        ("ring:5@2", "not random"),
    ] {
        let message = text.parse::<Generator>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn random_trees_are_uniform() {
    let mut counts = std::collections::BTreeMap::new();
    for seed in 0..8000 {
        *counts.entry(build_graph(&format!("tree:4@{seed}")).listed_edges().to_vec()).or_insert(0) += 1;
    }
    // There are 4² = 16 labelled trees on 4 nodes. Each count has mean 500 and standard deviation 22.
    assert_eq!(counts.len(), 16);
    assert!(counts.values().all(|count| (410..590).contains(count)), "{counts:?}");
}

#[test]
fn gnp_has_the_binomial_edge_count_and_joined_gnp_adds_the_fewest_edges() {
    const SAMPLE_COUNT: usize = 100;
    let mut total_edge_count = 0;
    for seed in 0..SAMPLE_COUNT {
        let sample = build_graph(&format!("gnp:1000,0.001@{seed}"));
        let joined = build_graph(&format!("joined-gnp:1000,0.001@{seed}"));
        let added_count = Components::from_graph(&sample).count() as usize - 1;
        assert!(sample.listed_edges().iter().all(|&edge| joined.has_arc(edge)));
        assert_eq!(joined.edge_count(), sample.edge_count() + added_count as u64);
        total_edge_count += sample.edge_count() as usize;
    }
    // The mean is 499.5, with a standard error of 2.2.
    assert!((493..=506).contains(&(total_edge_count / SAMPLE_COUNT)), "{total_edge_count}");
    assert_eq!(build_graph("gnp:30,0.5@4"), build_graph("joined-gnp:30,0.5@4"));
    assert_eq!(build_graph("gnp:5,0").edge_count(), 0);
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn random_graphs_are_connected_with_requested_size_and_degree(
        n in 2..60u32,
        degree in 1..60u32,
        p in 0.0..1.0f64,
        seed in any::<u64>(),
    ) {
        for text in [format!("tree:{n}"), format!("joined-gnp:{n},{}", p * p), format!("flock:{n}")] {
            let graph = build_graph(&format!("{text}@{seed}"));
            prop_assert_eq!(graph.node_count(), n);
            prop_assert_eq!(graph.check_runnable(), Ok(()));
        }
        if let Ok(generator) = format!("regular:{n},{degree}@{seed}").parse::<Generator>() {
            let graph = generator.build().unwrap().graph;
            prop_assert_eq!(graph.arc_count(), u64::from(n * degree));
            prop_assert_eq!(graph.compute_max_degree(), 2 * degree);
            prop_assert_eq!(graph.check_runnable(), Ok(()));
        }
    }

    #[test]
    fn diameter_bounds_converge_to_the_exact_diameter(population in generate_population(60)) {
        let exact = compute_diameter(&population.graph);
        let mut search = DiameterSearch::new(&population.graph);
        while search.get_exact_diameter().is_none() {
            let [low, high] = search.bounds().into();
            prop_assert!((low..=high).contains(&exact));
            search.advance(1);
        }
        prop_assert_eq!(search.get_exact_diameter(), Some(exact));
    }

    #[test]
    fn graph_is_independent_of_edge_order(population in generate_population(20)) {
        let graph = population.graph;
        let flip_if_undirected = |&[a, b]: &[u32; 2]| if graph.is_directed() { [a, b] } else { [b, a] };
        let reordered = graph.listed_edges().iter().rev().map(flip_if_undirected).collect();
        prop_assert_eq!(&Graph::new(graph.node_count(), reordered, graph.is_directed()).unwrap(), &graph);
        prop_assert!(graph.to_arcs().is_sorted());
    }
}
