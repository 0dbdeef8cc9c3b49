//! Writes edge lists.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;

use crate::graph::format::json::to_json_string;
use crate::graph::format::table::contains_arrow;
use crate::graph::format::text::BYTE_ORDER_MARK;
use crate::graph::{Graph, Pair, Population};
use crate::unicode::to_nfc;

/// What stands between the names of an arc, in place of the space of an edge.
///
/// igraph allows no comment that could declare the direction, but reads any white space.
pub(super) const ARC_SEPARATOR: &str = "\t \t";

/// Returns a distinct, non-empty name for each agent: its label, or its index if there are no labels.
///
/// An empty or duplicate label gets the suffix `~` and the agent's index.
pub fn create_unique_names(population: &Population) -> Vec<String> {
    match &population.labels {
        Some(labels) => make_unique(labels),
        None => (0..population.graph.node_count()).map(|agent| agent.to_string()).collect(),
    }
}

fn make_unique(labels: &[String]) -> Vec<String> {
    let labels: Vec<_> = labels.iter().map(|label| to_nfc(label)).collect();
    let mut reserved = HashSet::from([""]);
    let is_first_use: Vec<bool> = labels.iter().map(|label| reserved.insert(label)).collect();
    let create_name = |(agent, label): (usize, &Cow<str>)| {
        let mut name = label.to_string();
        // Suffixed names end in distinct indices, so they can collide only with labels.
        while !is_first_use[agent] && reserved.contains(name.as_str()) {
            name += &format!("~{agent}");
        }
        name
    };
    labels.iter().enumerate().map(create_name).collect()
}

/// Returns one edge a line, ordered so that the agents are first mentioned in the order of their indices.
///
/// An agent that no edge can introduce in that order gets a line of its own.
pub fn to_text(population: &Population) -> String {
    let names = create_unique_names(population);
    let tokens: Vec<_> = names.iter().map(|name| quote_if_needed(name)).collect();
    let mut text = String::new();
    let mut mentioned_count = 0;
    for edge in sort_by_last_agent(&population.graph) {
        let [a, b] = edge.map(|agent| agent as usize);
        // An edge can introduce both of its agents only if they are consecutive and in order.
        let first_introduced = if a + 1 == b { a } else { a.max(b) };
        for token in tokens.get(mentioned_count..first_introduced).unwrap_or_default() {
            text.extend([token, "\n"]);
        }
        text.extend([&tokens[a], " ", &tokens[b], "\n"]);
        mentioned_count = a.max(b) + 1;
    }
    for token in &tokens[mentioned_count..] {
        text.extend([token, "\n"]);
    }
    text
}

/// Returns the edges in the order that mentions the agents by ascending index, as far as edges can.
fn sort_by_last_agent(graph: &Graph) -> Vec<Pair> {
    let mut edges: Vec<Pair> = graph.iterate_edges().collect();
    edges.sort_unstable_by_key(|&[a, b]| (a.max(b), Reverse(a.min(b)), a));
    edges
}

/// Returns two bare names on each line and nothing else, which is all that igraph and NetworkX both read.
pub(super) fn write(population: &Population) -> String {
    let names = match &population.labels {
        Some(labels) => make_unique(&labels.iter().map(|label| to_bare_name(label)).collect::<Vec<_>>()),
        None => create_unique_names(population),
    };
    let separator = if population.graph.is_directed() { ARC_SEPARATOR } else { " " };
    let mut text = String::new();
    for [a, b] in sort_by_last_agent(&population.graph) {
        text.extend([&names[a as usize], separator, &names[b as usize], "\n"]);
    }
    text
}

/// Returns `label` with `_` for each character that a reader could take for a separator, a quote or a comment.
fn to_bare_name(label: &str) -> String {
    let is_syntax = |character: char| {
        let is_symbol = character.is_ascii_punctuation() && !matches!(character, '-' | '.' | '\'');
        is_symbol
            || character.is_whitespace()
            || character.is_control()
            || matches!(character, BYTE_ORDER_MARK | '←' | '→' | '↔')
    };
    let name = label.replace(is_syntax, "_");
    if name.contains(char::is_alphanumeric) { name } else { format!("_{name}") }
}

/// Returns `name` as a JSON string if it would not be read back as one bare token.
fn quote_if_needed(name: &str) -> Cow<'_, str> {
    let needs_quotes = name.is_empty()
        || contains_arrow(name)
        || name.starts_with(['#', '%', '/', '{', '(', BYTE_ORDER_MARK])
        || name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '"');
    if needs_quotes { to_json_string(name).into() } else { name.into() }
}
