//! Reads the edge lists that need no inference: exported ones, and the text that the editor shows.

use super::write::ARC_SEPARATOR;
use crate::graph::Population;
use crate::graph::format::attributes::AttributeKey;
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::{ImportErrorKind, Result};
use crate::graph::format::limits::check_file_size;
use crate::graph::format::options::ImportOptions;
use crate::graph::format::table::{Arrow, CellKind, Row, split_line, tokenize};
use crate::graph::format::text::enumerate_lines;

/// Starts a list that the first release exported, and is followed by `directed` or `undirected`.
const SIGNATURE: &str = "# Tenure edge list:";
/// In such a list, starts a comment with an agent's name, followed by attribute names and values.
const ATTRIBUTE_PREFIX: &str = "# agent ";

/// Parses the output of [`to_text`](super::to_text), or text typed like it: an edge or a node on each line.
///
/// No header is inferred. If `is_directed`, each edge is an arc from its first name to its second, unless an arrow
/// between them points back or both ways.
pub fn from_text(text: &str, is_directed: bool) -> Result<Population> {
    check_file_size(text.len())?;
    let mut builder = GraphBuilder::default();
    let mut row = Row::default();
    for (line_number, line) in enumerate_lines(text) {
        read_line(line, &mut row, &mut builder).map_err(|kind| kind.at_line(line_number))?;
    }
    Ok(builder.build(ImportOptions { directed: Some(is_directed), ..ImportOptions::default() })?.population)
}

/// Returns whether `text` has the signature of the first release, or the separator of exported arcs.
pub(super) fn is_exported(text: &str) -> bool {
    text.trim_start().starts_with(SIGNATURE) || has_arc_separator(text)
}

fn has_arc_separator(text: &str) -> bool {
    let first_line = enumerate_lines(text).next().map_or("", |(_, line)| line);
    first_line
        .split(ARC_SEPARATOR)
        .filter(|name| !name.is_empty() && !name.contains(char::is_whitespace))
        .count()
        == 2
        && first_line.split_whitespace().count() == 2
}

/// Reads an edge or a node from each line of `text` into `builder`.
pub(super) fn read_exported(text: &str, builder: &mut GraphBuilder) -> Result {
    let declaration = text.trim_start().strip_prefix(SIGNATURE).unwrap_or_default();
    builder.is_directed = declaration.trim_start().starts_with("directed") || has_arc_separator(text);
    builder.is_direction_binding = true;
    builder.format_title = "edge list";
    let mut row = Row::default();
    for (line_number, line) in enumerate_lines(text) {
        let result = match line.strip_prefix(ATTRIBUTE_PREFIX) {
            Some(attributes) => read_attributes(attributes, builder),
            None => read_line(line, &mut row, builder),
        };
        result.map_err(|kind| kind.at_line(line_number))?;
    }
    Ok(())
}

/// Reads a comment, one node, or an edge with optional weights. `row` is scratch space.
fn read_line(line: &str, row: &mut Row, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    if line.starts_with('%') {
        return Ok(());
    }
    row.clear();
    split_line(line, row)?;
    if let Some(token) = row.cells.iter().skip(2).find(|token| CellKind::from_cell(token) == CellKind::Text) {
        return Err(ImportErrorKind::expected(
            "two names at most (put a name with spaces in double quotes)",
            token,
        ));
    }
    let mut agents = row.cells.iter().take(2).map(|name| builder.get_or_add_node(name));
    match (agents.next().transpose()?, agents.next().transpose()?, row.arrow) {
        (Some(first), Some(second), arrow) => {
            if arrow != Some(Arrow::Backward) {
                builder.add_edge([first, second], None)?;
            }
            if matches!(arrow, Some(Arrow::Backward | Arrow::Both)) {
                builder.add_edge([second, first], None)?;
            }
            Ok(())
        }
        (_, _, Some(_)) => Err(ImportErrorKind::missing_endpoint(true)),
        _ => Ok(()),
    }
}

/// Reads a node's name, followed by pairs of an attribute name and a value.
fn read_attributes(line: &str, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    let mut tokens = tokenize(line);
    let mut next_token = || tokens.next().map(|token| token.map(|token| token.text)).transpose();
    // The comment of a node whose edges were deleted by hand is ignored.
    let Some(agent) = next_token()?.and_then(|name| builder.find_node(&name)) else { return Ok(()) };
    while let Some(name) = next_token()?
        && let Some(value) = next_token()?
    {
        if let Some(key) = AttributeKey::from_name(&name, AttributeKey::YDown) {
            builder.attributes_mut(agent).set(key, &value)?;
        }
    }
    Ok(())
}
