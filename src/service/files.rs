//! The worker that reads and writes the files of graphs, scenarios and protocols.

use serde::{Deserialize, Serialize};

use super::graph::create_drawing;
use super::host::{Host, Service};
use crate::editor::GraphDocument;
use crate::graph::Generator;
use crate::graph::format::text::{decode, strip_code_fence};
use crate::graph::format::{self, EXPORT_FORMATS, FilePreview, ImportErrorKind, ImportOptions, Reading};
use crate::language::{MAX_SOURCE_BYTES, is_protocol_source, normalize_source};
use crate::scenario::{Scenario, ScenarioError};
use crate::storage::{Document, OpenResult, Opened, RequestId};

/// The size above which input cannot be a protocol within `MAX_SOURCE_BYTES`. UTF-16 and CRLF line
/// endings can each double the size of a source.
pub const MAX_ENCODED_SOURCE_BYTES: usize = 4 * MAX_SOURCE_BYTES;

/// What the page asks of the file worker. Each request gets one reply.
#[derive(Debug, Serialize, Deserialize)]
pub enum FileRequest {
    /// Reads a scenario file, a graph file or a protocol.
    Import {
        /// Identifies the reply.
        request_id: RequestId,
        /// The key of the new document.
        key: u64,
        /// The file's name.
        name: String,
        /// The file's contents.
        bytes: Vec<u8>,
        /// How to read a graph file.
        options: ImportOptions,
    },
    /// Describes what a graph file gives, without opening it.
    Preview {
        /// Identifies the reply.
        request_id: RequestId,
        /// The file's contents.
        bytes: Vec<u8>,
        /// How to read it.
        options: ImportOptions,
    },
    /// Reads the source of a protocol.
    DecodeProtocol {
        /// The file's name.
        name: String,
        /// The file's contents.
        bytes: Vec<u8>,
    },
    /// Writes a graph file in the format with this index in [`EXPORT_FORMATS`].
    ExportGraph(usize, Box<GraphDocument>),
    /// Writes a scenario file.
    ExportScenario(Box<Document>),
}

/// What the file worker replies.
#[derive(Debug, Serialize, Deserialize)]
pub enum FileReply {
    /// The outcome of an import.
    Imported(RequestId, Box<ImportOutcome>),
    /// The outcome of [`FileRequest::Preview`].
    Previewed(RequestId, Box<ImportPreview>),
    /// The source of a protocol, or an error message.
    Decoded(Result<String, String>),
    /// The exported file was sent before this reply.
    Exported,
    /// No file was sent, for the reason in this message.
    ExportFailed(String),
}

/// A graph file, which the page keeps so that it can be read again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraphFile {
    /// The file's name.
    pub name: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// The options with which it was read.
    pub options: ImportOptions,
}

/// What a file turned out to be.
#[derive(Debug, Serialize, Deserialize)]
pub enum ImportOutcome {
    /// A scenario file.
    Scenario(OpenResult),
    /// A graph file with one reading, or with an error.
    Graph(GraphFile, OpenResult),
    /// A graph file with several readings.
    Undecided(GraphFile, ImportPreview),
    /// The source of a protocol.
    Protocol(String),
}

/// What a graph file gives under some options.
#[derive(Debug, Serialize, Deserialize)]
pub struct ImportPreview {
    /// The options, with all that was inferred. If they leave several readings open, those of the first.
    pub options: ImportOptions,
    /// The readings that the requested options leave open, if there are any.
    pub readings: Vec<Reading>,
    /// The beginning of the file.
    pub file: FilePreview,
    /// The number of its rows that are above the data.
    pub leading_row_count: usize,
    /// The sentence with the counts of the graph, or the cause of the error.
    pub summary: Result<String, String>,
}

/// The file worker, which has no state.
#[derive(Default)]
pub struct FileService;

impl Service for FileService {
    const NAME: &str = "files";
    type Request = FileRequest;
    type Reply = FileReply;

    fn handle_request(&mut self, request: FileRequest, host: &impl Host<FileReply>) {
        let reply = match request {
            FileRequest::ExportGraph(format_index, drawing) => {
                let format = EXPORT_FORMATS[format_index];
                let name = format_file_name(&drawing.title, format.extension);
                match format.export(&drawing.to_population()) {
                    Ok(text) => {
                        host.send_text_file(&name, format.media_type, &text);
                        FileReply::Exported
                    }
                    Err(error) => FileReply::ExportFailed(format!(
                        "Nothing was exported, because {error}. A scenario file or a link can hold it."
                    )),
                }
            }
            FileRequest::ExportScenario(document) => {
                let name = format_file_name(&document.drawing.title, "tenure.json");
                let scenario =
                    Scenario { graph: document.drawing.to_graph_source(), settings: document.settings };
                host.send_text_file(&name, "application/json", &(scenario.to_json() + "\n"));
                FileReply::Exported
            }
            reading => answer_import_request(reading),
        };
        host.send_reply(reply);
    }
}

/// Returns the name of the exported file for a graph with `title`.
fn format_file_name(title: &str, extension: &str) -> String {
    // In a generator such as `gnp:9,0.5` a period is a decimal point. In a file name the last starts the extension.
    let unpacked_name = title.strip_suffix(".gz").or_else(|| title.strip_suffix(".zip")).unwrap_or(title);
    let stem = match unpacked_name.rsplit_once('.') {
        _ if title.parse::<Generator>().is_ok() => title,
        Some((stem, extension)) if extension.starts_with(char::is_alphabetic) => {
            stem.trim_end_matches(".tenure")
        }
        _ => unpacked_name,
    };
    let stem = if stem.is_empty() { "drawing" } else { stem };
    format!("{}.{extension}", stem.replace([':', ','], "-"))
}

/// Returns the reply to a `request` that reads a file.
pub(crate) fn answer_import_request(request: FileRequest) -> FileReply {
    match request {
        FileRequest::Import { request_id, key, name, bytes, options } => {
            FileReply::Imported(request_id, Box::new(import_file(key, GraphFile { name, bytes, options })))
        }
        FileRequest::Preview { request_id, bytes, options } => {
            FileReply::Previewed(request_id, Box::new(create_preview(&bytes, options)))
        }
        FileRequest::DecodeProtocol { name, bytes } => {
            FileReply::Decoded(decode_source(&bytes).map_err(|error| format!("{name}: {error}")))
        }
        FileRequest::ExportGraph(..) | FileRequest::ExportScenario(_) => {
            unreachable!("an export reads no file")
        }
    }
}

fn decode_source(bytes: &[u8]) -> Result<String, format::ImportError> {
    Ok(normalize_source(&strip_code_fence(&decode(bytes)?.text)))
}

/// Reads `file` as what its content shows it to be. A document gets `key`.
fn import_file(key: u64, mut file: GraphFile) -> ImportOutcome {
    if Scenario::is_scenario_file(&file.bytes) {
        let opened =
            open_scenario(key, &file).map_err(|error| ScenarioError::new(format!("{}: {error}", file.name)));
        return ImportOutcome::Scenario(opened.map(|opened| Some(Box::new(opened))));
    }
    if file.bytes.len() <= MAX_ENCODED_SOURCE_BYTES
        && let Ok(source) = decode_source(&file.bytes)
        && is_protocol_source(&source)
    {
        return ImportOutcome::Protocol(source);
    }
    let result = match format::import_with_options(&file.bytes, &file.options) {
        Ok(import) => {
            let summary = Some(import.format_summary());
            file.options = import.options.clone();
            let drawing = GraphDocument {
                oriented_graph: import.build_oriented_graph().map(Into::into),
                ..GraphDocument::from_imported(key, file.name.clone(), import.population)
            };
            Ok(Some(Box::new(Opened { drawing, settings: None, summary })))
        }
        Err(error) if error.is_undecided() => {
            let preview = create_preview(&file.bytes, file.options.clone());
            return ImportOutcome::Undecided(file, preview);
        }
        Err(error) => Err(ScenarioError::new(format!("{}: {error}", file.name))),
    };
    ImportOutcome::Graph(file, result)
}

fn open_scenario(key: u64, GraphFile { name, bytes, .. }: &GraphFile) -> Result<Opened, ScenarioError> {
    let Scenario { graph, settings } = Scenario::from_json(bytes, None)?;
    let drawing =
        create_drawing(key, graph, |population| GraphDocument::from_imported(key, name.clone(), population))?;
    Ok(Opened {
        drawing: drawing.with_orientation_from_scenario(bytes)?,
        settings: Some(settings),
        summary: Some(format!("Opened the scenario {name}.")),
    })
}

fn create_preview(bytes: &[u8], mut options: ImportOptions) -> ImportPreview {
    let mut result = format::import_with_options(bytes, &options);
    let mut readings = Vec::new();
    if let Err(error) = &mut result
        && let ImportErrorKind::Undecided(open_readings) = &mut error.kind
    {
        readings = std::mem::take(open_readings);
        options = readings[0].options.clone();
        result = format::import_with_options(bytes, &options);
    }
    let mut leading_row_count = 0;
    if let Ok(import) = &result {
        options = import.options.clone();
        leading_row_count = import.leading_row_count;
    }
    let summary = result.map(|import| import.format_summary()).map_err(|error| error.to_string());
    ImportPreview {
        file: format::preview_file(bytes, &options),
        options,
        readings,
        leading_row_count,
        summary,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Settings;
    use crate::service::test_host::TestHost;

    #[test]
    fn file_name_drops_an_extension_but_keeps_a_decimal_point() {
        assert_eq!(format_file_name("karate.gml", "dot"), "karate.dot");
        assert_eq!(format_file_name("gnp:9,0.5", "dot"), "gnp-9-0.5.dot");
        assert_eq!(format_file_name("my.network.v2.csv.gz", "dot"), "my.network.v2.dot");
        assert_eq!(format_file_name("ring.tenure.json", "tenure.json"), "ring.tenure.json");
        assert_eq!(format_file_name("", "dot"), "drawing.dot");
    }

    #[test]
    fn exported_scenario_imports_with_its_settings() {
        let host = TestHost::new();
        let drawing = GraphDocument::from_generator(1, "ring:5".parse().unwrap()).unwrap();
        let document = Document { drawing, settings: Settings { seed: 42, ..Settings::default() } };
        FileService.handle_request(FileRequest::ExportScenario(Box::new(document)), &host);
        assert!(matches!(host.pop_reply(), Some(FileReply::Exported)));
        let (name, bytes) = host.files.take().pop_first().unwrap();
        let outcome = import_file(2, GraphFile { name, bytes, options: ImportOptions::default() });
        let ImportOutcome::Scenario(Ok(Some(opened))) = outcome else { panic!("{outcome:?}") };
        assert_eq!(opened.drawing.graph().node_count(), 5);
        assert_eq!(opened.settings.unwrap().seed, 42);
    }
}
