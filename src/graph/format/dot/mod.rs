//! Graphviz's DOT language.

mod label;
mod lexer;
mod read;
mod subgraphs;
mod write;

use super::descriptor::{ExportFormat, ImportFormat};

pub(super) const FORMAT: ImportFormat =
    ImportFormat { name: "dot", title: "DOT", detect: read::detect, read: read::read };

pub(super) const EXPORT: ExportFormat = ExportFormat {
    name: "dot",
    title: "DOT",
    extension: "dot",
    media_type: "text/vnd.graphviz",
    is_lossless: true,
    write: write::write,
};
