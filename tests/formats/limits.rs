//! Input over a limit is rejected with the limit in the message, and input at the limit is accepted.

use tenure::graph::format::{ImportErrorKind, check_file_size, import};

use crate::{assert_rejects, import_text};

#[test]
fn declared_sizes_over_the_limit_are_rejected() {
    let agent_limit = "limit is 1,000,000";
    let edge_limit = "limit is 10,000,000";
    assert_rejects(&[
        ("*Vertices 1000000000000", 1, agent_limit),
        (&format!("*Vertices {}", "9".repeat(50)), 1, agent_limit),
        ("p edge 1000001 0", 1, agent_limit),
        ("p edge 5 10000001", 1, edge_limit),
        ("%%MatrixMarket matrix array real general\n1000000000000 1000000000000", 2, agent_limit),
        ("%%MatrixMarket matrix coordinate real general\n5 5 1000000000000", 2, edge_limit),
        (":~~~~~~~~", 1, agent_limit),
        ("~~~~~~~~", 1, agent_limit),
        (r#"{"nodes": 1000000000000, "edges": []}"#, 1, agent_limit),
    ]);
    assert_eq!(check_file_size(100_000_000), Ok(()));
    assert_eq!(check_file_size(100_000_001).unwrap_err().kind, ImportErrorKind::TooLong);
}

#[test]
fn expansion_of_small_files_is_limited() {
    let names = (0..4000).map(|name| name.to_string()).collect::<Vec<_>>().join(",");
    let long_name = "x".repeat(20_000);
    assert_rejects(&[
        (&format!("digraph {{\n{{{names}}} -> {{{names}}} }}"), 2, "limit of 10,000,000"),
        (&format!("graph {{ {long_name} [label=\"{}\"] }}", "\\N".repeat(20_000)), 1, "limit of 100 MB"),
        (&format!("~@MG{}", "~".repeat((5000 * 4999 / 2_usize).div_ceil(6))), 1, "limit of 10,000,000"),
    ]);
}

#[test]
fn nesting_is_limited_to_100_levels() {
    for (start, open, close, end) in [
        ("graph {", "{", "}", "}"),
        ("graph [", " a [", "]", "]"),
        ("{\"edges\": [], \"a\": ", "[", "]", "}"),
        ("<graphml><graph/>", "<a>", "</a>", "</graphml>"),
    ] {
        let create_nested =
            |depth: usize| [start, &open.repeat(depth - 1), &close.repeat(depth - 1), end].concat();
        assert_eq!(import_text(&create_nested(100)).population.graph.node_count(), 0);
        for depth in [101, 100_000] {
            assert_eq!(
                import(create_nested(depth).as_bytes()).unwrap_err().kind,
                ImportErrorKind::TooDeep,
                "{start}"
            );
        }
    }
}
