//! Complete sample files, in several encodings and with several line endings.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tenure::graph::Components;
use tenure::graph::format::{ImportErrorKind, ImportOptions, import, import_with_options};

use crate::common::parse_json_lines;
use crate::{assert_summary_contains, import_text, list_readings};

/// Returns each entry of the manifest in the directory `name`, with the bytes of its file.
pub fn load_samples(name: &str) -> Vec<(Value, Vec<u8>)> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/graphs").join(name);
    let lines = fs::read_to_string(directory.join("manifest.jsonl")).unwrap();
    let entries = parse_json_lines(&lines);
    entries
        .map(|entry| (entry.clone(), fs::read(directory.join(entry["file"].as_str().unwrap())).unwrap()))
        .collect()
}

#[test]
fn files_match_their_manifest() {
    let files = [load_samples("awkward"), load_samples("reported")].concat();
    assert_eq!(files.len(), 39);
    for (entry, bytes) in files {
        if let Some(expected) = entry["error"].as_str() {
            assert!(import(&bytes).unwrap_err().to_string().contains(expected), "{entry}");
            continue;
        }
        let is_ambiguous = entry["file"] == "own-headings.csv";
        let options =
            if is_ambiguous { list_readings(&bytes).remove(0).options } else { ImportOptions::default() };
        let graph = import_with_options(&bytes, &options)
            .unwrap_or_else(|error| panic!("{error}: {entry}"))
            .population
            .graph;
        let components = Components::from_graph(&graph);
        let actual = json!({
            "nodes": graph.node_count(),
            "edges": graph.count_adjacent_pairs(),
            "arcs": graph.arc_count(),
            "directed": graph.is_directed(),
            "components": components.count(),
            "largest_component": components.find_largest().len(),
        });
        for (field, value) in actual.as_object().unwrap() {
            assert_eq!(entry.get(field).unwrap_or(value), value, "{field} of {entry}");
        }
    }
}

#[test]
fn encoding_and_line_endings_do_not_change_the_result() {
    for (entry, bytes) in load_samples("awkward") {
        let text = String::from_utf8(bytes.clone()).unwrap().replace(['\r', '\u{FEFF}'], "");
        let with_bom = format!("\u{FEFF}{text}");
        let mut variants = vec![
            with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            with_bom.into_bytes(),
            text.trim_end().into(),
            format!("{text}\n  \n\n").into_bytes(),
        ];
        variants.extend(["\r\n", "\r", " \n"].map(|end| text.replace('\n', end).into_bytes()));
        for variant in variants {
            assert_eq!(import(&variant), import(&bytes), "{entry}");
        }
        for pasted in [format!("\n\n{text}"), format!("```text\n{text}\n```\n")] {
            assert_eq!(import(pasted.as_bytes()).ok(), import(&bytes).ok(), "{entry}");
        }
    }
}

#[test]
fn undecoded_bytes_never_merge_agents() {
    let error = import(b"\xC3\xA9,b\nb,Z\xFCrich\nb,Z\xE4rich").unwrap_err();
    assert!(matches!((error.line, error.kind), (Some(2), ImportErrorKind::Encoding(_))));
    let labelled = import(b"graph [ node [ id 0 label \"\xC3\xA9 Z\xFCrich\" ] ]").unwrap();
    assert!(labelled.format_summary().contains("not in UTF-8"));
    assert_eq!(import(b"\x89PNG\0\0").unwrap_err().kind, ImportErrorKind::NotText);
    assert_eq!(import(b"a b\nb\0 c").unwrap_err().line, Some(2));
    assert_eq!(import(b" \n").unwrap_err().kind, ImportErrorKind::Empty);
}

#[test]
fn canonically_equivalent_names_are_equal() {
    assert_eq!(import_text("a Zoe\u{301}\nZo\u{E9} b"), import_text("a Zo\u{E9}\nZo\u{E9} b"));
}

#[test]
fn direction_argument_overrides_the_file() {
    let import_with_direction =
        |bytes, directed| import_with_options(bytes, &ImportOptions { directed, ..ImportOptions::default() });
    let arcs = import_with_direction(&b"a b\nb a\nc b"[..], Some(true)).unwrap();
    assert_eq!(
        (arcs.population.graph.listed_edges(), arcs.repeated_edge_count),
        (&[[0, 1], [1, 0], [2, 1]][..], 0)
    );
    let edges = import_with_direction(b"digraph { a -> b -> a }", Some(false)).unwrap();
    assert_eq!((edges.population.graph.is_directed(), edges.repeated_edge_count), (false, 1));
}

#[test]
fn file_in_which_every_arc_has_its_reverse_is_undirected() {
    let text = "digraph { a -> b -> c -> b -> a }";
    let imported = import_text(text);
    assert_eq!(imported.population.graph.listed_edges(), [[0, 1], [1, 2]]);
    assert!(
        imported.format_summary().ends_with("(DOT); every arc has its reverse, so the graph is undirected.")
    );
    let options = ImportOptions { directed: Some(true), ..ImportOptions::default() };
    let directed = import_with_options(text.as_bytes(), &options).unwrap().population.graph;
    assert!(directed.is_directed());
    assert_eq!(imported.build_oriented_graph(), Some(directed));
    assert!(
        import_text(r#"{"nodes": 2, "edges": [[0, 1], [1, 0]], "directed": true}"#)
            .population
            .graph
            .is_directed()
    );
}

#[test]
fn the_summary_counts_what_was_dropped() {
    let summary = "Read 4 agents and 2 edges (edge list); dropped 1 self-loop and 2 repeated edges.";
    assert_summary_contains("a b\nb a\na b\nc c\nc d", summary);
}
