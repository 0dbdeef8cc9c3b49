//! The page's document and fields when an experiment was started.

use yew::prelude::*;

use crate::app_state::AppState;
use crate::experiment::Fields;
use crate::scenario::Scenario;
use crate::storage::Document;
use crate::ui::widgets::render_protocol_title;

/// What an experiment was started with.
#[derive(Clone)]
pub(super) struct ExperimentSnapshot {
    /// It has no demonstration.
    pub document: Document,
    pub fields: Fields,
}

/// Returns the page's document without any demonstration, which is what an experiment measures.
fn get_measured_document(state: &AppState) -> Document {
    Document { drawing: state.drawing().clone(), settings: state.settings().without_demonstration() }
}

/// Returns the fields that affect the trials, which are all but the axes.
fn iter_trial_fields(fields: &Fields) -> impl Iterator<Item = (&String, &String)> {
    fields.iter().filter(|(key, _)| *key != "axes")
}

impl ExperimentSnapshot {
    pub(super) fn from_state(state: &AppState) -> Self {
        Self { document: get_measured_document(state), fields: state.experiment.clone() }
    }

    /// Returns whether starting an experiment from `state` would give the same one.
    pub(super) fn matches_state(&self, state: &AppState) -> bool {
        self.document.drawing.has_same_structure(state.drawing())
            && self.document.settings == state.settings().without_demonstration()
            && iter_trial_fields(&self.fields).eq(iter_trial_fields(&state.experiment))
    }

    /// Returns the scenario, whose graph a sweep can resize.
    pub(super) fn to_scenario(&self) -> Scenario {
        let Document { drawing, settings } = &self.document;
        Scenario { graph: drawing.to_resizable_source(), settings: settings.clone() }
    }

    /// Renders the scenario as a sentence, since the panel beside the results may have changed.
    pub(super) fn render_description(&self) -> Html {
        let Document { drawing, settings } = &self.document;
        let graph = match &drawing.generator {
            Some(generator) => generator.to_string(),
            None => format!("your graph of {} agents", drawing.graph().node_count()),
        };
        let start = settings
            .start
            .name()
            .map_or("the listed states".to_owned(), |name| format!("the start “{name}”"));
        let variation_fields = ["vary", "compare"].into_iter().filter_map(|key| self.fields.get(key));
        let variations = variation_fields.flat_map(|text| text.split(';'));
        let varied_keys: Vec<&str> =
            variations.filter_map(|variation| Some(variation.split_once('=')?.0)).collect();
        let exception = if varied_keys.is_empty() {
            String::new()
        } else {
            format!(", but for {}, which each point sets", varied_keys.join(" and "))
        };
        html! {
            <>
                {render_protocol_title(&settings.protocol)}
                {format!(" on {graph}, from {start}, with seed {}{exception}.", settings.seed)}
            </>
        }
    }
}
