//! Sparse Gaussian elimination without subtraction, after Grassmann, Taksar and Heyman.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::number::{Number, OutOfRange};
use super::system::{RowBuilder, System};
use crate::checker::progress::ProgressReporter;

/// The work of taking one column from the heap, in multiplications.
const WORK_PER_COLUMN: usize = 8;
/// The work of storing one entry. This also keeps the memory of an elimination in proportion to its work.
const WORK_PER_STORED_ENTRY: usize = 8;
/// The share of its work that an elimination may spend on its first rows.
const MIN_WORK_SHARE: f64 = 0.25;

/// Solves `system` by eliminating its states in order. Returns `None` once that is likely to take more than `max_work`
/// multiplications, or fills in more than `max_bytes`.
pub fn eliminate<N: Number>(
    system: &System<N>,
    max_work: u64,
    max_bytes: usize,
    progress: &mut ProgressReporter,
) -> Result<Option<Vec<N>>, OutOfRange> {
    // Each of its rows refers to later rows only.
    let mut triangular = System::new();
    let mut builder = RowBuilder::new(system.row_count());
    let mut earlier_columns = BinaryHeap::new();
    let mut work = 0;
    for index in 0..system.row_count() {
        let mut row = system.get_row(index);
        let mut weight = N::ONE;
        loop {
            builder.reward = builder.reward + weight * row.reward;
            builder.exit = builder.exit + weight * row.exit;
            for entry in row.entries {
                let is_new = builder.add_weight(entry.column, weight * entry.probability);
                if is_new && (entry.column as usize) < index {
                    earlier_columns.push(Reverse(entry.column));
                }
            }
            let row_work = row.entries.len() + WORK_PER_COLUMN;
            work += row_work as u64;
            progress.add_work(row_work);
            let Some(Reverse(column)) = earlier_columns.pop() else { break };
            row = triangular.get_row(column as usize);
            weight = builder.take_weight(column);
        }
        builder.finish_row(&mut triangular)?;
        work += (WORK_PER_STORED_ENTRY * triangular.get_row(index).entries.len()) as u64;
        // Later rows tend to cost more, so it stops as soon as the rows so far have had twice their share.
        let share = 2.0 * (index + 1) as f64 / system.row_count() as f64 + MIN_WORK_SHARE;
        if work as f64 > max_work as f64 * share.min(1.0) || triangular.count_bytes() > max_bytes {
            return Ok(None);
        }
    }
    substitute_backwards(&triangular).map(Some)
}

fn substitute_backwards<N: Number>(triangular: &System<N>) -> Result<Vec<N>, OutOfRange> {
    let mut values = vec![N::ZERO; triangular.row_count()];
    for index in (0..values.len()).rev() {
        let row = triangular.get_row(index);
        let terms = row.entries.iter().map(|entry| entry.probability * values[entry.column as usize]);
        values[index] = terms.fold(row.reward, N::add).require_in_range()?;
    }
    Ok(values)
}
