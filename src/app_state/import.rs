//! The part of the reducer that keeps the last graph file, and the dialog in which the user says how to read it.

use super::action::{Action, WorkerRequest};
use super::notice::Notice;
use super::pending::DocumentSource;
use super::state::AppState;
use crate::editor::Shared;
use crate::graph::format::{ColumnRole, ColumnSelection, ImportOptions, Reading};
use crate::service::files::{FileRequest, GraphFile, ImportOutcome, ImportPreview};
use crate::storage::RequestId;

/// A change to the import of files.
#[derive(Debug)]
pub enum ImportAction {
    /// Several files were dropped, of which only the first is opened. These are their names.
    ReportDroppedFiles(Vec<String>),
    /// Delivers the outcome of the import with this ID.
    Finish(RequestId, Box<ImportOutcome>),
    /// Opens the dialog for the last graph file.
    OpenDialog,
    /// Sets the options of the dialog, and requests their preview.
    SetOptions(ImportOptions),
    /// Delivers the preview with this ID.
    ShowPreview(RequestId, Box<ImportPreview>),
    /// Closes the dialog, and imports the file with its options.
    Confirm,
    /// Closes the dialog.
    Cancel,
}

/// The last graph file, and its dialog.
#[derive(Clone, Debug, Default)]
pub struct ImportState {
    /// The file, whether or not it could be read.
    pub file: Option<Shared<GraphFile>>,
    /// The dialog, while it is open.
    pub dialog: Option<ImportDialog>,
    /// The names of the files of the last drop, if there were several.
    dropped_names: Vec<String>,
}

/// What the import dialog shows.
#[derive(Clone, Debug, Default)]
pub struct ImportDialog {
    /// The options that the controls show.
    pub options: ImportOptions,
    /// The readings that the file leaves open, if there are any.
    pub readings: Vec<Reading>,
    /// The latest preview, which is of earlier options while a request is pending.
    pub preview: Option<Shared<ImportPreview>>,
    /// The ID of the unanswered request for a preview.
    pub pending_request: Option<RequestId>,
}

impl ImportDialog {
    /// Returns whether the options are known to give a graph.
    pub fn can_confirm(&self) -> bool {
        self.pending_request.is_none() && self.preview.as_ref().is_some_and(|preview| preview.summary.is_ok())
    }

    /// Returns the role of each column of the preview.
    pub fn list_roles(&self) -> Vec<ColumnRole> {
        let rows = self.preview.iter().flat_map(|preview| &preview.file.rows);
        let mut roles = self.options.get_roles().unwrap_or(&[ColumnRole::End; 2]).to_vec();
        let is_open = roles.last() == Some(&ColumnRole::Neighbour);
        let column_count = rows.map(Vec::len).fold(roles.len(), usize::max);
        roles.resize(column_count, if is_open { ColumnRole::Neighbour } else { ColumnRole::Ignored });
        roles
    }

    /// Returns the options with `role` for `column`.
    pub fn with_role(&self, column: usize, role: ColumnRole) -> ImportOptions {
        let mut roles = self.list_roles();
        roles[column] = role;
        ImportOptions { columns: Some(ColumnSelection::Roles(roles)), ..self.options.clone() }
    }

    fn show_preview(&mut self, preview: ImportPreview) {
        self.options = preview.options.clone();
        if !preview.readings.is_empty() {
            self.readings.clone_from(&preview.readings);
        }
        self.preview = Some(preview.into());
        self.pending_request = None;
    }
}

impl AppState {
    /// Applies `action`, and returns the request for the file worker that it needs.
    pub(super) fn apply_import_action(&mut self, action: ImportAction) -> Option<WorkerRequest> {
        match action {
            ImportAction::ReportDroppedFiles(names) => {
                self.notice = Some(Notice::from_info(describe_drop(&names)));
                self.import.dropped_names = names;
            }
            ImportAction::Finish(request_id, outcome) => return self.finish_import(request_id, *outcome),
            ImportAction::OpenDialog => {
                let options = self.import.file.as_ref()?.options.clone();
                self.import.dialog = Some(ImportDialog::default());
                return self.request_preview(options);
            }
            ImportAction::SetOptions(options) => return self.request_preview(options),
            ImportAction::ShowPreview(request_id, preview) => {
                let dialog = self.import.dialog.as_mut()?;
                if dialog.pending_request == Some(request_id) {
                    dialog.show_preview(*preview);
                }
            }
            ImportAction::Confirm => {
                let dialog = self.import.dialog.take()?;
                let GraphFile { name, bytes, .. } = GraphFile::clone(self.import.file.as_ref()?);
                let mut request = self.reduce(Action::Open(DocumentSource::File { name, bytes }));
                if let Some(WorkerRequest::File(FileRequest::Import { options, .. })) = &mut request {
                    *options = dialog.options;
                }
                return request;
            }
            ImportAction::Cancel => self.import.dialog = None,
        }
        None
    }

    fn request_preview(&mut self, options: ImportOptions) -> Option<WorkerRequest> {
        let request_id = (self.generate_key)() as RequestId;
        let bytes = self.import.file.as_ref()?.bytes.clone();
        let dialog = self.import.dialog.as_mut()?;
        dialog.options = options.clone();
        dialog.pending_request = Some(request_id);
        Some(WorkerRequest::File(FileRequest::Preview { request_id, bytes, options }))
    }

    fn finish_import(&mut self, request_id: RequestId, outcome: ImportOutcome) -> Option<WorkerRequest> {
        let name =
            self.pending_open.as_ref().filter(|pending| pending.request_id == request_id)?.title.clone();
        self.import.dialog = None;
        let result = match outcome {
            ImportOutcome::Scenario(result) => {
                self.import.file = None;
                result
            }
            ImportOutcome::Graph(file, result) => {
                self.import.file = Some(file.into());
                result
            }
            ImportOutcome::Undecided(file, preview) => {
                self.import.file = Some(file.into());
                self.import.dialog.insert(ImportDialog::default()).show_preview(preview);
                Ok(None)
            }
            ImportOutcome::Protocol(source) => {
                self.reduce(Action::OpenProtocolSource(Some(source)));
                Ok(None)
            }
        };
        let has_new_notice = !matches!(result, Ok(None));
        let request = self.reduce(Action::FinishOpen(request_id, result));
        if has_new_notice {
            let dropped_names = std::mem::take(&mut self.import.dropped_names);
            if let Some(notice) = &mut self.notice
                && dropped_names.first() == Some(&name)
            {
                notice.text = format!("{} {}", describe_drop(&dropped_names), notice.text);
            }
        }
        request
    }
}

/// Says that only the first of the files `names` is opened.
fn describe_drop(names: &[String]) -> String {
    const MAX_LISTED_COUNT: usize = 5;
    let Some((first, others)) = names.split_first() else { return String::new() };
    let mut list = others[..others.len().min(MAX_LISTED_COUNT)].join(", ");
    if others.len() > MAX_LISTED_COUNT {
        list += &format!(" or {} more", others.len() - MAX_LISTED_COUNT);
    }
    format!("One file opens at a time: this is {first}, and not {list}.")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::scenario::Tab;
    use crate::service::files::{FileReply, answer_import_request};

    fn create_state() -> AppState {
        static LAST_KEY: AtomicU64 = AtomicU64::new(0);
        let mut state = AppState::new(|| LAST_KEY.fetch_add(1, Ordering::Relaxed) + 1);
        state.reduce(Action::NewDrawing);
        state
    }

    fn answer(request: Option<WorkerRequest>) -> Action {
        let Some(WorkerRequest::File(request)) = request else {
            panic!("{request:?} is not for the file worker")
        };
        Action::Import(match answer_import_request(request) {
            FileReply::Imported(request_id, outcome) => ImportAction::Finish(request_id, outcome),
            FileReply::Previewed(request_id, preview) => ImportAction::ShowPreview(request_id, preview),
            other => panic!("{other:?}"),
        })
    }

    fn apply_with_worker(state: &mut AppState, action: Action) {
        let reply = answer(state.reduce(action));
        state.reduce(reply);
    }

    fn open_text(state: &mut AppState, text: &str) {
        apply_with_worker(
            state,
            Action::Open(DocumentSource::File { name: "a.csv".into(), bytes: text.into() }),
        );
    }

    #[test]
    fn ambiguous_file_changes_nothing_until_a_reading_is_confirmed() {
        let mut state = create_state();
        open_text(&mut state, "Mentor,Mentee\nAnn,Bob\nBob,Cy");
        let readings = state.import.dialog.clone().unwrap().readings;
        assert_eq!((readings.len(), state.drawing().graph().node_count()), (2, 0));
        assert!(state.pending_open.is_none());
        apply_with_worker(&mut state, Action::Import(ImportAction::Confirm));
        assert_eq!(state.drawing().graph().node_count(), 3);

        apply_with_worker(&mut state, Action::Import(ImportAction::OpenDialog));
        assert_eq!(state.import.dialog.as_ref().unwrap().options, readings[0].options);
        apply_with_worker(&mut state, Action::Import(ImportAction::SetOptions(readings[1].options.clone())));
        apply_with_worker(&mut state, Action::Import(ImportAction::Confirm));
        assert_eq!(state.drawing().graph().node_count(), 5);
    }

    #[test]
    fn only_the_preview_of_the_current_options_allows_confirming() {
        let mut state = create_state();
        open_text(&mut state, "from,to\na,b");
        let stale_reply = answer(state.reduce(Action::Import(ImportAction::OpenDialog)));
        let options = state.import.dialog.as_ref().unwrap().with_role(1, ColumnRole::Ignored);
        let reply = answer(state.reduce(Action::Import(ImportAction::SetOptions(options))));
        for action in [stale_reply, reply] {
            state.reduce(action);
            assert!(!state.import.dialog.as_ref().unwrap().can_confirm());
        }
    }

    #[test]
    fn protocol_text_opens_as_a_protocol() {
        let mut state = create_state();
        open_text(&mut state, "variable ﬂag in 0..1\nleader when ﬂag");
        assert_eq!(state.tab, Tab::Protocol);
        assert!(state.pending_open.is_none() && state.import.file.is_none());
    }

    #[test]
    fn notice_names_every_dropped_file() {
        let mut state = create_state();
        state.reduce(Action::Import(ImportAction::ReportDroppedFiles(vec!["a.csv".into(), "b.csv".into()])));
        open_text(&mut state, "a b");
        assert!(state.notice.unwrap().text.contains("this is a.csv, and not b.csv. Read 2 agents"));
    }
}
