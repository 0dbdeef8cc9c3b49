//! The descriptors by which a file format is registered for import or export.

use super::builder::GraphBuilder;
use super::error::Result;
use crate::graph::{GraphError, Population};

/// A format that can be read.
pub(super) struct ImportFormat {
    /// The value of `--format` on the command line.
    pub name: &'static str,
    /// The name shown to users.
    pub title: &'static str,
    /// Returns whether a text is in this format, usually from its first lines.
    pub detect: fn(&str) -> bool,
    /// Parses a text into the builder. The user may have named the format for a text that `detect` rejects.
    pub read: fn(&str, &mut GraphBuilder) -> Result,
}

/// A format that can be written.
#[derive(Clone, Copy, Debug)]
pub struct ExportFormat {
    /// The value of `--export` on the command line.
    pub name: &'static str,
    /// The name shown to users.
    pub title: &'static str,
    /// The file extension, without the dot.
    pub extension: &'static str,
    /// The MIME type.
    pub media_type: &'static str,
    /// Whether importing its output gives the same population. Otherwise it gives only the edges and their direction.
    pub is_lossless: bool,
    /// Returns the content of the file for a population whose edges are listable.
    pub(super) write: fn(&Population) -> String,
}

impl ExportFormat {
    /// Returns the content of the file for `population`. Fails if it has too many edges to list.
    pub fn export(&self, population: &Population) -> Result<String, GraphError> {
        population.graph.check_listable()?;
        Ok((self.write)(population))
    }
}
