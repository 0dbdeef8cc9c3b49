//! The JSON format in which the browser stores a graph document with its simulation settings.
//!
//! It embeds a scenario file, whose version number covers this format too, and adds the editor's own data.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::document::{GraphDocument, Placement};
use super::shared::Shared;
use crate::graph::{Agent, Graph, Pair, Point};
use crate::scenario::{GraphSource, Scenario, ScenarioError, Settings};

/// The stored JSON object. Its keys are in users' browsers and must not change.
#[derive(Serialize, Deserialize)]
struct StoredDocument {
    title: String,
    /// The graph and the settings, as a scenario file.
    scenario: Box<RawValue>,
    /// One position for each agent, or `None` if the graph has no layout yet.
    positions: Option<Shared<Vec<Point>>>,
    pinned: Shared<BTreeSet<Agent>>,
    /// The edges of an undirected graph in the orientation in which they were entered.
    #[serde(rename = "arrows")]
    oriented_edges: Option<Vec<Pair>>,
}

impl StoredDocument {
    /// Checks that the positions and pins are valid for a graph with `node_count` nodes.
    fn validate(&self, node_count: u32) -> Result<(), ScenarioError> {
        if let Some(positions) = &self.positions
            && positions.len() != node_count as usize
        {
            let position_count = positions.len();
            let message = format!("stored document has {position_count} positions for {node_count} nodes");
            return Err(ScenarioError::new(message));
        }
        if let Some(&agent) = self.pinned.last()
            && agent >= node_count
        {
            let message = format!("stored document pins node {agent} but has only {node_count} nodes");
            return Err(ScenarioError::new(message));
        }
        Ok(())
    }
}

impl GraphDocument {
    /// Serializes the document and `settings` as JSON for the browser's storage.
    pub fn to_stored(&self, settings: &Settings) -> String {
        let graph = match &self.generator {
            Some(generator) => GraphSource::Generated(generator.clone()),
            None => GraphSource::Explicit(self.population.0.clone()),
        };
        let scenario = Scenario { graph, settings: settings.clone() }.to_json();
        let stored = StoredDocument {
            title: self.title.clone(),
            scenario: RawValue::from_string(scenario).expect("Scenario::to_json returns valid JSON"),
            positions: self.placement.positions().cloned(),
            pinned: self.pinned.clone(),
            oriented_edges: self.oriented_graph.as_ref().map(|graph| graph.listed_edges().to_vec()),
        };
        serde_json::to_string(&stored).expect("StoredDocument has only string keys")
    }

    /// Parses the output of [`Self::to_stored`] into a document with the storage key `key`, and its settings.
    ///
    /// Fails if `json` is malformed or if its positions or pins do not match its graph.
    pub fn from_stored(key: u64, json: &str) -> Result<(Self, Settings), ScenarioError> {
        let stored: StoredDocument = serde_json::from_str(json).map_err(ScenarioError::new)?;
        let Scenario { graph, settings } = Scenario::from_json_text(stored.scenario.get())?;
        let base = match graph {
            GraphSource::Generated(generator) => Self::from_generator(key, generator)?,
            explicit => Self::new(key, stored.title.clone(), explicit.into_population()?),
        };
        let node_count = base.graph().node_count();
        stored.validate(node_count)?;
        let oriented_graph =
            stored.oriented_edges.map(|arcs| Graph::new(node_count, arcs, true)).transpose()?;
        let document = Self {
            placement: stored.positions.map_or(Placement::Pending, Placement::Settled),
            pinned: stored.pinned,
            oriented_graph: oriented_graph.map(Shared::from),
            has_manual_layout: true,
            ..base
        };
        Ok((document, settings))
    }
}
