//! From the bytes of a file to a graph: unpacks and decodes them, and passes the text to its format's reader.

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, VariantArray};

use super::builder::GraphBuilder;
use super::choice::choose_reading;
use super::container::{Member, unpack};
use super::descriptor::ImportFormat;
use super::error::{ImportError, ImportErrorKind, Result, quote_excerpt, truncate};
use super::imported::ImportedGraph;
use super::limits::check_file_size;
use super::options::ImportOptions;
use super::table::{self, TableFormat};
use super::text::{DecodedText, decode, strip_code_fence};
use super::{
    dimacs, dot, edge_list, gexf, gml, graph6, graphml, json, matrix_market, metis, pajek, tgf, ucinet,
};

/// The formats in order of detection. A text that matches none must be a table.
const IMPORT_FORMATS: &[ImportFormat] = &[
    edge_list::EXPORTED_FORMAT,
    matrix_market::FORMAT,
    // Before GraphML, which accepts any XML in order to reject it.
    gexf::FORMAT,
    graphml::FORMAT,
    // Before GML, because a DOT file's graph attributes also begin with `graph [`.
    dot::FORMAT,
    graph6::FORMAT,
    json::FORMAT,
    pajek::FORMAT,
    gml::FORMAT,
    dimacs::FORMAT,
    ucinet::FORMAT,
    metis::FORMAT,
    tgf::FORMAT,
];

/// An archive with more members than this is not searched for its graph.
const MAX_SEARCHED_MEMBERS: usize = 20;
const PREVIEW_ROW_COUNT: usize = 8;
const PREVIEW_COLUMN_COUNT: usize = 256;
const PREVIEW_CELL_LENGTH: usize = 40;
const PREVIEW_LINE_LENGTH: usize = 160;

/// A value of [`ImportOptions::format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatName {
    /// The value of `--format` on the command line.
    pub name: &'static str,
    /// The name shown to users.
    pub title: &'static str,
}

/// Returns the formats that a file can be read as, the tables first.
pub fn list_import_formats() -> impl Iterator<Item = FormatName> {
    let tables = TableFormat::VARIANTS
        .iter()
        .map(|format| FormatName { name: format.into(), title: format.get_message().unwrap_or_default() });
    tables.chain(IMPORT_FORMATS.iter().map(|&ImportFormat { name, title, .. }| FormatName { name, title }))
}

/// Reads a graph file in any supported format. The graph is directed if the file declares so, and some arc has no
/// reverse.
///
/// # Errors
///
/// If the file is malformed or over a limit, with the line number where one applies. If it has several readings,
/// [`ImportErrorKind::Undecided`] lists them.
///
/// ```
/// use tenure::graph::format::import;
///
/// let imported = import(b"digraph { a -> b -> c }")?;
/// assert_eq!(imported.format, "DOT");
/// assert_eq!(imported.population.graph.listed_edges(), [[0, 1], [1, 2]]);
/// assert_eq!(import(b"source,target\na,b\nb,").unwrap_err().line, Some(3));
/// # Ok::<(), tenure::graph::format::ImportError>(())
/// ```
pub fn import(bytes: &[u8]) -> Result<ImportedGraph> {
    import_with_options(bytes, &ImportOptions::default())
}

/// Like [`import`], but `options` settle what they name.
pub fn import_with_options(bytes: &[u8], options: &ImportOptions) -> Result<ImportedGraph> {
    check_file_size(bytes.len())?;
    let members = unpack(bytes)?;
    if options.member.is_some() || members.len() == 1 {
        return import_member(find_member(&members, options)?, options);
    }
    if members.len() > MAX_SEARCHED_MEMBERS {
        return Err(ImportErrorKind::Ambiguous(
            "the archive has too many files to search: name one as the member",
        )
        .into());
    }
    let import_named = |member: &Member| {
        import_member(member, &ImportOptions { member: Some(member.name.clone()), ..options.clone() })
    };
    let mut results: Vec<_> = members.iter().map(import_named).collect();
    // Beside a graph, a member that is none is a list of nodes or a note.
    let is_graph =
        |result: &Result<ImportedGraph>| result.as_ref().err().is_none_or(ImportError::is_undecided);
    if results.iter().any(is_graph) {
        results.retain(is_graph);
    }
    choose_reading(results, false)
}

/// Returns the one of `members` that `options` name, or else the first.
fn find_member<'a>(members: &'a [Member<'a>], options: &ImportOptions) -> Result<&'a Member<'a>> {
    match &options.member {
        None => Ok(members.first().ok_or(ImportErrorKind::Empty)?),
        Some(name) => members.iter().find(|member| member.name == *name).ok_or_else(|| {
            let names = members.iter().take(MAX_SEARCHED_MEMBERS).map(|member| quote_excerpt(&member.name));
            let list = names.collect::<Vec<_>>().join(", ");
            ImportErrorKind::Options(format!("no member is called {}; there are {list}", quote_excerpt(name)))
                .into()
        }),
    }
}

/// Reads `member`. If `options` name it, so do the summary, the readings and the error.
fn import_member(member: &Member, options: &ImportOptions) -> Result<ImportedGraph> {
    let mut result = decode(&member.bytes).and_then(|decoded| import_text(&decoded, options));
    let name = quote_excerpt(&member.name);
    match &mut result {
        _ if options.member.is_none() => {}
        Ok(imported) => {
            imported.interpretation = format!("{name} as {}", imported.format);
            imported.notes.insert(0, format!("this is {name}"));
        }
        Err(ImportError { kind: ImportErrorKind::Undecided(readings), .. }) => {
            for reading in readings {
                reading.description = format!("{name}, {}", reading.description);
            }
        }
        Err(error) => error.member = Some(name.into()),
    }
    result
}

fn import_text(decoded: &DecodedText, options: &ImportOptions) -> Result<ImportedGraph> {
    let text = &*strip_code_fence(&decoded.text);
    if text.trim().is_empty() {
        return Err(ImportErrorKind::Empty.into());
    }
    let read_table = || table::import_table(text, decoded, options);
    let Some(format) = find_format(text, options)? else { return read_table() };

    let mut builder = GraphBuilder::new(format.title, decoded);
    let read_result = (format.read)(text, &mut builder);
    let format_title = builder.format_title;
    let options_used = ImportOptions {
        format: Some(format.name.into()),
        columns: None,
        has_header: None,
        ..options.clone()
    };
    let result = read_result.and_then(|()| builder.build(options_used));
    let result = result.map_err(|error| ImportError { format: Some(format_title), ..error });
    if options.format.is_none() && format.name == tgf::FORMAT.name && tgf::may_be_edge_list(text) {
        return choose_reading(vec![result, read_table()], false);
    }
    result
}

/// Returns the format that `options` name or that `text` has, or `None` for a table.
fn find_format(text: &str, options: &ImportOptions) -> Result<Option<&'static ImportFormat>> {
    match options.format.as_deref() {
        None if options.columns.is_some() => Ok(None),
        None => Ok(IMPORT_FORMATS.iter().find(|format| (format.detect)(text))),
        Some(name) if name.parse::<TableFormat>().is_ok() => Ok(None),
        Some(name) => match IMPORT_FORMATS.iter().find(|format| format.name == name) {
            None => Err(ImportErrorKind::expected("the name of a format", name).into()),
            format => Ok(format),
        },
    }
}

/// The beginning of a file, for a user who decides how to read it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilePreview {
    /// The cells of the first rows of a table. Any other file has each of its first lines as one cell.
    pub rows: Vec<Vec<String>>,
    /// Whether the file is read as a table.
    pub is_table: bool,
    /// The names of the files in an archive, or of the sheets in a workbook.
    pub members: Vec<String>,
}

/// Returns the beginning of the file `bytes` as `options` split it. It is empty if the file is not text.
pub fn preview_file(bytes: &[u8], options: &ImportOptions) -> FilePreview {
    let members = unpack(bytes).unwrap_or_default();
    let decoded = find_member(&members, options).and_then(|member| decode(&member.bytes)).unwrap_or_default();
    let text = &*strip_code_fence(&decoded.text);
    let mut rows = Vec::new();
    if matches!(find_format(text, options), Ok(None)) {
        for row in table::list_first_rows(text, options, PREVIEW_ROW_COUNT) {
            let cells = row.cells.iter().take(row.width().min(PREVIEW_COLUMN_COUNT));
            rows.push(cells.map(|cell| truncate(cell, PREVIEW_CELL_LENGTH)).collect());
        }
    }
    let is_table = !rows.is_empty();
    if !is_table {
        let lines = text.lines().filter(|line| !line.trim().is_empty()).take(PREVIEW_ROW_COUNT);
        rows.extend(lines.map(|line| vec![truncate(line, PREVIEW_LINE_LENGTH)]));
    }
    FilePreview { rows, is_table, members: members.iter().map(|member| member.name.clone()).collect() }
}
