//! The metadata of a protocol.

use super::library::{Listing, ProtocolGroup};
use crate::language::FaultPreset;

/// The names and the summary of a protocol, and the faults that it supports.
#[derive(Debug)]
pub struct ProtocolDescription {
    /// Its name in a scenario. Every source outside the library has the name `text`.
    pub name: &'static str,
    /// The title of its source. What follows `P_` is a subscript.
    pub title: String,
    /// One word for how it breaks symmetry: `identifiers`, `random`, or else `deterministic`.
    pub category: &'static str,
    /// Its section of the library, unless it is outside the library.
    pub group: Option<ProtocolGroup>,
    /// Where the page offers it.
    pub listing: Listing,
    /// A short description of how it works.
    pub summary: String,
    /// The fault presets that it supports.
    pub fault_presets: Vec<FaultPreset>,
}
