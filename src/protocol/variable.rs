//! The variables of an agent, with their ranges.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::limits::MAX_ID;
use crate::number_format;

/// A variable that every agent has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    /// Its name, which is also its key in a scenario's list of states.
    pub name: String,
    /// Its type and range.
    pub kind: VariableKind,
    /// The names of the values 0, 1, 2 and so on. It is empty unless the variable is an enumeration.
    pub value_names: Vec<String>,
}

/// The type of a [`Variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableKind {
    /// 0 or 1, which a scenario writes as `false` or `true`.
    Flag,
    /// An identifier, true or false.
    Identifier,
    /// An integer from the first value to the second, inclusive.
    Range(i128, i128),
}

impl VariableKind {
    /// Returns the values that a variable of this kind can hold.
    pub fn range(self) -> RangeInclusive<i128> {
        match self {
            Self::Flag => 0..=1,
            Self::Identifier => -2 * i128::from(MAX_ID)..=2 * i128::from(MAX_ID),
            Self::Range(min, max) => min..=max,
        }
    }
}

impl Variable {
    /// Creates a variable whose values have no names.
    pub(super) fn new(name: &str, kind: VariableKind) -> Self {
        Self { name: name.to_owned(), kind, value_names: Vec::new() }
    }

    /// Formats one agent's `values` of `variables` as `name = value, …`.
    pub fn format_state(variables: &[Self], values: &[i128]) -> String {
        let format_pair = |(variable, &value): (&Self, &i128)| {
            format!("{} = {}", variable.name, variable.format_value(value))
        };
        variables.iter().zip(values).map(format_pair).collect::<Vec<_>>().join(", ")
    }

    /// Formats `value` for display: its name if it has one, or else the number.
    pub fn format_value(&self, value: i128) -> String {
        let name = usize::try_from(value).ok().and_then(|index| self.value_names.get(index));
        name.cloned().unwrap_or_else(|| number_format::format_signed(value))
    }
}
