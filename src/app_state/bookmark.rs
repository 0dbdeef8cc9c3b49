//! What a history entry remembers beyond its link, so that a reload or Back returns to where the user was.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::state::{AppState, Panel};
use super::trial::OpenTrial;
use crate::scenario::{Frame, Tab, View};
use crate::storage::{RequestId, SaveTarget};

/// The parts of the page that do not pass through the reducer.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewPosition {
    /// The step that the run is at or is seeking to, once it has reported one.
    pub step: Option<u128>,
    /// The visible rectangle, unless the camera fits the graph.
    pub frame: Option<Frame>,
}

/// The state of the page when a history entry was left. `sessionStorage` holds it as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bookmark {
    /// With `run_id`, it tells whether the page still has the same run.
    drawing_key: u64,
    run_id: RequestId,
    /// The stored revisions that the page had read or written.
    pub(super) known_revisions: Vec<u64>,
    /// It has the step even if the run was playing, and the experiment's fields in every view.
    view: View,
    is_playing: bool,
    open_panels: BTreeSet<Panel>,
    is_experiment_requested: bool,
    is_protocol_received: bool,
    pub(super) trial: Option<OpenTrial>,
}

impl AppState {
    /// Returns the bookmark of this state, whose run and camera are at `position` and whose drawing is at `location`.
    pub fn create_bookmark(&self, position: ViewPosition, location: Option<&SaveTarget>) -> Bookmark {
        Bookmark {
            drawing_key: self.drawing().key,
            run_id: self.run_id,
            known_revisions: location.map(|target| target.known_revisions.clone()).unwrap_or_default(),
            view: View {
                at: position.step.or(self.get_initial_step()),
                frame: position.frame,
                experiment: self.experiment.clone(),
                ..self.to_view()
            },
            is_playing: self.is_playing,
            open_panels: self.open_panels.clone(),
            is_experiment_requested: self.is_experiment_requested,
            is_protocol_received: self.received_protocol.as_ref() == Some(&self.settings().protocol),
            trial: self.trial.as_deref().cloned(),
        }
    }

    /// Returns whether `bookmark` is of the run that the page has now, so that nothing needs to be opened.
    pub(super) fn has_run_of(&self, bookmark: &Bookmark) -> bool {
        bookmark.drawing_key == self.drawing().key && bookmark.run_id == self.run_id
    }

    /// Shows the view, the panels and the camera of `bookmark`, and leaves the run as it is.
    pub(super) fn restore_layout(&mut self, bookmark: Bookmark) {
        let Bookmark { view, open_panels, is_experiment_requested, trial, .. } = bookmark;
        self.tab = view.tab;
        self.open_panels = open_panels;
        self.trial = trial.map(Into::into);
        // Back to another view keeps the fields that were entered since.
        if view.tab == Tab::Experiment || self.trial.is_some() || self.experiment.is_empty() {
            self.experiment.clone_from(&view.experiment);
        }
        if view.tab == Tab::Experiment {
            self.end_demonstration_for_experiment();
            self.set_experiment_requested(is_experiment_requested);
        }
        if view.tab == Tab::Check {
            self.check = view.check;
        }
        self.linked_view = view.into();
    }

    /// Starts the run at the step of `bookmark`, playing if it was, and restores the rest of the page.
    pub(super) fn restore_bookmark(&mut self, bookmark: Bookmark) {
        self.apply_playback(&bookmark.view);
        self.is_playing = bookmark.is_playing;
        if bookmark.is_playing {
            self.resumed_step = self.paused_step.take();
        }
        if !bookmark.is_protocol_received {
            self.received_protocol = None;
        }
        self.restore_layout(bookmark);
    }
}

/// Returns whether the change from `before` to `state` gets a history entry of its own.
///
/// `entered_keys` has the drawings that have had one, so that Undo and Redo add no more.
pub fn starts_history_entry(before: &AppState, state: &AppState, entered_keys: &BTreeSet<u64>) -> bool {
    // An iframe's entries would go into the history of the embedding page.
    !state.is_embedded && (before.tab != state.tab || !entered_keys.contains(&state.drawing().key))
}
