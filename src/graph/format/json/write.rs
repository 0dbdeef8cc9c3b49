//! Writes node-link JSON.

use crate::graph::Population;
use crate::graph::format::attributes::{DIRECTED_ATTRIBUTE, ID_ATTRIBUTE, needs_directed_attribute};

/// JavaScript represents every integer up to this exactly. A larger identifier is written as a string.
const MAX_EXACT_INTEGER: u64 = 1 << 53;

/// Returns `population` in the form of NetworkX's `node_link_data`. The node ids are the agents' indices.
pub(super) fn write(population: &Population) -> String {
    let Population { graph, ids, labels, positions } = population;
    let nodes = format_objects((0..graph.node_count() as usize).map(|agent| {
        let mut members = format!("\"id\": {agent}");
        if let Some(labels) = labels {
            members += &format!(", \"label\": {}", to_json_string(&labels[agent]));
        }
        if let Some(ids) = ids {
            let id = ids[agent];
            let quote = if id.unsigned_abs() > MAX_EXACT_INTEGER { "\"" } else { "" };
            members += &format!(", \"{ID_ATTRIBUTE}\": {quote}{id}{quote}");
        }
        if let Some(positions) = positions {
            let [x, y] = positions[agent];
            members += &format!(", \"x\": {x}, \"y\": {y}");
        }
        members
    }));
    let edges =
        format_objects(graph.iterate_edges().map(|[a, b]| format!("\"source\": {a}, \"target\": {b}")));
    let is_directed = graph.is_directed();
    let attributes = if needs_directed_attribute(graph) {
        format!("\"{DIRECTED_ATTRIBUTE}\": true")
    } else {
        String::new()
    };
    format!(
        "{{\n  \"directed\": {is_directed},\n  \"multigraph\": false,\n  \"graph\": {{{attributes}}},\n  \
         \"nodes\": [{nodes}\n  ],\n  \"edges\": [{edges}\n  ]\n}}\n"
    )
}

/// Returns the elements of an array: an object on its own line for each of `member_lists`.
fn format_objects(member_lists: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for members in member_lists {
        text.extend(["\n    {", &members, "},"]);
    }
    // Removes the trailing comma.
    text.pop();
    text
}

/// Returns `text` as a JSON string literal, with its quotes.
pub(in crate::graph::format) fn to_json_string(text: &str) -> String {
    serde_json::to_string(text).expect("serialising a string to JSON cannot fail")
}
