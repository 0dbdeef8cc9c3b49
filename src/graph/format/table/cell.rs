//! The kinds of value that a cell can hold, and the numbers among them.

use std::borrow::Cow;

use super::time::{DateOrder, parse_clock, parse_date_time};
use crate::graph::format::text::{is_digits, matches_any};
use crate::number_format::Decimal;

/// What spreadsheets, R and pandas write for a missing value.
pub(super) const MISSING_VALUE_MARKERS: [&str; 12] =
    ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"];
/// An `f64` represents every integer below this exactly.
const MAX_EXACT_NUMBER: f64 = 1e15;
/// What a spreadsheet's formats put around a number.
const NUMBER_DECORATIONS: [char; 7] = ['%', '$', '€', '£', '¥', ' ', '\u{202F}'];

/// What a cell holds, or all the cells of a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::graph::format) enum CellKind {
    /// Nothing, or a marker such as `NA`.
    #[default]
    Missing,
    /// Digits with an optional sign.
    Integer,
    /// Any other number, or a truth value.
    Real,
    /// A date, with or without a time of day.
    Date,
    /// A time of day.
    Clock,
    Text,
}

impl CellKind {
    /// Returns the kind of `cell`.
    pub fn from_cell(cell: &str) -> Self {
        if is_missing(cell) {
            Self::Missing
        } else if is_digits(cell.strip_prefix(['-', '+']).unwrap_or(cell)) {
            Self::Integer
        } else if parse_number(cell, is_decimal_comma(cell)).is_some() {
            Self::Real
        } else if DateOrder::ALL.iter().any(|&order| parse_date_time(cell, order).is_some()) {
            Self::Date
        } else if parse_clock(cell).is_some() {
            Self::Clock
        } else {
            Self::Text
        }
    }

    /// Returns the kind of a column that has cells of this kind and of `other`.
    pub fn merge(self, other: Self) -> Self {
        match (self, other) {
            (Self::Missing, kind) | (kind, Self::Missing) => kind,
            _ if self == other => self,
            _ if self.is_number() && other.is_number() => Self::Real,
            _ => Self::Text,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Real)
    }
}

/// Returns whether `cell` is empty, a dash, or one of the [`MISSING_VALUE_MARKERS`].
pub(super) fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "-" | "–" | "—" | ".") || MISSING_VALUE_MARKERS.contains(&cell)
}

/// Returns whether `cell` has a comma that cannot separate thousands.
pub(super) fn is_decimal_comma(cell: &str) -> bool {
    cell.contains(',')
        && Decimal::parse(cell.trim_matches(NUMBER_DECORATIONS).trim_start_matches(['-', '−'])).is_none()
}

/// Parses a number as programs and spreadsheets write it, or a truth value as 0 or 1.
///
/// If `has_decimal_comma`, a period separates thousands. Otherwise a comma does.
pub(in crate::graph::format) fn parse_number(cell: &str, has_decimal_comma: bool) -> Option<f64> {
    if !cell.contains(|character: char| character.is_ascii_digit()) {
        return match cell {
            _ if cell.eq_ignore_ascii_case("true") => Some(1.0),
            _ if cell.eq_ignore_ascii_case("false") => Some(0.0),
            _ if matches_any(cell, &["inf", "-inf"]) => cell.parse().ok(),
            _ => None,
        };
    }
    if let Ok(value) = cell.parse() {
        return Some(value);
    }
    let mut plain = cell.trim_matches(NUMBER_DECORATIONS).replace('−', "-");
    if has_decimal_comma && let Some((whole, fraction)) = plain.split_once(',') {
        plain = format!("{}.{fraction}", whole.replace('.', ","));
    }
    match plain.strip_prefix('-') {
        Some(magnitude) => Decimal::parse(magnitude).map(|decimal| -decimal.to_f64()),
        None => Decimal::parse(&plain).map(|decimal| decimal.to_f64()),
    }
}

/// Returns the integer that `cell` writes as a float, as in `2.0` or `2.000e+00`, and any other cell unchanged.
///
/// NumPy writes every number so, and pandas those of a column with gaps.
pub(super) fn to_integer_name(cell: &str) -> Cow<'_, str> {
    if cell.contains(['.', '+'])
        && let Ok(value) = cell.parse::<f64>()
        && !cell.starts_with('+')
        && is_whole(value)
    {
        (value as i64).to_string().into()
    } else {
        cell.into()
    }
}

/// Returns whether `value` is an integer that an `f64` represents exactly.
pub(super) fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < MAX_EXACT_NUMBER
}

/// Splits a cell that lists several names, as in `Bob, Cat`, `['Bob', 'Cat']` or `2 3`.
pub(super) fn split_list(cell: &str) -> impl Iterator<Item = &str> {
    let content = cell.trim_matches(['[', ']', '{', '}']);
    let is_numeric = content.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
    let items = content.split(move |character| {
        matches!(character, ',' | ';' | '|' | '\n') || (is_numeric && character == ' ')
    });
    items.map(|item| item.trim().trim_matches(['\'', '"'])).filter(|item| !item.is_empty())
}
