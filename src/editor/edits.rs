//! Edits of a graph document. Each returns a new version and leaves the original unchanged.
//!
//! Edits work on the *oriented population*, in which every edge is an arc in the orientation in which it was
//! entered. That preserves the orientation while the graph is undirected.

use std::collections::BTreeSet;

use super::document::GraphDocument;
use super::selection::Selection;
use super::shared::Shared;
use crate::graph::{Agent, Components, Graph, GraphError, Pair, Point, Population};
use crate::rng::{SeededRng, Stream};

impl GraphDocument {
    /// Returns the oriented population, with positions.
    pub(super) fn to_oriented_population(&self) -> Population {
        let mut population = self.to_population();
        population.graph = match (&self.oriented_graph, &self.generator) {
            (Some(oriented_graph), _) => Graph::clone(oriented_graph),
            (None, Some(generator)) => {
                generator.build_with_direction(true).expect("the generator already built this graph").graph
            }
            (None, None) => population.graph.with_direction(true),
        };
        population
    }

    /// Returns a version with the oriented `population` and this document's key, title and pins.
    pub(super) fn with_oriented_population(&self, mut population: Population, is_directed: bool) -> Self {
        // Identifiers that equal the agents' indices are the default and are not stored.
        population.ids.take_if(|ids| (0..).zip(ids).all(|(agent, id)| agent == *id));
        let graph = population.graph.clone().with_direction(is_directed);
        let oriented = std::mem::replace(&mut population.graph, graph);
        Self {
            oriented_graph: (!oriented.has_same_edges(&population.graph)).then(|| oriented.into()),
            pinned: self.pinned.clone(),
            ..Self::new(self.key, self.title.clone(), population)
        }
    }

    /// Applies `edit` to the oriented population, validates the result and returns it as a new version.
    fn apply_edit(
        &self,
        edit: impl FnOnce(&mut Population) -> Result<(), GraphError>,
    ) -> Result<Self, GraphError> {
        let mut population = self.to_oriented_population();
        edit(&mut population)?;
        population.validate()?;
        Ok(self.with_oriented_population(population, self.graph().is_directed()))
    }

    /// Returns a directed or undirected version. Arcs point in the orientation in which the edges were entered.
    pub fn with_direction(&self, is_directed: bool) -> Self {
        self.with_oriented_population(self.to_oriented_population(), is_directed)
    }

    /// Adds an agent at `position`, with the next index and identifier and an arc from each of `sources`.
    pub(super) fn with_agent(&self, position: Point, sources: &[Agent]) -> Result<Self, GraphError> {
        self.apply_edit(|population| {
            let agent = population.graph.node_count();
            let id = population.collect_ids().into_iter().max().map_or(0, |max_id| max_id + 1);
            let mut arcs = population.graph.list_edges()?;
            arcs.extend(sources.iter().map(|&source| [source, agent]));
            population.graph = Graph::new(agent + 1, arcs, true)?;
            if let Some(ids) = &mut population.ids {
                ids.push(id);
            }
            if let Some(positions) = &mut population.positions {
                positions.push(position);
            }
            if let Some(labels) = &mut population.labels {
                let mut candidates = (id..).map(|number| number.to_string());
                labels.extend(candidates.find(|label| !labels.contains(label)));
            }
            Ok(())
        })
    }

    /// Removes the edges `removed`, given as in [`Graph::iterate_edges`], and then adds the arcs `added`.
    pub(super) fn with_edges(&self, removed: &BTreeSet<Pair>, added: &[Pair]) -> Result<Self, GraphError> {
        self.apply_edit(|population| {
            let mut arcs = population.graph.list_edges()?;
            arcs.retain(|&arc| !removed.contains(&self.graph().normalize_edge(arc)));
            arcs.extend(added);
            population.graph = Graph::new(population.graph.node_count(), arcs, true)?;
            Ok(())
        })
    }

    /// Removes the agents and edges of `selection`. The remaining agents keep their identifiers.
    pub(super) fn without_selection(&self, selection: &Selection) -> Result<Self, GraphError> {
        let removed = selection.to_agent_set();
        let retained: Vec<Agent> =
            (0..self.graph().node_count()).filter(|agent| !removed.contains(agent)).collect();
        let population = if selection.edges.is_empty() {
            self.to_oriented_population()
        } else {
            self.with_edges(&selection.edges, &[])?.to_oriented_population()
        };
        Ok(self.with_subgraph(population, &retained))
    }

    /// Removes all but the largest connected component, as `--largest-component` does.
    pub(super) fn to_largest_component(&self) -> Self {
        self.with_subgraph(
            self.to_oriented_population(),
            &Components::from_graph(self.graph()).find_largest(),
        )
    }

    /// Returns a version with the subgraph of the oriented `population` that `agents` induce.
    fn with_subgraph(&self, mut population: Population, agents: &[Agent]) -> Self {
        population.ids = Some(population.collect_ids());
        let document =
            self.with_oriented_population(population.select_agents(agents), self.graph().is_directed());
        Self { pinned: self.renumber_pins(agents), ..document }
    }

    /// Returns the pinned agents after agent `old_agents[i]` has become agent `i`.
    pub(super) fn renumber_pins(&self, old_agents: &[Agent]) -> Shared<BTreeSet<Agent>> {
        let pinned = (0..).zip(old_agents).filter(|(_, old)| self.pinned.contains(old)).map(|(new, _)| new);
        pinned.collect::<BTreeSet<Agent>>().into()
    }

    /// Sets the identifier of `agent` to `id`. If another agent has `id`, the two swap identifiers.
    pub(super) fn with_id(&self, agent: Agent, id: i64) -> Result<Self, GraphError> {
        self.apply_edit(|population| {
            let mut ids = population.collect_ids();
            match ids.iter().position(|&other_id| other_id == id) {
                Some(owner) => ids.swap(owner, agent as usize),
                None => ids[agent as usize] = id,
            }
            population.ids = Some(ids);
            Ok(())
        })
    }

    /// Sets the label of `agent`. In a graph without labels, the other agents get their identifiers as labels.
    pub(super) fn with_label(&self, agent: Agent, label: String) -> Result<Self, GraphError> {
        self.apply_edit(|population| {
            let mut labels = population.labels.take().unwrap_or_else(|| self.list_names());
            labels[agent as usize] = label;
            let id_texts = population.collect_ids().into_iter().map(|id| id.to_string());
            if !id_texts.eq(labels.iter().cloned()) {
                population.labels = Some(labels);
            }
            Ok(())
        })
    }

    /// Permutes the identifiers at random, determined by `seed`.
    pub(super) fn with_shuffled_ids(&self, seed: u64) -> Result<Self, GraphError> {
        self.apply_edit(|population| {
            let mut ids = population.collect_ids();
            SeededRng::new(seed, Stream::Identifiers).shuffle(&mut ids);
            population.ids = Some(ids);
            Ok(())
        })
    }
}
