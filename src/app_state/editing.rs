//! The part of the reducer that edits the open document, with undo and redo.
//!
//! Consecutive changes with the same `undo_group` are one undo step.

use super::derived::has_field;
use super::notice::{Notice, NoticeKind};
use super::sharing::extract_title;
use super::state::AppState;
use super::trial::OpenTrial;
use crate::editor::{EditorChange, GraphDocument, UndoStack};
use crate::scenario::Settings;
use crate::simulation::{Event, EventKind, Start};
use crate::storage::{Document, SaveCause};

impl AppState {
    /// Parses `text` as the setting `key`. An invalid text is recorded with its error, and changes no setting.
    pub(super) fn set_setting(&mut self, key: &str, text: String, undo_group: Option<&'static str>) {
        self.clear_field_errors(key);
        let mut settings = self.settings().clone();
        match settings.set_field(key, &text) {
            Ok(()) => self.commit_settings(settings, undo_group),
            Err(error) => self.rejected_inputs.push((text, error)),
        }
    }

    /// Forgets the rejected inputs of the field `key`.
    pub(super) fn clear_field_errors(&mut self, key: &str) {
        self.rejected_inputs.retain(|(_, error)| !error.is_for_field(key));
    }

    /// Replaces the settings, without the start and the events that a new protocol cannot use.
    pub(super) fn commit_settings(&mut self, mut settings: Settings, undo_group: Option<&'static str>) {
        self.dismiss_errors();
        if settings.protocol != self.settings().protocol {
            self.adapt_to_new_protocol(&mut settings);
            self.displace_received_protocol();
        }
        self.commit_document(Document { settings, drawing: self.drawing().clone() }, undo_group);
    }

    /// Dismisses the errors of earlier input that no field shows, as a valid edit does.
    fn dismiss_errors(&mut self) {
        self.notice.take_if(|notice| notice.kind == NoticeKind::Error);
        self.rejected_inputs.retain(|(_, error)| has_field(error, &self.document.settings));
    }

    /// If the current protocol came with the document, has the page keep its source as a draft, and says so.
    fn displace_received_protocol(&mut self) {
        let current = &self.document.settings.protocol;
        let Some(protocol) = self.received_protocol.take_if(|received| received == current) else { return };
        let source = protocol.definition().source.to_string();
        let mut text = format!(
            "“{}” is kept with your drafts, under Open in the Protocol view.",
            extract_title(&source)
        );
        if !self.settings().events.is_empty()
            && let Some(notice) = &self.notice
        {
            text = format!("{text} {}", notice.text);
        }
        self.notice = Some(Notice::from_info(text));
        self.displaced_source = Some(source);
    }

    fn adapt_to_new_protocol(&mut self, settings: &mut Settings) {
        // A demonstration shows how one protocol fails.
        *settings = settings.without_demonstration();
        // An edited protocol with the same variables keeps the states and events that it was being tested with.
        let has_same_variables = list_variable_names(settings) == list_variable_names(self.settings());
        let is_start_valid = match settings.start.name() {
            Some(name) => settings.protocol.list_start_names().contains(&name),
            None => has_same_variables,
        };
        if !is_start_valid {
            settings.start = Start::get_default(&settings.protocol);
        }
        let new_program = &settings.protocol.definition().program;
        // An edited protocol keeps its choice of bands.
        if self
            .program()
            .predicates
            .iter()
            .all(|predicate| new_program.find_predicate(&predicate.name).is_none())
        {
            self.observables.predicate_names = None;
        }
        let presets = &settings.protocol.description().fault_presets;
        let has_unknown_preset =
            |event: &Event| matches!(event.kind, EventKind::Preset(_, preset) if !presets.contains(&preset));
        if !has_same_variables || settings.events.iter().any(has_unknown_preset) {
            settings.events = Vec::new();
            self.colour_variable = None;
            self.announce_dropped_events("protocol");
        }
        self.rejected_inputs
            .retain(|(_, error)| !error.is_for_field("protocol") && has_field(error, settings));
    }

    /// Applies one change from the graph editor. An edit of the graph cancels any pending document.
    pub(super) fn apply_editor_change(&mut self, change: EditorChange, undo_group: Option<&'static str>) {
        match change {
            EditorChange::Selected(selection) => self.selection = selection,
            EditorChange::Edited(_) if self.is_embedded => {}
            EditorChange::Edited(drawing) => {
                self.dismiss_errors();
                self.pending_open = None;
                self.is_ready = true;
                self.clear_field_errors("graph");
                let settings = self.choose_settings_for_edit(&drawing, undo_group);
                self.commit_document(Document { settings, drawing: *drawing }, undo_group);
                self.save_cause = Some(SaveCause::Edit);
            }
            EditorChange::Settled { from, to } => {
                if from == self.drawing().placement {
                    self.document.drawing.placement = to;
                    self.save_cause.get_or_insert(SaveCause::FollowUp);
                }
            }
            EditorChange::Rejected(message) => self.notice = Some(Notice::from_error(message)),
        }
    }

    /// Returns the settings for the edited `drawing`, and tells the user if they lose their events.
    ///
    /// An undo group that returns to its first graph, as renaming an agent line by line does, regains them.
    fn choose_settings_for_edit(
        &mut self,
        drawing: &GraphDocument,
        undo_group: Option<&'static str>,
    ) -> Settings {
        if drawing.has_same_structure(self.drawing()) {
            return self.settings().clone();
        }
        if let Some(origin) = self.undo_stack.find_group_origin(undo_group)
            && origin.drawing.has_same_structure(drawing)
        {
            self.notice = None;
            return origin.settings.clone();
        }
        self.announce_dropped_events("graph");
        self.adapt_settings_to_graph(drawing)
    }

    /// Tells the user that a change of `changed_part` drops the current events, if there are any.
    fn announce_dropped_events(&mut self, changed_part: &str) {
        if !self.settings().without_demonstration().events.is_empty() {
            self.notice = Some(Notice::from_info(format!(
                "The faults were made for the {changed_part} as it was, and are dropped. Undo brings them back."
            )));
        }
    }

    /// Returns the current settings, without the events and listed states that do not apply to `drawing`.
    pub(super) fn adapt_settings_to_graph(&self, drawing: &GraphDocument) -> Settings {
        let mut settings = self.settings().clone();
        if !drawing.has_same_structure(self.drawing()) {
            settings = settings.without_demonstration();
            settings.events.clear();
            if let Start::States(states) = &settings.start
                && states.len() != drawing.graph().node_count() as usize
            {
                settings.start = Start::get_default(&settings.protocol);
            }
        }
        settings
    }

    /// Replaces the document if it differs, and records the previous one for undo.
    pub(super) fn commit_document(&mut self, document: Document, undo_group: Option<&'static str>) {
        if document == self.document {
            return;
        }
        let previous = std::mem::replace(&mut self.document, document);
        self.handle_document_change(&previous);
        if previous.drawing.key == self.drawing().key {
            self.save_cause = Some(SaveCause::Settings);
        }
        if self.is_ready {
            let size_bytes = previous.drawing.estimate_unshared_bytes(self.drawing());
            self.undo_stack.record(previous, size_bytes, undo_group);
        }
    }

    /// Applies `undo_or_redo`. If that changes the document, it cancels any pending one.
    pub(super) fn restore_document(&mut self, undo_or_redo: fn(&mut UndoStack<Document>, &mut Document)) {
        let previous = self.document.clone();
        undo_or_redo(&mut self.undo_stack, &mut self.document);
        self.handle_document_change(&previous);
        if self.document != previous {
            self.pending_open = None;
            // Another drawing is restored as it was last saved.
            if previous.drawing.key == self.drawing().key {
                self.save_cause = Some(SaveCause::FollowUp);
            }
        }
        self.notice = None;
        self.rejected_inputs.clear();
    }

    /// Resets what depended on the `previous` document. New events alone restart only a run that was rejected.
    fn handle_document_change(&mut self, previous: &Document) {
        let has_new_graph = previous.drawing.key != self.drawing().key
            || !previous.drawing.has_same_structure(self.drawing());
        if has_new_graph {
            self.diameter_bounds = self.drawing().metrics.diameter_bounds;
            if let Some(trial) = &mut self.trial {
                *trial = OpenTrial::clone(trial).without_original_graph().into();
            }
        }
        let has_new_events = previous.settings.events != self.settings().events;
        let previous_with_new_events =
            Settings { events: self.settings().events.clone(), ..previous.settings.clone() };
        let has_other_new_settings = previous_with_new_events != *self.settings();
        if has_new_graph || has_other_new_settings || (has_new_events && self.run_error.is_some()) {
            self.restart_run();
        }
    }

    /// Starts a new run at step 0.
    pub(super) fn restart_run(&mut self) {
        self.run_id += 1;
        self.paused_step = None;
        self.resumed_step = None;
        self.run_error = None;
    }
}

fn list_variable_names(settings: &Settings) -> Vec<String> {
    settings.protocol.definition().program.variables.iter().map(|variable| variable.name.clone()).collect()
}
