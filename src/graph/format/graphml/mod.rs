//! GraphML, an XML format for graphs.

mod read;
mod write;

use super::descriptor::{ExportFormat, ImportFormat};

pub(super) const FORMAT: ImportFormat =
    ImportFormat { name: "graphml", title: "GraphML", detect: read::detect, read: read::read };

pub(super) const EXPORT: ExportFormat = ExportFormat {
    name: "graphml",
    title: "GraphML",
    extension: "graphml",
    media_type: "application/graphml+xml",
    is_lossless: true,
    write: write::write,
};
