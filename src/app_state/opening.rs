//! The part of the reducer that opens a document from a link, a file, a generator or storage.

use super::action::WorkerRequest;
use super::bookmark::Bookmark;
use super::derived::has_field;
use super::notice::{Notice, NoticeKind, format_sentence};
use super::pending::{DocumentSource, HistoryTarget, Navigation, PendingOpen};
use super::state::{AppState, OpenExample, create_empty_drawing};
use super::storage_client::LoadedDocument;
use crate::editor::{GraphDocument, Tool};
use crate::scenario::{GraphSource, Link, ScenarioError, Tab, View};
use crate::service::files::FileRequest;
use crate::service::graph::GraphRequest;
use crate::storage::{Document, OpenResult, Opened, RequestId, SaveCause, StorageRequest};

/// Returns what a first visit opens.
fn create_default_navigation() -> Navigation {
    Navigation { link: Link::parse("graph=regular:14,3@2"), example: None }
}

impl AppState {
    /// Replaces any pending document with a placeholder that no reply matches, until the URL has been read.
    pub(super) fn start_navigation(&mut self) {
        self.is_navigating = true;
        self.has_followed_url = false;
        self.pending_open = Some(PendingOpen {
            request_id: (self.generate_key)() as RequestId,
            navigation: None,
            title: "the link".to_owned(),
            bookmark: None,
            is_file: false,
            is_for_url: true,
        });
    }

    /// Opens a history entry: its stored document, else its link, else the latest document or the default link.
    ///
    /// An entry of the run that the page still has opens nothing, so that the run need not be replayed.
    pub(super) fn navigate(&mut self, target: HistoryTarget) -> Option<WorkerRequest> {
        let HistoryTarget { navigation, storage_key, mut bookmark, has_stored_documents } = target;
        self.is_navigating = true;
        if let Some(bookmark) = bookmark.take_if(|bookmark| self.has_run_of(bookmark)) {
            self.pending_open = None;
            self.has_followed_url = true;
            self.notice.take_if(|notice| notice.kind == NoticeKind::Info);
            self.restore_layout(bookmark);
            return None;
        }
        let request = match navigation {
            _ if storage_key.is_some() => {
                Some(self.start_open(DocumentSource::Storage(storage_key), navigation))
            }
            Some(navigation) => self.open_link(navigation),
            None if self.is_ready || !has_stored_documents => self.open_link(create_default_navigation()),
            None => Some(self.start_open(DocumentSource::Storage(None), None)),
        };
        if let Some(pending) = &mut self.pending_open {
            pending.is_for_url = true;
            pending.bookmark = bookmark.map(Box::new);
        }
        request
    }

    /// Parses `text` as a generator, and requests its graph. The current generator only cancels a pending document.
    pub(super) fn set_generator(&mut self, text: String) -> Option<WorkerRequest> {
        self.clear_field_errors("graph");
        match text.parse() {
            Ok(generator) if self.drawing().generator.as_ref() == Some(&generator) => {
                self.pending_open = None
            }
            Ok(generator) => {
                return Some(self.start_open(DocumentSource::Graph(GraphSource::Generated(generator)), None));
            }
            Err(error) => self.rejected_inputs.push((text, ScenarioError::for_field("graph", error))),
        }
        None
    }

    /// Cancels any pending document, and shows `message` as an error.
    pub(super) fn abort_open(&mut self, message: impl ToString) {
        self.pending_open = None;
        self.is_ready = true;
        self.notice = Some(Notice::from_error(message));
    }

    /// Makes `source` the pending document, and returns the request for it.
    pub(super) fn start_open(
        &mut self,
        source: DocumentSource,
        navigation: Option<Navigation>,
    ) -> WorkerRequest {
        let key = (self.generate_key)();
        let request_id = key as RequestId;
        let title = match &source {
            DocumentSource::Graph(GraphSource::Generated(generator)) => generator.to_string(),
            DocumentSource::Graph(_) => "the link".to_owned(),
            DocumentSource::File { name, .. } => name.clone(),
            DocumentSource::Storage(_) => "your drawing".to_owned(),
        };
        let is_file = matches!(source, DocumentSource::File { .. });
        let is_for_url = navigation.is_some();
        self.pending_open =
            Some(PendingOpen { request_id, navigation, title, bookmark: None, is_file, is_for_url });
        match source {
            DocumentSource::Graph(source) => {
                WorkerRequest::Graph(GraphRequest::Open { request_id, key, source })
            }
            DocumentSource::File { name, bytes } => WorkerRequest::File(FileRequest::Import {
                request_id,
                key,
                name,
                bytes,
                options: Default::default(),
            }),
            DocumentSource::Storage(storage_key) => StorageRequest::Load(request_id, storage_key).into(),
        }
    }

    /// Opens a link. One without a usable graph keeps the current graph, and a damaged one opens nothing.
    fn open_link(&mut self, navigation: Navigation) -> Option<WorkerRequest> {
        self.pending_open = None;
        if let Some(error) = navigation.link.find_unpack_error() {
            self.has_followed_url = true;
            self.is_embedded = navigation.link.view.embed;
            self.abort_open(format_sentence(&error.message));
            return None;
        }
        let mut graph = navigation.link.graph.clone();
        if graph.is_none() && !self.is_ready {
            graph = create_default_navigation().link.graph;
        }
        if let Some(graph) = graph {
            return Some(self.start_open(DocumentSource::Graph(graph), Some(navigation)));
        }
        self.has_followed_url = true;
        // The copy has a new key, so that the stored document keeps its own settings.
        let drawing = GraphDocument { key: (self.generate_key)(), ..self.drawing().clone() };
        self.show_document(Opened { drawing, settings: None, summary: None }, Some(navigation), None);
        None
    }

    /// Ends `pending` with the worker's `result`. Returns the next request if a link replaces a missing document.
    pub(super) fn finish_open(&mut self, result: OpenResult, pending: PendingOpen) -> Option<WorkerRequest> {
        let PendingOpen { navigation, mut bookmark, is_file, is_for_url, .. } = pending;
        match result {
            Ok(Some(opened)) => {
                self.show_document(*opened, navigation, bookmark.map(|bookmark| *bookmark));
                self.save_cause = is_file.then_some(SaveCause::Edit);
            }
            Ok(None) if navigation.is_some() || !self.is_ready => {
                // Without a link, the bookmark of a removed drawing says nothing about the default graph.
                bookmark.take_if(|bookmark| navigation.is_none() && !bookmark.known_revisions.is_empty());
                let request = self.open_link(navigation.unwrap_or_else(create_default_navigation));
                if let Some(pending) = &mut self.pending_open {
                    pending.bookmark = bookmark;
                }
                return request;
            }
            Ok(None) => {}
            Err(error) => self.abort_open(error),
        }
        self.has_followed_url |= is_for_url;
        None
    }

    /// Ends `pending` with a document from storage.
    ///
    /// If that has changed since its history entry was left, the entry's settings and step do not apply to it.
    pub(super) fn show_stored_document(&mut self, loaded: LoadedDocument, pending: PendingOpen) {
        let LoadedDocument { document: Document { drawing, mut settings }, unseen_revision } = loaded;
        let PendingOpen { mut navigation, mut bookmark, is_for_url, .. } = pending;
        let mut summary = None;
        if let Some(revision) = unseen_revision
            && let Some(outdated) = bookmark.take_if(|bookmark| !bookmark.known_revisions.contains(&revision))
        {
            navigation = None;
            if !outdated.known_revisions.is_empty() {
                summary = Some(format!(
                    "“{}” has been changed since, and this is its latest version.",
                    drawing.title
                ));
            }
        }
        if navigation.is_none()
            && let Some(trial) = bookmark.as_ref().and_then(|bookmark| bookmark.trial.as_ref())
        {
            settings = trial.trial_settings.clone();
        }
        let opened = Opened { drawing, settings: Some(settings), summary };
        self.show_document(opened, navigation, bookmark.map(|bookmark| *bookmark));
        self.has_followed_url |= is_for_url;
    }

    /// Opens a graph with no agents, and selects the drawing tool.
    pub(super) fn open_empty_drawing(&mut self) {
        let drawing = create_empty_drawing((self.generate_key)());
        self.show_document(Opened { drawing, settings: None, summary: None }, None, None);
        self.reveal_count += 1;
        self.tool = Tool::Draw;
        self.pending_open = None;
        self.tab = Tab::Watch;
    }

    /// Replaces the document with `opened`, as one undo step, and applies the link and the bookmark that came with it.
    fn show_document(&mut self, opened: Opened, navigation: Option<Navigation>, bookmark: Option<Bookmark>) {
        let Opened { drawing, mut settings, summary } = opened;
        let undo_hint = self.choose_undo_hint(drawing.key);
        let sentences: Vec<String> = summary.into_iter().chain(undo_hint.map(str::to_owned)).collect();
        // A history entry has settings of its own, which may be older than the stored ones.
        if let Some(Navigation { link, .. }) = &navigation
            && (link.graph.is_some() || settings.is_none())
        {
            settings = Some(link.settings.clone());
        }
        if let Some(settings) = &settings
            && settings.protocol.is_user_defined()
        {
            self.received_protocol = Some(settings.protocol.clone());
        }
        let settings = settings.unwrap_or_else(|| self.adapt_settings_to_graph(&drawing));
        self.commit_document(Document { drawing, settings }, None);
        self.save_cause = None;
        self.notice.take_if(|notice| notice.kind != NoticeKind::Lasting);
        if !sentences.is_empty() {
            self.notice = Some(Notice::from_info(sentences.join(" ")));
        }
        self.rejected_inputs
            .retain(|(_, error)| has_field(error, &self.document.settings) && !error.is_for_field("graph"));
        self.is_ready = true;
        self.tool = Tool::Move;
        if let Some(Navigation { link, example }) = navigation {
            self.example =
                example.map(|example| OpenExample { example, document: self.document.clone() }.into());
            self.rejected_inputs = link.errors;
            if bookmark.is_none() {
                self.apply_link_view(link.view);
            }
        }
        if let Some(bookmark) = bookmark {
            self.restore_bookmark(bookmark);
        }
    }

    /// Returns a sentence on how to get the current document back, if the one with `new_key` replaces user's work.
    fn choose_undo_hint(&self, new_key: u64) -> Option<&'static str> {
        if self.drawing().key == new_key {
            None
        } else if self.find_open_entry().is_some() {
            Some("Undo brings your last drawing back; it is also under “Your drawings”.")
        } else if !self.settings().events.is_empty() && self.find_described_example().is_none() {
            Some("Undo brings your last scenario back, with its faults.")
        } else {
            None
        }
    }

    /// Shows the `view` of a link that the user has not been to before. The link of an experiment runs it.
    fn apply_link_view(&mut self, view: View) {
        self.apply_playback(&view);
        self.tab = if view.embed { Tab::Watch } else { view.tab };
        self.trial = None;
        if self.tab == Tab::Experiment {
            self.experiment.clone_from(&view.experiment);
            self.end_demonstration_for_experiment();
            self.set_experiment_requested(self.rejected_inputs.is_empty());
        }
        if self.tab == Tab::Check {
            self.check = view.check;
        }
        self.linked_view = view.into();
    }

    /// Starts a new run with the step, the speed and the display options of `view`.
    pub(super) fn apply_playback(&mut self, view: &View) {
        self.restart_run();
        self.paused_step = view.at;
        self.is_playing = view.at.is_none();
        self.colour_variable.clone_from(&view.colour);
        self.observables.clone_from(&view.observables);
        self.speed = view.speed;
        self.allows_skipping = view.skip;
        self.is_embedded = view.embed;
        self.is_logarithmic = view.logarithmic;
        self.shows_parallel_time = view.parallel_time;
    }
}
