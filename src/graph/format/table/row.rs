//! One row of a table, and the kinds of row that hold no data.

use csv::StringRecord;

use super::cell::is_missing;
use crate::graph::format::error::ImportErrorKind;
use crate::graph::format::text::matches_any;
use crate::limits::MAX_AGENTS;

/// The labels of a row or a column that sums up the others.
#[rustfmt::skip]
const TOTAL_LABELS: &[&str] = &[
    "total", "totals", "subtotal", "grand total", "sum", "count", "average", "mean", "gesamt", "summe", "somme", "totale",
    "totaal", "suma",
];

/// The cells of one row.
#[derive(Clone, Debug, Default)]
pub(in crate::graph::format) struct Row {
    /// The byte offset of the row in the text.
    pub offset: usize,
    /// The cells, trimmed and unquoted.
    pub cells: StringRecord,
    /// The arrow or dash between the first two cells.
    pub arrow: Option<Arrow>,
    /// The weight among the attributes that NetworkX writes in braces.
    pub weight: Option<f64>,
    /// Whether a blank line comes before it.
    pub follows_blank: bool,
}

/// What stands between the two names of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graph::format) enum Arrow {
    /// `->`
    Forward,
    /// `<-`
    Backward,
    /// `<->`
    Both,
    /// `--`
    Dash,
}

impl Row {
    /// Removes the cells, the arrow and the weight.
    pub fn clear(&mut self) {
        self.cells.clear();
        self.arrow = None;
        self.weight = None;
    }

    /// Appends `cell`, unless the row would have more cells than a graph can have agents.
    pub(super) fn push_cell(&mut self, cell: &str) -> Result<(), ImportErrorKind> {
        if self.cells.len() as u64 > MAX_AGENTS {
            return Err(ImportErrorKind::Unsupported("the row has more cells than the limit of 1,000,000"));
        }
        self.cells.push_field(cell);
        Ok(())
    }

    /// Returns the cell in `column`, or an empty string if the row is shorter.
    pub fn get_cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// Returns the number of cells, without trailing empty ones.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.get_cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// Returns the cells that are not empty.
    pub(super) fn list_filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    /// Returns the only cell that is not empty, if there is exactly one.
    pub(super) fn find_lone_cell(&self) -> Option<&str> {
        let mut filled = self.list_filled();
        let first = filled.next()?;
        filled.next().is_none().then_some(first)
    }

    /// Returns the label of the row, if it is like `Total` and its other cells are numbers.
    pub(super) fn find_total_label(&self) -> Option<&str> {
        let label = self.list_filled().find(|cell| is_total_label(cell))?;
        let is_amount = |cell: &str| {
            is_missing(cell)
                || cell.trim_start_matches(['-', '$', '€', '£']).starts_with(|c: char| c.is_ascii_digit())
        };
        let mut others = self.list_filled().filter(|&cell| cell != label).peekable();
        (others.peek().is_some() && others.all(is_amount)).then_some(label)
    }

    /// Returns whether the row is one remark that stands apart, such as `Source: survey of 2026`.
    pub(super) fn is_footnote(&self) -> bool {
        self.find_lone_cell().is_some_and(|cell| {
            cell.contains(' ') && (self.follows_blank || cell.contains(": ") || cell.starts_with(['(', '*']))
        })
    }
}

/// Returns whether `cell` is one of the [`TOTAL_LABELS`], or is like `Total edges:`.
pub(super) fn is_total_label(cell: &str) -> bool {
    // Most cells of a large table are numbers or codes.
    if cell.bytes().next_back().is_none_or(|last| last.is_ascii_digit()) {
        return false;
    }
    matches_any(cell.trim_end_matches(':'), TOTAL_LABELS)
        || cell.get(.."total ".len()).is_some_and(|start| start.eq_ignore_ascii_case("total "))
}
