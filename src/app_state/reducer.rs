//! Dispatches each action to the code that applies it.

use super::action::{Action, WorkerRequest};
use super::derived::has_field;
use super::notice::{Notice, NoticeKind};
use super::pending::DocumentSource;
use super::state::AppState;
use crate::editor::UndoStack;
use crate::scenario::{Settings, Tab};
use crate::service::simulation::SimulationRequest;
use crate::simulation::Start;
use crate::storage::{StorageRequest, is_backup_file};

impl AppState {
    /// Applies `action`. Returns the request for a worker that does not follow from the change of state alone.
    pub fn reduce(&mut self, action: Action) -> Option<WorkerRequest> {
        self.save_cause = None;
        self.displaced_source = None;
        if self.is_embedded && action.needs_full_page() {
            return None;
        }
        let request = self.apply_action(action);
        if self.is_ready && self.pending_open.is_none() {
            self.is_navigating = false;
        }
        request
    }

    fn apply_action(&mut self, action: Action) -> Option<WorkerRequest> {
        match action {
            Action::StartNavigation => self.start_navigation(),
            Action::Navigate(target) => return self.navigate(*target),
            Action::Open(DocumentSource::File { name, bytes }) if is_backup_file(&bytes) => {
                return Some(StorageRequest::RestoreBackup { name, bytes }.into());
            }
            Action::Open(source) => {
                self.reveal_count += 1;
                return Some(self.start_open(source, None));
            }
            Action::FinishLoad(loaded) => {
                let pending = self.pending_open.take()?;
                self.show_stored_document(*loaded, pending);
            }
            Action::FinishOpen(request_id, result) => {
                let pending = self.pending_open.take_if(|pending| pending.request_id == request_id)?;
                return self.finish_open(result, pending);
            }
            Action::AbortOpen(message) => {
                self.has_followed_url |= self.pending_open.as_ref().is_some_and(|pending| pending.is_for_url);
                self.abort_open(message);
            }
            Action::NewDrawing => self.open_empty_drawing(),
            Action::SetDocument(document) => self.commit_document(*document, None),
            Action::SetField(key, text) if key == "graph" => return self.set_generator(text),
            Action::SetField(key, text) => self.set_setting(&key, text, None),
            Action::SlideField(key, text) => self.set_setting(&key, text, Some("slider")),
            Action::SetProtocol(protocol) => {
                let mut settings = self.settings().clone();
                settings.set_protocol(protocol);
                self.commit_settings(settings, None);
            }
            Action::SetEvents(events) => {
                self.commit_settings(Settings { events, ..self.settings().clone() }, None)
            }
            Action::AddEvents(events) => {
                self.commit_settings(self.settings().with_added_events(events), None)
            }
            Action::StartDemonstration(events, step_count) => self.start_demonstration(events, step_count),
            Action::EndDemonstration => self.end_demonstration(),
            Action::ApplyFallPlan(plan) => self.apply_fall_plan(*plan),
            Action::SetProtocolCheck(check) => self.protocol_check = Some(check),
            Action::ApplyEditorChanges(changes, undo_group) => {
                for change in changes {
                    self.apply_editor_change(change, undo_group);
                }
            }
            Action::Import(action) => return self.apply_import_action(action),
            Action::EndUndoGroup => self.undo_stack.end_group(),
            Action::Undo => self.restore_document(UndoStack::undo),
            Action::Redo => self.restore_document(UndoStack::redo),
            Action::OpenProtocolSource(source) => {
                if source.is_some() {
                    self.tab = Tab::Protocol;
                }
                self.pending_protocol_source = source;
            }
            Action::ShowTab(tab) => {
                self.notice.take_if(|notice| notice.kind == NoticeKind::Info);
                if tab == Tab::Experiment {
                    return self.show_experiment();
                }
                self.tab = tab;
            }
            Action::SetExperiment(fields) => self.experiment = fields,
            Action::SetExperimentField(key, text) => {
                self.experiment.insert(key.to_owned(), text.trim().to_owned());
                self.experiment.retain(|_, text| !text.is_empty());
            }
            Action::RequestExperiment(is_requested) => self.set_experiment_requested(is_requested),
            Action::OpenTrial(original, replay) => self.open_trial(*original, *replay),
            Action::SetCheckField(key, text) => {
                if let Err(error) = self.check.set_field(key, &text) {
                    self.notice = Some(Notice::from_error(error));
                }
            }
            Action::WatchStart(start) => self.watch_start(start),
            Action::SetPlaying(is_playing) => self.set_playing(is_playing),
            Action::TogglePlaying => self.set_playing(!self.is_playing),
            Action::Seek(target) => {
                self.is_playing = false;
                return Some(WorkerRequest::Simulation(SimulationRequest::Seek(target)));
            }
            Action::Step => {
                self.is_playing = false;
                return Some(WorkerRequest::Simulation(SimulationRequest::Step));
            }
            Action::SetPausedStep(step) => self.paused_step = Some(step),
            Action::DismissExample => self.example = None,
            Action::Restart => self.restart_run(),
            Action::SetSpeed(speed) => self.speed = Some(speed),
            Action::SetSkipping(allows_skipping) => self.allows_skipping = allows_skipping,
            Action::SetRunError(error) => self.run_error = Some(error),
            Action::SetDiameterBounds(bounds) => self.diameter_bounds = bounds,
            Action::SetStoredDrawings(stored) => {
                self.stored = stored.into();
                if let Some(title) = self.find_open_entry().map(|entry| entry.title.clone()) {
                    self.document.drawing.title = title;
                }
            }
            Action::SetStoragePersistent(is_persistent) => self.is_storage_persistent = Some(is_persistent),
            Action::SendRequest(request) => return Some(request),
            Action::SetNotice(notice) => {
                self.notice = notice;
                self.rejected_inputs.retain(|(_, error)| has_field(error, &self.document.settings));
            }
            Action::SetTool(tool) => self.tool = tool,
            Action::ShowPanel(panel, true) => _ = self.open_panels.insert(panel),
            Action::ShowPanel(panel, false) => _ = self.open_panels.remove(&panel),
            Action::SetLogarithmic(is_logarithmic) => self.is_logarithmic = Some(is_logarithmic),
            Action::SetParallelTime(is_parallel) => self.shows_parallel_time = is_parallel,
            Action::SetColour(name) => self.colour_variable = (!name.is_empty()).then_some(name),
            Action::SetDiagramVariable(name) => self.set_diagram_variable(name),
            Action::SetWindowLength(length) => self.observables.window_length = length,
            Action::WatchPredicates(mask) => self.set_watched_mask(mask),
            Action::SetPalette(palette) => self.palette = palette,
        }
        None
    }

    fn watch_start(&mut self, start: Start) {
        let settings = Settings { start, events: Vec::new(), ..self.settings().without_demonstration() };
        self.commit_settings(settings, None);
        self.restart_run();
        self.paused_step = Some(0);
        self.is_playing = false;
        self.tab = Tab::Watch;
    }

    fn set_playing(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
        if is_playing {
            self.paused_step = None;
        }
    }
}
