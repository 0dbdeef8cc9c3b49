//! The result of a successful import, and its summary for the user.

use super::options::{ImportOptions, Reading};
use crate::graph::{Graph, Pair, Population};
use crate::number_format::format_count;

/// One interaction of a contact trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The file's own number, or the seconds since 1970 of its date.
    pub time: f64,
    /// The two agents, in the order in which the file names them.
    pub arc: Pair,
}

/// A graph that was read from a file, with a record of what was dropped or assumed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportedGraph {
    /// The simple graph, with any labels, identifiers and positions.
    pub population: Population,
    /// The weight of each of the graph's edges, unless the file has no weight other than 1.
    ///
    /// Repeated edges add up, and an edge weighs the mean of its two directions if the file lists all edges both
    /// ways. The weights are finite, but a file can make them zero or negative.
    pub weights: Option<Vec<f64>>,
    /// If the edges have times, each of them but the self-loops, in order of time and then of the file.
    pub contacts: Option<Vec<Contact>>,
    /// The edges from source to target, as the file wrote them. Empty if the graph is directed.
    pub(super) written_arcs: Vec<Pair>,
    /// The title of the detected format.
    pub format: &'static str,
    /// The options that select this reading of the file.
    pub options: ImportOptions,
    /// How a table was read, as in `columns 2 and 3 as edges`. Empty for other formats.
    pub interpretation: String,
    /// The number of rows of a table that are above its data.
    pub leading_row_count: usize,
    /// The number of self-loops that were dropped.
    pub self_loop_count: u64,
    /// The number of duplicate edges that were dropped.
    pub repeated_edge_count: u64,
    /// Assumptions of the reader that the user should check, each a clause of the summary.
    pub notes: Vec<String>,
}

impl ImportedGraph {
    /// If the graph is undirected, builds the directed one that has its edges as the file wrote them.
    pub fn build_oriented_graph(&self) -> Option<Graph> {
        let graph = &self.population.graph;
        if graph.is_directed() {
            return None;
        }
        Graph::new(graph.node_count(), self.written_arcs.clone(), true).ok()
    }

    /// Returns one sentence on what was read, dropped and assumed.
    pub fn format_summary(&self) -> String {
        let mut clauses = vec![format!("Read {} ({})", self.format_counts(), self.format)];
        let mut dropped = Vec::new();
        for (count, noun) in
            [(self.self_loop_count, "self-loop"), (self.repeated_edge_count, "repeated edge")]
        {
            if count > 0 {
                dropped.push(format_count(count, noun));
            }
        }
        if !dropped.is_empty() {
            clauses.push(format!("dropped {}", dropped.join(" and ")));
        }
        clauses.extend_from_slice(&self.notes);
        clauses.join("; ") + "."
    }

    /// Returns this reading as one of several.
    pub(super) fn to_reading(&self) -> Reading {
        let interpretation = if self.interpretation.is_empty() { self.format } else { &self.interpretation };
        Reading {
            options: self.options.clone(),
            description: format!("{interpretation}: {}", self.format_counts()),
        }
    }

    fn format_counts(&self) -> String {
        let graph = &self.population.graph;
        let agents = format_count(graph.node_count(), "agent");
        let edge_noun = if graph.is_directed() { "directed edge" } else { "edge" };
        let edges = format_count(graph.edge_count(), edge_noun);
        match &self.contacts {
            Some(contacts) => {
                format!("{agents} and {edges} from {}", format_count(contacts.len() as u64, "contact"))
            }
            None => format!("{agents} and {edges}"),
        }
    }
}
