//! Tests of graph import and export, through the library's public interface.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../common/mod.rs"]
mod common;
mod containers;
mod dot;
mod exports;
mod limits;
mod mutations;
mod numbered;
mod rows;
mod samples;
mod structured;
mod tables;

use tenure::graph::format::{ImportErrorKind, ImportedGraph, Reading, import};

#[track_caller]
fn import_text(text: &str) -> ImportedGraph {
    import(text.as_bytes()).unwrap_or_else(|error| panic!("{error}, in\n{text}"))
}

/// Returns the readings of a file that must be ambiguous.
#[track_caller]
fn list_readings(bytes: &[u8]) -> Vec<Reading> {
    match import(bytes).map_err(|error| error.kind) {
        Err(ImportErrorKind::Undecided(readings)) => readings,
        other => panic!("{:?}, in\n{}", other.map(describe_import), String::from_utf8_lossy(bytes)),
    }
}

#[track_caller]
fn describe_graph(text: &str) -> String {
    describe_import(import_text(text))
}

/// Returns the agents in order and then the edges: `a b c: a-b b-c`, with `>` for an arc.
fn describe_import(imported: ImportedGraph) -> String {
    let population = imported.population;
    let graph = &population.graph;
    let operator = if graph.is_directed() { ">" } else { "-" };
    let agents: Vec<_> = (0..graph.node_count()).map(|agent| population.get_label(agent)).collect();
    let edges = graph
        .listed_edges()
        .iter()
        .map(|edge| format!(" {}", edge.map(|agent| population.get_label(agent)).join(operator)));
    format!("{}:{}", agents.join(" "), edges.collect::<String>())
}

/// Each case is a text and the expected result of `describe_graph`.
#[track_caller]
fn assert_imports(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(describe_graph(text), *expected, "in\n{text}");
    }
}

/// Each case is a text, the expected line of the error, and a substring of its message.
#[track_caller]
fn assert_rejects(cases: &[(&str, usize, &str)]) {
    for &(text, line, message) in cases {
        let excerpt: String = text.chars().take(200).collect();
        let Err(error) = import(text.as_bytes()) else { panic!("no error in\n{excerpt}") };
        assert!(error.line == Some(line) && error.to_string().contains(message), "{error}, in\n{excerpt}");
    }
}

#[track_caller]
fn assert_summary_contains(text: &str, note: &str) {
    let summary = import_text(text).format_summary();
    assert!(summary.contains(note), "{summary}");
}

#[track_caller]
fn import_positions(text: &str) -> Vec<[f32; 2]> {
    import_text(text).population.positions.expect("the file must have usable positions")
}
