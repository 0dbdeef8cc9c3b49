//! Reads the scenario, graph or protocol that an argument names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use clap::builder::PossibleValuesParser;

use super::error::Error;
use super::text::sanitize_text;
use crate::graph::format::text::decode;
use crate::graph::format::{
    ImportOptions, ImportedGraph, check_file_size, import, import_with_options, list_import_formats,
};
use crate::graph::generator::GeneratorError;
use crate::graph::{Generator, GraphError};
use crate::language::{Diagnostic, normalize_source};
use crate::layout::normalize_population;
use crate::limits::MAX_BYTES;
use crate::number_format::format_count;
use crate::protocol::ProtocolKind;
use crate::scenario::{
    Direction, GraphSource, GraphTransform, Link, Overrides, Scenario, ScenarioError, Settings, View,
};

/// The file name that stands for standard input.
const STANDARD_INPUT: &str = "-";
/// A line of a protocol with more bytes than this is not quoted in an error.
const MAX_QUOTED_LINE_LENGTH: usize = 200;

/// The options that change a graph, wherever it comes from.
#[derive(clap::Args)]
pub(super) struct GraphOptions {
    /// Keep only the largest connected component
    #[arg(long)]
    largest_component: bool,
    /// Take each edge as one arc, from its first agent to its second
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// Ignore the directions of the edges
    #[arg(long)]
    undirected: bool,
    /// Read the graph file in this format, in place of detecting it
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(list_import_formats().map(|format| format.name)))]
    format: Option<String>,
    /// The columns of a table: a role for each (end, neighbour, weight, time, ignored), or the headings or numbers
    /// of its two ends. Begin with header: or no-header: to settle the first row
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    columns: Option<String>,
    /// Read this file of a zip archive, or this sheet of a workbook
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
}

/// The graph that an argument names.
pub(super) enum GraphInput {
    Generated(Generator),
    Imported(Box<ImportedGraph>),
}

impl GraphInput {
    pub(super) fn into_source(self) -> GraphSource {
        match self {
            Self::Generated(generator) => GraphSource::Generated(generator),
            Self::Imported(imported) => GraphSource::Explicit(Arc::new(imported.population)),
        }
    }
}

impl GraphOptions {
    pub(super) fn to_transform(&self) -> GraphTransform {
        let direction = if self.directed {
            Direction::Directed
        } else if self.undirected {
            Direction::Undirected
        } else {
            Direction::Unchanged
        };
        GraphTransform { direction, keeps_largest_component: self.largest_component }
    }

    /// Reads the graph of a file, of standard input or of a generator. A file is read with the chosen direction.
    pub(super) fn read_graph(&self, name: &str) -> Result<GraphInput, Error> {
        if name != STANDARD_INPUT && !Path::new(name).exists() {
            return match name.parse::<Generator>() {
                Ok(generator) => self.check_no_file_options().map(|()| GraphInput::Generated(generator)),
                // The name of a family and a colon were meant as a generator, not as a file.
                Err(error) if name.contains(':') && !matches!(error, GeneratorError::UnknownFamily(_)) => {
                    Err(Error::Generator(error))
                }
                Err(error) => Err(Error::NoSuchGraph(name.to_owned(), error)),
            };
        }
        let mut options = ImportOptions {
            format: self.format.as_deref().map(str::to_ascii_lowercase),
            member: self.member.clone(),
            directed: self.to_transform().direction.to_flag(),
            ..ImportOptions::default()
        };
        if let Some(columns) = &self.columns {
            options.set_columns(columns).map_err(|cause| ScenarioError::for_field("--columns", cause))?;
        }
        let import = import_with_options(&read_bytes(name)?, &options)
            .map_err(|error| Error::for_import(name, error))?;
        if import.self_loop_count + import.repeated_edge_count > 0 || !import.notes.is_empty() {
            eprintln!("{name}: {}", import.format_summary());
        }
        Ok(GraphInput::Imported(Box::new(import)))
    }

    /// Rejects the options that say how to read a graph file, where there is none.
    fn check_no_file_options(&self) -> Result<(), Error> {
        if self.format.is_some() || self.columns.is_some() || self.member.is_some() {
            let message = "--format, --columns and --member say how to read a graph file, and none is given";
            return Err(ScenarioError::new(message).into());
        }
        Ok(())
    }
}

/// The arguments that give a scenario.
#[derive(clap::Args)]
pub(super) struct ScenarioOptions {
    /// A JSON file, - for standard input, a link, or its fragment: 'graph=ring:12&tmax=40'
    #[arg(required_unless_present = "graph", default_value = "seed=1", hide_default_value = true)]
    scenario: String,
    /// Use this graph file or generator in place of the scenario's graph
    #[arg(long, value_name = "FILE")]
    graph: Option<String>,
    /// Use the protocol in this text file, or the shipped one of this name, in place of the scenario's
    #[arg(long, value_name = "FILE")]
    protocol: Option<String>,
    /// Use the start of this name, such as safe or random, in place of the scenario's
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    #[command(flatten)]
    pub(super) graph_options: GraphOptions,
}

impl ScenarioOptions {
    /// Reads the scenario, transforms its graph, and checks that the graph is connected.
    pub(super) fn read_scenario(&self) -> Result<(Scenario, View), Error> {
        let (original, view) = self.read_untransformed()?;
        let original_event_count = original.settings.events.len();
        let scenario = self.graph_options.to_transform().apply(original)?;
        let dropped_count = original_event_count - scenario.settings.events.len();
        if dropped_count > 0 {
            eprintln!(
                "Dropped {} of agents outside the largest component.",
                format_count(dropped_count as u128, "event")
            );
        }
        let is_always_connected =
            scenario.graph.as_generator().is_some_and(|generator| generator.to_joined().is_none());
        if !is_always_connected {
            scenario
                .graph
                .build_connected()
                .map_err(|error| add_disconnection_advice(error, &scenario.graph))?;
        }
        Ok((scenario, view))
    }

    /// Reads the scenario as [`Self::read_scenario`] does, with a file's positions scaled to the units of the page.
    pub(super) fn read_scenario_for_link(&self) -> Result<(Scenario, View), Error> {
        let (mut scenario, view) = self.read_scenario()?;
        if let GraphSource::Explicit(population) = &mut scenario.graph
            && self.is_from_file()
        {
            normalize_population(Arc::make_mut(population));
        }
        Ok((scenario, view))
    }

    /// Reads the scenario, and leaves the transform of its graph to the caller. Listed edges already have the
    /// chosen direction, since only their reader knows the order of their ends.
    pub(super) fn read_untransformed(&self) -> Result<(Scenario, View), Error> {
        let graph = match &self.graph {
            Some(name) => Some(self.graph_options.read_graph(name)?.into_source()),
            None => self.graph_options.check_no_file_options().map(|()| None)?,
        };
        self.read_with_graph(graph)
    }

    /// Reads the settings of the scenario, which need not have a graph.
    pub(super) fn read_settings(&self) -> Result<Settings, Error> {
        self.graph_options.check_no_file_options()?;
        let (scenario, _) = self.read_with_graph(Some(GraphSource::Explicit(Arc::default())))?;
        Ok(scenario.settings)
    }

    /// Reads the scenario, with `graph` in place of its own if there is one.
    fn read_with_graph(&self, graph: Option<GraphSource>) -> Result<(Scenario, View), Error> {
        let overrides = Overrides {
            graph,
            protocol: self.protocol.as_deref().map(read_protocol).transpose()?,
            direction: self.graph_options.to_transform().direction,
        };
        let (mut scenario, view) = if is_link(&self.scenario) {
            parse_link(&self.scenario, overrides)?
        } else {
            (read_scenario_file(&self.scenario, overrides)?, View::default())
        };
        if let Some(name) = &self.start {
            scenario.settings.set_field("start", name)?;
        }
        Ok((scenario, view))
    }

    /// Returns whether the graph comes from a file, so that its positions are in that file's units.
    fn is_from_file(&self) -> bool {
        self.graph.is_some() || !is_link(&self.scenario)
    }
}

/// Wraps `error` so that it offers `--largest-component`, if `graph` is disconnected. It builds the graph.
pub(super) fn add_disconnection_advice(error: ScenarioError, graph: &GraphSource) -> Error {
    match graph.clone().into_population().map(|population| population.graph.check_runnable()) {
        Ok(Err(GraphError::Disconnected(_))) => Error::Disconnected(error),
        _ => error.into(),
    }
}

/// Reads the protocol of a file or of standard input, or finds the shipped one called `name`.
pub(super) fn read_protocol(name: &str) -> Result<ProtocolKind, Error> {
    let reject = |cause: String| Error::Protocol(name.to_owned(), cause);
    if name != STANDARD_INPUT && !Path::new(name).is_file() {
        let mut settings = Settings::default();
        settings
            .set_field("protocol", name)
            .map_err(|error| reject(format!("there is no such file, and {}", error.message)))?;
        return Ok(settings.protocol);
    }
    let bytes = read_bytes(name)?;
    let source = decode(&bytes).map_err(|error| reject(error.to_string()))?.text;
    ProtocolKind::from_source(&source).map_err(|error| reject(format_diagnostic(&source, &error)))
}

/// Formats `error` with its line of `source`, and a caret under its column.
fn format_diagnostic(source: &str, error: &Diagnostic) -> String {
    let source = normalize_source(source);
    match source.lines().nth(error.location.line as usize - 1) {
        Some(line) if line.len() <= MAX_QUOTED_LINE_LENGTH => {
            let column = error.location.column as usize;
            format!("{error}\n  {}\n  {:>column$}", sanitize_text(line), "^")
        }
        _ => error.to_string(),
    }
}

fn is_link(argument: &str) -> bool {
    (argument.contains('=') || Link::is_link(argument)) && !Path::new(argument).exists()
}

fn parse_link(text: &str, overrides: Overrides) -> Result<(Scenario, View), ScenarioError> {
    let Link { graph, settings, view, errors } = Link::parse_with_protocol(text, overrides.protocol);
    if let Some((_, error)) = errors.into_iter().next() {
        return Err(error);
    }
    let Some(graph) = overrides.graph.or(graph) else {
        return Err(ScenarioError::for_field(
            "graph",
            "the link has none; add one, as in graph=ring:12, or use --graph",
        ));
    };
    Ok((Scenario { graph, settings }, view))
}

fn read_scenario_file(name: &str, overrides: Overrides) -> Result<Scenario, Error> {
    let bytes = read_bytes(name)?;
    Scenario::from_json_with(&bytes, overrides).map_err(|error| {
        let may_be_graph = !bytes.trim_ascii_start().starts_with(b"{")
            && import(&bytes).err().is_none_or(|error| error.is_undecided());
        if may_be_graph {
            ScenarioError::new(format!("{error}; if it is a graph file, give it as --graph {name}")).into()
        } else {
            error.into()
        }
    })
}

/// Reads the file `name` or standard input, up to one byte more than [`MAX_BYTES`].
fn read_bytes(name: &str) -> Result<Vec<u8>, Error> {
    let unreadable = |error| Error::Read(name.to_owned(), error);
    let source: Box<dyn Read> = if name == STANDARD_INPUT {
        Box::new(io::stdin())
    } else {
        let file = File::open(name).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len().try_into().unwrap_or(usize::MAX);
        check_file_size(length).map_err(|error| Error::for_import(name, error))?;
        Box::new(file)
    };
    // A pipe has no length. The parsers reject input that has the extra byte.
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
