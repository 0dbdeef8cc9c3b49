//! Finds the errors of a protocol's source that show only when it is bound to a scenario.

use serde::{Deserialize, Serialize};

use crate::graph::Population;
use crate::language::Diagnostic;
use crate::protocol::{GraphMetrics, ParameterError, ProtocolKind};
use crate::scenario::Settings;
use crate::simulation::StartError;

/// Whether a protocol's source can start with one scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProtocolCheck {
    /// The protocol that was checked.
    pub protocol: ProtocolKind,
    /// The first error in its formulas, ranges, probabilities or start.
    pub error: Option<Diagnostic>,
}

impl ProtocolCheck {
    /// Creates the initial configuration of `settings` on `population`. Errors outside the source are ignored.
    pub(super) fn run(settings: Settings, population: &Population) -> Self {
        Self { error: find_start_error(&settings, population), protocol: settings.protocol }
    }
}

fn find_start_error(settings: &Settings, population: &Population) -> Option<Diagnostic> {
    let metrics = GraphMetrics::from_graph(&population.graph);
    if let Err(ParameterError::InvalidFormula { error, .. }) =
        settings.protocol.resolve_parameters(&settings.parameter_overrides, &metrics)
    {
        return Some(error);
    }
    match settings.to_simulation_config(population).ok()?.create_engine() {
        Err(StartError::Program(error)) => Some(error),
        _ => None,
    }
}
