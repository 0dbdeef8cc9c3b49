//! The rows above the data of a table: titles, a header, units, or a line of counts.

use super::row::Row;
use super::row_comparison::{has_letters, has_unnamed_row_numbers, is_unit_row};

/// The rows above the data of a table.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The number of titles, which come first.
    pub title_count: usize,
    /// The headings, each in the column of its data. They may come from a comment.
    pub header: Option<Row>,
    /// Whether a row of units follows the header.
    pub has_units: bool,
    /// The number of nodes, if a line of counts declares it.
    pub node_count: Option<u32>,
    /// The index of the first data row.
    pub data_start: usize,
}

impl Frame {
    /// Returns whether a row of headings or of counts is above the data.
    pub fn has_header_row(&self) -> bool {
        self.data_start > self.title_count
    }

    /// Returns whether `row` is a copy of the header, as a concatenation of files has.
    pub fn is_repeated_header(&self, row: &Row) -> bool {
        // Headings that are numbers could also be an edge.
        self.header.as_ref().is_some_and(|header| header.cells == row.cells && has_letters(header))
    }

    /// Returns the frame whose header is `rows[index]`, and all rows above it titles.
    pub fn with_header(rows: &[Row], index: usize) -> Self {
        let mut header = rows[index].clone();
        let data = &rows[index + 1..];
        if has_unnamed_row_numbers(&header, data) {
            header.cells = std::iter::once("").chain(&rows[index].cells).collect();
        }
        let has_units = data.split_first().is_some_and(|(first, rest)| is_unit_row(first, rest));
        let data_start = index + 1 + usize::from(has_units);
        Self { title_count: index, header: Some(header), has_units, node_count: None, data_start }
    }
}

/// How well the evidence supports an interpretation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    /// It is contradicted.
    None,
    /// It is one of several.
    Possible,
    /// It excludes the others.
    Certain,
}
