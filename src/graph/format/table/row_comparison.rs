//! Compares one row of a table with the data below it, to tell titles, headings and units from edges.

use std::borrow::Cow;
use std::collections::HashSet;

use super::cell::{CellKind, is_missing};
use super::heading::{HeadingKind, is_common_heading, split_words};
use super::row::Row;
use crate::graph::format::text::matches_any;
use crate::unicode::to_nfc;

/// The data rows that are compared with a row that may be a header.
pub(super) const COMPARED_ROW_COUNT: usize = 100;

pub(super) fn has_letters(row: &Row) -> bool {
    row.cells
        .iter()
        .any(|cell| cell.contains(char::is_alphabetic) && CellKind::from_cell(cell) == CellKind::Text)
}

pub(super) fn is_numeric(row: &Row) -> bool {
    row.list_filled().take(2).all(|cell| CellKind::from_cell(cell).is_number())
}

/// Returns the cells of `row` that could be names of nodes, apart from numbers.
pub(super) fn collect_words(row: &Row) -> HashSet<Cow<'_, str>> {
    row.list_filled().filter(|cell| CellKind::from_cell(cell) == CellKind::Text).map(to_nfc).collect()
}

/// Returns whether `row` has one of `words`, and is not a copy of `origin`.
pub(super) fn repeats_word(row: &Row, words: &HashSet<Cow<str>>, origin: &Row) -> bool {
    row.cells.iter().any(|cell| words.contains(&*to_nfc(cell))) && row.cells != origin.cells
}

/// Returns whether each of `data` starts with its number, for which `header` has no cell, as R's `write.table` has it.
pub(super) fn has_unnamed_row_numbers(header: &Row, data: &[Row]) -> bool {
    let is_numbered = |(number, row): (usize, &Row)| {
        row.cells.len() == header.cells.len() + 1 && row.get_cell(0).parse() == Ok(number)
    };
    // The display of a pandas frame has them too, from 0.
    header.cells.len() > 1
        && !data.is_empty()
        && [0, 1].iter().any(|&first| (first..).zip(data).all(is_numbered))
}

/// Returns the kind of the cells in `column` of the first of `data`.
fn find_column_kind(data: &[Row], column: usize) -> CellKind {
    let rows = data
        .iter()
        .take(COMPARED_ROW_COUNT)
        .filter(|row| row.find_total_label().is_none() && !row.is_footnote());
    rows.map(|row| CellKind::from_cell(row.get_cell(column))).fold(CellKind::Missing, CellKind::merge)
}

/// Returns whether `row` has text above a column of `data` that has numbers or times.
fn has_text_above_values(row: &Row, data: &[Row]) -> bool {
    row.cells.iter().take(COMPARED_ROW_COUNT).enumerate().any(|(column, cell)| {
        CellKind::from_cell(cell) == CellKind::Text
            && !matches!(find_column_kind(data, column), CellKind::Text | CellKind::Missing)
    })
}

/// Returns whether `row`, which follows a header, gives the units or the types of the columns of `data`.
pub(super) fn is_unit_row(row: &Row, data: &[Row]) -> bool {
    let words = collect_words(row);
    let is_unit = |cell: &str| {
        is_missing(cell)
            || (cell.starts_with(['(', '[', '<']) && !cell.contains(|c: char| c.is_ascii_digit()))
            || matches_any(cell, &["name", "id", "text", "string", "unit", "units"])
    };
    let has_only_words =
        row.cells.iter().all(|cell| matches!(CellKind::from_cell(cell), CellKind::Text | CellKind::Missing));
    // Two names above names are an edge, whatever follows them.
    let name_count = (0..row.width().min(COMPARED_ROW_COUNT))
        .filter(|&column| !is_unit(row.get_cell(column)) && find_column_kind(data, column) == CellKind::Text)
        .count();
    has_only_words
        && !data.is_empty()
        && name_count == 0
        && (row.cells.iter().all(is_unit) || has_text_above_values(row, data))
        && !data.iter().any(|other| repeats_word(other, &words, row))
}

/// Returns whether `row` has text above numbers, or words that are common in headings.
pub(super) fn has_header_cells(row: &Row, data: &[Row]) -> bool {
    let is_unlike_data = |(column, cell): (usize, &str)| {
        let first_word = split_words(cell).into_iter().next();
        let mut cells_below = data.iter().take(COMPARED_ROW_COUNT).map(|row| row.get_cell(column));
        is_common_heading(cell)
            && cells_below.all(|below| split_words(below).into_iter().next() != first_word)
    };
    let is_attribute = |cell: &str| {
        cell.len() > 1 && !matches!(HeadingKind::from_heading(cell), HeadingKind::Other | HeadingKind::Index)
    };
    // A second row of text may be one of units.
    let values = if data.len() > 2 { &data[1..] } else { data };
    let has_no_values =
        row.cells.iter().all(|cell| matches!(CellKind::from_cell(cell), CellKind::Text | CellKind::Missing));
    !data.is_empty()
        && has_no_values
        && (has_text_above_values(row, values)
            || row.cells.iter().any(is_attribute)
            || row
                .cells
                .iter()
                .enumerate()
                .take(COMPARED_ROW_COUNT)
                .filter(|&cell| is_unlike_data(cell))
                .count()
                >= 2)
}
