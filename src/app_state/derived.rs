//! Values that are computed from the page's state.

use std::collections::BTreeMap;

use super::speed::choose_default_speed;
use super::state::{AppState, OpenExample};
use crate::editor::GraphDocument;
use crate::language::Program;
use crate::protocol::{GraphMetrics, Parameters};
use crate::scenario::{CheckSetup, Example, ScenarioError, Settings, Tab, View};
use crate::service::simulation::{Playback, SnapshotOptions};

impl AppState {
    /// The graph of the document.
    pub fn drawing(&self) -> &GraphDocument {
        &self.document.drawing
    }

    /// The settings of the document.
    pub fn settings(&self) -> &Settings {
        &self.document.settings
    }

    /// The syntax tree of the document's protocol.
    pub fn program(&self) -> &Program {
        &self.settings().protocol.definition().program
    }

    /// Returns the graph's metrics, with the latest bounds on its diameter.
    pub fn get_graph_metrics(&self) -> GraphMetrics {
        GraphMetrics { diameter_bounds: self.diameter_bounds, ..self.drawing().metrics }
    }

    /// Returns the protocol's parameters for this graph, or `None` if they are invalid.
    pub fn resolve_parameters(&self) -> Option<Parameters> {
        self.settings().resolve_parameters(&self.get_graph_metrics()).ok()
    }

    /// Returns the example that is open, while its description is true of the scenario.
    pub fn find_described_example(&self) -> Option<&'static Example> {
        let OpenExample { example, document } = &**self.example.as_ref()?;
        let is_described = document.drawing.key == self.drawing().key
            && document.drawing.has_same_structure(self.drawing())
            && example.is_described_in(self.tab)
            && example.describes(&document.settings, self.settings());
        is_described.then_some(example)
    }

    /// Returns the step that a new run seeks to.
    pub fn get_initial_step(&self) -> Option<u128> {
        self.paused_step.or(self.resumed_step)
    }

    /// Returns whether the graph permits a run, and the worker has not rejected the settings.
    pub fn can_run(&self) -> bool {
        self.drawing().find_run_error().is_none() && self.run_error.is_none()
    }

    /// Returns the playback for the simulation worker. The run is paused while it is not displayed.
    pub fn get_playback(&self) -> Playback {
        Playback {
            is_playing: self.is_playing && self.tab.shows_run(),
            speed: self.speed.unwrap_or_else(|| choose_default_speed(&self.get_graph_metrics())),
            allows_skipping: self.allows_skipping,
        }
    }

    /// Returns what a link holds of how the run is shown, without the camera.
    pub fn to_view(&self) -> View {
        View {
            tab: self.tab,
            experiment: if self.tab == Tab::Experiment { self.experiment.clone() } else { BTreeMap::new() },
            check: if self.tab == Tab::Check { self.check } else { CheckSetup::default() },
            observables: self.observables.clone(),
            at: self.paused_step,
            speed: self.speed,
            skip: self.allows_skipping,
            embed: self.is_embedded,
            logarithmic: self.is_logarithmic,
            parallel_time: self.shows_parallel_time,
            agent: self.selection.get_single_agent(),
            colour: self.colour_variable.clone(),
            frame: None,
        }
    }

    /// Returns what snapshots must contain for the current selection and display options.
    pub fn get_snapshot_options(&self) -> SnapshotOptions {
        let colour = self.settings().protocol.find_colour_variable(self.colour_variable.as_deref());
        SnapshotOptions {
            agent: self.selection.get_single_agent(),
            is_logarithmic: self.is_logarithmic,
            colour_variable: colour,
            space_time: self.get_space_time_options(),
        }
    }

    /// Returns the error of the field `key`, after the rejected text if there is one.
    pub fn find_field_error(&self, key: &str) -> Option<(Option<&str>, &ScenarioError)> {
        let input_errors = self.rejected_inputs.iter().map(|(text, error)| (Some(text.as_str()), error));
        let run_error = self.run_error.iter().map(|error| (None, error));
        input_errors.chain(run_error).find(|(_, error)| error.is_for_field(key))
    }

    /// Returns the input errors that no visible field shows. An embedded page has no fields.
    pub fn iter_errors_without_field(&self) -> impl Iterator<Item = &ScenarioError> {
        let errors = self.rejected_inputs.iter().map(|(_, error)| error);
        errors.filter(|error| self.is_embedded || !has_field(error, self.settings()))
    }
}

/// Returns whether `error` belongs to the graph's field or to a field of `settings`.
pub fn has_field(error: &ScenarioError, settings: &Settings) -> bool {
    settings.list_keys().into_iter().chain(["graph"]).any(|key| error.is_for_field(key))
}
