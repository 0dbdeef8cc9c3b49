//! Node-link JSON: an object with a list of nodes and a list of edges.

mod matrix;
mod read;
mod value;
mod write;

pub(crate) use value::check_syntax;
pub(super) use write::to_json_string;

use super::descriptor::{ExportFormat, ImportFormat};

pub(super) const FORMAT: ImportFormat =
    ImportFormat { name: "json", title: "node-link JSON", detect: read::detect, read: read::read };

pub(super) const EXPORT: ExportFormat = ExportFormat {
    name: "json",
    title: "Node-link JSON",
    extension: "json",
    media_type: "application/json",
    is_lossless: true,
    write: write::write,
};
