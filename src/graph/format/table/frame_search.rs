//! Lists the frames that can account for the first rows of a table.

use std::ops::ControlFlow;

use super::cell::CellKind;
use super::counts_line::find_counts;
use super::frame::{Evidence, Frame};
use super::heading::{find_endpoint_columns, parse_commented_header};
use super::row::Row;
use super::row_comparison::{COMPARED_ROW_COUNT, collect_words, has_header_cells, has_letters, repeats_word};
use super::split::{Sample, Table};
use super::titles::count_titles;
use crate::graph::format::error::Result;

/// A header with words such as `source` and `target` is looked for in this many rows.
const MAX_HEADER_INDEX: usize = 100;

/// Returns the frames that account for the first rows of `table`. `has_header` is the user's choice, if any.
pub(super) fn list_frames(table: &Table, sample: &Sample, has_header: Option<bool>) -> Result<Vec<Frame>> {
    let rows = &sample.rows;
    if has_header != Some(false)
        && let Some(index) = find_explicit_header(rows)
    {
        return Ok(vec![Frame::with_header(rows, index)]);
    }
    let title_count = count_titles(table, rows);
    let header = if title_count == 0 { parse_commented_header(table.text, &rows[0]) } else { None };
    let bare = Frame { title_count, header, data_start: title_count, ..Frame::default() };
    if has_header == Some(false)
        || (has_header.is_none() && (bare.header.is_some() || table.preamble.is_adjacency_list))
    {
        return Ok(vec![bare]);
    }
    let (framed, evidence) = match find_counts(table, sample, title_count)? {
        Some(counted) => counted,
        None => (Frame::with_header(rows, title_count), compute_header_evidence(table, rows, title_count)?),
    };
    Ok(match evidence {
        _ if has_header == Some(true) => vec![framed],
        Evidence::Certain => vec![framed],
        Evidence::Possible => vec![framed, bare],
        Evidence::None => vec![bare],
    })
}

/// Returns the index of the first row that has words such as `source` and `target`, and is not itself an edge.
pub(super) fn find_explicit_header(rows: &[Row]) -> Option<usize> {
    (0..rows.len().min(MAX_HEADER_INDEX)).find(|&index| {
        let row = &rows[index];
        let Some(columns) = find_endpoint_columns(row) else { return false };
        let headings = columns.map(|column| row.get_cell(column));
        let mut edges = rows[index..].iter().map(|row| columns.map(|column| row.get_cell(column)));
        let do_names_recur =
            edges.any(|names| names != headings && names.iter().any(|name| headings.contains(name)));
        // Two or more rows directly above with the same width are edges, not titles.
        let is_below_edges =
            index > 1 && !row.follows_blank && rows[..index].iter().all(|above| above.width() == row.width());
        !do_names_recur && !is_below_edges
    })
}

/// Returns whether `rows[index]` is a header, although it has no words such as `source` and `target`.
fn compute_header_evidence(table: &Table, rows: &[Row], index: usize) -> Result<Evidence> {
    let row = &rows[index];
    let data = &rows[index + 1..];
    // pandas gives the two levels of a stacked matrix no headings.
    if row.width() == 3 && row.get_cell(0).is_empty() && row.find_lone_cell().is_some() && !data.is_empty() {
        return Ok(Evidence::Certain);
    }
    if data.is_empty() || row.arrow.is_some() || row.list_filled().count() < 2 {
        return Ok(Evidence::None);
    }
    // pandas numbers columns that have no names, and gives its index no heading.
    let are_column_numbers = (0..).zip(row.list_filled()).all(|(number, cell)| cell.parse() == Ok(number));
    let has_index = row.get_cell(0).is_empty() && row.width() > 2 && matches!(data[0].get_cell(0), "0" | "1");
    if has_index || (are_column_numbers && data.iter().all(has_letters)) {
        return Ok(Evidence::Certain);
    }
    let words = collect_words(row);
    if words.is_empty() || data.iter().any(|other| repeats_word(other, &words, row)) {
        return Ok(Evidence::None);
    }
    if has_header_cells(row, data) {
        return Ok(Evidence::Certain);
    }
    let has_values =
        row.cells.iter().any(|cell| !cell.is_empty() && CellKind::from_cell(cell) != CellKind::Text);
    if has_values || is_named_like_data(row, data) {
        return Ok(Evidence::None);
    }
    let mut evidence = Evidence::Possible;
    table.visit_rows(index + 1, &mut |other| {
        if repeats_word(other, &words, row) {
            evidence = Evidence::None;
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(evidence)
}

/// Returns whether the first two cells of `row` follow the same scheme as the names below: single letters, or one
/// prefix with numbers.
fn is_named_like_data(row: &Row, data: &[Row]) -> bool {
    let names = [row.get_cell(0), row.get_cell(1)];
    let names_below = || data.iter().take(COMPARED_ROW_COUNT).flat_map(|row| row.cells.iter().take(2));
    let is_letter = |name: &str| name.chars().count() == 1;
    if names.into_iter().chain(names_below()).all(is_letter) {
        return !matches!(names, ["u", "v"] | ["i", "j"]);
    }
    let find_prefix =
        |name: &str| name.find(|c: char| c.is_ascii_digit()).map(|length| name[..length].to_owned());
    names.iter().all(|name| {
        find_prefix(name)
            .is_some_and(|prefix| names_below().any(|other| find_prefix(other).as_ref() == Some(&prefix)))
    })
}
