//! `tenure graph`: measures, lays out or converts a graph.

use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};

use super::error::Error;
use super::input::{GraphInput, GraphOptions};
use super::text::{format_table, sanitize_text};
use crate::graph::format::{EXPORT_FORMATS, ImportedGraph};
use crate::graph::{Components, DiameterSearch, Generator, Graph, Point, Population};
use crate::layout::Layout;
use crate::number_format::{format_count, format_grouped};
use crate::scenario::{Scenario, Settings};
use crate::statistics::Bounds;

const LAYOUT_SEED: u64 = 1;
/// Positions in JSON have four decimals, so that widening an `f32` adds no false digits.
const POSITION_SCALE: f64 = 1e4;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A graph file in any format, - for standard input, or a generator such as grid:4x5
    #[arg(value_name = "FILE|GENERATOR")]
    graph: String,
    /// Give every agent a position, by the force-directed layout
    #[arg(long)]
    layout: bool,
    /// Search for the diameter however long that takes, in place of giving bounds on a large graph
    #[arg(long)]
    exact_diameter: bool,
    /// Print the graph itself, in this format
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    #[arg(value_parser = PossibleValuesParser::new(EXPORT_FORMATS.iter().map(|export| export.name)))]
    export: Option<String>,
    #[command(flatten)]
    options: GraphOptions,
}

/// What the command reports.
struct GraphReport<'a> {
    population: &'a Population,
    is_weighted: bool,
    /// Only for a contact trace.
    contact_count: Option<usize>,
    component_count: u32,
    largest_component_size: usize,
    /// The lower and the upper bound, or `None` if the graph is disconnected.
    diameter_bounds: Option<Bounds<u32>>,
    /// Only if the layout was asked for.
    positions: Option<&'a [Point]>,
}

/// Runs the command, and returns its output.
pub(super) fn execute(arguments: &Arguments, as_json: bool) -> Result<String, Error> {
    let input = arguments.options.read_graph(&arguments.graph)?;
    let mut is_weighted = false;
    let mut contact_count = None;
    if let GraphInput::Imported(imported) = &input {
        is_weighted = imported.weights.is_some();
        contact_count = count_contacts(imported, arguments.options.to_transform().keeps_largest_component);
    }
    let source = input.into_source();
    let known_diameter = source.as_generator().and_then(Generator::get_known_diameter);
    let scenario = Scenario { graph: source, settings: Settings::default() };
    let mut population = arguments.options.to_transform().apply(scenario)?.graph.into_population()?;
    if arguments.layout {
        population.positions = Some(Layout::compute_positions(&population.graph, LAYOUT_SEED));
    }
    if let Some(export) =
        EXPORT_FORMATS.iter().find(|export| Some(export.name) == arguments.export.as_deref())
    {
        let text = export.export(&population).map_err(Error::Export)?;
        if !export.is_lossless && has_more_than_edges(&population) {
            eprintln!(
                "An edge list leaves out identifiers and agents without edges. The other formats keep them."
            );
        }
        return Ok(text);
    }

    let components = Components::from_graph(&population.graph);
    let diameter_bounds = match known_diameter {
        _ if components.count() != 1 => None,
        Some(diameter) => Some(Bounds::from_exact(diameter)),
        None => Some(search_diameter(&population.graph, arguments.exact_diameter)),
    };
    let report = GraphReport {
        population: &population,
        is_weighted,
        contact_count,
        component_count: components.count(),
        largest_component_size: components.find_largest().len(),
        diameter_bounds,
        positions: if arguments.layout { population.positions.as_deref() } else { None },
    };
    Ok(if as_json { format!("{}\n", report.to_json()) } else { report.to_text() })
}

/// Counts the contacts of a trace, within its largest component if `is_restricted`.
fn count_contacts(imported: &ImportedGraph, is_restricted: bool) -> Option<usize> {
    let contacts = imported.contacts.as_ref()?;
    if !is_restricted {
        return Some(contacts.len());
    }
    let agents = Components::from_graph(&imported.population.graph).find_largest();
    Some(contacts.iter().filter(|contact| agents.binary_search(&contact.arc[0]).is_ok()).count())
}

/// Returns whether `population` has identifiers, or agents without edges.
fn has_more_than_edges(population: &Population) -> bool {
    population.ids.is_some() || population.graph.count_neighbours().contains(&0)
}

fn search_diameter(graph: &Graph, is_exact: bool) -> Bounds<u32> {
    let mut search = DiameterSearch::new(graph);
    search.advance(if is_exact { u64::MAX } else { DiameterSearch::compute_work_limit(graph) });
    search.bounds()
}

impl GraphReport<'_> {
    fn to_json(&self) -> Value {
        let graph = &self.population.graph;
        let mut object = json!({
            "nodes": graph.node_count(),
            "edges": graph.count_adjacent_pairs(),
            "arcs": graph.arc_count(),
            "directed": graph.is_directed(),
            "weighted": self.is_weighted,
            "components": self.component_count,
            "largest_component": self.largest_component_size,
            "delta": graph.compute_max_degree(),
            "diameter": self.diameter_bounds.and_then(Bounds::get_exact),
            "diameter_bounds": self.diameter_bounds,
        });
        if let Some(contact_count) = self.contact_count {
            object["contacts"] = contact_count.into();
        }
        if let Some(labels) = &self.population.labels {
            object["labels"] = json!(labels);
        }
        if let Some(positions) = self.positions {
            let round = |coordinate: f32| (f64::from(coordinate) * POSITION_SCALE).round() / POSITION_SCALE;
            object["positions"] = positions.iter().map(|point| json!(point.map(round))).collect();
        }
        object
    }

    fn to_text(&self) -> String {
        let graph = &self.population.graph;
        let format_number = |count: u32| format_grouped(count.into());
        let diameter = match self.diameter_bounds {
            None => "none, since the graph is not connected".to_owned(),
            Some(Bounds { lower, upper }) if lower == upper => format_number(lower),
            Some(Bounds { lower, upper }) => {
                format!(
                    "between {} and {} (--exact-diameter settles it)",
                    format_number(lower),
                    format_number(upper)
                )
            }
        };
        let largest = format_count(self.largest_component_size as u128, "agent");
        let mut rows = vec![
            ("agents", format_number(graph.node_count())),
            ("edges", format_grouped(graph.count_adjacent_pairs().into())),
            ("arcs", format_grouped(graph.arc_count().into())),
            ("directed", if graph.is_directed() { "yes" } else { "no" }.to_owned()),
            ("components", format!("{} (the largest has {largest})", format_number(self.component_count))),
            ("delta", format_number(graph.compute_max_degree())),
            ("diameter", diameter),
        ];
        if self.is_weighted {
            rows.push(("weighted", "yes".to_owned()));
        }
        rows.extend(self.contact_count.map(|count| ("contacts", format_grouped(count as u128))));
        let mut text = format_table(&rows);
        if let Some(positions) = self.positions {
            text += &format!("\n{:>10} {:>10}  agent\n", "x", "y");
            for (agent, [x, y]) in (0..).zip(positions) {
                text += &format!(
                    "{x:10.3} {y:10.3}  {}\n",
                    sanitize_text(&self.population.format_index_and_label(agent))
                );
            }
        }
        text
    }
}
