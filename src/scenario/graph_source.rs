//! The graph of a scenario: a generator, or a list of edges.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ScenarioError;
use crate::graph::{Generator, Population};

/// How a scenario gives its graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GraphSource {
    /// By a generator such as `ring:12`.
    Generated(Generator),
    /// By its edges, as drawn or imported.
    Explicit(Arc<Population>),
}

impl GraphSource {
    /// Builds or unwraps the population, which may be disconnected.
    pub fn into_population(self) -> Result<Population, ScenarioError> {
        Ok(Arc::unwrap_or_clone(self.into_shared()?))
    }

    /// Builds or shares the population, and checks that it has two agents or more and is connected.
    ///
    /// The error for a disconnected `gnp` names the `joined-gnp` that would run.
    pub(crate) fn build_connected(&self) -> Result<Arc<Population>, ScenarioError> {
        let population = self.clone().into_shared()?;
        let Err(error) = population.graph.check_runnable() else { return Ok(population) };
        match self.as_generator().and_then(Generator::to_joined) {
            Some(joined) => Err(ScenarioError::for_field(
                "graph",
                format!("{error}; {joined} adds edges until it is connected"),
            )),
            None => Err(error.into()),
        }
    }

    /// Returns the generator, unless the edges are listed.
    pub(crate) fn as_generator(&self) -> Option<&Generator> {
        match self {
            Self::Generated(generator) => Some(generator),
            Self::Explicit(_) => None,
        }
    }

    /// Returns the number of agents, without building the graph.
    pub fn node_count(&self) -> u32 {
        match self {
            Self::Generated(generator) => generator.node_count(),
            Self::Explicit(population) => population.graph.node_count(),
        }
    }

    /// Returns whether both give the same graph with the same identifiers. It may build both.
    pub(crate) fn is_equivalent(&self, other: &Self) -> bool {
        let build = |source: &Self| {
            source.clone().into_shared().map(|population| population.without_display_attributes())
        };
        self == other || build(self) == build(other)
    }

    fn into_shared(self) -> Result<Arc<Population>, ScenarioError> {
        match self {
            Self::Generated(generator) => Ok(Arc::new(generator.build()?)),
            Self::Explicit(population) => Ok(population),
        }
    }
}
