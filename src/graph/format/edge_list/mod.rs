//! Tenure's own edge lists: the export, and the text that the editor shows. Those of other tools are tables.

mod read;
mod write;

pub use read::from_text;
pub use write::{create_unique_names, to_text};

use super::descriptor::{ExportFormat, ImportFormat};

/// An edge list that shows that Tenure wrote it, and so is read without inference.
pub(super) const EXPORTED_FORMAT: ImportFormat = ImportFormat {
    name: "plain",
    title: "edge list without a header",
    detect: read::is_exported,
    read: read::read_exported,
};

pub(super) const EXPORT: ExportFormat = ExportFormat {
    name: "edges",
    title: "Edge list",
    extension: "txt",
    media_type: "text/plain",
    is_lossless: false,
    write: write::write,
};
