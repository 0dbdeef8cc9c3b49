//! Source locations, and error messages that refer to one.

use serde::{Deserialize, Serialize};

/// A position in a protocol's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    /// The line number, from 1.
    pub line: u32,
    /// The column number in characters, from 1.
    pub column: u32,
}

/// An error in parsing, binding or executing a protocol's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("line {}, column {}: {message}", .location.line, .location.column)]
pub struct Diagnostic {
    /// The location of the token or expression that caused the error.
    pub location: SourceLocation,
    /// The cause, without the location.
    pub message: String,
}

impl SourceLocation {
    /// The location of the first character.
    pub const START: Self = Self { line: 1, column: 1 };

    /// Returns a diagnostic with `message` at this location.
    pub fn to_diagnostic(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { location: self, message: message.into() }
    }
}
