//! Reads nauty's graph6, sparse6 and digraph6: a graph on one line, with six bits in each character.
//!
//! A line is an optional prefix (`:` for sparse6, `&` for digraph6), the node count, and the edge data.

use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::error::{ImportErrorKind, Result};
use super::text::enumerate_lines;
use crate::graph::Agent;

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "graph6", title: "graph6", detect, read };

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
const BITS_PER_CHARACTER: u32 = 6;
/// The character that encodes the value 0. The value 63 is `~`.
const ZERO_CHARACTER: u8 = b'?';

fn is_data_character(character: char) -> bool {
    ('?'..='~').contains(&character)
}

/// Removes the prefix of sparse6, digraph6 or incremental sparse6.
fn strip_dialect_prefix(line: &str) -> &str {
    line.strip_prefix([':', '&', ';']).unwrap_or(line)
}

/// Accepts a header, or lines of data characters only, which as an edge list would have no edges.
///
/// Such lines could also be JSON or a table separated by `|`, and then the length must match the node count.
fn detect(text: &str) -> bool {
    let Some((_, first_line)) = enumerate_lines(text).next() else { return false };
    if HEADERS.iter().any(|header| first_line.starts_with(header)) {
        return true;
    }
    if !enumerate_lines(text).all(|(_, line)| strip_dialect_prefix(line).chars().all(is_data_character)) {
        return false;
    }
    let has_dialect_prefix = first_line.starts_with([':', '&']);
    let may_be_other_format = first_line.contains('|') || first_line.starts_with(['{', '[']);
    let has_matching_length = split_node_count(first_line.as_bytes())
        .is_some_and(|(node_count, data)| compute_matrix_length(node_count, false) == data.len() as u128);
    has_dialect_prefix || !may_be_other_format || has_matching_length
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut lines = enumerate_lines(text)
        .map(|(line_number, line)| (line_number, strip_header(line)))
        .filter(|(_, line)| !line.is_empty());
    let (line_number, line) = lines.next().ok_or(ImportErrorKind::Empty)?;
    read_line(line, builder).map_err(|kind| kind.at_line(line_number))?;
    if lines.next().is_some() {
        builder.note_multiple_graphs();
    }
    Ok(())
}

fn strip_header(line: &str) -> &str {
    HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line).trim_start()
}

fn read_line(line: &str, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    if line.starts_with(';') {
        return Err(ImportErrorKind::Unsupported("the line is incremental sparse6: give a complete graph"));
    }
    let is_sparse = line.starts_with(':');
    builder.is_directed = line.starts_with('&');
    if is_sparse {
        builder.format_title = "sparse6";
    } else if builder.is_directed {
        builder.format_title = "digraph6";
    }
    let encoded = strip_dialect_prefix(line);
    if let Some(index) = encoded.find(|character| !is_data_character(character)) {
        return Err(ImportErrorKind::expected("characters from `?` to `~`", &encoded[index..]));
    }
    let (node_count, data) =
        split_node_count(encoded.as_bytes()).ok_or(ImportErrorKind::Missing("the number of nodes"))?;
    builder.add_numbered_nodes(0, node_count, 0)?;
    if is_sparse { read_sparse_data(data, builder) } else { read_matrix_data(data, builder) }
}

/// Returns the node count and the edge data. The count has one character, or three after `~`, or six after `~~`.
fn split_node_count(encoded: &[u8]) -> Option<(u128, &[u8])> {
    let (digits, data) = match encoded {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
        [b'~', rest @ ..] => rest.split_at_checked(3),
        _ => encoded.split_at_checked(1),
    }?;
    let append_digit = |count: u128, digit: &u8| {
        count << BITS_PER_CHARACTER | u128::from(digit.saturating_sub(ZERO_CHARACTER))
    };
    Some((digits.iter().fold(0, append_digit), data))
}

/// Returns the bits of `data`, most significant first.
fn decode_bits(data: &[u8]) -> impl Iterator<Item = bool> {
    data.iter().flat_map(|byte| {
        (0..BITS_PER_CHARACTER).rev().map(move |bit| (byte - ZERO_CHARACTER) >> bit & 1 == 1)
    })
}

/// Returns the number of characters in the adjacency matrix of `node_count` nodes.
fn compute_matrix_length(node_count: u128, is_directed: bool) -> u128 {
    let bit_count =
        if is_directed { node_count * node_count } else { node_count * node_count.saturating_sub(1) / 2 };
    bit_count.div_ceil(BITS_PER_CHARACTER.into())
}

/// Reads the upper triangle column by column for graph6, or the whole matrix row by row for digraph6.
fn read_matrix_data(data: &[u8], builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    let node_count = builder.node_count();
    let is_directed = builder.is_directed;
    let declared = compute_matrix_length(node_count.into(), is_directed);
    let found = data.len() as u128;
    if declared != found {
        return Err(ImportErrorKind::WrongCount { items: "characters of edges", declared, found });
    }
    builder
        .check_edge_capacity(data.iter().map(|byte| u64::from((byte - ZERO_CHARACTER).count_ones())).sum())?;
    let mut bits = decode_bits(data);
    for a in 0..node_count {
        let entry_count = if is_directed { node_count } else { a };
        for (b, is_edge) in (0..entry_count).zip(&mut bits) {
            if is_edge {
                builder.add_edge(if is_directed { [a, b] } else { [b, a] }, None)?;
            }
        }
    }
    Ok(())
}

/// Reads sparse6 items, each a bit that increments the current node, followed by a node number.
///
/// A greater number becomes the current node, and any other is its neighbour. The padding is an incomplete item,
/// or one that leads past the last node.
fn read_sparse_data(data: &[u8], builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    let node_count = builder.node_count();
    let bits_per_node = Agent::BITS - node_count.saturating_sub(1).leading_zeros();
    let mut bits = decode_bits(data);
    let mut read_number = |bit_count| {
        (0..bit_count).try_fold(0, |number: Agent, _| Some(number << 1 | Agent::from(bits.next()?)))
    };
    let mut current_node = 0;
    while let Some(increment) = read_number(1)
        && let Some(node) = read_number(bits_per_node)
    {
        current_node += increment;
        if current_node.max(node) >= node_count {
            break;
        } else if node > current_node {
            current_node = node;
        } else {
            builder.add_edge([node, current_node], None)?;
        }
    }
    if read_number(BITS_PER_CHARACTER).is_some() {
        return Err(ImportErrorKind::Unsupported(
            "the data continues after the last node: check that it was copied exactly",
        ));
    }
    Ok(())
}
