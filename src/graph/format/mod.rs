//! Imports and exports graph files. The format of a file is detected from its content.
//!
//! Each format's reader fills a `GraphBuilder`, which enforces the size limits and produces a simple graph.
//! `docs/formats.md` describes what each format may contain.

mod attributes;
mod builder;
mod choice;
mod container;
mod descriptor;
mod dimacs;
mod dot;
pub mod edge_list;
pub(crate) mod entities;
mod error;
mod gexf;
mod gml;
mod graph6;
mod graphml;
mod import;
mod imported;
mod interner;
pub(crate) mod json;
mod limits;
mod listed_edges;
mod matrix_market;
mod metis;
mod options;
mod pajek;
mod table;
pub(crate) mod text;
mod tgf;
mod ucinet;
mod xml;

pub use descriptor::ExportFormat;
pub use error::{ImportError, ImportErrorKind};
pub use import::{FilePreview, FormatName, import, import_with_options, list_import_formats, preview_file};
pub use imported::{Contact, ImportedGraph};
pub use limits::check_file_size;
pub use options::{ColumnRole, ColumnSelection, ImportOptions, Reading};

/// The formats that can be written.
pub const EXPORT_FORMATS: &[ExportFormat] = &[edge_list::EXPORT, graphml::EXPORT, dot::EXPORT, json::EXPORT];
