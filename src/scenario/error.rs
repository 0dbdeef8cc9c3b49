//! The error of reading or setting up a scenario, and the parsers of single values that return it.

use serde::{Deserialize, Serialize};

use crate::graph::GraphError;
use crate::graph::generator::GeneratorError;
use crate::language::Diagnostic;
use crate::number_format;
use crate::protocol::ParameterError;
use crate::simulation::{ConfigError, RuntimeFailure, StartError};

/// What is wrong with a scenario, and in which field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}{message}", self.format_prefix())]
pub struct ScenarioError {
    /// The key of the field, as in a link, if the error belongs to one.
    pub key: Option<String>,
    /// The cause.
    pub message: String,
}

impl ScenarioError {
    /// Creates an error of the field `key`.
    pub fn for_field(key: &str, message: impl ToString) -> Self {
        Self { key: Some(key.to_owned()), message: message.to_string() }
    }

    /// Creates an error that belongs to no single field.
    pub fn new(message: impl ToString) -> Self {
        Self { key: None, message: message.to_string() }
    }

    /// Returns whether the error belongs to the field `key`.
    pub fn is_for_field(&self, key: &str) -> bool {
        self.key.as_deref() == Some(key)
    }

    /// Returns `key: `, unless the message begins with the key.
    fn format_prefix(&self) -> String {
        match &self.key {
            Some(key) if !self.message.starts_with(key) => format!("{key}: "),
            _ => String::new(),
        }
    }
}

impl From<GraphError> for ScenarioError {
    fn from(error: GraphError) -> Self {
        Self::for_field("graph", error)
    }
}

impl From<GeneratorError> for ScenarioError {
    fn from(error: GeneratorError) -> Self {
        Self::for_field("graph", error)
    }
}

impl From<ConfigError> for ScenarioError {
    fn from(error: ConfigError) -> Self {
        let key = match error {
            ConfigError::Start(StartError::Program(_)) => "protocol",
            ConfigError::Start(_) => "start",
            ConfigError::Event(_) => "events",
        };
        Self::for_field(key, error)
    }
}

impl From<Diagnostic> for ScenarioError {
    fn from(error: Diagnostic) -> Self {
        Self::for_field("protocol", error)
    }
}

impl From<RuntimeFailure> for ScenarioError {
    fn from(failure: RuntimeFailure) -> Self {
        Self::for_field("protocol", failure)
    }
}

impl From<ParameterError> for ScenarioError {
    fn from(error: ParameterError) -> Self {
        Self::for_field(error.parameter_name(), &error)
    }
}

/// Parses `text` as a count such as `40` or `1e9`, for the field `key`.
pub(super) fn parse_count(key: &str, text: &str) -> Result<u128, ScenarioError> {
    number_format::parse_count(text).map_err(|error| ScenarioError::for_field(key, error))
}

/// Returns the index of `text` in `names`. Letter case is ignored, unless only it tells two of `names` apart.
pub(super) fn find_name(names: &[&str], text: &str) -> Option<usize> {
    let mut matches = (0..names.len()).filter(|&index| names[index].eq_ignore_ascii_case(text));
    match (matches.next(), matches.next()) {
        (only, None) => only,
        _ => names.iter().position(|&name| name == text),
    }
}

/// Returns the one of `options` whose name is `text`, or an error of the field `key` that lists the names.
pub(super) fn parse_choice<'a, T: Clone>(
    key: &str,
    text: &str,
    options: impl IntoIterator<Item = T>,
    get_name: impl Fn(T) -> &'a str,
) -> Result<T, ScenarioError> {
    let options: Vec<T> = options.into_iter().collect();
    let names: Vec<&str> = options.iter().cloned().map(get_name).collect();
    match find_name(&names, text) {
        Some(index) => Ok(options[index].clone()),
        None => Err(ScenarioError::for_field(key, format!("`{text}` is not one of {}", names.join(", ")))),
    }
}
