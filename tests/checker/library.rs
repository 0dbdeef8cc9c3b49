//! The bundled protocols and the page's starter text have the properties that `docs/library.md` lists for them.
//!
//! A value with four decimals was solved exactly by an independent implementation.

use serde_json::{Value, json};
use tenure::checker::{CheckOptions, CheckReport, Time};
use tenure::scenario::{Link, Settings};

use crate::common::{parse_json_scenario, parse_link_scenario};
use crate::support::{EVERY_START, FROM_START, assert_time, check_graphs, check_scenario, create_scenario};

const STARTER_SOURCE: &str = include_str!("../../src/ui/protocol/starter.protocol");
/// The virus must outlast the distance between two leaders.
const SMALL_ANONYMOUS: &str = "protocol=anonymous&tmax=2&tvirus=3&tshld=2&trest=2&ttoken=1";
/// The relative error of a value of at least 4 that is rounded to four decimals is below this.
const TOLERANCE: f64 = 2e-5;

fn check_link(link: &str, options: CheckOptions) -> CheckReport {
    check_scenario(&parse_link_scenario(link), options)
}

/// Asserts that the start of `link` converges and stabilizes in `expected` steps.
#[track_caller]
fn assert_start_time(link: &str, expected: f64) {
    let start = check_link(link, FROM_START).start.unwrap();
    assert_time(start.stabilization, expected, TOLERANCE, link);
    assert_time(start.convergence, expected, TOLERANCE, link);
}

/// Asserts that `settings` converges on every connected graph of up to `max_node_count` agents.
#[track_caller]
fn assert_converges_everywhere(
    settings: &Settings,
    max_node_count: u32,
    is_directed: bool,
    options: CheckOptions,
) {
    assert_eq!(check_graphs(settings, max_node_count, is_directed, options).counterexample, None);
}

#[test]
fn tokens_has_its_known_times_and_a_safe_set_that_is_stable() {
    for (graph, expected) in
        [("complete:3", 4.375), ("complete:5", 19.0098), ("ring:6", 36.8435), ("star:5", 23.1277)]
    {
        assert_start_time(&format!("protocol=tokens&graph={graph}"), expected);
    }
    let report = check_link("protocol=tokens&graph=path:4", EVERY_START);
    assert!(!report.converges() && report.weakest_safe.is_some());
    assert_eq!(report.least_holding, Time::Infinite);
    assert_converges_everywhere(&Link::parse("protocol=tokens").settings, 4, false, FROM_START);
}

#[test]
fn leader_minion_has_its_known_times() {
    for (node_count, expected) in [(3, 7.1667), (4, 12.9436), (5, 22.0223)] {
        assert_start_time(&format!("protocol=leader-minion&graph=complete:{node_count}&top=3"), expected);
    }
}

#[test]
fn epidemic_has_its_closed_forms() {
    for node_count in [3, 8, 30] {
        let harmonic_number: f64 = (1..node_count).map(|term| 1.0 / f64::from(term)).sum();
        let other_count = f64::from(node_count - 1);
        assert_start_time(
            &format!("protocol=epidemic&graph=complete:{node_count}"),
            2.0 * other_count * harmonic_number,
        );
        assert_start_time(
            &format!("protocol=epidemic&graph=ring:{node_count}"),
            f64::from(node_count) * other_count,
        );
    }
}

#[test]
fn exact_majority_has_its_known_times_and_the_majority_always_wins() {
    assert_start_time("protocol=exact-majority&graph=complete:5", 20.5);
    assert_start_time("protocol=exact-majority&graph=ring:5", 23.8233);
    let source = Link::parse("protocol=exact-majority").settings.protocol.definition().source.clone();
    let only_a_is_safe = source.replace(" or all(opinion = B or opinion = WEAK_B)", "");
    assert_ne!(only_a_is_safe, source);
    assert_converges_everywhere(
        &create_scenario(&only_a_is_safe, "graph=path:2").settings,
        4,
        false,
        FROM_START,
    );
    assert!(!check_link("protocol=exact-majority&graph=ring:5", EVERY_START).converges());
}

#[test]
fn approximate_majority_can_cancel_out_and_otherwise_keeps_its_consensus() {
    let report = check_link("protocol=majority&graph=complete:6", FROM_START);
    assert_eq!(report.least_holding, Time::Infinite);
    assert_eq!(report.counterexample.unwrap().sentences[2], "Agents 0, 1, 2, 3, 4 and 5 keep opinion = U.");
    // One agent with an opinion spreads it by an epidemic in both directions: (n − 1)·H(n − 1) steps.
    let start = json!([{ "opinion": 0 }, { "opinion": 2 }, { "opinion": 2 }, { "opinion": 2 }]);
    let scenario =
        parse_json_scenario(&json!({ "protocol": "majority", "graph": "complete:4", "start": start }));
    assert_time(check_scenario(&scenario, FROM_START).start.unwrap().convergence, 5.5, TOLERANCE, "AUUU");
}

#[test]
fn bullets_has_its_known_times_and_a_safe_set_that_is_stable() {
    for (node_count, expected) in [(3, 19.0), (4, 36.0), (5, 46.7185)] {
        let link = format!("protocol=bullets&graph=directed-ring:{node_count}");
        let report = check_link(&link, EVERY_START);
        assert_time(report.worst_stabilization, expected, TOLERANCE, &link);
        assert!(report.converges() && report.least_holding == Time::Infinite);
    }
    let report = check_link("protocol=bullets&graph=directed-ring:2", EVERY_START);
    assert_eq!(report.describe_convergence(), "8 of the 64 configurations never become safe.");
}

#[test]
fn distance_has_its_known_times_and_needs_a_bound_on_n() {
    assert_time(
        check_link("protocol=distance&graph=directed-ring:2", EVERY_START).worst_stabilization,
        6.0,
        TOLERANCE,
        "n = 2",
    );
    let report = check_link("protocol=distance&graph=directed-ring:3", EVERY_START);
    assert_eq!(report.configuration_count.to_f64(), 884_736.0);
    assert_time(report.worst_stabilization, 16.1549, TOLERANCE, "n = 3");
    let report = check_link("protocol=distance&graph=directed-ring:3&N=2", FROM_START);
    assert_eq!(report.start.unwrap().stabilization, Time::Infinite);
}

#[test]
fn walking_leader_stabilizes_on_every_graph() {
    let settings = Link::parse("protocol=walking-leader").settings;
    assert_converges_everywhere(&settings, 5, false, EVERY_START);
    assert_converges_everywhere(&settings, 4, true, EVERY_START);
    // On a complete graph a move changes no count, so it takes the (n − 1)² steps of elimination.
    let report = check_link("protocol=walking-leader&graph=complete:6", EVERY_START);
    assert_time(report.worst_stabilization, 25.0, TOLERANCE, "complete:6");
    assert_eq!(report.least_holding, Time::Infinite);
}

#[test]
fn tree_oracle_stabilizes_on_every_rooted_tree() {
    let check_tree = |edges: &[Value]| {
        let graph = json!({ "nodes": edges.len() + 1, "edges": edges, "directed": true });
        check_scenario(
            &parse_json_scenario(&json!({ "protocol": "tree-oracle", "graph": graph })),
            EVERY_START,
        )
    };
    // Each of the agents 1 to 5 chooses an earlier one as its parent, by a digit in the factorial number system.
    for mut code in 0..120 {
        let mut edges = Vec::new();
        for child in 1..=5 {
            edges.push(json!([code % child, child]));
            code /= child;
        }
        assert!(check_tree(&edges).stabilizes(), "{edges:?}");
    }
    assert!(!check_tree(&[json!([0, 2]), json!([1, 2])]).converges());
}

#[test]
fn phase_clock_takes_four_steps_for_each_phase_of_two_agents() {
    let source = Link::parse("protocol=phase-clock").settings.protocol.definition().source.clone();
    let scenario = create_scenario(&format!("{source}safe when all(phase = 11)"), "graph=complete:2");
    assert_time(
        check_scenario(&scenario, FROM_START).start.unwrap().convergence,
        44.0,
        TOLERANCE,
        "phase 11",
    );
}

#[test]
fn successors_converge_on_every_small_graph_from_their_starts() {
    for start in ["all-leaders", "no-leader", "random"] {
        let same_speed = Link::parse(&format!("protocol=same-speed&tmax=6&start={start}")).settings;
        assert_converges_everywhere(&same_speed, 3, false, FROM_START);
        let anonymous = Link::parse(&format!("{SMALL_ANONYMOUS}&start={start}")).settings;
        assert_converges_everywhere(&anonymous, 3, false, FROM_START);
    }
}

#[test]
fn starter_text_converges_on_every_small_graph() {
    let settings = create_scenario(STARTER_SOURCE, "graph=path:2&top=4").settings;
    for is_directed in [false, true] {
        assert_converges_everywhere(&settings, 3, is_directed, EVERY_START);
    }
    for graph in ["ring:5", "path:4", "directed-ring:4"] {
        let scenario = create_scenario(STARTER_SOURCE, &format!("graph={graph}&top=6"));
        assert!(check_scenario(&scenario, FROM_START).converges(), "{graph}");
    }
}

#[test]
#[ignore = "it takes about two minutes and 2 GB"]
fn successors_and_starter_text_converge_from_every_configuration() {
    assert_converges_everywhere(&Link::parse("protocol=same-speed&tmax=6").settings, 3, true, EVERY_START);
    assert_converges_everywhere(&Link::parse(SMALL_ANONYMOUS).settings, 3, false, EVERY_START);
    assert_converges_everywhere(
        &create_scenario(STARTER_SOURCE, "graph=path:2&top=6").settings,
        4,
        false,
        EVERY_START,
    );
}
