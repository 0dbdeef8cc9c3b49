//! Recognizes a line that counts the nodes and the edges of a table.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::frame::{Evidence, Frame};
use super::row::Row;
use super::split::{Sample, Table};
use crate::graph::format::error::{ImportErrorKind, Result};
use crate::graph::format::text::is_digits;

/// A line of counts is checked against the whole table only if that has at most this many other lines than it declares.
const MAX_UNCOUNTED_LINES: usize = 100;
/// Fewer edges than this agree with their first row too often by chance.
const MIN_COUNTED_EDGES: usize = 3;

/// Returns the frame in which the rows from `index` count the nodes and the edges, as `n`, `n m`, `n n m` or a row
/// each, if they do.
pub(super) fn find_counts(table: &Table, sample: &Sample, index: usize) -> Result<Option<(Frame, Evidence)>> {
    let rows = &sample.rows[index..];
    let row_count = if rows.iter().take(2).filter(|row| row.width() == 1).count() == 2 { 2 } else { 1 };
    let (count_rows, data @ [first_edge, ..]) = rows.split_at(row_count) else { return Ok(None) };
    let cells = count_rows.iter().flat_map(Row::list_filled);
    let counts: Option<Vec<usize>> =
        cells.map(|cell| cell.parse::<u32>().ok().map(|count| count as usize)).collect();
    let (node_count, edge_count) = match counts.as_deref() {
        Some(&[node_count]) => (node_count, None),
        Some(&[node_count, edge_count]) => (node_count, Some(edge_count)),
        Some(&[node_count, column_count, edge_count]) if node_count == column_count => {
            (node_count, Some(edge_count))
        }
        _ => return Ok(None),
    };
    let names: HashSet<&str> = data.iter().flat_map(|row| row.cells.iter().take(2)).collect();
    let numbers = names.iter().filter(|name| is_digits(name)).map(|name| name.parse().unwrap_or(usize::MAX));
    let needed_count = numbers.fold(names.len(), usize::max);
    let is_like_data = rows[0].width() == first_edge.width();
    let is_tight = needed_count >= node_count.saturating_sub(1) || !sample.is_complete;
    if needed_count > node_count
        || data.iter().any(|row| row.width() != first_edge.width())
        || table.preamble.dialect.is_some()
    {
        return Ok(None);
    }
    let data_start = index + row_count;
    let frame =
        Frame { title_count: index, node_count: Some(node_count as u32), data_start, ..Frame::default() };
    let Some(declared) = edge_count else { return Ok(is_tight.then_some((frame, Evidence::Certain))) };

    let is_countable =
        || table.body.bytes().filter(|&byte| byte == b'\n').count().abs_diff(declared) <= MAX_UNCOUNTED_LINES;
    let mut found = 0;
    if sample.is_complete || !is_like_data || is_countable() {
        table.visit_rows(data_start, &mut |_| {
            found += 1;
            Ok(ControlFlow::Continue(()))
        })?;
    }
    if !is_like_data && found != declared {
        // Otherwise the row may be the first of a list of neighbours.
        if rows[0].width() == 3 {
            let kind = ImportErrorKind::WrongCount {
                items: "edges",
                declared: declared as u128,
                found: found as u128,
            };
            return Err(kind.at_offset(table.text, rows[0].offset));
        }
        return Ok(None);
    }
    let evidence = match rows[0].width() {
        _ if !is_like_data => Evidence::Certain,
        _ if found != declared || declared < MIN_COUNTED_EDGES => return Ok(None),
        // As an edge, the row would be a self-loop, or would end at a number above all others.
        3 => Evidence::Certain,
        _ if is_tight && declared > node_count => Evidence::Certain,
        _ => Evidence::Possible,
    };
    Ok(Some((frame, evidence)))
}
