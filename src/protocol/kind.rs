//! The protocol of a scenario, and what is known about it before it is simulated.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::analysis::ProtocolFeatures;
use super::definition::{ProtocolDefinition, USER_DEFINED_NAME};
use super::description::ProtocolDescription;
use super::executed_lines::ExecutedLines;
use super::graph_metrics::GraphMetrics;
use super::library::{LIBRARY, LibraryEntry};
use super::parameters::{ParameterError, ParameterKey, ParameterOverrides, Parameters};
use crate::language::Diagnostic;

/// The protocol of each entry of [`LIBRARY`], once it has been used. Parsing them all takes about 5 ms.
static NAMED_PROTOCOLS: [OnceLock<ProtocolKind>; LIBRARY.len()] = [const { OnceLock::new() }; LIBRARY.len()];

/// A shared handle to a protocol's definition. The default is P_ID.
///
/// ```
/// use tenure::protocol::ProtocolKind;
///
/// let original = ProtocolKind::from_name("random").unwrap();
/// let source = original.definition().source.replace("tmax / 2", "tmax / 3");
/// let variant = ProtocolKind::from_source(&source).unwrap();
/// assert!(variant.is_user_defined());
/// assert_eq!(variant.list_used_parameters(), ["N", "Delta", "tmax", "tvirus", "tshld", "inverse_p"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "ProtocolReference", try_from = "ProtocolReference")]
pub struct ProtocolKind(Arc<ProtocolDefinition>);

impl Default for ProtocolKind {
    fn default() -> Self {
        Self::load_bundled(0)
    }
}

impl ProtocolKind {
    /// Returns the protocol of the entry of [`LIBRARY`] with `index`, which is parsed at the first call.
    fn load_bundled(index: usize) -> Self {
        let parse = || Self(Arc::new(ProtocolDefinition::from_library(&LIBRARY[index])));
        NAMED_PROTOCOLS[index].get_or_init(parse).clone()
    }

    /// Returns the protocols that a scenario can refer to by name. It parses each; [`LIBRARY`] has their names.
    pub fn list_named() -> impl Iterator<Item = Self> {
        (0..LIBRARY.len()).map(Self::load_bundled)
    }

    /// Returns the bundled protocol called `name`, if there is one.
    pub fn from_name(name: &str) -> Option<Self> {
        LIBRARY.iter().position(|entry| entry.name == name).map(Self::load_bundled)
    }

    /// Returns the protocol of `entry`.
    pub fn from_entry(entry: &LibraryEntry) -> Self {
        Self::from_name(entry.name).expect("every entry is in the library")
    }

    /// Parses `source`, with any line endings, or returns its first error.
    pub fn from_source(source: &str) -> Result<Self, Diagnostic> {
        Ok(Self(Arc::new(ProtocolDefinition::parse(source)?)))
    }

    /// Returns whether it is a source outside the library, which a scenario has to contain in full.
    pub fn is_user_defined(&self) -> bool {
        self.description().name == USER_DEFINED_NAME
    }

    /// Its names, summary and fault presets.
    pub fn description(&self) -> &ProtocolDescription {
        &self.0.description
    }

    /// Its source and program.
    pub fn definition(&self) -> &Arc<ProtocolDefinition> {
        &self.0
    }

    /// What the static analysis permits for it. The first call takes about a millisecond.
    pub fn features(&self) -> &ProtocolFeatures {
        self.0.features.get_or_init(|| ProtocolFeatures::new(&self.0))
    }

    /// Returns the names of its initial configurations, presets first.
    pub fn list_start_names(&self) -> Vec<&str> {
        self.0.program.list_start_names()
    }

    /// Returns the names of the parameters that a scenario may set. P_ID accepts those of P_RD too.
    pub fn list_accepted_parameters(&self) -> Vec<&str> {
        let mut names = self.list_used_parameters();
        for key in self.0.accepted_parameters {
            if !names.contains(&key.name()) {
                names.push(key.name());
            }
        }
        names
    }

    /// Returns the names of N, Δ and the parameters that it declares.
    pub fn list_used_parameters(&self) -> Vec<&str> {
        let declared = self.0.program.parameters.iter().map(|parameter| parameter.name.as_str());
        [ParameterKey::N.name(), ParameterKey::Delta.name()].into_iter().chain(declared).collect()
    }

    /// Returns the value of each parameter: from `overrides` if it is set there, and otherwise from its formula.
    pub fn resolve_parameters(
        &self,
        overrides: &ParameterOverrides,
        metrics: &GraphMetrics,
    ) -> Result<Parameters, ParameterError> {
        self.0.program.resolve_parameters(overrides, metrics)
    }

    /// Returns the `##` comments of `lines`, in source order.
    pub fn list_sentences(&self, lines: ExecutedLines) -> Vec<&str> {
        let listing = self.0.program.listing.iter();
        listing
            .filter(|line| lines.contains(line.bit_index))
            .filter_map(|line| line.sentence.as_deref())
            .collect()
    }
}

/// A protocol in a message between the page and a worker.
#[derive(Serialize, Deserialize)]
enum ProtocolReference {
    Name(String),
    Source(String),
}

impl From<ProtocolKind> for ProtocolReference {
    fn from(protocol: ProtocolKind) -> Self {
        if protocol.is_user_defined() {
            Self::Source(protocol.0.source.clone())
        } else {
            Self::Name(protocol.description().name.to_owned())
        }
    }
}

impl TryFrom<ProtocolReference> for ProtocolKind {
    type Error = String;

    fn try_from(reference: ProtocolReference) -> Result<Self, String> {
        match reference {
            ProtocolReference::Name(name) => {
                Self::from_name(&name).ok_or(format!("there is no protocol `{name}`"))
            }
            ProtocolReference::Source(source) => {
                Self::from_source(&source).map_err(|error| error.to_string())
            }
        }
    }
}
