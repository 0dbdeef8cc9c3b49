//! The way from an experiment to one of its trials in the Watch view, and back.

use serde::{Deserialize, Serialize};

use super::action::WorkerRequest;
use super::notice::Notice;
use super::pending::{DocumentSource, Navigation};
use super::sharing::MAX_LINKED_ELEMENTS;
use super::state::AppState;
use crate::editor::{GraphDocument, Tool};
use crate::graph::Population;
use crate::scenario::{GraphSource, Link, Scenario, Settings, Tab, View};
use crate::service::experiment::Replay;
use crate::storage::Document;

/// What watching a trial has replaced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenTrial {
    original_settings: Settings,
    pub(super) trial_settings: Settings,
    /// Present while the trial's own graph is shown unchanged in place of the experiment's.
    original_graph: Option<OriginalGraph>,
}

/// The graph of an experiment, and how to open it after a reload.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct OriginalGraph {
    #[serde(skip)]
    drawing: Option<GraphDocument>,
    storage_key: Option<u64>,
    /// Absent if the graph is too large for a link.
    source: Option<GraphSource>,
}

impl OpenTrial {
    /// Returns the trial after the user has edited or replaced its graph, which then stays.
    pub(super) fn without_original_graph(self) -> Self {
        Self { original_graph: None, ..self }
    }

    /// Reverts in `current` what the trial changed, and keeps what the user has changed since.
    fn revert_settings(&self, current: &Settings) -> Settings {
        let Self { original_settings: original, trial_settings: trial, .. } = self;
        let mut settings = current.clone();
        if self.original_graph.is_some() {
            settings.events.clone_from(&original.events);
        }
        if settings.protocol == trial.protocol {
            settings.set_protocol(original.protocol.clone());
        }
        if settings.start == trial.start {
            settings.start = original.start.clone();
        }
        for key in original.list_keys() {
            let original_value = original.get_field(key);
            let trial_value = trial.get_field(key);
            let is_from_trial = current.get_field(key) == trial_value && original_value != trial_value;
            if is_from_trial && key != "protocol" && key != "start" {
                // This fails if the user has edited the parameter out of the protocol.
                settings.set_field(key, &original_value.unwrap_or_default()).ok();
            }
        }
        settings
    }
}

impl AppState {
    /// Shows the trial `replay` of the experiment on `original`, paused at its last step. Nothing is saved.
    pub(super) fn open_trial(&mut self, original: Document, replay: Replay) {
        let Replay { scenario: Scenario { graph, settings }, last_step, caption } = replay;
        // The page's drawing may have been laid out since the experiment was started.
        let is_unchanged = self.drawing().has_same_structure(&original.drawing);
        let own_drawing = if is_unchanged { self.drawing().clone() } else { original.drawing };
        let other_drawing = self.create_trial_drawing(graph, &own_drawing);
        let trial = OpenTrial {
            original_settings: original.settings,
            trial_settings: settings.clone(),
            original_graph: other_drawing.is_some().then(|| self.describe_original_graph(&own_drawing)),
        };
        self.commit_document(Document { drawing: other_drawing.unwrap_or(own_drawing), settings }, None);
        self.save_cause = None;
        self.trial = Some(trial.into());
        self.restart_run();
        self.paused_step = Some(last_step);
        self.is_playing = false;
        self.tab = Tab::Watch;
        self.tool = Tool::Move;
        self.notice =
            Some(Notice::from_info(format!("{caption} Rewind from here, or go back to Experiment.")));
    }

    /// Returns the drawing of a trial's `graph`, or `None` if that is the graph of `own_drawing`.
    fn create_trial_drawing(&self, graph: GraphSource, own_drawing: &GraphDocument) -> Option<GraphDocument> {
        let key = (self.generate_key)();
        match graph {
            GraphSource::Generated(generator) if own_drawing.generator.as_ref() != Some(&generator) => {
                Some(GraphDocument::from_generator(key, generator).expect("the trial has built this graph"))
            }
            GraphSource::Explicit(population)
                if population.without_display_attributes()
                    != own_drawing.population.without_display_attributes() =>
            {
                Some(GraphDocument::from_imported(key, String::new(), Population::clone(&population)))
            }
            _ => None,
        }
    }

    fn describe_original_graph(&self, drawing: &GraphDocument) -> OriginalGraph {
        let is_small = drawing.element_count() <= MAX_LINKED_ELEMENTS;
        let target = if drawing.has_user_content() { self.stored.targets.get(&drawing.key) } else { None };
        OriginalGraph {
            drawing: Some(drawing.clone()),
            storage_key: target.map(|target| target.key),
            source: if is_small {
                Some(drawing.to_graph_source())
            } else {
                drawing.generator.clone().map(GraphSource::Generated)
            },
        }
    }

    /// Shows the Experiment view with the scenario that it measures. Returns the request for its graph, if the page
    /// has been reloaded since a trial replaced that.
    pub(super) fn show_experiment(&mut self) -> Option<WorkerRequest> {
        self.tab = Tab::Experiment;
        self.end_demonstration_for_experiment();
        let trial = self.trial.take()?;
        let settings = trial.revert_settings(self.settings());
        let drawing = match trial.original_graph.clone() {
            None => self.drawing().clone(),
            Some(OriginalGraph { drawing: Some(drawing), .. }) => drawing,
            Some(OriginalGraph { drawing: None, storage_key, source }) => {
                let document_source = match storage_key {
                    Some(_) => DocumentSource::Storage(storage_key),
                    None => DocumentSource::Graph(source.clone()?),
                };
                let view = View { at: None, agent: None, ..self.to_view() };
                let link = Link { graph: source, settings, view, errors: Vec::new() };
                return Some(self.start_open(document_source, Some(Navigation { link, example: None })));
            }
        };
        self.commit_document(Document { drawing, settings }, None);
        None
    }

    /// Ends a demonstration, which an experiment does not measure.
    pub(super) fn end_demonstration_for_experiment(&mut self) {
        if self.settings().has_demonstration() {
            self.commit_settings(self.settings().without_demonstration(), None);
            let text = "The forced failure is over: an experiment measures the scenario as it was before.";
            self.notice = Some(Notice::from_info(text));
        }
    }

    /// Records whether the user wants the experiment to run, and if so asks the Experiment view to run it.
    pub(super) fn set_experiment_requested(&mut self, is_requested: bool) {
        self.is_experiment_requested = is_requested;
        self.experiment_run_id += u32::from(is_requested);
    }
}
