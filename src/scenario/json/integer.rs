//! Integers in JSON, which are strings where a JavaScript number would lose digits.

use std::collections::BTreeMap;

use serde::de::{Deserialize, Deserializer, Error as _};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::number_format;
use crate::protocol::ProtocolKind;
use crate::scenario::error::find_name;

/// Every integer of smaller magnitude is exact in an `f64`.
const EXACT_FLOAT_LIMIT: u128 = 1 << f64::MANTISSA_DIGITS;

/// Deserializes from a JSON number or a decimal string. `false` and `true` are 0 and 1.
pub(super) struct Integer<T>(pub T);

impl<'de, T: TryFrom<i128>> Deserialize<'de> for Integer<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get().trim_matches('"');
        let value = match (text, text.strip_prefix(['-', '−'])) {
            ("false" | "true", _) => Ok((text == "true").into()),
            (_, Some(magnitude)) => {
                number_format::parse_count(magnitude).map(|magnitude| -(magnitude as i128))
            }
            _ => text.parse().or_else(|_| number_format::parse_count(text).map(|value| value as i128)),
        };
        let converted = value.map_err(D::Error::custom)?.try_into();
        converted.map(Self).map_err(|_| D::Error::custom(format!("{text} is out of range")))
    }
}

/// Returns a number if JavaScript can hold `value` exactly, and a decimal string otherwise.
pub(super) fn integer_to_json(value: i128) -> Value {
    if value.unsigned_abs() < EXACT_FLOAT_LIMIT { (value as i64).into() } else { value.to_string().into() }
}

/// The variables of an agent by name, as they are read.
pub(super) type StateJson = BTreeMap<String, Integer<i128>>;

/// Unwraps the values of an agent's variables, and spells each name as `protocol` does.
pub(super) fn state_from_json(state: StateJson, protocol: &ProtocolKind) -> BTreeMap<String, i128> {
    let variables = &protocol.definition().program.variables;
    let names: Vec<&str> = variables.iter().map(|variable| &*variable.name).collect();
    let mut values = BTreeMap::new();
    for (written, Integer(value)) in &state {
        // A second spelling of one variable is kept, so that the start of the run reports it.
        let name = find_name(&names, written).map(|index| names[index]);
        let name = name.filter(|&name| !state.contains_key(name) && !values.contains_key(name));
        values.insert(name.unwrap_or(written).to_owned(), *value);
    }
    values
}

/// Returns an object with the values of an agent's variables.
pub(crate) fn state_to_json(state: &BTreeMap<String, i128>) -> Value {
    state.iter().map(|(name, &value)| (name.clone(), integer_to_json(value))).collect()
}
