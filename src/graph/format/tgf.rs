//! Reads the Trivial Graph Format: an id and a label on each line, then a `#`, then an edge on each line.

use std::collections::HashSet;

use super::attributes::AttributeKey;
use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::error::{ImportErrorKind, Result};
use super::text::{enumerate_lines, get_offset, split_first_token};

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "tgf", title: "TGF", detect, read };

const SECTION_SEPARATOR: &str = "#";

/// Returns the id and the label of each line above the separator, and the text below it. No comment may come first.
fn list_nodes(text: &str) -> Option<(impl Iterator<Item = (&str, &str)> + Clone, &str)> {
    let (above, below) = text.split_once("\n#")?;
    let (rest_of_line, edges) = below.split_once('\n').unwrap_or((below, ""));
    if !rest_of_line.trim().is_empty() || above.trim_start().starts_with(['#', '%']) {
        return None;
    }
    Some((enumerate_lines(above).map(|(_, line)| split_first_token(line)), edges))
}

/// Accepts distinct ids above the separator, if the first edge joins two of them.
fn detect(text: &str) -> bool {
    let Some((mut nodes, edges)) = list_nodes(text) else { return false };
    let mut ids = HashSet::new();
    let ends: Vec<&str> = edges.split_whitespace().take(2).collect();
    nodes.all(|(id, _)| ids.insert(id)) && ends.len() == 2 && ends.iter().all(|end| ids.contains(end))
}

/// Returns whether the lines above the separator could be edges too, since some label starts with
/// the id of another node.
pub(super) fn may_be_edge_list(text: &str) -> bool {
    let Some((mut nodes, _)) = list_nodes(text) else { return false };
    let ids: HashSet<&str> = nodes.clone().map(|(id, _)| id).collect();
    nodes.any(|(id, label)| {
        let (first_word, _) = split_first_token(label);
        first_word != id && ids.contains(first_word)
    })
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut is_in_edges = false;
    for (line_number, line) in enumerate_lines(text) {
        if line == SECTION_SEPARATOR {
            is_in_edges = true;
        } else {
            let result = if is_in_edges {
                read_edge(line, get_offset(text, line), builder)
            } else {
                read_node(line, builder)
            };
            result.map_err(|kind| kind.at_line(line_number))?;
        }
    }
    builder.check_references(text)
}

fn read_node(line: &str, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    let (id, label) = split_first_token(line);
    let agent = builder.declare_node(id)?;
    builder.attributes_mut(agent).set(AttributeKey::Name, label)
}

/// Reads two ids and ignores the edge's label.
fn read_edge(line: &str, offset: usize, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    let mut tokens = line.split_whitespace();
    let edge = builder.reference_edge([tokens.next(), tokens.next()], offset)?;
    builder.add_edge(edge, None)
}
