//! Reads an adjacency matrix that is an array of arrays of numbers.

use super::value::Value;
use crate::graph::Agent;
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::{ImportErrorKind, Result};
use crate::graph::format::table::parse_number;

/// Three edges with weights are a square of this size too.
const WEIGHTED_EDGE_LENGTH: usize = 3;

/// Returns the rows of `array` if it is a square of numbers, other than a list of two or three edges.
fn parse_square(array: Value) -> Result<Option<Vec<Vec<f64>>>> {
    let mut rows: Vec<Vec<f64>> = Vec::new();
    let mut is_square = true;
    array.visit_children(|_, element| {
        is_square &= element.is_array() && rows.first().is_none_or(|first| rows.len() < first.len());
        if is_square {
            let mut row = Vec::new();
            element.visit_children(|_, entry| {
                row.push(parse_number(entry.0, false).unwrap_or(f64::NAN));
                Ok(())
            })?;
            is_square = !row.iter().any(|value| value.is_nan());
            rows.push(row);
        }
        Ok(())
    })?;
    let size = rows.len();
    if !is_square || size < WEIGHTED_EDGE_LENGTH || rows.iter().any(|row| row.len() != size) {
        return Ok(None);
    }
    let is_binary = rows.iter().flatten().all(|&value| value == 0.0 || value == 1.0);
    let has_zero_diagonal = (0..size).all(|index| rows[index][index] == 0.0);
    Ok((size > WEIGHTED_EDGE_LENGTH + 1 || is_binary || has_zero_diagonal).then_some(rows))
}

/// Reads `array` into `builder` if it is a matrix, and returns whether it is.
pub(super) fn read_if_matrix(array: Value, builder: &mut GraphBuilder) -> Result<bool> {
    let Some(rows) = parse_square(array)? else { return Ok(false) };
    builder.format_title = "adjacency matrix in JSON";
    builder.set_matrix_direction();
    let mut add_entries = || -> Result<(), ImportErrorKind> {
        builder.add_numbered_nodes(0, rows.len() as u128, 0)?;
        for (source, row) in (0..).zip(&rows) {
            for (target, &value) in row.iter().enumerate().filter(|&(_, &value)| value != 0.0) {
                builder.add_edge([source, target as Agent], None)?;
                builder.edges.set_last_weight(value);
            }
        }
        Ok(())
    };
    add_entries()?;
    Ok(true)
}
