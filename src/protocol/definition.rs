//! A protocol's source with its parsed program.

use std::sync::OnceLock;

use super::analysis::ProtocolFeatures;
use super::description::ProtocolDescription;
use super::library::{LIBRARY, LibraryEntry, Listing};
use super::parameters::ParameterKey;
use crate::language::{Diagnostic, Program, normalize_source};

/// The name of every source that is not in the library.
pub(super) const USER_DEFINED_NAME: &str = "text";

/// A valid source with its program. Two are equal if their names and their sources are.
#[derive(Debug)]
pub struct ProtocolDefinition {
    /// The source, with normalized line endings.
    pub source: String,
    /// The syntax tree of `source`.
    pub program: Program,
    /// The metadata of `program`.
    pub description: ProtocolDescription,
    /// The parameters that a scenario may set beside the declared ones.
    pub(super) accepted_parameters: &'static [ParameterKey],
    /// The result of the analysis, once it has been requested.
    pub(super) features: OnceLock<ProtocolFeatures>,
}

impl ProtocolDefinition {
    /// Parses `source`, or returns its first error. A source whose lines equal a bundled one's gets that one's name.
    pub(super) fn parse(source: &str) -> Result<Self, Diagnostic> {
        let source = normalize_source(source);
        let entry = LIBRARY.iter().find(|entry| entry.source.lines().eq(source.lines()));
        Self::new(source, entry)
    }

    pub(super) fn from_library(entry: &LibraryEntry) -> Self {
        Self::new(normalize_source(entry.source), Some(entry)).expect("every bundled source is valid")
    }

    fn new(source: String, entry: Option<&LibraryEntry>) -> Result<Self, Diagnostic> {
        let program = Program::parse(&source)?;
        let category = if program.reads_identifiers() {
            "identifiers"
        } else if program.coins.is_empty() {
            "deterministic"
        } else {
            "random"
        };
        let description = ProtocolDescription {
            name: entry.map_or(USER_DEFINED_NAME, |entry| entry.name),
            title: program.title.clone().unwrap_or("Untitled".to_owned()),
            category,
            group: entry.map(|entry| entry.group),
            listing: entry.map_or(Listing::Unlisted, |entry| entry.listing),
            summary: program.summary.clone(),
            fault_presets: program.list_fault_presets(),
        };
        let accepted_parameters = entry.map(|entry| entry.accepted_parameters).unwrap_or_default();
        Ok(Self { source, program, description, accepted_parameters, features: OnceLock::new() })
    }
}

impl PartialEq for ProtocolDefinition {
    fn eq(&self, other: &Self) -> bool {
        self.description.name == other.description.name && self.source == other.source
    }
}

impl Eq for ProtocolDefinition {}
