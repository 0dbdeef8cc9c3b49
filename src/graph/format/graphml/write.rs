//! Writes GraphML.

use crate::graph::Population;
use crate::graph::format::attributes::{DIRECTED_ATTRIBUTE, ID_ATTRIBUTE, flip_y, needs_directed_attribute};
use crate::graph::format::json::to_json_string;

/// The attribute for a label as a JSON string. It is written if the label has characters that XML 1.0 forbids.
pub(super) const JSON_LABEL_ATTRIBUTE: &str = "tenure_label";

/// Returns `population` as a GraphML document whose node ids are the agents' indices.
pub(super) fn write(population: &Population) -> String {
    let graph = &population.graph;
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text += "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    text += &format_keys(population);
    let direction = if graph.is_directed() { "directed" } else { "undirected" };
    let mut graph_data = String::new();
    if needs_directed_attribute(graph) {
        let name = DIRECTED_ATTRIBUTE;
        text += &format!("  <key id=\"{name}\" for=\"graph\" attr.name=\"{name}\" attr.type=\"boolean\"/>\n");
        graph_data = format!("    <data key=\"{name}\">true</data>\n");
    }
    text += &format!("  <graph edgedefault=\"{direction}\">\n{graph_data}");
    for agent in 0..graph.node_count() as usize {
        let data = format_node_data(population, agent);
        if data.is_empty() {
            text += &format!("    <node id=\"{agent}\"/>\n");
        } else {
            text += &format!("    <node id=\"{agent}\">{data}</node>\n");
        }
    }
    text.extend(graph.iterate_edges().map(|[a, b]| format!("    <edge source=\"{a}\" target=\"{b}\"/>\n")));
    text + "  </graph>\n</graphml>\n"
}

/// Returns a `<key>` element for each attribute that any node has.
fn format_keys(population: &Population) -> String {
    let mut keys = String::new();
    let mut add_key = |name: &str, value_type: &str| {
        keys +=
            &format!("  <key id=\"{name}\" for=\"node\" attr.name=\"{name}\" attr.type=\"{value_type}\"/>\n");
    };
    if let Some(labels) = &population.labels {
        add_key("label", "string");
        if labels.iter().any(|label| label.contains(is_forbidden_in_xml)) {
            add_key(JSON_LABEL_ATTRIBUTE, "string");
        }
    }
    if population.ids.is_some() {
        add_key(ID_ATTRIBUTE, "long");
    }
    if population.positions.is_some() {
        add_key("x", "float");
        add_key("y", "float");
    }
    keys
}

/// Returns the `<data>` elements of `agent`.
fn format_node_data(population: &Population, agent: usize) -> String {
    let mut data = String::new();
    let mut add_data = |key: &str, value: String| data += &format!("<data key=\"{key}\">{value}</data>");
    if let Some(labels) = &population.labels {
        let label = &labels[agent];
        add_data("label", escape_text(label));
        if label.contains(is_forbidden_in_xml) {
            // JSON escapes control characters, but not these two.
            let json = to_json_string(label).replace('\u{FFFE}', "\\ufffe").replace('\u{FFFF}', "\\uffff");
            add_data(JSON_LABEL_ATTRIBUTE, escape_text(&json));
        }
    }
    if let Some(ids) = &population.ids {
        add_data(ID_ATTRIBUTE, ids[agent].to_string());
    }
    if let Some(positions) = &population.positions {
        let [x, y] = positions[agent];
        add_data("x", x.to_string());
        add_data("y", flip_y(y).to_string());
    }
    data
}

/// Returns whether XML 1.0 forbids `character`, even as a character reference.
fn is_forbidden_in_xml(character: char) -> bool {
    (character < ' ' && !matches!(character, '\t' | '\n' | '\r'))
        || matches!(character, '\u{FFFE}' | '\u{FFFF}')
}

/// Escapes `text` as XML content. Forbidden characters become U+FFFD.
fn escape_text(text: &str) -> String {
    quick_xml::escape::partial_escape(text.replace(is_forbidden_in_xml, "\u{FFFD}")).replace('\r', "&#13;")
}
