//! The one value that describes a run, and its encodings as a JSON file and as a link.

mod check_setup;
mod demonstration;
mod error;
mod examples;
mod graph_source;
mod json;
mod link;
mod link_text;
mod migration;
mod observable_setup;
mod packed;
mod settings;
mod transform;
mod view;

pub use check_setup::{CheckMode, CheckSetup, DEFAULT_SEARCH_BUDGET};
pub use demonstration::Demonstration;
pub use error::ScenarioError;
pub use examples::{EXAMPLES, Example};
pub use graph_source::GraphSource;
pub use json::Overrides;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use json::{event_to_json, state_to_json};
pub use link::Link;
pub(crate) use migration::{migrate_experiment_fields, split_values};
pub use observable_setup::ObservableSetup;
pub use settings::Settings;
pub use transform::{Direction, GraphTransform};
pub use view::{EXPERIMENT_KEYS, Frame, Tab, View};

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::simulation::Simulation;

/// A complete description of a run. The same scenario gives the same run on every platform.
///
/// ```
/// let scenario = tenure::scenario::Scenario::from_json(br#"{"graph": "ring:5", "seed": 7}"#, None).unwrap();
/// assert_eq!(scenario.create_run().unwrap().step(), 0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    /// The interaction graph.
    pub graph: GraphSource,
    /// Everything else.
    pub settings: Settings,
}

impl Scenario {
    /// Builds the graph, and creates the run at step 0.
    pub fn create_run(&self) -> Result<Simulation, ScenarioError> {
        self.settings.create_run(&*self.graph.build_connected()?)
    }

    /// Returns a copy without labels and positions, which do not affect a run.
    pub(crate) fn without_display_attributes(&self) -> Self {
        let mut scenario = self.clone();
        if let GraphSource::Explicit(population) = &mut scenario.graph {
            *population = Arc::new(population.without_display_attributes());
        }
        scenario
    }
}
