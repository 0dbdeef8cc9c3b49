//! The graph document: one version of a graph with its positions, pins and metrics.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::shared::Shared;
use crate::graph::{Agent, Components, Generator, Graph, GraphError, Point, Population};
use crate::layout::{Layout, fill_disc, normalize_population};
use crate::protocol::GraphMetrics;
use crate::scenario::{Direction, GraphSource, Overrides, Scenario, ScenarioError};
use crate::statistics::Bounds;

/// The largest number of agents plus edges that is laid out on the page's main thread.
const MAX_MAIN_THREAD_ELEMENTS: usize = 4000;
/// The seed of every layout from scratch, so that a graph always gets the same positions.
const LAYOUT_SEED: u64 = 1;

// Approximate memory use, for the undo stack's limit.
const BYTES_PER_DOCUMENT: usize = 1000;
const BYTES_PER_EDGE: usize = 16;
const BYTES_PER_NODE: usize = 40;
const BYTES_PER_POSITION: usize = size_of::<Point>();

/// One version of the graph that the user edits. Cloning is cheap, because the large fields are [`Shared`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphDocument {
    /// The storage key, which edits preserve.
    pub key: u64,
    /// The name of the file or generator that the document was created from, or an empty string.
    pub title: String,
    /// The generator that builds this graph. `None` once the graph has been edited.
    pub generator: Option<Generator>,
    /// The graph with its identifiers and labels. The positions are in `placement`.
    pub population: Shared<Population>,
    /// For an undirected graph, its edges as arcs in the orientation in which they were entered. `None` if that
    /// is the generator's orientation or, without a generator, from the lower to the higher agent.
    pub oriented_graph: Option<Shared<Graph>>,
    /// The agents' positions, and whether they still need a layout.
    pub placement: Placement,
    /// The agents that the layout must not move.
    pub pinned: Shared<BTreeSet<Agent>>,
    /// Whether the user has moved or pinned an agent.
    pub has_manual_layout: bool,
    /// The graph's metrics, from which protocol parameters are derived.
    pub metrics: GraphMetrics,
    /// The number of connected components.
    pub component_count: u32,
}

/// The layout status of a document, with one world position for each agent if there are positions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Placement {
    /// There are no positions: the layout starts from scratch.
    Pending,
    /// The layout is to refine these positions.
    Provisional(Shared<Vec<Point>>),
    /// These positions are final.
    Settled(Shared<Vec<Point>>),
}

impl Placement {
    /// Returns the provisional or final positions, if there are any.
    pub fn positions(&self) -> Option<&Shared<Vec<Point>>> {
        match self {
            Self::Pending => None,
            Self::Provisional(positions) | Self::Settled(positions) => Some(positions),
        }
    }

    /// Returns whether the positions are final.
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Settled(_))
    }
}

impl GraphDocument {
    /// Creates a document from `population`, whose positions, if any, must be in world units. Takes O(n + m).
    pub fn new(key: u64, title: String, mut population: Population) -> Self {
        let placement = match population.positions.take() {
            Some(positions) => Placement::Settled(positions.into()),
            None if population.graph.node_count() == 0 => Placement::Settled(Shared::default()),
            None if population.graph.is_implicit_clique() => {
                Placement::Settled(fill_disc(population.graph.node_count()).into())
            }
            None => Placement::Pending,
        };
        Self {
            key,
            title,
            generator: None,
            oriented_graph: None,
            placement,
            pinned: Shared::default(),
            has_manual_layout: false,
            metrics: GraphMetrics::from_graph(&population.graph),
            component_count: Components::from_graph(&population.graph).count(),
            population: population.into(),
        }
    }

    /// Like [`Self::new`] for positions in any unit: scales them to world units and separates overlapping agents.
    pub fn from_imported(key: u64, title: String, mut population: Population) -> Self {
        normalize_population(&mut population);
        Self::new(key, title, population)
    }

    /// Creates a document with the graph that `generator` builds, or returns the generator's error.
    pub fn from_generator(key: u64, generator: Generator) -> Result<Self, GraphError> {
        let mut document = Self::from_imported(key, generator.to_string(), generator.build()?);
        if let Some(diameter) = generator.get_known_diameter() {
            document.metrics.diameter_bounds = Bounds::from_exact(diameter);
        }
        Ok(Self { generator: Some(generator), ..document })
    }

    /// Records the orientation of each undirected edge in the scenario file `bytes`, from which this document was
    /// opened. Making the graph directed then gives the arcs as the file lists them.
    pub fn with_orientation_from_scenario(mut self, bytes: &[u8]) -> Result<Self, ScenarioError> {
        if self.generator.is_none() && !self.graph().is_directed() {
            let overrides = Overrides { direction: Direction::Directed, ..Overrides::default() };
            let oriented = Scenario::from_json_with(bytes, overrides)?.graph.into_population()?.graph;
            self.oriented_graph = (!oriented.has_same_edges(self.graph())).then(|| oriented.into());
        }
        Ok(self)
    }

    /// Returns the population's graph.
    pub fn graph(&self) -> &Graph {
        &self.population.graph
    }

    /// Returns whether `other` has the same graph and identifiers, which is all that a run depends on.
    pub fn has_same_structure(&self, other: &Self) -> bool {
        self.population == other.population
            || (self.graph() == other.graph() && self.population.ids == other.population.ids)
    }

    /// Returns the number of agents plus the number of listed edges.
    pub fn element_count(&self) -> usize {
        self.graph().element_count()
    }

    /// Returns the error that prevents a simulation on this graph: too few agents, or several components.
    pub fn find_run_error(&self) -> Option<GraphError> {
        GraphError::from_counts(self.graph().node_count(), self.component_count)
    }

    /// Returns whether the document has content that its generator, if any, would not reproduce.
    pub fn has_user_content(&self) -> bool {
        self.generator.is_none() || self.has_manual_layout
    }

    /// Returns whether the document needs a layout and is too large to get it on the page's main thread.
    pub fn needs_worker_layout(&self) -> bool {
        !self.placement.is_settled() && self.element_count() > MAX_MAIN_THREAD_ELEMENTS
    }

    /// Starts the layout that computes final positions, from the current positions if there are any.
    pub fn start_layout(&self) -> Layout {
        let Some(positions) = self.placement.positions() else {
            return Layout::new(self.graph(), LAYOUT_SEED);
        };
        let mut layout = self.resume_layout(positions);
        layout.relax();
        layout
    }

    /// Returns a layout at `positions` with this document's pins.
    pub(super) fn resume_layout(&self, positions: &[Point]) -> Layout {
        let mut layout = Layout::from_positions(self.graph(), positions.to_vec());
        layout.set_pinned(&self.pinned.iter().copied().collect::<Vec<Agent>>());
        layout
    }

    /// Returns the approximate number of bytes that this document does not share with `other`.
    pub fn estimate_unshared_bytes(&self, other: &Self) -> usize {
        let node_count = self.graph().node_count() as usize;
        let mut byte_count = BYTES_PER_DOCUMENT;
        if self.population != other.population {
            byte_count += BYTES_PER_EDGE * self.graph().listed_edges().len() + BYTES_PER_NODE * node_count;
        }
        if self.placement != other.placement {
            byte_count += BYTES_PER_POSITION * node_count;
        }
        byte_count
    }

    /// Returns a copy of the population that includes the positions, for export.
    pub fn to_population(&self) -> Population {
        let positions = self.placement.positions().map(|positions| positions.to_vec());
        Population { positions, ..Population::clone(&self.population) }
    }

    /// Returns the graph for a scenario: the generator if it reproduces the document, or else the population.
    pub fn to_graph_source(&self) -> GraphSource {
        match &self.generator {
            Some(generator) if !self.has_manual_layout => GraphSource::Generated(generator.clone()),
            _ => GraphSource::Explicit(self.to_population().into()),
        }
    }

    /// Like [`Self::to_graph_source`], but keeps a generator even if agents were moved, so that its size can be changed.
    pub fn to_resizable_source(&self) -> GraphSource {
        self.generator.clone().map_or_else(|| self.to_graph_source(), GraphSource::Generated)
    }
}
