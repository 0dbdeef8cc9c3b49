//! What the sampled cells of each column have in common.

use std::borrow::Cow;
use std::collections::HashSet;

use super::cell::{CellKind, is_decimal_comma, is_whole, parse_number, split_list, to_integer_name};
use super::row::Row;
use super::time::{DateOrder, parse_date_time};

/// Further columns are not inspected.
pub(super) const MAX_PROFILED_COLUMNS: usize = 256;
/// Seconds since 1970 have been above this since 1973, and few weights or names are.
pub(super) const MIN_EPOCH_TIME: f64 = 1e8;

/// A summary of one column of the sampled data rows.
#[derive(Default)]
pub(super) struct ColumnProfile<'a> {
    pub kind: CellKind,
    /// The cells that are not missing, in order.
    cells: Vec<&'a str>,
    /// The distinct cells, with `2.0` as `2`.
    names: HashSet<Cow<'a, str>>,
    /// The value of each of `cells`, if the kind is a number.
    numbers: Vec<f64>,
    /// Whether some row has no value here.
    pub has_gaps: bool,
    /// Whether a comma in a number is its decimal point.
    pub has_decimal_comma: bool,
}

/// Returns the profile of each column of `rows`, and at least `min_count` of them.
pub(super) fn profile_columns<'a>(rows: &[&'a Row], min_count: usize) -> Vec<ColumnProfile<'a>> {
    let column_count =
        rows.iter().map(|row| row.width()).fold(min_count, usize::max).min(MAX_PROFILED_COLUMNS);
    let mut profiles: Vec<ColumnProfile> = (0..column_count).map(|_| ColumnProfile::default()).collect();
    for row in rows {
        for (profile, cell) in profiles.iter_mut().zip(&row.cells) {
            let kind = CellKind::from_cell(cell);
            if kind != CellKind::Missing {
                profile.kind = profile.kind.merge(kind);
                profile.cells.push(cell);
                profile.names.insert(to_integer_name(cell));
            }
        }
    }
    for profile in &mut profiles {
        profile.has_gaps = profile.cells.len() < rows.len();
        if profile.kind.is_number() {
            profile.has_decimal_comma = profile.cells.iter().any(|cell| is_decimal_comma(cell));
            let numbers =
                profile.cells.iter().filter_map(|cell| parse_number(cell, profile.has_decimal_comma));
            profile.numbers = numbers.collect();
        }
    }
    profiles
}

impl ColumnProfile<'_> {
    pub fn distinct_count(&self) -> usize {
        self.names.len()
    }

    /// Returns whether no value occurs twice.
    pub fn is_distinct(&self) -> bool {
        self.names.len() == self.cells.len()
    }

    /// Returns whether the values are a few classes, each of which occurs about twice or more.
    pub fn is_categorical(&self) -> bool {
        !self.is_distinct() && 2 * self.names.len() <= self.cells.len() + 1
    }

    /// Returns whether most values are phrases.
    pub fn is_prose(&self) -> bool {
        2 * self.cells.iter().filter(|cell| cell.contains(' ')).count() > self.cells.len()
    }

    /// Returns whether the values are integers, however they are written.
    pub fn is_whole(&self) -> bool {
        let is_integer = |(cell, &value): (&&str, &f64)| is_whole(value) && cell.parse::<f64>().is_ok();
        self.kind == CellKind::Integer
            || (self.kind == CellKind::Real && self.cells.iter().zip(&self.numbers).all(is_integer))
    }

    /// Returns whether the values number the rows, from 0 or from 1.
    pub fn is_counter(&self) -> bool {
        self.kind == CellKind::Integer
            && !self.has_gaps
            && matches!(self.numbers.first(), Some(0.0 | 1.0))
            && self.numbers.array_windows().all(|[first, second]| *second == first + 1.0)
    }

    /// Returns whether the values are numbers that rise and never fall.
    pub fn is_ascending(&self) -> bool {
        self.numbers.is_sorted() && self.numbers.first() < self.numbers.last()
    }

    /// Returns whether the values are as large as times since 1970.
    pub fn is_epoch_time(&self) -> bool {
        !self.numbers.is_empty() && self.compute_min() >= MIN_EPOCH_TIME
    }

    pub fn compute_min(&self) -> f64 {
        self.numbers.iter().copied().fold(f64::INFINITY, f64::min)
    }

    pub fn compute_max(&self) -> f64 {
        self.numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(&*to_integer_name(name))
    }

    /// Counts the distinct values that `other` has too.
    pub fn count_shared(&self, other: &Self) -> usize {
        self.names.intersection(&other.names).count()
    }

    /// Returns the share of the values of either column that both have.
    pub fn compute_similarity(&self, other: &Self) -> f64 {
        let shared_count = self.count_shared(other);
        shared_count as f64 / (self.names.len() + other.names.len() - shared_count).max(1) as f64
    }

    /// Returns the share of the integers in the span of both columns that are in the range of each.
    pub fn compute_range_overlap(&self, other: &Self) -> f64 {
        let shared =
            self.compute_max().min(other.compute_max()) - self.compute_min().max(other.compute_min());
        let span = self.compute_max().max(other.compute_max()) - self.compute_min().min(other.compute_min());
        (shared + 1.0).max(0.0) / (span + 1.0)
    }

    /// Returns whether cells list several names, of which most are values of `heads`.
    pub fn lists_names_of(&self, heads: &Self) -> bool {
        let lists: Vec<&str> =
            self.cells.iter().copied().filter(|cell| split_list(cell).nth(1).is_some()).collect();
        let item_count = lists.iter().flat_map(|cell| split_list(cell)).count();
        let known_count =
            lists.iter().flat_map(|cell| split_list(cell)).filter(|item| heads.contains(item)).count();
        item_count > 0 && 3 * known_count >= item_count && !lists.iter().any(|cell| heads.contains(cell))
    }

    /// Returns the order of day and month in the dates, unless both orders are valid and give different times.
    pub fn find_date_order(&self) -> Option<DateOrder> {
        let parse_all =
            |order| self.cells.iter().map(|cell| parse_date_time(cell, order)).collect::<Option<Vec<f64>>>();
        match DateOrder::ALL.map(parse_all) {
            [Some(day_first), Some(month_first)] if day_first != month_first => None,
            [Some(_), _] => Some(DateOrder::DayFirst),
            [None, Some(_)] => Some(DateOrder::MonthFirst),
            [None, None] => None,
        }
    }
}
