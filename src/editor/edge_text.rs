//! Conversion between a graph document and the edge list that the user edits as text.
//!
//! An agent's name in the text is its label or, if the graph has no labels, its identifier.

use super::document::GraphDocument;
use super::name_matching::NamedGraph;
use crate::graph::format::{ImportError, ImportErrorKind, edge_list};
use crate::graph::{Agent, Point, Population};
use crate::layout::complete_positions;

/// The result of applying an edge list to a document.
pub(super) struct TextEdit {
    pub document: GraphDocument,
    /// The agents from this index on are new.
    pub retained_count: u32,
}

impl GraphDocument {
    /// Returns the graph as an edge list, with each edge in the orientation in which it was entered.
    pub fn to_text(&self) -> String {
        edge_list::to_text(&self.to_labelled_population())
    }

    /// Returns the oriented population, with identifiers as labels if it has no labels.
    fn to_labelled_population(&self) -> Population {
        let mut population = self.to_oriented_population();
        if !self.graph().is_directed() && population.graph.edge_count() != self.graph().edge_count() {
            // An undirected edge that was entered in both orientations is listed once.
            population.graph = self.graph().clone();
        }
        population.labels.get_or_insert_with(|| self.list_names());
        population
    }

    /// Returns the document that the edge list `text` describes.
    ///
    /// A name is typed over one line at a time, and the texts in between describe other graphs. So if `text` differs
    /// in names only from one of the `earlier_versions` (oldest first), the result is that version with new names.
    pub(super) fn with_text(&self, text: &str, earlier_versions: &[Self]) -> Result<TextEdit, ImportError> {
        let parsed =
            if text.trim().is_empty() { Population::default() } else { edge_list::from_text(text, true)? };
        let names = edge_list::create_unique_names(&parsed);
        let listed = NamedGraph { graph: &parsed.graph, names: &names };
        let mut versions = std::iter::once(self).chain(earlier_versions.iter().rev());
        let (version, old_agents) = versions
            .find_map(|version| Some((version, version.match_renamed_graph(&listed)?)))
            .unwrap_or_else(|| (self, self.match_agents(&listed)));
        version.with_listed_graph(parsed, names, &old_agents)
    }

    /// Returns a version with the graph `parsed`, whose agent i has `names[i]` and was agent `old_agents[i]`.
    ///
    /// Old agents keep their identifiers, relative order and pins. They also keep their positions if they are at
    /// least half of the new agents.
    fn with_listed_graph(
        &self,
        mut parsed: Population,
        names: Vec<String>,
        old_agents: &[Option<Agent>],
    ) -> Result<TextEdit, ImportError> {
        let keeps_labels = self.population.labels.is_some() && old_agents.iter().any(Option::is_some);
        let numeric_names = if keeps_labels { None } else { parse_ids(&names) };
        parsed.labels = numeric_names.is_none().then_some(names);
        let ids = numeric_names.unwrap_or_else(|| self.assign_ids(old_agents));

        // Reordering the lines must not renumber the agents, since that would change the simulation.
        let mut order: Vec<Agent> = (0..parsed.graph.node_count()).collect();
        order.sort_by_key(|&agent| (old_agents[agent as usize].unwrap_or(Agent::MAX), ids[agent as usize]));
        parsed.ids = Some(ids);
        let mut population = parsed.select_agents(&order);
        population.validate().map_err(ImportErrorKind::from)?;

        let retained: Vec<Agent> = order.iter().filter_map(|&agent| old_agents[agent as usize]).collect();
        if let Some(old_positions) = self.placement.positions()
            && 2 * retained.len() >= order.len()
        {
            let known_positions: Vec<Option<Point>> =
                retained.iter().map(|&agent| Some(old_positions[agent as usize])).collect();
            population.positions = Some(complete_positions(&population.graph, &known_positions));
        }
        let document = self.with_oriented_population(population, self.graph().is_directed());
        let document = Self { pinned: self.renumber_pins(&retained), ..document };
        Ok(TextEdit { document, retained_count: retained.len() as u32 })
    }

    /// Returns an identifier for each entry of `old_agents`: the existing one for `Some(agent)`, and for `None`
    /// the next integer above all retained identifiers.
    fn assign_ids(&self, old_agents: &[Option<Agent>]) -> Vec<i64> {
        let old_ids = old_agents.iter().map(|agent| agent.map(|agent| self.population.get_id(agent)));
        let mut unused_ids = old_ids.clone().flatten().max().map_or(0, |max_id| max_id + 1)..;
        old_ids.filter_map(|id| id.or_else(|| unused_ids.next())).collect()
    }
}

/// Parses `names` as identifiers. Returns `None` unless each is an integer in canonical form (`7`, not `07`).
fn parse_ids(names: &[String]) -> Option<Vec<i64>> {
    names.iter().map(|name| name.parse::<i64>().ok().filter(|id| id.to_string() == *name)).collect()
}
