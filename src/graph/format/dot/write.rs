//! Writes DOT.

use crate::graph::format::attributes::{DIRECTED_ATTRIBUTE, ID_ATTRIBUTE, flip_y, needs_directed_attribute};
use crate::graph::{Graph, Point, Population};

/// The attribute of a graph that gives the factor by which its positions were scaled.
pub(super) const SCALE_ATTRIBUTE: &str = "tenure_scale";
/// Graphviz measures `pos` in points, and draws a node three quarters of an inch wide.
const POINTS_PER_INCH: f32 = 72.0;

/// Returns `population` as a DOT graph whose node names are the agents' indices.
pub(super) fn write(population: &Population) -> String {
    let Population { graph, ids, labels, positions } = population;
    let keyword = if graph.is_directed() { "digraph" } else { "graph" };
    let operator = if graph.is_directed() { "->" } else { "--" };
    let mut text = format!("{keyword} {{\n");
    if needs_directed_attribute(graph) {
        text += &format!("  {DIRECTED_ATTRIBUTE}=true;\n");
    }
    let scale = positions.as_ref().map_or(1.0, |positions| choose_scale(graph, positions));
    if positions.is_some() {
        text += &format!("  inputscale={POINTS_PER_INCH};\n  {SCALE_ATTRIBUTE}={scale};\n");
    }
    for agent in 0..graph.node_count() as usize {
        let mut attributes = Vec::new();
        if let Some(labels) = labels {
            attributes.push(format!("label=\"{}\"", escape_label(&labels[agent])));
        }
        if let Some(ids) = ids {
            attributes.push(format!("{ID_ATTRIBUTE}={}", ids[agent]));
        }
        if let Some(positions) = positions {
            let [x, y] = positions[agent].map(|coordinate| coordinate * scale);
            attributes.push(format!("pos=\"{x},{}\"", flip_y(y)));
        }
        if attributes.is_empty() {
            text += &format!("  {agent};\n");
        } else {
            text += &format!("  {agent} [{}];\n", attributes.join(", "));
        }
    }
    text.extend(graph.iterate_edges().map(|[a, b]| format!("  {a} {operator} {b};\n")));
    text + "}\n"
}

/// Returns the factor that puts a typical agent one to two inches from its nearest neighbour.
///
/// It is a power of two, so that dividing by it restores each position exactly.
fn choose_scale(graph: &Graph, positions: &[Point]) -> f32 {
    let mut nearest = vec![f32::INFINITY; positions.len()];
    for edge in graph.iterate_edges() {
        let [[x1, y1], [x2, y2]] = edge.map(|agent| positions[agent as usize]);
        for agent in edge {
            nearest[agent as usize] = nearest[agent as usize].min(libm::hypotf(x2 - x1, y2 - y1));
        }
    }
    nearest.retain(|distance| distance.is_normal());
    nearest.sort_unstable_by(f32::total_cmp);
    let median = nearest.get(nearest.len() / 2).copied().unwrap_or(1.0);
    let scale = libm::exp2f(libm::log2f(POINTS_PER_INCH / median).ceil());
    let is_exact =
        positions.as_flattened().iter().all(|&coordinate| coordinate * scale / scale == coordinate);
    if is_exact { scale } else { 1.0 }
}

/// Escapes `label` against both the backslash sequences and the HTML entities that Graphviz decodes.
fn escape_label(label: &str) -> String {
    let mut escaped = String::new();
    for character in label.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '\n' => escaped += "\\n",
            '&' => escaped += "&amp;",
            _ if character.is_control() => escaped += &format!("&#{};", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}
