//! The keys of a link that say what the Watch view observes: a space-time diagram, and predicates.

use serde::{Deserialize, Serialize};

use super::ScenarioError;
use super::error::parse_count;
use crate::number_format::format_grouped;
use crate::simulation::WINDOW_LENGTH_LIMITS;

const DIAGRAM_KEY: &str = "space-time";
const WINDOW_KEY: &str = "space-time-steps";
const PREDICATES_KEY: &str = "predicates";
/// Every key of an [`ObservableSetup`].
pub(super) const OBSERVABLE_KEYS: [&str; 3] = [DIAGRAM_KEY, WINDOW_KEY, PREDICATES_KEY];
/// The value of [`PREDICATES_KEY`] for an empty list. No predicate can have this name.
const EMPTY_LIST: &str = "0";

/// What the Watch view shows of a run, beside its picture and its charts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObservableSetup {
    /// The name of the variable of the space-time diagram, if that is open.
    pub diagram_variable: Option<String>,
    /// The number of steps across the diagram. With `None` it follows from the graph.
    pub window_length: Option<u64>,
    /// The names of the predicates that have bands. With `None` they follow from the protocol.
    pub predicate_names: Option<Vec<String>>,
}

impl ObservableSetup {
    /// Sets `key`, which must be one of [`OBSERVABLE_KEYS`], from `text`.
    pub(super) fn set_field(&mut self, key: &str, text: &str) -> Result<(), ScenarioError> {
        match key {
            DIAGRAM_KEY => self.diagram_variable = Some(text.to_owned()),
            WINDOW_KEY => self.window_length = Some(parse_window_length(text)?),
            _ if text == EMPTY_LIST => self.predicate_names = Some(Vec::new()),
            _ => self.predicate_names = Some(text.split(',').map(|name| name.trim().to_owned()).collect()),
        }
        Ok(())
    }

    /// Returns each key, with its text if that differs from the default.
    pub(super) fn to_entries(&self) -> [(&'static str, Option<String>); 3] {
        let format_names =
            |names: &[String]| if names.is_empty() { EMPTY_LIST.to_owned() } else { names.join(",") };
        [
            (DIAGRAM_KEY, self.diagram_variable.clone()),
            (WINDOW_KEY, self.window_length.map(|length| length.to_string())),
            (PREDICATES_KEY, self.predicate_names.as_deref().map(format_names)),
        ]
    }
}

fn parse_window_length(text: &str) -> Result<u64, ScenarioError> {
    let length = parse_count(WINDOW_KEY, text)?;
    let limits = WINDOW_LENGTH_LIMITS.map(u128::from);
    if !limits.contains(length) {
        let message = format!("`{text}` is not from {} to {}", limits.lower, format_grouped(limits.upper));
        return Err(ScenarioError::for_field(WINDOW_KEY, message));
    }
    Ok(length as u64)
}
