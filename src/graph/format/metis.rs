//! Reads METIS: a line with the numbers of nodes and edges, and then on line i the neighbours of node i.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;

use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::error::{ImportErrorKind, Result};
use super::text::{parse_count, trim};
use crate::graph::{Pair, check_size};

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "metis", title: "METIS", detect, read };

/// The first line that is not a comment.
struct Header {
    line_number: usize,
    node_count: u32,
    edge_count: u128,
    /// How many numbers of a line come before its neighbours: the node's size and weights.
    node_value_count: usize,
    /// Whether each neighbour is followed by the weight of its edge.
    has_edge_weights: bool,
}

/// The format has no keyword, so the whole text must agree with its counts, and list each edge from both ends.
fn detect(text: &str) -> bool {
    let Ok(header) = parse_header(text) else { return false };
    // The hashes of the arcs and those of their reverses cancel if the two sets are equal.
    let hasher = DefaultHashBuilder::default();
    let mut balance = 0u64;
    let result = visit_arcs(text, &header, |[source, target], _| {
        balance = balance
            .wrapping_add(hasher.hash_one([source, target]))
            .wrapping_sub(hasher.hash_one([target, source]));
        if source == target { Err(ImportErrorKind::Unsupported("METIS has no self-loops")) } else { Ok(()) }
    });
    result.is_ok() && balance == 0 && header.edge_count > 0
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let header = parse_header(text)?;
    builder.add_numbered_nodes(1, header.node_count.into(), header.edge_count)?;
    builder.set_matrix_direction();
    visit_arcs(text, &header, |arc, weight| {
        builder.add_edge(arc, None)?;
        builder.set_last_weight(weight);
        Ok(())
    })
}

/// Returns the lines that are not comments, with their numbers. A blank one is a node without neighbours.
fn enumerate_statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(trim)).filter(|(_, line)| !line.starts_with(['%', '#']))
}

fn parse_header(text: &str) -> Result<Header> {
    let first_statement = enumerate_statements(text).find(|(_, line)| !line.is_empty());
    let (line_number, line) = first_statement.ok_or(ImportErrorKind::Empty)?;
    let parse = || {
        let mut tokens = line.split_whitespace();
        let node_count = parse_count(tokens.next(), "the number of nodes")?;
        let edge_count = parse_count(tokens.next(), "the number of edges")?;
        check_size(node_count, edge_count)?;
        let flags = tokens.next().unwrap_or("0");
        let Ok(bits @ ..=0b111) = u8::from_str_radix(flags, 2) else {
            return Err(ImportErrorKind::expected("up to three flags, such as `001`", flags));
        };
        let [has_sizes, has_node_weights, has_edge_weights] =
            [0b100, 0b010, 0b001].map(|bit| bits & bit != 0);
        let weight_count = parse_count(tokens.next().or(Some("1")), "the number of weights of a node")?;
        let weight_count = if has_node_weights { weight_count.min(u16::MAX.into()) as usize } else { 0 };
        let node_value_count = usize::from(has_sizes) + weight_count;
        Ok(Header {
            line_number,
            node_count: node_count as u32,
            edge_count,
            node_value_count,
            has_edge_weights,
        })
    };
    parse().map_err(|kind| kind.at_line(line_number))
}

/// Calls `visit` with each arc and the text of its weight. Fails if they do not agree with `header`.
fn visit_arcs(
    text: &str,
    header: &Header,
    mut visit: impl FnMut(Pair, &str) -> Result<(), ImportErrorKind>,
) -> Result {
    let declared = 2 * header.edge_count;
    let report_count = |found| {
        ImportErrorKind::WrongCount { items: "neighbours, two for each edge,", declared, found }
            .at_line(header.line_number)
    };
    let mut found = 0;
    let lines = enumerate_statements(text).skip_while(|&(line_number, _)| line_number <= header.line_number);
    for (source, (line_number, line)) in (0..).zip(lines) {
        if source >= header.node_count && !line.is_empty() {
            return Err(
                ImportErrorKind::expected("no line after that of the last node", line).at_line(line_number)
            );
        }
        let mut tokens = line.split_whitespace().skip(header.node_value_count);
        while let Some(token) = tokens.next() {
            let number = token.parse::<u32>().ok().filter(|number| (1..=header.node_count).contains(number));
            let number = number.ok_or_else(|| {
                ImportErrorKind::out_of_range(token, 1, header.node_count).at_line(line_number)
            })?;
            let weight = if header.has_edge_weights { tokens.next() } else { Some("") };
            let weight =
                weight.ok_or_else(|| ImportErrorKind::Missing("the edge's weight").at_line(line_number))?;
            visit([source, number - 1], weight).map_err(|kind| kind.at_line(line_number))?;
            found += 1;
        }
    }
    if found == declared { Ok(()) } else { Err(report_count(found)) }
}
