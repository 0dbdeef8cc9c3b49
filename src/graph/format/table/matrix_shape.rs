//! Detects an adjacency matrix, and the names above and beside it.

use std::collections::HashSet;

use super::cell::{CellKind, is_decimal_comma, is_missing, parse_number};
use super::frame::Evidence;
use super::row::{Row, is_total_label};
use super::split::{Sample, Table};
use super::titles::count_titles;
use crate::graph::format::text::matches_any;

/// A smaller grid of numbers is a list of edges.
const MIN_SIZE: usize = 3;
/// Edges with their weights and times have fewer columns than this.
const MIN_WIDE_SIZE: usize = 6;

/// Where the names and the entries of a matrix are.
#[derive(Clone)]
pub(super) struct MatrixShape {
    /// The index of the first row of entries.
    pub data_start: usize,
    /// The column of the first entry in such a row.
    pub first_column: usize,
    /// The number of entries in a row, without a total.
    pub size: usize,
    /// The names of the columns, if a row has them.
    pub column_names: Option<Vec<String>>,
    /// Whether the cell before the entries names the row.
    pub has_row_names: bool,
    /// Whether a row is found by its name, and not by its position. The rows may then differ from the columns.
    pub matches_names: bool,
    /// Whether the last column, and perhaps the last row, has the sums of the others.
    pub has_totals: bool,
    /// Whether a comma in an entry is its decimal point.
    pub has_decimal_comma: bool,
}

impl MatrixShape {
    /// Returns whether `row` has the sums of the rows above it.
    pub fn is_total_row(&self, row: &Row) -> bool {
        let name = if self.has_row_names { row.get_cell(self.first_column - 1) } else { "" };
        let is_agent =
            || !self.has_totals && self.column_names.iter().flatten().any(|column_name| column_name == name);
        (is_total_label(name) || (self.has_totals && name == PANDAS_TOTAL_LABEL)) && !is_agent()
    }

    /// Returns the value of an entry, which is NaN if it is missing, or `None` if `cell` is no entry.
    pub fn parse_entry(&self, cell: &str) -> Option<f64> {
        match cell {
            "0" => Some(0.0),
            _ if is_missing(cell) => Some(f64::NAN),
            _ if self.column_names.is_some() && matches_any(cell, &["x", "✓", "yes"]) => Some(1.0),
            _ if self.column_names.is_some() && cell.eq_ignore_ascii_case("no") => Some(0.0),
            _ => parse_number(cell, self.has_decimal_comma),
        }
    }
}

const PANDAS_TOTAL_LABEL: &str = "All";

/// Returns each way to divide the first rows into names and entries, with the evidence that it is a matrix.
pub(super) fn list_matrix_shapes(table: &Table, sample: &Sample) -> Vec<(MatrixShape, Evidence)> {
    let mut start = count_titles(table, &sample.rows);
    // A line with the size may come first.
    if let [first, second, ..] = &sample.rows[start..]
        && first.find_lone_cell().is_some_and(|cell| cell.parse() == Ok(second.width()))
    {
        start += 1;
    }
    let mut shapes = Vec::new();
    // A row of names is shorter than those below it if it has no corner, and so can have been taken for a title.
    for start in (start.saturating_sub(1)..=start).rev() {
        for has_column_names in [true, false] {
            for has_row_names in [true, false] {
                let grid = Grid::new(sample, start, has_column_names, has_row_names);
                shapes.extend(grid.map(|grid| (grid.shape.clone(), grid.compute_evidence())));
            }
        }
    }
    shapes
}

/// The sampled part of a table, divided as a matrix.
struct Grid<'a> {
    shape: MatrixShape,
    /// The cell above the names of the rows, which is empty if there is none.
    corner: &'a str,
    row_names: Vec<&'a str>,
    /// The entries of each row, as far as it has cells.
    entries: Vec<Vec<f64>>,
    is_complete: bool,
}

impl<'a> Grid<'a> {
    /// Divides the rows from `start`. Returns `None` if some entry is not a number.
    fn new(sample: &'a Sample, start: usize, has_column_names: bool, has_row_names: bool) -> Option<Self> {
        let data_start = start + usize::from(has_column_names);
        let rows: Vec<&Row> =
            sample.rows.get(data_start..)?.iter().filter(|row| !row.is_footnote()).collect();
        let all_rows = &sample.rows[start..];
        let margin =
            all_rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min()?;
        let first_column = margin + usize::from(has_row_names);
        let width = rows.iter().map(|row| row.width()).max()?;

        let top = &all_rows[0];
        let has_corner = has_column_names && has_row_names && width <= top.width();
        let top_cells = top.cells.iter().take(top.width()).skip(margin + usize::from(has_corner));
        let mut column_names = has_column_names.then(|| top_cells.map(String::from).collect::<Vec<_>>());
        let has_totals = has_row_names
            && column_names.as_mut().is_some_and(|names| {
                names.pop_if(|name| is_total_label(name) || name == PANDAS_TOTAL_LABEL).is_some()
            });
        let size = column_names.as_ref().map_or(width.saturating_sub(first_column), Vec::len);
        let has_decimal_comma =
            rows.iter().any(|row| row.cells.iter().skip(first_column).any(is_decimal_comma));
        let mut shape = MatrixShape {
            data_start,
            first_column,
            size,
            column_names,
            has_row_names,
            matches_names: false,
            has_totals,
            has_decimal_comma,
        };
        if size < 2 {
            return None;
        }

        let mut row_names = Vec::new();
        let mut entries = Vec::new();
        for row in rows.into_iter().filter(|row| !shape.is_total_row(row)) {
            if has_row_names {
                row_names.push(row.get_cell(margin));
            }
            let cells = row.cells.iter().skip(first_column).take(size);
            entries.push(cells.map(|cell| shape.parse_entry(cell)).collect::<Option<_>>()?);
        }
        shape.matches_names = has_row_names && has_column_names;
        let corner = if has_corner { top.get_cell(margin) } else { "" };
        let mut grid = Self { shape, corner, row_names, entries, is_complete: sample.is_complete };
        grid.shape.matches_names &= !grid.has_renamed_columns();
        Some(grid)
    }

    fn list_column_names(&self) -> impl Iterator<Item = &str> {
        self.shape.column_names.iter().flatten().map(String::as_str)
    }

    /// Returns the entry at `row` and `column`, which is NaN if the sample has none there.
    fn get_entry(&self, row: usize, column: usize) -> f64 {
        self.entries.get(row).and_then(|entries| entries.get(column)).copied().unwrap_or(f64::NAN)
    }

    fn list_values(&self) -> impl Iterator<Item = f64> {
        self.entries.iter().flatten().copied().filter(|value| !value.is_nan())
    }

    fn is_square(&self) -> bool {
        if self.is_complete {
            self.entries.len() == self.shape.size
        } else {
            self.entries.len() < self.shape.size
        }
    }

    fn is_binary(&self) -> bool {
        self.list_values().all(|value| value == 0.0 || value == 1.0)
    }

    fn has_zero_diagonal(&self) -> bool {
        (0..self.entries.len())
            .map(|index| self.get_entry(index, index))
            .all(|value| value == 0.0 || value.is_nan())
    }

    fn is_symmetric(&self) -> bool {
        let size = self.entries.len().min(self.shape.size);
        (0..size).all(|row| {
            (0..row).all(|column| self.get_entry(row, column).total_cmp(&self.get_entry(column, row)).is_eq())
        })
    }

    fn count_shared_names(&self) -> usize {
        let column_names: HashSet<&str> = self.list_column_names().collect();
        self.row_names.iter().filter(|name| column_names.contains(*name)).count()
    }

    /// Returns whether the columns are the rows under other names, such as R's `V1` or `X1` for `1`.
    fn has_renamed_columns(&self) -> bool {
        let is_counter = is_counter(self.row_names.iter().copied());
        let has_mangled_names =
            self.list_column_names().zip(&self.row_names).all(|(column_name, row_name)| {
                column_name.ends_with(row_name)
                    || column_name.replace('.', " ") == row_name.replace(['.', '-'], " ")
            });
        self.is_square()
            && self.count_shared_names() < self.row_names.len()
            && (has_mangled_names || (self.has_zero_diagonal() && (is_counter || self.is_symmetric())))
    }

    fn compute_evidence(&self) -> Evidence {
        let is_text = |name: &str| CellKind::from_cell(name) == CellKind::Text;
        let has_text_columns = self.list_column_names().all(is_text);
        let has_text_rows = self.row_names.iter().all(|name| is_text(name));
        let are_distinct = self.list_column_names().collect::<HashSet<_>>().len()
            == self.list_column_names().count()
            && self.row_names.iter().collect::<HashSet<_>>().len() == self.row_names.len();
        if !are_distinct || self.list_values().next().is_none() {
            return Evidence::None;
        }
        match (self.shape.column_names.is_some(), self.shape.has_row_names) {
            (true, true) if CellKind::from_cell(self.corner).is_number() => Evidence::None,
            (true, true) if self.shape.matches_names => self.compute_names_evidence(has_text_columns),
            (true, true) => self.compute_entries_evidence(),
            (true, false)
                if has_text_columns
                    || (is_counter(self.list_column_names())
                        && self.is_square()
                        && (self.is_binary() || self.has_zero_diagonal())) =>
            {
                self.compute_entries_evidence()
            }
            (false, _) if has_text_rows => self.compute_entries_evidence(),
            _ => Evidence::None,
        }
    }

    /// Judges a grid by the names that its rows and its columns share.
    fn compute_names_evidence(&self, has_text_columns: bool) -> Evidence {
        let size = self.shape.size;
        let shared_count = self.count_shared_names();
        let has_same_names = shared_count == self.row_names.len() && self.is_square();
        let has_pattern = self.is_binary() || self.has_zero_diagonal() || self.is_symmetric();
        let is_full = self.entries.iter().all(|entries| entries.len() == size);
        // Numbers as names need more evidence, since pandas gives edges an index and numbers their columns too.
        let is_named =
            has_text_columns || !self.corner.is_empty() || (has_same_names && has_pattern && is_full);
        if !is_named
            || (size < MIN_SIZE && !(has_same_names && self.corner.is_empty() && self.has_zero_diagonal()))
        {
            Evidence::None
        } else if shared_count > 1 && 2 * shared_count >= size.min(self.row_names.len()) {
            Evidence::Certain
        } else if self.is_binary() && self.entries.len() > 1 {
            // The rows and the columns may be the two sides of a bipartite graph.
            Evidence::Possible
        } else {
            Evidence::None
        }
    }

    /// Judges a grid by the pattern of its entries.
    fn compute_entries_evidence(&self) -> Evidence {
        let size = self.shape.size;
        let row_count = self.entries.len();
        let is_full = self.entries.iter().all(|entries| entries.len() == size);
        if size < MIN_SIZE || row_count < MIN_SIZE {
            return Evidence::None;
        }
        // Zeros and ones are never a list of edges, so a grid of them that is not square is an error.
        if self.is_binary() && (is_full || size > MIN_SIZE) {
            return Evidence::Certain;
        }
        let zero_count = self.list_values().filter(|&value| value == 0.0).count();
        let is_sparse = size >= MIN_WIDE_SIZE && 3 * zero_count >= size * row_count;
        match [self.has_zero_diagonal(), self.is_symmetric()] {
            _ if !self.is_square() || !is_full => Evidence::None,
            [true, true] => Evidence::Certain,
            [true, false] | [false, true] if size > MIN_SIZE => Evidence::Certain,
            [true, false] | [false, true] => Evidence::Possible,
            _ if is_sparse => Evidence::Certain,
            _ if size >= MIN_WIDE_SIZE => Evidence::Possible,
            _ => Evidence::None,
        }
    }
}

/// Returns whether `names` are consecutive numbers from 0 or from 1.
fn is_counter<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<Option<usize>> = names.map(|name| name.parse().ok()).collect();
    [0, 1].iter().any(|&first| (first..).zip(&numbers).all(|(expected, &number)| number == Some(expected)))
}
