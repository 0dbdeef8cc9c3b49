//! Reads an adjacency matrix: an entry other than zero is an arc from its row to its column.

use std::ops::ControlFlow;

use super::matrix_shape::MatrixShape;
use super::row::Row;
use super::split::Table;
use crate::graph::Agent;
use crate::graph::format::attributes::AttributeKey;
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::{ImportErrorKind, Result};

/// Reads the matrix of `shape` into `builder`. An error of the whole matrix is located at `offset`.
pub(super) fn read_matrix(
    table: &Table,
    shape: &MatrixShape,
    offset: usize,
    builder: &mut GraphBuilder,
) -> Result {
    let locate = |kind: ImportErrorKind| kind.at_offset(table.text, offset);
    match &shape.column_names {
        Some(names) => names.iter().try_for_each(|name| builder.declare_node(name).map(drop)),
        None => builder.add_numbered_nodes(0, shape.size as u128, 0),
    }
    .map_err(locate)?;

    let mut reader = MatrixReader {
        table,
        shape,
        builder,
        row_count: 0,
        diagonal_count: 0,
        shared_count: 0,
        has_upper: false,
        has_lower: false,
    };
    table.visit_rows(shape.data_start, &mut |row| {
        if !shape.is_total_row(row) && !row.is_footnote() {
            reader.read_row(row)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let MatrixReader { row_count, diagonal_count, shared_count, has_upper, has_lower, .. } = reader;
    // Named rows that follow the columns and stop short are those of a file that is cut off.
    if row_count != shape.size && diagonal_count == row_count {
        return Err(locate(ImportErrorKind::Syntax(format!(
            "the matrix has {row_count} rows and {} columns: give one with a row and a column for each node",
            shape.size
        ))));
    }
    // One triangle with the other left blank is an undirected graph, and so are rows that are other nodes than the columns.
    if has_upper && has_lower && shared_count > 0 {
        builder.set_matrix_direction();
    }
    Ok(())
}

struct MatrixReader<'a> {
    table: &'a Table<'a>,
    shape: &'a MatrixShape,
    builder: &'a mut GraphBuilder,
    row_count: usize,
    /// The number of rows whose node is that of the column with the same index.
    diagonal_count: usize,
    /// The number of rows whose node also has a column.
    shared_count: usize,
    /// Whether any entry above the diagonal is given.
    has_upper: bool,
    /// Whether any entry below it is.
    has_lower: bool,
}

impl MatrixReader<'_> {
    fn read_row(&mut self, row: &Row) -> Result<(), ImportErrorKind> {
        let shape = self.shape;
        let index = self.row_count;
        let name = if shape.has_row_names { row.get_cell(shape.first_column - 1) } else { "" };
        let source = if shape.matches_names { self.builder.get_or_add_node(name)? } else { index as Agent };
        self.row_count += 1;
        self.diagonal_count += usize::from(source as usize == index);
        self.shared_count += usize::from((source as usize) < shape.size);
        if source >= self.builder.node_count() {
            // The surplus rows are only counted, for the error.
            return Ok(());
        }
        if !shape.matches_names {
            self.builder.attributes_mut(source).set(AttributeKey::Name, name)?;
        }

        let entry_count = row.width().saturating_sub(shape.first_column);
        let is_lower_triangle = entry_count == index || entry_count == index + 1;
        let has_blank_end = self.table.is_separated() && row.cells.len() > row.width();
        let is_short = entry_count < shape.size && !has_blank_end && (self.has_upper || !is_lower_triangle);
        if is_short || entry_count > shape.size + usize::from(shape.has_totals) {
            return Err(ImportErrorKind::WrongCount {
                items: "entries in a row",
                declared: shape.size as u128,
                found: entry_count as u128,
            });
        }
        for (target, cell) in (0..).zip(row.cells.iter().skip(shape.first_column).take(shape.size)) {
            let value = shape.parse_entry(cell).ok_or_else(|| ImportErrorKind::expected("a number", cell))?;
            if value.is_nan() {
                continue;
            }
            self.has_upper |= target > source;
            self.has_lower |= target < source;
            if value != 0.0 && value.is_finite() {
                self.builder.add_edge([source, target], None)?;
                self.builder.edges.set_last_weight(value);
            }
        }
        Ok(())
    }
}
