//! One thing that a sweep varies, with its values, as in `tmax=8..64:8` or `graph=ring,grid`.

use std::fmt;

use super::MAX_POINTS;
use crate::number_format::{self, has_ambiguous_commas, is_superscript};
use crate::protocol::ProtocolKind;
use crate::scenario::split_values;

/// The keys whose values are names rather than numbers.
const NAMED_KEYS: [&str; 3] = ["protocol", "start", "graph"];
/// The relative error that rounding can leave between 1/p and the integer that a decimal p stands for.
const INVERSE_TOLERANCE: f64 = 1e-14;

/// A key with the values that it takes in a sweep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// A key of a link, or `n` for the size of the graph, or `p`.
    pub key: String,
    /// Distinct values, with every range expanded.
    pub values: Vec<String>,
    /// Whether the key is the `p` that stands for 1 / `inverse_p`.
    is_probability: bool,
}

impl Variation {
    /// Parses `key=values`. A key that `protocol` has as a parameter means that parameter, and is never an alias.
    pub(super) fn parse(text: &str, protocol: &ProtocolKind) -> Result<Self, String> {
        let (key, list) =
            text.split_once('=').ok_or(format!("`{text}` is not like tmax=8..64 or protocol=id,random"))?;
        let is_parameter = protocol.list_accepted_parameters().contains(&key.trim());
        let key = match key.trim() {
            key if is_parameter => key,
            "Δ" | "delta" => "Delta",
            "1/p" => "inverse_p",
            "size" => "n",
            "family" => "graph",
            key => key,
        };
        let is_probability = key == "p" && !is_parameter;
        let items = match key {
            "graph" => split_values(list),
            _ => list.split(',').map(|item| item.trim().to_owned()).collect(),
        };
        let has_grouped_numbers = has_ambiguous_commas(list);
        let mut values = Vec::new();
        for item in items {
            if item.is_empty() {
                return Err(format!("a value of {key} is missing"));
            } else if NAMED_KEYS.contains(&key) {
                values.push(item);
            } else if has_grouped_numbers || is_zero_padded(&item) {
                return Err(format!(
                    "commas separate the values, so write `{}` without them in a number, or with a space after each",
                    list.trim()
                ));
            } else if is_probability {
                parse_inverse(&item)?;
                values.push(item);
            } else {
                values.extend(expand_range(&item)?.iter().map(u128::to_string));
            }
            check_point_count(values.len())?;
        }
        match values.iter().enumerate().find(|&(index, value)| values[..index].contains(value)) {
            Some((_, value)) => Err(format!("{key}={value} is listed twice")),
            None => Ok(Self { key: key.to_owned(), values, is_probability }),
        }
    }

    /// Returns the key that it sets in a scenario.
    pub(super) fn scenario_key(&self) -> &str {
        if self.is_probability { "inverse_p" } else { &self.key }
    }

    /// Returns the text to which [`Self::scenario_key`] is set for `value`.
    pub(super) fn to_scenario_value(&self, value: &str) -> Result<String, String> {
        if self.is_probability { Ok(parse_inverse(value)?.to_string()) } else { Ok(value.to_owned()) }
    }

    /// Returns whether its values are numbers.
    pub(crate) fn is_numeric(&self) -> bool {
        !NAMED_KEYS.contains(&self.key.as_str())
    }

    /// Returns whether a time can be fitted against it, which is so for every number but the seed.
    pub(crate) fn is_quantity(&self) -> bool {
        self.is_numeric() && self.key != "seed"
    }

    /// Returns `value` as a number, if it is one.
    pub(crate) fn to_number(&self, value: &str) -> Option<f64> {
        if self.is_probability {
            parse_inverse(value).ok().map(|inverse| 1.0 / inverse as f64)
        } else {
            value.parse().ok()
        }
    }
}

impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let separator = if has_ambiguous_commas(&self.values.join(",")) { ", " } else { "," };
        write!(f, "{}={}", self.key, self.values.join(separator))
    }
}

/// Returns whether `item` is like the `000` that follows a thousands separator.
fn is_zero_padded(item: &str) -> bool {
    item.len() > 1 && item.starts_with('0') && !item.contains('.')
}

/// Splits `64x2` into the last value of a range and its factor. The `×` of `1.2×10⁹` is part of its number.
fn split_factor(text: &str) -> Option<(&str, &str)> {
    let is_power_of_ten = |rest: &str| {
        rest.trim_start().strip_prefix("10").is_some_and(|rest| rest.starts_with(is_superscript))
    };
    let mut splits = text
        .match_indices(['x', '×', '*'])
        .map(|(index, sign)| (&text[..index], &text[index + sign.len()..]));
    splits.find(|(_, factor)| !is_power_of_ten(factor))
}

/// Rejects a `point_count` above [`MAX_POINTS`].
pub(super) fn check_point_count(point_count: usize) -> Result<(), String> {
    if point_count > MAX_POINTS {
        return Err(format!(
            "a sweep has at most {MAX_POINTS} points; take longer strides, as in 8..64:8 or 8..64x2"
        ));
    }
    Ok(())
}

/// Expands `40`, `8..64`, `8..64:8` with a stride, or `8..64x2` with a factor. A range includes both ends.
///
/// It returns at most one value more than [`MAX_POINTS`].
fn expand_range(item: &str) -> Result<Vec<u128>, String> {
    let parse_count = |text: &str| number_format::parse_count(text).map_err(|error| error.to_string());
    let Some((first, rest)) = item.split_once("..") else { return Ok(vec![parse_count(item)?]) };
    let (last, stride, factor) = match (rest.split_once(':'), split_factor(rest)) {
        (Some((last, stride)), _) => (last, parse_count(stride)?, 1),
        (None, Some((last, factor))) => (last, 0, parse_count(factor)?),
        (None, None) => (rest, 1, 1),
    };
    let first = parse_count(first)?;
    let last = parse_count(last)?;
    let get_next = |value: &u128| value.checked_mul(factor)?.checked_add(stride);
    if first > last || get_next(&first).is_some_and(|second| second <= first) {
        return Err(format!("`{item}` does not rise from its first value to its last"));
    }
    let values = std::iter::successors(Some(first), get_next).take_while(|&value| value <= last);
    Ok(values.take(MAX_POINTS + 1).collect())
}

/// Returns the integer 1/p for a `probability` such as `0.05` or `1/20`.
fn parse_inverse(probability: &str) -> Result<u128, String> {
    let invert_decimal = || {
        let inverse = 1.0 / number_format::parse_real(probability)?;
        // Twelve significant digits drop the rounding error of the division.
        let rounded = number_format::parse_count(&format!("{inverse:.11e}")).ok()?;
        ((rounded as f64 / inverse - 1.0).abs() < INVERSE_TOLERANCE).then_some(rounded)
    };
    let inverse = match probability.strip_prefix("1/") {
        Some(denominator) => number_format::parse_count(denominator).ok(),
        None => invert_decimal(),
    };
    inverse
        .filter(|&inverse| inverse > 0)
        .ok_or(format!("p must be one over a whole number, such as 0.05 or 1/30, and `{probability}` is not"))
}
